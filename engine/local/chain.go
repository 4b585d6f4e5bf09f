package local

import (
	"math"
	"math/bits"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// A chain is a walk that takes random moves by the Metropolis rule.
type chain struct {
	*walk
	rand engine.Rand
	// detours is the work spent on moves that needed their pins repaired.
	detours int64
	trial   model.Order
	hoisted []bool
	scratch model.Set
}

func newChain(p *model.Problem, order model.Order, rand engine.Rand) *chain {
	return &chain{walk: newWalk(p, order), rand: rand, hoisted: make([]bool, p.Tests()), scratch: p.NewSet()}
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

// try proposes one move, at a temperature relative to the area per test of the head.
// It reports whether the move would raise the loss, and whether it was made.
// An order is offered to best before the chain leaves it for a worse one.
func (c *chain) try(temperature float64, best *engine.Progress) (uphill, made bool) {
	o, ok := c.draw()
	if !ok {
		return false, false
	}
	if uphill = o.delta > c.noise(o.move)+1e-13*c.area; uphill {
		if o.delta > tolerance(&c.rand, temperature*c.area/float64(o.head)) {
			return true, false
		}
		c.offer(best)
	}
	c.take(o)
	return uphill, true
}

func (c *chain) stir(temperature float64, best *engine.Progress) {
	for end := c.work + stirring; c.work < end; {
		c.try(temperature, best)
	}
}

func (c *chain) result() model.Order { return slices.Clone(c.order) }

func (c *chain) meter() (work, evaluations int64) { return c.work, c.scored }

// An option is a move that has been scored.
type option struct {
	move
	delta  float64
	head   int
	direct bool // or else it is a detour
}

// draw scores a random move. It fails if the move breaks pins and detours have had half of all the work.
func (c *chain) draw() (o option, ok bool) {
	const overhead = 40
	if c.work += overhead; len(c.slots) < 2 {
		return o, false
	}
	o.head = max(c.head(), 1)
	o.move = c.propose(o.head)
	switch o.direct = c.allows(o.move); {
	case o.direct:
		o.delta = c.delta(o.move)
	case 2*c.detours < c.work:
		o.delta = c.detour(o.move)
	default:
		return o, false
	}
	return o, true
}

// take makes the move last drawn.
func (c *chain) take(o option) {
	if o.direct {
		c.apply(o.move, o.delta)
		return
	}
	before := c.work
	c.load(c.trial)
	c.detours += c.work - before
}

// propose draws a move between a slot in the head and another. The other holds a rival for
// some requirement, or is anywhere, or is near: every scale of distance is equally likely.
func (c *chain) propose(head int) move {
	a := c.rand.IntN(head)
	i, j := c.slots[a], c.slots[a]
	if c.rand.IntN(3) == 0 {
		class := c.rand.IntN(len(c.first))
		rival := c.coverers[class][c.rand.IntN(len(c.coverers[class]))]
		if x, y := c.position[c.first[class]], c.position[rival]; c.fixed[x] == c.fixed[x+1] && c.fixed[y] == c.fixed[y+1] {
			i, j = int(x), int(y)
		}
	}
	for i == j {
		reach := max(1, 2*len(c.slots)>>c.rand.IntN(bits.Len(uint(len(c.slots)))+1))
		low, high := max(a-reach, 0), min(a+reach, len(c.slots)-1)
		i, j = c.slots[a], c.slots[low+c.rand.IntN(high-low+1)]
	}
	kind := c.rand.IntN(3)
	return move{i: min(i, j), j: max(i, j), up: kind != 0, down: kind != 1}
}

// detour scores a move that breaks pins, and leaves the mended order in trial.
// A rising test brings along those it waits for, and the placer does the rest.
func (c *chain) detour(m move) (delta float64) {
	c.trial = append(c.trial[:0], c.order[:m.i]...)
	if m.up {
		c.hoist(c.order[m.j], m.i)
	}
	sinker := len(c.trial)
	m.down = m.down && !c.hoisted[c.order[m.i]]
	for _, t := range c.order[m.i : m.j+1] {
		if !c.hoisted[t] {
			c.trial = append(c.trial, t)
		}
		c.hoisted[t] = false
	}
	if m.down {
		c.trial = append(slices.Delete(c.trial, sinker, sinker+1), c.order[m.i])
	}
	c.trial = append(c.trial, c.order[m.j+1:]...)
	c.placer.Repair(c.trial)
	loss, head := c.Score(c.scratch, c.trial)
	work := int64(12*len(c.trial) + head*min(len(c.scratch), 50))
	c.scored, c.work, c.detours = c.scored+1, c.work+work, c.detours+work
	return c.AreaOf(loss) - c.area
}

func (c *chain) hoist(test int32, to int) {
	c.hoisted[test] = true
	for _, t := range c.before[test] {
		if int(c.position[t]) >= to && !c.hoisted[t] {
			c.hoist(t, to)
		}
	}
	c.trial = append(c.trial, test)
}
