package local

import (
	"context"
	"math"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// An Improver looks for the best order it can, for as long as it is given. It anneals again and
// again, each time for a little longer. A market does the work; under pins, which a market can
// only hold still, it takes turns with a chain, which can move them.
type Improver struct {
	problem *model.Problem
	best    engine.Progress
	// current is where the next cooling starts: the best order, or one almost as good.
	current model.Order
	record  float64 // the best loss when the cooling under way began
	turns   []*turn // the first is under way
	// Work done and work granted, and what the cooling under way has done and may do.
	done, granted, spent, length int64
}

// A cooler is a search that can be annealed.
type cooler interface {
	load(order model.Order)
	// stir tries some moves at a temperature.
	stir(temperature float64, best *engine.Progress)
	result() model.Order
	meter() (work, evaluations int64)
}

// A turn is a cooler and the temperature that it starts from. That stays while
// it finds clearly better orders; otherwise it rises, and from the hottest starts over.
type turn struct {
	cooler
	heat, hottest float64
}

const (
	coldest  = 0.01
	stirring = 2000 // the work of one stir
)

// NewImprover returns a search from an order that obeys p's pins.
func NewImprover(p *model.Problem, start model.Order, seed int) *Improver {
	rand := engine.NewRand(seed)
	m := newMarket(p, rand.Stream(0))
	im := &Improver{problem: p, turns: []*turn{{cooler: m, heat: coldest, hottest: 0.2}}}
	if !p.Layout.Empty() {
		im.turns = append(im.turns, &turn{cooler: newChain(p, start, rand.Stream(1)), heat: coldest, hottest: 0.5})
	}
	for _, t := range m.tests {
		im.length += 8 * int64(len(p.Classes[t])+100) // enough for a few moves a test
	}
	im.Adopt(start)
	return im
}

// Adopt offers an order that obeys the pins. If it is the best so far, the search goes on from it.
func (im *Improver) Adopt(order model.Order) {
	if im.best.Offer(order, im.problem.Loss(order)) {
		im.current, im.spent = slices.Clone(order), 0
	}
}

// Best returns the best order so far, which the caller must not change or keep, and its loss.
func (im *Improver) Best() (model.Order, float64) { return im.best.Best, im.best.Loss }

// Evaluations counts the moves scored.
func (im *Improver) Evaluations() (total int64) {
	for _, t := range im.turns {
		_, evaluations := t.meter()
		total += evaluations
	}
	return total
}

// Run searches for a further amount of work, of which a unit is about a nanosecond. It returns
// early if ctx is cancelled, and the work not done is owed: a later call, even for none, does it.
// The search depends on the total of work only, and not on how that is split into calls.
func (im *Improver) Run(ctx context.Context, work int64) {
	im.granted += min(work, math.MaxInt64-im.granted)
	for im.done < im.granted && ctx.Err() == nil {
		t := im.turns[0]
		before, _ := t.meter()
		over := im.spent >= im.length
		switch left := 1 - float64(im.spent)/float64(im.length); {
		case im.spent == 0:
			t.load(im.current)
			im.record = im.best.Loss
		case over:
			im.finish(t)
		default:
			t.stir(t.heat*left*left, &im.best)
		}
		after, _ := t.meter()
		if im.done, im.spent = im.done+after-before, im.spent+after-before; over {
			im.spent = 0
		}
	}
}

// finish ends a cooling, and passes the turn on.
func (im *Improver) finish(t *turn) {
	const clearly, almost, warming = 0.001, 0.005, 2.5
	im.current = t.result()
	loss := im.problem.Loss(im.current)
	im.best.Offer(im.current, loss)
	if im.best.Loss >= im.record*(1-clearly) {
		if t.heat *= warming; t.heat > t.hottest {
			t.heat = coldest
		}
	}
	if loss > im.best.Loss*(1+almost) {
		copy(im.current, im.best.Best)
	}
	im.length = min(im.length+im.length/7, 1<<40)
	im.turns = append(im.turns[:copy(im.turns, im.turns[1:])], t)
}
