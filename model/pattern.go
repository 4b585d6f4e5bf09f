package model

import (
	"fmt"
	"regexp"
	"slices"
	"sync"
)

// A Pattern pins every test whose id matches to the start or the end of the order, so that new
// tests inherit the pin. Its tests keep the suite's own order. A test that is pinned to a position
// by its id, or that an earlier pattern matches, is left alone.
type Pattern struct {
	// Match is a regular expression, which may match any part of an id.
	Match string
	// Why is the person's reason. It may be empty.
	Why string
	// Last says that the tests join Pins.Last, and not Pins.First.
	Last bool
	// Index is the number of ids in that list that come before the pattern's tests.
	Index int
}

// Compile returns the pattern's regular expression.
func (p Pattern) Compile() (*regexp.Regexp, error) {
	re, err := regexp.Compile(p.Match)
	if err != nil {
		return nil, fmt.Errorf("the pattern %q is not a regular expression: %w", p.Match, err)
	}
	return re, nil
}

// A Matcher finds the tests of one suite that patterns match. It remembers each pattern's tests, because
// matching 100,000 ids takes longer than a frame. Goroutines may share it.
type Matcher struct {
	suite   *Suite
	matches sync.Map // an Order, by regular expression
}

// NewMatcher returns a matcher for a suite.
func NewMatcher(s *Suite) *Matcher { return &Matcher{suite: s} }

func (m *Matcher) match(pattern Pattern) (tests Order, err error) {
	if known, ok := m.matches.Load(pattern.Match); ok {
		return known.(Order), nil
	}
	re, err := pattern.Compile()
	if err != nil {
		return nil, err
	}
	for t := range m.suite.Tests {
		if re.MatchString(m.suite.Tests[t].ID) {
			tests = append(tests, int32(t))
		}
	}
	m.matches.Store(pattern.Match, tests)
	return tests, nil
}

// Pinned returns the tests that each of p.Patterns pins.
func (m *Matcher) Pinned(p Pins) ([]Order, error) {
	if len(p.Patterns) == 0 {
		return nil, nil
	}
	positioned := setOf(p.positioned())
	taken := make([]bool, len(m.suite.Tests))
	pinned := make([]Order, len(p.Patterns))
	for i, pattern := range p.Patterns {
		tests, err := m.match(pattern)
		if err != nil {
			return nil, err
		}
		for _, t := range tests {
			if !taken[t] && !positioned[m.suite.Tests[t].ID] {
				taken[t] = true
				pinned[i] = append(pinned[i], t)
			}
		}
	}
	return pinned, nil
}

// Expand returns the same pins with each pattern replaced by the ids of its tests.
func (m *Matcher) Expand(p Pins) (Pins, error) {
	s := m.suite
	matches, err := m.Pinned(p)
	if err != nil || len(matches) == 0 {
		return p, err
	}
	q := p.Clone()
	q.Patterns = nil
	// Going backwards leaves the indexes of earlier patterns valid.
	for i, pattern := range slices.Backward(p.Patterns) {
		if pattern.Last {
			q.Last = slices.Insert(q.Last, min(pattern.Index, len(p.Last)), s.IDs(matches[i])...)
		} else {
			q.First = slices.Insert(q.First, min(pattern.Index, len(p.First)), s.IDs(matches[i])...)
		}
	}
	return q, nil
}

// An Entry is one item of the list that opens or closes an order: a test's id or, where Pattern is set, a pattern.
type Entry struct {
	ID      string
	Pattern *Pattern
}

// Entries returns the ids and patterns that are pinned first, or those pinned last, in running order.
func (p Pins) Entries(last bool) []Entry {
	ids := p.First
	if last {
		ids = p.Last
	}
	var entries []Entry
	for _, id := range ids {
		entries = append(entries, Entry{ID: id})
	}
	for _, pattern := range slices.Backward(p.Patterns) {
		if pattern.Last == last {
			entries = slices.Insert(entries, min(pattern.Index, len(ids)), Entry{Pattern: &pattern})
		}
	}
	return entries
}

// Append adds an entry to the end of one of those lists. It sets a pattern's Last and Index to match.
func (p *Pins) Append(last bool, entry Entry) {
	ids := &p.First
	if last {
		ids = &p.Last
	}
	if entry.Pattern == nil {
		*ids = append(*ids, entry.ID)
		return
	}
	pattern := *entry.Pattern
	pattern.Last, pattern.Index = last, len(*ids)
	p.Patterns = append(p.Patterns, pattern)
}
