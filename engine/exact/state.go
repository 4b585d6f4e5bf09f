package exact

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"frontload/model"
)

// A testSet has a bit for each test.
type testSet []uint64

func newTestSet(tests int) testSet { return make(testSet, (tests+63)/64) }
func (s testSet) has(t int32) bool { return s[t>>6]>>(t&63)&1 != 0 }
func (s testSet) add(t int32)      { s[t>>6] |= 1 << (t & 63) }
func (s testSet) remove(t int32)   { s[t>>6] &^= 1 << (t & 63) }

// all yields the tests in rising order. The test just yielded may be removed.
func (s testSet) all() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(int32(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// A state is where a path, the start of the middle, leads. It knows which tests are worth
// trying next: each rule keeps at least one best way to go on, and they hold together.
type state struct {
	*core
	coverers []testSet // by class
	placer   *model.Placer
	work     int

	path  []stop
	trail []int32 // the classes that the path covers, in turn
	// first holds, by class, which test of the path covers it first, counting from 1.
	// It is 0 for a settled class, and negative for one that is uncovered.
	first []int32
	left  float64 // the weight uncovered

	// These are by test, and hold for live tests only.
	adds  [][]int32 // the uncovered classes
	gain  []float64
	ratio []float64

	// Scratch.
	slab            []int32
	leaders, rivals testSet
	top             [][2]float64 // by class: the two highest ratios of live tests that cover it
	shared          []float64    // indexed by the values of first
	next            model.Order
}

// A stop is one test of a path.
type stop struct {
	test       int32
	trail      int // the length of the trail before it
	cost, gain float64
}

func newState(c *core) *state {
	n, m := c.Tests(), len(c.weight)
	s := &state{
		core: c, coverers: make([]testSet, m), placer: c.Layout.NewPlacer(),
		first: make([]int32, m), top: make([][2]float64, m),
		adds: make([][]int32, n), gain: make([]float64, n), ratio: make([]float64, n),
		leaders: newTestSet(n), rivals: newTestSet(n), shared: make([]float64, n+1),
	}
	for class, w := range c.weight {
		s.coverers[class] = newTestSet(n)
		if s.left += w; w > 0 {
			s.first[class] = -1
		}
	}
	for _, t := range c.middle {
		for _, class := range c.Classes[t] {
			s.coverers[class].add(t)
		}
	}
	return s
}

// appendUncovered appends the classes that t would add, and returns their weight too.
func (s *state) appendUncovered(classes []int32, t int32) (_ []int32, gain float64) {
	from, first := len(classes), s.first
	end := from
	classes = slices.Grow(classes, len(s.Classes[t]))[:from+len(s.Classes[t])]
	for _, class := range s.Classes[t] {
		classes[end] = class
		end += int(uint32(first[class]) >> 31) // a branch here would be mispredicted half of the time
	}
	for _, class := range classes[from:end] {
		gain += s.weight[class]
	}
	s.work += 50 + len(s.Classes[t]) + 6*(end-from)
	return classes[:end], gain
}

// walk goes back to where the current path and another part, and on to the end of that one.
func (s *state) walk(path model.Order) {
	same := 0
	for same < min(len(path), len(s.path)) && path[same] == s.path[same].test {
		same++
	}
	for ; len(s.path) > same; s.path = s.path[:len(s.path)-1] {
		last := s.path[len(s.path)-1]
		for _, class := range s.trail[last.trail:] {
			s.first[class] = -1
		}
		s.trail, s.left = s.trail[:last.trail], s.left+last.gain
	}
	for _, t := range path[same:] {
		next := stop{test: t, trail: len(s.trail), cost: s.Cost[t]}
		s.trail, next.gain = s.appendUncovered(s.trail, t)
		s.path, s.left = append(s.path, next), s.left-next.gain
		for _, class := range s.trail[next.trail:] {
			s.first[class] = int32(len(s.path))
		}
	}
	s.placer.Reset()
	for _, tests := range []model.Order{s.opening, path} {
		for _, t := range tests {
			s.placer.Place(t)
		}
		s.work += 10 * len(tests)
	}
}

// loose reports whether no test is fixed at or after a position in the middle.
func (s *state) loose(position int) bool { return len(s.opening)+position >= s.rigid }

// choices returns the tests worth trying next. live holds the tests that the state before
// still had a use for; those that this one has none for are removed from it.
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
