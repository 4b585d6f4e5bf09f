package local

import (
	"context"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// A Diversifier looks for orders that are unlike those seen so far, and whose loss is within a limit.
type Diversifier struct {
	chain *metropolis
	limit float64 // an area
}

// NewDiversifier returns a diversifier for the orders of p up to a loss. Start obeys the pins.
func NewDiversifier(p *model.Problem, start model.Order, loss float64, rand engine.Rand) Diversifier {
	return Diversifier{newMetropolis(p, start, rand), p.AreaOf(loss)}
}

// Novelty says how new it would be to have a test at a position, from 0 to 1.
type Novelty func(test int32, position int) float64

// Diversify anneals from start towards the greatest sum of novelty, within the limit. Work is as for an Improver.
// The result obeys the pins, but may be over the limit by a rounding error.
func (d Diversifier) Diversify(ctx context.Context, start model.Order, work int64, novelty Novelty) model.Order {
	const (
		barrier     = 0.005 // for each test of the head: how much novelty it takes to pay for a share of the spare loss
		temperature = 0.05
	)
	c := d.chain
	c.load(start)
	for end := c.work + work; c.work < end && ctx.Err() == nil; {
		p, ok := c.propose()
		spare := max(d.limit-c.area, 0) + c.noise(p.move)
		if !ok || p.delta > spare {
			continue
		}
		var worth float64
		if p.delta != 0 {
			worth = -barrier * float64(p.head) * p.delta / (spare - p.delta/2)
		}
		if p.up {
			worth += d.noveltyGained(novelty, p.j, p.i, d.gainsAt(c.order[p.j], p.i))
		}
		if p.down {
			worth += d.noveltyGained(novelty, p.i, p.j, c.gain[c.order[p.i]] > 0)
		}
		if -worth <= tolerance(&c.rand, temperature*float64(end-c.work)/float64(work)) {
			c.take(p)
		}
	}
	return slices.Clone(c.order)
}

// gainsAt reports whether a test would gain anything at an earlier position.
func (d Diversifier) gainsAt(test int32, position int) bool {
	c := d.chain
	return slices.ContainsFunc(c.Classes[test], func(class int32) bool {
		return c.Risk || int(c.position[c.first[class]]) >= position
	})
}

// noveltyGained is for moving the test at one position to another. A test that gains nothing counts as being last.
func (d Diversifier) noveltyGained(novelty Novelty, from, to int, willGain bool) float64 {
	c := d.chain
	test, last := c.order[from], len(c.order)-1
	if c.gain[test] == 0 {
		from = last
	}
	if !willGain {
		to = last
	}
	return novelty(test, to) - novelty(test, from)
}
