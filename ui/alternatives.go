package ui

import (
	"context"
	"fmt"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/alternatives"
	"frontload/engine/catalog"
	"frontload/model"
	"frontload/ui/theme"
)

// The alternatives dialog offers orders of near-equal worth.
type alternativesDialog struct {
	app      *app
	wanted   alternativesKey
	found    memo[alternativesKey, []alternative]
	selected int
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

func (a *app) showAlternatives() {
	a.dialog = &alternativesDialog{app: a, wanted: alternativesKey{5, catalog.Within.Default}}
}

func (d *alternativesDialog) list() ([]alternative, bool) {
	a, key := d.app, d.wanted
	ctx, problem, scout, rival, seed := a.ctx, a.problem, a.scout, a.snap.Best.Order, a.setup.Settings.Int(engine.Seed)
	return d.found.get(a, key, func() (found []alternative) {
		patience, cancel := context.WithTimeout(ctx, scoutPatience)
		defer cancel()
		best, within := scout.Best(patience, problem, rival), catalog.WithinShare(key.within)
		for _, order := range alternatives.Find(ctx, problem, best, key.count, within, seed) {
			found = append(found, alternative{order, problem.Loss(order), alternatives.Compare(problem, best, order)})
		}
		return found
	})
}

func (d *alternativesDialog) keys() []binding {
	a := d.app
	pending := func() string {
		if _, fresh := d.list(); !fresh {
			return "still looking"
		}
		return ""
	}
	return []binding{
		{keys: "up down k j", label: "↑/↓", hint: "choose", do: func(key int) { d.selected = max(0, d.selected+sign(key)) }},
		{keys: "left right h l", label: "←/→", hint: "loss", do: func(key int) { d.wanted.within = catalog.Within.Next(d.wanted.within, sign(key)) }},
		{keys: "- + _ =", label: "+/-", hint: "how many", do: func(key int) { d.wanted.count = min(max(d.wanted.count+sign(key), 2), 12) }},
		{keys: "w enter", label: "w", hint: "write", unless: pending, do: func(int) {
			order, arrange := d.found.value[min(d.selected, len(d.found.value)-1)].order, a.arranger()
			a.dialog = nil
			a.askPath(a.OrderPath, func(path string) { a.writeOrder(path, func(context.Context) model.Order { return arrange(order) }) })
		}},
	}
}

func (d *alternativesDialog) render(width, height int) (string, []string) {
	a := d.app
	width = min(width, 100)
	title := fmt.Sprintf("%d orders within %s%% of the best loss", d.wanted.count, d.wanted.within)
	found, fresh := d.list()
	if !fresh {
		return title, theme.Block([]string{"Looking…"}, width, min(height, d.wanted.count+1))
	}
	d.selected = min(d.selected, len(found)-1)
	lines := []string{theme.Faint.Paint(theme.Fit(fmt.Sprintf("  %-3s%-8s %13s %9s %11s  starts with", "#", a.metric, "head differs", "overall", "new to head"), width))}
	for i, x := range found {
		lines = append(lines, theme.Fit(pointer(i == d.selected)+fmt.Sprintf("%-3s%-8s %13s %9s %11d  %s", strconv.Itoa(i+1), theme.Score(x.loss),
			theme.Percent(x.Head), theme.Percent(x.Overall), x.Newcomers, theme.Name(a.Suite.Tests[x.order[0]].ID, max(1, width-51))), width))
	}
	if len(found) < d.wanted.count {
		lines = append(lines, theme.Faint.Paint("No others were found. → allows more loss."))
	}
	return title, lines
}

func (d *alternativesDialog) region(r rect) region {
	return region{rect: r, click: func(_, y int, _ tea.MouseButton) { d.selected = max(0, y-1) }}
}
