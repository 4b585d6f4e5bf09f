package live

import (
	"context"
	"time"

	"frontload/engine"
)

// frame is the least time between snapshots of a running search.
const frame = 45 * time.Millisecond

// A worker is the session's goroutine. It carries out commands, steps the searches and publishes snapshots.
type worker struct {
	timeline
	session *Session
	// A waiting command cancels stepping at once, and travelling only if it is urgent and has waited long.
	ctx, stepping, travelling context.Context

	// halted says that the pause came from Pause, and not from the start or a step. It also stops the making
	// of generation 0.
	paused, halted bool
	refused        error
	// inspecting and interval are the session's, as they were when it had been sent seen commands and nudges.
	inspecting bool
	interval   time.Duration
	seen       int
	// due is when a paced search may go beyond the generation called round.
	due   time.Time
	round int

	published   *Snapshot
	publishedAt time.Time
	// stale says that something has happened since the last snapshot.
	stale bool
	rate  rateMeter
}

func newWorker(ctx context.Context, s *Session, saved *Saved, paused bool) *worker {
	w := &worker{session: s, ctx: ctx, paused: paused, stale: true}
	w.stepping, w.travelling = s.queue.renew(ctx)
	w.current = saved.Current
	for _, run := range saved.Branches {
		w.branches = append(w.branches, &branch{run: run, target: run.Generation})
	}
	for _, c := range w.branch().run.Changes {
		if c.Note != "" {
			w.log = append(w.log, Entry{c.Generation, c.Note})
		}
	}
	return w
}

func (w *worker) run() {
	fail := func(err error) { w.session.Snapshots.Put(&Snapshot{Fatal: err}) }
	defer engine.Recover(fail)
	if w.large() && w.unfinished() != nil {
		w.publish() // the original order is something to look at while a saved run is replayed
	}
	for w.ctx.Err() == nil {
		if err := w.turn(); err != nil && w.ctx.Err() == nil {
			fail(err)
			return
		}
	}
}

// turn does the most pressing thing: reach the generation asked for, carry out a command, make a change
// that is owed, take a step, or sleep.
func (w *worker) turn() error {
	behind := w.unfinished()
	if behind != nil {
		return w.travel(behind)
	}
	// On a large suite a change takes as long as a generation does. It is shown at once, and the
	// search makes it only when it goes on.
	owing := w.hindmost((*branch).owesChange)
	if owing != nil && !w.large() {
		w.stale = true
		return owing.applyChange(w.ctx)
	}
	if c, ok := w.nextCommand(); ok {
		w.refused, w.stale = c.do(w), true
		w.due, w.round = time.Now().Add(w.interval), -1
		return nil
	}
	starting := w.starting()
	if starting != nil {
		w.publish()
		return w.interruptible(starting.restore)
	}
	next := owing
	if next == nil {
		next = w.hindmost((*branch).runnable)
	}
	idle := w.paused || next == nil
	if w.published == nil || w.published.reflects != w.seen || w.stale && (idle || w.frameIsDue()) {
		w.publish()
	}
	switch {
	case idle:
		w.sleep(nil)
	case owing != nil:
		return w.interruptible(owing.applyChange)
	case w.keepsPace(next):
		return w.interruptible(next.step)
	default:
		w.sleep(time.After(time.Until(w.due)))
	}
	return nil
}

// starting returns a branch whose generation 0 is to be made now, or nil.
func (w *worker) starting() *branch {
	if w.halted {
		return nil
	}
	return w.hindmost((*branch).unstarted)
}

// travel brings a branch nearer to its target, and shows how far it has got if that takes long.
func (w *worker) travel(b *branch) error {
	w.stale = true
	if b.search == nil {
		w.publishedAt = time.Now() // a quick rewind shows nothing on the way
		return b.restore(w.ctx)
	}
	reached := b.search.Generation
	err := b.catchUp(w.travelling)
	if w.travelling.Err() != nil {
		b.target = reached // which holds if the step that was cut short has spoilt its search
		w.giveUp()
		w.session.mu.Lock()
		defer w.session.mu.Unlock()
		w.stepping, w.travelling = w.session.queue.renew(w.ctx)
		return nil
	}
	if time.Since(w.publishedAt) >= 3*frame && w.unfinished() != nil {
		w.publish()
	}
	return err
}

// nextCommand takes the next command, if there is one, and notes what the callers want to see.
func (w *worker) nextCommand() (c command, ok bool) {
	s, q := w.session, &w.session.queue
	s.mu.Lock()
	defer s.mu.Unlock()
	ok = len(q.commands) > 0
	if ok {
		c, q.commands = q.commands[0], q.commands[1:]
		w.stepping, w.travelling = q.renew(w.ctx)
		w.publishedAt = time.Now()
	}
	if s.interval != w.interval {
		w.due = time.Now().Add(s.interval)
	}
	w.inspecting, w.interval, w.seen = s.inspecting, s.interval, q.sent
	return c, ok
}

// interruptible does work that a waiting command may cut short, which is no error.
func (w *worker) interruptible(work func(context.Context) error) error {
	w.stale = true
	if err := work(w.stepping); err != nil && w.stepping.Err() == nil {
		return err
	}
	return nil
}

// keepsPace reports whether a branch may step now. The branches share each tick.
func (w *worker) keepsPace(b *branch) bool {
	if w.interval == 0 || b.target <= w.round {
		return true
	}
	now := time.Now()
	if now.Before(w.due) {
		return false
	}
	// The pace makes up for a late timer, but not for a pause.
	w.due, w.round = w.due.Add(w.interval), b.target
	if now.Sub(w.due) > frame {
		w.due = now.Add(w.interval)
	}
	return true
}

// frameIsDue waits longer at unlimited speed, where drawing takes its time from the search.
func (w *worker) frameIsDue() bool {
	if w.interval == 0 {
		return time.Since(w.publishedAt) >= 3*frame
	}
	if w.interval >= frame {
		return w.hindmost(func(b *branch) bool { return b.runnable() && b.target <= w.round }) == nil
	}
	return time.Since(w.publishedAt) >= frame
}

// sleep waits for a command, or for the timer if there is one.
func (w *worker) sleep(timer <-chan time.Time) {
	select {
	case <-w.session.queue.ready:
	case <-timer:
	case <-w.ctx.Done():
	}
}
