package steps

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/live"
	"frontload/model"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// tall is the height from which a panel has room for its least important pane.
const tall = 28

// pressN is what a pane says before the first step.
const pressN = "Press n for one step, or space to run."

// id returns a test's id. For a moment after the suite is replaced, an inspection may name a test that is gone.
func id(s view.State, test int32) string {
	if int(test) >= len(s.Suite.Tests) {
		return "?"
	}
	return s.Suite.Tests[test].ID
}

// name returns a test's id, safe and in at most width cells.
func name(s view.State, test int32, width int) string { return theme.Name(id(s, test), width) }

// orderWidth returns the cells that a whole order takes on a line, or math.MaxInt32 if it is far too long for one.
func orderWidth(s view.State) int {
	if len(s.Suite.Tests) > 64 {
		return math.MaxInt32
	}
	width := -1
	for _, test := range s.Suite.Tests {
		width += theme.Width(theme.Safe(test.ID)) + 1
	}
	return width
}

// orderLine writes an order with some of its tests in a style. It suits only a suite whose orderWidth fits.
func orderLine(s view.State, order model.Order, style theme.Style, marked ...int32) string {
	words := make([]string, len(order))
	for i, t := range order {
		words[i] = theme.Safe(id(s, t))
		if slices.Contains(marked, t) {
			words[i] = style.With(theme.Bold).Paint(words[i])
		}
	}
	return strings.Join(words, " ")
}

// change writes what a rise in loss does to the score, with its sign.
func change(rise float64) string {
	const rounding = 1e-12
	switch {
	case math.Abs(rise) < rounding:
		return "0"
	case math.Abs(rise) < 5e-5:
		return fmt.Sprintf("%+.0e", -rise)
	}
	return fmt.Sprintf("%+.4f", -rise)
}

// changeStyle colours a rise in loss.
func changeStyle(rise float64) theme.Style {
	switch {
	case change(rise) == "0":
		return theme.Faint
	case rise < 0:
		return theme.Green
	}
	return theme.Red
}

// field writes a label and its value on a line.
func field(label string, width int, value string) string {
	return theme.Faint.Paint(theme.Fit(label, width)) + value
}

// byGeneration returns a plot with no series yet, over the generations of the run so far.
func byGeneration(s view.State) chart.Plot {
	history := s.Snap.History
	from, to := history[0].Generation, history[len(history)-1].Generation
	return chart.Plot{
		X:     chart.Axis{From: float64(from), To: float64(max(to, from+10)), Label: chart.CountLabel},
		Marks: s.Marks(),
	}
}

// track returns a value for each generation of the run. Where the value is NaN, the line has a gap.
func track(s view.State, value func(live.Point) float64) []chart.Point {
	points := make([]chart.Point, len(s.Snap.History))
	for i, p := range s.Snap.History {
		points[i] = chart.Point{X: float64(p.Generation), Y: value(p)}
	}
	return points
}

// gauge returns the reading of a gauge at a point, or NaN if the algorithm then running had no such gauge.
func gauge(p live.Point, label string) float64 {
	i := slices.IndexFunc(p.Gauges, func(g engine.Gauge) bool { return g.Label == label })
	if i < 0 {
		return math.NaN()
	}
	return p.Gauges[i].Value
}

// extent returns the lowest and the highest Y of some lines, or 0 and 1 if they have none.
func extent(lines ...[]chart.Point) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range slices.Concat(lines...) {
		if !math.IsNaN(p.Y) {
			low, high = min(low, p.Y), max(high, p.Y)
		}
	}
	if low > high {
		return 0, 1
	}
	return low, high
}

// scoreAxis is a linear axis for losses, labelled as scores and rising towards the best.
func scoreAxis(best, worst float64) chart.Axis {
	margin := max((worst-best)/20, best/1000, 1e-9)
	return chart.Axis{From: worst + margin, To: max(0, best-margin), Losses: true, Label: chart.ScoreLabel}
}

func figureLabel(value, _ float64) string { return fmt.Sprintf("%.3g", value) }

// plotPane returns a pane for a slide whose figure can also be drawn as text.
func plotPane(name string, r view.Rect, slide chart.Slide, about string) view.Pane {
	figure := slide.Figure.(interface {
		Render(width, height int) []string
	})
	return view.Pane{Name: name, Rect: r, Title: slide.Title, About: about, Draw: view.Chart(figure.Render)}
}

// textPane returns a pane with a few words, for what there is nothing to show of yet.
func textPane(name string, r view.Rect, title, text string) view.Pane {
	return view.Pane{Name: name, Rect: r, Title: title, Draw: widget.Text(text)}
}

// scoresSlide charts the score of each generation's own order against the best so far.
func scoresSlide(s view.State, own string, sign rune) chart.Slide {
	each := track(s, func(p live.Point) float64 { return p.GenerationBest })
	best := track(s, func(p live.Point) float64 { return p.Best })
	plot := byGeneration(s)
	plot.Y = chart.LossAxis(extent(each, best))
	plot.Series = []chart.Series{
		{Name: "best", Style: theme.Best, Points: best},
		{Name: own, Style: theme.Mean, Points: each, Sign: sign},
	}
	return chart.Slide{Figure: plot, Title: s.Metric() + " by generation", X: "generation", Y: s.Metric() + ", log scale"}
}
