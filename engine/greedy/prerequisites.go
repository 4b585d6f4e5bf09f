package greedy

import (
	"slices"

	"frontload/model"
)

// prerequisites finds the tests that before pins make a test wait for. The zero value finds none.
type prerequisites struct {
	placer *model.Placer
	before map[int32][]int32
	// postponed holds, by test, the candidates that deserve another look once it is placed.
	postponed map[int32][]candidate
}

func newPrerequisites(placer *model.Placer) prerequisites {
	r := prerequisites{placer: placer, before: map[int32][]int32{}, postponed: map[int32][]candidate{}}
	for _, pair := range placer.Pairs() {
		r.before[pair[1]] = append(r.before[pair[1]], pair[0])
	}
	return r
}

// of returns the unplaced tests that a test waits for, nearest first. The list is not complete
// if it reaches a test that is fixed in place, or more tests than are worth bringing forward.
func (r *prerequisites) of(test int32) (tests []int32, complete bool) {
	const most = 64
	for i := 0; ; i++ {
		for _, t := range r.before[test] {
			if r.placer.Placed(t) || slices.Contains(tests, t) {
				continue
			}
			tests = append(tests, t)
			if r.placer.IsFixed(t) || len(tests) > most {
				return tests, false
			}
		}
		if i == len(tests) {
			return tests, true
		}
		test = tests[i]
	}
}

// postpone sets a candidate aside until any of some tests is placed.
func (r *prerequisites) postpone(c candidate, until []int32) {
	for _, t := range until {
		if !slices.ContainsFunc(r.postponed[t], func(other candidate) bool { return other.test == c.test }) {
			r.postponed[t] = append(r.postponed[t], c)
		}
	}
}
