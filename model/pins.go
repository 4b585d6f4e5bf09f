package model

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
)

// Pins are a person's judgement: where tests go in the order, and how much code matters.
type Pins struct {
	// First and Last list the ids of the tests that open and close the order, in running order.
	First, Last []string
	// At maps a position, counted from 1, to its test.
	At map[int]string
	// Before holds pairs whose first test runs somewhere before the second.
	Before [][2]string
	// Patterns add tests to First and Last. They are in running order.
	Patterns []Pattern
	// Weights change what an order is worth, and not which orders are allowed.
	Weights Weights
}

// Len returns the number of pins, patterns and weights.
func (p Pins) Len() int {
	return len(p.First) + len(p.Last) + len(p.At) + len(p.Before) + len(p.Patterns) + len(p.Weights)
}

// Equal reports whether both hold the same pins and weights.
func (p Pins) Equal(q Pins) bool { return p.SamePlaces(q) && maps.Equal(p.Weights, q.Weights) }

// SamePlaces reports whether both hold the same pins, whatever their weights.
func (p Pins) SamePlaces(q Pins) bool {
	return slices.Equal(p.First, q.First) && slices.Equal(p.Last, q.Last) && maps.Equal(p.At, q.At) &&
		slices.Equal(p.Before, q.Before) && slices.Equal(p.Patterns, q.Patterns)
}

// Clone returns a copy that shares nothing, with At ready for use.
func (p Pins) Clone() Pins {
	q := Pins{
		First:    slices.Clone(p.First),
		Last:     slices.Clone(p.Last),
		At:       map[int]string{},
		Before:   slices.Clone(p.Before),
		Patterns: slices.Clone(p.Patterns),
		Weights:  maps.Clone(p.Weights),
	}
	maps.Copy(q.At, p.At)
	return q
}

// positioned lists the ids that are pinned first, last or at a position.
func (p Pins) positioned() []string {
	return slices.AppendSeq(slices.Concat(p.First, p.Last), maps.Values(p.At))
}

// A rule is one pin in terms of a suite: test sits at position or, where position is none, runs before then.
type rule struct {
	test, then, position int32
	kind                 ruleKind
}

type ruleKind uint8

const (
	pinnedFirst ruleKind = iota
	pinnedLast
	pinnedAt
	pinnedBefore
)

func (r rule) describe(s *Suite) string {
	id := s.Tests[r.test].ID
	switch r.kind {
	case pinnedFirst:
		return fmt.Sprintf("%q first (position %d)", id, r.position+1)
	case pinnedLast:
		return fmt.Sprintf("%q last (position %d)", id, r.position+1)
	case pinnedAt:
		return fmt.Sprintf("%q at %d", id, r.position+1)
	}
	return fmt.Sprintf("%q before %q", id, s.Tests[r.then].ID)
}

// Resolve applies the pins to a suite. Pins on tests that the suite lacks are ignored,
// and those ids returned once each. It fails only if no order obeys the other pins,
// and then names a set of pins that clash, none of them needlessly.
func (p Pins) Resolve(s *Suite) (c *Constraints, missing []string, err error) {
	rules, missing, err := p.rules(s)
	if err != nil {
		return nil, missing, err
	}
	c = newConstraints(len(s.Tests), rules)
	if c == nil {
		return nil, missing, clash(s, rules)
	}
	return c, missing, nil
}

// Satisfiable is Resolve without the explanation of a clash, which takes much longer to find than the clash.
func (p Pins) Satisfiable(s *Suite) (c *Constraints, ok bool) {
	rules, _, err := p.rules(s)
	if err != nil {
		return nil, false
	}
	c = newConstraints(len(s.Tests), rules)
	return c, c != nil
}

// rules turns the pins into rules, and lists the ids that the suite lacks.
func (p Pins) rules(s *Suite) (rules []rule, missing []string, err error) {
	if p.Len() == len(p.Weights) {
		return nil, nil, nil
	}
	p, err = NewMatcher(s).Expand(p)
	if err != nil {
		return nil, nil, err
	}
	n := len(s.Tests)
	index := p.index(s)
	reported := map[string]bool{}
	find := func(ids ...string) (tests []int32) {
		for _, id := range ids {
			switch {
			case index[id] != none:
				tests = append(tests, index[id])
			case !reported[id]:
				reported[id] = true
				missing = append(missing, id)
			}
		}
		return tests
	}
	rules = make([]rule, 0, p.Len())
	for i, t := range distinct(find(p.First...), n) {
		rules = append(rules, rule{test: t, position: int32(i), kind: pinnedFirst})
	}
	last := distinct(find(p.Last...), n)
	for i, t := range last {
		rules = append(rules, rule{test: t, position: int32(n - len(last) + i), kind: pinnedLast})
	}
	for _, position := range slices.Sorted(maps.Keys(p.At)) {
		id := p.At[position]
		for _, t := range find(id) {
			if position < 1 || position > n {
				return nil, missing, fmt.Errorf("the pin %q at %d is outside positions 1 to %d", id, position, n)
			}
			rules = append(rules, rule{test: t, position: int32(position - 1), kind: pinnedAt})
		}
	}
	for _, pair := range p.Before {
		tests := find(pair[:]...)
		if len(tests) == 2 {
			rules = append(rules, rule{test: tests[0], then: tests[1], position: none, kind: pinnedBefore})
		}
	}
	return rules, missing, nil
}

// index maps each id in the pins to its test, or to none.
func (p Pins) index(s *Suite) map[string]int32 {
	index := make(map[string]int32, p.Len())
	for _, id := range p.positioned() {
		index[id] = none
	}
	for _, pair := range p.Before {
		index[pair[0]], index[pair[1]] = none, none
	}
	for t := range s.Tests {
		id := s.Tests[t].ID
		if index[id] == none {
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
			return newConstraints(len(s.Tests), slices.Concat(needed, rules[:k])) == nil
		})
		if k == 0 {
			break
		}
		if len(needed) == most {
			names = append(names, "and more")
			break
		}
		needed = append(needed, rules[k-1])
		names = slices.Insert(names, 0, rules[k-1].describe(s))
		rules = rules[:k-1]
	}
	return fmt.Errorf("these pins clash: %s", strings.Join(names, ", "))
}
