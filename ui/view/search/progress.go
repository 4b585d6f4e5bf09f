package search

import (
	"math"
	"slices"

	"frontload/engine/live"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// progress is the chart of the score by generation.
type progress struct {
	zoomed bool
}

func (p *progress) keys(view.State) []view.Binding {
	return []view.Binding{{Keys: "z", Hint: "zoom", Help: "zoom in on the last quarter of the run", Do: func(int) view.Command {
		p.zoomed = !p.zoomed
		return nil
	}}}
}

func (p *progress) pane(s view.State, r view.Rect) view.Pane {
	slide := p.slide(s)
	return view.Pane{
		Name: "progress", Rect: r, Title: slide.Title, Note: "log scale", Draw: view.Chart(slide.Figure.(chart.Plot).Render),
		About: "A search for the order of tests that covers the most code soonest. Higher is better.",
	}
}

func (p *progress) slide(s view.State) chart.Slide {
	history, title := s.Snap.History, s.Metric()+" by generation"
	if p.zoomed {
		history, title = history[len(history)*3/4:], title+", the last quarter"
	}
	from, to := history[0].Generation, history[len(history)-1].Generation
	plot := chart.Plot{X: chart.Axis{From: float64(from), To: float64(max(to, from+10)), Label: chart.CountLabel}, Marks: s.Marks()}
	best, worst := s.Snap.Best.Loss, s.Snap.Best.Loss
	add := func(name string, style theme.Style, loss func(live.Point) float64) {
		var points []chart.Point
		for _, point := range history {
			points = append(points, chart.Point{X: float64(point.Generation), Y: loss(point)})
			if !math.IsNaN(loss(point)) {
				best, worst = min(best, loss(point)), max(worst, loss(point))
			}
		}
		if slices.ContainsFunc(points, func(p chart.Point) bool { return !math.IsNaN(p.Y) }) {
			plot.Series = append(plot.Series, chart.Series{Name: name, Style: style, Points: points})
		}
	}
	add("mean", theme.Mean, func(p live.Point) float64 { return p.Mean })
	add("best", theme.Best, func(p live.Point) float64 { return p.Best })
	plot.Levels = levels(s)
	for _, level := range plot.Levels {
		best = min(best, level.At)
		if !p.zoomed {
			worst = max(worst, level.At)
		}
	}
	plot.Y = chart.LossAxis(best, worst)
	return chart.Slide{Figure: plot, Title: title, X: "generation", Y: s.Metric() + ", log scale"}
}

// levels returns the lines that the run is measured against, with the last on top. Those that coincide are one.
func levels(s view.State) []chart.Mark {
	level := func(name string, style theme.Style, loss float64) chart.Mark {
		return chart.Mark{Name: name, Value: theme.Score(loss), Style: style, At: loss}
	}
	levels := []chart.Mark{level("original", theme.Faint, s.Original.Loss)}
	known, ok := s.BestLoss()
	if !ok {
		return levels
	}
	levels = append(levels, level("greedy", theme.Greedy, s.Report.Greedy))
	switch {
	case s.Report.Optimal:
		return append(levels, level("optimum", theme.Pin, known))
	case !s.Report.Settled:
		return append(levels, level("known", theme.Pin, known))
	case theme.Score(s.Floor()) == theme.Score(known):
		return append(levels, level("ceiling", theme.Ceiling, s.Floor()))
	}
	return append(levels, level("known", theme.Pin, known), level("ceiling", theme.Ceiling, s.Floor()))
}
