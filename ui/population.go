package ui

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"frontload/engine"
	"frontload/engine/genetic"
	"frontload/engine/live"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// The Population view looks inside the genetic algorithm.
type populationView struct {
	app       *app
	walk      walk
	landscape memo[bool, landscape]
}

type landscape struct {
	losses   []float64
	complete bool
}

func newPopulationView(a *app) *populationView { return &populationView{app: a, walk: walk{app: a}} }

func (*populationView) title() string { return "Population" }

func (v *populationView) keys() []binding { return v.walk.keys() }

func (v *populationView) render(r rect) []string {
	a := v.app
	if v.walk.active() {
		return v.walk.render(r)
	}
	left, right := r.splitX(r.w - min(max(r.w*2/5, 36), 70, r.w/2))
	heat, land := left.splitY(r.h - max(r.h*3/8, 8))
	p := a.snap.Portrait
	if p == nil {
		text := "Only the genetic algorithm has a population. Press a until the algorithm is ga."
		if a.snap.Method == genetic.Method {
			text = ""
		}
		top, land := r.splitY(4)
		return slices.Concat(top.box("Population", theme.Wrap(text, top.inner().w)), v.ecdf(land))
	}
	charts, gauges := right.splitY(r.h - 5)
	fitness, diversity := charts.splitY(charts.h / 2)
	return theme.Beside(
		slices.Concat(v.heatMap(heat, p), v.ecdf(land)),
		slices.Concat(v.fitness(fitness, p), v.diversity(diversity), v.pressure(gauges, p)))
}

// shades says how far a test is from its place in the best order.
var shades = []struct {
	sign  rune
	style theme.Style
	name  string
}{{'█', theme.Best, "same place"}, {'▒', theme.Cyan, "near"}, {'·', theme.Faint, "far"}}

func (v *populationView) heatMap(r rect, p *genetic.Portrait) []string {
	in, tests := r.inner(), len(v.app.lower)
	rows, label := min(len(p.Rows), in.h-1), len(theme.Score(p.Losses[0]))+1
	positions := min(len(p.Rows[0]), max(in.w-label, 1))
	canvas := chart.NewCanvas(in.w, rows)
	cell := max(1, min((in.w-label)/positions, 4))
	for y := range rows {
		i := y * (len(p.Rows) - 1) / max(1, rows-1)
		canvas.Text(0, y, theme.Fit(theme.Score(p.Losses[i*(len(p.Losses)-1)/max(1, len(p.Rows)-1)]), label), theme.Faint)
		for x := range positions * cell {
			distance := math.Abs(float64(int(p.Rows[i][x/cell]) - x/cell))
			shade := shades[sort.SearchFloat64s([]float64{0, max(1, float64(tests)/25)}, distance)]
			canvas.Set(label+x, y, shade.sign, shade.style)
		}
	}
	legend := theme.Faint.Paint("against the best:")
	if in.w < 46 {
		legend = ""
	}
	for _, s := range shades {
		legend += " " + s.style.Paint(string(s.sign)) + " " + s.name
	}
	title := fmt.Sprintf("%d of %s orders, positions 1-%d", max(rows, 0), theme.Count(len(p.Losses)), positions)
	return r.box(title, append(theme.Block(canvas.Lines(), in.w, in.h-1), legend))
}

// fitness draws the histogram of the population's scores.
func (v *populationView) fitness(r rect, p *genetic.Portrait) []string {
	in := r.inner()
	best, worst := p.Losses[0], p.Losses[len(p.Losses)-1]
	bins, rows := make([]float64, max(1, in.w/2)), in.h-1
	axis := chart.LossAxis(best, worst)
	for _, loss := range p.Losses {
		bins[min(max(int(axis.Place(loss)*float64(len(bins))), 0), len(bins)-1)]++
	}
	canvas, tallest := chart.NewCanvas(in.w, in.h), slices.Max(bins)
	for x := range 2 * len(bins) {
		eighths := int(math.Ceil(bins[x/2] / tallest * float64(8*rows)))
		for y := rows - 1; eighths > 0; y, eighths = y-1, eighths-8 {
			canvas.Set(x, y, []rune("▁▂▃▄▅▆▇█")[min(eighths, 8)-1], theme.Mean)
		}
	}
	label := theme.Score(best)
	canvas.Text(0, rows, theme.Score(axis.From), theme.Faint)
	canvas.Text(in.w-len(label), rows, label, theme.Faint)
	return r.box(fmt.Sprintf("Fitness, log scale (peak: %.0f)", tallest), canvas.Lines())
}

func (v *populationView) diversity(r rect) []string {
	history := v.app.snap.History
	plot := chart.Plot{
		X: generationAxis(history), Y: chart.Axis{To: 1, Label: percentLabel}, Marks: v.app.marks(),
		Series: []chart.Series{{Style: theme.Pin, Points: track(history, func(p live.Point) float64 { return p.Diversity })}},
	}
	return r.box("Diversity by generation: "+theme.Percent(history[len(history)-1].Diversity), plot.Render(r.inner().w, r.inner().h))
}

func percentLabel(share, _ float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func (v *populationView) pressure(r rect, p *genetic.Portrait) []string {
	const fullIntensity = 2
	a := v.app
	gauges := []engine.Gauge{{Label: "measured", Text: "-"}, {Label: "in theory", Text: "-"}, {Label: "stagnancy", Text: fmt.Sprint(a.snap.Stagnant)}}
	if p.Selected {
		for i, intensity := range []float64{p.Intensity, p.Theory} {
			gauges[i].Text, gauges[i].Fill = fmt.Sprintf("%5.2f", intensity), intensity/fullIntensity
		}
	}
	if limit := a.setup.Settings.Int(engine.Stagnancy); limit > 0 {
		gauges[2].Text, gauges[2].Fill = fmt.Sprintf("%2d/%d", a.snap.Stagnant, limit), float64(a.snap.Stagnant)/float64(limit)
	}
	return r.box("Selection intensity: "+a.setup.Settings.Text(genetic.Selection), gaugeLines(gauges, r.inner().w))
}

// ecdf draws the share of all orders that score at most a value: Figure 4 of Conrad et al.
func (v *populationView) ecdf(r rect) []string {
	a, objective := v.app, v.app.objective
	land, ok := v.landscape.get(a, true, func() (l landscape) {
		l.losses, l.complete = live.Landscape(objective)
		return l
	})
	if !ok {
		return r.box("Landscape", []string{"Sampling…"})
	}
	losses := land.losses
	plot := chart.Plot{Y: chart.Axis{To: 1, Label: percentLabel}, Rules: []chart.Mark{{Name: "original", Style: theme.Plain, At: 1 - a.original.Loss}}}
	if a.report != nil {
		plot.Rules = append(plot.Rules, chart.Mark{Name: "greedy", Style: theme.Greedy, At: 1 - a.report.Greedy})
	}
	plot.Rules = append(plot.Rules, chart.Mark{Name: "best", Style: theme.Best, At: 1 - a.snap.Best.Loss})
	low, high := 1-losses[len(losses)-1], 1-losses[0]
	for _, rule := range plot.Rules {
		low, high = min(low, rule.At), max(high, rule.At)
	}
	margin := max((high-low)/30, 1e-4)
	plot.X = chart.Axis{From: low - margin, To: high + margin}
	plot.Series = []chart.Series{{Style: theme.Mean, Func: func(score float64) float64 {
		return 1 - float64(sort.SearchFloat64s(losses, 1-score))/float64(len(losses))
	}}}
	title := fmt.Sprintf("ECDF of %s: %s random orders", a.metric, theme.Count(len(losses)))
	if land.complete {
		title = fmt.Sprintf("ECDF of %s: all %s", a.metric, theme.Plural(len(losses), "order"))
	}
	return r.box(title, plot.Render(r.inner().w, r.inner().h))
}
