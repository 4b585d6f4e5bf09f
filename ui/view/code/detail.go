package code

import (
	"cmp"
	"slices"

	"frontload/model"
)

// A subject is a place that the person is looking at, under one overview.
type subject struct {
	overview *overview
	place    model.Place
}

// A detail is what the headline and the pane of tests show of a subject.
// It is worked out in the background, and is immutable.
type detail struct {
	subject
	totals totals
	// tests lists those that cover the place, in running order.
	tests []coverer
}

// A coverer is a test, with how many of a place's requirements it covers, and is the first to cover.
type coverer struct{ test, covers, adds int32 }

func newDetail(of subject) *detail {
	s := of.overview
	return &detail{subject: of, totals: s.totalsOf(s.within(of.place)...), tests: s.testsOf(of.place)}
}

// testsOf returns the tests that cover a place, in running order. For one that has no requirements, such
// as a constant or a file of data, they are the tests that are known to use a change in its file.
func (r *reach) testsOf(place model.Place) (tests []coverer) {
	requirements := r.within(place)
	if len(requirements) == 0 {
		for _, test := range r.known.Plan.Users(place.Path) {
			tests = append(tests, coverer{test: test})
		}
		slices.SortFunc(tests, func(a, b coverer) int {
			return cmp.Compare(r.known.Position[a.test], r.known.Position[b.test])
		})
		return tests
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
