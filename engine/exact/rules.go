package exact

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
	if s.loose(len(s.path)) {
		s.narrow(live)
		return s.byRatio(live)
	}
	// Before a fixed test, any test can serve to fill a position. But of two that
	// no pin names, one that adds no more for no less may as well be the later.
	clear(s.rivals)
	for t := range live.all() {
		if !s.Layout.Binds(t) {
			s.rivals.add(t)
		}
	}
	for t := range live.all() {
		if s.placer.Allows(t) && (s.Layout.Binds(t) || !s.dominated(t)) {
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

// dominated reports whether one of the rivals adds all that t adds, for no more.
// If so, t stops being a rival, so that one of two equal tests stays.
func (s *state) dominated(t int32) bool {
	for i, word := range s.rivals {
		for k := 0; k < len(s.adds[t]) && word != 0; k++ {
			word &= s.coverers[s.adds[t][k]][i]
		}
		for ; word != 0; word &= word - 1 {
			if rival := int32(i<<6 + bits.TrailingZeros64(word)); rival != t && s.Cost[rival] <= s.Cost[t] {
				s.rivals.remove(t)
				return true
			}
		}
	}
	s.work += 3 * len(s.rivals)
	return false
}

// narrow leaves to the tail each test that adds nothing, or is dominated by one that may run now.
// It spares the leaders, which a live test is pinned to follow.
func (s *state) narrow(live testSet) {
	clear(s.leaders)
	for _, pair := range s.Layout.Pairs() {
		if live.has(pair[1]) {
			s.leaders.add(pair[0])
		}
	}
	s.work += 2 * len(s.Layout.Pairs())
	clear(s.rivals)
	for t := range live.all() {
		if s.gain[t] > 0 && s.placer.Allows(t) {
			s.rivals.add(t)
		}
	}
	for t := range live.all() {
		if !s.leaders.has(t) && (s.gain[t] == 0 || s.dominated(t)) {
			live.remove(t)
		}
	}
}

// byRatio applies Smith's rule: in a best order, no test but a leader comes before
// one that, when its turn comes, adds more per unit of cost.
func (s *state) byRatio(live testSet) model.Order {
	clear(s.top)
	for t := range live.all() {
		if s.Cost[t] == 0 && s.placer.Allows(t) {
			return append(s.next, t)
		}
		ratio := s.gain[t] / s.Cost[t]
		if s.leaders.has(t) {
			ratio = math.Inf(1)
		}
		s.ratio[t] = ratio
		for _, class := range s.adds[t] {
			if top := &s.top[class]; ratio > top[0] {
				top[0], top[1] = ratio, top[0]
			} else if ratio > top[1] {
				top[1] = ratio
			}
		}
	}
	surest, least := int32(-1), 0.0
	for t := range live.all() {
		if s.ratio[t] > least && s.placer.Allows(t) {
			if ratio := s.sureRatio(t); ratio > least {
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

// sureRatio returns a ratio that t will still have when its turn comes. It is sure of the
// classes that it alone covers; so only tests of a higher ratio come before it; so it is
// sure of the classes that none of those cover; and so on.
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

// late reports whether the path, with t after it, would gain more than margin if t
// moved to an earlier position. No best order starts so.
func (s *state) late(t int32, margin float64) bool {
	if _, fixed := s.Layout.Position(t); fixed {
		return false
	}
	shared := s.shared[:len(s.path)+1] // what t would take over from each test
	clear(shared)
	for _, class := range s.Classes[t] {
		shared[max(0, s.first[class])] += s.weight[class]
	}
	s.work += 2*len(s.Classes[t]) + 3*len(s.path)
	gain, change, bound := s.gain[t], 0.0, s.Layout.Binds(t)
	for i, passed := range slices.Backward(s.path) {
		if _, fixed := s.Layout.Position(passed.test); fixed || bound && s.Layout.Binds(passed.test) {
			return false
		}
		gain += shared[i+1]
		if change += s.Cost[t]*passed.gain - passed.cost*gain; change < -margin {
			return true
		}
	}
	return false
}
