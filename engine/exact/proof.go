package exact

import (
	"math"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// rounding is a share of an area that covers the rounding errors in working it out.
const rounding = 1e-12

// A proof closes in on the least area under a problem's pins. It guesses deadlines, improves
// them while that pays, and searches. If the search outgrows its memory, it goes back to the deadlines.
type proof struct {
	*core
	best engine.Progress
	// bound is an area that no order goes below.
	bound, grain float64
	proven       bool
	work         int64
	// states and bytes are the size that the search has reached.
	states, bytes int

	pricer     *pricer
	relaxation *relaxation
	search     *search
	full       bool // there is no room to search
}

// newProof takes a good order that obeys the pins.
func newProof(p *model.Problem, order model.Order) *proof {
	c := newCore(p, order)
	f := &proof{core: c, grain: c.grain(), pricer: newPricer(c, order), full: searchBytes(c) > mostBytes/4}
	f.best.Offer(order, p.Loss(order))
	f.raise(c.firstBound())
	return f
}

// done reports whether there is nothing left to try.
func (f *proof) done() bool {
	return f.proven || f.full && f.relaxation != nil && f.relaxation.converged()
}

// warming reports whether the bound is still rising fast.
func (f *proof) warming() bool {
	return f.pricer != nil || f.relaxation != nil && f.relaxation.climbs < 200
}

// floor returns a loss that no order under the pins goes below.
func (f *proof) floor() float64 {
	if f.proven {
		return f.best.Loss
	}
	return f.LossOf(f.bound * (1 - 100*rounding))
}

// cutoff returns the least bound that rules out an order better than the best.
func (f *proof) cutoff() float64 {
	area := f.AreaOf(f.best.Loss)
	return area - max(4*rounding*area, 0.99*f.grain)
}

func (f *proof) raise(bound float64) {
	if bound > f.bound {
		f.bound = bound
	}
	if f.proven = f.bound >= f.cutoff(); f.proven {
		f.pricer, f.relaxation, f.search = nil, nil, nil
	}
}

// offer takes an order that obeys the pins.
func (f *proof) offer(order model.Order, loss float64) {
	if f.best.Offer(order, loss) {
		f.raise(0)
	}
}

// advance does the next small piece of work, and returns how much. The proof must not be done.
func (f *proof) advance() int64 {
	before := f.work
	switch {
	case f.pricer != nil:
		if f.work += int64(f.pricer.next()); len(f.pricer.rates) == 0 {
			f.pricer, f.relaxation = nil, newRelaxation(f.core, f.pricer.deadline)
			f.climb()
		}
	case f.search == nil:
		f.climb()
	default:
		f.expand()
	}
	return f.work - before
}

func (f *proof) climb() {
	r := f.relaxation
	if f.work += int64(r.climb()); !f.full && r.stalled(f.cutoff()-f.settled) {
		f.search = newSearch(f.core, r.best)
	}
	f.raise(f.settled + r.best.area)
}

func (f *proof) expand() {
	s := f.search
	path, found := s.expand(f.cutoff())
	f.work, s.work = f.work+int64(s.work), 0
	f.states, f.bytes = len(s.least), s.bytes
	f.best.Evaluations++
	if found {
		order := slices.Concat(f.opening, path)
		for t := range int32(f.Tests()) {
			if !s.placer.Placed(t) {
				order = append(order, t)
			}
		}
		order = f.Layout.Repaired(order)
		f.best.Offer(order, f.Loss(order))
		f.raise(math.Inf(1))
		return
	}
	if f.raise(s.bound()); s.bytes > mostBytes {
		f.search, f.full = nil, true
	}
}
