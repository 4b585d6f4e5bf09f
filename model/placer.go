package model

import "slices"

// A Placer builds an order from the front under pins. It allows exactly the tests
// after which the order can still be completed, so a builder never has to backtrack.
// Each goroutine needs its own.
type Placer struct {
	*Layout
	placed []bool
	count  int   // tests placed
	slots  int32 // free tests placed
	waits  []int32
	due    []int32
	// Once slots reaches rush, only tests due by deadline urgent may be placed.
	rush, urgent int32
	scratch      Order
}

// NewPlacer returns a placer at the start of an order.
func (l *Layout) NewPlacer() *Placer {
	p := &Placer{Layout: l, placed: make([]bool, l.tests), waits: slices.Clone(l.waits), due: make([]int32, len(l.deadlines))}
	if !l.Empty() {
		p.scratch = make(Order, l.tests)
	}
	p.Reset()
	return p
}

// Reset returns to the start of the order.
func (p *Placer) Reset() {
	clear(p.placed)
	copy(p.waits, p.Layout.waits)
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
	for _, t := range p.after[test] {
		p.waits[t]--
		released = released || p.waits[t] == 0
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
	if len(p.pairs) == 0 {
		return true
	}
	position := p.scratch
	for i, t := range order {
		position[t] = int32(i)
	}
	for _, pair := range p.pairs {
		if position[pair[0]] >= position[pair[1]] {
			return false
		}
	}
	return true
}

// Repair makes a whole order obey the pins, in place: each position takes the earliest
// test allowed there. It reports whether anything moved; if so, call Reset before placing tests.
func (p *Placer) Repair(order Order) (moved bool) {
	return !p.Obeys(order) && p.repair(order)
}

// repair fails only if no order obeys the pins.
func (p *Placer) repair(order Order) bool {
	p.Reset()
	wanted := p.Free(p.scratch[:0], order)
	next := 0
	for i := range order {
		t, forced := p.Forced()
		if forced && !p.Allows(t) {
			return false
		}
		if !forced {
			for next < len(wanted) && !p.Allows(wanted[next]) {
				next++
			}
			if next == len(wanted) {
				return false
			}
			if t = wanted[next]; next == 0 {
				wanted = wanted[1:]
			}
		}
		if order[i] = t; p.Place(t) {
			for next = 0; len(wanted) > 0 && p.placed[wanted[0]]; {
				wanted = wanted[1:]
			}
		}
	}
	return true
}
