package proof

import (
	"math"
	"math/bits"
	"slices"

	"frontload/model"
)

// choices returns the tests worth trying next, of which at least one begins a best way to go on.
// live holds the tests that the state before still had a use for; those that this one
// has none for are removed from it.
func (s *state) choices(live testSet) model.Order {
	s.measure(live)
	s.next = s.next[:0]
	if forced, ok := s.placer.Forced(); ok {
		return append(s.next, forced)
	}
	if s.noneFixedFrom(len(s.path)) {
		s.narrow(live)
		return s.byRatio(live)
	}
	// Before a fixed test, even a useless test may be needed to fill a position. But among
	// tests that no pin names, one that another dominates need never come before that other.
	clear(s.rivals)
	for t := range live.all() {
		if !s.Constraints.Binds(t) {
			s.rivals.add(t)
		}
	}
	for t := range live.all() {
		if s.placer.Allows(t) && (s.Constraints.Binds(t) || !s.dominated(t)) {
			s.next = append(s.next, t)
		}
	}
	return s.next
}

// measure finds what each live test would add.
func (s *state) measure(live testSet) {
	s.slab = s.slab[:0]
	for t := range live.all() {
		if s.placer.Placed(t) {
			live.remove(t)
			continue
		}
		from := len(s.slab)
		s.slab, s.gain[t] = s.appendUncovered(s.slab, t)
		s.adds[t] = s.slab[from:]
	}
}

// dominated reports whether one of the rivals adds all that t adds, at no more cost.
// If so, t stops being a rival, so that one of two equal tests stays.
func (s *state) dominated(t int32) bool {
	for i, word := range s.rivals {
		for k := 0; k < len(s.adds[t]) && word != 0; k++ {
			word &= s.coverers[s.adds[t][k]][i]
		}
		for ; word != 0; word &= word - 1 {
			rival := int32(i<<6 + bits.TrailingZeros64(word))
			if rival != t && s.Cost[rival] <= s.Cost[t] {
				s.rivals.remove(t)
				return true
			}
		}
	}
	s.work += 3 * len(s.rivals)
	return false
}

// narrow leaves to the tail each test that adds nothing, or is dominated by one that may run now.
// It spares the prerequisites, which a live test is pinned to follow.
func (s *state) narrow(live testSet) {
	clear(s.prerequisites)
	for _, pair := range s.Constraints.Pairs() {
		if live.has(pair[1]) {
			s.prerequisites.add(pair[0])
		}
	}
	s.work += 2 * len(s.Constraints.Pairs())
	clear(s.rivals)
	for t := range live.all() {
		if s.gain[t] > 0 && s.placer.Allows(t) {
			s.rivals.add(t)
		}
	}
	for t := range live.all() {
		if !s.prerequisites.has(t) && (s.gain[t] == 0 || s.dominated(t)) {
			live.remove(t)
		}
	}
}

// byRatio applies Smith's rule: in a best order, each test adds at least as much per unit of cost
// as the next one, unless it is there as a prerequisite. So a test cannot be next if another is sure to beat its ratio.
func (s *state) byRatio(live testSet) model.Order {
	clear(s.top)
	for t := range live.all() {
		if s.Cost[t] == 0 && s.placer.Allows(t) {
			return append(s.next, t)
		}
		ratio := s.gain[t] / s.Cost[t]
		if s.prerequisites.has(t) {
			ratio = math.Inf(1)
		}
		s.ratio[t] = ratio
		for _, class := range s.adds[t] {
			top := &s.top[class]
			if ratio > top[0] {
				top[0], top[1] = ratio, top[0]
			} else if ratio > top[1] {
				top[1] = ratio
			}
		}
	}
	surest, least := int32(-1), 0.0
	for t := range live.all() {
		if s.ratio[t] > least && s.placer.Allows(t) {
			ratio := s.sureRatio(t)
			if ratio > least {
				surest, least = t, ratio
			}
		}
	}
	for t := range live.all() {
		if t == surest || s.ratio[t] > least && s.placer.Allows(t) {
			s.next = append(s.next, t)
		}
	}
	return s.next
}

// sureRatio returns a ratio that t will still have when its turn comes. At first it counts only the classes that
// t alone covers. By Smith's rule, only tests with a higher ratio than that come before t, so t also keeps
// every class that none of those cover. That raises the ratio, and the argument repeats.
func (s *state) sureRatio(t int32) (sure float64) {
	for {
		var kept float64
		for _, class := range s.adds[t] {
			top := s.top[class]
			if top[0] <= sure || top[0] == s.ratio[t] && top[1] <= sure {
				kept += s.weight[class]
			}
		}
		if kept/s.Cost[t] <= sure {
			return sure
		}
		sure = kept / s.Cost[t]
	}
}

// betterEarlier reports whether the area of the path and then t would fall by more than margin
// if t moved to an earlier position. If so, no best order starts with that path and t.
func (s *state) betterEarlier(t int32, margin float64) bool {
	if s.Constraints.IsFixed(t) {
		return false
	}
	shared := s.shared[:len(s.path)+1] // what t would take over from each test
	clear(shared)
	for _, class := range s.Classes[t] {
		shared[max(0, s.first[class])] += s.weight[class]
	}
	s.work += 2*len(s.Classes[t]) + 3*len(s.path)
	gain, change, bound := s.gain[t], 0.0, s.Constraints.Binds(t)
	for i, passed := range slices.Backward(s.path) {
		if s.Constraints.IsFixed(passed.test) || bound && s.Constraints.Binds(passed.test) {
			return false
		}
		gain += shared[i+1]
		change += s.Cost[t]*passed.gain - passed.cost*gain
		if change < -margin {
			return true
		}
	}
	return false
}
