// Package live runs a search in the background while a person steers it.
//
//	caller                     session's goroutine
//	Change, Pause, Step…  ───▶ queue, applied in order between steps
//	<-Snapshots           ◀─── immutable snapshots, the latest wins
//
// No call waits for the search, and the search never waits for the caller.
package live

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/model"
)

const (
	// frame is the least time between snapshots of a running search.
	frame = 45 * time.Millisecond
	// patience is how long a step may keep a command waiting before it is abandoned.
	patience = 8 * time.Millisecond
)

// A Session is a live search. Its methods may be called from any goroutine.
type Session struct {
	// Snapshots holds the latest snapshot that has not been taken.
	Snapshots Mailbox[*Snapshot]

	mu      sync.Mutex
	queue   []command
	sent    int
	abandon context.CancelFunc
	ready   chan struct{}

	// The rest belongs to the goroutine.
	ctx, stepping context.Context
	suite         *model.Suite
	objective     *model.Problem
	search        *engine.Search
	// pending holds commands that wait for the steps asked for before them.
	pending []command
	run     Run
	// script is the rest of a run that is being replayed, or nil.
	script  *Run
	shelved []Run
	history history
	log     []Entry
	refused error

	paused, inspecting bool
	steps, applied     int
	interval           time.Duration
	due                time.Time
	publisher
}

// A command runs on the session's goroutine. A plain one is a change that the next such change makes needless.
type command struct {
	do    func()
	plain bool
}

// An Entry is a line in the log of changes.
type Entry struct {
	Generation int
	Note       string
}

// Start replays run, which may have only a Start, and then searches on until ctx ends.
// objective has no pins. speed is as for Pace.
func Start(ctx context.Context, suite *model.Suite, objective *model.Problem, run Run, speed int, paused bool) *Session {
	s := &Session{
		Snapshots: NewMailbox[*Snapshot](), ready: make(chan struct{}, 1), abandon: func() {},
		ctx: ctx, suite: suite, objective: objective, paused: paused,
	}
	for _, c := range run.Changes {
		s.log = append(s.log, Entry{c.Generation, c.Note})
	}
	s.Pace(speed)
	s.collect()
	go func() {
		defer engine.Recover(func(err error) { s.Snapshots.Put(&Snapshot{Fatal: err}) })
		s.loop(run)
	}()
	return s
}

func (s *Session) send(do func()) { s.enqueue(command{do: do}) }

func (s *Session) enqueue(c command) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue, s.sent = append(s.queue, c), s.sent+1
	time.AfterFunc(patience, s.abandon)
	select {
	case s.ready <- struct{}{}:
	default:
	}
}

// Current reports whether a snapshot reflects every command sent so far.
func (s *Session) Current(snapshot *Snapshot) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return snapshot.applied == s.sent
}

// Pause pauses or resumes.
func (s *Session) Pause(paused bool) { s.send(func() { s.paused = paused }) }

// Step pauses, and takes one more step, even after the search has met a stop rule.
func (s *Session) Step() { s.send(func() { s.paused, s.steps = true, s.steps+1 }) }

// Pace sets the generations a second. Zero is unlimited.
func (s *Session) Pace(speed int) {
	s.send(func() {
		if s.interval = 0; speed > 0 {
			s.interval = time.Second / time.Duration(speed)
		}
		s.due = time.Now().Add(s.interval)
	})
}

// Inspect says whether snapshots should picture the population. It does not affect the run.
func (s *Session) Inspect(on bool) { s.send(func() { s.inspecting = on }) }

// Change takes effect before the next step and wakes a finished search. It ends any replay.
func (s *Session) Change(c Change) {
	s.enqueue(command{plain: c.Adopt == nil, do: func() {
		if c.Adopt != nil {
			s.shelve()
		}
		s.script = nil
		s.note(c.Note)
		if c.Adopt != nil || len(s.pending) == 0 || !s.pending[0].plain {
			s.apply(c)
		}
	}})
}

// Restart begins a new run.
func (s *Session) Restart(setup Setup, note string) {
	s.send(func() {
		s.shelve()
		s.note(note)
		s.replay(Run{Start: setup})
	})
}

// Rewind takes back the last Restart, or Change with an order to adopt, by replaying the run as it was then.
func (s *Session) Rewind(note string) {
	s.send(func() {
		s.note(note)
		run := s.shelved[len(s.shelved)-1]
		s.shelved = s.shelved[:len(s.shelved)-1]
		s.replay(run)
	})
}

func (s *Session) note(text string) {
	if text != "" {
		s.log = append(s.log, Entry{s.search.Generation, text})
	}
}

func (s *Session) shelve() { s.shelved = append(s.shelved, s.record()) }

// record returns the run so far, or the whole of the one being replayed.
func (s *Session) record() Run {
	if s.script != nil {
		return Run{s.run.Start, slices.Concat(s.run.Changes, s.script.Changes), s.script.Generation}
	}
	return Run{s.run.Start, slices.Clip(s.run.Changes), s.search.Generation}
}

func (s *Session) pinned(pins model.Pins) (*model.Problem, error) {
	if s.search != nil && pins.Equal(s.run.Setup().Pins) {
		return s.search.Problem, nil
	}
	layout, _, err := pins.Resolve(s.suite)
	return s.objective.Pinned(layout), err
}

func (s *Session) replay(run Run) {
	p, err := s.pinned(run.Start.Pins)
	var search *engine.Search
	if err == nil {
		search, err = engine.Start(s.ctx, catalog.Method(run.Start.Settings), p, run.Start.Settings)
	}
	if s.refused = err; err != nil {
		return
	}
	s.search, s.run, s.script, s.history = search, Run{Start: run.Start}, &run, history{}
	s.history.add(s.point())
	s.follow()
}

// follow applies the changes that the script has for this generation, and ends the replay when it is through.
func (s *Session) follow() {
	for len(s.script.Changes) > 0 && (s.script.Changes[0].Generation <= s.search.Generation || s.search.Progress().Stop != "") {
		s.apply(s.script.Changes[0])
		s.script.Changes = s.script.Changes[1:]
	}
	if len(s.script.Changes) == 0 && (s.search.Generation >= s.script.Generation || s.search.Progress().Stop != "") {
		s.script = nil
	}
}

func (s *Session) apply(c Change) {
	p, err := s.pinned(c.Pins)
	if err == nil {
		err = s.search.Change(s.ctx, catalog.Method(c.Settings), p, c.Settings)
	}
	if s.refused = err; err != nil {
		return
	}
	if c.Adopt != nil {
		s.search.Adopt(p.Layout.Repaired(c.Adopt))
	}
	c.Generation = s.search.Generation
	s.run.Changes = append(s.run.Changes, c)
	s.history.add(s.point())
}

func (s *Session) point() Point {
	progress, nan := s.search.Progress(), math.NaN()
	p := Point{s.search.Generation, nan, nan, nan, nan}
	if progress.Best != nil {
		p.Best = progress.Loss
	}
	if progress.Spread {
		p.Mean, p.Worst = progress.Mean, progress.Worst
	}
	if ga, ok := s.search.Algorithm.(*genetic.GA); ok {
		p.Diversity = ga.Diversity()
	}
	return p
}

// collect takes the queued commands.
func (s *Session) collect() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.abandon()
	s.pending, s.queue = append(s.pending, s.queue...), nil
	s.stepping, s.abandon = context.WithCancel(s.ctx)
}

// obey applies commands, up to one that asks for a step.
func (s *Session) obey() {
	for len(s.pending) > 0 && (s.steps == 0 || s.script != nil) {
		c := s.pending[0]
		s.pending = s.pending[1:]
		c.do()
		s.applied++
	}
}

func (s *Session) step() {
	before := s.search.Generation
	if s.search.Step(s.stepping) != nil {
		return
	}
	if s.search.Generation > before && s.history.wants(s.search.Generation) {
		s.history.add(s.point())
	}
	if s.script != nil {
		s.follow()
	} else if s.steps > 0 {
		s.steps--
	}
}

// frame is longer at unlimited speed, where drawing takes its time from the search.
func (s *Session) frame() time.Duration {
	if s.interval == 0 {
		return 3 * frame
	}
	return frame
}

func (s *Session) loop(run Run) {
	s.preview(run)
	if s.replay(run); s.search == nil {
		s.Snapshots.Put(&Snapshot{Fatal: s.refused})
		return
	}
	timer := time.NewTimer(0)
	for s.ctx.Err() == nil {
		s.obey()
		now := time.Now()
		hurried := s.script != nil || s.steps > 0
		idle := !hurried && (s.paused || s.search.Stop != "")
		if idle || s.reflected() != s.published.applied || now.Sub(s.publishedAt) >= s.frame() {
			s.publish(now)
		}
		var wake <-chan time.Time
		switch {
		case idle:
		case len(s.ready) == 0 && (hurried || !now.Before(s.due)):
			// The pace makes up for a late timer, but not for a pause.
			if s.due = s.due.Add(s.interval); hurried || now.Sub(s.due) > frame {
				s.due = now.Add(s.interval)
			}
			s.step()
			continue
		default:
			timer.Reset(s.due.Sub(now))
			wake = timer.C
		}
		select {
		case <-s.ready:
			s.collect()
		case <-wake:
		case <-s.ctx.Done():
		}
	}
}
