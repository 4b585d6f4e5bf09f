package proof

import (
	"math"
	"slices"
)

// A relaxation bounds the area from below. It is the dual of the time-indexed linear program.
//
// Give each class any deadline. A class that is covered at time C adds weight × C to the area,
// which is at least weight × deadline less a refund for being early. Let a test's earnings at C
// be the refunds of all its classes, were it to end at C. They are convex in C, so they are no more
// than the area, over the time that the test runs, under the curve
//
//	μ(t) = the most that any test earns per unit of cost by ending at t + cost/2.
//
// Tests run one at a time, so all refunds together are no more than the whole area under μ, and
//
//	area ≥ Σ weight × deadline − ∫μ
//
// for every order. Better deadlines only make the bound tighter. It is concave in them,
// so a relaxation climbs it by subgradient steps, scaled as in Adam (Kingma and Ba).
type relaxation struct {
	*reducedProblem
	// best is the highest bound so far, with the deadlines and the curve that prove it.
	best certificate

	certificate
	ranked  []uint64 // the pending classes, in the low halves, by falling deadline
	earning []line   // by test
	lines   []line
	covered []float64 // by class
	moments []struct{ mean, square float64 }
	climbs  int
	// stride is the share of itself by which a deadline moves in a step. It starts at longest, and never exceeds it.
	stride, longest float64
	checked         float64 // the best bound when stalled last looked
}

// A certificate proves a bound on the area of the middle.
type certificate struct {
	area     float64
	deadline []float32 // by class
	curve    envelope
}

// newRelaxation starts from some deadlines, which it keeps.
func newRelaxation(c *reducedProblem, deadline []float32) *relaxation {
	m := len(deadline)
	r := &relaxation{
		reducedProblem: c,
		certificate:    certificate{deadline: deadline},
		best:           certificate{0, make([]float32, m), envelope{{}}},
		earning:        make([]line, c.Tests()),
		covered:        make([]float64, m),
		moments:        make([]struct{ mean, square float64 }, m),
		longest:        min(0.03, 20/float64(len(c.pending))), // the more classes, the closer their deadlines
	}
	r.stride = r.longest
	for _, class := range c.pending {
		r.ranked = append(r.ranked, uint64(class))
	}
	return r
}

func (r *relaxation) clone() *relaxation {
	twin := *r
	twin.best = r.best.clone()
	twin.certificate = r.certificate.clone()
	twin.ranked = slices.Clone(r.ranked)
	twin.moments = slices.Clone(r.moments)
	twin.earning, twin.covered, twin.lines = make([]line, len(r.earning)), make([]float64, len(r.covered)), nil
	return &twin
}

func (c certificate) clone() certificate {
	return certificate{c.area, slices.Clone(c.deadline), slices.Clone(c.curve)}
}

// converged reports whether the steps have become too short to matter.
func (r *relaxation) converged() bool { return r.stride < r.longest/1e4 }

// stalled reports, now and then, whether the bound has all but stopped closing in on a goal.
func (r *relaxation) stalled(goal float64) bool {
	if r.climbs%100 != 0 {
		return false
	}
	gained := r.best.area - r.checked
	r.checked = r.best.area
	return r.stride < r.longest/4 && gained < 0.12*(goal-r.best.area)
}

// climb works out the bound for the current deadlines, and moves them. It returns the work done.
func (r *relaxation) climb() (work int) {
	before := r.area
	work = r.evaluate()
	if r.area > r.best.area {
		r.best = certificate{r.area, append(r.best.deadline[:0], r.deadline...), append(r.best.curve[:0], r.curve...)}
	}
	if r.area > before {
		r.stride *= 1.02
	} else {
		r.stride *= 0.97
	}
	r.climbs++
	r.stride = min(r.stride, r.longest*math.Pow(350/float64(r.climbs), 2)) // so that it does converge
	work += r.cover()
	const inertia = 0.95
	for _, class := range r.pending {
		m, slope := &r.moments[class], 1-r.covered[class]
		m.mean += (1 - inertia) * (slope - m.mean)
		m.square += (slope*slope - m.square) / float64(r.climbs)
		r.deadline[class] *= float32(max(0.5, 1+r.stride*m.mean/(0.1+math.Sqrt(m.square))))
	}
	return work + 1000 + 35*len(r.pending)
}

// evaluate traces μ. A test's earnings are the highest of its lines, one for each of its classes
// together with those of later deadline.
func (r *relaxation) evaluate() (work int) {
	for i, key := range r.ranked {
		r.ranked[i] = uint64(^math.Float32bits(r.deadline[uint32(key)]))<<32 | key&math.MaxUint32
	}
	slices.Sort(r.ranked)
	clear(r.earning)
	var sieve sieve
	var promised float64
	lines, costs, earning := r.lines[:0], r.Cost, r.earning
	for _, key := range r.ranked {
		class := uint32(key)
		weight, deadline := r.weight[class], float64(r.deadline[class])
		promised += weight * deadline
		for _, t := range r.covering[class] {
			if costs[t] >= deadline {
				break // this test and the dearer ones cannot end early
			}
			l, slope := &earning[t], weight/costs[t]
			l.slope += slope
			l.height += slope*deadline - weight/2
			if sieve.admits(*l) {
				lines = append(lines, line{l.height, l.slope, t, r.deadline[class]})
			}
			work += 2
		}
	}
	r.lines, r.curve = lines, r.curve.trace(lines)
	r.area = promised*(1-rounding) - r.curve[0].beyond
	return work + 18*len(lines)
}

// cover runs the test of each piece of μ for as long as the piece lasts, and counts how
// many times that covers each class before its deadline. The bound is highest when that is once.
func (r *relaxation) cover() (work int) {
	clear(r.covered)
	for i, next := range r.curve[1:] {
		p := r.curve[i]
		runs := (next.from - p.from) / r.Cost[p.test]
		for _, class := range r.Classes[p.test] {
			if r.deadline[class] >= p.least {
				r.covered[class] += runs
			}
		}
		work += len(r.Classes[p.test])
	}
	return work
}
