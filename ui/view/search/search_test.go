package search_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/ui/uitest"
)

func TestRewindingByKeyAndByClick(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "go-json"))
	p.Types("G", "19", "enter")
	p.Idle()
	at19 := p.State().Snap.Best.Order
	p.Types("n", "N")
	p.Idle()
	p.Sees("paused · gen 19 of 20")
	if !slices.Equal(p.State().Snap.Best.Order, at19) {
		t.Error("a step forward and back changed the order")
	}
	lines := strings.Split(p.Screen(), "\n")
	y := slices.IndexFunc(lines, func(line string) bool {
		return strings.Contains(line, " 10 ") &&
			strings.Contains(line, " 15 ")
	})
	before, _, _ := strings.Cut(lines[y], " 10 ")
	p.Send(tea.MouseMsg{X: len([]rune(before)) + 2, Y: y - 3, Button: tea.MouseButtonLeft, Action: tea.MouseActionPress})
	p.Sees("paused · gen 10 of 20")
}

func TestBranchesAreOverlaidAndRepeated(t *testing.T) {
	suite := uitest.Sample(t, "go-json").Plan.Suite
	p := uitest.Open(t, uitest.Input(t, plan.Request{Suite: suite, Settings: engine.Settings{"population": "30"}}))
	p.Types("Y")
	p.Sees("nothing to compare")
	p.Types("G", "5", "enter", "F", "v", "ROU", "enter", "G", "40", "enter")
	p.Sees("branch 2 of 2", "1 TRU40", "▸2 ROU")
	p.Idle()
	p.Types("Y")
	p.Sees("30 seeds, 40 generations each", "Not luck: branch 1 beat branch 2")
	p.Golden("branches")
	p.Types("f")
	p.Sees("Saved in frontload-search")
	for _, name := range []string{"progress.svg", "progress.csv", "curve.svg", "seeds.svg"} {
		if _, err := os.Stat("frontload-search/" + name); err != nil {
			t.Error(err)
		}
	}
	p.Types("Y", "E", "{")
	p.Sees("CE by evaluations", "▸1 TRU40")
	p.Types("D")
	p.Until("one branch", func() bool { return len(p.State().Snap.Branches) == 1 })
}

func TestSwitchingTheMetric(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "go-json"))
	p.Types("O", "n")
	p.Sees("Risk by generation", "Risk cleared over time")
	p.Idle()
	s := p.State()
	for name, order := range map[string]struct{ shown, actual float64 }{
		"run":      {s.Snap.Best.Loss, s.Plan.Risk().Loss(s.Snap.Best.Order)},
		"known":    {s.Known.Loss, s.Plan.Risk().Loss(s.Known.Order)},
		"original": {s.Original.Loss, s.Plan.Risk().Loss(s.Original.Order)},
	} {
		if engine.Better(order.shown, order.actual) || engine.Better(order.actual, order.shown) {
			t.Errorf("the %s order shows a loss of %v, and has %v", name, order.shown, order.actual)
		}
	}
	p.Types("u")
	p.Sees("CE by generation")
}
