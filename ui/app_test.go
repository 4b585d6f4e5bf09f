package ui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/live"
	"frontload/engine/project"
	"frontload/model"
	"frontload/model/format"
)

func written(t *testing.T) []string {
	text, err := os.ReadFile("order.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(text))
}

func TestChangesAreMarkedLoggedAndUndone(t *testing.T) {
	p := explore(t, sample(t, "go-json"))
	p.types("space")
	p.settles()
	generation := p.snap.Generation
	p.types("nnn", "s")
	p.sees(fmt.Sprint("paused · gen ", generation+3), "▲TRU40→TRU50", "only the best 50% breed")
	p.types("c", "C", "M", "u", "u", "U", "L")
	p.sees("redo: crossover PMX → OX2", "undo: mutation ISM → EM")
	if s := p.setup.Settings; s.Text(genetic.Crossover) != "OX2" || s.Text(genetic.Mutation) != "ISM" {
		t.Errorf("settings %v", s)
	}
}

func TestAnImpossibleSettingIsRefused(t *testing.T) {
	p := explore(t, sample(t, "paper"))
	p.clicks("elites", tea.MouseButtonLeft)
	p.types("v", "1000", "enter")
	p.sees("1000 elites leave no room")
	if len(p.edits) > 0 {
		t.Errorf("edits %v", p.edits)
	}
}

func TestEveryAlgorithmStreamsAndObeysAPin(t *testing.T) {
	p := explore(t, sample(t, "greedy-fooling"))
	p.types("/", "t3", "enter", "t")
	for range catalog.Methods {
		p.types("a", "n")
		p.settles()
		if m := catalog.Method(p.setup.Settings); p.snap.Method != m || p.snap.Best.Order[0] != 2 {
			t.Errorf("%s shows %v", m.Name, p.snap.Best.Order)
		}
	}
}

func TestSeedingAndItsUndo(t *testing.T) {
	p := explore(t, sample(t, "go-json"))
	p.types("n")
	p.settles()
	p.until("the best order", func() bool { return p.report != nil && p.report.Done })
	before := p.snap
	p.types("g")
	if p.settles(); p.snap.Best.Loss != p.report.Loss {
		t.Errorf("seeded loss %v, want %v", p.snap.Best.Loss, p.report.Loss)
	}
	p.types("u")
	if p.settles(); p.snap.Best.Loss != before.Best.Loss || p.snap.Generation != before.Generation {
		t.Errorf("loss %v after undo, want %v", p.snap.Best.Loss, before.Best.Loss)
	}
}

func TestAClashIsRefusedAndEarlierPinsStay(t *testing.T) {
	p := explore(t, sample(t, "paper"))
	p.types("/", "t1", "enter", "t", "/", "t2", "enter", "b", "/", "t1", "enter", "b")
	p.sees(`these pins clash: "t1" first (position 1), "t2" before "t1"`)
	p.hasPins(model.Pins{First: []string{"t1"}})
	p.types("2")
	p.sees("pins cost 0.34 (2.4s)", "Pinned to the top.")
}

func TestTheCursorFollowsItsTestAndTheScrollStays(t *testing.T) {
	p := explore(t, sample(t, "go-json"))
	p.types("pgdown", "pgdown")
	list := &p.views[0].(*searchView).list
	test, top, position := p.cursor, list.top, p.snap.Best.Position[p.cursor]
	p.until("the test to move", func() bool { return p.snap.Best.Position[test] != position })
	position = p.snap.Best.Position[test]
	p.types("p")
	p.hasPins(model.Pins{At: map[int]string{int(position) + 1: p.Suite.Tests[test].ID}})
	if p.sees(fmt.Sprintf("▸◆ %3d ", position+1)); list.top != top {
		t.Errorf("scrolled from %d to %d", top, list.top)
	}
}

func TestPinningAllThatMatchAndByMouse(t *testing.T) {
	p := explore(t, sample(t, "go-json"))
	p.types("2", "right", "/", "indent", "enter", "*", "e")
	last := p.setup.Pins.Last
	if len(last) < 3 || !slices.IsSorted(last) || slices.ContainsFunc(last, func(id string) bool { return !strings.Contains(id, "Indent") }) {
		t.Fatalf("last %v", last)
	}
	p.types("*")
	p.clicks(" TestIndentErrors", tea.MouseButtonRight)
	p.hasPins(model.Pins{Last: slices.DeleteFunc(slices.Clone(last), func(id string) bool { return id == "TestIndentErrors" })})
}

func TestDetailSaysWhyATestIsWhereItIs(t *testing.T) {
	p := explore(t, sample(t, "paper"))
	p.types("2", "/", "t1", "enter")
	p.sees("#4: takes 4s, ends at 7s.", "Adds nothing here.", "Made redundant by:", "2 t2")
	p.types("/", "t4", "enter", "B", "2s", "enter")
	p.sees("1 that no", "In 2s: 80% by 2 tests", "original order: 0%")
	p.types("W", "t", "enter")
	if p.sees("Wrote order.txt (2 tests)"); len(written(t)) != 2 {
		t.Errorf("wrote %v", written(t))
	}
}

func TestWriteAsksOnlyAboutFilesThatAreNotItsOwn(t *testing.T) {
	in := sample(t, "greedy-fooling")
	in.Stored = model.Pins{Last: []string{"gone"}}
	in.Run.Start.Pins = in.Stored
	if err := os.WriteFile("order.txt", []byte("mine\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := explore(t, in)
	p.types("/", "t4", "enter", "t", "w")
	p.sees("Replace?")
	if p.types("enter"); written(t)[0] != "mine" {
		t.Fatal("replaced without leave")
	}
	p.types("w")
	p.sees("Replace?")
	p.types("y")
	p.sees("Wrote pins.json and order.txt (CE 0.6330)")
	pins, err := format.ReadPins(in.PinsPath)
	if order := written(t); err != nil || order[0] != "t4" || order[3] != "t3" || !pins.Equal(model.Pins{First: []string{"t4"}, Last: []string{"gone"}}) {
		t.Fatalf("order %v, pins %v, error %v", order, pins, err)
	}
	p.types("p", "wq")
	if p.until("the exit", func() bool { return p.left }); p.unsaved() {
		t.Error("quit before the write")
	}
	p.close()

	again := explore(t, in)
	again.types("w")
	again.sees("Wrote order.txt")
}

func TestUnsavedPinsAreOfferedBackUnlessDiscarded(t *testing.T) {
	in := sample(t, "paper")
	p := explore(t, in)
	p.types("/", "t1", "enter", "e", "q")
	if p.sees("Unsaved pins"); p.left {
		t.Fatal("quit without asking")
	}
	p.close()

	p = explore(t, in)
	p.sees("Recover unsaved pins?")
	p.types("y")
	p.hasPins(model.Pins{Last: []string{"t1"}})
	p.types("q", "n")
	p.close()

	if p = explore(t, in); p.dialog != nil {
		t.Errorf("discarded pins were offered:\n%s", p.View())
	}
}

func TestASavedRunOpensWhereItWas(t *testing.T) {
	p := explore(t, sample(t, "go-json"))
	p.types("nn", "s", "nn", "t", "n")
	p.settles()
	p.types("W", "r", "enter")
	p.sees("Replay it with: frontload frontload-run.json")
	saved, err := live.ReadSaved("frontload-run.json")
	if err != nil {
		t.Fatal(err)
	}
	in := inputOf(t, saved.Suite)
	in.Run, in.SavedLoss = saved.Run, &saved.Loss
	again := explore(t, in)
	again.sees(fmt.Sprint("Replayed to generation ", p.snap.Generation), "paused", "TRU50")
	if again.hasPins(p.setup.Pins); !slices.Equal(again.snap.Best.Order, p.snap.Best.Order) {
		t.Error("the orders differ")
	}
}

func TestChangedTestsAreMarkedAndWrittenFirst(t *testing.T) {
	in := sample(t, "paper")
	in.Reasons = []project.Reason{project.CoversChange, 0, 0, 0}
	p := explore(t, in)
	p.types("2", "/", "t1", "enter", "w")
	if p.sees("!1 t1", "Goes early: covers changed lines.", "Wrote"); written(t)[0] != "t1" {
		t.Errorf("wrote %v", written(t))
	}
}

func TestWalkThroughAGeneration(t *testing.T) {
	p := explore(t, sample(t, "paper"))
	p.types("3")
	p.sees("all 24 orders", "in theory")
	p.types("S", "S", "S", "S", "c", "n", "right")
	p.sees("[selection]", "the best of ranks")
	p.types("right")
	p.sees("partially mapped", "parent A", "child 2", "│ marks the cuts")
	p.types("right", "down")
	p.sees("[mutation]", "pair 2 of", "Child 1 was")
	p.types("right")
	p.sees("take the places marked")
}

func TestAlternativesAndTheCommand(t *testing.T) {
	in := sample(t, "greedy-fooling")
	in.Path = "-it's.csv"
	p := explore(t, in)
	p.types("m", ":")
	p.sees(`frontload order './-it'\''s.csv' --algorithm ga --mutation IVM`)
	p.types("esc", "o")
	p.sees("5 orders within 2% of the best loss", "5  0.6330")
	p.types("down", "w", "enter")
	p.sees("Wrote order.txt (CE 0.6330)")
}

func TestAPanicInTheBackgroundEndsTheAppWithItsTrace(t *testing.T) {
	p := explore(t, sample(t, "paper"))
	p.background(func() func() { panic("oh no") })
	for p.err == nil {
		(<-p.inbox)()
	}
	if !strings.Contains(p.err.Error(), "oh no") || !strings.Contains(p.err.Error(), "app_test.go") || p.next() != tea.Quit() {
		t.Errorf("error %v", p.err)
	}
}
