package project

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine/project/runner"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestArrange(t *testing.T) {
	s := modeltest.New(make([]float64, 6), make([][]int, 6)...)
	base, reasons := model.Order{5, 4, 3, 2, 1, 0}, []Reason{CoversChange, FailedLastTime, New, 0, CoversChange, 0}
	for name, c := range map[string]struct {
		project model.Project
		pins    model.Pins
		want    model.Order
	}{
		"urgent first":         {want: model.Order{2, 1, 4, 0, 5, 3}},
		"after the pins":       {pins: model.Pins{First: []string{"t4"}, Last: []string{"t3"}}, want: model.Order{3, 1, 4, 0, 5, 2}},
		"with what it needs":   {project: model.Project{Needs: map[string][]string{"t2": {"t4", "gone"}}}, want: model.Order{2, 3, 1, 4, 0, 5}},
		"after what it breaks": {project: model.Project{BrokenBy: map[string][]string{"t6": {"t3"}}}, want: model.Order{5, 2, 1, 4, 0, 3}},
		"pins win": {project: model.Project{Needs: map[string][]string{"t6": {"t4"}, "t5": {"t1"}}},
			pins: model.Pins{First: []string{"t6"}}, want: model.Order{5, 2, 1, 0, 4, 3}},
	} {
		s.Project = &c.project
		if got, err := Arrange(s, base, reasons, c.pins); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestSlowUrgentTestWaitsForQuickOnes(t *testing.T) {
	s := modeltest.New([]float64{50, 1.1, 1, 50, 1}, make([][]int, 5)...)
	order, err := Arrange(s, model.Identity(5), []Reason{CoversChange, CoversChange, CoversChange, 0, 0}, model.Pins{})
	if err != nil || !slices.Equal(order, model.Order{1, 2, 0, 3, 4}) {
		t.Errorf("got %v, %v", order, err)
	}
}

func TestArrangeKeepsEveryTestAndPin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 9)
		n, pins := len(s.Tests), modeltest.Pins(t, s)
		id := rapid.SampledFrom(s.IDs(model.Identity(n)))
		some := rapid.SliceOfN(id, 0, 3)
		s.Project = &model.Project{Needs: rapid.MapOf(id, some).Draw(t, "needs"), Groups: rapid.SliceOfN(some, 0, 2).Draw(t, "groups")}
		reasons := rapid.SliceOfN(rapid.SampledFrom([]Reason{0, CoversChange, New}), n, n).Draw(t, "reasons")
		if order, err := Arrange(s, rapid.Permutation(model.Identity(n)).Draw(t, "base"), reasons, pins); err != nil || !modeltest.Obeys(s, pins, order) {
			t.Fatal(order, err)
		}
	})
}

func TestNarrowFindsExactlyTheCauses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tests, causes []*runner.Test
		for _, cause := range rapid.SliceOf(rapid.Bool()).Draw(t, "causes") {
			if tests = append(tests, &runner.Test{}); cause {
				causes = append(causes, tests[len(tests)-1])
			}
		}
		got := narrow(tests, func(some []*runner.Test) bool { return slices.Equal(without(some, without(some, causes)), causes) })
		if !slices.Equal(got, causes) {
			t.Fatalf("got %d tests, want %d", len(got), len(causes))
		}
	})
}
