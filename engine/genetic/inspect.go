package genetic

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"frontload/engine"
	"frontload/model"
)

// A Portrait is a copy of what a population looks like. Taking one does not change the run.
type Portrait struct {
	// Losses holds every individual's, best first.
	Losses []float64
	// Rows holds the first positions of some individuals, evenly spread from best to worst.
	// Each test is given as its position in the first row.
	Rows []model.Order
	// Selected says that there has been a selection to measure. Intensity is how far it raised
	// mean fitness, in standard deviations, and Theory what is expected for normal fitness.
	Selected          bool
	Intensity, Theory float64
}

// Portrait pictures at most the given number of individuals and positions.
func (g *GA) Portrait(rows, columns int) *Portrait {
	w, layout := g.crew.benches[0], g.problem.Layout
	p := &Portrait{Losses: losses(g.population)}
	where := w.index(layout.Expand(w.whole, g.population[0].genes))
	rows = min(rows, g.size)
	for i := range rows {
		whole := layout.Expand(w.whole, g.population[i*(g.size-1)/max(1, rows-1)].genes)
		row := slices.Clone(whole[:min(columns, len(whole))])
		for j, t := range row {
			row[j] = where[t]
		}
		p.Rows = append(p.Rows, row)
	}
	if p.Selected = g.replayable; p.Selected {
		var variation float64
		p.Intensity, variation = intensity(g.draw.fitness, g.parents)
		p.Theory = g.selection.intensity(g.selectionSize, variation)
	}
	return p
}

func losses(population []*individual) []float64 {
	all := make([]float64, len(population))
	for i, x := range population {
		all[i] = x.loss
	}
	return all
}

// intensity measures a selection, and the deviation of fitness over its mean.
func intensity(fitness []float64, parents []int32) (measured, variation float64) {
	mean, deviation := stat.PopMeanStdDev(fitness, nil)
	if !(deviation > 1e-14) {
		return 0, 0
	}
	for _, rank := range parents {
		measured += (fitness[rank] - mean) / deviation / float64(len(parents))
	}
	return measured, deviation / mean
}

// Diversity is how far apart two individuals put the tests of their heads: about 1 for random
// orders, and 0 when all are alike. It is estimated from pairs that span the ranking's halves.
func (g *GA) Diversity() float64 {
	const mostPairs, work = 24, 200_000
	n := len(g.population[0].genes)
	pairs := min(mostPairs, g.size/2, 2+work/(n+1))
	var distance, atRandom int
	for pair := range pairs {
		i := pair * (g.size / 2) / pairs
		x, where := g.population[i], g.crew.benches[0].index(g.population[i+g.size/2].genes)
		for j, t := range x.genes[:x.head] {
			distance += max(j-int(where[t]), int(where[t])-j) * 2 * n
			atRandom += j*(j+1) + (n-j)*(n-j-1)
		}
	}
	return min(1, float64(distance)/float64(max(1, atRandom)))
}

// A Trace is what happened in the last generation.
type Trace struct {
	// Selection, Crossover and Mutation are the settings' values.
	Selection, Crossover, Mutation string
	// Before holds the losses of the population before it, best first. Parents
	// and Survivors are ranks there; the first Elites survivors were not left to chance.
	Before             []float64
	Parents, Survivors []int32
	Elites             int
	// Children holds the children's losses, two for each pair of parents.
	Children []float64
	// Matings describes the first pairs: all of them, unless that would take too much memory.
	Matings []Mating
}

// A Mating is two parents and their children. Tests pinned to a position take no part.
type Mating struct {
	Parents [2]model.Order
	// Why ends a sentence that gives each parent's rank, with the reason that it was chosen.
	Why      [2]string
	Children []Child
}

// A Child is the making of one. Its First parent is the one with its own index in the mating.
type Child struct {
	// Picked lists the positions that crossover picked in the Donor. Segment says that they lie between two cuts.
	Picked  []int32
	Segment bool
	Donor   Origin
	Crossed model.Order
	Origins []Origin
	// Mutated is nil if the child escaped mutation. Moved holds the tests that it picked.
	Mutated model.Order
	Moved   map[int32]bool
}

// An Origin says where a gene's place in a child came from.
type Origin uint8

// The origins of a gene.
const (
	First Origin = iota
	Second
	Both
	Chance
)

// Trace replays the last generation from its random streams. It returns nil if there
// has been none since the population was last changed from outside.
func (g *GA) Trace() *Trace {
	const mostGenes = 1 << 18
	if !g.replayable {
		return nil
	}
	t := &Trace{
		Selection: g.selection.label(g.selectionSize), Crossover: g.crossover.name, Mutation: g.mutation.name,
		Before: losses(g.former), Children: losses(g.born), Elites: g.elites,
		Parents: make([]int32, len(g.parents)), Survivors: slices.Clone(g.survivors),
		Matings: make([]Mating, min(len(g.parents)/2, 1+mostGenes/g.problem.Tests())),
	}
	d := draw{entrants: make([][]int, len(t.Parents))}
	g.choose(&d, g.past, g.former, t.Parents)
	w := newWorkbench(g.problem)
	nursery := slices.Repeat([]*individual{{genes: slices.Clone(g.former[0].genes)}}, g.children)
	for pair := range t.Matings {
		m := &t.Matings[pair]
		for i := range m.Parents {
			rank := g.parents[2*pair+i]
			m.Parents[i], m.Why[i] = slices.Clone(g.former[rank].genes), g.selection.why(&d, 2*pair+i, rank)
		}
		g.breed(w, g.past, g.former, pair, nursery, m)
	}
	return t
}

// The methods that record a mating do nothing on nil, which is what a running search passes.

func (m *Mating) picked(w *workbench) {
	if m != nil {
		m.begin(w)
	}
}

func (m *Mating) begin(w *workbench) {
	c := Child{Picked: slices.Clone(w.positions), Segment: w.to > w.from}
	for i := w.from; i < w.to; i++ {
		c.Picked = append(c.Picked, int32(i))
	}
	m.Children = append(m.Children, c)
}

func (m *Mating) crossed(x *crossover, genes, a, b model.Order) {
	if m != nil {
		m.Children[len(m.Children)-1].trace(x, genes, a, b)
	}
}

func (c *Child) trace(x *crossover, genes, a, b model.Order) {
	if c.Donor, c.Crossed = x.picked, slices.Clone(genes); x.picked == Second {
		a = b
	}
	given := make(map[int32]bool, len(c.Picked))
	for _, i := range c.Picked {
		given[a[i]] = true
	}
	c.Origins = slices.Repeat([]Origin{x.rest}, len(genes))
	for i, t := range genes {
		if given[t] {
			c.Origins[i] = x.picked
		}
	}
}

func (m *Mating) mutated(w *workbench, x *mutation, genes model.Order) {
	if m != nil {
		m.Children[len(m.Children)-1].mutate(w, x, genes)
	}
}

func (c *Child) mutate(w *workbench, x *mutation, genes model.Order) {
	c.Mutated, c.Moved = slices.Clone(genes), map[int32]bool{}
	for i := w.site.from; i < w.site.to; i++ {
		c.Moved[c.Crossed[i]] = x.name != "EM" || c.Crossed[i] != genes[i] // an exchange moves only the ends
	}
}

// Summary describes the population.
func (g *GA) Summary() engine.Summary {
	return engine.Summary{
		Best: g.population[0].loss, Diversity: g.Diversity(),
		LowerQuartile: g.population[(g.size-1)/4].loss, UpperQuartile: g.population[g.size-1-(g.size-1)/4].loss,
	}
}
