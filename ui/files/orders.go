package files

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"frontload/engine/greedy"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// solverPatience is how long a write waits for the background solver to finish with new pins.
const solverPatience = 3 * time.Second

// An orderSource finds, in the background, an order that obeys the state's pins.
type orderSource func(ctx context.Context, s view.State) model.Order

func bestKnown(ctx context.Context, s view.State) model.Order { return s.AwaitBest(ctx) }

func ownBest(_ context.Context, s view.State) model.Order {
	return greedy.Tail(s.Plan.Problem, s.Plan.Problem.Constraints.Repaired(s.Snap.Best.Order))
}

func beforeTheCut(ctx context.Context, s view.State) model.Order {
	return s.Plan.Keep(s.AwaitBest(ctx))
}

// writeOrder writes the pins, and an order or a part of one.
func (f *Files) writeOrder(path string, k kind, find orderSource) view.Command {
	outputs := func(s view.State) []output {
		write := func(ctx context.Context) (string, error) {
			ctx, cancel := context.WithTimeout(ctx, solverPatience)
			defer cancel()
			order := find(ctx, s)
			about := theme.Plural(len(order), "test")
			if len(order) == len(s.Suite.Tests) {
				about = s.Metric() + " " + theme.Score(s.Plan.Evaluate(order).Loss)
			}
			err := format.WriteFile(path, func(w io.Writer) error { return format.WriteOrder(w, s.Suite.IDs(order)) })
			return fmt.Sprintf("%s (%s)", path, about), err
		}
		return append(f.pinsOutput(s.Plan.Pins), output{path: path, kind: k, write: write})
	}
	return view.Notify{Msg: job{outputs: outputs, usesPins: true}}
}

func saveRun(path string) view.Command {
	return view.Notify{Msg: job{outputs: func(s view.State) []output {
		return []output{{path: path, kind: savedRun, write: func(context.Context) (string, error) {
			about := fmt.Sprintf("generation %d. Replay it with: frontload %s", s.Snap.Generation, quoted(path))
			return about, s.Snap.Save().Write(path)
		}}}
	}}}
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

// askWhere asks where to write an order. A part of one is offered a name of its own.
func (f *Files) askWhere(k kind, find orderSource) view.Command {
	preset := f.paths.Order
	if k == partOfOrder {
		extension := filepath.Ext(preset)
		preset = strings.TrimSuffix(preset, extension) + "-part" + extension
	}
	return askPath(preset, func(path string) view.Command { return f.writeOrder(path, k, find) })
}

// askOrder asks where to write a given order. It is repaired if edits of the pins file then forbid it.
func (f *Files) askOrder(find func(context.Context) model.Order) view.Command {
	return f.askWhere(wholeOrder, func(ctx context.Context, s view.State) model.Order {
		return s.Plan.Problem.Constraints.Repaired(find(ctx))
	})
}

func (f *Files) writeMenu(s view.State) view.Command {
	run := askPath("frontload-run.json", saveRun)
	if s.Snap.Replaying {
		run = view.Warn("wait for the replay to end")
	}
	choices := []widget.Choice{
		{Keys: "b 1", Label: "the best order known", Then: f.askWhere(wholeOrder, bestKnown)},
		{Keys: "o 2", Label: "this run's own order", Then: f.askWhere(wholeOrder, ownBest)},
		{Keys: "r 3", Label: "this run, to replay or hand out", Then: run},
	}
	if !s.Plan.Limit.None() {
		part := f.askWhere(partOfOrder, beforeTheCut)
		choices = append(choices, widget.Choice{Keys: "t 4", Label: "the tests before the cut", Then: part})
	}
	return view.Open{Dialog: &widget.Menu{Title: "Write", Choices: choices}}
}
