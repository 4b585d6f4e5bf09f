package model

import "slices"

// none stands for no test, or no position.
const none = -1

// Constraints are pins that some order obeys, resolved against a suite. They are immutable.
//
// A test pinned first, last or at a position is fixed. The others are free, and fill the positions
// that are left, which are called slots. A pair says that one test, fixed or free, runs before another.
type Constraints struct {
	tests int
	// guessed says that Fixing has added to the pins.
	guessed bool

	// The rest is empty without pins.
	position  []int32 // by test: where it is fixed, or none
	fixed     []int32 // by position: the test fixed there, or none
	stretches []stretch

	pairs        [][2]int32
	paired       []bool    // by test: whether a pair names it
	successors   [][]int32 // by test: those that must wait for it; nil without pairs
	predecessors []int32   // by test: how many it must wait for

	// A free test that must precede a fixed one has a deadline.
	deadlineOf []int32 // by test: an index into deadlines, or len(deadlines) if it has none
	deadlines  []deadline
}

// A stretch is consecutive fixed positions: from up to, but not including, to.
type stretch struct{ from, to int }

// A deadline is a fixed position by which some free tests must have run.
type deadline struct {
	slots int32 // the number of slots before it
	due   int32 // the number of free tests whose deadline it is
}

func unpinned(tests int) *Constraints { return &Constraints{tests: tests} }

// newConstraints returns nil if no order of n tests obeys the rules.
func newConstraints(n int, rules []rule) *Constraints {
	if len(rules) == 0 {
		return unpinned(n)
	}
	c := &Constraints{
		tests:        n,
		position:     slices.Repeat([]int32{none}, n),
		fixed:        slices.Repeat([]int32{none}, n),
		paired:       make([]bool, n),
		predecessors: make([]int32, n),
	}
	for _, r := range rules {
		switch {
		case r.kind == pinnedBefore:
			c.addPair(r.test, r.then)
		case c.position[r.test] == none && c.fixed[r.position] == none:
			c.position[r.test] = r.position
			c.fixed[r.position] = r.test
		case c.position[r.test] != r.position:
			return nil
		}
	}
	c.findDeadlines()
	c.findStretches()
	if len(c.pairs) > 0 && !c.NewPlacer().repair(c.Free(nil, Identity(n))) {
		return nil
	}
	return c
}

func (c *Constraints) addPair(test, then int32) {
	if c.successors == nil {
		c.successors = make([][]int32, c.tests)
	}
	c.pairs = append(c.pairs, [2]int32{test, then})
	c.successors[test] = append(c.successors[test], then)
	c.predecessors[then]++
	c.paired[test] = true
	c.paired[then] = true
}

// findDeadlines gives each free test the earliest fixed test that it must precede, directly or through others.
func (c *Constraints) findDeadlines() {
	before := map[int32][]int32{}
	for _, pair := range c.pairs {
		before[pair[1]] = append(before[pair[1]], pair[0])
	}
	c.deadlineOf = slices.Repeat([]int32{none}, c.tests)
	var slots int32
	for _, fixed := range c.fixed {
		if fixed == none {
			slots++
			continue
		}
		d := deadline{slots: slots}
		stack := slices.Clone(before[fixed])
		for len(stack) > 0 {
			t := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if c.position[t] == none && c.deadlineOf[t] == none {
				c.deadlineOf[t] = int32(len(c.deadlines))
				d.due++
				stack = append(stack, before[t]...)
			}
		}
		if d.due > 0 {
			c.deadlines = append(c.deadlines, d)
		}
	}
	for t, d := range c.deadlineOf {
		if d == none {
			c.deadlineOf[t] = int32(len(c.deadlines))
		}
	}
}

func (c *Constraints) findStretches() {
	for position, t := range c.fixed {
		switch {
		case t == none:
		case position > 0 && c.fixed[position-1] != none:
			c.stretches[len(c.stretches)-1].to++
		default:
			c.stretches = append(c.stretches, stretch{position, position + 1})
		}
	}
}

// Fixing returns the constraints with some more tests fixed where an order has them. The order must obey c.
func (c *Constraints) Fixing(order, tests Order) *Constraints {
	fixes := make([]bool, len(order))
	for _, t := range tests {
		fixes[t] = true
	}
	var rules []rule
	for position, t := range order {
		if c.IsFixed(t) || fixes[t] {
			rules = append(rules, rule{test: t, position: int32(position), kind: pinnedAt})
		}
	}
	for _, pair := range c.pairs {
		rules = append(rules, rule{test: pair[0], then: pair[1], position: none, kind: pinnedBefore})
	}
	fixing := newConstraints(len(order), rules)
	fixing.guessed = true
	return fixing
}

// Guessed reports whether some positions were chosen by a rule of thumb, through Fixing. The best order
// under such constraints need not be the best that a person's pins allow.
func (c *Constraints) Guessed() bool { return c.guessed }

// Empty reports whether there are no pins.
func (c *Constraints) Empty() bool { return c.position == nil }

// Position returns where a test is fixed, from 0.
func (c *Constraints) Position(test int32) (position int, fixed bool) {
	if c.Empty() {
		return none, false
	}
	return int(c.position[test]), c.position[test] != none
}

// IsFixed reports whether a test is fixed at a position.
func (c *Constraints) IsFixed(test int32) bool { return !c.Empty() && c.position[test] != none }

// Opens reports whether a test is among the fixed tests that open the order.
func (c *Constraints) Opens(test int32) bool {
	position, fixed := c.Position(test)
	return fixed && c.stretches[0].from == 0 && position < c.stretches[0].to
}

// Closes reports whether a test is among the fixed tests that end the order, and do not also open it.
func (c *Constraints) Closes(test int32) bool {
	position, fixed := c.Position(test)
	return fixed && position >= c.tests-len(c.closing()) && !c.Opens(test)
}

// closing returns the fixed tests that end the order.
func (c *Constraints) closing() Order {
	if len(c.stretches) == 0 {
		return nil
	}
	last := c.stretches[len(c.stretches)-1]
	if last.to < c.tests {
		return nil
	}
	return c.fixed[last.from:]
}

// Pairs returns the pairs, each as a test and one that it runs before. The caller must not change them.
func (c *Constraints) Pairs() [][2]int32 { return c.pairs }

// Binds reports whether any pin names the test.
func (c *Constraints) Binds(test int32) bool {
	return !c.Empty() && (c.position[test] != none || c.paired[test])
}

// Free appends to dst the tests of order that are not fixed. dst may be order[:0].
func (c *Constraints) Free(dst, order Order) Order {
	if len(c.stretches) == 0 {
		return append(dst, order...)
	}
	for _, t := range order {
		if c.position[t] == none {
			dst = append(dst, t)
		}
	}
	return dst
}

// FreeAmong returns how many of the first n positions are slots.
func (c *Constraints) FreeAmong(n int) int {
	free := n
	for _, s := range c.stretches {
		free -= max(0, min(s.to, n)-s.from)
	}
	return free
}

// Expand is the inverse of Free: it fills dst, which has room for every test, with the
// fixed tests in their places and free in between. With no fixed tests it returns free itself.
func (c *Constraints) Expand(dst, free Order) Order {
	if len(c.stretches) == 0 {
		return free
	}
	filled := 0
	for _, s := range c.stretches {
		used := copy(dst[filled:s.from], free)
		free = free[used:]
		for position := s.from; position < s.to; position++ { // most stretches are too short for copy to pay
			dst[position] = c.fixed[position]
		}
		filled = s.to
	}
	copy(dst[filled:], free)
	return dst
}

// Repaired returns a copy of order that obeys the pins. See Placer.Repair.
func (c *Constraints) Repaired(order Order) Order {
	order = slices.Clone(order)
	c.NewPlacer().Repair(order)
	return order
}
