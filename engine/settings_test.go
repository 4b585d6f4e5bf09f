package engine

import "testing"

func TestValuesHaveOneSpelling(t *testing.T) {
	rate, colour := Float("rate", "", 0.5, 0, 1), Choice("colour", "", "red", "red", "Green")
	for _, c := range []struct {
		setting    *Setting
		text, want string
	}{
		{Evaluations, " 010 ", "10"}, {Evaluations, "-1", ""}, {Evaluations, "1.5", ""},
		{rate, ".250", "0.25"}, {rate, "1.01", ""}, {rate, "NaN", ""},
		{colour, "GREEN", "Green"}, {colour, "blue", ""},
		{TimeLimit, "90", "1m30s"}, {TimeLimit, "-1s", ""},
	} {
		got, err := c.setting.Parse(c.text)
		if got != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%s %q gave %q and %v, want %q", c.setting.Name, c.text, got, err, c.want)
		}
	}
}

func TestNextGoesThroughTheChoices(t *testing.T) {
	s := Int("size", "", 10, 0, 1000, 10, 30, 75)
	for _, c := range []struct {
		value     string
		direction int
		want      string
	}{{"10", 1, "30"}, {"75", 1, "10"}, {"10", -1, "75"}, {"40", 1, "75"}, {"40", -1, "30"}, {"99", -1, "75"}} {
		got := s.Next(c.value, c.direction)
		if got != c.want {
			t.Errorf("from %s by %d comes %s, want %s", c.value, c.direction, got, c.want)
		}
	}
}

func TestWithLeavesTheSettingsAsTheyWere(t *testing.T) {
	before := Settings{"seed": "2"}
	after := before.With(Seed, "3").With(Generations, "5")
	if before.Int(Seed) != 2 || before.Budgeted() || after.Int(Seed) != 3 || !after.Budgeted() {
		t.Errorf("%v became %v", before, after)
	}
}
