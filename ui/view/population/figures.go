package population

import (
	"fmt"
	"slices"
	"strconv"

	"frontload/engine/genetic"
	"frontload/model"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// slideGenes and slideRows are as many as stay readable on a slide.
const slideGenes, slideRows = 24, 16

// Figures implements view.Illustrator. It gives the overview's charts, and those of the pages that have been worked out.
func (v *View) Figures(s view.State) view.Figures {
	if !genetics(s) {
		return v.others.Figures(s)
	}
	sc := v.scene(s)
	if sc.Inspection == nil {
		return view.Figures{}
	}
	at := fmt.Sprint(" at generation ", theme.Count(s.Snap.Generation))
	slides := map[string]chart.Slide{
		"population": {Figure: sc.populationGrid(), Title: "The population" + at, X: "position", Y: s.Metric()},
		"fitness":    {Figure: sc.fitness(), Title: "Fitness" + at, X: s.Metric(), Y: "orders"},
		"diversity":  {Figure: sc.diversity(), Title: "Diversity", X: "generation", Y: "diversity"},
		"ancestry":   {Figure: sc.ancestryPlot(), Title: "Ancestry of the best order", X: "generation", Y: s.Metric()},
	}
	if v.landscape.Has(s.Original) {
		slides["landscape"] = chart.Slide{
			Figure: sc.ecdf(), Title: "What chance gives", X: s.Metric(), Y: "share of orders",
		}
	}
	if sc.obstacle(crossoverPage) == "" {
		title := sc.Trace.Crossover + " and " + sc.Trace.Mutation + at
		slides["crossover"] = chart.Slide{Figure: sc.matingGrid(sc.mating()), Title: title}
	}
	if c, ok := sc.compared(); ok && v.page >= firstUpClose {
		slides["crossovers"] = chart.Slide{Figure: sc.crossoversGrid(c), Title: "Each crossover of the same parents"}
		slides["mutations"] = chart.Slide{Figure: sc.mutationsGrid(c), Title: "Each mutation of the same order"}
	}
	tried := sc.tried()
	if tried.crossovers != nil && v.trial.Has(sc.Trace) {
		slides["success"] = chart.Slide{Figure: successBars(tried), Title: "Each operator on the parents" + at,
			X: "children that beat their parents"}
	}
	return view.Figures{Slides: slides}
}

// A geneGrid is a figure with an order in each row.
type geneGrid struct {
	chart.Grid
	names geneNames
}

func (sc scene) newGeneGrid(genes int) *geneGrid {
	g := &geneGrid{names: sc.names}
	for position := range min(genes, slideGenes) {
		g.Columns = append(g.Columns, strconv.Itoa(position+1))
	}
	return g
}

func (g *geneGrid) add(name string, loss float64, order model.Order, look func(position int) (theme.Style, float64)) {
	cells := make([]chart.Cell, len(g.Columns))
	for position := range cells {
		cells[position].Text = g.names.of(order[position])
		cells[position].Style, cells[position].Shade = look(position)
	}
	g.Rows, g.Cells = append(g.Rows, name+" ("+theme.Score(loss)+")"), append(g.Cells, cells)
}

const geneShade = 0.4

func (g *geneGrid) addParent(m *genetic.Mating, p int) {
	g.add(fmt.Sprint("parent ", p+1), m.Losses[p], m.Parents[p], func(int) (theme.Style, float64) {
		return parentStyles[p], geneShade
	})
}

func (g *geneGrid) addChild(name string, n int, c genetic.Crossing) {
	g.add(name, c.Loss, c.Genes, func(position int) (theme.Style, float64) {
		_, style := origin(c.Origins[position], n)
		return style, geneShade
	})
}

func (g *geneGrid) addMutant(name string, m genetic.Mutant) {
	g.add(name, m.Loss, m.Genes, func(position int) (theme.Style, float64) {
		if m.Moved[m.Genes[position]] {
			return theme.Greedy, geneShade
		}
		return theme.Plain, 0
	})
}

func (sc scene) populationGrid() chart.Grid {
	g := sc.newGeneGrid(len(sc.Rows[0].Tests))
	for _, row := range sc.spread(slideRows) {
		g.add(fmt.Sprint("rank ", row.Rank+1), sc.Losses[row.Rank], row.Tests, func(position int) (theme.Style, float64) {
			shade := sc.shadeOf(row, position)
			return shade.style, shade.strength * geneShade
		})
	}
	return g.Grid
}

func (sc scene) matingGrid(m *genetic.Mating) chart.Grid {
	g := sc.newGeneGrid(sc.genes())
	g.addParent(m, 0)
	g.addParent(m, 1)
	for n, child := range m.Children {
		g.addChild(fmt.Sprint("child ", n+1), n, child.Crossing)
		if child.Mutant != nil {
			g.addMutant("mutated", *child.Mutant)
		}
	}
	return g.Grid
}

func (sc scene) crossoversGrid(c comparison) chart.Grid {
	g := sc.newGeneGrid(sc.genes())
	g.addParent(c.mating, 0)
	g.addParent(c.mating, 1)
	for _, crossing := range c.crossings {
		g.addChild(crossing.Operator, 0, crossing)
	}
	return g.Grid
}

func (sc scene) mutationsGrid(c comparison) chart.Grid {
	g := sc.newGeneGrid(sc.genes())
	g.addParent(c.mating, 0)
	for _, m := range c.mutants {
		g.addMutant(m.Operator, m)
	}
	return g.Grid
}

// ancestryPlot marks each ancestor by whether a mutation had a part in it.
func (sc scene) ancestryPlot() chart.Plot {
	line := chart.Series{Style: theme.Faint}
	crossed := chart.Series{Name: "crossover alone", Style: theme.Mean, Sign: '●'}
	mutated := chart.Series{Name: "with a mutation", Style: theme.Greedy, Sign: '●'}
	low, high := 1.0, 0.0
	for _, x := range slices.Backward(sc.ancestors()) {
		point := chart.Point{X: float64(sc.generationOf(x)), Y: 1 - x.Loss}
		line.Points, low, high = append(line.Points, point), min(low, point.Y), max(high, point.Y)
		switch {
		case x.Mutation != "":
			mutated.Points = append(mutated.Points, point)
		case x.Arrival == genetic.Bred:
			crossed.Points = append(crossed.Points, point)
		}
	}
	margin := max((high-low)/20, 1e-4)
	return chart.Plot{
		X:      chart.Axis{To: float64(max(sc.Snap.Generation, 1)), Label: chart.CountLabel},
		Y:      chart.Axis{From: low - margin, To: high + margin},
		Series: []chart.Series{line, crossed, mutated},
	}
}

func successBars(tried trial) chart.Bars {
	bars := chart.Bars{X: chart.Axis{To: 0.01, Label: chart.PercentLabel}}
	for i, t := range slices.Concat(tried.crossovers, tried.mutations) {
		better, style := share(t.Better, t), theme.Mean
		if i >= len(tried.crossovers) {
			style = theme.Greedy
		}
		bar := chart.Bar{Name: t.Operator, Note: theme.Percent(better), Style: style, Value: better}
		bars.Bars = append(bars.Bars, bar)
		bars.X.To = max(bars.X.To, 1.1*better)
	}
	return bars
}
