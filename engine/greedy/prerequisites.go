package greedy

import "slices"

// prerequisites finds the tests that before pins make a test wait for.
type prerequisites struct {
	builder *Builder
	before  map[int32][]int32
	// postponed holds, for each test, a candidate or more whose prerequisites get cheaper when it is placed.
	postponed map[int32][]candidate
	found     []int32 // by the last call of of
}

// newPrerequisites returns nil if there are no before pins.
func newPrerequisites(b *Builder) *prerequisites {
	if len(b.Pairs()) == 0 {
		return nil
	}
	r := &prerequisites{builder: b, before: map[int32][]int32{}, postponed: map[int32][]candidate{}}
	for _, pair := range b.Pairs() {
		r.before[pair[1]] = append(r.before[pair[1]], pair[0])
	}
	return r
}

// of returns one unplaced prerequisite of a test that may be placed now, and the gain and the cost of them all.
// It fails if there is no such test, if one is fixed in place, or if there are too many to be worth adding up.
func (r *prerequisites) of(test int32, costs []float64) (next int32, gain, cost float64, ok bool) {
	const most = 64
	b := r.builder
	r.found = append(r.found[:0], test)
	for i := 0; i < len(r.found); i++ {
		for _, t := range r.before[r.found[i]] {
			if b.Placed(t) || slices.Contains(r.found, t) {
				continue
			}
			_, fixed := b.Position(t)
			if fixed || len(r.found) > most {
				return 0, 0, 0, false
			}
			r.found = append(r.found, t)
			gain += b.gain(t)
			cost += costs[t]
			if !ok && b.Allows(t) {
				next, ok = t, true
			}
		}
	}
	return next, gain, cost, ok
}

// postpone notes that a candidate waits for the tests that of has just found.
func (r *prerequisites) postpone(c candidate) {
	for _, t := range r.found[1:] {
		if !slices.ContainsFunc(r.postponed[t], func(other candidate) bool { return other.test == c.test }) {
			r.postponed[t] = append(r.postponed[t], c)
		}
	}
}

// postponedBy returns the candidates that deserve another look once a test is placed.
func (r *prerequisites) postponedBy(test int32) []candidate { return r.postponed[test] }
