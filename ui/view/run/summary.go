package run

import (
	"fmt"
	"slices"
	"time"

	"github.com/charmbracelet/bubbles/spinner"

	"frontload/engine/project/testrun"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

const summaryRows = 2

// spin returns the spinner's frame at a time.
func spin(seconds float64) string {
	frames := spinner.MiniDot.Frames
	return frames[int(seconds/tickTime.Seconds())%len(frames)]
}

func (v verdict) badge() string {
	return v.style.With(theme.Bold).With(theme.Cursor).Paint(" " + v.word + " ")
}

// summaryPane says how the run stands, or what enter would do.
func (v *View) summaryPane(s view.State, r view.Rect) view.Pane {
	pane := view.Pane{Name: "summary", Rect: r, Title: "Not run yet"}
	pane.About = "The early pass brings bad news forward. The verdict is the runner's own."
	if v.session != nil {
		pane.Title = fmt.Sprintf("Run %d: %s", v.session.number, theme.Name(v.session.request.cause, 40))
	}
	pane.Note = view.If(v.watch != nil, "watching")
	pane.Draw = func(a view.Area) []string {
		switch {
		case v.session == nil:
			return v.invitation(s, a.W)
		case v.running():
			return []string{v.session.progressLine(s, a.W), v.meters(a.W)}
		}
		return []string{v.session.verdictLine(a.W), v.meters(a.W)}
	}
	return pane
}

// Status implements view.Reporter. It shows the switches, each with its key.
func (v *View) Status(s view.State, width int) string {
	if unavailable(s) != "" {
		return ""
	}
	toggle := func(key, name string, on bool) string {
		if on {
			return theme.Key.Paint(key) + " " + name + " " + theme.Green.Paint("on")
		}
		return theme.Key.Paint(key) + " " + name + " " + theme.Faint.Paint("off")
	}
	var limit string
	if !s.Plan.Limit.None() {
		limit = theme.Greedy.Paint("only " + v.mode(s))
	}
	return theme.Fitting(width, toggle("v", "watch", v.watch != nil),
		toggle("P", "full pass", !v.noFullPass && s.Plan.Limit.None()), toggle("X", "fail fast", v.failFast), limit)
}

// invitation is the summary before the first run.
func (v *View) invitation(s view.State, width int) []string {
	known, tally := []string{}, s.Plan.Tally()
	add := func(n int, noun, what string) {
		if n > 0 {
			known = append(known, theme.Yellow.Paint(theme.Plural(n, noun)+" "+what))
		}
	}
	add(tally.ChangedRequirements, s.Suite.Noun(), "changed")
	add(tally.ChangedFiles, "other file", "changed")
	add(tally.Edited, "test", "edited")
	add(tally.Failed, "test", "failed lately")
	if len(known) == 0 {
		known = append(known, theme.Faint.Paint("Nothing has changed since the tests were collected."))
	}
	return []string{
		theme.Fitting(width, theme.Key.Paint("enter")+" runs "+v.mode(s), theme.Key.Paint("v")+" does so on each save"),
		theme.Fitting(width, known[0], known[1:]...),
	}
}

func (r *session) progressLine(s view.State, width int) string {
	line := r.verdict().badge() + " " + theme.Cyan.Paint(spin(r.seconds)) + " "
	elapsed := theme.Faint.Paint(clock(r.seconds))
	switch {
	case r.stopping:
		return theme.Fitting(width, line+"stopping", elapsed)
	case r.board == nil:
		return theme.Fitting(width, line+"listing the tests", elapsed)
	case r.started == 0 && r.phase != testrun.FullPass:
		return theme.Fitting(width, line+"building the tests", elapsed)
	}
	phase := string(r.phase)
	if r.phase == testrun.FullPass {
		phase += ": " + runnerCommand(s)
	}
	left := "about " + clock(r.secondsLeft()) + " left"
	if r.secondsLeft() < 0 {
		left = view.If(r.board.fullSeconds > 1, "longer than expected")
	}
	var failed, current string
	n := r.failures()
	if n > 0 {
		failed = theme.Red.Paint(theme.Count(n) + " failed")
	}
	if r.current != nil && r.current.running {
		current = theme.Faint.Paint(shorten(r.current.name, 44))
	}
	return theme.Fitting(width, line+theme.Bold.Paint(phase), failed, elapsed, left, r.aside, current, theme.Safe(r.notice))
}

// clock writes a time that is still running, without digits that would flicker.
func clock(seconds float64) string {
	if seconds < 10 {
		return fmt.Sprintf("%.1fs", max(0, seconds))
	}
	return (time.Duration(seconds) * time.Second).String()
}

func (r *session) verdictLine(width int) string {
	var first string
	if r.failures() > 0 {
		first = "first failure after " + theme.Seconds(r.failedAt)
	}
	return theme.Fitting(width, r.verdict().badge()+" "+r.tally+" in "+theme.Seconds(r.seconds), first, theme.Safe(r.notice))
}

// meters shows the tests that have ended, and the risk that they have cleared beside its forecast.
func (v *View) meters(width int) string {
	r := v.session
	done, total := r.done()
	cleared, expected := v.risk.reading(r)
	count := fmt.Sprintf("%s/%s", theme.Right(theme.Count(done), len(theme.Count(total))), theme.Count(total))
	risk := "risk cleared " + theme.Right(theme.Percent(cleared), 5)
	forecast := theme.Faint.Paint(" forecast " + theme.Fit(theme.Percent(expected), 5))
	if !v.running() {
		forecast = ""
	}
	const label, gap = "tests ", "   "
	bars := max(0, width-theme.Width(label+count+gap+risk+forecast)-2)
	return label + count + " " + chart.Meter(r.verdict().style, float64(done)/float64(max(1, total)), bars-bars/2) + gap +
		risk + " " + chart.Meter(theme.Best, cleared, bars/2) + forecast
}

// A pastRun is a line of the list of runs.
type pastRun struct {
	ended        time.Time
	verdict      verdict
	cause, tally string
	seconds      float64
}

func (r *session) asPast() pastRun {
	return pastRun{time.Now(), r.verdict(), r.request.cause, r.tally, r.seconds}
}

func (v *View) pastPane(r view.Rect) view.Pane {
	return view.Pane{
		Name: "runs", Rect: r, Title: "Runs", About: "The runs since the explorer opened, newest first.",
		Draw: func(a view.Area) (lines []string) {
			if len(v.past) == 0 {
				return widget.Prose(theme.Faint, "None has finished yet.", a.W)
			}
			for _, run := range slices.Backward(v.past[max(0, len(v.past)-a.H):]) {
				start := theme.Faint.Paint(run.ended.Format("15:04")) + " " +
					run.verdict.style.Paint(theme.Fit(run.verdict.short, 7)) + " " +
					theme.Right(theme.Seconds(run.seconds), 6) + " "
				cause := theme.Name(run.cause, a.W-theme.Width(start))
				lines = append(lines, theme.Fitting(a.W, start+cause, theme.Faint.Paint(run.tally)))
			}
			return lines
		},
	}
}
