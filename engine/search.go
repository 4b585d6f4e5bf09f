package engine

import (
	"context"
	"slices"
	"time"

	"frontload/model"
)

// A Search is an algorithm under its stop rules. The caller owns the loop, so pausing
// and stepping need no concurrency here.
type Search struct {
	Method    *Method
	Problem   *model.Problem
	Settings  Settings
	Algorithm Algorithm
	// Generation counts the steps taken, and Stagnant the last of them that found no new best.
	Generation, Stagnant int
	// Elapsed is the time spent searching.
	Elapsed time.Duration
	Stop    Stop

	limits limits
}

// Start returns a search at generation 0.
func Start(ctx context.Context, m *Method, p *model.Problem, settings Settings) (*Search, error) {
	began := time.Now()
	algorithm, err := m.New(ctx, p, settings)
	if err != nil {
		return nil, err
	}
	s := &Search{Method: m, Problem: p, Settings: settings, Algorithm: algorithm}
	s.limits = s.newLimits(0) // what it took to make generation 0 comes out of the budget
	s.Elapsed = time.Since(began)
	s.withdrawClaims()
	s.Stop = s.stopReason()
	return s, nil
}

// Solve runs a search from start to end. Cancelling ctx yields the best order so far.
func Solve(
	ctx context.Context, m *Method, p *model.Problem, settings Settings, watchers ...func(*Search),
) (*Search, error) {
	s, err := Start(context.WithoutCancel(ctx), m, p, settings)
	if err != nil {
		return nil, err
	}
	return s, s.Run(ctx, watchers...)
}

// Progress returns the algorithm's live record.
func (s *Search) Progress() *Progress { return s.Algorithm.Report() }

// Step takes one step and applies the stop rules. A step that ctx cuts short does not count.
// A search that has met a stop rule can still be stepped, unless the algorithm itself has ended.
func (s *Search) Step(ctx context.Context) error {
	p := s.Progress()
	if p.Stop != "" {
		return nil
	}
	p.EvaluationLimit = 0
	if p.Evaluations < s.limits.evaluations {
		p.EvaluationLimit = s.limits.evaluations
	}
	hadBest, formerLoss := p.Best != nil, p.Loss
	began := time.Now()
	err := s.Algorithm.Step(ctx)
	s.Elapsed += time.Since(began)
	if err != nil {
		return err
	}
	s.Generation++
	s.Stagnant++
	if !hadBest || p.Loss < formerLoss {
		s.Stagnant = 0
	}
	s.withdrawClaims()
	s.Stop = s.stopReason()
	return nil
}

// Run steps until the search stops or ctx is cancelled, which is no error. It calls any watchers after each step.
func (s *Search) Run(ctx context.Context, watchers ...func(*Search)) error {
	limited := ctx
	if s.limits.elapsed > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, s.limits.elapsed-s.Elapsed)
		defer cancel()
	}
	for s.Stop == "" && limited.Err() == nil {
		if err := s.Step(limited); err != nil {
			if limited.Err() == nil {
				return err
			}
			break
		}
		for _, watch := range watchers {
			watch(s)
		}
	}
	switch {
	case s.Stop != "":
	case ctx.Err() != nil:
		s.Stop = StopInterrupted
	default:
		s.Stop = StopTime
	}
	return nil
}

// Change switches to another method, other settings or another problem over the same tests. It carries
// the best order over and wakes the search. After an error nothing has changed.
func (s *Search) Change(ctx context.Context, m *Method, p *model.Problem, settings Settings) error {
	var best model.Order
	if s.Progress().Best != nil {
		best = p.Constraints.Repaired(s.Progress().Best)
	}
	adjust := s.adjustment(ctx, m, p)
	if adjust != nil {
		progress := s.Progress()
		former := *progress
		progress.Stop = ""
		if p != s.Problem && best != nil {
			progress.Best, progress.Loss = best, p.Loss(best)
		}
		if err := adjust(p, settings); err != nil {
			*progress = former
			return err
		}
		s.Problem, s.Settings = p, settings
		s.wake()
		return nil
	}
	algorithm, err := m.New(ctx, p, settings)
	if err != nil {
		return err
	}
	spent := s.Progress().Evaluations
	algorithm.Report().Evaluations += spent
	s.Method, s.Problem, s.Settings, s.Algorithm = m, p, settings, algorithm
	if best != nil {
		s.Adopt(best)
	}
	s.wake()
	return nil
}

// adjustment returns the function by which the algorithm takes a change and keeps its state, or nil if it cannot.
func (s *Search) adjustment(ctx context.Context, m *Method, p *model.Problem) func(*model.Problem, Settings) error {
	if m != s.Method {
		return nil
	}
	if adjuster, ok := s.Algorithm.(Adjuster); ok && p.SameObjective(s.Problem) {
		return adjuster.Adjust
	}
	if rescorer, ok := s.Algorithm.(Rescorer); ok {
		return func(p *model.Problem, settings Settings) error { return rescorer.Rescore(ctx, p, settings) }
	}
	return nil
}

// Adopt hands the search an order that obeys its pins, and wakes it. It reports
// false, and does nothing, if the algorithm builds its order from nothing.
func (s *Search) Adopt(order model.Order) bool {
	adopter, ok := s.Algorithm.(Adopter)
	if ok && s.Progress().Stop != StopOptimal {
		s.Progress().Stop = ""
		s.Progress().Offer(order, s.Problem.Loss(order))
		adopter.Adopt(order)
		s.wake()
	}
	return ok
}

// Copy returns a search that goes on exactly as this one would, or nil if the algorithm is not a Copier.
func (s *Search) Copy() *Search {
	copier, ok := s.Algorithm.(Copier)
	if !ok {
		return nil
	}
	twin := *s
	twin.Algorithm = copier.Copy()
	return &twin
}

// Order returns the order to hand out: a copy of the best, finished as the method asks.
// A search that found nothing yet gives the original order under the pins.
func (s *Search) Order() model.Order {
	best := slices.Clone(s.Progress().Best)
	if best == nil {
		best = s.Problem.Constraints.Repaired(model.Identity(s.Problem.Tests()))
	}
	if s.Method.Finish != nil {
		return s.Method.Finish(s.Problem, best)
	}
	return best
}

// withdrawClaims drops a ceiling or a proof that holds only for positions which were guessed before the search.
func (s *Search) withdrawClaims() {
	if !s.Problem.Constraints.Guessed() {
		return
	}
	p := s.Progress()
	p.Floor = 0
	p.Bounded = false
	if p.Stop == StopOptimal {
		p.Stop = StopConverged
	}
}
