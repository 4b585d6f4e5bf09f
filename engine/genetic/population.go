package genetic

import (
	"context"
	"math"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// newIndividuals returns some individuals with room for the free tests of a problem.
func newIndividuals(count int, p *model.Problem) []*individual {
	free := p.Constraints.FreeAmong(p.Tests())
	all, individuals := make([]individual, count), make([]*individual, count)
	for i := range all {
		all[i].genes = make(model.Order, free)
		individuals[i] = &all[i]
	}
	return individuals
}

// resize drops the worst individuals or adds random ones, to match the settings.
func (g *GA) resize(ctx context.Context) error {
	p := g.evaluator.problem
	g.last = generation{}
	missing := g.size - len(g.population)
	if missing > 0 {
		newcomers, free := newIndividuals(missing, p), p.Constraints.Free(nil, model.Identity(p.Tests()))
		err := g.evaluator.forEach(ctx, missing, func(s *scratch, i int) {
			x := newcomers[i]
			copy(x.genes, free)
			s.rng = g.rng.Stream(i)
			s.rng.Shuffle(x.genes)
			g.evaluator.score(s, x)
			g.record.arrive(x, Shuffled)
		})
		if err != nil {
			return err
		}
		g.Evaluations += int64(missing)
		g.population = append(g.population, newcomers...)
		g.rng = g.rng.Stream(nextStream)
	}
	g.population = g.population[:g.size]
	more := newIndividuals(max(0, g.children-len(g.offspring)), p)
	g.offspring = append(g.offspring, more...)[:g.children]
	g.rank()
	return nil
}

// rank sorts the population, best first, and reports on it.
func (g *GA) rank() {
	// Sorting plain numbers is several times quicker than sorting by a function. Losses are not negative,
	// so their bits sort as they do, and the lowest bits can give way to the individual's index.
	const indexMask = 1<<17 - 1
	var sum float64
	best := g.population[0]
	g.sortKeys, g.unsorted = g.sortKeys[:0], append(g.unsorted[:0], g.population...)
	for i, x := range g.population {
		g.sortKeys = append(g.sortKeys, math.Float64bits(x.loss)&^indexMask|uint64(i))
		sum += x.loss
		if x.loss < best.loss {
			best = x
		}
	}
	slices.Sort(g.sortKeys)
	for i, key := range g.sortKeys {
		g.population[i] = g.unsorted[key&indexMask]
	}
	g.Mean, g.Worst, g.Spread = sum/float64(g.size), g.population[g.size-1].loss, true
	if g.Offer(g.whole(best), best.loss) && g.record != nil {
		g.record.best = best.lineage
	}
}

// whole returns an individual's order with the pinned tests put in. It lasts until the next is asked for.
func (g *GA) whole(x *individual) model.Order {
	return g.evaluator.problem.Constraints.Expand(g.evaluator.scratch(0).whole, x.genes)
}

// Rescore takes new settings, pins, weights or a new metric, and keeps the population.
func (g *GA) Rescore(ctx context.Context, p *model.Problem, s engine.Settings) error {
	c, err := newConfig(s, p.Tests())
	if err != nil {
		return err
	}
	former := g.evaluator.problem
	if p != former {
		// The population is rescored in new memory, so that the work can be abandoned.
		evaluator, population := newEvaluator(p, len(g.evaluator.scratches)), newIndividuals(g.size, p)
		err := evaluator.forEach(ctx, g.size, func(s *scratch, i int) {
			x := population[i]
			x.genes = p.Constraints.Free(x.genes[:0], former.Constraints.Expand(s.whole, g.population[i].genes))
			x.lineage = g.population[i].lineage
			evaluator.score(s, x)
			g.record.arrive(x, Rescored)
		})
		if err != nil {
			return err
		}
		g.evaluator, g.population, g.offspring = evaluator, population, nil
		g.record.rescoreBest(p.Constraints.Free(nil, g.Best), g.Loss)
		g.rank()
	}
	g.config = c
	return g.resize(context.WithoutCancel(ctx))
}

// Adopt puts order in the place of the worst individual.
func (g *GA) Adopt(order model.Order) {
	worst := g.population[g.size-1]
	worst.genes = g.evaluator.problem.Constraints.Free(worst.genes[:0], order)
	worst.lineage = nil
	g.evaluator.score(g.evaluator.scratch(0), worst)
	g.record.arrive(worst, Adopted)
	if g.record != nil && slices.Equal(order, g.Best) {
		g.record.best = worst.lineage
	}
	g.last = generation{}
	g.rank()
}

// Copy implements engine.Copier.
func (g *GA) Copy() engine.Algorithm {
	twins := make(map[*individual]*individual, len(g.population)+len(g.offspring))
	copyAll := func(individuals []*individual) []*individual {
		copies := make([]*individual, len(individuals))
		for i, x := range individuals {
			if twins[x] == nil {
				twins[x] = new(*x)
				twins[x].genes = slices.Clone(x.genes)
			}
			copies[i] = twins[x]
		}
		return copies
	}
	twin := &GA{
		Progress: g.Progress.Copy(), config: g.config, evaluator: g.evaluator.copy(), rng: g.rng,
		population: copyAll(g.population), offspring: copyAll(g.offspring), record: g.record.copy(),
		last: generation{
			whole: g.last.whole, rng: g.last.rng, before: copyAll(g.last.before), children: copyAll(g.last.children),
			parents: slices.Clone(g.last.parents), survivors: slices.Clone(g.last.survivors),
		},
	}
	twin.breedJob = twin.breedPair
	return twin
}

// Bytes implements engine.Copier.
func (g *GA) Bytes() int {
	const perGene, perIndividual = 4, 100
	return (len(g.population) + len(g.offspring)) * (perGene*len(g.population[0].genes) + perIndividual)
}
