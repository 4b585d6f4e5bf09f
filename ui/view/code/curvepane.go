package code

import (
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

func (v *View) curvePane(s view.State, r view.Rect) view.Pane {
	pane := view.Pane{
		Name:  curvePane,
		Rect:  r,
		Title: "Reached",
		About: "How much of the selection the order has reached as time goes on. Further left is better.",
		Keys:  append(v.weightKeys(s), v.backKey()),
		Draw:  widget.Text(""),
	}
	d := v.detail()
	if d != nil {
		pane.Title = "Share of " + spellPlace(d.place, max(12, r.W-24)) + " reached"
		pane.Note = "log scale"
		pane.Draw = func(a view.Area) []string { return d.plot().Render(a.W, a.H) }
	}
	return pane
}

// plot draws the place's curve beside that of all other code or, after a change of weight, beside its former one.
func (d *detail) plot() chart.Plot {
	s := d.survey
	plot := chart.Plot{X: s.axis(), Y: chart.Axis{From: 0, To: 1, Label: chart.PercentLabel}}
	add := func(series chart.Series, h *histogram) {
		if h == nil {
			return
		}
		series.Points = s.curve(h)
		if series.Points != nil {
			plot.Series = append(plot.Series, series)
		}
	}
	name := "now"
	if d.before != nil {
		add(chart.Series{Name: "before", Style: theme.Yellow}, d.before)
	} else {
		name = "this"
		add(chart.Series{Name: "the rest", Style: theme.Faint}, d.rest)
	}
	add(chart.Series{Name: name, Style: theme.Green, Shaded: len(plot.Series) == 0}, d.now)
	if budget := s.known.Plan.Limit.Budget; budget != nil && s.timed {
		plot.Rules = []chart.Mark{{Name: "budget", Style: lostStyle, At: *budget}}
	}
	return plot
}

// Figures implements view.Illustrator.
func (v *View) Figures(view.State) view.Figures {
	d := v.detail()
	if d == nil {
		return view.Figures{}
	}
	slide := chart.Slide{Figure: d.plot(), Title: "When the order reaches " + spellPlace(d.place, 80), X: "time (log scale)", Y: "share reached"}
	if !d.survey.timed {
		slide.X = "tests run (log scale)"
	}
	return view.Figures{Slides: map[string]chart.Slide{"reached": slide}}
}
