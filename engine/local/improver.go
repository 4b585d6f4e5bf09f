package local

import (
	"context"
	"math"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// An Improver looks for the best order it can, for as long as it is given. It anneals again and again, each
// time for a little longer. Under CE it anneals the assignment of classes to tests. That cannot move a pinned
// test, so under pins it takes turns with annealing the order itself. Under risk it anneals the order alone.
type Improver struct {
	problem *model.Problem
	best    engine.Progress
	// current is where the next cooling starts: the best order, or one almost as good.
	current model.Order
	// formerLoss is the best loss when the cooling under way began.
	formerLoss float64
	turns      []turn // the first is under way
	// done and granted are the work of all coolings.
	done, granted int64
	// cooled and coolingLength are the work that the cooling under way has done and may do.
	cooled, coolingLength int64
}

// An annealable is a search that an Improver can cool.
type annealable interface {
	load(order model.Order)
	// runMoves tries moves at a temperature, for about batchWork, or until it has scored most.
	runMoves(temperature float64, best *engine.Progress, most int64)
	result() model.Order
	spent() (work, evaluations int64)
	cloneAnnealer() annealable
	bytes() int
}

// A turn is a search and the temperature that it starts from. That stays while it finds
// clearly better orders. Otherwise it rises, and from the hottest goes back to the coldest.
type turn struct {
	annealable
	temperature, hottest float64
}

const (
	coldest   = 0.01
	batchWork = 2000
)

// NewImprover returns a search from an order that obeys p's pins.
func NewImprover(p *model.Problem, start model.Order, seed int) *Improver {
	rand := engine.NewRand(seed)
	im := &Improver{problem: p}
	tests := start
	if !p.Risk {
		a := newAssignmentAnnealer(p, rand.Stream(0))
		im.turns = append(im.turns, turn{a, coldest, 0.2})
		tests = a.tests
	}
	if p.Risk || !p.Constraints.Empty() {
		im.turns = append(im.turns, turn{newMetropolis(p, start, rand.Stream(1)), coldest, 0.5})
	}
	for _, t := range tests {
		im.coolingLength += 8 * int64(len(p.Classes[t])+100) // enough for a few moves a test
	}
	if p.Risk {
		im.coolingLength *= 100 // since a move takes that much longer
	}
	im.Adopt(start)
	return im
}

// Clone returns an improver that goes on exactly as this one would.
func (im *Improver) Clone() *Improver {
	twin := *im
	twin.best = im.best.Copy()
	twin.current = slices.Clone(im.current)
	twin.turns = slices.Clone(im.turns)
	for i, t := range im.turns {
		twin.turns[i].annealable = t.cloneAnnealer()
	}
	return &twin
}

// Bytes estimates the memory that a clone takes.
func (im *Improver) Bytes() int {
	size := 8 * im.problem.Tests()
	for _, t := range im.turns {
		size += t.bytes()
	}
	return size
}

// Adopt offers an order that obeys the pins. If it is the best so far, the search goes on from it.
func (im *Improver) Adopt(order model.Order) {
	if im.best.Offer(order, im.problem.Loss(order)) {
		im.current = slices.Clone(order)
		im.cooled = 0
	}
}

// Best returns the best order so far, which the caller must not change or keep, and its loss.
func (im *Improver) Best() (model.Order, float64) { return im.best.Best, im.best.Loss }

// Evaluations counts the moves scored.
func (im *Improver) Evaluations() (total int64) {
	for _, t := range im.turns {
		_, evaluations := t.spent()
		total += evaluations
	}
	return total
}

// Grant allows a further amount of work, of which a unit is about a nanosecond.
func (im *Improver) Grant(work int64) { im.granted += min(work, math.MaxInt64-im.granted) }

// Run does the work that has been granted. It returns early if ctx is cancelled, or once its evaluations
// have reached the given total, and a later call does the rest. The search depends only on the total
// of work done, and not on how that is split into calls.
func (im *Improver) Run(ctx context.Context, evaluations int64) {
	for im.done < im.granted && ctx.Err() == nil && im.Evaluations() < evaluations {
		t := im.turns[0]
		before, _ := t.spent()
		finished := im.cooled >= im.coolingLength
		switch {
		case im.cooled == 0:
			t.load(im.current)
			im.formerLoss = im.best.Loss
		case finished:
			im.finishCooling()
		default:
			left := 1 - float64(im.cooled)/float64(im.coolingLength)
			t.runMoves(t.temperature*left*left, &im.best, evaluations-im.Evaluations())
		}
		after, _ := t.spent()
		im.done += after - before
		im.cooled += after - before
		if finished {
			im.cooled = 0
		}
	}
}

// finishCooling takes the result of a cooling, and passes the turn on.
func (im *Improver) finishCooling() {
	const clearly, almost, warming = 0.001, 0.005, 2.5
	t := im.turns[0]
	im.current = t.result()
	loss := im.problem.Loss(im.current)
	im.best.Offer(im.current, loss)
	if im.best.Loss >= im.formerLoss*(1-clearly) {
		t.temperature *= warming
		if t.temperature > t.hottest {
			t.temperature = coldest
		}
	}
	if loss > im.best.Loss*(1+almost) {
		copy(im.current, im.best.Best)
	}
	im.coolingLength = min(im.coolingLength+im.coolingLength/7, 1<<40)
	im.turns = append(slices.Delete(im.turns, 0, 1), t)
}
