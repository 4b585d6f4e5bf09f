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

	// Limits count from the last change, which is how a change wakes a finished search.
	lastGeneration, stagnancy int
	deadline                  time.Duration
	targetLoss                float64
}

// Start returns a search at generation 0.
func Start(ctx context.Context, m *Method, p *model.Problem, settings Settings) (*Search, error) {
	began := time.Now()
	algorithm, err := m.New(ctx, p, settings)
	if err != nil {
		return nil, err
	}
	s := &Search{Method: m, Problem: p, Settings: settings, Algorithm: algorithm}
	s.wake()
	s.Elapsed = time.Since(began)
	s.Stop = s.reason()
	return s, nil
}

// Progress returns the algorithm's live record.
func (s *Search) Progress() *Progress { return s.Algorithm.Report() }

// Endless reports whether only an interrupt or a target would end a search with these settings.
func (m *Method) Endless(s Settings) bool {
	return m.Steps == 0 && slices.Contains(m.Settings, Stagnancy) &&
		s.Int(Stagnancy) == 0 && s.Int(Generations) == 0 && s.Duration(TimeLimit) == 0
}

func (s *Search) wake() {
	s.Stop, s.Stagnant = s.Progress().Stop, 0
	s.lastGeneration, s.stagnancy, s.deadline, s.targetLoss = 0, 0, 0, -1
	steps, limit := s.Settings.Int(Generations), s.Settings.Duration(TimeLimit)
	if limit > 0 {
		s.deadline = s.Elapsed + limit
	} else if steps == 0 {
		steps = s.Method.Steps
	}
	if steps > 0 {
		s.lastGeneration = s.Generation + steps
	}
	if slices.Contains(s.Method.Settings, Stagnancy) {
		s.stagnancy = s.Settings.Int(Stagnancy)
	}
	if target := s.Settings.Float(Target); target > 0 {
		s.targetLoss = 1 - target + 1e-15
	}
}

func (s *Search) reason() Stop {
	switch p := s.Progress(); {
	case p.Stop != "":
		return p.Stop
	case p.Best == nil:
		return ""
	case p.Loss <= s.targetLoss:
		return StopTarget
	case s.lastGeneration > 0 && s.Generation >= s.lastGeneration:
		return StopGenerations
	case s.stagnancy > 0 && s.Stagnant >= s.stagnancy:
		return StopStagnancy
	case s.deadline > 0 && s.Elapsed >= s.deadline:
		return StopTime
	}
	return ""
}

// Step takes one step and applies the stop rules. A step that ctx cuts short does not count.
func (s *Search) Step(ctx context.Context) error {
	p := s.Progress()
	if p.Stop != "" {
		return nil
	}
	began, had, before := time.Now(), p.Best != nil, p.Loss
	err := s.Algorithm.Step(ctx)
	s.Elapsed += time.Since(began)
	if err != nil {
		return err
	}
	s.Generation++
	if s.Stagnant++; !had || p.Loss < before {
		s.Stagnant = 0
	}
	s.Stop = s.reason()
	return nil
}

// Run steps until the search stops or ctx is cancelled. It calls any watchers after each step.
func (s *Search) Run(ctx context.Context, watchers ...func(*Search)) {
	limited := ctx
	if s.deadline > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, s.deadline-s.Elapsed)
		defer cancel()
	}
	for s.Stop == "" {
		switch {
		case ctx.Err() != nil:
			s.Stop = StopInterrupted
		case limited.Err() != nil:
			s.Stop = StopTime
		case s.Step(limited) == nil:
			for _, watch := range watchers {
				watch(s)
			}
		}
	}
}

// Change switches to another method, other settings or other pins, carries the best
// order over and wakes the search. After an error nothing has changed.
func (s *Search) Change(ctx context.Context, m *Method, p *model.Problem, settings Settings) error {
	progress := s.Progress()
	var best model.Order
	if progress.Best != nil {
		best = p.Layout.Repaired(progress.Best)
	}
	if adjuster, ok := s.Algorithm.(Adjuster); ok && m == s.Method {
		former := *progress
		if progress.Stop = ""; p != s.Problem && best != nil {
			progress.Best, progress.Loss = best, p.Loss(best)
		}
		if err := adjuster.Adjust(p, settings); err != nil {
			*progress = former
			return err
		}
		best = nil
	} else {
		algorithm, err := m.New(ctx, p, settings)
		if err != nil {
			return err
		}
		algorithm.Report().Evaluations += progress.Evaluations
		s.Algorithm = algorithm
	}
	s.Method, s.Problem, s.Settings = m, p, settings
	if _, ok := s.Algorithm.(Adopter); ok && best != nil {
		s.Adopt(best)
	}
	s.wake()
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

// Order returns the order to hand out: a copy of the best, finished as the method asks.
// A search that found nothing yet gives the original order under the pins.
func (s *Search) Order() model.Order {
	best := slices.Clone(s.Progress().Best)
	if best == nil {
		best = s.Problem.Layout.Repaired(model.Identity(s.Problem.Tests()))
	}
	if s.Method.Finish != nil {
		return s.Method.Finish(s.Problem, best)
	}
	return best
}

// Solve runs a search from start to end. Cancelling ctx yields the best order so far.
func Solve(ctx context.Context, m *Method, p *model.Problem, settings Settings, watchers ...func(*Search)) (*Search, error) {
	s, err := Start(context.WithoutCancel(ctx), m, p, settings)
	if err == nil {
		s.Run(ctx, watchers...)
	}
	return s, err
}
