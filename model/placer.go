package model

import "slices"

// A Placer builds an order from the front under pins. It allows exactly the tests
// after which the order can still be completed, so a builder never has to backtrack.
// Each goroutine needs its own.
type Placer struct {
	*Constraints
	placed []bool
	count  int   // tests placed
	slots  int32 // free tests placed
	waits  []int32
	due    []int32
	// Once slots reaches rush, only tests due by deadline urgent may be placed.
	rush, urgent int32

	// Scratch space for repairs. slot holds, by test, the number of free tests before it.
	free, refused Order
	slot          []int32
}

// NewPlacer returns a placer at the start of an order.
func (l *Constraints) NewPlacer() *Placer {
	p := &Placer{Constraints: l, placed: make([]bool, l.tests), waits: slices.Clone(l.waits), due: make([]int32, len(l.deadlines))}
	if !l.Empty() {
		p.free = make(Order, l.tests)
	}
	if len(l.pairs) > 0 {
		p.refused, p.slot = make(Order, l.tests), make([]int32, l.tests)
		var slots int32
		for _, t := range l.fixed {
			if t == none {
				slots++
			} else {
				p.slot[t] = slots
			}
		}
	}
	p.Reset()
	return p
}

// Reset returns to the start of the order.
func (p *Placer) Reset() {
	clear(p.placed)
	copy(p.waits, p.Constraints.waits)
	for i, d := range p.deadlines {
		p.due[i] = d.due
	}
	p.count, p.slots = 0, 0
	p.findRush()
}

func (p *Placer) findRush() {
	p.rush = int32(p.tests)
	var due int32
	for i, d := range p.deadlines {
		if due += p.due[i]; due > 0 && d.slots-due < p.rush {
			p.rush, p.urgent = d.slots-due, int32(i)
		}
	}
}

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
		return test == forced && p.waits[test] == 0
	}
	return p.position[test] == none && p.waits[test] == 0 && (p.slots < p.rush || p.deadline[test] <= p.urgent)
}

// Place puts an allowed test next. It reports whether a free test that was refused
// at the last free position may be allowed now.
func (p *Placer) Place(test int32) (released bool) {
	p.placed[test] = true
	p.count++
	if p.Empty() {
		return false
	}
	if p.paired[test] {
		for _, t := range p.after[test] {
			p.waits[t]--
			released = released || p.waits[t] == 0
		}
	}
	if p.position[test] == none {
		rushed, urgent := p.slots >= p.rush, p.urgent
		p.slots++
		if d := int(p.deadline[test]); d < len(p.due) {
			p.due[d]--
			p.findRush()
			released = released || rushed && (p.slots < p.rush || p.urgent != urgent)
		}
	}
	return released
}

// Obeys reports whether a whole order obeys the pins.
func (p *Placer) Obeys(order Order) bool {
	for _, r := range p.runs {
		if !slices.Equal(order[r.from:r.to], p.fixed[r.from:r.to]) {
			return false
		}
	}
	return len(p.pairs) == 0 || p.keepsPairs(p.Free(p.free[:0], order))
}

// keepsPairs reports whether the free tests, in this order, keep the before pins.
func (p *Placer) keepsPairs(free Order) bool {
	slot := p.slot
	for i, t := range free {
		slot[t] = int32(i)
	}
	for _, pair := range p.pairs {
		// A fixed test has the slot of the free test after it, and goes ahead of that.
		if a, b := slot[pair[0]], slot[pair[1]]; a > b || a == b && p.position[pair[0]] == none {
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
	// refused holds the tests passed over, in order. Those before retry have been refused again since the last release.
	refused, retry, next := p.refused[:0], 0, 0
	for p.count < p.tests {
		t, forced := p.Forced()
		switch {
		case forced:
			if !p.Allows(t) {
				return false
			}
		case retry < len(refused):
			if t = refused[retry]; !p.Allows(t) {
				retry++
				continue
			}
			copy(refused[1:], refused[:retry])
			refused, free[p.slots] = refused[1:], t
		case next == len(free):
			return false
		default:
			if passed := p.passUnbound(free, next); passed > 0 {
				next += passed
				continue
			}
			t = free[next]
			if next++; !p.Allows(t) {
				refused, retry = append(refused, t), retry+1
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

// passUnbound places the tests from free[next] on for as long as no pin has a say, and counts them.
func (p *Placer) passUnbound(free Order, next int) (n int) {
	from := free[next:min(len(free), next+int(max(0, p.rush-p.slots)))]
	to, fixed, paired := free[p.slots:][:len(from)], p.fixed[p.count:][:len(from)], p.paired
	for ; n < len(from) && fixed[n] == none && !paired[from[n]]; n++ {
		to[n] = from[n]
	}
	p.count, p.slots = p.count+n, p.slots+int32(n)
	return n
}
