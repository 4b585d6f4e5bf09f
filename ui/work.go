package ui

import (
	"context"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/ui/view"
)

// workers runs background work, and brings its messages to Update in the order in which they were sent.
type workers struct {
	// whole ends when the explorer closes, and ctx when it leaves its present input.
	whole, ctx          context.Context
	cancelWhole, cancel context.CancelFunc
	// inbox has no buffer, so that a sender waits for the screen and newer news can replace older.
	inbox   chan delivery
	awaited sync.WaitGroup
	// pending counts the work that is to end by itself and has not. Only Update's goroutine uses it.
	pending int
}

// A delivery is a message from the background or, if last is set, the end of some pending work.
type delivery struct {
	ctx  context.Context
	msg  tea.Msg
	last bool
}

// A failure ends the explorer.
type failure struct{ err error }

func newWorkers(ctx context.Context) *workers {
	w := &workers{inbox: make(chan delivery)}
	w.whole, w.cancelWhole = context.WithCancel(engine.WithCores(ctx, engine.Cores(ctx)))
	return w
}

// restart ends all the work so far. Whatever it still sends is dropped.
func (w *workers) restart() {
	if w.cancel != nil {
		w.cancel()
	}
	w.ctx, w.cancel = context.WithCancel(w.whole)
	w.pending = 0
}

// start runs work on a goroutine. It is not a tea.Cmd, because Bubble Tea loses the trace of a panic in one.
func (w *workers) start(work view.Work) {
	if work.Awaited {
		w.awaited.Add(1)
	}
	if !work.OpenEnded {
		w.pending++
	}
	ctx := w.ctx
	send := func(msg tea.Msg) { w.deliver(delivery{ctx: ctx, msg: msg}) }
	go func() {
		if work.Awaited {
			defer w.awaited.Done()
		}
		defer engine.Recover(func(err error) { send(failure{Crash{err}}) })
		work.Do(ctx, send)
		if !work.OpenEnded {
			w.deliver(delivery{ctx: ctx, last: true})
		}
	}()
}

func (w *workers) deliver(d delivery) {
	select {
	case w.inbox <- d:
	case <-d.ctx.Done():
	}
}

// receive is the tea.Cmd that waits for one delivery. Update issues it again after each.
func (w *workers) receive() tea.Msg {
	select {
	case d := <-w.inbox:
		return d
	case <-w.whole.Done():
		return nil
	}
}

// unwrap returns a delivery's message, which may be nil.
func (w *workers) unwrap(d delivery) tea.Msg {
	if d.ctx != w.ctx {
		return nil
	}
	if d.last {
		w.pending--
	}
	return d.msg
}

func (w *workers) close() {
	w.cancelWhole()
	w.awaited.Wait()
}
