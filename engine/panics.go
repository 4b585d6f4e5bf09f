package engine

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Recover is deferred to turn a panic into an error with its stack, so that
// whoever owns the terminal can restore it before reporting.
func Recover(report func(error)) {
	if r := recover(); r != nil {
		report(fmt.Errorf("panic: %v\n%s", r, debug.Stack()))
	}
}

// A PanicGroup is a wait group that carries a panic from its goroutines to the one that waits.
type PanicGroup struct {
	running  sync.WaitGroup
	panicked atomic.Pointer[error]
}

// Go runs work on a new goroutine.
func (g *PanicGroup) Go(work func()) {
	g.running.Go(func() {
		defer Recover(func(err error) { g.panicked.Store(&err) })
		work()
	})
}

// Wait returns when every goroutine has ended. It panics if one of them did.
func (g *PanicGroup) Wait() {
	g.running.Wait()
	if err := g.panicked.Load(); err != nil {
		panic(*err)
	}
}
