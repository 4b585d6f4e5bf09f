package proof

import (
	"slices"

	"frontload/model"
)

// A state is what is left to cover after a path: the first tests of an order's middle.
type state struct {
	*reducedProblem
	coverers []testSet // by class
	placer   *model.Placer
	work     int

	path  []pathStep
	trail []int32 // the classes that the path covers, in turn
	// first holds, by class, which test of the path covers it first, counting from 1.
	// It is 0 for a settled class, and negative for one that is uncovered.
	first []int32
	left  float64 // the weight uncovered

	// These are by test, and hold for the live tests only: those that may still be of use.
	adds  [][]int32 // the uncovered classes
	gain  []float64
	ratio []float64

	// Scratch.
	slab                  []int32
	prerequisites, rivals testSet
	top                   [][2]float64 // by class: the two highest ratios of live tests that cover it
	shared                []float64    // indexed by the values of first
	next                  model.Order
}

// A pathStep is one test of a path.
type pathStep struct {
	test       int32
	trail      int // the length of the trail before it
	cost, gain float64
}

func newState(c *reducedProblem) *state {
	n, m := c.Tests(), len(c.weight)
	s := &state{reducedProblem: c, coverers: make([]testSet, m), first: make([]int32, m)}
	s.makeScratch()
	for class, w := range c.weight {
		s.coverers[class] = newTestSet(n)
		s.left += w
		if w > 0 {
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

// goTo makes path the current one. It undoes only the steps that the two do not share.
func (s *state) goTo(path model.Order) {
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
		next := pathStep{test: t, trail: len(s.trail), cost: s.Cost[t]}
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

// clone returns a state that shares only what never changes.
func (s *state) clone() *state {
	twin := *s
	twin.path = slices.Clone(s.path)
	twin.trail = slices.Clone(s.trail)
	twin.first = slices.Clone(s.first)
	twin.makeScratch()
	return &twin
}

func (s *state) makeScratch() {
	n := s.Tests()
	s.placer = s.Constraints.NewPlacer()
	s.adds, s.gain, s.ratio = make([][]int32, n), make([]float64, n), make([]float64, n)
	s.prerequisites, s.rivals = newTestSet(n), newTestSet(n)
	s.top, s.shared = make([][2]float64, len(s.weight)), make([]float64, n+1)
	s.slab, s.next = nil, nil
}
