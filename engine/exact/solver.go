package exact

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/engine/local"
	"frontload/model"
)

// A Budget is how much work goes into finding a better order, and into bounding how good
// one can be. A unit is about a nanosecond, but is counted and not timed, so that runs repeat.
type Budget struct{ Improve, Prove int64 }

// Size returns what work grows with: the number of pairs of a test and a class that it covers.
func Size(p *model.Problem) (pairs int64) {
	for _, classes := range p.Classes {
		pairs += int64(len(classes))
	}
	return pairs
}

// A solver lowers the best loss and raises the floor, side by side, until they meet.
// The two sides trade orders only between steps, so the result does not depend on timing.
type solver struct {
	engine.Progress
	improver *local.Improver
	// The floor ignores the pins and optimality does not, so each has its proof. Without pins they are one.
	free, pinned *proof

	budget, left Budget
	slice        int64 // the work that each side does in a step
	scored       int64 // the evaluations already reported
	// A step that is cut short goes on next time. It has granted the improver all its work
	// but owed, and ends when the proofs' work has gone from proved to proveTo.
	stepping              bool
	owed, proved, proveTo int64
}

// NewSolver returns a search that starts from the cost-aware greedy order, and stops when its order
// is proven optimal or its budget is spent. A time limit in the settings takes the budget's place.
func NewSolver(ctx context.Context, p *model.Problem, settings engine.Settings, budget Budget) (engine.Algorithm, error) {
	if settings.Duration(engine.TimeLimit) > 0 {
		budget = Budget{math.MaxInt64, math.MaxInt64}
	}
	s := &solver{budget: budget, left: budget, slice: max(4e6, 20*Size(p))}
	var order model.Order
	for _, prepare := range []func(){
		func() { order = greedy.ByRatio(p) },
		func() { s.improver = local.NewImprover(p, order, settings.Int(engine.Seed)) },
		func() { s.pinned = newProof(p, order) },
		func() {
			if s.free = s.pinned; !p.Layout.Empty() {
				s.free = newProof(p.Pinned(nil), greedy.ByRatio(p.Pinned(nil)))
			}
		},
	} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		prepare()
	}
	s.Evaluations, s.Bounded = 1, true
	s.trade()
	return s, nil
}

// Adopt continues from a better order, with a new budget.
func (s *solver) Adopt(model.Order) {
	s.left = s.budget
	s.trade()
}

// Step gives each side a slice of work.
func (s *solver) Step(ctx context.Context) error {
	if !s.stepping {
		improve, prove := min(s.slice, s.left.Improve), min(s.slice, s.left.Prove)
		s.left = Budget{s.left.Improve - improve, s.left.Prove - prove}
		s.owed, s.proveTo, s.stepping = improve, s.proveTo+prove, true
	}
	var beside engine.Team
	if engine.Cores(ctx) > 1 {
		beside.Member(func() { s.prove(ctx) })()
	} else {
		s.prove(ctx)
	}
	s.improver.Grant(s.owed)
	s.improver.Run(ctx, math.MaxInt64)
	beside.Wait()
	if s.owed = 0; ctx.Err() != nil {
		return ctx.Err()
	}
	s.stepping = false
	s.trade()
	return nil
}

// prove advances the proofs. The floor comes first, and then whichever has had less work.
func (s *solver) prove(ctx context.Context) {
	for s.proved < s.proveTo && ctx.Err() == nil {
		next := s.free
		if next.done() || !next.warming() && !s.pinned.done() && s.pinned.work < next.work {
			next = s.pinned
		}
		if next.done() {
			return
		}
		s.proved += next.advance()
	}
}

// trade gathers what the sides have found, hands the best order to each, and decides whether to stop.
func (s *solver) trade() {
	s.Offer(s.improver.Best())
	s.Offer(s.pinned.best.Best, s.pinned.best.Loss)
	scored := s.improver.Evaluations() + s.pinned.best.Evaluations
	s.Evaluations, s.scored = s.Evaluations+scored-s.scored, scored
	if _, loss := s.improver.Best(); s.Loss < loss {
		s.improver.Adopt(s.Best)
	}
	s.pinned.offer(s.Best, s.Loss)
	s.free.offer(s.Best, s.Loss)

	if s.pinned.proven { // only the floor can still gain, and it is not worth a long wait
		s.left = Budget{Prove: min(s.left.Prove, 50*s.slice)}
	}
	if s.free.done() && s.pinned.done() {
		s.left.Prove = 0
	} else if s.free.pricer != nil { // the floor is poor until the guess is made
		s.left.Prove = max(s.left.Prove, s.slice)
	}
	s.Floor = min(s.free.floor(), s.Loss)
	switch {
	case s.free.proven && !engine.Better(s.Floor, s.Loss):
		s.Floor, s.Stop = s.Loss, engine.StopOptimal
	case s.pinned.proven && s.left.Prove == 0:
		s.Stop = engine.StopOptimal
	case s.left == Budget{}:
		s.Stop = engine.StopWork
	}
}

// Gauges shows how much of the loss is not yet proven unavoidable, and how full the search's memory is.
func (s *solver) Gauges() []engine.Gauge {
	var gap float64
	if s.Stop != engine.StopOptimal && s.Loss > 0 {
		gap = 1 - max(s.Floor, s.pinned.floor())/s.Loss
	}
	// The bar is logarithmic, from a millionth to all of it, so that the last of the gap shows.
	bar := max(0, 1+math.Log10(gap)/6)
	return []engine.Gauge{
		{Label: "gap", Text: fmt.Sprintf("%.3f%%", 100*gap), Fill: bar},
		{Label: "states", Text: strconv.Itoa(s.pinned.states), Fill: min(1, float64(s.pinned.bytes)/mostBytes)},
	}
}
