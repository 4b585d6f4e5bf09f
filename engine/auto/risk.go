package auto

import (
	"context"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/engine/local"
	"frontload/engine/proof"
	"frontload/model"
)

// A RiskBudget is the most work that each phase of a search under risk may do. The phases are, in turn:
// moving each test to its best place nearby, an exhaustive search, the floor, and annealing.
// The floor gets what it takes to be of use, unless its budget is 0.
type RiskBudget struct{ Descend, Search, Bound, Anneal int64 }

type phase int

const (
	descending phase = iota
	searching
	bounding
	annealing
	finished
)

// A riskSolver takes its phases one after another. Only annealing makes random choices. It adopts no order
// from elsewhere, so that it ends with the same order however the problem was arrived at.
type riskSolver struct {
	engine.Progress
	problem    *model.Problem
	budget     RiskBudget
	seed       int
	slice      int64
	greedyLoss float64

	phase phase
	// until is the work at which the step under way ends, or 0 between steps.
	until    int64
	reported int64 // the phase's evaluations that are in Progress already
	size     proof.Size
	// Each phase has one of these, from its first step to its last.
	descent  *local.Descent
	search   *proof.RiskSearch
	bound    *proof.RiskBound
	improver *local.Improver
	annealed int64 // the work granted to the improver
}

// NewRiskSolver returns a search of a risk problem that starts from the cost-aware greedy order.
// Under a time limit in the settings, it anneals for all the time that is left.
func NewRiskSolver(p *model.Problem, settings engine.Settings, budget RiskBudget) engine.Algorithm {
	if settings.Duration(engine.TimeLimit) > 0 {
		budget.Anneal = math.MaxInt64
	}
	order := greedy.ByRatio(p)
	if fixedInTheMiddle(p, order) { // greedy cannot see such a pin coming, so its order needs more work
		budget.Descend = max(budget.Descend, 200*p.Pairs())
	}
	s := &riskSolver{problem: p, budget: budget, seed: settings.Int(engine.Seed), slice: sliceOfWork(p)}
	s.greedyLoss = p.Loss(order)
	s.Offer(order, s.greedyLoss)
	s.Evaluations = 1
	return s
}

// fixedInTheMiddle reports whether an order has a fixed test between two free ones.
func fixedInTheMiddle(p *model.Problem, order model.Order) bool {
	free := p.Constraints.Free(nil, order)
	return len(free) > 0 && slices.Index(order, free[len(free)-1])-slices.Index(order, free[0]) >= len(free)
}

// Step gives the phase under way a slice of work.
func (s *riskSolver) Step(ctx context.Context) error {
	var over bool
	switch s.phase {
	case descending:
		over = s.descend(ctx)
	case searching:
		over = s.searchSets(ctx)
	case bounding:
		over = s.raiseFloor(ctx)
	case annealing:
		over = s.anneal(ctx)
	}
	if s.until != 0 {
		return ctx.Err()
	}
	if over {
		s.nextPhase()
	}
	return nil
}

// begin starts a step of a phase that has done some work, unless one was cut short and is to go on.
func (s *riskSolver) begin(work, budget int64) {
	if s.until == 0 {
		s.until = min(work+s.slice, budget)
	}
}

// evaluationLimit returns the phase's count of evaluations at which the step must end.
func (s *riskSolver) evaluationLimit() int64 {
	return s.reported + min(s.EvaluationsLeft(), math.MaxInt64-s.reported)
}

// end takes the result of a step, given the phase's count of evaluations. It fails if the step was cut short.
func (s *riskSolver) end(ctx context.Context, evaluations int64) bool {
	if ctx.Err() != nil {
		return false
	}
	s.Evaluations += evaluations - s.reported
	s.reported, s.until = evaluations, 0
	return true
}

func (s *riskSolver) descend(ctx context.Context) (over bool) {
	const setUpWork = 20 // for each pair
	if setUpWork*s.problem.Pairs() > s.budget.Descend {
		return true
	}
	if s.descent == nil {
		s.descent = local.NewDescent(s.problem, s.Best)
	}
	d := s.descent
	s.begin(d.Work(), s.budget.Descend)
	d.Run(ctx, s.until, s.evaluationLimit())
	if !s.end(ctx, d.Evaluations()) {
		return false
	}
	s.Offer(d.Order(), s.problem.Loss(d.Order()))
	return d.Done() || d.Work() >= s.budget.Descend
}

func (s *riskSolver) searchSets(ctx context.Context) (over bool) {
	search := s.search
	s.begin(search.Work(), s.budget.Search)
	for !search.Done() && search.Work() < s.until && search.Evaluations() < s.evaluationLimit() && ctx.Err() == nil {
		search.Advance()
	}
	if !s.end(ctx, search.Evaluations()) {
		return false
	}
	s.Offer(search.Best())
	s.size = search.Size()
	if search.Proven() {
		s.Floor, s.Bounded, s.Stop = s.Loss, true, engine.StopOptimal
	}
	return search.Done() || search.Work() >= s.budget.Search
}

func (s *riskSolver) raiseFloor(ctx context.Context) (over bool) {
	if s.bound == nil {
		s.bound = proof.NewRiskBound(s.problem, s.Best)
	}
	b := s.bound
	enough := func() bool { return b.Done() || !b.Rough() && b.Work() >= s.budget.Bound }
	s.begin(b.Work(), math.MaxInt64)
	for !enough() && b.Work() < s.until && ctx.Err() == nil {
		b.Advance()
	}
	floor := b.Floor()
	if enough() && floor < closeEnough*s.Loss {
		floor = max(floor, pinFloor(ctx, s.problem, s.Best))
	}
	if !s.end(ctx, 0) {
		return false
	}
	s.Floor, s.Bounded = min(floor, s.Loss), true
	// The floor allows this much for rounding, so it cannot come any closer.
	const allowed = 1e-9
	if s.Floor >= s.Loss*(1-allowed) {
		s.Floor, s.Stop = s.Loss, engine.StopOptimal
	}
	return enough()
}

// pinFloor returns a floor that allows for the pins in the middle of an order, or 0 if there are none.
func pinFloor(ctx context.Context, p *model.Problem, order model.Order) float64 {
	b := proof.NewPinBound(p, order)
	if b == nil {
		return 0
	}
	b.Finish(ctx)
	return b.Floor()
}

func (s *riskSolver) anneal(ctx context.Context) (over bool) {
	if s.improver == nil {
		s.improver = local.NewImprover(s.problem, s.Best, s.seed)
	}
	s.begin(s.annealed, s.budget.Anneal)
	s.improver.Grant(s.until - s.annealed)
	s.annealed = s.until
	s.improver.Run(ctx, s.evaluationLimit())
	if !s.end(ctx, s.improver.Evaluations()) {
		return false
	}
	s.Offer(s.improver.Best())
	return s.annealed >= s.budget.Anneal
}

// nextPhase passes over any phase that has no budget, or for which the suite is too large.
func (s *riskSolver) nextPhase() {
	s.descent, s.search, s.bound, s.improver, s.reported = nil, nil, nil, nil, 0
	s.phase++
	if s.phase == searching {
		s.search = proof.NewRiskSearch(s.problem, s.Best)
	}
	switch {
	case s.Stop != "":
		s.phase = finished
	case s.phase == finished:
		s.Stop = engine.StopWork
	case s.phase == searching && s.search == nil,
		s.phase == bounding && s.budget.Bound == 0,
		s.phase == annealing && s.budget.Anneal == 0:
		s.nextPhase()
	}
}

func (s *riskSolver) Copy() engine.Algorithm {
	twin := *s
	twin.Progress = s.Progress.Copy()
	switch {
	case s.descent != nil:
		twin.descent = s.descent.Clone()
	case s.search != nil:
		twin.search = s.search.Clone()
	case s.bound != nil:
		twin.bound = s.bound.Clone()
	case s.improver != nil:
		twin.improver = s.improver.Clone()
	}
	return &twin
}

func (s *riskSolver) Bytes() int {
	size := 4 * len(s.Best)
	switch {
	case s.descent != nil:
		size += s.descent.Bytes()
	case s.search != nil:
		size += s.size.Bytes
	case s.bound != nil:
		size += s.bound.Bytes()
	case s.improver != nil:
		size += s.improver.Bytes()
	}
	return size
}

func (s *riskSolver) Inspect(bool) engine.Inspection { return s.inspection() }

func (s *riskSolver) Gauges() []engine.Gauge { return s.inspection().gauges() }

func (s *riskSolver) inspection() *Inspection {
	i := newInspection(&s.Progress, s.greedyLoss, s.size)
	switch s.phase {
	case descending:
		i.Improving = "moving each test to its best place"
	case searching:
		i.Proving = "trying every set of tests that could come first"
	case bounding:
		i.Proving = "tightening a linear relaxation"
	case annealing:
		i.Improving = "annealing the order"
	}
	return i
}
