package model

import "slices"

const none = -1

// A Constraints is a set of pins that some order obeys, resolved against a suite.
// Tests pinned first, last or at a position are fixed; the others are free, though
// pairs may still bind them. It is immutable.
type Constraints struct {
	tests int
	// The rest is empty without pins.
	position []int32 // by test: where it is fixed, or none
	fixed    []int32 // by position: the test fixed there, or none
	runs     []run   // the stretches of fixed positions
	pairs    [][2]int32
	paired   []bool    // by test: whether a pair names it
	after    [][]int32 // by test: those that must wait for it; nil without pairs
	waits    []int32   // by test: how many it must wait for
	// A free test that must precede a fixed one has a deadline.
	deadline  []int32 // by test: an index into deadlines, or len(deadlines)
	deadlines []deadline
}

type run struct{ from, to int }

type deadline struct {
	slots int32 // free positions before it
	due   int32 // free tests whose deadline it is
}

func unpinned(tests int) *Constraints { return &Constraints{tests: tests} }

// newConstraints returns nil if no order obeys the rules.
func newConstraints(n int, rules []rule) *Constraints {
	if len(rules) == 0 {
		return unpinned(n)
	}
	l := &Constraints{tests: n, waits: make([]int32, n), paired: make([]bool, n)}
	l.position, l.fixed = slices.Repeat([]int32{none}, n), slices.Repeat([]int32{none}, n)
	before := map[int32][]int32{}
	if slices.ContainsFunc(rules, func(r rule) bool { return r.position == none }) {
		l.after = make([][]int32, n)
	}
	for _, r := range rules {
		switch {
		case r.position == none:
			l.pairs = append(l.pairs, [2]int32{r.test, r.then})
			l.after[r.test], before[r.then] = append(l.after[r.test], r.then), append(before[r.then], r.test)
			l.waits[r.then]++
			l.paired[r.test], l.paired[r.then] = true, true
		case l.position[r.test] == none && l.fixed[r.position] == none:
			l.position[r.test], l.fixed[r.position] = r.position, r.test
		case l.position[r.test] != r.position:
			return nil
		}
	}
	l.findDeadlines(before)
	for i, t := range l.fixed {
		switch {
		case t == none:
		case i > 0 && l.fixed[i-1] != none:
			l.runs[len(l.runs)-1].to++
		default:
			l.runs = append(l.runs, run{i, i + 1})
		}
	}
	if len(l.pairs) > 0 && !l.NewPlacer().repair(l.Free(nil, Identity(n))) {
		return nil
	}
	return l
}

// findDeadlines gives each free test the earliest fixed test that it must precede.
func (l *Constraints) findDeadlines(before map[int32][]int32) {
	l.deadline = slices.Repeat([]int32{none}, l.tests)
	var slots int32
	for _, fixed := range l.fixed {
		if fixed == none {
			slots++
			continue
		}
		d := deadline{slots: slots}
		for stack := slices.Clone(before[fixed]); len(stack) > 0; {
			t := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; l.position[t] == none && l.deadline[t] == none {
				l.deadline[t] = int32(len(l.deadlines))
				d.due++
				stack = append(stack, before[t]...)
			}
		}
		if d.due > 0 {
			l.deadlines = append(l.deadlines, d)
		}
	}
	for t, d := range l.deadline {
		if d == none {
			l.deadline[t] = int32(len(l.deadlines))
		}
	}
}

// Empty reports whether there are no pins.
func (l *Constraints) Empty() bool { return l.position == nil }

// Position returns where a test is fixed, from 0.
func (l *Constraints) Position(test int32) (position int, fixed bool) {
	if l.Empty() {
		return none, false
	}
	return int(l.position[test]), l.position[test] != none
}

// closing returns the fixed tests that end the order.
func (l *Constraints) closing() Order {
	if n := len(l.runs); n > 0 && l.runs[n-1].to == l.tests {
		return l.fixed[l.runs[n-1].from:]
	}
	return nil
}

// Pairs returns the before pins. The caller must not change them.
func (l *Constraints) Pairs() [][2]int32 { return l.pairs }

// Binds reports whether any pin names the test.
func (l *Constraints) Binds(test int32) bool {
	return !l.Empty() && (l.position[test] != none || l.paired[test])
}

// Free appends to dst the tests of order that are not fixed. dst may be order[:0].
func (l *Constraints) Free(dst, order Order) Order {
	if len(l.runs) == 0 {
		return append(dst, order...)
	}
	for _, t := range order {
		if l.position[t] == none {
			dst = append(dst, t)
		}
	}
	return dst
}

// FreeAmong returns how many of the first n positions are free.
func (l *Constraints) FreeAmong(n int) int {
	free := n
	for _, r := range l.runs {
		free -= max(0, min(r.to, n)-r.from)
	}
	return free
}

// Expand is the inverse of Free: it fills dst, which has room for every test, with the
// fixed tests in their places and free in between. With no fixed tests it returns free itself.
func (l *Constraints) Expand(dst, free Order) Order {
	if len(l.runs) == 0 {
		return free
	}
	at := 0
	for _, r := range l.runs {
		free = free[copy(dst[at:r.from], free):]
		for at = r.from; at < r.to; at++ { // runs are mostly too short to repay a call
			dst[at] = l.fixed[at]
		}
	}
	copy(dst[at:], free)
	return dst
}

// Repaired returns a copy of order that obeys the pins. See Placer.Repair.
func (l *Constraints) Repaired(order Order) Order {
	order = slices.Clone(order)
	l.NewPlacer().Repair(order)
	return order
}

// Layout is the former name of Constraints.
type Layout = Constraints

// Opens reports whether a test is among the fixed tests that open the order.
func (l *Constraints) Opens(test int32) bool {
	position, fixed := l.Position(test)
	return fixed && l.runs[0].from == 0 && position < l.runs[0].to
}

// Closes reports whether a test is among the fixed tests that end the order, and do not also open it.
func (l *Constraints) Closes(test int32) bool {
	position, fixed := l.Position(test)
	return fixed && position >= l.tests-len(l.closing()) && !l.Opens(test)
}
