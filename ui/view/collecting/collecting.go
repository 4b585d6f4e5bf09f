// Package collecting is the dialog that measures a project, as frontload collect does, and shows how far it has come.
package collecting

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/project/collect"
	"frontload/engine/project/collect/measure"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// Done is the message that a collect has written its suite file, or found it up to date.
type Done struct {
	// Summary says what was measured.
	Summary string
	// Problems, if set, is a dialog about what failed outside any test.
	Problems view.View
}

type dialog struct {
	dir     string
	stop    context.CancelFunc
	stopped context.Context
	status  status
}

type status struct {
	dialog *dialog
	measure.Progress
	elapsed time.Duration
}

// Start returns the command that collects the project around a folder.
func Start(dir string) view.Command {
	d := &dialog{dir: dir, status: status{Progress: measure.Progress{Stage: measure.Listing}}}
	d.stopped, d.stop = context.WithCancel(context.Background())
	return view.Batch{view.Open{Dialog: d}, view.Work{Awaited: true, Do: d.work}}
}

func (d *dialog) work(ctx context.Context, send func(tea.Msg)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.stopped, cancel)()

	// Progress comes for each test, so the screen takes the latest a few times a second.
	var latest atomic.Pointer[measure.Progress]
	latest.Store(&measure.Progress{Stage: measure.Listing})
	ticking, stopTicking := context.WithCancel(ctx)
	var ticker sync.WaitGroup
	ticker.Go(func() {
		began := time.Now()
		for {
			select {
			case <-ticking.Done():
				return
			case <-time.After(spinner.MiniDot.FPS):
				send(status{d, *latest.Load(), time.Since(began)})
			}
		}
	})
	result, err := collect.Run(ctx, d.dir, collect.Options{
		Timeout: collect.DefaultTimeout, Progress: func(p measure.Progress) { latest.Store(&p) },
	})
	stopTicking()
	ticker.Wait()
	switch {
	case ctx.Err() != nil:
	case err != nil:
		send(view.Open{Dialog: report("Not collected", err.Error(), result.Problems)})
	default:
		send(done(result))
	}
}

func done(result *collect.Result) Done {
	summary := "Measured " + theme.Plural(len(result.Measured), "test")
	if len(result.Measured) == 0 {
		summary = "The suite is up to date"
	}
	d := Done{Summary: strings.Join(append([]string{summary}, result.Notes...), "; ")}
	if len(result.Problems) > 0 {
		d.Problems = report("Collected, with problems", "These failed outside any test. The rest is measured.", result.Problems)
	}
	return d
}

func report(title, text string, problems []measure.Problem) view.View {
	return &widget.Reader{Title: title, Text: func(_ view.State, width int) []string {
		lines := widget.Prose(theme.Plain, text, width)
		for _, p := range problems {
			lines = append(lines, "", theme.Alert.Paint("FAIL ")+theme.Name(p.Name, width-5))
			for _, line := range strings.Split(strings.TrimSpace(p.Output), "\n") {
				lines = append(lines, widget.Prose(theme.Plain, strings.ReplaceAll(line, "\t", "    "), width)...)
			}
		}
		return lines
	}}
}

func (d *dialog) Update(_ view.State, msg tea.Msg) view.Command {
	if now, ok := msg.(status); ok && now.dialog == d {
		d.status = now
	}
	return nil
}

func (d *dialog) Keys(view.State) []view.Binding {
	return []view.Binding{
		{Keys: "esc ctrl+c", Label: "esc", Hint: "stop", Do: func(int) view.Command {
			d.stop()
			return view.Batch{view.Close{}, view.Tell("Stopped collecting. Nothing was written.")}
		}},
		{Keys: "q ?", Refusal: "the project is being collected; esc stops that"},
	}
}

func (d *dialog) Panes(_ view.State, r view.Rect) []view.Pane {
	now, frames := d.status, spinner.MiniDot.Frames
	line := theme.Key.Paint(frames[int(now.elapsed/spinner.MiniDot.FPS)%len(frames)]) + " " + string(now.Stage)
	if now.Total > 0 {
		line += fmt.Sprintf(": %s of %s", theme.Count(now.Done), theme.Plural(now.Total, "test"))
	}
	return []view.Pane{{
		Rect: r.Centred(64, 7), Title: "Collecting " + theme.Name(d.dir, 40), Note: now.elapsed.Round(time.Second).String(),
		Draw: func(a view.Area) []string {
			bar := chart.Meter(theme.Best, float64(now.Done)/float64(max(1, now.Total)), a.W)
			about := "This finds what each test covers and how long it takes. Next time, only changes are measured."
			return append([]string{line, bar, ""}, widget.Prose(theme.Faint, about, a.W)...)
		},
	}}
}
