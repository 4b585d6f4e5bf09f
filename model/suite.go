// Package model holds suites, orders, pins and the metrics that score them.
// It does no I/O and no search.
package model

import (
	"iter"
	"slices"
)

// A Suite is a list of tests, in their original order, and what each covers.
// It is not changed once read, so goroutines may share it.
type Suite struct {
	Name  string
	Tests []Test
	// Requirements lists what is covered. Each is covered by at least one test.
	Requirements []Requirement
	// Unit is the singular noun for a requirement, such as "line" or "block".
	// Empty means "requirement".
	Unit string
	// Untimed says that the input had no times. Every test then takes 1 second.
	Untimed bool
	// Project is set when the suite was collected from a project.
	Project *Project
}

// A Test is one unit that a runner can put in order.
type Test struct {
	ID      string
	Seconds float64
	// Covers indexes the suite's requirements, in any order and without repeats.
	Covers []int32
	// Note is what went wrong when the test was measured, if anything.
	Note string
}

// A Requirement is something to cover: lines of a file where that is known,
// otherwise only a name.
type Requirement struct {
	Name          string
	File          string
	Line, EndLine int32
	// Column tells apart blocks that start on one line. Zero means unknown.
	Column int32
}

// An Order lists tests by their index in the suite.
type Order []int32

// Identity returns the original order of n tests.
func Identity(n int) Order {
	order := make(Order, n)
	for i := range order {
		order[i] = int32(i)
	}
	return order
}

// Whole reports whether the order holds each of n tests once.
func (o Order) Whole(n int) bool { return slices.Equal(slices.Sorted(slices.Values(o)), Identity(n)) }

// Permutations yields every order of n tests, in one slice that it reuses.
func Permutations(n int) iter.Seq[Order] {
	return func(yield func(Order) bool) {
		order := Identity(n)
		// permute tries each of the remaining tests at position i, and reports whether to go on.
		var permute func(i int) bool
		permute = func(i int) bool {
			if i == n {
				return yield(order)
			}
			for j := i; j < n; j++ {
				order[i], order[j] = order[j], order[i]
				if !permute(i + 1) {
					return false
				}
				order[i], order[j] = order[j], order[i]
			}
			return true
		}
		permute(0)
	}
}

// Noun returns the singular word for one of the suite's requirements.
func (s *Suite) Noun() string {
	if s.Unit == "" {
		return "requirement"
	}
	return s.Unit
}

// Seconds returns the time that the whole suite takes.
func (s *Suite) Seconds() (total float64) {
	for i := range s.Tests {
		total += s.Tests[i].Seconds
	}
	return total
}

// Index maps each test's id to its index.
func (s *Suite) Index() map[string]int32 {
	index := make(map[string]int32, len(s.Tests))
	for i := range s.Tests {
		index[s.Tests[i].ID] = int32(i)
	}
	return index
}

// IDs names the tests of an order.
func (s *Suite) IDs(order Order) []string {
	ids := make([]string, len(order))
	for i, t := range order {
		ids[i] = s.Tests[t].ID
	}
	return ids
}

// Fits reports whether a sum of times is within a budget, forgiving rounding: 0.1 s and 0.2 s fit in 0.3 s.
func Fits(elapsed, budget float64) bool { return elapsed <= budget*(1+1e-12) }
