package ui_test

import (
	"context"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/ui"
	"frontload/ui/theme"
	"frontload/ui/uitest"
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
	if s := p.State().Plan.Settings; s.Text(genetic.Crossover) != "OX2" || s.Text(genetic.Mutation) != "ISM" {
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
		if m := catalog.Method(s.Plan.Settings); s.Snap.Method != m || s.Snap.Best.Order[0] != 2 {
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
	if s := p.State(); s.Snap.Best.Loss != s.Report.Loss {
		t.Errorf("seeded loss %v, want %v", s.Snap.Best.Loss, s.Report.Loss)
	}
	p.Types("u")
	p.Idle()
	if after := p.State().Snap; after.Best.Loss != before.Best.Loss || after.Generation != before.Generation {
		t.Errorf("loss %v after undo, want %v", after.Best.Loss, before.Best.Loss)
	}
}

func TestAPanicInTheBackgroundEndsTheExplorerWithItsTrace(t *testing.T) {
	m := ui.New(t.Context(), theme.Theme{}, func(context.Context, func(float64)) (*ui.Input, error) { panic("oh no") })
	defer m.Close()
	m.Update(m.Init()())
	if err := m.Err(); err == nil || !strings.Contains(err.Error(), "oh no") || !strings.Contains(err.Error(), "steering_test.go") {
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
