package genetic

import (
	"context"
	"slices"

	"frontload/model"
)

// The methods in this file try every operator on a trace's parents. They may run on any goroutine.
// They return nothing if fewer than two tests are free to move.

// CrossEachWay returns the first child that each crossover makes of one pair of parents. All draw on the pair's
// own random stream, so those that pick alike pick the same site, and the one in use makes the real child.
func (t *Trace) CrossEachWay(pair int) (crossings []Crossing) {
	a, b := t.Matings[pair].Parents[0], t.Matings[pair].Parents[1]
	if len(a) < 2 {
		return nil
	}
	s, child := newScratch(t.evaluator.problem), make(model.Order, len(a))
	for _, x := range crossovers {
		s.rng = t.rng.Stream(pair)
		at := x.pick(s, a, b)
		x.cross(s, at, child, a, b)
		crossing := x.describe(at, child, a, b)
		crossing.Loss = t.loss(s, child)
		crossings = append(crossings, crossing)
	}
	return crossings
}

// MutateEachWay returns what each mutation makes of the first parent of a pair, from the same random numbers.
func (t *Trace) MutateEachWay(pair int) (mutants []Mutant) {
	parent := t.Matings[pair].Parents[0]
	if len(parent) < 2 {
		return nil
	}
	s := newScratch(t.evaluator.problem)
	for _, x := range mutations {
		s.rng = t.rng.Stream(pair)
		genes, at := slices.Clone(parent), x.pick(s, len(parent))
		x.mutate(s, at, genes)
		mutant := x.describe(at, parent, genes)
		mutant.Loss = t.loss(s, genes)
		mutants = append(mutants, mutant)
	}
	return mutants
}

// TryOperators applies each crossover and each mutation, alone, many times over to the trace's parents,
// and counts how often the child beats them. It takes a tenth of a second or so, and ends early with ctx.
func (t *Trace) TryOperators(ctx context.Context) (crossed, mutated []Tally) {
	const fewestTrials, mostTrials, workEach = 10, 1000, 20_000_000 // nanoseconds
	if len(t.Matings[0].Parents[0]) < 2 {
		return nil, nil
	}
	crossed, mutated = newTallies(Crossover), newTallies(Mutation)
	s, child := newScratch(t.evaluator.problem), newIndividuals(1, t.evaluator.problem)[0]
	trials := min(max(workEach/t.evaluator.cost, fewestTrials), mostTrials)
	for trial := 0; trial < trials && ctx.Err() == nil; trial++ {
		m := &t.Matings[trial%len(t.Matings)]
		a, b := m.Parents[0], m.Parents[1]
		for i, x := range crossovers {
			s.rng = t.rng.Stream(trial)
			x.cross(s, x.pick(s, a, b), child.genes, a, b)
			t.evaluator.score(s, child)
			crossed[i].add(child.loss, min(m.Losses[0], m.Losses[1]))
		}
		for i, x := range mutations {
			s.rng = t.rng.Stream(trial)
			copy(child.genes, a)
			x.mutate(s, x.pick(s, len(a)), child.genes)
			t.evaluator.score(s, child)
			mutated[i].add(child.loss, m.Losses[0])
		}
	}
	return crossed, mutated
}
