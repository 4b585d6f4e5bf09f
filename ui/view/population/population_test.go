package population_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/samples"
	"frontload/ui/uitest"
)

// open shows view 3 on a sample, some generations into a run.
func open(t *testing.T, sample string, generations int, settings engine.Settings, pins model.Pins) *uitest.Person {
	suite, err := samples.Load(sample)
	if err != nil {
		t.Fatal(err)
	}
	p := uitest.Open(t, uitest.Input(t, plan.Request{Suite: suite, Settings: settings, Pins: pins}))
	p.Types("3", "G", fmt.Sprint(generations), "enter")
	p.Idle()
	return p
}

var pageNames = []string{
	"overview", "selection", "crossover", "mutation", "replacement", "crossovers", "mutations", "ancestry", "success",
}

func TestEveryPage(t *testing.T) {
	p := open(t, "classroom", 3, engine.Settings{"population": "20", "mutation-rate": "0.67"}, model.Pins{})
	for _, name := range pageNames {
		p.Golden(name)
		p.Types("right")
	}
	p.Sees("Population: 20 orders", "crossover OX2")
}

func TestTheMappingAndTheCyclesAreDrawn(t *testing.T) {
	for crossover, drawn := range map[string][]string{
		"PMX": {"maps to", "E→D→J   A→H→C"},
		"CX":  {"cycle 1    ●─────●─────●──────────────●   parent 2"},
	} {
		t.Run(crossover, func(t *testing.T) {
			p := open(t, "classroom", 1, engine.Settings{"population": "20", "crossover": crossover}, model.Pins{})
			p.Resize(80, 24)
			p.Types("right", "right")
			p.Sees(drawn...)
		})
	}
}

func TestALongOrderShowsWhereAMutationTookATestAndWhereItPutIt(t *testing.T) {
	p := open(t, "go-json", 1, engine.Settings{"mutation-rate": "1"}, model.Pins{})
	p.Resize(80, 24)
	p.Types("right", "right", "right")
	p.Sees("child 1   103  82  77  62  21 …  97   2  11  73", "mutated   103  82  62  21  69 …   2  11  77  73")
}

func TestARewindShowsTheGenerationAsItWas(t *testing.T) {
	p := open(t, "classroom", 4, nil, model.Pins{})
	p.Types("right", "right", "down")
	p.Idle()
	page := func() string {
		_, rest, _ := strings.Cut(p.Screen(), "Generation 4")
		text, _, _ := strings.Cut(rest, "Population")
		return text
	}
	before := page()
	p.Types("G", "40", "enter", "G", "5", "enter", "N")
	p.Idle()
	after := page()
	if after != before || !strings.Contains(before, "pair 2 of 38") {
		t.Errorf("before the rewind:%s\nafter it:%s", before, after)
	}
}

func TestTheOperatorsNeedNoGenerationButTheWalkDoes(t *testing.T) {
	p := open(t, "classroom", 0, nil, model.Pins{})
	p.Types("right")
	p.Sees("Press n to breed a generation")
	p.Types("x")
	p.Sees("▸ OX2", "voting")
	p.Types("space")
	p.Sees("Population: 150 orders")
}

func TestEveryPageCopesWithOneFreeTest(t *testing.T) {
	p := open(t, "paper", 1, nil, model.Pins{First: []string{"t1", "t2", "t3"}})
	for _, name := range pageNames[1:] {
		p.Types("right", "down", "]")
		p.Idle()
		p.Sees("[" + name + "]")
	}
	p.Types("x", "f")
	p.Idle()
	p.Sees("fewer than two tests")
}

func TestAnotherAlgorithmHasItsOwnPanels(t *testing.T) {
	p := open(t, "classroom", 1, engine.Settings{"algorithm": "anneal"}, model.Pins{})
	p.Sees("emperature")
}

func TestFiguresAreSavedWithTheirData(t *testing.T) {
	p := open(t, "classroom", 3, nil, model.Pins{})
	p.Types("left")
	p.Idle()
	p.Types("f")
	p.Sees("Saved in")
	for _, name := range []string{"population", "fitness", "diversity", "crossover", "crossovers", "ancestry", "success"} {
		files, err := filepath.Glob("*/" + name + ".*")
		if err != nil || len(files) != 2 {
			entries, _ := os.ReadDir(".")
			t.Errorf("%s was saved as %v, in %v", name, files, entries)
		}
	}
}
