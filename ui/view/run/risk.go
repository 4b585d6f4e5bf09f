package run

import (
	"context"
	"math"
	"sort"
	"time"

	"frontload/engine/project/testrun"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// A curve is the share of the risk that is cleared, by the seconds since the first test started.
type curve struct {
	// It steps up to shares[i] at seconds[i].
	seconds, shares []float64
	// fullSeconds, if not zero, is how long a full pass then takes to clear the rest.
	fullSeconds float64
}

// lastStep returns the time and the share of the last step.
func (c curve) lastStep() (seconds, share float64) {
	if len(c.seconds) == 0 {
		return 0, 0
	}
	return c.seconds[len(c.seconds)-1], c.shares[len(c.shares)-1]
}

func (c curve) end() float64 {
	seconds, _ := c.lastStep()
	return seconds + c.fullSeconds
}

func (c curve) at(seconds float64) float64 {
	last, share := c.lastStep()
	if seconds > last && c.fullSeconds > 0 { // the runner's order is not ours, so the rest is spread evenly
		return min(1, share+(1-share)*(seconds-last)/c.fullSeconds)
	}
	steps := sort.Search(len(c.seconds), func(i int) bool { return c.seconds[i] > seconds })
	if steps == 0 {
		return 0
	}
	return c.shares[steps-1]
}

// forecast returns the curve that a plan expects. It takes a pass over the suite.
func forecast(p testrun.Planned) curve {
	c := curve{shares: p.Plan.Cleared(p.Chosen), fullSeconds: p.FullSeconds}
	elapsed := 0.0
	for _, t := range p.Chosen {
		elapsed += p.Plan.Seconds(t)
		c.seconds = append(c.seconds, elapsed)
	}
	return c
}

// risk is the pane that shows the risk which a run has cleared, beside the forecast.
type risk struct {
	measured view.Memo[measureKey, measurement]
}

type measureKey struct {
	session *session
	ended   int
}

type measurement struct {
	session *session
	curve
	// again is when it is worth measuring again. On a large suite that takes long, and the tests need the cores.
	again time.Time
}

func (p *risk) refresh(b *board, r *session) view.Command {
	last := p.measured.Value()
	if r == nil || r.board != b || b.plan == nil || r.report == nil && last.session == r && time.Now().Before(last.again) {
		return nil
	}
	// The session only appends to these.
	ended, endedAt, started := r.ended, r.endedAt, r.started
	return p.measured.Want(measureKey{r, len(ended)}, func(context.Context) measurement {
		began := time.Now()
		m := measurement{session: r, curve: curve{shares: b.plan.Cleared(ended)}}
		for _, seconds := range endedAt {
			m.seconds = append(m.seconds, seconds-started)
		}
		m.again = time.Now().Add(10 * time.Since(began))
		return m
	})
}

// cleared returns a run's curve so far.
func (p *risk) cleared(r *session) curve {
	m := p.measured.Value()
	if m.session == r {
		return m.curve
	}
	return curve{}
}

// testSeconds returns the time since the first test started.
func (r *session) testSeconds() float64 {
	if r.started == 0 {
		return 0
	}
	return r.seconds - r.started
}

// reading returns the share of the risk that a run has cleared, and the share that it should have by now.
func (p *risk) reading(r *session) (cleared, expected float64) {
	_, cleared = p.cleared(r).lastStep()
	if r.board == nil || r.started == 0 {
		return cleared, 0
	}
	return cleared, r.board.forecast.at(r.testSeconds())
}

func (p *risk) slide(b *board, r *session) chart.Slide {
	end := b.forecast.end()
	series := []chart.Series{{Name: "forecast", Style: theme.Best, Shaded: true, Func: b.forecast.at}}
	if r != nil && r.board == b {
		now, cleared, running := r.testSeconds(), p.cleared(r), r.report == nil
		end = max(end, now)
		series[0].Style, series[0].Shaded = theme.Yellow, false
		soFar := func(seconds float64) float64 {
			if seconds > now && running {
				return math.NaN()
			}
			return cleared.at(seconds)
		}
		series = append(series, chart.Series{Name: "this run", Style: theme.Best, Shaded: true, Func: soFar})
	}
	end = max(end, 0.01)
	slide := chart.Slide{Title: "Risk cleared", X: "time since the first test", Y: "cleared"}
	x := chart.Axis{To: end, Label: chart.SecondsLabel}
	if len(b.rows) > 30 { // whose curve would otherwise be a Γ
		x.Log, x.From = true, end/1000
		slide.X += ", log scale"
	}
	slide.Figure = chart.Plot{X: x, Y: chart.Axis{To: 1, Label: chart.PercentLabel}, Series: series}
	return slide
}

func (p *risk) pane(r view.Rect, b *board, run *session) view.Pane {
	pane := view.Pane{
		Name: "risk", Rect: r, Title: "Risk cleared",
		About: "The chance that a fault would have shown by now, beside what was forecast.",
		Draw:  widget.Text("There is no plan to forecast from yet."),
	}
	if b == nil || b.plan == nil {
		return pane
	}
	plot := p.slide(b, run).Figure.(chart.Plot)
	caption := theme.Best.Paint("⣿ forecast") + theme.Faint.Paint(" for this order")
	if len(plot.Series) > 1 {
		caption = theme.Best.Paint("⣿ this run") + "  " + theme.Yellow.Paint("─ forecast")
	}
	for i := range plot.Series {
		plot.Series[i].Name = "" // the caption names them, in less room
	}
	pane.Note = view.If(plot.X.Log, "log")
	pane.Draw = func(a view.Area) []string { return append(plot.Render(a.W, a.H-1), caption) }
	return pane
}
