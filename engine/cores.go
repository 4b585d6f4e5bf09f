package engine

import (
	"context"
	"runtime"
)

type serialKey struct{}

// Serial returns a context under which a search keeps to one core, for callers that
// run many searches at once. The result is the same either way.
func Serial(ctx context.Context) context.Context { return context.WithValue(ctx, serialKey{}, true) }

// Cores returns how many goroutines a search started under ctx may keep busy.
func Cores(ctx context.Context) int {
	if ctx.Value(serialKey{}) != nil {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}
