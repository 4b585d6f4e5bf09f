package genetic

import (
	"slices"

	"frontload/engine"
	"frontload/model"
)

// A Trace is one generation in detail. It is immutable. Tests that are pinned to a position take no part.
type Trace struct {
	// Bred says that this is the last generation. Where there is none since the population was last changed
	// from outside, it holds only the parents that the next generation will have.
	Bred bool
	// Selection, Crossover, Mutation and MutationRate are the settings' values.
	Selection, Crossover, Mutation string
	MutationRate                   float64
	// Before holds the losses of the population that it began with, best first. Parents and
	// Survivors are ranks there; the first Elites survivors were not left to chance.
	Before             []float64
	Parents, Survivors []int32
	Elites             int
	// Children holds the children's losses, two for each pair of parents.
	Children []float64
	// BeforeGenes and ChildGenes hold the orders that have those losses, if they are few and short enough to list.
	BeforeGenes, ChildGenes []model.Order
	// Matings describes the first pairs: all of them, unless that would take too much time.
	Matings []Mating

	evaluator *evaluator
	rng       engine.Rand
}

// A Mating is two parents and their children.
type Mating struct {
	Parents [2]model.Order
	Losses  [2]float64
	// Why holds the reason that each parent was chosen, such as "among the best 60".
	Why [2]string
	// Children is empty if fewer than two tests are free to move.
	Children []Child
}

// A Child is the making of one. Its First parent is the one with its own index in the mating.
type Child struct {
	Crossing
	// Mutant is nil if the child escaped mutation.
	Mutant *Mutant
}

// A Crossing is what a crossover made of two parents, before any repair for pins.
type Crossing struct {
	Operator string
	Genes    model.Order
	Loss     float64
	// Picked lists the positions that were picked in the Donor. Segment says that they lie between two cuts.
	Picked  []int32
	Segment bool
	Donor   Origin
	// Origins says, by position, where each test's place came from.
	Origins []Origin
	// Mapping is set for PMX. Each chain starts with a test of the first parent that would have been there
	// twice, and leads through the segment to the test that replaces it.
	Mapping []model.Order
	// Cycles is set for CX. It holds, by position, the number of its cycle, from 1. A position at which the
	// parents agree has 0.
	Cycles []int
}

// A Mutant is what a mutation made of an order.
type Mutant struct {
	Operator string
	Genes    model.Order
	Loss     float64
	// Moved says, by test, whether it was picked. Ends holds the first and the last position of each stretch
	// of such tests, before the mutation and after it.
	Moved []bool
	Ends  []int
}

// An Origin says where a test's place in a child came from.
type Origin uint8

// The origins.
const (
	First Origin = iota
	Second
	Both
	Chance
	// Mapped is a place that the test has in neither parent, and got through PMX's mapping.
	Mapped
)

// trace replays the last generation from its random streams or, if it cannot, selects the next one's parents.
func (g *GA) trace() *Trace {
	const mostWork = 2_000_000 // nanoseconds
	before, rng, births := g.population, g.rng, g.children
	if g.last.whole {
		before, rng, births = g.last.before, g.last.rng, len(g.last.children)
	}
	pairs := (births + 1) / 2
	t := &Trace{
		Bred: g.last.whole, Selection: g.selection.label(g.selectionSize),
		Crossover: g.crossover.name, Mutation: g.mutation.name, MutationRate: g.mutationRate,
		Before: losses(before), Parents: make([]int32, 2*pairs), Elites: g.elites,
		Matings:   make([]Mating, min(pairs, 1+mostWork/g.evaluator.cost)),
		evaluator: g.evaluator.copy(), rng: rng,
	}
	t.BeforeGenes = g.listed(before)
	if t.Bred {
		t.Children, t.ChildGenes = losses(g.last.children), g.listed(g.last.children)
		t.Survivors = slices.Clone(g.last.survivors)
	}
	chooser := selector{entrants: make([][]int, len(t.Parents))}
	g.selectParents(&chooser, rng, before, t.Parents)

	s, children := g.evaluator.scratch(0), newIndividuals(2, g.evaluator.problem)
	for pair := range t.Matings {
		m, ranks := &t.Matings[pair], t.Parents[2*pair:][:2]
		for i, rank := range ranks {
			m.Parents[i], m.Losses[i] = slices.Clone(before[rank].genes), before[rank].loss
			m.Why[i] = g.selection.why(&chooser, 2*pair+i, rank)
		}
		if !t.Bred {
			continue
		}
		s.rng = rng.Stream(pair)
		g.breed(s, before[ranks[0]], before[ranks[1]], children[:min(2, births-2*pair)], m)
		for i := range m.Children {
			child := &m.Children[i]
			child.Loss = children[i].loss
			if child.Mutant != nil {
				child.Mutant.Loss, child.Loss = children[i].loss, t.loss(s, child.Genes)
			}
		}
	}
	return t
}

// listed copies the genes of some individuals, or returns nil if no screen could list the whole population's.
func (g *GA) listed(individuals []*individual) (genes []model.Order) {
	const mostGenes = 2000
	if g.size*len(individuals[0].genes) > mostGenes {
		return nil
	}
	for _, x := range individuals {
		genes = append(genes, slices.Clone(x.genes))
	}
	return genes
}

// loss scores some genes as the algorithm would, and leaves them as they are.
func (t *Trace) loss(s *scratch, genes model.Order) float64 {
	x := individual{genes: slices.Clone(genes)}
	t.evaluator.score(s, &x)
	return x.loss
}

// describe returns what the crossover did to make a child of a and b.
func (x *crossover) describe(at site, child, a, b model.Order) Crossing {
	c := Crossing{
		Operator: x.name, Genes: slices.Clone(child), Donor: x.donor,
		Picked: slices.Clone(at.positions), Segment: at.to > at.from,
		Origins: slices.Repeat([]Origin{x.rest}, len(child)),
	}
	for position := at.from; position < at.to; position++ {
		c.Picked = append(c.Picked, position)
	}
	donor := a
	if x.donor == Second {
		donor = b
	}
	given := make([]bool, slices.Max(child)+1)
	for _, position := range c.Picked {
		given[donor[position]] = true
	}
	for position, test := range child {
		if given[test] {
			c.Origins[position] = x.donor
		}
	}
	if x.annotate != nil {
		x.annotate(&c, a, b)
	}
	return c
}

// traceMapping follows each repeated test through PMX's mapping.
func traceMapping(c *Crossing, a, b model.Order) {
	displaced := make(map[int32]int32, len(c.Picked))
	for _, position := range c.Picked {
		displaced[b[position]] = a[position]
	}
	for position, test := range a {
		if c.Origins[position] == Second || c.Genes[position] == test {
			continue
		}
		c.Origins[position] = Mapped
		chain := model.Order{test}
		for test != c.Genes[position] {
			test = displaced[test]
			chain = append(chain, test)
		}
		c.Mapping = append(c.Mapping, chain)
	}
}

// numberCycles numbers CX's cycles from left to right.
func numberCycles(c *Crossing, a, b model.Order) {
	inA := make([]int, slices.Max(a)+1)
	for position, test := range a {
		inA[test] = position
	}
	c.Cycles = make([]int, len(a))
	count := 0
	for start := range a {
		if a[start] == b[start] {
			c.Origins[start] = Both
			continue
		}
		if c.Cycles[start] == 0 {
			count++
		}
		for position := start; c.Cycles[position] == 0; position = inA[b[position]] {
			c.Cycles[position] = count
		}
	}
}

// describe returns what the mutation did to an order.
func (x *mutation) describe(at span, before, after model.Order) Mutant {
	picked := before[at.from:at.to]
	if x.endsOnly {
		picked = model.Order{picked[0], picked[len(picked)-1]}
	}
	m := Mutant{Operator: x.name, Genes: slices.Clone(after), Moved: make([]bool, slices.Max(after)+1)}
	for _, test := range picked {
		m.Moved[test] = true
	}
	for _, order := range []model.Order{before, after} {
		moved := func(position int) bool { return position >= 0 && position < len(order) && m.Moved[order[position]] }
		for position := range order {
			if moved(position) && (!moved(position-1) || !moved(position+1)) {
				m.Ends = append(m.Ends, position)
			}
		}
	}
	return m
}
