package local

import (
	"context"
	"slices"

	"frontload/model"
)

// A Descent improves an order under risk, with no random choices. It takes each test in turn, from the front,
// to the best place for it nearby, and goes round again until no test moves.
type Descent struct {
	evaluator *deltaEvaluator
	next      int       // the slot whose test is tried next
	awake     []bool    // by test: whether a move has changed its surroundings since it was tried
	waiting   int       // how many are awake
	shared    []float64 // by position: how much its test and the one being tried lower each other's gain
}

// reach is how many places a test may move at once.
const reach = 48

// NewDescent returns a descent from an order that obeys the pins of p, which is a risk problem.
func NewDescent(p *model.Problem, start model.Order) *Descent {
	d := &Descent{
		evaluator: newDeltaEvaluator(p, start),
		awake:     make([]bool, p.Tests()),
		shared:    make([]float64, p.Tests()),
	}
	d.evaluator.work = 0
	d.wake(0, p.Tests()-1)
	return d
}

// Clone returns a descent that goes on exactly as this one would.
func (d *Descent) Clone() *Descent {
	twin := *d
	twin.evaluator = d.evaluator.clone()
	twin.awake = slices.Clone(d.awake)
	twin.shared = slices.Clone(d.shared)
	return &twin
}

// Bytes estimates the memory that a clone takes.
func (d *Descent) Bytes() int { return d.evaluator.bytes() + 9*len(d.awake) }

// Order returns the order as it stands, which the caller must not change or keep.
func (d *Descent) Order() model.Order { return d.evaluator.order }

// Work returns the work done so far, of which a unit is about a nanosecond.
func (d *Descent) Work() int64 { return d.evaluator.work }

// Evaluations counts the tests tried.
func (d *Descent) Evaluations() int64 { return d.evaluator.evaluations }

// Done reports whether no test can be improved.
func (d *Descent) Done() bool { return d.waiting == 0 }

// Run goes on until the work or the evaluations have reached the given totals, or ctx is cancelled.
func (d *Descent) Run(ctx context.Context, work, evaluations int64) {
	e := d.evaluator
	for !d.Done() && e.work < work && e.evaluations < evaluations && ctx.Err() == nil {
		position := e.slots[d.next]
		d.next = (d.next + 1) % len(e.slots)
		e.work += 10
		test := e.order[position]
		if !d.awake[test] {
			continue
		}
		d.awake[test] = false
		d.waiting--
		m, delta := d.bestMove(position)
		if e.fixed[position] < e.fixed[e.slots[len(e.slots)-1]] {
			m, delta = d.bestSwap(position, m, delta)
		}
		if delta < 0 {
			e.apply(m, delta)
			d.wake(m.i-reach/4, m.j+reach/4)
		}
	}
}

// wake marks the free tests between two positions as worth trying.
func (d *Descent) wake(from, to int) {
	e := d.evaluator
	for _, t := range e.order[max(from, 0):min(to+1, len(e.order))] {
		if !d.awake[t] && !e.Constraints.IsFixed(t) {
			d.awake[t] = true
			d.waiting++
		}
	}
}

// bestMove returns the best move of the test at a position. Its delta is 0 if none is better than staying.
//
// A move is a series of swaps of neighbours. Putting b before a adds cost(b) × gain(a) − cost(a) × gain(b)
// to the area, where each gain is what that test has when it is the earlier of the two.
func (d *Descent) bestMove(position int) (best move, bestDelta float64) {
	e := d.evaluator
	test := e.order[position]
	cost := e.Cost[test]
	from, to := max(0, position-reach), min(len(e.order)-1, position+reach)
	d.findShared(position, from, to)
	consider := func(m move, delta float64) {
		if delta < bestDelta && delta < -e.noise(m) && e.allows(m) {
			best, bestDelta = m, delta
		}
	}
	gain, delta := e.gain[test], 0.0
	for i := position - 1; i >= from && !e.Constraints.IsFixed(e.order[i]); i-- {
		other := e.order[i]
		gain += d.shared[i]
		delta += float64(cost*e.gain[other]) - float64(e.Cost[other]*gain)
		consider(move{i: i, j: position, up: true}, delta)
	}
	gain, delta = e.gain[test], 0
	for j := position + 1; j <= to && !e.Constraints.IsFixed(e.order[j]); j++ {
		other := e.order[j]
		delta += float64(e.Cost[other]*gain) - float64(cost*(e.gain[other]+d.shared[j]))
		gain -= d.shared[j]
		consider(move{i: position, j: j, down: true}, delta)
	}
	e.evaluations++
	e.work += 6 * int64(to-from)
	return best, bestDelta
}

// bestSwap returns the best swap of the test at a position with a later one, or the given move if that is better.
// Only a swap can take a test past one that is fixed in place.
func (d *Descent) bestSwap(position int, best move, bestDelta float64) (move, float64) {
	e := d.evaluator
	for j, delta := range e.swapsWithFirst(position) {
		m := move{i: position, j: j, up: true, down: true}
		if delta < bestDelta && delta < -e.noise(m) && !e.Constraints.IsFixed(e.order[j]) && e.allows(m) {
			best, bestDelta = m, delta
		}
	}
	e.work += 3*e.Pairs() + int64(rankCost*len(e.Weight)+10*len(e.order))
	return best, bestDelta
}

// findShared fills in shared between two positions, for the test at a position between them.
func (d *Descent) findShared(position, from, to int) {
	e := d.evaluator
	clears, classes := e.Clears(), e.Classes[e.order[position]]
	clear(d.shared[from : to+1])
	passed := 0
	for _, c := range classes {
		tests, weight := e.coverers[c], e.Weight[c]
		rank := e.rank(tests, position)
		for k := rank - 1; k >= 0 && int(e.position[tests[k]]) >= from; k-- {
			d.shared[e.position[tests[k]]] += float64(weight * (clears[k] - clears[k+1]))
			passed++
		}
		for k := rank + 1; k < len(tests) && int(e.position[tests[k]]) <= to; k++ {
			d.shared[e.position[tests[k]]] += float64(weight * (clears[k-1] - clears[k]))
			passed++
		}
	}
	e.work += int64(rankCost*len(classes) + 2*passed)
}
