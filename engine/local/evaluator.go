// Package local improves an order by small moves: hill climbing, simulated annealing,
// the local search behind auto, and random search as their control.
//
// Throughout, a product is converted to float64 before it is added to anything. That stops
// some processors from fusing the two operations, which would round differently and change a run.
package local

import (
	"slices"
	"sort"

	"frontload/engine"
	"frontload/model"
)

// A move changes the order between positions i < j. Up brings the test at j, the riser, to i.
// Down sends the test at i, the sinker, to j. The two together are a swap.
type move struct {
	i, j     int
	up, down bool
}

// A deltaEvaluator holds an order that obeys the pins, with the tables that score a move
// from the one or two tests that it moves, however long the order is.
type deltaEvaluator struct {
	*model.Problem
	order model.Order
	area  float64
	// work counts the table entries read or written, as a clock that repeats exactly.
	work        int64
	evaluations int64

	position []int32   // by test
	gain     []float64 // by test
	start    []float64 // by position: the cost spent before it
	left     []float64 // by position: the weight not yet gained before it
	first    []int32   // by class: the earliest test that covers it
	// coverers holds each class's tests: in running order under risk, and otherwise in a fixed one.
	coverers [][]int32
	// risen holds, by class, the last evaluation whose riser covers it.
	risen []int64

	// These are for CE alone.
	second  []cachedPosition // by class: where the next test that covers it is
	version int64            // of the order

	placer        *model.Placer
	before, after [][]int32 // by test: the other ends of its before pins
	fixed         []int32   // by position: how many fixed tests precede it
	slots         []int     // the positions that are not fixed
}

type cachedPosition struct {
	version  int64
	position int32
}

func newDeltaEvaluator(p *model.Problem, order model.Order) *deltaEvaluator {
	n, classes := p.Tests(), len(p.Weight)
	e := &deltaEvaluator{
		order:    slices.Clone(order),
		position: make([]int32, n),
		gain:     make([]float64, n),
		start:    make([]float64, n+1),
		left:     make([]float64, n+1),
		first:    make([]int32, classes),
		coverers: Coverers(p, model.Identity(n)),
		risen:    make([]int64, classes),
	}
	if !p.Risk {
		e.second = make([]cachedPosition, classes)
	}
	e.pin(p)
	return e
}

// clone returns a copy that shares only what never changes.
func (e *deltaEvaluator) clone() *deltaEvaluator {
	twin := *e
	twin.order = slices.Clone(e.order)
	twin.position = slices.Clone(e.position)
	twin.gain = slices.Clone(e.gain)
	twin.start = slices.Clone(e.start)
	twin.left = slices.Clone(e.left)
	twin.first = slices.Clone(e.first)
	twin.risen = slices.Clone(e.risen)
	twin.second = slices.Clone(e.second)
	twin.placer = e.Constraints.NewPlacer()
	if e.Risk {
		twin.coverers = Coverers(e.Problem, e.order)
	}
	return &twin
}

// bytes estimates the memory that a clone takes.
func (e *deltaEvaluator) bytes() int {
	size := 48*e.Tests() + 28*len(e.Weight)
	if e.Risk {
		size += 4 * int(e.Pairs())
	}
	return size
}

// pin takes on p's pins, and goes to the nearest order that obeys them.
func (e *deltaEvaluator) pin(p *model.Problem) {
	if p == e.Problem {
		return
	}
	n := p.Tests()
	e.Problem = p
	e.placer = p.Constraints.NewPlacer()
	e.load(p.Constraints.Repaired(e.order))

	e.before, e.after = make([][]int32, n), make([][]int32, n)
	for _, pair := range p.Constraints.Pairs() {
		a, b := pair[0], pair[1]
		e.after[a] = append(e.after[a], b)
		e.before[b] = append(e.before[b], a)
	}
	e.fixed, e.slots = make([]int32, n+1), nil
	for i, t := range e.order {
		if !p.Constraints.IsFixed(t) {
			e.slots = append(e.slots, i)
		}
		e.fixed[i+1] = int32(i + 1 - len(e.slots))
	}
}

// load goes to an order that obeys the pins.
func (e *deltaEvaluator) load(order model.Order) {
	copy(e.order, order)
	if e.Risk {
		e.loadRisk()
	} else {
		e.work += int64(firstCoverers(e.Problem, order, e.first, e.gain))
	}
	e.left[0] = e.TotalGain
	e.index(0, len(order)-1)
	e.recount()
}

// index brings the tables up to date for positions i to j.
func (e *deltaEvaluator) index(i, j int) {
	e.version++
	e.work += 2 * int64(j-i)
	for ; i <= j; i++ {
		t := e.order[i]
		e.position[t] = int32(i)
		e.start[i+1] = e.start[i] + e.Cost[t]
		e.left[i+1] = e.left[i] - e.gain[t]
	}
}

// recount rids the area of the rounding errors that moves leave. It makes the same sum as Problem.Score.
func (e *deltaEvaluator) recount() {
	e.area = 0
	e.work += int64(len(e.order))
	if e.Risk {
		for i, t := range e.order {
			e.area += float64(e.gain[t] * e.start[i+1])
		}
		return
	}
	for i := 0; e.left[i] > 0; i++ {
		e.area += float64(e.left[i] * e.Cost[e.order[i]])
	}
}

// head returns the number of slots that matter: the order of the free tests after them does not.
func (e *deltaEvaluator) head() int {
	if e.Risk {
		return len(e.slots)
	}
	end := e.left[e.slots[len(e.slots)-1]+1]
	return sort.Search(len(e.slots), func(k int) bool { return e.left[e.slots[k]] == end })
}

// allows reports whether a move between two slots keeps the pins.
func (e *deltaEvaluator) allows(m move) bool {
	if e.Constraints.Empty() {
		return true
	}
	if m.up != m.down && e.fixed[m.i] != e.fixed[m.j] {
		return false // it would shift a fixed test
	}
	if m.up && slices.ContainsFunc(e.before[e.order[m.j]], func(t int32) bool { return int(e.position[t]) >= m.i }) {
		return false
	}
	return !m.down || !slices.ContainsFunc(e.after[e.order[m.i]], func(t int32) bool { return int(e.position[t]) <= m.j })
}

// A window is the tests that a move passes: they stay in order, and end later by shift.
type window struct {
	from, to int
	shift    float64
}

// delta returns what a move would add to the area.
func (e *deltaEvaluator) delta(m move) float64 {
	const overhead = 40
	e.evaluations++
	e.work += overhead
	w := window{from: m.i, to: m.j}
	if m.up {
		w.to--
		w.shift += e.Cost[e.order[m.j]]
	}
	if m.down {
		w.from++
		w.shift -= e.Cost[e.order[m.i]]
	}
	shifted := float64(w.shift * (e.left[w.from] - e.left[w.to+1]))
	if e.Risk {
		return e.deltaRisk(m, w, shifted)
	}
	return e.deltaCE(m, w, shifted)
}

// noise bounds the rounding error in a move's delta.
func (e *deltaEvaluator) noise(m move) float64 {
	if e.Risk {
		return 1e-13 * e.TotalGain * e.start[m.j+1]
	}
	return 1e-13 * e.left[m.i] * e.start[m.j+1]
}

// apply makes a move whose delta is known.
func (e *deltaEvaluator) apply(m move, delta float64) {
	if e.Risk {
		e.applyRisk(m)
	} else {
		e.applyCE(m)
	}
	m.rearrange(e.order)
	e.index(m.i, m.j)
	e.area += delta
}

func (m move) rearrange(order model.Order) {
	riser, sinker, part := order[m.j], order[m.i], order[m.i:m.j+1]
	switch {
	case !m.down:
		copy(part[1:], part)
		part[0] = riser
	case !m.up:
		copy(part, part[1:])
		part[len(part)-1] = sinker
	default:
		part[0], part[len(part)-1] = riser, sinker
	}
}

// offer hands the order to progress if it is the best so far.
func (e *deltaEvaluator) offer(progress *engine.Progress) {
	if progress.Best == nil || engine.Better(e.LossOf(e.area), progress.Loss) {
		e.recount()
		progress.Offer(e.order, e.LossOf(e.area))
	}
}
