package model

import (
	"maps"
	"slices"
)

// These methods return changed copies of the pins, which may clash: Resolve says.

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// Loosened drops the pins that fix the tests' positions.
func (p Pins) Loosened(ids []string) Pins {
	q, among := p.Clone(), setOf(ids)
	dropped := func(id string) bool { return among[id] }
	for i, pattern := range q.Patterns {
		list := p.First
		if pattern.Last {
			list = p.Last
		}
		ahead := slices.Clone(list[:min(pattern.Index, len(list))])
		q.Patterns[i].Index = len(slices.DeleteFunc(ahead, dropped))
	}
	q.First = slices.DeleteFunc(q.First, dropped)
	q.Last = slices.DeleteFunc(q.Last, dropped)
	maps.DeleteFunc(q.At, func(_ int, id string) bool { return among[id] })
	return q
}

// Without drops every pin that names one of the tests.
func (p Pins) Without(ids []string) Pins {
	q, among := p.Loosened(ids), setOf(ids)
	q.Before = slices.DeleteFunc(q.Before, func(pair [2]string) bool { return among[pair[0]] || among[pair[1]] })
	return q
}

// WithFirst pins tests to the top, after those already there.
func (p Pins) WithFirst(ids []string) Pins {
	q := p.Loosened(ids)
	q.First = append(q.First, ids...)
	return q
}

// WithLast pins tests to the end, before those already there.
func (p Pins) WithLast(ids []string) Pins {
	q := p.Loosened(ids)
	q.Last = slices.Concat(ids, q.Last)
	q.shiftPatterns(true, len(ids))
	return q
}

// WithOutermost pins tests ahead of all that are pinned first, and others behind all that are pinned last.
func (p Pins) WithOutermost(first, last []string) Pins {
	q := p.Clone()
	q.First = slices.Concat(first, q.First)
	q.Last = slices.Concat(q.Last, last)
	q.shiftPatterns(false, len(first))
	return q
}

// shiftPatterns keeps the patterns of one list in their places, after ids were put at its start.
func (p Pins) shiftPatterns(last bool, ids int) {
	for i := range p.Patterns {
		if p.Patterns[i].Last == last {
			p.Patterns[i].Index += ids
		}
	}
}

// WithPattern pins the tests that match a regular expression to the top or the end, as WithFirst and WithLast do.
func (p Pins) WithPattern(match, why string, last bool) Pins {
	q := p.WithoutPattern(match)
	pattern := Pattern{Match: match, Why: why, Last: last}
	if !last {
		pattern.Index = len(q.First)
	}
	// Either way it goes between the patterns that open the order and those that close it.
	middle := slices.IndexFunc(q.Patterns, func(other Pattern) bool { return other.Last })
	if middle < 0 {
		middle = len(q.Patterns)
	}
	q.Patterns = slices.Insert(q.Patterns, middle, pattern)
	return q
}

// WithoutPattern drops a pattern.
func (p Pins) WithoutPattern(match string) Pins {
	q := p.Clone()
	q.Patterns = slices.DeleteFunc(q.Patterns, func(pattern Pattern) bool { return pattern.Match == match })
	return q
}

// WithWeight gives a place a weight.
func (p Pins) WithWeight(place Place, weight float64) Pins {
	q := p.Clone()
	if q.Weights == nil {
		q.Weights = Weights{}
	}
	q.Weights[place] = weight
	return q
}

// WithoutWeight drops a place's weight, so that it takes that of the file or folder around it.
func (p Pins) WithoutWeight(place Place) Pins {
	q := p.Clone()
	delete(q.Weights, place)
	return q
}

// WithAt pins each test to its position, counted from 1, in place of any test pinned at it.
func (p Pins) WithAt(ids []string, positions []int) Pins {
	q := p.Loosened(ids)
	for i, id := range ids {
		q.At[positions[i]] = id
	}
	return q
}

// WithBefore makes tests run before another.
func (p Pins) WithBefore(ids []string, then string) Pins {
	q, among := p.Clone(), setOf(ids)
	q.Before = slices.DeleteFunc(q.Before, func(pair [2]string) bool { return pair[1] == then && among[pair[0]] })
	for _, id := range ids {
		q.Before = append(q.Before, [2]string{id, then})
	}
	return q
}

// Moved pins tests one place up (step -1) or down (step 1) from where order has them. order obeys the
// pins, which resolve to c. A fixed test in the way changes places with a fixed test that moves, and
// is passed by a free one.
func (p Pins) Moved(s *Suite, c *Constraints, order Order, tests []int32, step int) Pins {
	fixed := slices.Repeat([]int32{none}, len(order))
	copy(fixed, c.fixed)
	moving := make([]bool, len(order))
	for _, t := range tests {
		moving[t] = true
	}
	inside := func(position int) bool { return position >= 0 && position < len(order) }
	taken := func(position int) bool { return inside(position) && fixed[position] != none }
	for i := range order {
		// The test that leads the move goes first, to make room for those behind it.
		from := i
		if step > 0 {
			from = len(order) - 1 - i
		}
		t := order[from]
		if !moving[t] {
			continue
		}
		to := from + step
		for fixed[from] != t && taken(to) && !moving[fixed[to]] {
			to += step
		}
		if !inside(to) || taken(to) && moving[fixed[to]] {
			fixed[from] = t // it can go no further
		} else {
			fixed[from], fixed[to] = fixed[to], t
		}
	}
	expanded, _ := NewMatcher(s).Expand(p) // the pins have resolved, so their patterns compile
	q := expanded.withFixed(s, c, fixed)
	if slices.Equal(q.First, expanded.First) && slices.Equal(q.Last, expanded.Last) {
		q.First = slices.Clone(p.First)
		q.Last = slices.Clone(p.Last)
	}
	// Otherwise a move within a pattern's tests has pinned them by id, and it is left to catch new ones.
	q.Patterns = slices.Clone(p.Patterns)
	return q
}

// withFixed replaces the pins that fix positions; fixed holds the test at each position, or none.
// Tests stay pinned first, or last, as far as the stretch that was pinned so is unbroken.
func (p Pins) withFixed(s *Suite, c *Constraints, fixed []int32) Pins {
	wasFixed := slices.DeleteFunc(slices.Clone(c.fixed), func(t int32) bool { return t == none })
	q := p.Loosened(s.IDs(wasFixed))
	wereFirst := len(p.First) - len(q.First)
	wereLast := len(p.Last) - len(q.Last)
	from, to := 0, len(fixed)
	for from < min(to, wereFirst) && fixed[from] != none {
		from++
	}
	for to > max(from, len(fixed)-wereLast) && fixed[to-1] != none {
		to--
	}
	q = q.WithOutermost(s.IDs(fixed[:from]), s.IDs(fixed[to:]))
	for position := from; position < to; position++ {
		if fixed[position] != none {
			q.At[position+1] = s.Tests[fixed[position]].ID
		}
	}
	return q
}
