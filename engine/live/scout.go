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

// A Scout runs auto in the background, with and without the pins, to learn the ceiling
// and the best order known. It uses no CPU once both have ended.
type Scout struct {
	// Reports holds the latest report that has not been taken.
	Reports Mailbox[*Report]

	problems Mailbox[*model.Problem]
	mu       sync.Mutex
	latest   *Report
	changed  chan struct{}
}

// A Report is what a scout knows. It is immutable.
type Report struct {
	// Fatal, if set, is why the scout has ended. The rest is then empty.
	Fatal error
	// Greedy, Unpinned and Floor are losses without pins: of cost-aware greedy,
	// of the best order known, and the least that any order can have.
	Greedy, Unpinned, Floor float64
	// Settled says that they are final.
	Settled bool
	// Problem holds the pins that the rest is about.
	Problem *model.Problem
	Best    model.Order
	Loss    float64
	// Done says that Best is final, and Optimal that it is proven so.
	Done, Optimal bool
}

// StartScout starts on p, and works until ctx ends. Of settings it uses only the seed.
func StartScout(ctx context.Context, p *model.Problem, settings engine.Settings) *Scout {
	s := &Scout{Reports: NewMailbox[*Report](), problems: NewMailbox[*model.Problem](), changed: make(chan struct{})}
	go func() {
		fail := func(err error) { s.Reports.Put(&Report{Fatal: err}) }
		defer engine.Recover(fail)
		if err := s.loop(ctx, p, engine.Settings{}.With(engine.Seed, settings.Text(engine.Seed))); ctx.Err() == nil {
			fail(err)
		}
	}()
	return s
}

// Repin turns the scout to the same problem under other pins. Only one goroutine may call it.
func (s *Scout) Repin(p *model.Problem) { s.problems.Put(p) }

func (s *Scout) loop(ctx context.Context, p *model.Problem, settings engine.Settings) error {
	free, err := engine.Start(ctx, auto.Method, p.Pinned(nil), settings)
	if err != nil {
		return err
	}
	greedyLoss := p.Loss(greedy.ByRatio(free.Problem))
	for {
		pinned := free
		if !p.Layout.Empty() {
			if pinned, err = engine.Start(ctx, auto.Method, p, settings); err != nil {
				return err
			}
		}
		for reported := (time.Time{}); len(s.problems) == 0; {
			// The pinned search goes first, since it is the one that gets written.
			busy := pinned
			if busy.Stop != "" {
				busy = free
			}
			if busy.Stop != "" || time.Since(reported) > 2*frame || pinned.Stop != "" && !s.latest.Done {
				best, unpinned := pinned.Progress(), free.Progress()
				s.report(&Report{
					Greedy: greedyLoss, Unpinned: min(unpinned.Loss, best.Loss), Floor: max(unpinned.Floor, best.Floor), Settled: free.Stop != "", Problem: p,
					Best: slices.Clone(best.Best), Loss: best.Loss, Done: pinned.Stop != "", Optimal: pinned.Stop == engine.StopOptimal,
				})
				reported = time.Now()
			}
			if busy.Stop != "" {
				break
			}
			if err := busy.Step(ctx); err != nil || ctx.Err() != nil {
				return err
			}
		}
		select {
		case p = <-s.problems:
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *Scout) report(r *Report) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.latest, s.changed = r, make(chan struct{})
	s.Reports.Put(r)
}

// Best returns the best order known under p's pins, which may be the rival, with its tail ordered.
// It gives the scout until ctx ends to finish with p.
func (s *Scout) Best(ctx context.Context, p *model.Problem, rival model.Order) model.Order {
	var r *Report
	for waiting := true; waiting; {
		s.mu.Lock()
		changed := s.changed
		r = s.latest
		s.mu.Unlock()
		if r != nil && r.Problem == p && r.Done {
			break
		}
		select {
		case <-changed:
		case <-ctx.Done():
			waiting = false
		}
	}
	var best model.Order
	if r != nil && r.Problem == p {
		best = r.Best
	} else {
		best = greedy.ByRatio(p)
	}
	if rival = p.Layout.Repaired(rival); engine.Better(p.Loss(rival), p.Loss(best)) {
		best = rival
	}
	return greedy.Tail(p, best)
}
