package ui

import (
	"os"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

// finishes waits for a job to end.
func (p *person) finishes(j *job) {
	p.tb.Helper()
	p.until("the job to end", func() bool { return j.stop == nil })
}

// turnsEveryPane checks each pane of a job's results at several sizes.
func (p *person) turnsEveryPane(j *job) {
	p.tb.Helper()
	p.look.ASCII = true
	for _, size := range [][2]int{{1, 1}, {40, 12}, {53, 13}, {80, 24}, {110, 30}, {200, 60}} {
		p.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
		for range j.panes + 1 {
			p.types("tab")
			p.checkFrame()
		}
	}
}

func TestComparingTheLiveSearchWithOthers(t *testing.T) {
	p := explore(t, sample(t, "greedy-fooling"))
	p.types("4")
	v := p.views[p.current].(*compareView)
	p.types("X", "x", "enter")
	p.sees("there is nothing to race")

	p.clicks("ratio ", tea.MouseButtonLeft)
	p.types("s", "i", "v", "ga:stagnancy=0", "enter", "enter")
	p.sees("would never stop")
	p.types("x", "right", "enter")
	p.finishes(&v.job)
	p.sees("12 runs in", "ceiling 0.63", "by evaluations", "CE of each run", "leader", "<0.001")
	if first := v.race.Standings[0]; len(v.race.Standings) != 2 || first.Label != "ga:selection=TRU50" || len(first.Scores) != 10 {
		t.Errorf("the standings are %+v", v.race.Standings)
	}

	p.types("f")
	p.sees("Saved in frontload-compare")
	p.types("f")
	p.sees("Saved in frontload-compare-2")
	if files, _ := os.ReadDir("frontload-compare-2"); len(files) != 2 {
		t.Errorf("saved %v", files)
	}
	p.types("1", "t", "4")
	p.sees("former pins")
	p.turnsEveryPane(&v.job)
}

func TestARaceCanBeStopped(t *testing.T) {
	p := explore(t, sample(t, "paper"))
	p.types("4", "v", "random:generations=1000000000000", "enter", "X", "enter")
	v := p.views[p.current].(*compareView)
	p.sees("0 of 6 runs")
	p.types("f", "enter")
	p.finishes(&v.job)
	if screen := p.View(); !strings.Contains(screen, "stopped at") {
		t.Errorf("got\n%s", screen)
	}
	p.turnsEveryPane(&v.job)
}
