package ui_test

import (
	"context"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/model/modeltest"
	"frontload/ui"
	"frontload/ui/theme"
	"frontload/ui/uitest"
	"frontload/ui/view"
)

func open(t *testing.T, sample string) *uitest.Person {
	return uitest.Open(t, uitest.Sample(t, sample))
}

func TestChangesAreMarkedLoggedAndUndone(t *testing.T) {
	p := open(t, "go-json")
	p.Types("nnn", "s")
	p.Sees("paused · gen 3", "▲TRU40→TRU50", "only the best 50% breed", "space resume")
	p.Types("c", "C", "M", "u", "u", "U", "L")
	p.Sees("redo: crossover PMX → OX2", "undo: mutation ISM → EM")
	s := p.State().Plan.Settings
	if s.Text(genetic.Crossover) != "OX2" || s.Text(genetic.Mutation) != "ISM" {
		t.Errorf("settings %v", s)
	}
}

func TestAnImpossibleSettingIsRefused(t *testing.T) {
	p := open(t, "go-json")
	p.Clicks("elites", tea.MouseButtonLeft)
	p.Types("v", "1000", "enter")
	p.Sees("1000 elites leave no room")
	p.Types("u")
	p.Sees("nothing to undo")
}

func TestEveryAlgorithmStreamsAndObeysAPin(t *testing.T) {
	p := open(t, "greedy-fooling")
	p.Types("/", "t3", "enter", "t")
	for range catalog.Methods {
		p.Types("a", "n")
		p.Idle()
		s := p.State()
		m := catalog.Method(s.Plan.Settings)
		if s.Snap.Method != m || s.Snap.Best.Order[0] != 2 {
			t.Errorf("%s shows %v", m.Name, s.Snap.Best.Order)
		}
	}
}

func TestSeedingAndItsUndo(t *testing.T) {
	p := open(t, "go-json")
	p.Types("n")
	p.Idle()
	before := p.State().Snap
	p.Types("g")
	p.Idle()
	s := p.State()
	if s.Snap.Best.Loss != s.Report.Loss {
		t.Errorf("seeded loss %v, want %v", s.Snap.Best.Loss, s.Report.Loss)
	}
	p.Types("u")
	p.Idle()
	after := p.State().Snap
	if after.Best.Loss != before.Best.Loss || after.Generation != before.Generation {
		t.Errorf("loss %v after undo, want %v", after.Best.Loss, before.Best.Loss)
	}
}

func TestAPanicInTheBackgroundEndsTheExplorerWithItsTrace(t *testing.T) {
	m := ui.New(t.Context(), theme.Theme{}, func(context.Context, func(float64)) (*ui.Input, error) { panic("oh no") })
	defer m.Close()
	m.Update(m.Init()())
	err := m.Err()
	if err == nil || !strings.Contains(err.Error(), "oh no") || !strings.Contains(err.Error(), "steering_test.go") {
		t.Errorf("error %v", err)
	}
}

func TestFocusAndMaximise(t *testing.T) {
	p := open(t, "go-json")
	p.Sees("┏━ CE by generation")
	p.Clicks("Coverage over time", tea.MouseButtonLeft)
	p.Sees("┏━ Coverage over time", "╭─ CE by generation")
	p.Types(">", "down", "right", "0")
	p.Sees("◂PMX▸", "0 restore")
	if strings.Contains(p.Screen(), "CE by generation") {
		t.Errorf("the settings are not alone:\n%s", p.Screen())
	}
}

func TestReplanningForOtherTestsKeepsThePinsAndTheCursor(t *testing.T) {
	p := open(t, "paper")
	p.Types("2", "/", "t4", "enter", "e", "esc")
	fewer := *p.State().Suite
	fewer.Tests = fewer.Tests[1:]
	p.Send(view.Replan{Suite: &fewer, Evidence: plan.Evidence{Edited: []plan.EditedTest{{ID: "t3"}}}})
	p.Sees("3 tests")
	p.Idle()
	s := p.State()
	order := s.Suite.IDs(s.Known.Order)
	if order[2] != "t4" || s.Suite.Tests[s.Cursor].ID != "t4" || s.Plan.Reasons()[1] == 0 {
		t.Errorf("order %v, cursor %d, reasons %v", order, s.Cursor, s.Plan.Reasons())
	}
	p.Types("u")
	pins := p.State().Plan.Pins
	if pins.Len() > 0 {
		t.Errorf("after undo the pins are %v", pins)
	}
}

func TestWeightsOnALargeSuiteBuildOnEachOther(t *testing.T) {
	seconds, covers := make([]float64, live.Large), make([][]int, live.Large)
	for i := range covers {
		seconds[i], covers[i] = 1, []int{i % 2}
	}
	suite := modeltest.New(seconds, covers...)
	suite.Requirements[0].File, suite.Requirements[1].File = "a.go", "b.go"
	p := uitest.Open(t, uitest.Input(t, plan.Request{Suite: suite, Settings: engine.Settings{"algorithm": "ratio"}}))
	p.Types("2", "P", "i", "a.go=2", "enter", "i", "b.go=9", "enter")
	p.Sees("×2     a.go", "×9     b.go")
	p.Idle()
	first := p.State().Known.Order[0]
	if first%2 != 1 {
		t.Errorf("test %d is first, and does not cover b.go", first)
	}
	p.Types("O")
	p.Sees("Risk cleared")
}
