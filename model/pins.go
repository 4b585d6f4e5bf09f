package model

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
)

// Pins are a person's decisions about an order, by test id.
type Pins struct {
	// First and Last list the tests that open and close the order, in running order.
	First, Last []string
	// At maps a position, counted from 1, to its test.
	At map[int]string
	// Before holds pairs whose first test runs somewhere before the second.
	Before [][2]string
}

// Len returns the number of pins.
func (p Pins) Len() int { return len(p.First) + len(p.Last) + len(p.At) + len(p.Before) }

// Equal reports whether both hold the same pins.
func (p Pins) Equal(q Pins) bool {
	return slices.Equal(p.First, q.First) && slices.Equal(p.Last, q.Last) &&
		maps.Equal(p.At, q.At) && slices.Equal(p.Before, q.Before)
}

// Clone returns a copy that shares nothing, with a map ready for use.
func (p Pins) Clone() Pins {
	q := Pins{slices.Clone(p.First), slices.Clone(p.Last), map[int]string{}, slices.Clone(p.Before)}
	maps.Copy(q.At, p.At)
	return q
}

// A rule is one pin in terms of a suite: test sits at position or, where
// position is none, runs before then.
type rule struct {
	test, then, position int32
	kind                 string
}

func (r rule) describe(s *Suite) string {
	id := s.Tests[r.test].ID
	switch r.kind {
	case "before":
		return fmt.Sprintf("%q before %q", id, s.Tests[r.then].ID)
	case "at":
		return fmt.Sprintf("%q at %d", id, r.position+1)
	}
	return fmt.Sprintf("%q %s (position %d)", id, r.kind, r.position+1)
}

// Resolve applies the pins to a suite. Pins on tests that the suite lacks are ignored,
// and those ids returned once each. It fails only if no order obeys the other pins,
// and then names a set of pins that clash, none of them needlessly.
func (p Pins) Resolve(s *Suite) (l *Layout, missing []string, err error) {
	n := len(s.Tests)
	if p.Len() == 0 {
		return unpinned(n), nil, nil
	}
	index, reported := p.index(s), map[string]bool{}
	find := func(ids ...string) (tests []int32) {
		for _, id := range ids {
			if t := index[id]; t != none {
				tests = append(tests, t)
			} else if !reported[id] {
				reported[id], missing = true, append(missing, id)
			}
		}
		return tests
	}
	rules := make([]rule, 0, p.Len())
	for i, t := range distinct(find(p.First...), n) {
		rules = append(rules, rule{test: t, position: int32(i), kind: "first"})
	}
	last := distinct(find(p.Last...), n)
	for i, t := range last {
		rules = append(rules, rule{test: t, position: int32(n - len(last) + i), kind: "last"})
	}
	for _, position := range slices.Sorted(maps.Keys(p.At)) {
		for _, t := range find(p.At[position]) {
			if position < 1 || position > n {
				return nil, missing, fmt.Errorf("the pin %q at %d is outside positions 1 to %d", p.At[position], position, n)
			}
			rules = append(rules, rule{test: t, position: int32(position - 1), kind: "at"})
		}
	}
	for _, pair := range p.Before {
		if tests := find(pair[:]...); len(tests) == 2 {
			rules = append(rules, rule{test: tests[0], then: tests[1], position: none, kind: "before"})
		}
	}
	if l = newLayout(n, rules); l == nil {
		return nil, missing, clash(s, rules)
	}
	return l, missing, nil
}

// index maps each id in the pins to its test, or to none.
func (p Pins) index(s *Suite) map[string]int32 {
	index := make(map[string]int32, p.Len())
	for _, id := range slices.AppendSeq(slices.Concat(p.First, p.Last), maps.Values(p.At)) {
		index[id] = none
	}
	for _, pair := range p.Before {
		index[pair[0]], index[pair[1]] = none, none
	}
	for t := range s.Tests {
		if id := s.Tests[t].ID; index[id] == none {
			index[id] = int32(t)
		}
	}
	return index
}

// distinct drops repeats: saying twice that a test goes first is one pin.
func distinct(tests []int32, n int) []int32 {
	seen := make([]bool, n)
	return slices.DeleteFunc(tests, func(t int32) bool {
		again := seen[t]
		seen[t] = true
		return again
	})
}

// clash explains rules that no order obeys. The last rule of the shortest prefix that
// fails is needed for the failure; it is set aside, and the search repeats before it.
func clash(s *Suite, rules []rule) error {
	const most = 8
	var needed []rule
	var names []string
	for {
		k := sort.Search(len(rules), func(k int) bool {
			return newLayout(len(s.Tests), slices.Concat(needed, rules[:k])) == nil
		})
		if k == 0 {
			break
		}
		if len(needed) == most {
			names = append(names, "and more")
			break
		}
		needed, rules = append(needed, rules[k-1]), rules[:k-1]
		names = slices.Insert(names, 0, needed[len(needed)-1].describe(s))
	}
	return fmt.Errorf("these pins clash: %s", strings.Join(names, ", "))
}
