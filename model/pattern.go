package model

import (
	"fmt"
	"regexp"
	"slices"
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

// Matches returns the tests that each of p.Patterns pins.
func (p Pins) Matches(s *Suite) ([]Order, error) {
	if len(p.Patterns) == 0 {
		return nil, nil
	}
	positioned := setOf(p.positioned())
	taken := make([]bool, len(s.Tests))
	matches := make([]Order, len(p.Patterns))
	for i, pattern := range p.Patterns {
		re, err := pattern.Compile()
		if err != nil {
			return nil, err
		}
		for t := range s.Tests {
			id := s.Tests[t].ID
			if !taken[t] && re.MatchString(id) && !positioned[id] {
				taken[t] = true
				matches[i] = append(matches[i], int32(t))
			}
		}
	}
	return matches, nil
}

// Expanded returns the same pins with each pattern replaced by the ids of its tests.
func (p Pins) Expanded(s *Suite) (Pins, error) {
	matches, err := p.Matches(s)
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
