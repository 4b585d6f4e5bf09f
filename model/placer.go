package model

import "slices"

// A Placer builds an order from the front under pins. It allows exactly the tests
// after which the order can still be completed, so a builder never has to backtrack.
// Each goroutine needs its own.
type Placer struct {
	*Constraints
	placed  []bool
	count   int     // tests placed
	slots   int32   // slots filled
	waiting []int32 // by test: how many of its predecessors are not placed yet
	due     []int32 // by deadline: how many of its tests are not placed yet

	// latestStart is the last slot from which the tests with deadlines can all still meet them. From there
	// on, only tests that are due by the deadline numbered tightest may be placed.
	latestStart, tightest int32

	// Scratch space for repairs. slotOf holds, by test, the number of free tests before it.
	free, refused Order
	slotOf        []int32
}

// NewPlacer returns a placer at the start of an order.
func (c *Constraints) NewPlacer() *Placer {
	p := &Placer{
		Constraints: c,
		placed:      make([]bool, c.tests),
		waiting:     make([]int32, len(c.predecessors)),
		due:         make([]int32, len(c.deadlines)),
	}
	if !c.Empty() {
		p.free = make(Order, c.tests)
	}
	if len(c.pairs) > 0 {
		p.refused = make(Order, c.tests)
		p.slotOf = make([]int32, c.tests)
		var slots int32
		for _, t := range c.fixed {
			if t == none {
				slots++
			} else {
				p.slotOf[t] = slots
			}
		}
	}
	p.Reset()
	return p
}

// Reset returns to the start of the order.
func (p *Placer) Reset() {
	clear(p.placed)
	copy(p.waiting, p.predecessors)
	for i, d := range p.deadlines {
		p.due[i] = d.due
	}
	p.count = 0
	p.slots = 0
	p.findLatestStart()
}

func (p *Placer) findLatestStart() {
	p.latestStart = int32(p.tests)
	var due int32
	for i, d := range p.deadlines {
		due += p.due[i]
		if due > 0 && d.slots-due < p.latestStart {
			p.latestStart = d.slots - due
			p.tightest = int32(i)
		}
	}
}

// hasSlack reports whether the next slot can be spared for a test that the tightest deadline does not need.
func (p *Placer) hasSlack() bool { return p.slots < p.latestStart }

// Placed reports whether the test is in the order already.
func (p *Placer) Placed(test int32) bool { return p.placed[test] }

// Forced returns the test fixed at the next position, if there is one.
func (p *Placer) Forced() (test int32, ok bool) {
	if p.count >= len(p.fixed) {
		return none, false
	}
	return p.fixed[p.count], p.fixed[p.count] != none
}

// Allows reports whether the test may come next.
func (p *Placer) Allows(test int32) bool {
	if p.placed[test] || p.Empty() {
		return !p.placed[test]
	}
	if forced, ok := p.Forced(); ok {
		return test == forced && p.waiting[test] == 0
	}
	return p.position[test] == none && p.waiting[test] == 0 && (p.hasSlack() || p.deadlineOf[test] <= p.tightest)
}

// Place puts an allowed test next. It reports whether a free test that was refused
// at the last slot may be allowed now.
func (p *Placer) Place(test int32) (released bool) {
	p.placed[test] = true
	p.count++
	if p.Empty() {
		return false
	}
	if p.paired[test] {
		for _, t := range p.successors[test] {
			p.waiting[t]--
			released = released || p.waiting[t] == 0
		}
	}
	if p.position[test] != none {
		return released
	}
	hadSlack, wasTightest := p.hasSlack(), p.tightest
	p.slots++
	d := int(p.deadlineOf[test])
	if d == len(p.deadlines) {
		return released
	}
	p.due[d]--
	p.findLatestStart()
	return released || !hadSlack && (p.hasSlack() || p.tightest != wasTightest)
}

// Obeys reports whether a whole order obeys the pins.
func (p *Placer) Obeys(order Order) bool {
	for _, s := range p.stretches {
		if !slices.Equal(order[s.from:s.to], p.fixed[s.from:s.to]) {
			return false
		}
	}
	return len(p.pairs) == 0 || p.keepsPairs(p.Free(p.free[:0], order))
}

// keepsPairs reports whether the free tests, in this order, keep the pairs.
func (p *Placer) keepsPairs(free Order) bool {
	slotOf := p.slotOf
	for slot, t := range free {
		slotOf[t] = int32(slot)
	}
	for _, pair := range p.pairs {
		// A fixed test has the slot of the free test after it, and goes ahead of that.
		first, second := slotOf[pair[0]], slotOf[pair[1]]
		if first > second || first == second && p.position[pair[0]] == none {
			return false
		}
	}
	return true
}

// Repair makes a whole order obey the pins, in place: each position takes the earliest
// test allowed there. It reports whether anything moved; if so, call Reset before placing tests.
func (p *Placer) Repair(order Order) (moved bool) {
	if p.Obeys(order) {
		return false
	}
	free := p.Free(p.free[:0], order)
	p.RepairFree(free)
	copy(order, p.Expand(order, free))
	return true
}

// RepairFree is Repair for an order of the free tests alone.
func (p *Placer) RepairFree(free Order) {
	if len(p.pairs) > 0 && !p.keepsPairs(free) {
		p.repair(free)
	}
}

// repair fails only if no order obeys the pins. It reads free ahead of where it writes.
func (p *Placer) repair(free Order) bool {
	p.Reset()
	refused := p.refused[:0] // the tests passed over, in order
	retry := 0               // those of refused before this have been refused again since the last release
	next := 0                // the first test of free that has not been read
	for p.count < p.tests {
		t, forced := p.Forced()
		switch {
		case forced:
			if !p.Allows(t) {
				return false
			}
		case retry < len(refused):
			t = refused[retry]
			if !p.Allows(t) {
				retry++
				continue
			}
			// Close the gap from the front, which is mostly the shorter side.
			copy(refused[1:], refused[:retry])
			refused = refused[1:]
			free[p.slots] = t
		case next == len(free):
			return false
		default:
			placed := p.placeUnbound(free, next)
			if placed > 0 {
				next += placed
				continue
			}
			t = free[next]
			next++
			if !p.Allows(t) {
				refused = append(refused, t)
				retry++
				continue
			}
			free[p.slots] = t
		}
		if p.Place(t) {
			retry = 0
		}
	}
	return true
}

// placeUnbound places the tests from free[next] on for as long as no pin has a say, and counts them.
// It is the fast path of repair, since pins name few tests.
func (p *Placer) placeUnbound(free Order, next int) (n int) {
	slack := int(max(0, p.latestStart-p.slots))
	from := free[next:min(len(free), next+slack)]
	to := free[p.slots:][:len(from)]
	fixed := p.fixed[p.count:][:len(from)]
	paired := p.paired
	for n < len(from) && fixed[n] == none && !paired[from[n]] {
		to[n] = from[n]
		n++
	}
	p.count += n
	p.slots += int32(n)
	return n
}
