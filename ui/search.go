package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"frontload/engine/live"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// The Search view shows the run: its progress, its best order and its settings.
type searchView struct {
	app      *app
	list     testList
	settings settingsPanel
	curve    coverageCurve
	zoomed   bool
}

func newSearchView(a *app) *searchView {
	return &searchView{
		app: a, settings: settingsPanel{app: a, selected: 1}, curve: coverageCurve{app: a},
		list: testList{app: a, columns: briefColumns, source: func() *live.Listing { return a.snap.Best }},
	}
}

func (*searchView) title() string { return "Search" }

func (v *searchView) keys() []binding {
	keys := v.list.keys()
	return slices.Concat(keys[:3], v.settings.keys(), keys[3:], v.curve.keys(),
		[]binding{{keys: "z", hint: "zoom", help: "zoom in on the last generations", do: func(int) { v.zoomed = !v.zoomed }}})
}

func (v *searchView) render(r rect) []string {
	list := func(r rect) []string {
		return r.box(v.list.caption("Best order of this run"), v.list.render(r.inner()))
	}
	best := v.app.snap.Best
	if r.w < 110 {
		top, bottom := r.splitY((r.h + 2) / 2)
		progress, settings := top.splitX(r.w - min(28, r.w/2))
		curve, order := bottom.splitX(max(0, min(r.w-48, r.w*2/5)))
		return slices.Concat(
			theme.Beside(v.progress(progress), v.settings.render(settings)),
			theme.Beside(v.curve.render(curve, best), list(order)))
	}
	left, order := r.splitX(r.w - min(max(r.w*2/5, 52), 72))
	progress, bottom := left.splitY(r.h - max(min(16, r.h/2), r.h*2/5))
	curve, settings := bottom.splitX(left.w - min(max(left.w/2, 32), 48))
	return theme.Beside(
		slices.Concat(v.progress(progress), theme.Beside(v.curve.render(curve, best), v.settings.render(settings))),
		list(order))
}

// progress draws the score by generation.
func (v *searchView) progress(r rect) []string {
	a := v.app
	history, title := a.snap.History, a.metric+" by generation"
	if v.zoomed {
		history, title = history[len(history)*3/4:], title+", the last quarter"
	}
	plot := chart.Plot{X: generationAxis(history)}
	best, worst := a.snap.Best.Loss, a.snap.Best.Loss
	add := func(name string, style theme.Style, loss func(live.Point) float64) {
		points := track(history, loss)
		if !slices.ContainsFunc(points, func(p chart.Point) bool { return !math.IsNaN(p.Y) }) {
			return
		}
		for _, p := range points {
			if !math.IsNaN(p.Y) && (!v.zoomed || name != "worst") {
				best, worst = min(best, p.Y), max(worst, p.Y)
			}
		}
		plot.Series = append(plot.Series, chart.Series{Name: name, Style: style, Points: points})
	}
	add("worst", theme.Worst, func(p live.Point) float64 { return p.Worst })
	add("mean", theme.Mean, func(p live.Point) float64 { return p.Mean })
	add("best", theme.Best, func(p live.Point) float64 { return p.Best })
	plot.Levels = v.levels()
	for i, level := range plot.Levels {
		if r.w >= 64 {
			plot.Levels[i].Name = fmt.Sprintf("%-8s %s", level.Name, strings.TrimPrefix(theme.Score(level.At), "0"))
		}
		if best = min(best, level.At); !v.zoomed {
			worst = max(worst, level.At)
		}
	}
	plot.Y = chart.LossAxis(best, worst)
	plot.Marks = a.marks()
	return r.box(title, plot.Render(r.inner().w, r.inner().h))
}

// levels returns the lines that the run is measured against, with the last on top.
func (v *searchView) levels() []chart.Mark {
	a := v.app
	levels := []chart.Mark{{Name: "original", Style: theme.Faint, At: a.original.Loss}}
	if a.report == nil {
		return levels
	}
	levels = append(levels, chart.Mark{Name: "greedy", Style: theme.Greedy, At: a.report.Greedy})
	if loss, ok := a.bestLoss(); ok {
		levels = append(levels, chart.Mark{Name: "known", Style: theme.Pin, At: loss})
	}
	if a.report.Settled {
		levels = append(levels, chart.Mark{Name: "ceiling", Style: theme.Ceiling, At: a.floor() * (1 - 1e-9)}) // above an order that reaches it
	}
	return levels
}

func (a *app) marks() (marks []chart.Mark) {
	for _, c := range a.snap.Run.Changes {
		if c.Mark != "" && c.Generation <= a.snap.Generation {
			marks = append(marks, chart.Mark{Name: theme.Safe(c.Mark), Style: theme.Bold, At: float64(c.Generation)})
		}
	}
	return marks
}

func generationAxis(history []live.Point) chart.Axis {
	from, to := history[0].Generation, history[len(history)-1].Generation
	return chart.Axis{From: float64(from), To: float64(max(to, from+10)), Label: func(generation, _ float64) string {
		if generation != math.Trunc(generation) {
			return ""
		}
		return fmt.Sprint(int64(generation))
	}}
}

func track(history []live.Point, value func(live.Point) float64) []chart.Point {
	points := make([]chart.Point, len(history))
	for i, p := range history {
		points[i] = chart.Point{X: float64(p.Generation), Y: value(p)}
	}
	return points
}
