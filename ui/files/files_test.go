package files_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/uitest"
)

func written(t *testing.T) []string {
	text, err := os.ReadFile("order.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(text))
}

func TestWritingTheTestsBeforeTheCut(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "paper"))
	p.Types("w")
	p.Sees("Wrote order.txt")
	p.Types("B", "2s", "enter", "W", "t", "enter")
	p.Sees("Wrote order-part.txt (2 tests)")
	p.Types("W", "t", "ctrl+u", "order.txt", "enter")
	p.Sees("order.txt holds a whole order")
	if len(written(t)) != 4 {
		t.Errorf("the whole order became %v", written(t))
	}
	p.Types("y")
	p.Sees("Wrote order.txt (2 tests)")
	if len(written(t)) != 2 {
		t.Errorf("wrote %v", written(t))
	}
}

func TestASavedRunIsNotReplacedUnasked(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "paper"))
	p.Types("W", "r", "enter")
	p.Sees("Wrote generation 0")
	p.Types("W", "r", "enter")
	p.Sees("holds a run that was saved earlier")
}

func TestWriteAsksOnlyAboutFilesThatAreNotItsOwn(t *testing.T) {
	stored := model.Pins{Last: []string{"gone"}}
	in := uitest.Input(t, plan.Request{Suite: uitest.Sample(t, "greedy-fooling").Plan.Suite, Pins: stored})
	in.Files.Stored = stored
	if err := os.WriteFile("order.txt", []byte("mine\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := uitest.Open(t, in)
	p.Types("/", "t4", "enter", "t", "w")
	p.Sees("Replace?")
	p.Types("enter")
	if written(t)[0] != "mine" {
		t.Fatal("replaced without leave")
	}
	p.Types("w")
	p.Sees("Replace?")
	p.Types("y")
	p.Sees("Wrote pins.json and order.txt (CE 0.6330)")
	pins, err := format.ReadPins(in.Files.Pins)
	order := written(t)
	if err != nil || order[0] != "t4" || order[3] != "t3" || !pins.Equal(model.Pins{First: []string{"t4"}, Last: []string{"gone"}}) {
		t.Fatalf("order %v, pins %v, error %v", order, pins, err)
	}
	p.Types("p", "wq")
	p.Until("the exit", func() bool { return p.Left })
	if p.State().Unsaved {
		t.Error("quit before the write")
	}
	p.Close()

	again := uitest.Open(t, in)
	again.Types("w")
	again.Sees("Wrote order.txt")
}

func TestUnsavedPinsAreOfferedBackUnlessDiscarded(t *testing.T) {
	in := uitest.Sample(t, "paper")
	p := uitest.Open(t, in)
	p.Types("/", "t1", "enter", "e", "q")
	p.Sees("Unsaved pins")
	p.Close()

	p = uitest.Open(t, in)
	p.Sees("Recover unsaved pins?")
	p.Types("y")
	if pins := p.State().Plan.Pins; !pins.Equal(model.Pins{Last: []string{"t1"}}) {
		t.Errorf("recovered %v", pins)
	}
	p.Types("q", "n")
	p.Close()

	if screen := uitest.Open(t, in).Screen(); strings.Contains(screen, "Recover") {
		t.Errorf("discarded pins were offered:\n%s", screen)
	}
}

func TestASavedRunOpensWhereItWas(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "go-json"))
	p.Types("nn", "s", "nn", "t", "n")
	p.Idle()
	p.Types("W", "r", "enter")
	p.Sees("Replay it with: frontload frontload-run.json")
	saved, err := live.ReadSaved("frontload-run.json")
	if err != nil {
		t.Fatal(err)
	}
	in := uitest.Input(t, saved.Plan().Request)
	in.Saved = saved
	again := uitest.Open(t, in)
	again.Sees("Replayed to generation 5", "paused", "TRU50")
	if a, b := p.State(), again.State(); !a.Plan.Pins.Equal(b.Plan.Pins) || !slices.Equal(a.Snap.Best.Order, b.Snap.Best.Order) {
		t.Error("the pins or the orders differ")
	}
}

func TestAlternativesAndTheCommand(t *testing.T) {
	in := uitest.Sample(t, "greedy-fooling")
	in.Files.Suite = "-it's.csv"
	p := uitest.Open(t, in)
	p.Types("m", ":")
	p.Sees(`frontload order './-it'\''s.csv' --algorithm ga --mutation IVM`)
	p.Types("esc", "o")
	p.Sees("5 orders within 2% of the best loss", "5  0.6330")
	p.Types("down", "w", "enter")
	p.Sees("Wrote order.txt (CE 0.6330)")
}
