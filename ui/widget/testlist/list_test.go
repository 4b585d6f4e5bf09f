package testlist_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/uitest"
)

func open(t *testing.T, sample string) *uitest.Person {
	return uitest.Open(t, uitest.Sample(t, sample))
}

func hasPins(t *testing.T, p *uitest.Person, want model.Pins) {
	t.Helper()
	got := p.State().Plan.Pins
	if !got.Equal(want) {
		t.Fatalf("pins %v, want %v", got, want)
	}
}

func TestAClashIsRefusedAndEarlierPinsStay(t *testing.T) {
	p := open(t, "paper")
	p.Types("/", "t1", "enter", "t", "/", "t2", "enter", "b", "/", "t1", "enter", "b")
	p.Sees(`these pins clash: "t1" first (position 1), "t2" before "t1"`)
	hasPins(t, p, model.Pins{First: []string{"t1"}})
	p.Types("2")
	p.Sees("pins cost 0.34 (2.4s)", "Pinned to the top.")
}

func TestTheCursorStaysAtTheTopUntilMovedAndThenFollowsItsTest(t *testing.T) {
	p := open(t, "go-json")
	p.Types("nnnnnnnn")
	p.Idle()
	p.Sees("▸    1 ")
	p.Types("pgdown", "pgdown")
	test := p.State().Cursor
	position := p.State().Snap.Best.Position[test]
	p.Types("r")
	p.Idle()
	moved := p.State().Snap.Best.Position[test]
	if moved == position {
		t.Fatal("the test is where it was")
	}
	p.Types("p")
	hasPins(t, p, model.Pins{At: map[int]string{int(moved) + 1: p.State().Suite.Tests[test].ID}})
	p.Sees(fmt.Sprintf("▸◆ %3d ", moved+1))
}

func TestPinningAllThatMatchAndByMouse(t *testing.T) {
	p := open(t, "go-json")
	p.Types("2", "right", "/", "indent", "enter", "*", "e")
	last := p.State().Plan.Pins.Last
	if len(last) < 3 || !slices.IsSorted(last) || slices.ContainsFunc(last,
		func(id string) bool { return !strings.Contains(id, "Indent") }) {
		t.Fatalf("last %v", last)
	}
	p.Types("*")
	p.Clicks(" TestIndentErrors  ", tea.MouseButtonRight)
	hasPins(t, p, model.Pins{Last: slices.DeleteFunc(slices.Clone(last),
		func(id string) bool { return id == "TestIndentErrors" })})
}

func TestFindingByPatternAndByFile(t *testing.T) {
	p := open(t, "go-json")
	p.Types("2", "/", "^test(escape|encoder)$", "enter", "*", "t")
	first := slices.Sorted(slices.Values(p.State().Plan.Pins.First))
	if !slices.Equal(first, []string{"TestEncoder", "TestEscape"}) {
		t.Errorf("first %v", first)
	}
	suite, want := p.State().Suite, 0
	for _, test := range suite.Tests {
		if slices.ContainsFunc(test.Covers, func(r int32) bool {
			return strings.Contains(suite.Requirements[r].File,
				"stream.go")
		}) {
			want++
		}
	}
	for _, text := range []string{"stream.go", "@stream"} {
		p.Types("/", text, "enter")
		p.Sees(fmt.Sprintf("%d tests covering “%s”", want, strings.TrimPrefix(text, "@")))
	}
}

func TestScatteredTestsAreMarkedAndPinnedTogether(t *testing.T) {
	p := open(t, "paper")
	p.Types("2", "/", "t1", "enter", "V", "/", "t4", "enter", "V", "esc")
	p.Sees("2 marked")
	p.Types("e")
	last := slices.Sorted(slices.Values(p.State().Plan.Pins.Last))
	if !slices.Equal(last, []string{"t1", "t4"}) {
		t.Errorf("last %v", last)
	}
}

func TestDetailAndTheCut(t *testing.T) {
	p := open(t, "paper")
	p.Types("2", "/", "t1", "enter")
	p.Sees("#4: takes 4s, ends at 7s.", "Adds nothing here.", "Made redundant by:", "2 t2")
	p.Types("esc", "B", "2s", "enter")
	p.Sees("In 2s: 80% by 2 tests", "original order: 0%", "2 of 4 kept", "Left out by the cut.")
	p.Types("B", "50%", "enter")
	p.Sees("In 3.5s: 100% by 3 tests")
}

func TestThePinsPaneListsAndEditsPinsAndPatterns(t *testing.T) {
	p := open(t, "paper")
	p.Types("2", "/", "t1", "enter", "t", "P", "enter", "3", "enter")
	hasPins(t, p, model.Pins{At: map[int]string{3: "t1"}})
	p.Types("e", "t[2]", "enter", "slow", "enter")
	p.Sees("end    /t[2]/ slow", "at 3   t1")
	p.Types("down", "x")
	hasPins(t, p, model.Pins{Patterns: []model.Pattern{{Match: "t[2]", Why: "slow", Last: true}}})
}

func TestTestsThatAreLikelyToFailAreMarked(t *testing.T) {
	suite := uitest.Sample(t, "paper").Plan.Suite
	p := uitest.Open(t, uitest.Input(t, plan.Request{Suite: suite,
		Evidence: plan.Evidence{Edited: []plan.EditedTest{{ID: "t1"}}}}))
	p.Types("2", "/", "t1", "enter")
	p.Sees("!1 t1", "Likely to fail: ")
}
