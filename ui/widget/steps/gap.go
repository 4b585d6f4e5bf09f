package steps

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/live"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A gapPanel shows auto or exact closing the gap between the best order and the ceiling.
type gapPanel struct {
	inspection *auto.Inspection
}

func (p gapPanel) panes(s view.State, r view.Rect) []view.Pane {
	top, bottom := r.SplitY(r.H - 7)
	closing, gap := top.SplitX(r.W * 3 / 5)
	return []view.Pane{
		plotPane("closing", closing, p.closingSlide(s),
			"The optimum is in the gap. Search raises the best; proof lowers the ceiling."),
		plotPane("gap", gap, gapSlide(s), "The share of the loss that is not proven unavoidable, on a log scale."),
		{
			Name: "sides", Rect: bottom, Title: "Search and proof", Draw: func(view.Area) []string { return p.drawSides() },
			About: "No order scores above the ceiling, so an order that reaches it is optimal.",
		},
	}
}

func (p gapPanel) drawSides() []string {
	i := p.inspection
	idle := "at rest"
	switch i.Stop {
	case engine.StopOptimal:
		idle = "proven optimal"
	case engine.StopWork:
		idle = "its work is spent"
	}
	row := func(label string, style theme.Style, value, note string) string {
		return field(label, 9, style.Paint(theme.Fit(value, 12))) + note
	}
	// Enough decimals to tell the best from the ceiling.
	decimals := len(theme.Score(i.Loss)) - len("0.")
	if i.Loss > i.Floor {
		decimals = max(decimals, min(8, 2-int(math.Log10(i.Loss-i.Floor))))
	}
	score := func(loss float64) string { return fmt.Sprintf("%.*f", decimals, 1-loss) }
	ceiling := "none yet"
	if i.Floor > 0 {
		ceiling = score(i.Floor)
	}
	search := "no exhaustive search so far"
	if i.Search.States > 0 {
		search = fmt.Sprintf("partial orders kept, in %s of the memory allowed", theme.Percent(i.Search.Fullness()))
	}
	return []string{
		row("ceiling", theme.Ceiling, ceiling, cmp.Or(i.Proving, idle)),
		row("best", theme.Best, score(i.Loss), cmp.Or(i.Improving, idle)),
		row("greedy", theme.Greedy, score(i.GreedyLoss), "where the search began"),
		row("gap", theme.Plain, gapLabel(i.Gap(), 0), "of the loss, which is 1 − the score"),
		row("states", theme.Plain, theme.Count(i.Search.States), search),
	}
}

func gapLabel(gap, _ float64) string {
	if gap == 0 {
		return "0%"
	}
	return fmt.Sprintf("%.3g%%", 100*gap)
}

func (p gapPanel) closingSlide(s view.State) chart.Slide {
	best := track(s, func(p live.Point) float64 { return p.Best })
	ceiling := track(s, func(p live.Point) float64 { return p.Best * (1 - gauge(p, auto.GapGauge)) })
	// The first ceilings are far off. The axis leaves them out, and so shows the end of the race.
	i := p.inspection
	far := max(3*(i.GreedyLoss-i.Floor), i.Loss/100)
	low, _ := extent(ceiling, best)
	low = max(low, i.GreedyLoss-far)
	upperEdge := slices.Clone(ceiling)
	for k := range ceiling {
		if ceiling[k].Y < low {
			ceiling[k].Y, upperEdge[k].Y = math.NaN(), low
		}
	}
	plot := byGeneration(s)
	plot.Y = scoreAxis(low, i.GreedyLoss)
	plot.Bands = []chart.Band{{Style: theme.Faint, Low: best, High: upperEdge}}
	plot.Levels = []chart.Mark{{Name: "greedy", Style: theme.Greedy, At: i.GreedyLoss}}
	plot.Series = []chart.Series{
		{Name: "ceiling", Style: theme.Ceiling, Points: ceiling},
		{Name: "best", Style: theme.Best, Points: best},
	}
	return chart.Slide{Figure: plot, Title: "The best order and the ceiling", X: "generation", Y: s.Metric()}
}

func gapSlide(s view.State) chart.Slide {
	const closed = 1e-6 // where a gap of zero is drawn
	points := track(s, func(p live.Point) float64 { return math.Max(gauge(p, auto.GapGauge), closed) })
	low, _ := extent(points)
	plot := byGeneration(s)
	plot.Y = chart.Axis{From: min(low, 0.01), To: 1, Log: true, Label: gapLabel}
	plot.Series = []chart.Series{{Style: theme.Mean, Points: points}}
	return chart.Slide{Figure: plot, Title: "The gap", X: "generation", Y: "gap, log scale"}
}

func (p gapPanel) slides(s view.State) map[string]chart.Slide {
	return map[string]chart.Slide{"ceiling": p.closingSlide(s), "gap": gapSlide(s)}
}
