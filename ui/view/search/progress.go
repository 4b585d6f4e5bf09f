package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// progress is the chart of the score as the search goes on.
type progress struct {
	zoomed, byEvaluations bool
}

func toggle(flag *bool) func(int) view.Command {
	return func(int) view.Command {
		*flag = !*flag
		return nil
	}
}

func (p *progress) keys(s view.State) []view.Binding {
	return []view.Binding{
		{Keys: "E", Hint: view.If(len(s.Snap.Branches) > 1, "axis"), Help: "chart by evaluations, or by generation",
			Do: toggle(&p.byEvaluations)},
		{Keys: "z", Hint: "zoom", Help: "zoom in on the last quarter of the run", Do: toggle(&p.zoomed)},
	}
}

func (p *progress) x(point live.Point) float64 {
	if p.byEvaluations {
		return float64(point.Evaluations)
	}
	return float64(point.Generation)
}

func (p *progress) pane(s view.State, r view.Rect) view.Pane {
	about := "The search for the order that covers the most code soonest."
	switch {
	case len(s.Snap.Branches) > 1:
		about = "Each branch's best so far. Y says whether a lead is luck."
	case s.Plan.Metric() == plan.Risk:
		about = "The search for the order that is likeliest to fail soonest."
	}
	return view.Pane{
		Name: "progress", Rect: r, Title: p.title(s), Note: "log scale", About: about + theme.Faint.Paint(" Click to rewind."),
		Draw: func(a view.Area) []string {
			plot := p.plot(s)
			a.OnClick(func(x, _ int, _ tea.MouseButton) view.Command { return p.goTo(s, plot.XAt(x, a.W, a.H)) })
			return plot.Render(a.W, a.H)
		},
	}
}

// goTo goes to the generation of the current branch that lies nearest to a place on the X axis.
func (p *progress) goTo(s view.State, x float64) view.Command {
	if !p.byEvaluations {
		return view.GoTo(min(int(math.Round(x)), s.Snap.Run.Generation))
	}
	nearest := slices.MinFunc(slices.Concat(s.Snap.History, s.Snap.Future), func(a, b live.Point) int {
		return cmp.Compare(math.Abs(p.x(a)-x), math.Abs(p.x(b)-x))
	})
	return view.GoTo(nearest.Generation)
}

func (p *progress) unit() string {
	if p.byEvaluations {
		return "evaluations"
	}
	return "generation"
}

func (p *progress) title(s view.State) string {
	return s.Metric() + " by " + p.unit() + view.If(p.zoomed, ", the last quarter")
}

func (p *progress) slide(s view.State) chart.Slide {
	return chart.Slide{Figure: p.plot(s), Title: p.title(s), X: p.unit(), Y: s.Metric() + ", log scale"}
}

// A tracer turns history into lines, and notes the least and the greatest loss in them.
type tracer struct {
	*progress
	from, best, worst float64
}

// line returns nil if the algorithm has no such value.
func (t *tracer) line(history []live.Point, loss func(live.Point) float64) (points []chart.Point) {
	found := false
	for _, point := range history {
		if t.x(point) < t.from {
			continue
		}
		y := loss(point)
		points = append(points, chart.Point{X: t.x(point), Y: y})
		if !math.IsNaN(y) {
			t.best, t.worst, found = min(t.best, y), max(t.worst, y), true
		}
	}
	if !found {
		return nil
	}
	return points
}

func bestSoFar(p live.Point) float64 { return p.Best }

func (p *progress) plot(s view.State) chart.Plot {
	t := &tracer{progress: p, best: s.Snap.Best.Loss, worst: s.Snap.Best.Loss}
	now, end := p.x(s.Snap.History[len(s.Snap.History)-1]), 0.0
	for _, b := range s.Snap.Branches {
		for _, points := range [][]live.Point{b.History, b.Future} {
			if len(points) > 0 {
				end = max(end, p.x(points[len(points)-1]))
			}
		}
	}
	if p.zoomed {
		t.from = math.Floor(now * 3 / 4)
	}
	plot := chart.Plot{X: chart.Axis{From: t.from, To: max(end, t.from+10), Label: chart.CountLabel}, Marks: p.marks(s)}
	for _, b := range s.Snap.Branches {
		future := t.line(b.Future, bestSoFar)
		if future != nil {
			plot.Series = append(plot.Series, chart.Series{Style: theme.Faint, Points: future})
			plot.Rules = []chart.Mark{{Style: theme.Plain, At: now}}
		}
	}
	if len(s.Snap.Branches) > 1 {
		plot.Series = append(plot.Series, t.branches(s)...)
		plot.Levels = topLevels(s, theme.Plain)
	} else {
		t.spread(s, &plot)
		plot.Levels = append(baselines(s), topLevels(s, theme.Pin)...)
	}
	reached := t.best
	for _, level := range plot.Levels {
		t.best = min(t.best, level.At)
		if !p.zoomed {
			t.worst = max(t.worst, level.At)
		}
	}
	plot.Y = chart.LossAxis(t.best, t.worst)
	// While the search is far from the top, the stretch that it has yet to climb needs little room.
	plot.Y.Origin = min(plot.Y.Origin, t.best-(reached-t.best)/2)
	return plot
}

// spread draws one branch in full: the middle half of each generation, its mean, its best, and the best so far.
func (t *tracer) spread(s view.State, plot *chart.Plot) {
	history := s.Snap.History
	high := t.line(history, func(p live.Point) float64 { return p.LowerQuartile })
	if high != nil {
		low := t.line(history, func(p live.Point) float64 { return p.UpperQuartile })
		plot.Bands = []chart.Band{{Name: "quartiles", Style: theme.Blue.With(theme.Faint), Low: low, High: high}}
	}
	add := func(series chart.Series, loss func(live.Point) float64) {
		series.Points = t.line(history, loss)
		if series.Points != nil {
			plot.Series = append(plot.Series, series)
		}
	}
	add(chart.Series{Name: "mean", Style: theme.Mean}, func(p live.Point) float64 { return p.Mean })
	// With elites, each generation's best is the best so far.
	if slices.ContainsFunc(history, func(p live.Point) bool { return engine.Better(p.Best, p.GenerationBest) }) {
		add(chart.Series{Name: "gen best", Style: theme.Red}, func(p live.Point) float64 { return p.GenerationBest })
	}
	add(chart.Series{Name: "best", Value: theme.Score(s.Snap.Best.Loss), Style: theme.Best.With(theme.Bold)}, bestSoFar)
}

// branches draws each branch from where it was forked, with the current one on top.
func (t *tracer) branches(s view.State) []chart.Series {
	var others, current []chart.Series
	for i, b := range s.Snap.Branches {
		fork := slices.IndexFunc(b.History, func(p live.Point) bool { return p.Generation >= b.Run.ForkedAt })
		own := b.History[max(0, fork):]
		if i == 0 {
			own = b.History
		}
		series := chart.Series{
			Name: fmt.Sprintf("%d %s", i+1, theme.Safe(b.Label)), Value: theme.Score(b.Best.Loss),
			Style: theme.Series(i), Points: t.line(own, bestSoFar),
		}
		if i == s.Snap.Branch {
			series.Name, series.Style = "▸"+series.Name, series.Style.With(theme.Bold)
			current = append(current, series)
		} else {
			others = append(others, series)
		}
	}
	return append(others, current...)
}

// marks places the changes to the current branch on the X axis.
func (p *progress) marks(s view.State) []chart.Mark {
	marks := s.Marks()
	for i, mark := range marks {
		if len(s.Snap.Branches) > 1 { // the branches' labels say what differs, and the names would hide the lines
			marks[i].Name = ""
		}
		at := slices.IndexFunc(s.Snap.History, func(point live.Point) bool { return float64(point.Generation) >= mark.At })
		if p.byEvaluations && at >= 0 {
			marks[i].At = p.x(s.Snap.History[at])
		}
	}
	return marks
}

func level(name string, style theme.Style, loss float64) chart.Mark {
	return chart.Mark{Name: name, Value: theme.Score(loss), Style: style, At: loss}
}

// baselines returns the lines that a search should beat.
func baselines(s view.State) []chart.Mark {
	levels := []chart.Mark{level("original", theme.Faint, s.Original.Loss)}
	if s.Report != nil && s.Plan.Pinned.Empty() { // greedy's score is that of an order with no pins
		levels = append(levels, level("greedy", theme.Greedy, s.Report.Greedy))
	}
	return levels
}

// topLevels returns the best score known and the ceiling, as one line where they read the same.
func topLevels(s view.State, style theme.Style) []chart.Mark {
	known, ok := s.BestLoss()
	switch {
	case !ok:
		return nil
	case s.Report.Optimal:
		return []chart.Mark{level("optimum", style, known)}
	case !s.Report.Done || s.Floor() <= 0 || theme.Score(s.Floor()) == theme.Score(known):
		return []chart.Mark{level("known", style, known)}
	}
	return []chart.Mark{level("ceiling", theme.Ceiling, s.Floor()), level("known", style, known)}
}
