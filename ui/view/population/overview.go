package population

import (
	"fmt"
	"slices"
	"sort"

	"frontload/engine"
	"frontload/engine/genetic"
	"frontload/engine/live"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// overviewPanes shows the population as a whole. What does not fit is reached by moving the focus.
func (sc scene) overviewPanes(r view.Rect) []view.Pane {
	const tall, wide, pressureHeight = 28, 110, 5
	var operators, population, fitness, diversity, pressure, landscape, ancestry view.Rect
	if r.H >= tall {
		operators, r = r.SplitY(5)
	} else {
		operators, r = r.SplitY(1)
	}
	left, right := r.SplitX(r.W - min(max(r.W*2/5, 36), 70, r.W/2))
	population = left
	switch {
	case r.W >= wide && operators.H > 1 && sc.populationWidth(left.W) < left.W/2+10:
		population, right = r.SplitX(sc.populationWidth(left.W))
		top, bottom := right.SplitY(r.H / 2)
		fitness, diversity = top.SplitX(top.W / 2)
		ancestry, right = bottom.SplitX(min(bottom.W*3/5+8, 80))
		pressure, landscape = right.SplitY(pressureHeight)
	default:
		if operators.H > 1 || sc.landscape.Value().complete {
			population, landscape = left.SplitY(r.H - max(r.H/3, 9))
		}
		if left.W >= wide {
			ancestry, landscape = landscape.SplitX(left.W * 3 / 5)
		}
		right, pressure = right.SplitY(r.H - pressureHeight)
		fitness, diversity = right.SplitY((right.H + 1) / 2)
	}
	return []view.Pane{
		sc.populationPane(population), sc.fitnessPane(fitness), sc.diversityPane(diversity),
		sc.pressurePane(pressure), sc.landscapePane(landscape), sc.ancestryPane(ancestry), sc.operatorsPane(operators),
	}
}

// operatorsPane names the operators, on one bare line if that is all the room there is.
func (sc scene) operatorsPane(r view.Rect) view.Pane {
	settings := sc.Snap.Plan.Settings
	operators := []*engine.Setting{genetic.Selection, genetic.Crossover, genetic.Mutation}
	rate := theme.Percent(settings.Float(genetic.MutationRate))
	pane := view.Pane{
		Name: "operators", Rect: r, Bare: r.H == 1, Title: "How a generation is bred", Note: "→ walks through one",
		About: "s, c and m change the operators, and x shows them side by side.",
	}
	pane.Draw = func(view.Area) (lines []string) {
		brief := " "
		for i, setting := range operators {
			value, chance := settings.Text(setting), view.If(setting == genetic.Mutation, ", in "+rate+" of children")
			brief += view.If(i > 0, " → ") + setting.Name + " " + theme.Bold.Paint(value) + chance
			lines = append(lines, theme.Fit(setting.Name, 10)+theme.Fit(theme.Bold.Paint(value), 8)+
				theme.Faint.Paint(setting.Explain(value)+chance))
		}
		if pane.Bare {
			return []string{brief}
		}
		return lines
	}
	return pane
}

// A shade says how far a test is from its place in the best order.
type shade struct {
	name  string
	sign  rune
	style theme.Style
	// strength is for a figure.
	strength float64
}

var shades = []shade{{"same place", '█', theme.Best, 1}, {"near", '▒', theme.Cyan, 0.5}, {"far", '·', theme.Faint, 0}}

func (sc scene) shadeOf(row genetic.Row, position int) shade {
	distance := max(int(row.InBest[position])-position, position-int(row.InBest[position]))
	switch {
	case distance == 0:
		return shades[0]
	case distance <= max(1, len(sc.Snap.Best.Order)/25):
		return shades[1]
	}
	return shades[2]
}

// spelledWidth returns the cells that the population takes with each test named.
func (sc scene) spelledWidth() int {
	return len(theme.Score(sc.Losses[0])) + 1 + len(sc.Snap.Best.Order)*(sc.names.width+1)
}

// populationWidth returns the width that suits the population's pane, up to most.
func (sc scene) populationWidth(most int) int { return min(most, max(sc.spelledWidth()+4, 36)) }

// spread returns at most n of the inspection's rows, evenly spread from best to worst.
func (sc scene) spread(n int) (rows []genetic.Row) {
	n = min(n, len(sc.Rows))
	for i := range n {
		rows = append(rows, sc.Rows[i*(len(sc.Rows)-1)/max(1, n-1)])
	}
	return rows
}

func (sc scene) populationPane(r view.Rect) view.Pane {
	return view.Pane{
		Name: "population", Rect: r, Title: "Population: " + theme.Plural(len(sc.Losses), "order"),
		About: "Orders from best to worst, green where they agree with the best.",
		Draw:  sc.drawPopulation,
	}
}

// drawPopulation names each test of a short order, and draws a long one as a cell for each position.
func (sc scene) drawPopulation(a view.Area) []string {
	rows, label := sc.spread(a.H-1), len(theme.Score(sc.Losses[0]))+1
	spelled := sc.spelledWidth() <= a.W && len(sc.Rows[0].Tests) == len(sc.Snap.Best.Order)
	positions := min(len(sc.Rows[0].Tests), max(a.W-label, 1))
	cell := max(1, min((a.W-label)/positions, sc.names.width+2))
	canvas := chart.NewCanvas(a.W, a.H-1)
	for y, row := range rows {
		canvas.Text(0, y, theme.Fit(theme.Score(sc.Losses[row.Rank]), label), theme.Plain)
		for position, test := range row.Tests[:positions] {
			shade, x := sc.shadeOf(row, position), label+position*cell
			if spelled {
				canvas.Text(x, y, theme.Right(sc.names.of(test), cell), shade.style)
				continue
			}
			for i := range cell {
				canvas.Set(x+i, y, shade.sign, shade.style)
			}
		}
	}
	var legend string
	for _, shade := range shades {
		legend += shade.style.Paint(view.If(!spelled, string(shade.sign)+" ")+shade.name) + "  "
	}
	if positions < len(sc.Snap.Best.Order) {
		legend = theme.Fitting(a.W, legend[:len(legend)-2], theme.Faint.Paint(fmt.Sprint("positions 1-", positions)))
	}
	return append(canvas.Lines(), legend)
}

// fitness is the histogram of the population's scores. Its scale is linear, so that a skew shows.
func (sc scene) fitness() chart.Histogram {
	best, worst := 1-sc.Losses[0], 1-sc.Losses[len(sc.Losses)-1]
	scores := make([]float64, len(sc.Losses))
	for i, loss := range sc.Losses {
		scores[i] = 1 - loss
	}
	const leastRange = 1e-4
	return chart.Histogram{X: chart.Axis{From: min(worst, best-leastRange), To: best}, Values: scores, Style: theme.Mean}
}

func (sc scene) fitnessPane(r view.Rect) view.Pane {
	return view.Pane{
		Name: "fitness", Rect: r, Title: "Fitness", Note: "orders by " + sc.Metric(),
		About: "Selection piles orders up on the right; mutation draws a tail to the left.",
		Draw:  func(a view.Area) []string { return sc.fitness().Render(a.W, a.H) },
	}
}

func (sc scene) diversity() chart.Plot {
	plot := chart.Plot{
		X:     chart.Axis{To: float64(max(sc.Snap.Run.Generation, 10)), Label: chart.CountLabel},
		Y:     chart.Axis{To: 1, Label: chart.PercentLabel},
		Marks: sc.Marks(),
	}
	series := func(style theme.Style, history []live.Point) (line chart.Series) {
		for _, p := range history {
			line.Points = append(line.Points, chart.Point{X: float64(p.Generation), Y: p.Diversity})
		}
		line.Style = style
		return line
	}
	if len(sc.Snap.Future) > 0 {
		plot.Series = append(plot.Series, series(theme.Faint, sc.Snap.Future))
	}
	if len(sc.Snap.Branches) == 1 {
		plot.Series = append(plot.Series, series(theme.Pin, sc.Snap.History))
		return plot
	}
	for i, branch := range sc.Snap.Branches {
		line := series(theme.Series(i), branch.History)
		line.Name = fmt.Sprint(i + 1)
		plot.Series, plot.X.To = append(plot.Series, line), max(plot.X.To, float64(branch.Generation))
	}
	return plot
}

func (sc scene) diversityPane(r view.Rect) view.Pane {
	now := sc.Snap.History[len(sc.Snap.History)-1]
	return view.Pane{
		Name: "diversity", Rect: r, Title: "Diversity " + theme.Percent(now.Diversity), Note: "by generation",
		About: "How far apart orders put the same tests: 100% at random, 0% when all agree.",
		Draw:  func(a view.Area) []string { return sc.diversity().Render(a.W, a.H) },
	}
}

func (sc scene) pressurePane(r view.Rect) view.Pane {
	const fullIntensity = 2
	settings, stagnant := sc.Snap.Plan.Settings, sc.Snap.Stagnant
	gauges := []engine.Gauge{
		{Label: "measured", Text: "-"}, {Label: "in theory", Text: "-"}, {Label: "stagnancy", Text: fmt.Sprint(stagnant)},
	}
	if sc.Selected {
		for i, intensity := range []float64{sc.Intensity, sc.Theory} {
			gauges[i].Text, gauges[i].Fill = fmt.Sprintf("%5.2f", intensity), intensity/fullIntensity
		}
	}
	limit := settings.Int(engine.Stagnancy)
	if limit > 0 {
		gauges[2].Text, gauges[2].Fill = fmt.Sprintf("%2d/%d", stagnant, limit), float64(stagnant)/float64(limit)
	}
	return view.Pane{
		Name: "pressure", Rect: r, Title: "Selection intensity", Note: settings.Text(genetic.Selection),
		About: "How far the parents score above the population, in standard deviations.",
		Draw:  func(a view.Area) []string { return widget.Gauges(gauges, a.W) },
	}
}

// ecdf is the share of all orders that score at most a value: Figure 4 of Conrad et al.
func (sc scene) ecdf() chart.Plot {
	losses := sc.landscape.Value().losses
	plot := chart.Plot{Y: chart.Axis{To: 1, Label: chart.PercentLabel}}
	plot.Rules = []chart.Mark{{Name: "original", Style: theme.Plain, At: 1 - sc.Original.Loss}}
	if sc.Report != nil {
		plot.Rules = append(plot.Rules, chart.Mark{Name: "greedy", Style: theme.Greedy, At: 1 - sc.Report.Greedy})
	}
	plot.Rules = append(plot.Rules, chart.Mark{Name: "best", Style: theme.Best, At: 1 - sc.Snap.Best.Loss})
	low, high := 1-slices.Max(losses), 1-slices.Min(losses)
	for _, rule := range plot.Rules {
		low, high = min(low, rule.At), max(high, rule.At)
	}
	margin := max((high-low)/30, 1e-4)
	plot.X = chart.Axis{From: low - margin, To: high + margin}
	plot.Series = []chart.Series{{Style: theme.Mean, Func: func(score float64) float64 {
		return 1 - float64(sort.SearchFloat64s(losses, 1-score))/float64(len(losses))
	}}}
	return plot
}

func (sc scene) landscapePane(r view.Rect) view.Pane {
	pane := view.Pane{
		Name: "landscape", Rect: r, Title: "ECDF of " + sc.Metric(), Draw: widget.Text("Sampling…"),
		About: "What chance gives: the share of orders that score at most each value.",
	}
	land := sc.landscape.Value()
	if sc.landscape.Has(sc.Original) {
		pane.Note = theme.Count(len(land.losses)) + " random"
		if land.complete {
			pane.Note = "all " + theme.Plural(len(land.losses), "order")
		}
		pane.Draw = func(a view.Area) []string { return sc.ecdf().Render(a.W, a.H) }
	}
	return pane
}
