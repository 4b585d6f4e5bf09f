package code

import (
	"cmp"
	"slices"

	"frontload/model"
)

// A subject is a place that the person is looking at, under one survey.
type subject struct {
	survey *survey
	place  model.Place
}

// A detail is what the lower panes show of a subject. It is worked out in the background, and is immutable.
type detail struct {
	subject
	totals totals
	// tests lists those that cover the place, in running order.
	tests []coverer
	// now, before and rest count the place's requirements, the same before a weight changed, and all others.
	now, before, rest *histogram
}

// A coverer is a test, with how many of a place's requirements it covers, and is the first to cover.
type coverer struct{ test, covers, adds int32 }

func newDetail(of subject) *detail {
	s := of.survey
	inside := s.within(of.place)
	d := &detail{subject: of, totals: s.totalsOf(inside...), now: s.count(inside), tests: s.coverersOf(inside)}
	d.rest = new(*s.histogramOf(root))
	for bin, count := range d.now {
		d.rest[bin] -= count
	}
	if s.before != nil {
		d.before = s.before.count(inside)
	}
	return d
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

// reachedLast lists the code of a folder that the order is slowest to reach, with what a limit loses at the top.
// Requirements that follow each other in a file, and that one test reaches, share a row.
func (r *reach) reachedLast(folder int32) []row {
	const most = 300
	type run struct{ from, to int }
	requirements := r.of(folder)
	var runs []run
	for i, requirement := range requirements {
		previous := requirements[max(0, i-1)]
		if i == 0 || r.fileOf[previous] != r.fileOf[requirement] || r.first[previous] != r.first[requirement] {
			runs = append(runs, run{from: i})
		}
		runs[len(runs)-1].to = i + 1
	}
	lateness := func(of run) float64 {
		requirement := requirements[of.from]
		if r.lost != nil && r.lost[requirement] {
			return r.total + r.when(requirement)
		}
		return r.when(requirement)
	}
	slices.SortFunc(runs, func(a, b run) int {
		return cmp.Or(cmp.Compare(lateness(b), lateness(a)), cmp.Compare(a.from, b.from))
	})
	var rows []row
	for _, of := range runs[:min(most, len(runs))] {
		rows = append(rows, r.rowOf(requirements[of.from:of.to]))
	}
	return rows
}
