package study

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"frontload/engine"
	"frontload/engine/catalog"
)

// perform searches with the run's seed on one core, and fills in the outcome. It calls
// any watchers at the start and after each step. It fails if ctx cuts the search short.
func (r *Run) perform(ctx context.Context, subject Subject, config engine.Settings, watchers ...func(*engine.Search)) (*engine.Progress, error) {
	ctx = engine.Serial(ctx)
	s, err := engine.Start(ctx, catalog.Method(config), subject.Problem, config.With(engine.Seed, strconv.Itoa(r.Seed)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", subject.Name, err)
	}
	for _, watch := range watchers {
		watch(s)
	}
	if s.Run(ctx, watchers...); s.Stop == engine.StopInterrupted {
		return nil, ctx.Err()
	}
	order := s.Order()
	r.Score, r.CE = 1-subject.Problem.Loss(order), 1-subject.CE.Loss(order)
	r.Generations, r.Evaluations, r.Seconds, r.Stop = s.Generation, s.Progress().Evaluations, s.Elapsed.Seconds(), s.Stop
	return s.Progress(), nil
}

// each does n jobs on all cores, and passes their results to done, one at a time.
// The first error or panic ends it. So does cancelling ctx, which is no error.
func each[T any](ctx context.Context, n int, job func(context.Context, int) (T, error), done func(int, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	var turn sync.Mutex
	var failure error // done is not called again once it fails
	do := func(i int) error {
		result, err := job(ctx, i)
		switch {
		case err != nil && ctx.Err() != nil:
			return nil
		case err != nil:
			return err
		}
		turn.Lock()
		defer turn.Unlock()
		if failure == nil {
			failure = done(i, result)
		}
		return failure
	}
	for range engine.Cores(ctx) {
		group.Go(func() (err error) {
			defer engine.Recover(func(crash error) { err = crash })
			for i := int(taken.Add(1)) - 1; i < n && err == nil && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				err = do(i)
			}
			return err
		})
	}
	return group.Wait()
}
