// Package genetic is the genetic algorithm of Conrad, Roos and Kapfhammer (GECCO 2010).
// Read GA.Step first, and then the operators in selection.go, crossover.go and mutation.go.
//
// A chromosome holds only the free tests; those pinned to a position are put in when it is
// scored. Each pair of children draws on a random stream of its own, named by the generation
// and the pair. So the result is the same on any number of cores, a generation can be
// abandoned and begun again, and any mating can be replayed for inspection.
package genetic

import (
	"context"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// An individual is one order in the population.
type individual struct {
	genes model.Order
	loss  float64
	// head is the number of genes that decide the loss.
	head int
	// mutated says that it was mutated when it was bred.
	mutated bool
	// lineage is nil unless the search is watched.
	lineage *Ancestor
}

// GA is a run of the genetic algorithm.
type GA struct {
	engine.Progress
	config
	evaluator *evaluator
	// rng names this generation's random streams.
	rng engine.Rand
	// population is sorted best first.
	population []*individual
	// offspring is the memory for the next children: that of the individuals who were last replaced.
	offspring []*individual
	last      generation
	// record is nil unless the search is watched.
	record *record

	// These save allocating in each generation.
	selector selector
	sortKeys []uint64
	unsorted []*individual
	breedJob func(s *scratch, pair int)
}

// A generation is how the population came from the one before it.
type generation struct {
	// whole says that the rest still holds. It no longer does once the next step begins, or after a change.
	whole bool
	rng   engine.Rand
	// before is the population that it began with, best first. parents and survivors are ranks there.
	before             []*individual
	parents, survivors []int32
	// children are in order of birth.
	children []*individual
}

// The random streams of a generation. Those from 0 up belong to its pairs of parents.
const (
	selectionStream = -2 - iota
	survivalStream
	nextStream
)

func newGA(ctx context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
	c, err := newConfig(s, p.Tests())
	if err != nil {
		return nil, err
	}
	g := &GA{config: c, evaluator: newEvaluator(p, engine.Cores(ctx)), rng: engine.NewRand(s.Int(engine.Seed))}
	g.breedJob = g.breedPair
	if engine.IsWatched(ctx) {
		g.record = newRecord()
	}
	return g, g.resize(ctx)
}

// Step is one generation. It selects parents, breeds two children from each consecutive pair of them,
// and fills the population up with the elites and with survivors drawn at random.
func (g *GA) Step(ctx context.Context) error {
	last := &g.last
	last.whole = false
	births := int(min(int64(g.children), g.EvaluationsLeft()))
	pairs := (births + 1) / 2

	last.parents = slices.Grow(last.parents[:0], 2*pairs)[:2*pairs]
	g.selectParents(&g.selector, g.rng, g.population, last.parents)

	last.children = append(last.children[:0], g.offspring[:births]...)
	if err := g.evaluator.forEach(ctx, pairs, g.breedJob); err != nil {
		return err
	}
	g.Evaluations += int64(births)

	g.replace()
	last.whole, last.rng = true, g.rng
	g.rng = g.rng.Stream(nextStream)
	g.record.note(g)
	g.rank()
	return nil
}

// selectParents fills parents with ranks in a population.
func (g *GA) selectParents(s *selector, rng engine.Rand, population []*individual, parents []int32) {
	s.rng, s.size = rng.Stream(selectionStream), g.selectionSize
	s.fitness = s.fitness[:0]
	for _, x := range population {
		s.fitness = append(s.fitness, max(0, 1-x.loss))
	}
	g.selection.choose(s, parents)
}

// breedPair makes the children of one of this generation's pairs. The last pair may have only one.
func (g *GA) breedPair(s *scratch, pair int) {
	parents, children := g.last.parents[2*pair:], g.last.children[2*pair:]
	s.rng = g.rng.Stream(pair)
	g.breed(s, g.population[parents[0]], g.population[parents[1]], children[:min(2, len(children))], nil)
}

// breed crosses two parents, mutates each child or not, and scores it. It tells mating, if set, how that went.
func (g *GA) breed(s *scratch, a, b *individual, children []*individual, mating *Mating) {
	genes := len(a.genes)
	if genes < 2 { // there is only one order
		for _, child := range children {
			copy(child.genes, a.genes)
			g.evaluator.score(s, child, a)
		}
		return
	}
	crossAt := g.crossover.pick(s, a.genes, b.genes)
	for _, child := range children {
		g.crossover.cross(s, crossAt, child.genes, a.genes, b.genes)
		if mating != nil {
			crossing := g.crossover.describe(crossAt, child.genes, a.genes, b.genes)
			mating.Children = append(mating.Children, Child{Crossing: crossing})
		}
		child.mutated = s.rng.Float64() < g.mutationRate
		if child.mutated {
			mutateAt := g.mutation.pick(s, genes)
			g.mutation.mutate(s, mutateAt, child.genes)
			if mating != nil {
				born := &mating.Children[len(mating.Children)-1]
				born.Mutant = new(g.mutation.describe(mutateAt, born.Genes, child.genes))
			}
		}
		g.evaluator.score(s, child, a, b)

		a, b = b, a
		if g.crossover.mirrored {
			crossAt.to = int32(genes) - crossAt.to
		}
	}
}

// replace makes the population of the children, the elites and survivors drawn at random.
func (g *GA) replace() {
	last := &g.last
	ranks := last.survivors[:0]
	for rank := range int32(g.size) {
		ranks = append(ranks, rank)
	}
	// A partial Fisher-Yates shuffle leaves the elites at the front, and brings the survivors after them.
	rng, places := g.rng.Stream(survivalStream), g.size-len(last.children)
	for i := g.elites; i < places; i++ {
		j := i + rng.IntN(g.size-i)
		ranks[i], ranks[j] = ranks[j], ranks[i]
	}
	last.survivors = ranks[:places]

	last.before, g.population = g.population, last.before[:0]
	g.population = append(g.population, last.children...)
	for _, rank := range last.survivors {
		g.population = append(g.population, last.before[rank])
	}
	for i, rank := range ranks[places:] {
		g.offspring[i] = last.before[rank]
	}
}
