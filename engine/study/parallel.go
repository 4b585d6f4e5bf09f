package study

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"frontload/engine"
)

// A Job does the i-th of some runs.
type Job[T any] func(ctx context.Context, i int) (T, error)

// each does n jobs on all cores, starting them in order, and passes their results to done, one at a time.
// The first error or panic ends it. So does cancelling ctx, which is no error.
func each[T any](ctx context.Context, n int, job Job[T], done func(int, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var started atomic.Int64
	var mutex sync.Mutex
	var failure error // done is not called again once it fails
	do := func(i int) error {
		result, err := job(ctx, i)
		switch {
		case err != nil && ctx.Err() != nil:
			return nil
		case err != nil:
			return err
		}
		mutex.Lock()
		defer mutex.Unlock()
		if failure == nil {
			failure = done(i, result)
		}
		return failure
	}
	for range engine.Cores(ctx) {
		group.Go(func() (err error) {
			defer engine.Recover(func(crash error) { err = crash })
			for err == nil && ctx.Err() == nil {
				i := int(started.Add(1)) - 1
				if i >= n {
					break
				}
				err = do(i)
			}
			return err
		})
	}
	return group.Wait()
}

// InOrder does n jobs on all cores, and passes their results to record in the order of the jobs, whichever ends
// first. Cancelling ctx is no error. It then returns the results that were waiting for an earlier job.
func InOrder[T any](ctx context.Context, n int, job Job[T], record func(T) error) (waiting []T, err error) {
	ended := map[int]T{}
	next := 0
	err = each(ctx, n, job, func(i int, result T) error {
		ended[i] = result
		for {
			result, ok := ended[next]
			if !ok {
				return nil
			}
			delete(ended, next)
			next++
			if err := record(result); err != nil {
				return err
			}
		}
	})
	for _, i := range slices.Sorted(maps.Keys(ended)) {
		waiting = append(waiting, ended[i])
	}
	return waiting, err
}
