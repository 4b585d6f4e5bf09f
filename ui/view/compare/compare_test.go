package compare_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"frontload/ui/uitest"
)

// setUp opens the view with one entry ticked, at a small budget.
func setUp(t *testing.T) *uitest.Person {
	t.Helper()
	p := uitest.Open(t, uitest.Sample(t, "go-json"))
	p.Types("4", "down", "X", "[", "[", "[")
	p.Sees("Race 1 of these on 20 seeds, with 1,000 evaluations a run.")
	return p
}

func TestGoldenSetup(t *testing.T) { setUp(t).Golden("setup") }

func TestAPersonRacesTheirOwnEntry(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the ceiling")
	}
	p := setUp(t)
	p.Types("v", "ga:population=10,mutation-rate=1,ratio", "enter", "left", "enter")
	p.Sees("22 runs done", "ratio beats every other entry.", "one value")
	p.Resize(80, 24)
	p.Sees("▸ ratio")
	p.Types("down")
	p.Sees("▸ ga:mutation-rate=1")
	for _, title := range []string{"Mean best CE by evaluations", "CE of each run", "Runs that reach CE", "Pareto front"} {
		p.Types("tab")
		p.Sees(title)
	}

	p.Types("f")
	p.Sees("Saved in frontload-compare")
	for _, name := range []string{"beans.svg", "beans.csv", "curves.svg", "reach.svg", "cost.svg"} {
		if _, err := os.Stat(filepath.Join("frontload-compare", "encoding_json-"+name)); err != nil {
			t.Error(err)
		}
	}
}

func TestARaceCanBePausedAndQuittingAsksFirst(t *testing.T) {
	p := setUp(t)
	p.Types("v", "random:evaluations=1000000000000", "enter", "enter")
	p.Sees("enter pause")
	p.Types("q")
	p.Sees("A comparison is running")
	p.Types("esc", "enter")
	p.Sees("paused at", "enter go on")
	if p.Left {
		t.Error("it quit")
	}
}

func TestBadEntriesAreRefused(t *testing.T) {
	p := setUp(t)
	p.Types("v", "ga:colour=red", "enter")
	p.Sees(`ga has no setting "colour"`)
	p.Types("esc", "x", "enter")
	p.Sees("There is nothing to race")
	p.Types("v", "ga:elites=500", "enter", "enter")
	p.Sees("500 elites leave no room")
	if !strings.Contains(p.Screen(), "Who races") {
		t.Errorf("the setup is gone:\n%s", p.Screen())
	}
}
