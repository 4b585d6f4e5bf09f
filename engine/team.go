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

// A Team is a wait group that carries its members' panics to the goroutine that waits.
type Team struct {
	members sync.WaitGroup
	crash   atomic.Pointer[error]
}

// Member returns a function that runs work on a new goroutine. Calling it does not allocate.
func (t *Team) Member(work func()) (start func()) {
	guarded := func() {
		defer t.members.Done()
		defer Recover(func(err error) { t.crash.Store(&err) })
		work()
	}
	return func() {
		t.members.Add(1)
		go guarded()
	}
}

// Wait returns when every member has ended.
func (t *Team) Wait() {
	t.members.Wait()
	if crash := t.crash.Load(); crash != nil {
		panic(*crash)
	}
}
