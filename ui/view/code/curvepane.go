package code

import (
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

func (v *View) curvePane(s view.State, r view.Rect) view.Pane {
	overview, n := v.overview(), v.outline.selected()
	return view.Pane{
		Name:  curvePane,
		Rect:  r,
		Title: "Share of " + theme.Name(overview.nodes[n].name, max(12, r.W-24)) + " reached",
		Note:  "log scale",
		About: "How much of this the order has reached as time goes on. Further left is better.",
		Keys:  append(v.weightKeys(s), v.backKey()),
		Draw:  func(a view.Area) []string { return overview.plot(n).Render(a.W, a.H) },
	}
}

// plot draws a node's curve beside that of all other code or, after a change of weight, beside its former one.
func (s *overview) plot(n int32) chart.Plot {
	plot := chart.Plot{X: s.axis(), Y: chart.Axis{From: 0, To: 1, Label: chart.PercentLabel}}
	add := func(series chart.Series, h *histogram) {
		series.Points = s.curve(h)
		if series.Points != nil {
			plot.Series = append(plot.Series, series)
		}
	}
	own, name := s.histogramOf(n), "this"
	if s.before != nil {
		name = "now"
		add(chart.Series{Name: "before", Style: theme.Yellow}, s.before.histogramOf(n))
	} else {
		rest := *s.histogramOf(root)
		for bin, count := range own {
			rest[bin] -= count
		}
		add(chart.Series{Name: "the rest", Style: theme.Faint}, &rest)
	}
	add(chart.Series{Name: name, Style: theme.Green, Shaded: len(plot.Series) == 0}, own)
	budget := s.known.Plan.Limit.Budget
	if budget != nil && s.timed {
		plot.Rules = []chart.Mark{{Name: "budget", Style: lostStyle, At: *budget}}
	}
	return plot
}

// Figures implements view.Illustrator.
func (v *View) Figures(view.State) view.Figures {
	if !v.ready() {
		return view.Figures{}
	}
	overview, n := v.overview(), v.outline.selected()
	slide := chart.Slide{
		Figure: overview.plot(n),
		Title:  "When the order reaches " + spellPlace(overview.nodes[n].place(), 80),
		X:      "time (log scale)",
		Y:      "share reached",
	}
	if !overview.timed {
		slide.X = "tests run (log scale)"
	}
	return view.Figures{Slides: map[string]chart.Slide{"reached": slide}}
}
