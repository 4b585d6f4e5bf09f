package ui

import (
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/genetic"
	"frontload/engine/study"
)

// lists types the values of a setting in the Tune view.
func (p *person) lists(v *tuneView, setting, values string) {
	for s, _ := v.editor.cursor(); s.Name != setting; s, _ = v.editor.cursor() {
		p.types("down")
	}
	p.types("v", values, "enter")
}

func tuner(tb testing.TB, name string) (*person, *tuneView) {
	p := explore(tb, sample(tb, name))
	p.types("space", "5")
	return p, p.views[p.current].(*tuneView)
}

func TestTickingValues(t *testing.T) {
	p, v := tuner(t, "paper")
	p.sees("300 of 34,020 combinations × 1 trial")
	p.types("X", "x")
	p.sees("selection needs one value")
	p.clicks("TOU5", tea.MouseButtonLeft)

	if got := v.editor.grid[genetic.Selection]; !slices.Equal(got, []string{"ROU", "TOU5"}) {
		t.Errorf("selection is %v", got)
	}
	p.lists(v, "trials", "2,3")
	p.sees("trials must be")
	p.lists(v, "algorithm", "climb,ratio")
	p.sees("steepest", "2 combinations")
	p.types("P")
	p.sees("300 of 34,020")
}

func TestTuningTheLiveSearch(t *testing.T) {
	p, v := tuner(t, "go-json")
	for _, list := range []string{
		"selection ROU,TOU7", "crossover OX2", "mutation ISM", "mutation-rate 0.33", "child-density 1",
		"population 20,30", "stagnancy 0", "generations 25", "trials 5",
	} {
		setting, values, _ := strings.Cut(list, " ")
		p.lists(v, setting, values)
	}
	p.types("enter")
	p.finishes(&v.job)
	p.sees("20 runs in", "─ selection: TOU7", "★", "CE by selection", "Generations by selection")
	p.types("down")
	p.sees("CE by population")

	p.types("b")
	p.settles()
	if got := p.snap.Run.Setup().Settings; got["selection"] != "TOU7" || got["generations"] != "25" {
		t.Errorf("the live search has %v", got)
	}
	if p.types("u"); p.setup.Settings.Text(genetic.Selection) != genetic.Selection.Default {
		t.Errorf("after undo it has %v", p.setup.Settings)
	}

	p.types("f")
	p.sees("Saved in frontload-tune")
	if saved, err := study.Read("frontload-tune/runs.csv"); err != nil || len(saved.Runs) != 20 {
		t.Errorf("saved %d runs: %v", len(saved.Runs), err)
	}
	p.turnsEveryPane(&v.job)
}

func TestAStoppedStudyGoesOnWhereItWas(t *testing.T) {
	p, v := tuner(t, "paper")
	p.lists(v, "trials", "500")
	p.types("enter")
	for range 2 {
		before := v.done
		p.until("more runs", func() bool { return v.done > before })
		p.types("enter")
		p.finishes(&v.job)
		p.sees("stopped at")
		first := v.latest.runs[0]
		p.types("enter")
		p.sees("enter stop")
		p.until("the study to go on", func() bool { return v.timed == 0 })
		if v.done == 0 || v.latest.runs[0] != first {
			t.Fatalf("it started again at %d runs", v.done)
		}
	}
	if left := v.latest.plan.Pending(v.latest.runs); len(left)+v.done != 300*500 {
		t.Errorf("%d runs are done and %d left", v.done, len(left))
	}
}

// BenchmarkTuneFrame draws the results of the paper's whole grid.
func BenchmarkTuneFrame(b *testing.B) {
	p, v := tuner(b, "greedy-fooling")
	p.lists(v, "sample", "0")
	p.lists(v, "generations", "1")
	p.send(tea.WindowSizeMsg{Width: 200, Height: 60})
	p.types("enter")
	p.finishes(&v.job)
	p.until("the charts", func() bool { return v.drawn.done && v.drawn.key.tuning == v.latest })
	for b.Loop() {
		p.View()
	}
}
