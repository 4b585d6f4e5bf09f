package files

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/greedy"
	"frontload/engine/live"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// solverPatience is how long a write waits for the background solver to finish with new pins.
const solverPatience = 3 * time.Second

// An output is a file to write in the background.
type output struct {
	path string
	// write says in words what it wrote.
	write func(ctx context.Context) (what string, err error)
	// pins is set for the pins file.
	pins *model.Pins
}

// The messages about a write.
type (
	// refused says that nothing was written, because some files are not the explorer's own.
	refused struct {
		outputs []output
		foreign []string
	}
	// confirmed is the person's leave to replace them.
	confirmed struct {
		outputs []output
		leaving bool
	}
	written struct {
		what, failures []string
		pins           *model.Pins
	}
	saveRun struct{ path string }
)

// oneWrite makes writes take turns.
var oneWrite sync.Mutex

// write writes files. Unless it may replace any, it asks about those that the explorer did not write itself.
func (f *Files) write(outputs []output, replace bool) view.Command {
	keeper := f.keeper
	f.writing++
	work := view.Go(func(ctx context.Context) tea.Msg {
		oneWrite.Lock()
		defer oneWrite.Unlock()
		var foreign []string
		for _, o := range outputs {
			if !replace && keeper.foreign(o.path) {
				foreign = append(foreign, o.path)
			}
		}
		if len(foreign) > 0 {
			return refused{outputs, foreign}
		}
		var done written
		for _, o := range outputs {
			what, err := o.write(ctx)
			if err != nil {
				done.failures = append(done.failures, err.Error())
				continue
			}
			keeper.wrote(o.path)
			done.what = append(done.what, what)
			if o.pins != nil {
				done.pins = o.pins
			}
		}
		return done
	})
	work.Awaited = true
	return view.Batch{view.Tell("Writing…"), work}
}

func (f *Files) confirm(r refused) view.Command {
	yes := view.Notify{Msg: confirmed{r.outputs, f.leaving}}
	f.writing--
	f.leaving = false
	return view.Batch{view.Tell(""), view.Open{Dialog: &widget.Menu{
		Title: "Replace?", Selected: 1,
		Text: strings.Join(r.foreign, " and ") + " already exists, and the explorer did not write it. Overwrite it?",
		Choices: []widget.Choice{
			{Keys: "y", Label: "yes, replace it", Then: yes},
			{Keys: "n", Label: "no, write nothing (W takes another name)"},
		},
	}}}
}

func (f *Files) finishWriting(s view.State, w written) view.Command {
	f.writing--
	if w.pins != nil {
		f.paths.Stored, f.saved = *w.pins, *w.pins
	}
	remember := f.remember(s.Plan.Pins)
	if len(w.failures) > 0 {
		f.leaving = false
		return view.Batch{remember, view.Warn("write failed: " + strings.Join(w.failures, "; "))}
	}
	done := view.Batch{remember, view.Tell("Wrote " + strings.Join(w.what, " and "))}
	if f.leaving {
		done = append(done, view.Notify{Msg: Leave{}})
	}
	return done
}

// pinsOutput returns the pins file, if it is out of date.
func (f *Files) pinsOutput(s view.State) []output {
	pins, path := s.Plan.Pins, f.paths.Pins
	if pins.Equal(f.paths.Stored) && !s.Unsaved {
		return nil
	}
	return []output{{path: path, pins: &pins, write: func(context.Context) (string, error) {
		return filepath.Base(path), format.WritePins(path, pins)
	}}}
}

// writeOrder writes the pins, and the order that find gives in the background.
func (f *Files) writeOrder(s view.State, path string, find func(ctx context.Context) model.Order) view.Command {
	write := func(ctx context.Context) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, solverPatience)
		defer cancel()
		order := find(ctx)
		about := theme.Plural(len(order), "test")
		if len(order) == len(s.Suite.Tests) {
			about = s.Metric() + " " + theme.Score(s.Plan.Evaluate(order).Loss)
		}
		err := format.WriteFile(path, func(w io.Writer) error { return format.WriteOrder(w, s.Suite.IDs(order)) })
		return fmt.Sprintf("%s (%s)", path, about), err
	}
	return f.write(append(f.pinsOutput(s), output{path: path, write: write}), false)
}

// askPath asks for a file's name. An empty answer does nothing.
func askPath(preset string, do func(path string) view.Command) view.Command {
	return view.Ask{Label: "Write to", Text: preset, Done: func(text string) view.Command {
		path := strings.TrimSpace(text)
		if path == "" {
			return nil
		}
		return do(path)
	}}
}

// askOrder asks where to write the order that find gives.
func (f *Files) askOrder(s view.State, find func(context.Context) model.Order) view.Command {
	return askPath(f.paths.Order, func(path string) view.Command { return f.writeOrder(s, path, find) })
}

func (f *Files) writeMenu(s view.State) view.Command {
	own := func(context.Context) model.Order {
		return greedy.Tail(s.Plan.Problem, s.Plan.Problem.Constraints.Repaired(s.Snap.Best.Order))
	}
	run := askPath("frontload-run.json", func(path string) view.Command { return view.Notify{Msg: saveRun{path}} })
	choices := []widget.Choice{
		{Keys: "b 1", Label: "the best order known", Then: f.askOrder(s, s.AwaitBest)},
		{Keys: "o 2", Label: "this run's own order", Then: f.askOrder(s, own)},
		{Keys: "r 3", Label: "this run, to replay or hand out", Then: run},
	}
	if !s.Plan.Limit.None() {
		kept := func(ctx context.Context) model.Order { return s.Plan.Keep(s.AwaitBest(ctx)) }
		choices = append(choices, widget.Choice{Keys: "t 4", Label: "the tests before the cut", Then: f.askOrder(s, kept)})
	}
	return view.Open{Dialog: &widget.Menu{Title: "Write", Choices: choices}}
}

func (f *Files) saveRun(s view.State, path string) view.Command {
	if s.Snap.Replaying {
		return view.Warn("wait for the replay to end")
	}
	saved := live.Saved{Run: s.Snap.Run, Suite: s.Suite, Faults: s.Plan.Faults, Loss: s.Snap.Best.Loss}
	return f.write([]output{{path: path, write: func(context.Context) (string, error) {
		return fmt.Sprintf("generation %d. Replay it with: frontload %s", saved.Generation, quoted(path)), saved.Write(path)
	}}}, false)
}
