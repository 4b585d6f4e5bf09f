package tune

import (
	"math/rand/v2"
	"strings"
	"testing"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/grasp"
	"frontload/engine/local"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestDomainsReadAndSpellBack(t *testing.T) {
	for _, c := range []struct {
		setting    *engine.Setting
		text, want string
	}{
		{genetic.Population, "10..500", "10..500"},
		{genetic.Population, "10, 50,225,10", "10,50,225"},
		{genetic.Population, "4..5,100..200,1000", "4..5,100..200,1000"},
		{genetic.Population, "7..7", "7"},
		{genetic.Population, "ANY", "6..500"},
		{genetic.MutationRate, "0.001..0.002", "0.001..0.002"},
		{genetic.Selection, "tou2,TRU7", "TOU2,TRU7"},
		{local.Cooling, "0.9..0.9999", "0.9..0.9999"},
		{local.Moves, "0..50", "0..50"},
		{grasp.Alphas, "0,0.5", "0,0.5"},
	} {
		got := must(ParseDomain(c.setting, c.text)).String()
		if got != c.want {
			t.Errorf("%s gives %s, want %s", c.text, got, c.want)
		}
	}
	for text, want := range map[string]string{
		"500..10": "lower number first", "10-500": "LOW..HIGH", "1..9": "population must be", "5..": "population must be",
	} {
		if _, err := ParseDomain(genetic.Population, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestDrawsAndStepsAreValidAndAvoidBannedBins(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, setting := range catalog.Settings() {
		if setting == engine.Seed {
			continue
		}
		d, _ := Usual(setting).Toggled(1)
		reached := map[int]bool{}
		for range 300 {
			drawn := d.draw(rng)
			reached[d.BinOf(drawn)] = true
			for _, value := range []string{drawn, d.near(drawn, rng)} {
				if canonical, err := setting.Parse(value); err != nil || canonical != value || !d.allows(value) {
					t.Fatalf("%s in %s: %s (%v)", setting.Name, d, value, err)
				}
			}
		}
		if reached[1] || len(reached) != len(d.Bins)-1 {
			t.Errorf("%s in %s: reached the bins %v", setting.Name, d, reached)
		}
	}
}

func TestFixingTwiceFreesASetting(t *testing.T) {
	d := Usual(genetic.Population).Fixed(1)
	_, anyLeft := d.Toggled(1)
	if d.String() != "10..19" || anyLeft || d.Fixed(1).String() != "6..500" {
		t.Errorf("got %s, and then %s", d, d.Fixed(1))
	}
}
