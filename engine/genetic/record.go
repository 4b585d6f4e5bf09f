package genetic

import (
	"slices"

	"frontload/engine"
	"frontload/model"
)

// A record is what a watched search remembers of its whole past: the ancestry of its orders, and how each
// operator has fared. Its methods do nothing on nil, which is what other searches have.
type record struct {
	// generation counts the steps since the algorithm began.
	generation int
	best       *Ancestor
	// These have an entry for each row of the operators' tables.
	crossovers, mutations []Tally
}

// An Ancestor is an order that improved on its own line of descent. A child is of the line of its
// fitter parent. Ancestors are immutable, and their descendants share them.
type Ancestor struct {
	// Age is the number of generations that the algorithm had bred when it appeared.
	Age int
	Excerpt
	Arrival Arrival
	// For a bred order, these are its parents, the fitter first, and the operators that made it.
	// Mutation is empty if it escaped mutation.
	Parents             [2]Excerpt
	Crossover, Mutation string
	// Previous is the ancestor before it, or nil.
	Previous *Ancestor
}

// An Excerpt is an order's loss and its first genes. Tests that are pinned to a position are left out.
type Excerpt struct {
	Loss  float64
	Genes model.Order
}

// excerptGenes is about as much of an order as a line of a wide screen shows.
const excerptGenes = 32

func excerptOf(x *individual) Excerpt {
	return Excerpt{x.loss, slices.Clone(x.genes[:min(len(x.genes), excerptGenes)])}
}

// An Arrival is how an order came into the population.
type Arrival uint8

// The ways to arrive.
const (
	Bred Arrival = iota
	Shuffled
	Adopted
	// Rescored is an order that was there already, under other pins, weights or another metric.
	Rescored
)

// A Tally counts an operator's children by how they compare with their fitter parent.
type Tally struct {
	Operator            string
	Better, Same, Worse int64
}

// Total returns the number of children.
func (t Tally) Total() int64 { return t.Better + t.Same + t.Worse }

func (t *Tally) add(child, parent float64) {
	switch {
	case engine.Better(child, parent):
		t.Better++
	case engine.Better(parent, child):
		t.Worse++
	default:
		t.Same++
	}
}

func newTallies(operators *engine.Setting) []Tally {
	tallies := make([]Tally, len(operators.Choices))
	for i, name := range operators.Choices {
		tallies[i].Operator = name
	}
	return tallies
}

func newRecord() *record {
	return &record{crossovers: newTallies(Crossover), mutations: newTallies(Mutation)}
}

func (r *record) copy() *record {
	if r == nil {
		return nil
	}
	return &record{r.generation, r.best, slices.Clone(r.crossovers), slices.Clone(r.mutations)}
}

// arrive makes an individual the latest ancestor of its own line.
func (r *record) arrive(x *individual, how Arrival) {
	if r == nil {
		return
	}
	previous := x.lineage
	if how == Rescored && previous != nil && previous.Arrival == Rescored {
		previous = previous.Previous // a series of pins is one step
	}
	x.lineage = &Ancestor{Age: r.generation, Excerpt: excerptOf(x), Arrival: how, Previous: previous}
}

// rescoreBest notes what has become of the best order so far, which may have left the population.
func (r *record) rescoreBest(genes model.Order, loss float64) {
	if r == nil {
		return
	}
	best := individual{genes: genes, loss: loss, lineage: r.best}
	r.arrive(&best, Rescored)
	r.best = best.lineage
}

// note takes in the children of the generation that has just been bred. Those that were not mutated count
// for the crossover, and the others for the mutation.
func (r *record) note(g *GA) {
	if r == nil {
		return
	}
	r.generation++
	crossed := &r.crossovers[slices.Index(Crossover.Choices, g.crossover.name)]
	mutated := &r.mutations[slices.Index(Mutation.Choices, g.mutation.name)]
	for i, child := range g.last.children {
		fitter, mate := g.last.before[g.last.parents[i]], g.last.before[g.last.parents[i^1]]
		if mate.loss < fitter.loss {
			fitter, mate = mate, fitter
		}
		tally, mutation := crossed, ""
		if child.mutated {
			tally, mutation = mutated, g.mutation.name
		}
		tally.add(child.loss, fitter.loss)

		child.lineage = fitter.lineage
		if engine.Better(child.loss, child.lineage.Loss) {
			r.arrive(child, Bred)
			child.lineage.Parents = [2]Excerpt{excerptOf(fitter), excerptOf(mate)}
			child.lineage.Crossover, child.lineage.Mutation = g.crossover.name, mutation
		}
	}
}
