package live

import (
	"context"
	"slices"
	"sync"
	"time"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/greedy"
	"frontload/model"
)

// A BackgroundSolver runs auto, with and without the pins, to learn the ceiling and the best
// order known. It uses no CPU once both have ended.
type BackgroundSolver struct {
	// Reports holds the latest report that has not been taken.
	Reports Mailbox[*Report]

	settings engine.Settings
	// free is the search without pins, and greedyLoss what cost-aware greedy reaches on its problem.
	// They belong to the solver's goroutine.
	free       *engine.Search
	greedyLoss float64

	mu      sync.Mutex
	problem *model.Problem
	// abandon ends the work on the former problem.
	abandon context.CancelFunc
	latest  *Report
	// reported is closed, and replaced, at each report.
	reported chan struct{}
}

// A Report is what a background solver knows. It is immutable.
type Report struct {
	// Fatal, if set, is why the solver has ended. The rest is then empty.
	Fatal error
	// Problem is what the report is about.
	Problem *model.Problem
	// Best is the best order known under its pins, and Floor a loss that no such order goes below.
	Best        model.Order
	Loss, Floor float64
	// Done says that Best is final, and Optimal that it is proven so.
	Done, Optimal bool
	// These are losses without the pins: of cost-aware greedy, and of the best order known.
	// Settled says that they are final.
	Greedy, Unpinned float64
	Settled          bool
}

// StartSolver starts on p, and works until ctx ends. Of settings it uses only the seed.
func StartSolver(ctx context.Context, p *model.Problem, settings engine.Settings) *BackgroundSolver {
	s := &BackgroundSolver{
		Reports:  NewMailbox[*Report](),
		settings: engine.Settings{}.With(engine.Seed, settings.Text(engine.Seed)),
		problem:  p,
		abandon:  func() {},
		reported: make(chan struct{}),
	}
	go s.run(ctx)
	return s
}

// Solve turns the solver to another problem: one with other pins, weights, metric or tests.
func (s *BackgroundSolver) Solve(p *model.Problem) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p != s.problem {
		s.problem = p
		s.abandon()
	}
}

func (s *BackgroundSolver) run(ctx context.Context) {
	fail := func(err error) { s.Reports.Put(&Report{Fatal: err}) }
	defer engine.Recover(fail)
	for ctx.Err() == nil {
		wanted, abandon := context.WithCancel(ctx)
		s.mu.Lock()
		p := s.problem
		s.abandon = abandon
		s.mu.Unlock()
		if err := s.solve(wanted, p); err != nil && wanted.Err() == nil {
			fail(err)
			return
		}
		<-wanted.Done()
	}
}

// solve works on one problem until both searches have ended, or ctx has.
func (s *BackgroundSolver) solve(ctx context.Context, p *model.Problem) error {
	if s.free == nil || !s.free.Problem.SameObjective(p) {
		free, err := engine.Start(ctx, auto.Method, p.Pinned(nil), s.settings)
		if err != nil {
			return err
		}
		s.free, s.greedyLoss = free, p.Loss(greedy.ByRatio(free.Problem))
	}
	pinned := s.free
	if !p.Constraints.Empty() {
		var err error
		pinned, err = engine.Start(ctx, auto.Method, p, s.settings)
		if err != nil {
			return err
		}
	}
	// The search under the pins goes first, since its order is the one that gets written.
	for _, search := range []*engine.Search{pinned, s.free} {
		var reportedAt time.Time
		for search.Stop == "" {
			if time.Since(reportedAt) > 2*frame {
				s.report(p, pinned)
				reportedAt = time.Now()
			}
			if err := search.Step(ctx); err != nil || ctx.Err() != nil {
				return err
			}
		}
		s.report(p, pinned)
	}
	return nil
}

func (s *BackgroundSolver) report(p *model.Problem, pinned *engine.Search) {
	best, free := pinned.Progress(), s.free.Progress()
	r := &Report{
		Problem: p, Best: slices.Clone(best.Best), Loss: best.Loss, Floor: max(free.Floor, best.Floor),
		Done: pinned.Stop != "", Optimal: pinned.Stop == engine.StopOptimal,
		Greedy: s.greedyLoss, Unpinned: min(free.Loss, best.Loss), Settled: s.free.Stop != "",
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.reported)
	s.latest, s.reported = r, make(chan struct{})
	s.Reports.Put(r)
}

// Best returns the best order known for p, which may be the incumbent, with its tail ordered. It obeys
// p's constraints whether or not the incumbent does. It gives the solver until ctx ends to finish with p.
func (s *BackgroundSolver) Best(ctx context.Context, p *model.Problem, incumbent model.Order) model.Order {
	var best model.Order
	r := s.await(ctx, p)
	if r != nil {
		best = r.Best
	} else {
		best = greedy.ByRatio(p)
	}
	incumbent = p.Constraints.Repaired(incumbent)
	if engine.Better(p.Loss(incumbent), p.Loss(best)) {
		best = incumbent
	}
	return greedy.Tail(p, best)
}

// await returns the final report on p or, when ctx ends, the latest. It is nil if there is none.
func (s *BackgroundSolver) await(ctx context.Context, p *model.Problem) *Report {
	for {
		s.mu.Lock()
		r, reported := s.latest, s.reported
		s.mu.Unlock()
		if r != nil && r.Problem != p {
			r = nil
		}
		if r != nil && r.Done {
			return r
		}
		select {
		case <-reported:
		case <-ctx.Done():
			return r
		}
	}
}
