package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"frontload/engine/project"
	"frontload/engine/project/runner"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
)

// A ticker is a progress line that keeps time through long waits, such as a build or a slow test.
type ticker struct {
	mu    sync.Mutex
	line  *progress
	began time.Time
	// text is empty once the ticker has stopped.
	text string
}

func startTicker(cmd *cobra.Command, text string) *ticker {
	t := &ticker{line: newProgress(cmd), began: time.Now(), text: text}
	go func() {
		for t.line.enabled && t.draw() {
			time.Sleep(110 * time.Millisecond)
		}
	}()
	return t
}

func (t *ticker) draw() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text != "" {
		t.line.update(func() string {
			return theme.Faint.Paint(time.Since(t.began).Truncate(time.Second).String()) + " " + t.text
		})
	}
	return t.text != ""
}

func (t *ticker) set(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = text
}

// aside wipes the line while something else is printed.
func (t *ticker) aside(write func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.line.clear()
	write()
}

func (t *ticker) stop() { t.aside(func() { t.text = "" }) }

// sayPlan says what goes first, and why.
func sayPlan(cmd *cobra.Command, plan *project.Plan) {
	counts, parts := map[string]int{}, []string{theme.Plural(len(plan.Reasons), "test")}
	for _, reason := range plan.Reasons {
		counts[reason.String()]++
	}
	for reason := project.New; reason > 0; reason >>= 1 {
		if n := counts[reason.String()]; n > 0 {
			parts = append(parts, fmt.Sprintf("%s: %s", reason, theme.Count(n)))
		}
	}
	if plan.Gone > 0 {
		parts = append(parts, "collected but not here: "+theme.Count(plan.Gone))
	}
	say(cmd, "%s: %s", plan.Suite.Name, strings.Join(parts, " · "))
}

// showOrder prints a test a line, with its reason after a tab.
func (f *runFlags) showOrder(cmd *cobra.Command, plan *project.Plan, order model.Order, layout *model.Layout) error {
	s, kept := plan.Suite, f.budget.keep(plan.Suite, order)
	bound := map[string]string{}
	for _, t := range slices.Backward(order) {
		id := s.Tests[t].ID
		for _, need := range s.Project.Needs[id] {
			bound[need] = "needed by " + id
		}
		if culprits := s.Project.BrokenBy[id]; len(culprits) > 0 {
			bound[id] = "fails after " + project.Few(culprits)
		}
	}
	var lines []string
	width, gains := 0, s.Coverage().Gains(kept)
	for _, t := range kept {
		width = max(width, min(72, theme.Width(theme.Safe(s.Tests[t].ID))))
	}
	for i, t := range kept {
		id := s.Tests[t].ID
		reasons := slices.DeleteFunc([]string{plan.Reasons[t].String(), bound[id]}, func(r string) bool { return r == "" })
		if layout.Binds(t) {
			reasons = slices.Insert(reasons, 0, "pinned")
		}
		why := theme.Yellow.Paint(theme.Safe(strings.Join(reasons, ", ")))
		switch {
		case len(reasons) > 0:
		case gains[i] > 0:
			why = "adds " + theme.Plural(gains[i], s.Noun())
		default:
			why = theme.Faint.Paint("adds no coverage")
		}
		id = theme.Safe(id)
		lines = append(lines, id+strings.Repeat(" ", 2+max(0, width-theme.Width(id)))+why)
	}
	if len(lines) > 0 {
		if err := show(cmd, lines...); err != nil {
			return err
		}
	}
	if len(kept) < len(order) {
		say(cmd, "%s left out by --budget", theme.Count(len(order)-len(kept)))
	}
	for _, p := range plan.Problems() {
		fmt.Fprintln(cmd.ErrOrStderr(), themeOf(cmd).Finish(failureLines(p.Unit, "", p.Output)))
	}
	if problems := plan.Problems(); len(problems) > 0 {
		return failed(fmt.Errorf("%s could not be listed", problemNames(problems)))
	}
	return nil
}

// A runWatcher shows a run as it goes. A write that fails will fail again for the summary.
type runWatcher struct {
	cmd         *cobra.Command
	line        *ticker
	done, total int
	verbose     bool
	// seconds is the tests' time so far.
	seconds      float64
	firstFailure string
}

func (w *runWatcher) print(lines ...string) { w.line.aside(func() { _ = show(w.cmd, lines...) }) }

func (w *runWatcher) starting(id string) {
	if w.line.line.enabled {
		w.line.set(fmt.Sprintf("%s %s/%s %s", theme.Bar(theme.Best, float64(w.done)/float64(w.total), 16), theme.Count(w.done), theme.Count(w.total), theme.Name(id, 80)))
	}
}

func (w *runWatcher) ended(o project.Outcome) {
	w.done++
	w.seconds += o.Seconds
	switch time := theme.Seconds(o.Seconds); {
	case o.Status == runner.Broken: // its unit's problem says why
	case !o.Status.OK():
		w.print(failureLines(o.ID, fmt.Sprintf(" (%s in %s)", o.Status, time), o.Output)...)
		if w.firstFailure == "" {
			w.firstFailure = fmt.Sprintf("the first failure was test %s of %s, after %s of tests", theme.Count(w.done), theme.Count(w.total), theme.Seconds(w.seconds))
		}
	case w.verbose && o.Status == runner.Skipped:
		w.print(theme.Yellow.Paint("skip") + " " + theme.Safe(o.ID))
	case w.verbose:
		w.print(theme.Green.Paint("ok") + "   " + theme.Safe(o.ID) + theme.Faint.Paint(" ("+time+")"))
	}
}

func (w *runWatcher) problem(p project.Problem) {
	w.print(failureLines(p.Unit, " (outside any test)", p.Output)...)
}

func (f *runFlags) summary(report *project.Report, w *runWatcher) (lines []string) {
	for _, d := range report.Dependent {
		lines = append(lines, f.dependenceLines(d)...)
	}
	counts := map[runner.Status]int{}
	for _, o := range report.Outcomes {
		if o.Status.Fatal() {
			o.Status = runner.Failed
		}
		counts[o.Status]++
	}
	parts := []string{theme.Count(counts[runner.Passed]) + " passed"}
	for _, status := range []runner.Status{runner.Failed, runner.Broken, runner.Skipped} {
		if counts[status] > 0 {
			parts = append(parts, theme.Count(counts[status])+" "+string(status))
		}
	}
	if len(report.Problems) > 0 {
		parts = append(parts, theme.Plural(len(report.Problems), "failure")+" outside tests")
	}
	verdict, cause := theme.Green.Paint("PASS"), "--budget"
	if report.Failed {
		if verdict = theme.Alert.Paint("FAIL"); f.failFast {
			cause = "--fail-fast"
		}
	}
	if w.cmd.Context().Err() != nil {
		verdict, cause = theme.Yellow.Paint("STOPPED"), "the interrupt"
	}
	if n := len(report.LeftOut); n > 0 {
		parts = append(parts, theme.Count(n)+" left out by "+cause)
	}
	if w.firstFailure != "" {
		lines = append(lines, w.firstFailure)
	}
	return append(lines, fmt.Sprintf("%s: %s in %s (%s of tests)", verdict, strings.Join(parts, ", "), theme.Seconds(time.Since(w.line.began).Seconds()), theme.Seconds(w.seconds)))
}

// dependenceLines names a test that failed because of the order, and says how to pin it.
func (f *runFlags) dependenceLines(d project.Dependence) []string {
	pairs := d.Pins()
	if len(pairs) == 0 {
		return []string{theme.Yellow.Paint("flaky or order-dependent:") + " " + theme.Safe(d.Test) + " passes in the original order, and passed when this order was tried again"}
	}
	lines := []string{theme.Yellow.Paint("order-dependent:") + " " + theme.Safe(d.Test) + " passes in the original order", "    It " + theme.Safe(d.String()) + "."}
	const most = 8
	if len(pairs) > most {
		return append(lines, "    Run frontload collect again, which keeps it in its place without pins.")
	}
	text, _ := json.Marshal(format.NewPins(model.Pins{Before: pairs})) // strings always marshal
	return append(lines, "    Run frontload collect again, or pin it in "+theme.Safe(f.pins.path(format.SuiteFile))+":", "    "+theme.Safe(string(text[1:len(text)-1])))
}
