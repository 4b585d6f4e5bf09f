package ui

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
	"frontload/model"
	"frontload/ui/report"
	"frontload/ui/theme"
)

var trialsSetting = engine.Int("trials", "how many seeds each is run with", study.DefaultTrials, 1, study.MaxRuns, 1, 2, 3, 5, 10, 30, 100)

// A job is what the Compare and Tune views share: many runs that are set up, done in the
// background on all cores, and shown in panes as they end.
type job struct {
	app *app
	// editing shows the setup in place of the results.
	editing bool
	// pane is the one shown alone. Where there is room, one past the last shows them all.
	pane, panes int
	roomy       bool

	// stop is nil unless the job is running.
	stop context.CancelFunc
	// problem is what the results are about.
	problem            *model.Problem
	done, total, timed int
	spent              time.Duration
}

// A task is a job's work. digest may be called while run is under way; it does what is slow,
// and returns the counts and a function that hands the view its results.
type task struct {
	run    func(ctx context.Context) error
	digest func() (done, total int, show func())
}

// start has prepare make a task in the background, and runs it.
func (j *job) start(prepare func(subjects []study.Subject, seed int) (task, error)) {
	a := j.app
	ctx, stop := context.WithCancel(a.ctx)
	j.stop = stop
	suite, settings, problem := a.Suite, a.setup.Settings, a.problem
	a.background(func() func() {
		defer stop()
		subject := study.Subject{Name: theme.Safe(suite.Name), Metric: settings.Text(catalog.Metric), Problem: problem, CE: problem}
		if subject.Metric != catalog.Metric.Default {
			subject.CE = suite.CE()
		}
		t, err := prepare([]study.Subject{subject}, settings.Int(engine.Seed))
		if err == nil {
			a.post(func() { j.editing, j.problem = false, problem })
			err = j.follow(ctx, t)
		}
		return func() {
			if j.stop = nil; err != nil {
				a.warn(err)
			}
		}
	})
}

// follow runs a task, and posts its results as they grow. It spends at most a tenth of a core on them.
func (j *job) follow(ctx context.Context, t task) (err error) {
	ended, began, before := make(chan error, 1), time.Now(), -1
	for running := true; ; {
		asked := time.Now()
		done, total, show := t.digest()
		if before < 0 {
			before = done
			go func() {
				defer engine.Recover(func(crash error) { ended <- crash })
				ended <- t.run(ctx)
			}()
		}
		timed := done - before
		j.app.post(func() {
			j.done, j.total, j.timed, j.spent = done, total, timed, asked.Sub(began)
			show()
		})
		if !running {
			return err
		}
		select {
		case err = <-ended:
			running = false
		case <-time.After(max(200*time.Millisecond, 10*time.Since(asked))):
		}
	}
}

// keys returns the keys that both views have.
func (j *job) keys(start func(), save func() func(folder string) error, name string) []binding {
	run := binding{keys: "enter", hint: "start", help: "start, or stop", do: func(int) { start() }}
	if j.stop != nil {
		run.hint, run.do = "stop", func(int) { j.stop() }
	}
	edit := binding{keys: "e", hint: "edit", help: "switch between the setup and the results", do: func(int) { j.editing = !j.editing }}
	if j.editing {
		edit.hint, edit.unless = "results", j.noResults
		return []binding{run, edit}
	}
	turn := binding{keys: "shift+tab tab", label: "tab", hint: "pane", help: "next pane", do: func(key int) { j.turn(sign(key)) }}
	file := binding{keys: "f", hint: "save", help: "save the results in a new folder", unless: j.noResults, do: func(int) { j.save(name, save) }}
	if j.stop != nil { // a narrow footer shows only the first
		return []binding{run, turn, edit, file}
	}
	return []binding{turn, run, edit, file}
}

func (j *job) noResults() string {
	if j.done == 0 {
		return "no run has ended yet"
	}
	return ""
}

func (j *job) turn(step int) {
	n := j.panes
	if j.roomy {
		n++
	}
	j.pane = (j.pane%n + step + n) % n
}

// save makes a folder that did not exist, so that nothing is replaced, and has it filled in the background.
func (j *job) save(name string, writer func() func(folder string) error) {
	a, write := j.app, writer()
	a.durably(func() func() {
		folder := name
		err := os.Mkdir(folder, 0o777)
		for i := 2; errors.Is(err, fs.ErrExist); i++ {
			folder = fmt.Sprint(name, "-", i)
			err = os.Mkdir(folder, 0o777)
		}
		if err == nil {
			err = write(folder)
		}
		if err != nil {
			return func() { a.warn(err) }
		}
		return func() { a.tell("Saved in " + folder + string(os.PathSeparator)) }
	})
}

// A pane is one table or chart of the results.
type pane struct {
	name, title string
	render      func(width, height int) []string
}

func (p pane) box(r rect) []string {
	if p.render == nil { // it is still being worked out
		return r.box("…", nil)
	}
	return r.box(p.title, p.render(r.inner().w, r.inner().h))
}

// render draws the progress and the panes' names, and under them one pane or, by overview, all.
func (j *job) render(r rect, panes []pane, overview func(r rect) []string) []string {
	top, body := r.splitY(1)
	j.roomy = r.w >= 110 && r.h >= 26
	var names []string
	for _, p := range panes {
		names = append(names, p.name)
	}
	if j.roomy {
		names = append(names, "all")
	}
	current := j.pane % len(names)
	names[current] = theme.Key.Paint("[" + names[current] + "]")
	status, tabs := top.splitX(top.w - theme.Width(strings.Join(names, " ")) - 1)
	for i, name := range names {
		var tab rect
		tab, tabs = tabs.splitX(theme.Width(name) + 1)
		j.app.mouse(region{rect: tab, click: func(int, int, tea.MouseButton) { j.pane = i }})
	}
	line := []string{theme.Fit(" "+j.status(status.w-3), status.w) + strings.Join(names, " ")}
	switch {
	case j.done == 0 && j.stop != nil:
		return slices.Concat(line, body.box("Results", []string{"Waiting for the first run to end…"}))
	case j.done == 0:
		return slices.Concat(line, body.box("Results", []string{"No run has ended."}))
	case current == len(panes):
		return slices.Concat(line, overview(body))
	}
	return slices.Concat(line, panes[current].box(body))
}

func (j *job) status(width int) string {
	if j.stop != nil {
		return report.Progress(j.done, j.total, j.timed, j.spent, width)
	}
	text := theme.Plural(j.done, "run") + " in " + theme.Seconds(j.spent.Seconds())
	if j.done < j.total {
		text = "stopped at " + theme.Count(j.done) + " of " + theme.Plural(j.total, "run")
	}
	if j.problem != j.app.problem {
		text = theme.Pin.Paint("former pins: ") + text
	}
	return fitting(width, text, theme.Key.Paint("e")+" edit", theme.Key.Paint("f")+" save")
}

// form draws a setup: rows scrolled to keep one in sight, and under them a note.
func (j *job) form(r rect, title string, rows []string, keep int, note []string, click func(x, row int)) []string {
	list, _ := r.inner().splitY(r.inner().h - len(note))
	first := max(0, keep-list.h+1)
	j.app.mouse(region{rect: list, click: func(x, y int, _ tea.MouseButton) {
		if first+y < len(rows) {
			click(x, first+y)
		}
	}})
	if first+list.h < len(rows) {
		title += " ▾"
	}
	return r.box(title, append(theme.Block(rows[first:], list.w, list.h), note...))
}
