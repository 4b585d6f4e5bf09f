package run

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/plan"
	"frontload/engine/project"
	"frontload/engine/project/testrun"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/view"
)

// news is a batch of a run's events. One with none only moves the clock.
type news struct {
	session *session
	// seconds is the time since the run began.
	seconds float64
	events  []timedEvent
	// run is set once the run has started.
	run testRun
}

// A testRun is a testrun.Run. Tests start one that they script.
type testRun interface {
	Events() <-chan testrun.Event
	Reorder(order []string, pins model.Pins)
	Close()
}

var startRun = func(ctx context.Context, p *project.Project, options testrun.Options) testRun {
	return testrun.Start(ctx, p, options)
}

type timedEvent struct {
	testrun.Event
	seconds float64
	// board goes with a Planned event. It takes a pass over the suite, so it is made in the background.
	board *board
}

const (
	// frameTime is how long events wait for others to share their frame, and tickTime how often the clock moves.
	frameTime = 30 * time.Millisecond
	tickTime  = 100 * time.Millisecond
	// replanTime is how long a run has the cores to itself, before the other views follow its new plan.
	replanTime = time.Second
	// mostEvents is how many one frame takes in, so that a burst of cached results holds up no key.
	mostEvents = 2000
)

// A suiteFile is a suite, and when its file was last written. If that changes, someone has collected again.
type suiteFile struct {
	suite   *model.Suite
	written time.Time
	// shown is the explorer's suite when the file was last looked at.
	shown *model.Suite
}

func (f *suiteFile) follow(s view.State) {
	if f.shown != s.Suite {
		*f = suiteFile{suite: s.Suite, shown: s.Suite, written: suiteWritten(s)}
	}
}

func suiteWritten(s view.State) time.Time {
	info, err := os.Stat(filepath.Join(s.Dir, format.SuiteFile))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// openProject returns the project of a suite.
func openProject(s view.State, suite *model.Suite) (*project.Project, error) {
	root, err := filepath.Abs(s.Dir)
	if err != nil {
		return nil, err
	}
	kind, err := project.KindNamed(suite.Project.Runner)
	return &project.Project{Root: root, Dir: root, Kind: kind, Suite: suite}, err
}

func runnerCommand(s view.State) string {
	kind, err := project.KindNamed(s.Suite.Project.Runner)
	if err != nil {
		return "the project's runner"
	}
	return kind.Command
}

// options returns what frontload run would be given. The live search's settings stay out of it:
// they are for watching, and the order on screen is the background solver's.
func (v *View) options(s view.State, r request) testrun.Options {
	options := testrun.Options{
		Pins:        s.Plan.Pins,
		Settings:    engine.Settings{}.With(catalog.Metric, s.Plan.Metric()),
		Changed:     s.Changed,
		Only:        r.only,
		EveryResult: true,
	}
	if r.only == nil {
		options.Ordered, options.Limit, options.FailFast = v.noFullPass && s.Plan.Limit.None(), s.Plan.Limit, v.failFast
	}
	return options
}

// A launcher carries out one run in the background.
type launcher struct {
	state   view.State
	session *session
	began   time.Time
	send    func(tea.Msg)
	project *project.Project
	options testrun.Options
	// stale says that the explorer's plan is for other evidence than the run's.
	stale bool
}

// launch returns the work that runs the tests. The explorer's exit waits for it, so that no process is left.
func (r *session) launch(s view.State, file suiteFile, options testrun.Options) view.Work {
	stopped, stop := context.WithCancel(context.Background())
	r.cancel = stop
	l := &launcher{state: s, session: r, began: time.Now(), options: options, stale: r.request.changed}
	return view.Work{Awaited: true, Do: func(ctx context.Context, send func(tea.Msg)) {
		l.send = send
		runCtx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(stopped, cancel)()
		if err := l.prepare(runCtx, file); err != nil {
			finished := testrun.Finished{Report: &testrun.Report{Exit: 1}, Err: err}
			if runCtx.Err() != nil {
				finished = testrun.Finished{Report: &testrun.Report{Stopped: true}}
			}
			send(news{session: r, events: []timedEvent{{Event: finished}}})
			return
		}
		run := startRun(runCtx, l.project, l.options)
		defer run.Close()
		report := l.forward(run)
		if !report.Stopped {
			l.replanAfter(ctx)
		}
	}}
}

// prepare opens the project, and gives the run the order on screen unless that is out of date.
func (l *launcher) prepare(ctx context.Context, file suiteFile) (err error) {
	s := l.state
	written := suiteWritten(s)
	if !written.IsZero() && !written.Equal(file.written) {
		collected, err := project.Open(ctx, s.Dir)
		if err != nil {
			return err
		}
		file.suite, file.written = collected.Suite, written
		l.send(file)
	}
	l.project, err = openProject(s, file.suite)
	if err != nil {
		return err
	}
	if s.History != "" {
		l.options.Reports, err = format.ReadHistory(ctx, s.History, file.suite)
		if err != nil {
			return err
		}
	}
	l.stale = l.stale || file.suite != s.Suite || s.Known.Plan.Problem != s.Plan.Problem
	if !l.stale {
		evidence, err := l.evidence(ctx)
		if err != nil {
			return err
		}
		l.stale = !sameEvidence(evidence, s.Plan.Evidence)
	}
	if !l.stale {
		l.options.Order = s.Suite.IDs(s.Known.Order)
	}
	return nil
}

func (l *launcher) evidence(ctx context.Context) (plan.Evidence, error) {
	found, err := l.project.Evidence(ctx, l.options.Changed)
	if err != nil {
		return plan.Evidence{}, err
	}
	if l.options.Reports != nil {
		return found.WithReports(l.options.Reports), nil
	}
	return found.Evidence, nil
}

func sameEvidence(a, b plan.Evidence) bool { return a.Empty() && b.Empty() || reflect.DeepEqual(a, b) }

// replanAfter brings the explorer's plan up to date with what the run has shown.
func (l *launcher) replanAfter(ctx context.Context) {
	evidence, err := l.evidence(ctx)
	if err == nil && (l.stale || !sameEvidence(evidence, l.state.Plan.Evidence)) {
		l.send(view.Replan{Suite: l.project.Suite, Evidence: evidence})
	}
}

// forward sends the run's events until it has finished. A failure goes at once, and others a frame's worth at a time.
func (l *launcher) forward(run testRun) *testrun.Report {
	var (
		batch    []timedEvent
		lastSent time.Time
		failed   bool
		planned  *plan.Plan
		replan   <-chan time.Time
		// started numbers the tests from 1, in the order that they started.
		started = map[string]int{}
	)
	flush := func() {
		l.send(news{session: l.session, seconds: time.Since(l.began).Seconds(), events: batch, run: run})
		batch, lastSent = nil, time.Now()
	}
	ticker := time.NewTicker(frameTime)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			if len(batch) > 0 || time.Since(lastSent) >= tickTime {
				flush()
			}
		case <-replan:
			evidence := planned.Evidence
			evidence.New = nil // the explorer's suite lacks them
			l.send(view.Replan{Suite: l.project.Suite, Evidence: evidence})
		case event := <-run.Events():
			timed := timedEvent{Event: event, seconds: time.Since(l.began).Seconds()}
			urgent := false
			switch e := event.(type) {
			case testrun.Planned:
				timed.board = plannedBoard(startedFirst(e, started))
				if l.stale && planned == nil {
					planned, replan = e.Plan, time.After(replanTime)
				}
			case testrun.TestStarted:
				started[e.ID] = cmp.Or(started[e.ID], len(started)+1)
			case testrun.TestEnded:
				urgent = e.Status.Bad() && !failed
				failed = failed || urgent
			case testrun.Finished:
				batch = append(batch, timed)
				flush()
				return e.Report
			}
			batch = append(batch, timed)
			if urgent || len(batch) >= mostEvents {
				flush()
			}
		}
	}
}

// startedFirst puts the tests that have started ahead of the other chosen ones, since a new order cannot move them.
func startedFirst(p testrun.Planned, started map[string]int) testrun.Planned {
	if len(started) == 0 {
		return p
	}
	rank := func(t int32) int { return cmp.Or(started[p.Plan.Suite.Tests[t].ID], math.MaxInt) }
	p.Chosen = slices.Clone(p.Chosen)
	slices.SortStableFunc(p.Chosen, func(a, b int32) int { return cmp.Compare(rank(a), rank(b)) })
	return p
}
