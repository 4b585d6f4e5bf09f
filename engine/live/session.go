// Package live runs a search in the background while a person steers it, rewinds it and forks it.
//
//	caller                     session's goroutine
//	Change, Step, Fork…   ───▶ a queue of commands, carried out in order between steps
//	<-Snapshots           ◀─── immutable snapshots, the latest wins
//
// No call waits for the search, and the search never waits for the caller.
//
// An algorithm is seeded and reads no clock, so a run is its start and its changes. Everything here
// rests on that: going to a generation, undo, a fork and a saved run all replay a run, from the
// nearest checkpoint. The same commands give the same numbers however fast they come, so long as
// the search is paused or has stopped when each is sent.
package live

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"frontload/engine"
	"frontload/engine/plan"
)

// A Session is a live search. Its methods may be called from any goroutine.
type Session struct {
	// Snapshots holds the latest snapshot that has not been taken.
	Snapshots Mailbox[*Snapshot]

	mu    sync.Mutex
	queue queue
	// setup is what holds once every command sent so far has been carried out.
	setup Setup
	// runs holds the branches as far as the callers can know them, and current is one of them.
	runs       []Run
	current    int
	generation int
	// done and undone are the stacks for undo and redo.
	done, undone []*edit
	inspecting   bool
	interval     time.Duration
}

// Options say how a session begins.
type Options struct {
	// Speed is as for Pace.
	Speed  int
	Paused bool
}

// Open starts the search that a plan's settings name, and runs it until ctx ends.
func Open(ctx context.Context, p *plan.Plan, options Options) *Session {
	return Replay(ctx, &Saved{Branches: []Run{{Start: setupOf(p)}}}, options)
}

// Replay opens a run that ReadSaved has read, and takes it to where it was saved.
func Replay(ctx context.Context, saved *Saved, options Options) *Session {
	s := &Session{Snapshots: NewMailbox[*Snapshot](), runs: slices.Clone(saved.Branches), current: saved.Current}
	s.queue.ready = make(chan struct{}, 1)
	s.generation = s.runs[s.current].Generation
	s.setup = s.runs[s.current].Setup()
	s.interval = intervalOf(options.Speed)
	if saved.Rewound > 0 {
		generation := s.generation - saved.Rewound
		s.move(generation, false, func(t *timeline) { t.goTo(generation) })
	}
	go newWorker(engine.Watched(ctx), s, saved, options.Paused).run()
	return s
}

// Plan returns the plan that holds after every command sent so far. Its problem keeps the
// dependencies between tests, even while a run from before they were kept is replayed.
func (s *Session) Plan() *plan.Plan {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.setup.plan
}

// Current reports whether a snapshot reflects every command sent so far.
func (s *Session) Current(snapshot *Snapshot) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return snapshot.reflects == s.queue.sent
}

// Pace sets the generations a second. Zero is unlimited.
func (s *Session) Pace(speed int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interval = intervalOf(speed)
	s.queue.nudge()
}

func intervalOf(speed int) time.Duration {
	if speed == 0 {
		return 0
	}
	return time.Second / time.Duration(speed)
}

// Inspect says whether snapshots should look inside the algorithm. It does not affect the run.
func (s *Session) Inspect(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inspecting != on {
		s.inspecting = on
		s.queue.nudge()
	}
}

// Pause pauses or resumes. After a rewind, resuming plays the run again, with its changes.
func (s *Session) Pause(paused bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue.push(command{urgent: true, do: func(w *worker) error {
		w.paused, w.halted = paused, paused
		return nil
	}})
}

// Step pauses, and takes one more step, even after the search has met a stop rule.
func (s *Session) Step() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.move(s.generation+1, false, (*timeline).stepForward)
}

// Back pauses, and goes back one generation.
func (s *Session) Back() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.move(s.generation-1, false, func(t *timeline) { t.goTo(t.generation() - 1) })
}

// GoTo pauses, and takes every branch to a generation. One that has not been reached yet is searched
// for at full speed, past any stop rule. Pause gives up on one that takes long.
func (s *Session) GoTo(generation int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.move(generation, true, func(t *timeline) { t.goTo(generation) })
}

// move sends a command that is expected to end at a generation.
func (s *Session) move(generation int, urgent bool, move func(*timeline)) {
	generation = max(0, generation)
	run := s.runs[s.current]
	if run.changesBy(generation) != run.changesBy(s.generation) {
		s.setup = run.setupAt(generation)
	}
	s.generation = generation
	s.queue.push(command{urgent: urgent, do: func(w *worker) error {
		w.paused, w.halted = true, false
		move(&w.timeline)
		return nil
	}})
}

// Change takes effect in the current branch before its next step, and wakes it if it has finished.
// After a rewind it takes the place of the rest of the run. It can be undone, unless it has no Note.
// It fails, and does nothing, if the pins clash or the settings do not suit the suite.
func (s *Session) Change(c Change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	base := s.setup
	setup, err := base.derive(c.given())
	if err != nil {
		return err
	}
	c.Setup, c.edit = setup, nil
	if c.Note != "" {
		c.edit = s.begin(c.Note, setup, c.Adopt == nil)
	}
	s.expect(setup)
	s.queue.push(command{do: func(w *worker) error { return w.change(c, base) }})
	return nil
}

// Restart begins a new run, in the place of every branch. It can be undone, and fails as Change does.
func (s *Session) Restart(setup Setup, note string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	start, err := s.setup.derive(setup.given())
	if err != nil {
		return err
	}
	e := s.begin(note, start, false)
	s.expectStart(start)
	s.queue.push(command{urgent: true, do: func(w *worker) error {
		w.restart(e, start)
		return nil
	}})
	return nil
}

// Replan begins a new run under a plan with another suite or other evidence. It goes on from the best
// order so far if the tests are the same. Changes of settings and pins can still be undone.
func (s *Session) Replan(p *plan.Plan) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var kept []*edit
	for _, e := range s.done {
		if e.plain {
			kept = append(kept, &edit{
				note: e.note, plain: true, before: e.before, after: e.after, from: e.before, to: e.after,
			})
		}
	}
	s.done, s.undone = kept, nil
	s.expectStart(setupOf(p))
	s.queue.push(command{urgent: true, do: func(w *worker) error {
		w.replan(p)
		return nil
	}})
}

// Fork adds a branch that goes on from the current one's present population, and makes it the current
// one, so that the next change applies to it alone. It can be undone.
func (s *Session) Fork() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.runs) == MostBranches {
		return errTooManyBranches
	}
	e := s.begin(fmt.Sprintf("forked branch %d from branch %d", len(s.runs)+1, s.current+1), s.setup, false)
	s.runs, s.current = append(s.runs, s.runs[s.current]), len(s.runs)
	s.expect(s.setup)
	s.queue.push(command{do: func(w *worker) error { return w.fork(e) }})
	return nil
}

// Switch makes a branch, counted from 0, the current one. It does nothing if there is no such branch.
func (s *Session) Switch(branch int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if branch < 0 || branch >= len(s.runs) {
		return
	}
	s.current, s.setup = branch, s.runs[branch].setupAt(s.generation)
	s.queue.push(command{do: func(w *worker) error {
		w.current = min(branch, len(w.branches)-1)
		return nil
	}})
}

// Branches returns how many branches there are after every command sent so far, and which is the current one.
func (s *Session) Branches() (count, current int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.runs), s.current
}

// Drop removes the current branch. It can be undone.
func (s *Session) Drop() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.runs) == 1 {
		return errOnlyBranch
	}
	dropped := s.current
	left := slices.Delete(slices.Clone(s.runs), dropped, dropped+1)
	current := max(0, dropped-1)
	setup := left[current].setupAt(s.generation)
	e := s.begin(fmt.Sprintf("dropped branch %d", dropped+1), setup, false)
	s.runs, s.current, s.setup = left, current, setup
	s.queue.push(command{do: func(w *worker) error { return w.drop(e) }})
	return nil
}

// Undo takes back the last edit, and returns a note that says so, or "" if there is none. The search goes on
// from where it is under the former settings and pins. Whatever else the edit discarded is brought back.
func (s *Session) Undo() (note string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := transfer(&s.done, &s.undone)
	if e == nil {
		return ""
	}
	s.revert(e, e.before)
	s.queue.push(command{do: func(w *worker) error { return w.undo(e) }})
	return "undo: " + e.note
}

// Redo makes the last edit that was undone again, and returns a note as Undo does.
func (s *Session) Redo() (note string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := transfer(&s.undone, &s.done)
	if e == nil {
		return ""
	}
	s.revert(e, e.after)
	s.queue.push(command{do: func(w *worker) error { return w.redo(e) }})
	return "redo: " + e.note
}
