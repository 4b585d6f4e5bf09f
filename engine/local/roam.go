package local

import (
	"context"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// A Roamer explores the orders whose loss is within a limit.
type Roamer struct {
	chain *chain
	limit float64 // an area
}

// NewRoamer returns a roamer for the orders of p up to a loss. Start obeys the pins.
func NewRoamer(p *model.Problem, start model.Order, loss float64, rand engine.Rand) Roamer {
	return Roamer{newChain(p, start, rand), p.AreaOf(loss)}
}

// Roam leaves start, and spends the loss it may on moving tests to where they have most appeal,
// which is from 0 to 1. A test that adds nothing counts as being last. Work is as for an Improver.
// The result obeys the pins, but may be over the limit by a rounding error.
func (r Roamer) Roam(ctx context.Context, start model.Order, work int64, appeal func(test int32, position int) float64) model.Order {
	const (
		thrift      = 0.005 // per test of the head: how dear the last of the spare loss is
		temperature = 0.05
	)
	c := r.chain
	c.load(start)
	change := func(test int32, from, to int, adds bool) float64 {
		last := len(c.order) - 1
		if c.gain[test] == 0 {
			from = last
		}
		if !adds {
			to = last
		}
		return appeal(test, to) - appeal(test, from)
	}
	for end := c.work + work; c.work < end && ctx.Err() == nil; {
		o, ok := c.draw()
		spare := max(r.limit-c.area, 0) + c.noise(o.move)
		if !ok || o.delta > spare {
			continue
		}
		var worth float64
		if o.delta != 0 {
			worth = -thrift * float64(o.head) * o.delta / (spare - o.delta/2)
		}
		if riser := c.order[o.j]; o.up {
			adds := slices.ContainsFunc(c.Classes[riser], func(class int32) bool { return int(c.position[c.first[class]]) >= o.i })
			worth += change(riser, o.j, o.i, adds)
		}
		if sinker := c.order[o.i]; o.down {
			worth += change(sinker, o.i, o.j, c.gain[sinker] > 0)
		}
		if -worth <= tolerance(&c.rand, temperature*float64(end-c.work)/float64(work)) {
			c.take(o)
		}
	}
	return slices.Clone(c.order)
}
