package steps

import (
	"slices"

	"frontload/engine/local"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A randomPanel shows the last shuffle, and where the shuffles fall.
type randomPanel struct {
	inspection *local.RandomInspection
}

func (p randomPanel) panes(s view.State, r view.Rect) []view.Pane {
	top, bottom := r.SplitY(6)
	spread, scores := bottom.SplitX(r.W / 2)
	return []view.Pane{
		{
			Name: "shuffle", Rect: top, Title: "Shuffles", Draw: func(a view.Area) []string { return p.drawShuffle(s, a) },
			About: "Random search learns nothing as it goes. It is the control to beat.",
		},
		plotPane("spread", spread, p.spreadSlide(s), "Shuffles by score. The scale ends at the best order known."),
		plotPane("scores", scores, shufflesSlide(s), "Each dot is one shuffle. A new best gets ever rarer."),
	}
}

func (p randomPanel) drawShuffle(s view.State, a view.Area) []string {
	i := p.inspection
	if len(i.Losses) == 0 {
		return []string{pressN}
	}
	row := func(label string, style theme.Style, loss float64, order []int32) string {
		text := field(label, 12, style.Paint(theme.Fit(theme.Score(loss), 10)))
		if orderWidth(s) <= a.W-22 {
			return text + orderLine(s, order, theme.Plain)
		}
		for _, t := range order[:min(len(order), a.W/20)] {
			text += name(s, t, 24) + " "
		}
		return text
	}
	lines := []string{
		row("the last", theme.Mean, i.Losses[len(i.Losses)-1], i.Order),
		row("the best", theme.Best, s.Snap.Best.Loss, s.Snap.Best.Order),
		field("the mean", 12, theme.Score(s.Snap.History[len(s.Snap.History)-1].Mean)),
	}
	if s.Report != nil {
		lines = append(lines, row("best known", theme.Pin, s.Report.Loss, s.Report.Best))
	}
	return lines
}

func (p randomPanel) spreadSlide(s view.State) chart.Slide {
	losses := p.inspection.Losses
	ends := append([]float64{s.Snap.Best.Loss}, losses...)
	if known, ok := s.BestLoss(); ok {
		ends = append(ends, known)
	}
	histogram := chart.Histogram{X: scoreAxis(slices.Min(ends), slices.Max(ends)), Values: losses, Style: theme.Mean}
	title := s.Metric() + " of the last " + theme.Plural(len(losses), "shuffle")
	return chart.Slide{Figure: histogram, Title: title, X: s.Metric(), Y: "shuffles"}
}

// shufflesSlide has a linear scale, on which the shuffles spread evenly about their mean.
func shufflesSlide(s view.State) chart.Slide {
	slide := scoresSlide(s, "each", '·')
	plot := slide.Figure.(chart.Plot)
	plot.Y = scoreAxis(plot.Y.To, plot.Y.From)
	slide.Figure, slide.Y = plot, s.Metric()
	return slide
}

func (p randomPanel) slides(s view.State) map[string]chart.Slide {
	return map[string]chart.Slide{"spread": p.spreadSlide(s), "scores": shufflesSlide(s)}
}
