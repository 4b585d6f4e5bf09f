// Package local improves an order by small moves: hill climbing, simulated annealing,
// the Improver behind auto, and random search as their control.
package local

import (
	"slices"
	"sort"

	"frontload/engine"
	"frontload/model"
)

// A move changes the order between positions i < j. Up brings the test at j to i,
// down sends the test at i to j, and the two together are a swap.
type move struct {
	i, j     int
	up, down bool
}

// A walk is an order that obeys the pins, with the tables that score a move
// from the one or two tests it moves, however long the order is.
type walk struct {
	*model.Problem
	order model.Order
	area  float64
	// work counts the table entries read or written, as a clock that repeats exactly.
	work int64

	position []int32   // by test
	gain     []int32   // by test: the requirements that it is the first to cover
	start    []float64 // by position: the cost spent before it
	left     []int32   // by position: the requirements not covered before it
	first    []int32   // by class: the earliest test that covers it
	second   []memo    // by class: the position of the next
	version  int64     // of the order
	raised   []int64   // by class: the last evaluation whose rising test covers it
	scored   int64     // evaluations
	coverers [][]int32

	placer        *model.Placer
	before, after [][]int32 // by test: the other ends of its before pins
	fixed         []int32   // by position: how many fixed tests precede it
	slots         []int     // the positions that are not fixed
}

type memo struct {
	version  int64
	position int32
}

func newWalk(p *model.Problem, order model.Order) *walk {
	n, classes := p.Tests(), len(p.Weights)
	w := &walk{
		order: slices.Clone(order), position: make([]int32, n), gain: make([]int32, n),
		start: make([]float64, n+1), left: make([]int32, n+1),
		first: make([]int32, classes), second: make([]memo, classes), raised: make([]int64, classes),
		coverers: Coverers(p, model.Identity(n)),
	}
	w.pin(p)
	return w
}

// pin takes on p's pins, and goes to the nearest order that obeys them.
func (w *walk) pin(p *model.Problem) {
	if p == w.Problem {
		return
	}
	n := p.Tests()
	w.Problem, w.placer = p, p.Layout.NewPlacer()
	w.load(p.Layout.Repaired(w.order))
	w.before, w.after, w.fixed, w.slots = make([][]int32, n), make([][]int32, n), make([]int32, n+1), nil
	for _, pair := range p.Layout.Pairs() {
		a, b := pair[0], pair[1]
		w.after[a], w.before[b] = append(w.after[a], b), append(w.before[b], a)
	}
	for i, t := range w.order {
		if _, fixed := p.Layout.Position(t); !fixed {
			w.slots = append(w.slots, i)
		}
		w.fixed[i+1] = int32(i + 1 - len(w.slots))
	}
}

// load goes to an order that obeys the pins.
func (w *walk) load(order model.Order) {
	copy(w.order, order)
	w.work += int64(owners(w.Problem, order, w.first, w.gain))
	w.left[0] = int32(w.Requirements)
	w.index(0, len(order)-1)
	w.recount()
}

// recount rids the area of the rounding errors that moves leave. It is the sum that Problem.Score makes.
func (w *walk) recount() {
	w.area = 0
	for i := 0; w.left[i] > 0; i++ {
		w.area += float64(float64(w.left[i]) * w.Cost[w.order[i]])
	}
	w.work += int64(len(w.order))
}

// owners finds the first test of order to cover each class, or -1, and adds up
// each test's gain. It returns the number of entries read.
func owners(p *model.Problem, order model.Order, first, gain []int32) (work int) {
	clear(gain)
	for c := range first {
		first[c] = -1
	}
	for i, left := 0, len(first); i < len(order) && left > 0; i++ {
		t := order[i]
		for _, c := range p.Classes[t] {
			if first[c] < 0 {
				first[c] = t
				gain[t] += p.Weights[c]
				left--
			}
		}
		work += len(p.Classes[t])
	}
	return work + len(first)
}

// index brings the tables up to date for positions i to j.
func (w *walk) index(i, j int) {
	w.version++
	w.work += 2 * int64(j-i)
	for ; i <= j; i++ {
		t := w.order[i]
		w.position[t], w.start[i+1], w.left[i+1] = int32(i), w.start[i]+w.Cost[t], w.left[i]-w.gain[t]
	}
}

// head returns the number of slots that matter: the order of the free tests after them does not.
func (w *walk) head() int {
	end := w.left[w.slots[len(w.slots)-1]+1]
	return sort.Search(len(w.slots), func(k int) bool { return w.left[w.slots[k]] == end })
}

// next returns the position of the second test to cover a class, or the length of the order.
func (w *walk) next(class int32) int {
	m := &w.second[class]
	if m.version != w.version {
		next, first := int32(len(w.order)), w.first[class]
		for _, t := range w.coverers[class] {
			if t != first {
				next = min(next, w.position[t])
			}
		}
		w.work += int64(len(w.coverers[class]))
		*m = memo{w.version, next}
	}
	return int(m.position)
}

// allows reports whether a move between two slots keeps the pins.
func (w *walk) allows(m move) bool {
	return w.Layout.Empty() || (m.up == m.down || w.fixed[m.i] == w.fixed[m.j]) &&
		!(m.up && slices.ContainsFunc(w.before[w.order[m.j]], func(t int32) bool { return int(w.position[t]) >= m.i })) &&
		!(m.down && slices.ContainsFunc(w.after[w.order[m.i]], func(t int32) bool { return int(w.position[t]) <= m.j }))
}

// delta returns what a move would add to the area. Products are converted so that
// no processor fuses them, which would change the run.
func (w *walk) delta(m move) float64 {
	const overhead = 40
	w.scored++
	w.work += overhead
	// The tests at from to to stay in order, and end later by shift.
	riser, sinker, from, to, shift := w.order[m.j], w.order[m.i], m.i, m.j, 0.0
	if m.up {
		to, shift = to-1, shift+w.Cost[riser]
	}
	if m.down {
		from, shift = from+1, shift-w.Cost[sinker]
	}
	ends := func(position int) float64 {
		if position >= from && position <= to {
			return w.start[position+1] + shift
		}
		return w.start[position+1]
	}
	delta := float64(shift * float64(w.left[from]-w.left[to+1]))
	if m.up {
		end := w.start[m.i] + w.Cost[riser]
		for _, c := range w.Classes[riser] {
			if position := int(w.position[w.first[c]]); position >= m.i {
				w.raised[c] = w.scored
				delta += float64(float64(w.Weights[c]) * (end - ends(position)))
			}
		}
		w.work += int64(len(w.Classes[riser]))
	}
	if m.down && w.gain[sinker] > 0 {
		for _, c := range w.Classes[sinker] {
			if w.first[c] == sinker && w.raised[c] != w.scored {
				end := w.start[m.j+1]
				if next := w.next(c); next <= to {
					end = ends(next)
				}
				delta += float64(float64(w.Weights[c]) * (end - w.start[m.i+1]))
			}
		}
		w.work += int64(len(w.Classes[sinker]))
	}
	return delta
}

// noise bounds the rounding error in a move's delta.
func (w *walk) noise(m move) float64 {
	return 1e-13 * float64(w.left[m.i]) * w.start[m.j+1]
}

// apply makes a move whose delta is known.
func (w *walk) apply(m move, delta float64) {
	riser, sinker := w.order[m.j], w.order[m.i]
	give := func(c, t int32) {
		w.gain[w.first[c]] -= w.Weights[c]
		w.gain[t] += w.Weights[c]
		w.first[c] = t
	}
	if m.down {
		for _, c := range w.Classes[sinker] {
			if w.first[c] == sinker && w.next(c) <= m.j {
				give(c, w.order[w.next(c)])
			}
		}
	}
	if m.up {
		for _, c := range w.Classes[riser] {
			if int(w.position[w.first[c]]) >= m.i {
				give(c, riser)
			}
		}
	}
	w.work += int64(len(w.Classes[riser]) + len(w.Classes[sinker]))
	switch window := w.order[m.i : m.j+1]; {
	case !m.down:
		copy(window[1:], window)
		window[0] = riser
	case !m.up:
		copy(window, window[1:])
		window[len(window)-1] = sinker
	default:
		window[0], window[len(window)-1] = riser, sinker
	}
	w.index(m.i, m.j)
	w.area += delta
}

// offer hands the order to progress if it is the best so far.
func (w *walk) offer(progress *engine.Progress) {
	if progress.Best == nil || engine.Better(w.LossOf(w.area), progress.Loss) {
		w.recount()
		progress.Offer(w.order, w.LossOf(w.area))
	}
}
