package report

import (
	"cmp"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/study"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// An option is a configuration with what it scores and what it costs.
type option struct {
	config         engine.Settings
	score, seconds float64
}

func (o option) point() chart.Point {
	const shortest = 1e-6 // the axis is logarithmic, and a table keeps no finer time
	return chart.Point{X: max(o.seconds, shortest), Y: 1 - o.score}
}

// front returns the options that no other beats in both score and time, quickest first.
func front(options []option) (kept []option) {
	var scores, times []float64
	for _, o := range options {
		scores = append(scores, o.score)
		times = append(times, o.seconds)
	}
	for i, onFront := range study.ParetoFront(scores, times) {
		if onFront {
			kept = append(kept, options[i])
		}
	}
	slices.SortFunc(kept, func(a, b option) int { return cmp.Compare(a.seconds, b.seconds) })
	return kept
}

// frontPlot has axes for some options, and their Pareto front as steps: the best score to be had within each time.
func frontPlot(options []option) chart.Plot {
	low := chart.Point{X: math.Inf(1), Y: 1}
	var high chart.Point
	for _, o := range options {
		at := o.point()
		low = chart.Point{X: min(low.X, at.X), Y: min(low.Y, at.Y)}
		high = chart.Point{X: max(high.X, at.X), Y: max(high.Y, at.Y)}
	}
	const margin = 1.15
	x := chart.Axis{From: low.X / margin, To: high.X * margin, Log: true, Label: chart.SecondsLabel}
	if len(options) == 0 {
		x.From, x.To = 0.001, 1
	}
	steps := chart.Series{Name: "Pareto front", Style: theme.Plain}
	kept := front(options)
	for i, o := range kept {
		end := chart.Point{X: x.To, Y: o.point().Y}
		if i+1 < len(kept) {
			end.X = kept[i+1].point().X
		}
		steps.Points = append(steps.Points, o.point(), end)
	}
	return chart.Plot{X: x, Y: chart.LossAxis(low.Y, high.Y), Series: []chart.Series{steps}}
}

// A Pareto is a scatter plot of many configurations by score and time, with a table of those on the front.
type Pareto struct {
	Plot chart.Plot

	front    []option
	settings []*engine.Setting
	unit     string
}

// newPareto shows the values of some settings in its table.
func newPareto(options []option, settings []*engine.Setting, unit string) Pareto {
	p := Pareto{Plot: frontPlot(options), front: front(options), settings: settings, unit: unit}
	slices.Reverse(p.front)
	scatter := func(options []option, sign rune, style theme.Style) chart.Series {
		s := chart.Series{Sign: sign, Style: style}
		for _, o := range options {
			s.Points = append(s.Points, o.point())
		}
		return s
	}
	steps := p.Plot.Series[0]
	steps.Name = ""
	p.Plot.Series = []chart.Series{scatter(options, '•', theme.Faint), steps, scatter(p.front, '◆', theme.Best)}
	return p
}

// Render draws the plot and, where there is room, the best of the front under it.
func (p Pareto) Render(width, height int) []string {
	const leastPlot = 9
	rows := p.front[:max(0, min(len(p.front), height/3, height-leastPlot-1))]
	if len(rows) == 0 {
		return p.Plot.Render(width, height)
	}
	f := formatFor(rows[0].score, 3)
	lines := configTable(rows, func(o option) engine.Settings { return o.config }, p.settings, width,
		newColumn("", 0, rows, func(option) string { return theme.Best.Paint("◆") }),
		newColumn(p.unit, 0, rows, func(o option) string { return f.score(o.score) }),
		newColumn("time", 0, rows, func(o option) string { return seconds(o.seconds) }))
	return append(p.Plot.Render(width, height-len(lines)), theme.Block(lines, width, len(lines))...)
}
