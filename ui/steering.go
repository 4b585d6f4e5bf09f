package ui

import (
	"context"
	"errors"
	"fmt"
	"maps"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// speeds are in generations a second. Zero is unlimited.
var speeds = []int{1, 2, 5, 10, 20, 50, 100, 500, 2000, 0}

const firstSpeed = 4

// steering is the explorer's side of the two searches: the live one, and the background solver.
type steering struct {
	facts   *view.Facts
	session *live.Session
	solver  *live.Scout
	plan    *plan.Plan
	speed   int
	paused  bool
	// snap and report are the latest news, and nil at first.
	snap   *live.Snapshot
	report *live.Report
	// replaying is the saved run that is being replayed, or nil.
	replaying *live.Saved
	orders
	edits, undone []edit
}

// searchNews is a message from one of the searches.
type searchNews struct {
	snap   *live.Snapshot
	report *live.Report
}

func startSteering(work *workers, in *opened) *steering {
	st := &steering{
		facts: in.facts, plan: in.Plan, speed: firstSpeed, paused: in.Paused || in.Saved != nil,
		replaying: in.Saved, orders: orders{firstOriginal: in.original},
	}
	run := live.Run{Start: st.setup()}
	if in.Saved != nil {
		run = in.Saved.Run
	}
	st.session = live.Start(work.ctx, in.Plan.Suite, in.Plan.Problem.Pinned(nil), run, speeds[st.speed], st.paused)
	st.solver = live.StartScout(work.ctx, in.Plan.Problem, in.Plan.Settings)
	work.start(forward(st.session.Snapshots, func(s *live.Snapshot) (searchNews, error) { return searchNews{snap: s}, s.Fatal }))
	work.start(forward(st.solver.Reports, func(r *live.Report) (searchNews, error) { return searchNews{report: r}, r.Fatal }))
	return st
}

// forward sends each value that the screen is ready for. The mailbox drops the others.
func forward[T any](mailbox live.Mailbox[T], wrap func(T) (searchNews, error)) view.Work {
	return view.Work{OpenEnded: true, Do: func(ctx context.Context, send func(tea.Msg)) {
		for {
			select {
			case value := <-mailbox:
				news, crash := wrap(value)
				if crash != nil {
					send(failure{Crash{crash}})
					return
				}
				send(news)
			case <-ctx.Done():
				return
			}
		}
	}}
}

// hear takes news, and says what the person should know of it.
func (st *steering) hear(news searchNews) view.Command {
	if news.report != nil {
		st.report = news.report
		return nil
	}
	before, snap := st.snap, news.snap
	st.snap = snap
	switch {
	case !st.session.Current(snap):
	case snap.Refused != nil && (before == nil || !errors.Is(snap.Refused, before.Refused)):
		return view.Fail(snap.Refused)
	case st.replaying != nil && !snap.Replaying:
		saved := st.replaying.Loss
		st.replaying = nil
		if engine.Better(snap.Best.Loss, saved) || engine.Better(saved, snap.Best.Loss) {
			return view.Warn("the replay differs from the saved run, which reached " + theme.Score(saved))
		}
		return view.Tell("Replayed to generation " + theme.Count(snap.Generation) + ". L lists its changes, and space goes on.")
	}
	return nil
}

func (st *steering) state() view.State {
	s := view.State{Facts: st.facts, Plan: st.plan, Snap: st.snap, Paused: st.paused, Current: st.session.Current(st.snap)}
	if st.report != nil && st.report.Problem == st.plan.Problem {
		s.Report = st.report
	}
	solver, problem, rival := st.solver, st.plan.Problem, st.snap.Best.Order
	s.AwaitBest = func(ctx context.Context) model.Order { return solver.Best(ctx, problem, rival) }
	st.orders.fill(&s)
	return s
}

func (st *steering) refresh() view.Command { return st.orders.refresh(st.state()) }

// idle reports whether both searches stand still, and all their news has come.
func (st *steering) idle() bool {
	s := st.state()
	live := s.Current && s.Still() && !s.Snap.Replaying
	return live && s.Report != nil && s.Report.Done && s.Report.Settled
}

func (st *steering) setup() live.Setup {
	return live.Setup{Settings: st.plan.Settings, Pins: st.plan.Pins}
}

// do carries out a command about the search, and may return another.
func (st *steering) do(command view.Command) view.Command {
	switch c := command.(type) {
	case view.Pause:
		st.paused = bool(c)
		st.session.Pause(st.paused)
	case view.Step:
		st.paused = true
		st.session.Step()
	case view.SetLimit:
		st.plan = st.plan.WithLimit(plan.Limit(c))
	case view.Set:
		return st.set(c)
	case view.Configure:
		return st.change(live.Change{Note: c.Note, Mark: c.Mark, Setup: live.Setup{Settings: c.Settings, Pins: st.plan.Pins}})
	case view.Repin:
		return st.repin(c)
	}
	return nil
}

func (st *steering) set(c view.Set) view.Command {
	value, err := c.Setting.Parse(c.Text)
	was := st.plan.Settings.Text(c.Setting)
	if err != nil || value == was {
		return view.Fail(err)
	}
	name := c.Setting.Name
	configure := view.Configure{
		Settings: st.plan.Settings.With(c.Setting, value), Note: fmt.Sprintf("%s %s → %s", name, was, value), Mark: was + "→" + value,
	}
	if c.Setting.Numeric {
		configure.Mark = name + " " + value
	}
	if warning, refused := st.do(configure).(view.Warn); refused {
		return warning
	}
	return view.Tell(fmt.Sprintf("%s %s · %s", name, value, widget.Meaning(c.Setting, value)))
}

func (st *steering) repin(c view.Repin) view.Command {
	mark := "pin"
	before := st.plan.Pins
	switch {
	case c.Pins.Equal(before):
		return nil
	case !maps.Equal(c.Pins.Weights, before.Weights):
		mark = "weight"
	case c.Pins.Len() < before.Len():
		mark = "unpin"
	}
	return st.change(live.Change{Note: c.Note, Mark: mark, Setup: live.Setup{Settings: st.plan.Settings, Pins: c.Pins}})
}

// An edit is a change that can be undone.
type edit struct {
	live.Change
	before  live.Setup
	restart bool
}

// change makes a change, or says why not and leaves things as they are. A new seed restarts the run.
func (st *steering) change(c live.Change) view.Command {
	e := edit{c, st.setup(), c.Settings.Text(engine.Seed) != st.plan.Settings.Text(engine.Seed)}
	if err := st.perform(e, c.Note); err != nil {
		return view.Fail(err)
	}
	st.edits, st.undone = append(st.edits, e), nil
	return view.Tell(c.Note)
}

func (st *steering) perform(e edit, note string) error {
	if err := st.take(e.Setup); err != nil {
		return err
	}
	e.Note = note
	if e.restart {
		st.session.Restart(e.Setup, note)
	} else {
		st.session.Change(e.Change)
	}
	return nil
}

func (st *steering) take(setup live.Setup) error {
	next, err := st.plan.With(setup.Settings, setup.Pins)
	if err == nil {
		err = catalog.Check(next.Problem, next.Settings)
	}
	if err != nil {
		return err
	}
	if next.Problem != st.plan.Problem {
		st.solver.Repin(next.Problem)
	}
	st.plan, st.replaying = next, nil
	return nil
}

func (st *steering) undo() view.Command {
	if len(st.edits) == 0 {
		return view.Tell("There is nothing to undo.")
	}
	e := st.edits[len(st.edits)-1]
	st.edits, st.undone = st.edits[:len(st.edits)-1], append(st.undone, e)
	note := "undo: " + e.Note
	if e.restart || e.Adopt != nil {
		st.session.Rewind(note)
		return view.Batch{view.Tell(note), view.Fail(st.take(e.before))}
	}
	return view.Batch{view.Tell(note), view.Fail(st.perform(edit{Change: live.Change{Mark: "undo", Setup: e.before}}, note))}
}

func (st *steering) redo() view.Command {
	if len(st.undone) == 0 {
		return view.Tell("There is nothing to redo.")
	}
	e := st.undone[len(st.undone)-1]
	st.undone, st.edits = st.undone[:len(st.undone)-1], append(st.edits, e)
	return view.Batch{view.Tell("redo: " + e.Note), view.Fail(st.perform(e, "redo: "+e.Note))}
}
