package local

import (
	"fmt"
	"math"
	"slices"

	"frontload/engine"
	"frontload/model"
)

const (
	// shownTrials is how many moves of each stage annealing keeps to show.
	shownTrials = 20
	// shownTests is how much of an order is kept to show.
	shownTests = 64
)

// SummaryOf returns the summary of a step that has only one order of its own.
func SummaryOf(loss float64) engine.Summary {
	return engine.Summary{Best: loss, LowerQuartile: math.NaN(), UpperQuartile: math.NaN(), Diversity: math.NaN()}
}

func front(order model.Order) model.Order { return slices.Clone(order[:min(len(order), shownTests)]) }

// A Trial is one move that annealing tried.
type Trial struct {
	// Test moves From one position To another, counted from 0. Other is the test at To.
	// In a swap, Other moves the opposite way.
	Test, Other int32
	From, To    int
	Swap        bool
	// Repaired says that the move broke a pin, so that other tests moved too.
	Repaired bool
	// After is the order that the move leads to, if the suite is small enough to show.
	After model.Order
	// Rise is what the move adds to the loss, and Temperature is in the same unit.
	Rise, Temperature float64
	Worse, Accepted   bool
}

// Chance returns the probability that the move had of being accepted.
func (t Trial) Chance() float64 {
	if !t.Worse {
		return 1
	}
	return math.Exp(-t.Rise / t.Temperature)
}

// describe returns the trial of a move that is not yet decided.
func (c *metropolis) describe(p proposal, temperature float64) Trial {
	t := Trial{From: p.i, To: p.j, Swap: p.up && p.down, Repaired: p.repaired}
	switch {
	case c.Tests() > shownTests:
	case p.repaired:
		t.After = slices.Clone(c.repaired)
	default:
		t.After = slices.Clone(c.order)
		p.rearrange(t.After)
	}
	if !p.down {
		t.From, t.To = p.j, p.i
	}
	t.Test, t.Other = c.order[t.From], c.order[t.To]
	t.Rise = c.LossOf(p.delta) - c.LossOf(0)
	t.Temperature = c.LossOf(c.inArea(temperature, p)) - c.LossOf(0)
	return t
}

// An AnnealInspection shows the last generation of annealing.
type AnnealInspection struct {
	Temperature float64
	// Of all the generation's Moves, some were Worse, and some of those were Accepted.
	Moves, Worse, Accepted int
	// Trials holds its first few moves.
	Trials []Trial
}

// Headline says how many worse orders were accepted.
func (i *AnnealInspection) Headline() string {
	if i.Moves == 0 {
		return "No move is tried yet."
	}
	return fmt.Sprintf("At temperature %.2g, %d of %d worse moves were accepted.",
		i.Temperature, i.Accepted, i.Worse)
}

func (a *annealer) Inspect(bool) engine.Inspection {
	s := a.last
	return &AnnealInspection{s.temperature, int(s.evaluations), s.uphill, s.accepted, s.trials}
}

// A Neighbour is the order in which a climber's anchor has swapped places with a test.
type Neighbour struct {
	Test     int32
	Position int32
	Loss     float64
	Better   bool
}

// A ClimbInspection shows the last step of hill climbing.
type ClimbInspection struct {
	// Before is the front of the order that the step began with, and Loss is that order's loss.
	Before model.Order
	Loss   float64
	// Anchor is the test that is swapped with each of the others.
	Anchor         int32
	AnchorPosition int
	// Neighbours holds the swaps that were scored, in turn. Taken indexes it, or is -1.
	Neighbours []Neighbour
	Taken      int
	Steepest   bool
	// Unfinished says that the evaluations ran out before every swap was scored.
	Unfinished bool
}

// Headline says what the step found.
func (i *ClimbInspection) Headline() string {
	better := 0
	for _, n := range i.Neighbours {
		if n.Better {
			better++
		}
	}
	switch {
	case i.Before == nil:
		return "No swap is tried yet."
	case i.Taken < 0 && i.Unfinished:
		return fmt.Sprintf("None of %d swaps is better, and the evaluations are spent.", len(i.Neighbours))
	case i.Taken < 0:
		return fmt.Sprintf("None of %d swaps is better: the order is a local optimum.", len(i.Neighbours))
	case i.Steepest:
		return fmt.Sprintf("%d of %d swaps are better, and the best is taken.", better, len(i.Neighbours))
	}
	return fmt.Sprintf("Swap %d is the first that is better, and is taken.", len(i.Neighbours))
}

func (c *climb) Inspect(bool) engine.Inspection { return c.inspection }

// A RandomInspection shows the last shuffle of random search.
type RandomInspection struct {
	// Order is the front of the last shuffle.
	Order model.Order
	// Losses holds those of the latest shuffles, the last one last.
	Losses []float64
	// Shuffles counts them all, and BestAt is the one that was best, or 0 if an order from elsewhere is.
	Shuffles, BestAt int
}

// Headline says how long ago the best was found.
func (i *RandomInspection) Headline() string {
	switch {
	case i.Shuffles == 0:
		return "Nothing is shuffled yet."
	case i.BestAt == i.Shuffles:
		return fmt.Sprintf("Shuffle %d is the best so far.", i.Shuffles)
	case i.BestAt == 0:
		return fmt.Sprintf("Shuffle %d does not beat the order that the search began with.", i.Shuffles)
	}
	return fmt.Sprintf("Shuffle %d does not beat shuffle %d.", i.Shuffles, i.BestAt)
}

func (r *shuffler) Inspect(bool) engine.Inspection {
	return &RandomInspection{front(r.order), slices.Clone(r.recent), r.shuffles, r.bestAt}
}
