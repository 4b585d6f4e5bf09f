package ui

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// speeds are in generations a second. Zero is unlimited.
var speeds = []int{1, 2, 5, 10, 20, 50, 100, 500, 2000, 0}

const firstSpeed = 4

// steering is the explorer's side of the two searches: the live one, which owns the timeline and undo,
// and the background solver.
type steering struct {
	session *live.Session
	solver  *live.BackgroundSolver
	speed   int
	paused  bool
	limit   plan.Limit

	// plan is the session's, which is unlimited, with the limit added.
	plan, unlimited *plan.Plan
	// subject is what the views show. next, if set, takes its place with the first snapshot of it.
	subject, next *subject
	// waiting is a change whose plan is being made ready, or nil.
	waiting *live.Change
	// replans counts those asked for, so that only the last takes effect.
	replans int

	// snap and report are the latest news, and nil at first.
	snap   *live.Snapshot
	report *live.Report
	// replaying is the saved run that is being replayed, or nil.
	replaying *live.Saved
}

// searchNews is a message from one of the searches, or a new plan for them.
type searchNews struct {
	snap      *live.Snapshot
	report    *live.Report
	replanned *replanned
	prepared  *live.Change
}

type replanned struct {
	plan    *plan.Plan
	subject *subject
	number  int
}

func startSteering(work *workers, in *opened) *steering {
	st := &steering{
		speed: firstSpeed, paused: in.Paused || in.Saved != nil, limit: in.Plan.Limit, subject: in.subject, replaying: in.Saved,
	}
	options := live.Options{Speed: speeds[st.speed], Paused: st.paused}
	if in.Saved != nil {
		st.session = live.Replay(work.ctx, in.Saved, options)
	} else {
		st.session = live.Open(work.ctx, in.Plan, options)
	}
	st.unlimited = st.session.Plan()
	st.plan = st.unlimited.WithLimit(st.limit)
	st.solver = live.StartSolver(work.ctx, st.plan.Problem, st.plan.Settings)
	work.start(forward(st.session.Snapshots, func(s *live.Snapshot) (searchNews, error) {
		return searchNews{snap: s}, s.Fatal
	}))
	work.start(forward(st.solver.Reports, func(r *live.Report) (searchNews, error) {
		return searchNews{report: r}, r.Fatal
	}))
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
	switch {
	case news.report != nil:
		st.report = news.report
	case news.snap != nil:
		return st.see(news.snap)
	case news.prepared != nil:
		if news.prepared == st.waiting {
			return st.settle()
		}
	case news.replanned.number == st.replans:
		// The pins may have changed while the plan was being made.
		p, err := news.replanned.plan.With(st.plan.Settings, st.plan.Pins)
		if err != nil {
			return view.Fail(err)
		}
		st.next = news.replanned.subject
		st.session.Replan(p)
	}
	return nil
}

func (st *steering) see(snap *live.Snapshot) view.Command {
	if st.next != nil && snap.Plan.Suite == st.next.Suite && st.session.Current(snap) {
		st.subject, st.next = st.next, nil
	}
	if snap.Plan.Suite != st.subject.Suite && st.snap != nil {
		return nil
	}
	before := st.snap
	st.snap = snap
	switch {
	case !st.session.Current(snap):
	case snap.Refused != nil && (before == nil || !errors.Is(snap.Refused, before.Refused)):
		return view.Fail(snap.Refused)
	case st.replaying != nil && !snap.Replaying:
		saved := st.replaying
		st.replaying = nil
		if !saved.Matches(snap) {
			return view.Warn("the replay differs from the saved run, which reached " + theme.Score(saved.Loss))
		}
		return view.Tell("Replayed to generation " + theme.Count(snap.Generation) + ". L lists its changes, and space goes on.")
	}
	return nil
}

// follow takes up the session's plan, and turns the solver to it.
func (st *steering) follow() {
	p := st.session.Plan()
	if p == st.unlimited || p.Suite != st.subject.Suite {
		return
	}
	if p.Problem != st.plan.Problem {
		st.solver.Solve(p.Problem)
	}
	st.unlimited, st.plan = p, p.WithLimit(st.limit)
}

func (st *steering) state() view.State {
	s := view.State{Facts: st.subject.Facts, Plan: st.plan, Snap: st.snap, Paused: st.paused,
		Current: st.session.Current(st.snap)}
	if st.report != nil && st.report.Problem == st.plan.Problem {
		s.Report = st.report
	}
	solver, problem, incumbent := st.solver, st.plan.Problem, st.snap.Best.Order
	s.AwaitBest = func(ctx context.Context) model.Order { return solver.Best(ctx, problem, incumbent) }
	st.subject.fill(&s)
	return s
}

func (st *steering) refresh() view.Command { return st.subject.refresh(st.state()) }

// idle reports whether both searches stand still, and all their news has come.
func (st *steering) idle() bool {
	s := st.state()
	still := s.Current && s.Still() && !s.Snap.Replaying
	return still && s.Report != nil && s.Report.Done && s.Report.Settled
}
