package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frontload/engine/plan"
	"frontload/engine/project"
	"frontload/engine/project/pytest"
	"frontload/engine/project/runner"
	"frontload/engine/project/testrun"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// errOutputClosed ends the program without a word, and with the status that SIGPIPE would have given it.
var errOutputClosed = failed(exitStatus(141))

// A cancellingWriter ends the run when a write fails, as one to a closed pipe does.
type cancellingWriter struct {
	to     io.Writer
	cancel context.CancelCauseFunc
}

func (w *cancellingWriter) Write(p []byte) (int, error) {
	if _, err := w.to.Write(p); err != nil {
		w.cancel(errOutputClosed)
	}
	return len(p), nil
}

// A runPrinter shows a run as it goes.
type runPrinter struct {
	cmd     *cobra.Command
	flags   *runFlags
	project *project.Project
	ticker  *ticker
	// results is standard output, unless a program reads that. Then it is standard error, as remarks always is.
	stdout, results, remarks io.Writer

	planned *testrun.Planned
	// done holds the tests of the early or ordered pass that have ended, shown those whose failure
	// is on the screen, and explained the parents of those.
	done, shown, explained map[string]bool
	// checked is the latest test to be checked, which may take several batches.
	checked  string
	fullPass bool
}

func newRunPrinter(cmd *cobra.Command, flags *runFlags, p *project.Project, cancel context.CancelCauseFunc) *runPrinter {
	printer := &runPrinter{
		cmd: cmd, flags: flags, project: p, ticker: startTicker(cmd, "listing the tests"),
		stdout: &cancellingWriter{cmd.OutOrStdout(), cancel}, remarks: &cancellingWriter{cmd.ErrOrStderr(), cancel},
		done: map[string]bool{}, shown: map[string]bool{}, explained: map[string]bool{},
	}
	printer.results = printer.stdout
	if flags.json {
		printer.results = printer.remarks
	}
	return printer
}

// runnerStreams returns where the full pass prints. It gets a terminal itself, for its colours and its debugger.
func (p *runPrinter) runnerStreams() (stdout, stderr io.Writer) {
	if file, isFile := p.cmd.OutOrStdout().(*os.File); isFile && isTerminal(file) && !p.flags.json {
		return file, p.remarks
	}
	return p.results, p.remarks
}

// print prints drawn lines. Users' text in them must be theme.Safe already.
func (p *runPrinter) print(to io.Writer, lines ...string) {
	p.ticker.aside(func() { fmt.Fprintln(to, themeOf(p.cmd).Finish(lines)) })
}

// remark prints one plain line to standard error.
func (p *runPrinter) remark(layout string, args ...any) {
	if !p.silent() {
		p.print(p.remarks, theme.Safe(fmt.Sprintf(layout, args...)))
	}
}

// silent reports whether a program reads both streams. gotestsum takes each line of standard error for an error.
func (p *runPrinter) silent() bool {
	return p.planned != nil && p.planned.MachineOutput && !p.flags.dryRun && !isTerminal(os.Stderr)
}

func (p *runPrinter) handle(event testrun.Event) {
	switch e := event.(type) {
	case testrun.Planned:
		p.plan(e)
	case testrun.PhaseBegan:
		p.beginPhase(e)
	case testrun.TestStarted:
		p.start(e.ID)
	case testrun.TestEnded:
		p.end(e)
	case testrun.UnitFailed:
		if !p.fullPass && !p.silent() {
			p.print(p.results, failureLines(e.Unit, " (outside any test)", e.Output)...)
		}
	case testrun.Notice:
		p.remark("%s", e.Text)
	}
}

// plan says what goes first, and why.
func (p *runPrinter) plan(planned testrun.Planned) {
	p.planned = &planned
	if planned.MachineOutput || p.flags.dryRun {
		p.results = p.remarks
	}
	p.ticker.set("building the tests")
	made := planned.Plan
	if len(planned.Order) > 0 {
		p.remark("%s: %s", made.Suite.Name, strings.Join(p.countReasons(), " · "))
	}
	if p.project.Suite == nil {
		p.remark("nothing is known yet of what each test covers: frontload collect measures that")
	} else if unreached := made.Unreached(); len(unreached) > 0 {
		p.remark("changed, but no test is known to use: %s", listFew(unreached))
	}
	if !planned.Narrowed && p.project.Suite != nil {
		for _, note := range p.flags.pins.notes(made, p.project.SuitePath()) {
			p.remark("%s", note)
		}
	}
}

func (p *runPrinter) countReasons() []string {
	reasons := p.planned.Plan.Reasons()
	counts, parts := map[string]int{}, []string{theme.Plural(len(reasons), "test")}
	for _, reason := range reasons {
		counts[reason.String()]++
	}
	for reason := plan.NewTest; reason > 0 && p.project.Suite != nil; reason >>= 1 {
		n := counts[reason.String()]
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%s: %s", reason, theme.Count(n)))
		}
	}
	if p.planned.Gone > 0 && !p.planned.Narrowed {
		parts = append(parts, "collected but not here: "+theme.Count(p.planned.Gone))
	}
	return parts
}

func (p *runPrinter) beginPhase(began testrun.PhaseBegan) {
	command := p.project.Kind.Command
	switch {
	case began.Phase == testrun.FullPass:
		p.fullPass = true
		p.ticker.stop()
		if len(p.done) == 0 {
			p.remark("full pass: %s", command)
		} else {
			elapsed := theme.Seconds(time.Since(p.ticker.began).Seconds())
			p.remark("early pass: %s in %s; full pass: %s", theme.Plural(len(p.done), "test"), elapsed, command)
		}
	case began.Phase == testrun.Retry && began.Test == "":
		p.remark("retrying what failed: %s", command)
	case began.Phase == testrun.Retry:
		p.remark("retrying %s", began.Test)
	case began.Phase == testrun.Check && began.Test != p.checked:
		p.checked = began.Test
		p.remark("checking that the order is not the cause: %s", began.Test)
	}
}

func (p *runPrinter) start(id string) {
	if !p.fullPass && p.ticker.line.enabled {
		done, total := len(p.done), max(len(p.done)+1, len(p.planned.Chosen))
		bar := chart.Meter(theme.Best, float64(done)/float64(total), 16)
		p.ticker.set(fmt.Sprintf("%s %s/%s %s", bar, theme.Count(done), theme.Count(total), theme.Name(id, 80)))
	}
}

// end shows a result. Those of the full pass are for the project's own runner to show.
func (p *runPrinter) end(e testrun.TestEnded) {
	if e.Listed && !p.fullPass {
		p.done[e.ID] = true
	}
	time := theme.Faint.Paint(" (" + theme.Seconds(e.Seconds) + ")")
	switch {
	case p.silent():
	case e.Status.Bad():
		// A parent that fails only by its subtests has nothing to add.
		redundant := p.shown[e.ID] || p.explained[e.ID] && e.Output == ""
		p.shown[e.ID], p.explained[e.Parent] = true, true
		if !p.fullPass && !redundant {
			detail := fmt.Sprintf(" (%s in %s)", e.Status, theme.Seconds(e.Seconds))
			p.print(p.results, failureLines(e.ID, detail, e.Output)...)
		}
	case !p.flags.verbose || !e.Listed || p.fullPass && !p.project.Kind.Terse:
	case e.Status == runner.Passed:
		p.print(p.results, theme.Green.Paint("ok")+"   "+theme.Safe(e.ID)+time)
	default:
		p.print(p.results, theme.Yellow.Paint("skip")+" "+theme.Safe(strings.TrimSpace(e.ID+" "+e.Reason)))
	}
}

// summarise ends the output with the verdict.
func (p *runPrinter) summarise(report *testrun.Report) {
	if !p.silent() {
		p.print(p.results, p.summary(report)...)
	}
	if p.flags.json {
		p.printJSON(newRunJSON(report))
	}
}

func (p *runPrinter) summary(report *testrun.Report) (lines []string) {
	var failures []string
	for _, outcome := range report.Outcomes {
		if outcome.Earlier != nil && (outcome.Listed || outcome.Parent == "" && !hasDoubtfulSubtest(report, outcome.ID)) {
			lines = append(lines, p.doubtLine(outcome))
		}
		if outcome.Status.Bad() && outcome.Listed {
			failures = append(failures, outcome.ID)
		}
	}
	for _, problem := range report.Problems {
		module := pytest.MissedInRoot(p.project.Root, problem.Output)
		if module != "" {
			const advice = ": if the project relies on python -m pytest, run frontload collect --fresh"
			lines = append(lines, "plain pytest cannot import "+module+advice)
			break
		}
	}
	if len(failures) > 0 && report.Exit != 0 {
		lines = append(lines, fmt.Sprintf("the first failure showed after %s", theme.Seconds(report.FirstFailure)))
	}
	verdict, cause := theme.Green.Paint("PASS"), p.limitName()
	switch {
	case report.Stopped:
		verdict, cause = theme.Yellow.Paint("STOPPED"), "the interrupt"
	case report.Exit != 0:
		verdict = theme.Alert.Paint("FAIL")
		cause = cmp.Or(cause, "the failure")
		if p.flags.failFast {
			cause = "--fail-fast"
		}
	case len(report.LeftOut) > 0:
		verdict = theme.Yellow.Paint("PASS (partial)")
	}
	if p.flags.shard.count > 0 {
		verdict += " (shard " + p.flags.shard.String() + ")"
	}
	parts := p.countParts(report)
	n := len(report.LeftOut)
	if n > 0 {
		parts = append(parts, theme.Count(n)+" left out by "+cause)
	}
	if report.Cleared > 0 {
		parts = append(parts, theme.Percent(report.Cleared)+" of the risk cleared")
	}
	return append(lines, fmt.Sprintf("%s: %s in %s", verdict, strings.Join(parts, ", "), theme.Seconds(report.Seconds)))
}

func hasDoubtfulSubtest(report *testrun.Report, id string) bool {
	for _, outcome := range report.Outcomes {
		if outcome.Parent == id && outcome.Listed && outcome.Earlier != nil {
			return true
		}
	}
	return false
}

func (p *runPrinter) doubtLine(outcome *testrun.Outcome) string {
	what := " failed early, and passed in the original order"
	if outcome.Flaky {
		what = " failed, and passed when it was retried"
	}
	return theme.Yellow.Paint(outcome.Doubt()+":") + " " + theme.Safe(outcome.ID) + what
}

func (p *runPrinter) limitName() string {
	var names []string
	limit := p.flags.limit.limit()
	if limit.Budget != nil {
		names = append(names, "--budget")
	}
	if limit.Confidence > 0 {
		names = append(names, "--confidence")
	}
	return strings.Join(names, " and ")
}

func (p *runPrinter) countParts(report *testrun.Report) []string {
	counts := report.Counts()
	parts := []string{theme.Count(counts.Passed) + " passed"}
	if counts.Untold > 0 {
		parts[0] = theme.Count(counts.Passed+counts.Skipped) + " passed or skipped"
		counts.Skipped = 0
	}
	for _, part := range []struct {
		count int
		word  string
	}{{counts.Failed, "failed"}, {counts.Skipped, "skipped"}, {counts.XFailed, "xfailed"}} {
		if part.count > 0 {
			parts = append(parts, theme.Count(part.count)+" "+part.word)
		}
	}
	if len(report.Problems) > 0 {
		parts = append(parts, theme.Plural(len(report.Problems), "failure")+" outside tests")
	} else if report.Exit != 0 && counts.Failed == 0 {
		parts = append(parts, fmt.Sprintf("but %s exited with status %d", p.project.Kind.Command, report.Exit))
	}
	return parts
}
