package files

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/alternatives"
	"frontload/engine/catalog"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// The alternatives dialog offers orders of near-equal worth.
type alternativesDialog struct {
	files  *Files
	wanted alternativesKey
	found  view.Memo[alternativesKey, []alternative]
	list   widget.List
}

type alternativesKey struct {
	count  int
	within string
}

type alternative struct {
	order model.Order
	loss  float64
	alternatives.Difference
}

func (f *Files) alternatives() view.Command {
	return view.Open{Dialog: &alternativesDialog{files: f, wanted: alternativesKey{5, catalog.Within.Default}}}
}

func (d *alternativesDialog) Update(s view.State, _ tea.Msg) view.Command {
	key, problem := d.wanted, s.Plan.Problem
	return d.found.Want(key, func(ctx context.Context) (found []alternative) {
		patience, cancel := context.WithTimeout(ctx, solverPatience)
		defer cancel()
		best, within := s.AwaitBest(patience), catalog.WithinShare(key.within)
		for _, order := range alternatives.Find(ctx, problem, best, key.count, within, s.Plan.Settings.Int(engine.Seed)) {
			found = append(found, alternative{order, problem.Loss(order), alternatives.Compare(problem, best, order)})
		}
		return found
	})
}

func (d *alternativesDialog) Keys(view.State) []view.Binding {
	keys := d.list.Keys()
	keys[0].Hint = "choose"
	return append(keys,
		view.Binding{Keys: "left right h l", Label: "←/→", Hint: "loss", Do: func(key int) view.Command {
			d.wanted.within = catalog.Within.Next(d.wanted.within, view.Sign(key))
			return nil
		}},
		view.Binding{Keys: "- + _ =", Label: "+/-", Hint: "how many", Do: func(key int) view.Command {
			d.wanted.count = min(max(d.wanted.count+view.Sign(key), 2), 12)
			return nil
		}},
		view.Binding{
			Keys: "w enter", Label: "w", Hint: "write", Refusal: view.If(!d.found.Has(d.wanted), "still looking"),
			Do: func(int) view.Command {
				order := d.found.Value()[d.list.Cursor].order
				return view.Batch{view.Close{}, d.files.askOrder(func(context.Context) model.Order { return order })}
			},
		})
}

func (d *alternativesDialog) Panes(s view.State, r view.Rect) []view.Pane {
	found := d.found.Value()
	return []view.Pane{{
		Rect:   r.Centred(104, d.wanted.count+3),
		Title:  fmt.Sprintf("%d orders within %s%% of the best loss", d.wanted.count, d.wanted.within),
		Resize: func(_, height int) { d.list.Resize(len(found), height-1) },
		Draw: func(a view.Area) []string {
			if !d.found.Has(d.wanted) {
				return []string{"Looking…"}
			}
			const layout = "%-3v%-8s %13s %9s %11v  %s"
			heading := fmt.Sprintf("  "+layout, "#", s.Metric(), "head differs", "overall", "new to head", "starts with")
			rows := d.list.Draw(a.Part(0, 1, a.W, a.H), func(i int) string {
				x := found[i]
				return widget.Pointer(i == d.list.Cursor) + fmt.Sprintf(layout, i+1, theme.Score(x.loss), theme.Percent(x.Head),
					theme.Percent(x.Overall), x.Newcomers, theme.Name(s.Suite.Tests[x.order[0]].ID, a.W-51))
			}, nil)
			if len(found) < d.wanted.count {
				rows = append(rows, theme.Faint.Paint("No others were found. → allows more loss."))
			}
			return append([]string{theme.Faint.Paint(heading)}, rows...)
		},
	}}
}
