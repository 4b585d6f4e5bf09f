package local

import (
	"context"
	"math"

	"frontload/engine"
	"frontload/model"
)

// An Improver looks for the best order it can, for as long as it is given. It anneals again and
// again, each time from the best order so far and for longer. A market does the work; under
// pins, which a market can only hold still, it takes turns with a chain, which can move them.
type Improver struct {
	problem *model.Problem
	best    engine.Progress
	market  *market
	chain   *chain // nil without pins
	// The current cooling began at work began, and lasts for length.
	coolings      int
	began, length int64
	allowed       int64
}

// NewImprover returns a search from an order that obeys p's pins.
func NewImprover(p *model.Problem, start model.Order, seed int) *Improver {
	rand := engine.NewRand(seed)
	im := &Improver{problem: p, market: newMarket(p, rand.Stream(0))}
	if !p.Layout.Empty() {
		im.chain = newChain(p, start, rand.Stream(1))
	}
	im.Adopt(start)
	for _, t := range im.market.tests {
		im.length += int64(kFirst * 8 * float64(len(p.Classes[t])+100))
	}
	im.heat()
	return im
}

// Adopt offers an order that obeys the pins. If it is the best so far, the next cooling starts from it.
func (im *Improver) Adopt(order model.Order) { im.best.Offer(order, im.problem.Loss(order)) }

// Best returns the best order so far, which the caller must not change or keep, and its loss.
func (im *Improver) Best() (model.Order, float64) { return im.best.Best, im.best.Loss }

// Evaluations counts the moves scored.
func (im *Improver) Evaluations() int64 {
	if im.chain != nil {
		return im.market.trades + im.chain.scored
	}
	return im.market.trades
}

// Run searches for a further amount of work, of which a unit is about a nanosecond. It returns
// early if ctx is cancelled, and the work not done is owed: a later call, even for none, does it.
// The search depends on the total of work only, and not on how that is split into calls.
func (im *Improver) Run(ctx context.Context, work int64) {
	im.allowed += min(work, math.MaxInt64-im.allowed)
	for im.work() < im.allowed && ctx.Err() == nil {
		im.advance()
	}
}

func (im *Improver) work() int64 {
	if im.chain != nil {
		return im.market.work + im.chain.work
	}
	return im.market.work
}

func (im *Improver) walking() bool { return im.chain != nil && im.coolings%2 == 1 }

func (im *Improver) heat() {
	if im.began = im.work(); im.walking() {
		im.chain.load(im.best.Best)
	} else {
		im.market.load(im.best.Best)
	}
}

// advance makes a batch of moves at one temperature, or ends the cooling and begins the next.
func (im *Improver) advance() {
	done := float64(im.work()-im.began) / float64(im.length)
	until := im.work() + min(im.length/100, 100_000)
	switch {
	case done < 1 && im.walking():
		for im.work() <= until {
			im.chain.try(kWHot*math.Pow(kWCold/kWHot, done), &im.best)
		}
	case done < 1 && len(im.market.open) > 0:
		temperature := kHot * math.Pow(kCold/kHot, done)
		if done > 0.95 {
			temperature = 0
		}
		for im.work() <= until {
			im.market.try(temperature)
		}
	default:
		if im.walking() {
			im.chain.offer(&im.best)
		} else {
			im.Adopt(im.market.order())
		}
		if im.coolings++; !im.walking() {
			im.length = min(im.length+im.length/2, 1<<50)
		}
		im.heat()
	}
}
