package code

import "frontload/model"

// A subject is a place that the person is looking at, under one survey.
type subject struct {
	survey *survey
	place  model.Place
}

// A detail is what the headline and the pane of tests show of a subject. It is worked out in the background, and is immutable.
type detail struct {
	subject
	totals totals
	// tests lists those that cover the place, in running order.
	tests []coverer
}

// A coverer is a test, with how many of a place's requirements it covers, and is the first to cover.
type coverer struct{ test, covers, adds int32 }

func newDetail(of subject) *detail {
	s := of.survey
	inside := s.within(of.place)
	return &detail{subject: of, totals: s.totalsOf(inside...), tests: s.coverersOf(inside)}
}

// coverersOf returns the tests that cover any of some requirements, in running order.
func (r *reach) coverersOf(requirements []int32) (tests []coverer) {
	if len(requirements) == 0 {
		return nil
	}
	wanted := make([]bool, len(r.first))
	for _, requirement := range requirements {
		wanted[requirement] = true
	}
	for _, test := range r.known.Order {
		c := coverer{test: test}
		for _, requirement := range r.suite.Tests[test].Covers {
			if !wanted[requirement] {
				continue
			}
			c.covers++
			if r.first[requirement] == test {
				c.adds++
			}
		}
		if c.covers > 0 {
			tests = append(tests, c)
		}
	}
	return tests
}
