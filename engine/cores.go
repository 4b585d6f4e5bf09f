package engine

import (
	"context"
	"runtime"
)

type coresKey struct{}

// WithCores returns a context under which a search keeps at most n goroutines busy.
// The result is the same for any n.
func WithCores(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, coresKey{}, n)
}

// Serial keeps a search to one core, for callers that run many at once.
func Serial(ctx context.Context) context.Context { return WithCores(ctx, 1) }

// Cores returns how many goroutines a search started under ctx may keep busy.
func Cores(ctx context.Context) int {
	if n, ok := ctx.Value(coresKey{}).(int); ok {
		return n
	}
	return runtime.GOMAXPROCS(0)
}
