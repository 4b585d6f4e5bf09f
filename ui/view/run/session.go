package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/project/testrun"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A session is one run, as far as the screen has heard of it. Its times are seconds since it began.
type session struct {
	number  int
	request request
	cancel  context.CancelFunc
	// run is nil until the run has started, and board until it has a plan. previous is the board from before.
	run             testRun
	board, previous *board
	// pins are those that the run has been given, and reordering says that newer ones are on their way.
	pins       model.Pins
	reordering bool

	seconds  float64
	stopping bool
	// phase is the pass that is going on, and aside the check or retry within it, if any.
	phase      testrun.Phase
	phaseBegan float64
	aside      string
	// started is when the first test did, or 0. current is the test that started last.
	started float64
	current *row
	progress
	firstFailure *row
	failedAt     float64

	notice string
	log    strings.Builder
	// report is nil until the run has finished. tally then counts its tests.
	report *testrun.Report
	tally  string
}

// progress is what has ended so far.
type progress struct {
	// ended lists the plan's tests in the order that they first ended, and endedAt when.
	ended   model.Order
	endedAt []float64
	// inPhase counts the tests that have ended in the present pass.
	inPhase int
	// chosenSeconds is how long the chosen tests that have not ended should take.
	chosenSeconds float64
}

func newSession(s view.State, r request, number int, previous *board) *session {
	return &session{number: number, request: r, previous: previous, pins: s.Plan.Pins}
}

func (r *session) stop() {
	r.stopping = true
	r.cancel()
}

// take applies a batch of events.
func (r *session) take(n news) {
	r.seconds, r.run = n.seconds, n.run
	for _, timed := range n.events {
		switch e := timed.Event.(type) {
		case testrun.Planned:
			r.takePlan(timed.board)
		case testrun.PhaseBegan:
			r.beginPhase(e, timed.seconds)
		case testrun.TestStarted:
			r.startTest(e.ID, timed.seconds)
		case testrun.TestEnded:
			r.endTest(e, timed.seconds)
		case testrun.UnitFailed:
			r.noteFailure(r.anyBoard().recordUnit(e.Unit, e.Output, e.Phase), timed.seconds)
		case testrun.Output:
			appendBounded(&r.log, e.Text)
		case testrun.Notice:
			r.notice = e.Text
			appendBounded(&r.log, "frontload: "+e.Text+"\n")
		case testrun.Finished:
			r.finish(e)
		}
	}
}

// anyBoard returns the board, which is empty if the run has got by with no plan.
func (r *session) anyBoard() *board {
	if r.board == nil {
		r.board = &board{byID: map[string]*row{}, fullPass: true}
	}
	return r.board
}

func (r *session) takePlan(b *board) {
	switch {
	case r.board != nil: // the pins have changed
		b.adopt(r.board, func(*row) bool { return true })
		if r.firstFailure != nil {
			r.firstFailure = cmp.Or(b.byID[r.firstFailure.id], r.firstFailure)
		}
	case r.request.only != nil && r.previous != nil:
		b.adopt(r.previous, func(row *row) bool {
			return !row.chosen && !row.isUnit && !slices.Contains(r.request.only, row.id)
		})
		for _, row := range b.rows {
			row.inherited = row.status != ""
		}
	}
	r.board, r.previous, r.chosenSeconds = b, nil, 0
	for _, row := range b.rows[:b.chosen] {
		if row.status == "" {
			r.chosenSeconds += b.plan.Seconds(row.test)
		}
	}
}

func (r *session) beginPhase(e testrun.PhaseBegan, seconds float64) {
	r.aside = ""
	switch {
	case e.Phase == testrun.Check:
		r.aside = "checking that the order is not the cause"
	case e.Phase == testrun.Retry:
		r.aside = "retrying"
	case e.Phase != r.phase:
		r.phase, r.phaseBegan, r.inPhase = e.Phase, seconds, 0
	}
}

func (r *session) startTest(id string, seconds float64) {
	r.started = cmp.Or(r.started, seconds)
	row := r.anyBoard().byID[id]
	if row != nil {
		row.running = true
		r.current = row
	}
}

func (r *session) endTest(e testrun.TestEnded, seconds float64) {
	r.started = cmp.Or(r.started, seconds)
	b := r.anyBoard()
	var before result
	row := b.owner(e.ID, e.Parent)
	if row != nil && !row.inherited {
		before = row.result
	}
	row = b.record(e)
	if row == nil {
		return
	}
	if before.phase != r.phase && e.Phase == r.phase {
		r.inPhase++
	}
	if before.status == "" && row.test >= 0 {
		r.ended, r.endedAt = append(r.ended, row.test), append(r.endedAt, seconds)
		if row.chosen {
			r.chosenSeconds -= b.plan.Seconds(row.test)
		}
	}
	if e.Status.Bad() {
		r.noteFailure(row, seconds)
	}
}

func (r *session) noteFailure(row *row, seconds float64) {
	if r.firstFailure == nil {
		r.firstFailure, r.failedAt = row, seconds
	}
}

func (r *session) finish(e testrun.Finished) {
	r.report, r.tally, r.current = e.Report, countOutcomes(e.Report), nil
	r.cancel()
	switch {
	case e.Err != nil:
		r.noteFailure(r.anyBoard().recordUnit("the run could not be carried out", e.Err.Error(), r.phase), r.seconds)
	case e.Report.Exit != 0 && !e.Report.Stopped && r.failures() == 0:
		// The runner has failed for a reason of its own, such as too little coverage.
		name := fmt.Sprintf("the runner ended with status %d", e.Report.Exit)
		r.noteFailure(r.anyBoard().recordUnit(name, r.log.String(), r.phase), r.seconds)
	}
	if r.board != nil {
		for _, row := range r.board.rows {
			row.running = false
		}
	}
}

// failures counts the rows that this run has seen fail, and not pass since.
func (r *session) failures() (n int) {
	if r.board == nil {
		return 0
	}
	for _, row := range r.board.notable {
		if row.status.Bad() && !row.inherited {
			n++
		}
	}
	return n
}

// followPins gives the run the order on screen, once that is the one for new pins or weights.
func (r *session) followPins(s view.State) view.Command {
	known := s.Known
	if r.run == nil || r.reordering || known.Plan.Pins.Equal(r.pins) || !known.Plan.Pins.Equal(s.Plan.Pins) {
		return nil
	}
	r.pins = known.Plan.Pins
	if r.phase == testrun.FullPass {
		return view.Tell("The full pass keeps the runner's own order, so that change counts from the next run.")
	}
	r.reordering = true
	run := r.run
	return view.Go(func(context.Context) tea.Msg {
		run.Reorder(known.Plan.Suite.IDs(known.Order), known.Plan.Pins)
		return reordered{r}
	})
}

// reordered says that a run has been given its new order.
type reordered struct{ session *session }

// done returns how many tests of the present pass have ended, and how many it has.
func (r *session) done() (done, total int) {
	switch {
	case r.board == nil:
		return 0, 0
	case r.phase == testrun.FullPass:
		return r.inPhase, max(r.inPhase, r.board.tests)
	}
	return r.inPhase, max(r.inPhase, r.board.chosen)
}

// secondsLeft estimates the time to the end. It is negative once the full pass is overdue.
func (r *session) secondsLeft() float64 {
	if r.phase == testrun.FullPass {
		return r.board.fullSeconds - (r.seconds - r.phaseBegan)
	}
	return max(0, r.chosenSeconds) + r.board.fullSeconds
}

// A verdict is a word or two on how a run stands, a shorter one for a list, and its colour.
type verdict struct {
	word, short string
	style       theme.Style
}

func (r *session) verdict() verdict {
	switch {
	case r.report == nil && r.failures() > 0:
		return verdict{"FAILING", "", theme.Red}
	case r.report == nil:
		return verdict{"RUNNING", "", theme.Cyan}
	case r.report.Stopped:
		return verdict{"STOPPED", "stopped", theme.Yellow}
	case r.report.Exit != 0:
		return verdict{"FAIL", "failed", theme.Red}
	case len(r.report.LeftOut) > 0:
		return verdict{"PASS (partial)", "partial", theme.Yellow}
	}
	return verdict{"PASS", "passed", theme.Green}
}

// countOutcomes counts a finished run's tests by how they ended.
func countOutcomes(report *testrun.Report) string {
	counts, doubtful := report.Counts(), 0
	for _, outcome := range report.Outcomes {
		if outcome.Earlier != nil && outcome.Listed {
			doubtful++
		}
	}
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, theme.Count(n)+" "+what)
		}
	}
	add(counts.Failed, "failed")
	add(len(report.Problems), "failed outside any test")
	add(counts.Passed, "passed")
	add(counts.Skipped+counts.XFailed, "skipped")
	add(doubtful, "order-dependent or flaky")
	add(len(report.LeftOut), "not run")
	return cmp.Or(strings.Join(parts, ", "), "no test ran")
}
