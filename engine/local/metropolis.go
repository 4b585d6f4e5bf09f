package local

import (
	"math"
	"math/bits"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// A metropolis proposes random moves of an order, and takes them by the Metropolis rule.
type metropolis struct {
	*deltaEvaluator
	rand engine.Rand
	// repairWork is the work spent on moves that broke pins.
	repairWork int64

	// Scratch space for such a move.
	repaired model.Order
	raised   []bool // by test
	scratch  model.Set
}

func newMetropolis(p *model.Problem, order model.Order, rand engine.Rand) *metropolis {
	return &metropolis{
		deltaEvaluator: newDeltaEvaluator(p, order),
		rand:           rand,
		raised:         make([]bool, p.Tests()),
		scratch:        p.NewSet(),
	}
}

func (c *metropolis) clone() *metropolis {
	return &metropolis{
		deltaEvaluator: c.deltaEvaluator.clone(),
		rand:           c.rand,
		repairWork:     c.repairWork,
		raised:         make([]bool, c.Tests()),
		scratch:        c.NewSet(),
	}
}

// tolerance returns the largest rise that passes this time. A rise d then passes
// with probability exp(-d/temperature), which is the Metropolis rule.
func tolerance(rand *engine.Rand, temperature float64) float64 {
	return temperature * exponentials[rand.Uint64()%uint64(len(exponentials))]
}

// exponentials holds quantiles of the exponential distribution, rounded to be the same on every processor.
var exponentials = func() (table [256]float64) {
	for i := range table {
		table[i] = float64(float32(-math.Log((float64(i) + 0.5) / float64(len(table)))))
	}
	return table
}()

// A proposal is a move that has been scored.
type proposal struct {
	move
	delta float64
	head  int
	// repaired says that the move broke pins, and that the order it leads to has been repaired.
	repaired bool
}

// try proposes one move and decides on it.
func (c *metropolis) try(temperature float64, best *engine.Progress) (uphill, accepted bool) {
	p, ok := c.propose()
	if !ok {
		return false, false
	}
	return c.decide(p, temperature, best)
}

// decide takes or rejects the move last proposed, and reports whether it raises the loss.
// An order is offered to best before it is left for a worse one.
func (c *metropolis) decide(p proposal, temperature float64, best *engine.Progress) (uphill, accepted bool) {
	uphill = p.delta > c.noise(p.move)+1e-13*c.area
	if uphill {
		if p.delta > tolerance(&c.rand, c.inArea(temperature, p)) {
			return true, false
		}
		c.offer(best)
	}
	c.take(p)
	return uphill, true
}

// inArea turns a temperature, which is relative to the area per test of the head, into an area.
func (c *metropolis) inArea(temperature float64, p proposal) float64 {
	return temperature * c.area / float64(p.head)
}

func (c *metropolis) runMoves(temperature float64, best *engine.Progress, most int64) {
	end, before := c.work+batchWork, c.evaluations
	for c.work < end && c.evaluations-before < most {
		c.try(temperature, best)
	}
}

func (c *metropolis) result() model.Order { return slices.Clone(c.order) }

func (c *metropolis) spent() (work, evaluations int64) { return c.work, c.evaluations }

func (c *metropolis) cloneAnnealer() annealable { return c.clone() }

// propose scores a random move. It fails if the move breaks pins and repairs have had half of all the work.
func (c *metropolis) propose() (p proposal, ok bool) {
	const overhead = 40
	c.work += overhead
	if len(c.slots) < 2 {
		return p, false
	}
	p.head = max(c.head(), 1)
	p.move = c.randomMove(p.head)
	switch {
	case c.allows(p.move):
		p.delta = c.delta(p.move)
	case 2*c.repairWork < c.work:
		p.repaired = true
		p.delta = c.repairedMove(p.move)
	default:
		return p, false
	}
	return p, true
}

// take makes the move last proposed.
func (c *metropolis) take(p proposal) {
	if !p.repaired {
		c.apply(p.move, p.delta)
		return
	}
	before := c.work
	c.load(c.repaired)
	c.repairWork += c.work - before
}

// randomMove draws a move between two slots. One time in three they hold a class's first test and another of its
// tests. Otherwise one is in the head, and every scale of distance to the other is equally likely.
func (c *metropolis) randomMove(head int) move {
	slot := c.rand.IntN(head)
	i, j := c.slots[slot], c.slots[slot]
	if c.rand.IntN(3) == 0 {
		class := c.rand.IntN(len(c.first))
		rival := c.coverers[class][c.rand.IntN(len(c.coverers[class]))]
		x, y := c.position[c.first[class]], c.position[rival]
		if c.fixed[x] == c.fixed[x+1] && c.fixed[y] == c.fixed[y+1] {
			i, j = int(x), int(y)
		}
	}
	for i == j {
		scale := c.rand.IntN(bits.Len(uint(len(c.slots))) + 1)
		distance := max(1, 2*len(c.slots)>>scale)
		low, high := max(slot-distance, 0), min(slot+distance, len(c.slots)-1)
		i, j = c.slots[slot], c.slots[low+c.rand.IntN(high-low+1)]
	}
	kind := c.rand.IntN(3)
	return move{i: min(i, j), j: max(i, j), up: kind != 0, down: kind != 1}
}

// repairedMove scores a move that breaks pins, and leaves the order that it leads to in repaired.
// A riser brings along the tests that it waits for, and the placer does the rest.
func (c *metropolis) repairedMove(m move) (delta float64) {
	c.repaired = append(c.repaired[:0], c.order[:m.i]...)
	if m.up {
		c.raise(c.order[m.j], m.i)
	}
	sinker, sinkerAt := c.order[m.i], len(c.repaired)
	sinks := m.down && !c.raised[sinker]
	for _, t := range c.order[m.i : m.j+1] {
		if !c.raised[t] {
			c.repaired = append(c.repaired, t)
		}
		c.raised[t] = false
	}
	if sinks {
		c.repaired = append(slices.Delete(c.repaired, sinkerAt, sinkerAt+1), sinker)
	}
	c.repaired = append(c.repaired, c.order[m.j+1:]...)
	c.placer.Repair(c.repaired)
	loss, head := c.Score(c.scratch, c.repaired)

	work := int64(12*len(c.repaired) + head*min(len(c.scratch), 50))
	if c.Risk {
		work += c.Pairs()
	}
	c.evaluations++
	c.work += work
	c.repairWork += work
	return c.AreaOf(loss) - c.area
}

// raise appends a test to repaired, after those that it waits for and that are at or after a position.
func (c *metropolis) raise(test int32, position int) {
	c.raised[test] = true
	for _, t := range c.before[test] {
		if int(c.position[t]) >= position && !c.raised[t] {
			c.raise(t, position)
		}
	}
	c.repaired = append(c.repaired, test)
}
