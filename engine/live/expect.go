package live

import "slices"

// A key that is typed fast must build on the one before it, though the session's goroutine has yet to carry
// that out. So the session keeps what it expects of the timeline, and each snapshot that has caught up
// corrects it. The session's mutex is held throughout this file, but for confirm, which takes it.

// transfer moves the top of one stack to the other, and returns it, or nil if there is none.
func transfer(from, to *[]*edit) *edit {
	if len(*from) == 0 {
		return nil
	}
	e := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, e)
	return e
}

// begin puts a new edit on the undo stack.
func (s *Session) begin(note string, after Setup, plain bool) *edit {
	e := &edit{note: note, plain: plain, before: s.setup.given(), after: after.given(), current: s.current}
	if !plain {
		e.runs, e.generation = slices.Clone(s.runs), s.generation
	}
	s.done, s.undone = append(s.done, e), nil
	return e
}

// revert expects what holds on the other side of an edit. For a plain one that is the given setup.
func (s *Session) revert(e *edit, given Setup) {
	if !e.plain {
		s.runs, e.runs = e.runs, s.runs
		s.current, e.current = e.current, s.current
		s.generation, e.generation = e.generation, s.generation
		s.setup = s.runs[s.current].setupAt(s.generation)
		return
	}
	// After Replan the suite may refuse the setup. The next snapshot then says so.
	if setup, err := s.setup.derive(given); err == nil {
		s.current = min(e.current, len(s.runs)-1)
		s.expect(setup)
	}
}

// expect notes what will hold in the current branch, until a snapshot tells all about it.
func (s *Session) expect(setup Setup) {
	run := &s.runs[s.current]
	run.Changes = slices.Clip(run.Changes[:run.changesBy(s.generation)])
	run.Changes = append(run.Changes, Change{Generation: s.generation, Setup: setup})
	s.setup = setup
}

func (s *Session) expectStart(start Setup) {
	s.setup, s.runs, s.current, s.generation = start, []Run{{Start: start}}, 0, 0
}

// confirm replaces what the callers expect with what a snapshot shows, if no command has been sent since.
func (s *Session) confirm(snapshot *Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if snapshot.reflects != s.queue.sent {
		return
	}
	s.runs = snapshot.Runs()
	s.current, s.generation = snapshot.Branch, snapshot.Generation
	s.setup = snapshot.Run.setupAt(snapshot.Generation)
}
