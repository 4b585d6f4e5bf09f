package genetic

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"frontload/engine"
	"frontload/model"
)

// An Inspection is a look inside the genetic algorithm. Taking one does not change the run.
type Inspection struct {
	// Losses holds every individual's, best first.
	Losses []float64
	// Rows holds some individuals, evenly spread from best to worst.
	Rows []Row
	// Selected says that there has been a selection to measure. Intensity is how far it raised
	// mean fitness, in standard deviations, and Theory what is expected for normal fitness.
	Selected          bool
	Intensity, Theory float64

	// The next three are empty unless the search is watched. Age counts the generations that it has bred.
	Age      int
	Ancestry *Ancestor
	// Crossovers counts the children that were not mutated, and Mutations the others, over the whole run.
	Crossovers, Mutations []Tally

	// Trace is nil unless the search stands still.
	Trace *Trace
}

// A Row is the start of one individual's order.
type Row struct {
	Rank  int
	Tests model.Order
	// InBest holds the position that each of those tests has in the population's best order.
	InBest []int32
}

// Headline implements engine.Inspection.
func (in *Inspection) Headline() string {
	return fmt.Sprintf("The population holds %d orders, which score from %.4f to %.4f.",
		len(in.Losses), 1-in.Losses[len(in.Losses)-1], 1-in.Losses[0])
}

// Inspect implements engine.Inspector.
func (g *GA) Inspect(still bool) engine.Inspection {
	in := &Inspection{Losses: losses(g.population), Rows: g.rows(), Selected: g.last.whole}
	if in.Selected {
		var variation float64
		in.Intensity, variation = intensity(losses(g.last.before), g.last.parents)
		in.Theory = g.selection.intensity(g.selectionSize, variation)
	}
	r := g.record.copy()
	if r != nil {
		in.Age, in.Ancestry, in.Crossovers, in.Mutations = r.generation, r.best, r.crossovers, r.mutations
	}
	if still {
		in.Trace = g.trace()
	}
	return in
}

func (g *GA) rows() []Row {
	const mostRows, mostPositions = 128, 256
	inBest := g.evaluator.scratch(0).index(g.whole(g.population[0]))
	rows := make([]Row, min(mostRows, g.size))
	for i := range rows {
		row := &rows[i]
		row.Rank = i * (g.size - 1) / max(1, len(rows)-1)
		whole := g.whole(g.population[row.Rank])
		row.Tests = slices.Clone(whole[:min(mostPositions, len(whole))])
		row.InBest = make([]int32, len(row.Tests))
		for position, test := range row.Tests {
			row.InBest[position] = inBest[test]
		}
	}
	return rows
}

func losses(population []*individual) []float64 {
	all := make([]float64, len(population))
	for i, x := range population {
		all[i] = x.loss
	}
	return all
}

// intensity measures how far a selection raised mean fitness, in standard deviations. It also returns
// the deviation of fitness over its mean.
func intensity(losses []float64, parents []int32) (measured, variation float64) {
	const noSpread = 1e-14
	mean, deviation := stat.PopMeanStdDev(losses, nil)
	if !(deviation > noSpread) {
		return 0, 0
	}
	for _, rank := range parents {
		measured += (mean - losses[rank]) / deviation / float64(len(parents))
	}
	return measured, deviation / (1 - mean)
}

// Summary implements engine.Summarizer.
func (g *GA) Summary() engine.Summary {
	quarter := (g.size - 1) / 4
	return engine.Summary{
		Best:          g.population[0].loss,
		LowerQuartile: g.population[quarter].loss,
		UpperQuartile: g.population[g.size-1-quarter].loss,
		Diversity:     g.diversity(),
	}
}

// diversity is how far apart two individuals put the tests of their heads: about 1 for random
// orders, and 0 when all are alike. It is estimated from pairs that span the ranking's halves.
func (g *GA) diversity() float64 {
	const mostPairs, mostGenes = 24, 200_000
	n, half := len(g.population[0].genes), g.size/2
	pairs := min(mostPairs, half, 2+mostGenes/(n+1))
	var distance, atRandom int // both times 2n
	for pair := range pairs {
		rank := pair * half / pairs
		x, elsewhere := g.population[rank], g.evaluator.scratch(0).index(g.population[rank+half].genes)
		for position, test := range x.genes[:x.head] {
			other := int(elsewhere[test])
			distance += 2 * n * max(position-other, other-position)
			// This is the mean distance from the position to all the others.
			left, right := position, n-1-position
			atRandom += left*(left+1) + right*(right+1)
		}
	}
	return min(1, float64(distance)/float64(max(1, atRandom)))
}
