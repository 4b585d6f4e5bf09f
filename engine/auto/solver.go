package auto

import (
	"context"
	"math"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/engine/local"
	"frontload/engine/proof"
	"frontload/model"
)

// A Budget is how much work goes, under CE, into finding a better order and into bounding how good one can be.
type Budget struct{ Improve, Prove int64 }

// A solver lowers the best loss and raises the floor of a CE problem, side by side, until they meet.
// The two sides exchange orders only between steps, so the result does not depend on timing.
type solver struct {
	engine.Progress
	greedyLoss float64
	improver   *local.Improver
	// pinned is the proof under the pins. A floor without them holds too, and
	// can be the quicker to find, so free works on that. Without pins the two are one.
	free, pinned *proof.Proof
	// pinBound is nil unless there are pins in the middle of the order. It raises Floor, and has no say in the search.
	pinBound *proof.PinBound

	budget, left Budget
	slice        int64 // the work that each side does in a step
	reported     int64 // the sides' evaluations that are in Progress already
	// A step that is cut short goes on next time, until the proofs' work has risen from proved to proveTo.
	stepping        bool
	proved, proveTo int64
}

// NewSolver returns a search that starts from the cost-aware greedy order, and stops when its order
// is proven optimal or its budget is spent. A time limit in the settings takes the budget's place.
func NewSolver(ctx context.Context, p *model.Problem, settings engine.Settings, budget Budget) (engine.Algorithm, error) {
	if settings.Duration(engine.TimeLimit) > 0 {
		budget = Budget{math.MaxInt64, math.MaxInt64}
	}
	s := &solver{budget: budget, left: budget, slice: sliceOfWork(p)}
	var order model.Order
	// On a huge suite each of these is slow, so ctx is checked in between.
	for _, prepare := range []func(){
		func() { order = greedy.ByRatio(p) },
		func() { s.improver = local.NewImprover(p, order, settings.Int(engine.Seed)) },
		func() { s.pinned = proof.New(p, order) },
		func() { s.pinBound = proof.NewPinBound(p, order) },
		func() {
			s.free = s.pinned
			if !p.Constraints.Empty() {
				unpinned := p.Pinned(nil)
				s.free = proof.New(unpinned, greedy.ByRatio(unpinned))
			}
		},
	} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		prepare()
	}
	_, s.greedyLoss = s.improver.Best()
	s.Evaluations, s.Bounded = 1, true
	s.exchange()
	return s, nil
}

// closeEnough is the share of the loss at which a floor needs no help from a proof.PinBound.
const closeEnough = 0.98

// sliceOfWork returns the length of a step.
func sliceOfWork(p *model.Problem) int64 { return max(4e6, 20*p.Pairs()) }

// Adopt continues from a better order, with a new budget.
func (s *solver) Adopt(model.Order) {
	s.left = s.budget
	s.exchange()
}

// Step gives each side a slice of work.
func (s *solver) Step(ctx context.Context) error {
	if !s.stepping {
		improve, prove := min(s.slice, s.left.Improve), min(s.slice, s.left.Prove)
		s.left = Budget{s.left.Improve - improve, s.left.Prove - prove}
		s.improver.Grant(improve)
		s.proveTo += prove
		s.stepping = true
	}
	switch {
	case s.EvaluationLimit > 0: // the sides take turns, so that together they stop at the limit
		limit := s.reported + s.EvaluationsLeft()
		s.prove(ctx, limit-s.improver.Evaluations())
		s.improver.Run(ctx, limit-s.pinned.Best().Evaluations)
	case engine.Cores(ctx) > 1:
		var beside engine.PanicGroup
		beside.Go(func() { s.prove(ctx, math.MaxInt64) })
		s.improver.Run(ctx, math.MaxInt64)
		beside.Wait()
	default:
		s.prove(ctx, math.MaxInt64)
		s.improver.Run(ctx, math.MaxInt64)
	}
	// The pin bound is worth its time only if the proofs leave a gap, so it waits until they have had their start.
	started := !s.pinned.RisingFast() || s.left.Prove == 0
	if s.pinBound != nil && started && s.Floor < closeEnough*s.Loss {
		s.pinBound.Finish(ctx)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	s.stepping = false
	s.exchange()
	return nil
}

// prove advances the proofs, until the pinned one has made the given total of evaluations.
// The first steep rise of the free floor comes first, and then whichever proof has had less work.
func (s *solver) prove(ctx context.Context, evaluations int64) {
	for s.proved < s.proveTo && s.pinned.Best().Evaluations < evaluations && ctx.Err() == nil {
		next := s.free
		if next.Done() || !next.RisingFast() && !s.pinned.Done() && s.pinned.Work() < next.Work() {
			next = s.pinned
		}
		if next.Done() {
			return
		}
		s.proved += next.Advance()
	}
}

// exchange gathers what the sides have found, hands the best order to each, and decides whether to stop.
func (s *solver) exchange() {
	proven := s.pinned.Best()
	s.Offer(s.improver.Best())
	s.Offer(proven.Best, proven.Loss)
	evaluations := s.improver.Evaluations() + proven.Evaluations
	s.Evaluations += evaluations - s.reported
	s.reported = evaluations
	_, loss := s.improver.Best()
	if s.Loss < loss {
		s.improver.Adopt(s.Best)
	}
	s.pinned.Offer(s.Best, s.Loss)
	s.free.Offer(s.Best, s.Loss)

	if s.pinned.Proven() { // the order is final, and the free proof is not worth a long wait
		s.left = Budget{Prove: min(s.left.Prove, 50*s.slice)}
	}
	if s.free.Done() && s.pinned.Done() {
		s.left.Prove = 0
	} else if s.free.Guessing() {
		s.left.Prove = max(s.left.Prove, s.slice)
	}
	s.Floor = max(s.free.Floor(), s.pinned.Floor())
	if s.pinBound != nil {
		s.Floor = max(s.Floor, s.pinBound.Floor())
	}
	s.Floor = min(s.Floor, s.Loss)
	switch {
	case s.free.Proven() && !engine.Better(s.free.Floor(), s.Loss), s.pinned.Proven() && s.left.Prove == 0:
		s.Floor, s.Stop = s.Loss, engine.StopOptimal
	case s.left == Budget{}:
		s.Stop = engine.StopWork
	}
}

func (s *solver) Copy() engine.Algorithm {
	twin := *s
	twin.Progress = s.Progress.Copy()
	twin.improver = s.improver.Clone()
	twin.pinned = s.pinned.Clone()
	twin.pinBound = s.pinBound.Clone()
	twin.free = twin.pinned
	if s.free != s.pinned {
		twin.free = s.free.Clone()
	}
	return &twin
}

func (s *solver) Bytes() int {
	size := s.improver.Bytes() + s.pinned.Bytes() + s.pinBound.Bytes()
	if s.free != s.pinned {
		size += s.free.Bytes()
	}
	return size
}

func (s *solver) Inspect(bool) engine.Inspection { return s.inspection() }

func (s *solver) Gauges() []engine.Gauge { return s.inspection().gauges() }

func (s *solver) inspection() *Inspection {
	i := newInspection(&s.Progress, s.greedyLoss, s.pinned.Size())
	if s.left.Improve > 0 {
		i.Improving = "annealing which test covers what first"
	}
	switch {
	case s.left.Prove == 0 || s.pinned.Done():
	case s.pinned.Searching():
		i.Proving = "ruling out orders, best first (A*)"
	default:
		i.Proving = "tightening a linear relaxation"
	}
	return i
}
