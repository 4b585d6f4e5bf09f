// Package run is view 7: a collected project's tests, run through the same code as frontload run.
//
//	launch.go    start a run in the background, and bring its events to the screen in batches
//	watch.go     start one on each save
//	session.go   one run: its phase, its verdict and its log
//	board.go     a row for each test, and the results so far
//	summary.go   the pane at the top, and the list of past runs
//	list.go      the pane of tests
//	output.go    the pane of output, and find.go its search
//	source.go    the line that a failure names, and editor.go how to open it
//	risk.go      the risk cleared, beside its forecast
package run

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/plan"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// A View is the Run view.
type View struct {
	// The switches, which take effect from the next run.
	noFullPass, failFast bool

	suite suiteFile
	// session is the latest run, or nil before the first. queued starts once it has stopped.
	session *session
	queued  *request
	past    []pastRun
	// board is what the list shows: the latest run's or, before the first, a preview of the order.
	board   *board
	preview view.Memo[*view.Known, *board]
	watch   *watcher
	visible bool

	list   list
	output output
	source source
	risk   risk
}

// A request says what to run, and why.
type request struct {
	// cause is a few words, such as "pay.go was saved".
	cause string
	// only, if not nil, lists the tests to run again.
	only []string
	// changed says that files have changed, so that the order on screen is out of date.
	changed bool
}

// New returns the view as it starts.
func New() *View { return &View{} }

// unavailable says why the tests cannot be run, or returns "".
func unavailable(s view.State) string {
	return view.If(s.Dir == "" || s.Suite.Project == nil, "only a suite that was collected from a project can be run")
}

func (v *View) running() bool { return v.session != nil && v.session.report == nil }

// Busy implements view.Worker. Little is lost with a run that has only just begun.
func (v *View) Busy() string {
	const worthAsking = 10 // seconds
	return view.If(v.running() && v.session.seconds > worthAsking, "The tests are running")
}

// Update implements view.View.
func (v *View) Update(s view.State, msg tea.Msg) view.Command {
	switch msg := msg.(type) {
	case view.Refresh:
		v.visible = msg.Visible
		return v.refresh(s)
	case news:
		return v.hear(s, msg)
	case reordered:
		msg.session.reordering = false
	case suiteFile:
		v.suite = msg
	case watchNews:
		return v.hearWatcher(s, msg)
	}
	return nil
}

func (v *View) refresh(s view.State) view.Command {
	if unavailable(s) != "" {
		return nil
	}
	v.suite.follow(s)
	var work view.Batch
	if v.running() {
		work = append(work, v.session.followPins(s))
	}
	if !v.visible {
		return work
	}
	if v.session == nil || v.board == nil {
		work = append(work, v.preview.Want(s.Known, func(context.Context) *board { return previewBoard(s.Known) }))
	}
	if v.session == nil {
		v.board = v.preview.Value()
	}
	if v.board == nil {
		return work
	}
	v.list.show(v.board)
	v.list.follow(v.session)
	v.showOutput()
	return append(work, v.risk.refresh(v.board, v.session), v.source.refresh(s, v.board, v.list.selected(), &v.output))
}

// start starts a run or, if one is going, stops that and starts this one after it.
func (v *View) start(s view.State, r request) view.Command {
	if v.running() {
		v.queued = &r
		v.session.stop()
		return nil
	}
	v.watch.setRunning(true)
	v.session = newSession(s, r, len(v.past)+1, v.board)
	v.output.showsLog = false
	v.list.moved = r.only != nil
	return v.session.launch(s, v.suite, v.options(s, r))
}

// hear takes a batch of the run's events.
func (v *View) hear(s view.State, n news) view.Command {
	current := v.session
	if n.session != current {
		return nil
	}
	failedBefore := current.firstFailure != nil
	current.take(n)
	if current.board != nil {
		v.board = current.board
	}
	var commands view.Batch
	if !failedBefore && current.firstFailure != nil {
		v.list.reveal(current.firstFailure)
		v.output.showsLog = false
		if !v.visible {
			commands = append(commands, view.Warn(theme.Name(current.firstFailure.name, 40)+" failed: 7 shows it"))
		}
	}
	if current.report == nil {
		return commands
	}
	v.watch.setRunning(false)
	v.past = append(v.past, current.asPast())
	if v.queued != nil {
		next := *v.queued
		v.queued = nil
		return append(commands, v.start(s, next))
	}
	if !v.visible && current.firstFailure == nil {
		commands = append(commands, view.Tell(current.verdict().word+": "+current.tally))
	}
	return commands
}

// Keys implements view.View.
func (v *View) Keys(s view.State) []view.Binding {
	refusal := unavailable(s)
	if refusal != "" {
		return []view.Binding{{Keys: "enter", Help: "run the tests", Refusal: refusal}}
	}
	selected, failures := v.list.selected(), v.board.failedIDs()
	var one []string
	if selected != nil && !selected.isUnit {
		one = []string{selected.id}
	}
	run := func(r request) func(int) view.Command { return func(int) view.Command { return v.start(s, r) } }
	noTest := view.If(one == nil, "the cursor is not on a test")
	pin := func(key int) view.Command {
		if key == 0 {
			return view.Repin{Pins: s.Plan.Pins.WithFirst(one), Note: "pinned " + one[0] + " to the top"}
		}
		return view.Repin{Pins: s.Plan.Pins.WithLast(one), Note: "pinned " + one[0] + " to the end"}
	}
	return slices.Concat([]view.Binding{
		{Keys: "x", Hint: "stop", Help: "stop the run", Refusal: view.If(!v.running(), "no tests are running"),
			Do: func(int) view.Command {
				v.queued = nil
				v.session.stop()
				return nil
			}},
		{Keys: "enter", Hint: "run", Help: "run the tests, in the order shown", Do: run(request{cause: "all tests"})},
		{Keys: "v", Help: "watch: run again on each save", Do: func(int) view.Command { return v.toggleWatch(s) }},
		{Keys: "R", Hint: "rerun failures", Help: "run the failures again",
			Refusal: view.If(len(failures) == 0, "no test has failed"),
			Do:      run(request{cause: "the failures", only: failures})},
		{Keys: "E", Hint: "edit", Help: "open its line in $EDITOR", Refusal: view.If(selected == nil, "there is no test"),
			Do: func(int) view.Command { return edit(s, selected, v.output.fromPlace()) }},
		{Keys: "r", Hint: "rerun", Help: "run this test again", Refusal: noTest,
			Do: run(request{cause: "one test", only: one})},
	}, v.output.searchKeys(), []view.Binding{
		{Keys: "tab", Hint: "output", Help: "go to the output", Do: view.Send(view.Focus("output"))},
		{Keys: "l", Hint: "log", Help: "the runner's whole output, or this test's", Do: func(int) view.Command {
			v.output.showsLog = !v.output.showsLog
			return nil
		}},
		{Keys: "P", Help: "with the full pass, or without", Do: func(int) view.Command {
			v.noFullPass = !v.noFullPass
			return view.Tell("The next run is " + v.mode(s) + ".")
		}},
		{Keys: "X", Help: "stop at the first failure, or go on", Do: func(int) view.Command {
			v.failFast = !v.failFast
			if v.failFast {
				return view.Tell("The next run stops at its first failure.")
			}
			return view.Tell("The next run goes on after a failure.")
		}},
		{Keys: "t e", Label: "t/e", Help: "pin this test to the top, the end", Refusal: noTest, Do: pin},
	}, widget.BudgetKeys(s))
}

// mode says in a few words what enter would run.
func (v *View) mode(s view.State) string {
	limit := s.Plan.Limit
	switch {
	case limit.Budget != nil:
		return "what fits in " + theme.Seconds(*limit.Budget)
	case limit != plan.Limit{}:
		return "the tests that clear " + theme.Percent(limit.Confidence) + " of the risk"
	case v.noFullPass:
		return "every test in order, with no full pass"
	}
	return "an early pass, then " + runnerCommand(s)
}

// Figures implements view.Illustrator.
func (v *View) Figures(view.State) view.Figures {
	if v.board == nil {
		return view.Figures{}
	}
	return view.Figures{Slides: map[string]chart.Slide{"risk": v.risk.slide(v.board, v.session)}}
}

const notAProject = "This view runs a project's tests: the likeliest failures first, and again on each save.\n\n" +
	"This suite was not collected from a project, so there is nothing to run. " +
	"In a Go or pytest project, frontload collect measures the tests, and frontload then opens them here."

// Panes implements view.View.
func (v *View) Panes(s view.State, r view.Rect) []view.Pane {
	if unavailable(s) != "" {
		var lines []string
		for paragraph := range strings.SplitSeq(notAProject, "\n") {
			lines = append(lines, widget.Prose(theme.Plain, paragraph, min(widget.TextWidth, r.Inner().W))...)
		}
		return []view.Pane{widget.Popup(r, "Run", lines)}
	}
	at := v.arrange(r)
	return []view.Pane{
		v.list.pane(at.tests, v.board, v.session), v.output.pane(s, at.output, v.list.selected()),
		v.source.pane(at.source), v.risk.pane(at.risk, v.board, v.session),
		v.pastPane(at.past), v.summaryPane(s, at.summary),
	}
}

// An arrangement says where each pane is. One that does not fit is empty.
type arrangement struct{ summary, tests, past, output, source, risk view.Rect }

// The least heights, with borders, at which a pane is of use.
const (
	leastText  = 5
	leastChart = 10
)

// arrange gives a failure's output the room that it needs, and shares what is left between its source and the chart.
func (v *View) arrange(r view.Rect) (at arrangement) {
	var rest view.Rect
	at.summary, rest = r.SplitY(summaryRows + 2)
	hasOutput, narrow := v.output.text != "", r.W < 100
	switch {
	case narrow && !hasOutput:
		at.tests, at.risk = rest.SplitX(rest.W * 3 / 5)
		return at
	case narrow:
		at.tests, rest = rest.SplitY(min(v.board.size()+2, rest.H*2/5))
	default:
		at.tests, rest = rest.SplitX(min(r.W*9/20, 84))
		if at.tests.H >= 24 && len(v.past) > 0 {
			at.tests, at.past = at.tests.SplitY(at.tests.H - min(len(v.past)+2, at.tests.H/4))
		}
	}
	if hasOutput {
		height := max(leastText-1, v.output.rows(rest.Inner().W, rest.H)+2)
		if rest.H >= 24 {
			height = min(height, rest.H*2/3)
		}
		if rest.H-height < leastText {
			height = rest.H
		}
		at.output, rest = rest.SplitY(height)
	}
	switch {
	case rest.H >= 2*leastChart:
		at.source, at.risk = rest.SplitY(rest.H / 2)
	case hasOutput:
		at.source = rest
	default:
		at.risk = rest
	}
	return at
}
