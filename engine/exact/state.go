package exact

import (
	"slices"

	"frontload/model"
)

// A state is what is left to cover after a path, which is how an order's middle starts.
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
