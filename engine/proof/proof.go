// Package proof shows how good an order can be, and searches for one that is that good.
//
// Under CE, a Proof has three stages. A dual ascent makes a first guess at a relaxation, which gives the floor:
// a loss that no order goes below. A search over states, guided by the relaxation, then closes the gap.
// Under risk, a RiskBound gives the floor, and a RiskSearch finds the best order of a small suite.
// Under either, a PinBound gives a floor that allows for pins in the middle of an order.
//
// Work is counted and not timed, so that runs repeat. A unit of it is about a nanosecond.
package proof

import (
	"math"

	"frontload/engine"
	"frontload/model"
)

// rounding is a share of an area that covers the rounding errors in working it out.
const rounding = 1e-12

// A Proof closes in on the least area under a CE problem's pins. It guesses deadlines, improves
// them while that pays, and searches. If the search outgrows its memory, it goes back to the deadlines.
type Proof struct {
	*reducedProblem
	best engine.Progress
	// bound is an area that no order goes below, and every area is a multiple of grain, unless that is 0.
	bound, grain float64
	proven       bool
	work         int64
	size         Size

	dualAscent *dualAscent
	relaxation *relaxation
	search     *search
	full       bool // there is no room to search
}

// A Size is how large a search has grown.
type Size struct {
	States, Bytes int
}

// Fullness returns the share of the memory allowed that is in use.
func (s Size) Fullness() float64 { return min(1, float64(s.Bytes)/mostBytes) }

// New takes a good order that obeys the pins.
func New(p *model.Problem, order model.Order) *Proof {
	c := newReducedProblem(p, order)
	f := &Proof{reducedProblem: c, grain: c.grain(), dualAscent: newDualAscent(c, order), full: searchBytes(c) > mostBytes/4}
	f.best.Offer(order, p.Loss(order))
	f.raise(c.firstBound())
	return f
}

// Clone returns a proof that goes on exactly as this one would.
func (f *Proof) Clone() *Proof {
	twin := *f
	twin.best = f.best.Copy()
	if f.dualAscent != nil {
		twin.dualAscent = f.dualAscent.clone()
	}
	if f.relaxation != nil {
		twin.relaxation = f.relaxation.clone()
	}
	if f.search != nil {
		twin.search = f.search.clone()
	}
	return &twin
}

// Bytes estimates the memory that a clone takes.
func (f *Proof) Bytes() int {
	size := 30*f.Tests() + 40*len(f.weight)
	if f.search != nil {
		size += f.search.bytes
	}
	return size
}

// Best returns the best order known, with its loss and the number of states expanded as its evaluations.
// The caller must not change it.
func (f *Proof) Best() *engine.Progress { return &f.best }

// Work returns the work done so far.
func (f *Proof) Work() int64 { return f.work }

// Size returns the size that the search has reached.
func (f *Proof) Size() Size { return f.size }

// Proven reports whether no order under the pins beats the best.
func (f *Proof) Proven() bool { return f.proven }

// Done reports whether there is nothing left to try.
func (f *Proof) Done() bool {
	return f.proven || f.full && f.relaxation != nil && f.relaxation.converged()
}

// Guessing reports whether the first guess is still being made. The floor is poor until then.
func (f *Proof) Guessing() bool { return f.dualAscent != nil }

// RisingFast reports whether the floor is still in its first, steep rise.
func (f *Proof) RisingFast() bool {
	return f.Guessing() || f.relaxation != nil && f.relaxation.climbs < 200
}

// Searching reports whether the search over states is under way.
func (f *Proof) Searching() bool { return f.search != nil }

// Floor returns a loss that no order under the pins goes below.
func (f *Proof) Floor() float64 {
	if f.proven {
		return f.best.Loss
	}
	return f.LossOf(f.bound * (1 - 100*rounding))
}

// cutoff returns the least bound that rules out an order better than the best.
func (f *Proof) cutoff() float64 {
	area := f.AreaOf(f.best.Loss)
	return area - max(4*rounding*area, 0.99*f.grain)
}

func (f *Proof) raise(bound float64) {
	if bound > f.bound {
		f.bound = bound
	}
	f.proven = f.bound >= f.cutoff()
	if f.proven {
		f.dualAscent, f.relaxation, f.search = nil, nil, nil
	}
}

// Offer takes an order that obeys the pins.
func (f *Proof) Offer(order model.Order, loss float64) {
	if f.best.Offer(order, loss) {
		f.raise(0)
	}
}

// Advance does the next small piece of work, and returns how much. The proof must not be done.
func (f *Proof) Advance() int64 {
	before := f.work
	switch {
	case f.dualAscent != nil:
		f.guess()
	case f.search == nil:
		f.climb()
	default:
		f.expand()
	}
	return f.work - before
}

func (f *Proof) guess() {
	f.work += int64(f.dualAscent.next())
	if len(f.dualAscent.rates) == 0 {
		f.relaxation = newRelaxation(f.reducedProblem, f.dualAscent.deadline)
		f.dualAscent = nil
		f.climb()
	}
}

func (f *Proof) climb() {
	r := f.relaxation
	f.work += int64(r.climb())
	if !f.full && r.stalled(f.cutoff()-f.settled) {
		f.search = newSearch(f.reducedProblem, r.best)
	}
	f.raise(f.settled + r.best.area)
}

func (f *Proof) expand() {
	s := f.search
	path, found := s.expand(f.cutoff())
	f.work += int64(s.work)
	s.work = 0
	f.size = Size{len(s.least), s.bytes}
	f.best.Evaluations++
	if found {
		order := f.complete(path)
		f.best.Offer(order, f.Loss(order))
		f.raise(math.Inf(1))
		return
	}
	f.raise(s.bound())
	if s.bytes > mostBytes {
		f.search, f.full = nil, true
	}
}
