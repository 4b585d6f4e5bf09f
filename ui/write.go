package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"frontload/engine/greedy"
	"frontload/engine/live"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
)

// scoutPatience is how long a write waits for the scout to finish with new pins.
const scoutPatience = 3 * time.Second

// An output is a file to write in the background.
type output struct {
	path string
	// write says in words what it wrote.
	write func() (what string, err error)
	// done, if set, runs on the app's goroutine afterwards.
	done func()
}

// write writes files, after asking about any that the explorer did not write itself.
func (a *app) write(outputs ...output) { a.writeAll(outputs, false) }

func (a *app) writeAll(outputs []output, confirmed bool) {
	keeper := a.keeper
	a.writing++
	a.tell("Writing…")
	a.durably(func() func() {
		a.oneWrite.Lock()
		defer a.oneWrite.Unlock()
		var foreign, written []string
		for _, o := range outputs {
			if !confirmed && keeper.foreign(o.path) {
				foreign = append(foreign, o.path)
			}
		}
		if len(foreign) > 0 {
			return func() { a.confirm(outputs, foreign) }
		}
		var failures []string
		for i, o := range outputs {
			if what, err := o.write(); err != nil {
				failures, outputs[i].done = append(failures, err.Error()), nil
			} else {
				written = append(written, what)
				keeper.wrote(o.path)
			}
		}
		return func() { a.finishWriting(outputs, written, failures) }
	})
}

func (a *app) confirm(outputs []output, foreign []string) {
	after := a.afterWriting
	a.writing, a.afterWriting, a.notice = a.writing-1, nil, ""
	a.dialog = &menu{
		app: a, title: "Replace?", selected: 1,
		text: theme.Safe(strings.Join(foreign, " and ")) + " already exists, and the explorer did not write it. Overwrite it?",
		choices: []choice{
			{"y", "yes, replace it", func() { a.afterWriting = after; a.writeAll(outputs, true) }},
			{"n", "no, write nothing (W takes another name)", func() {}},
		},
	}
}

func (a *app) finishWriting(outputs []output, written, failures []string) {
	for _, o := range outputs {
		if o.done != nil {
			o.done()
		}
	}
	a.storeMemory()
	after := a.afterWriting
	if a.writing--; len(failures) > 0 {
		a.afterWriting = nil
		a.warn(errors.New("write failed: " + strings.Join(failures, "; ")))
		return
	}
	if a.tell("Wrote " + strings.Join(written, " and ")); a.writing == 0 && after != nil {
		a.afterWriting = nil
		after()
	}
}

// pinsOutput returns the pins file, if it is out of date.
func (a *app) pinsOutput() []output {
	pins, path := a.setup.Pins, a.PinsPath
	if pins.Equal(a.Stored) && !a.unsaved() {
		return nil
	}
	return []output{{
		path:  path,
		write: func() (string, error) { return filepath.Base(path), format.WritePins(path, pins) },
		done: func() {
			a.Stored, a.savedPins = pins, pins
			a.remember()
		},
	}}
}

// writeOrder writes the pins, and the order that find gives in the background.
func (a *app) writeOrder(path string, find func(ctx context.Context) model.Order) {
	ctx, suite, objective, metric := a.ctx, a.Suite, a.objective, a.metric
	a.write(append(a.pinsOutput(), output{path: path, write: func() (string, error) {
		ctx, cancel := context.WithTimeout(ctx, scoutPatience)
		defer cancel()
		order := find(ctx)
		about := metric + " " + theme.Score(objective.Loss(order))
		if len(order) < len(suite.Tests) {
			about = theme.Plural(len(order), "test")
		}
		return fmt.Sprintf("%s (%s)", path, about), format.WriteFile(path, func(w io.Writer) error { return format.WriteOrder(w, suite.IDs(order)) })
	}})...)
}

// askPath asks for a file's name. An empty answer does nothing.
func (a *app) askPath(preset string, do func(path string)) {
	a.ask("Write to", preset, func(path string) {
		if path = strings.TrimSpace(path); path != "" {
			do(path)
		}
	})
}

func (a *app) writeMenu() {
	order := func(find func() func(context.Context) model.Order) func() {
		return func() { a.askPath(a.OrderPath, func(path string) { a.writeOrder(path, find()) }) }
	}
	choices := []choice{
		{"b 1", "the best order known", order(a.bestKnown)},
		{"o 2", "this run's own order", order(a.ownOrder)},
		{"r 3", "this run, to replay or hand out", func() { a.askPath("frontload-run.json", a.saveRun) }},
	}
	if a.budget > 0 {
		choices = append(choices, choice{"t 4", "the tests that fit in " + theme.Seconds(a.budget), order(a.budgetOrder)})
	}
	a.dialog = &menu{app: a, title: "Write", choices: choices}
}

func (a *app) ownOrder() func(context.Context) model.Order {
	problem, order, arrange := a.problem, a.snap.Best.Order, a.arranger()
	return func(context.Context) model.Order {
		return arrange(greedy.Tail(problem, problem.Layout.Repaired(order)))
	}
}

func (a *app) budgetOrder() func(context.Context) model.Order {
	best, suite, budget := a.bestKnown(), a.Suite, a.budget
	return func(ctx context.Context) model.Order { return suite.Within(best(ctx), budget) }
}

func (a *app) saveRun(path string) {
	saved := live.Saved{Run: a.snap.Run, Suite: a.Suite, Faults: a.Faults, Loss: a.snap.Best.Loss}
	if a.snap.Replaying {
		a.warn(errors.New("wait for the replay to end"))
		return
	}
	a.write(output{path: path, write: func() (string, error) {
		return fmt.Sprintf("generation %d. Replay it with: frontload %s", saved.Generation, quoted(path)), saved.Write(path)
	}})
}
