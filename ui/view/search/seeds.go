package search

import (
	"context"
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/live"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// seedCount is how many seeds a comparison is repeated over.
const seedCount = 30

// seeds is the pane that runs the branches again under many seeds, to see whether their difference was luck.
type seeds struct {
	shown bool
	// stop closes to end the work. It also tells this repetition's messages from an earlier one's.
	stop chan struct{}
	// latest and beans are nil until a seed has been run.
	latest *live.Repetition
	beans  *chart.Beans
}

type seedsDone struct {
	stop       chan struct{}
	repetition *live.Repetition
	beans      *chart.Beans
}

func (p *seeds) keys(s view.State, byEvaluations bool) []view.Binding {
	key := view.Binding{
		Keys: "Y", Hint: "many seeds", Help: "repeat the branches over many seeds",
		Refusal: view.If(len(s.Snap.Branches) < 2, "there is nothing to compare yet: F forks a branch"),
		Do:      func(int) view.Command { return p.start(s, byEvaluations) },
	}
	if p.shown {
		key.Hint, key.Refusal = "close", ""
		key.Do = func(int) view.Command {
			close(p.stop)
			*p = seeds{}
			return nil
		}
	}
	return []view.Binding{key}
}

func (p *seeds) start(s view.State, byEvaluations bool) view.Command {
	stop := make(chan struct{})
	*p = seeds{shown: true, stop: stop}
	return view.Work{Do: func(ctx context.Context, send func(tea.Msg)) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		go func() {
			select {
			case <-stop:
				cancel()
			case <-ctx.Done():
			}
		}()
		var sent time.Time
		_, err := live.Repeat(ctx, s.Snap, seedCount, byEvaluations, func(r *live.Repetition) {
			if r.Done() == r.Seeds || time.Since(sent) > 100*time.Millisecond {
				send(seedsDone{stop, r, beansOf(r)})
				sent = time.Now()
			}
		})
		if ctx.Err() == nil {
			send(view.Fail(err))
		}
	}}
}

func beansOf(r *live.Repetition) *chart.Beans {
	var beans []chart.Bean
	for i, losses := range r.Losses {
		beans = append(beans, chart.Bean{Name: fmt.Sprint(i+1, " ", theme.Safe(r.Labels[i])), Style: theme.Series(i),
			Values: losses})
	}
	return chart.NewBeans(beans, chart.LossAxis)
}

func (p *seeds) update(msg tea.Msg) {
	if done, ok := msg.(seedsDone); ok && done.stop == p.stop {
		p.latest, p.beans = done.repetition, done.beans
	}
}

func (p *seeds) title() string {
	switch {
	case p.latest == nil:
		return "Many seeds"
	case p.latest.Generation == 0:
		return theme.Plural(p.latest.Done(), "seed") + ", " + theme.Plural(p.latest.Evaluations, "evaluation") + " each"
	}
	return theme.Plural(p.latest.Done(), "seed") + ", " + theme.Plural(p.latest.Generation, "generation") + " each"
}

// verdict compares the leader with the branch that comes closest to it.
func verdict(r *live.Repetition) string {
	leader, significant := r.Leader()
	closest, wins, losses, chance := -1, 0, 0, -1.0
	for other := range r.Losses {
		w, l, p := r.Duel(leader, other)
		if other != leader && p > chance {
			closest, wins, losses, chance = other, w, l, p
		}
	}
	if losses > wins { // with three or more, the leader overall may lose to one
		leader, closest, wins, losses = closest, leader, losses, wins
	}
	p := fmt.Sprintf("p = %.2g", chance)
	if chance < 0.001 {
		p = "p < 0.001"
	}
	score := fmt.Sprintf("branch %d beat branch %d on %s and lost on %d (sign test, %s).",
		leader+1, closest+1, theme.Plural(wins, "seed"), losses, p)
	if significant {
		return "Not luck: " + score
	}
	return "It could be luck: " + score
}

func (p *seeds) pane(r view.Rect) view.Pane {
	return view.Pane{
		Name: "seeds", Rect: r, Title: p.title(), Note: "Y closes",
		About: "Each shape is one branch's final scores, thickest where they are commonest. Further right is better.",
		Draw: func(a view.Area) []string {
			if p.latest == nil {
				return []string{"Running the first seed…"}
			}
			foot := []string{chart.Meter(theme.Best, float64(p.latest.Done())/seedCount, a.W)}
			if p.latest.Done() == seedCount {
				foot = widget.Prose(theme.Bold, verdict(p.latest), a.W)
			}
			return append(p.beans.Render(a.W, a.H-len(foot)), foot...)
		},
	}
}
