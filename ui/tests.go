package ui

import (
	"fmt"
	"slices"

	"frontload/engine/live"
	"frontload/engine/project"
	"frontload/ui/theme"
)

// The Tests view lists every test, and says why the one under the cursor is where it is.
type testsView struct {
	app   *app
	list  testList
	curve coverageCurve
	// own shows this run's order in place of the best known.
	own    bool
	detail memo[detailKey, *detail]
}

func newTestsView(a *app) *testsView {
	v := &testsView{app: a, curve: coverageCurve{app: a}}
	v.list = testList{app: a, columns: len(columns), source: func() *live.Listing {
		if v.own {
			return a.snap.Best
		}
		return a.knownListing()
	}}
	return v
}

func (*testsView) title() string { return "Tests" }

func (v *testsView) keys() []binding {
	l := &v.list
	keys := l.keys()
	return slices.Concat(keys[:4], []binding{
		{keys: "left right h l", label: "←/→", hint: "sort", help: "sort by another column", do: func(key int) {
			l.sortBy((l.shown.sort + sign(key) + len(columns)) % len(columns))
			v.app.tell("Sorted by " + columns[l.shown.sort].name)
		}},
		{keys: "R", help: "reverse the sort", do: func(int) { l.sortBy(l.shown.sort) }},
		{keys: "v", help: "the best order known, or this run's", do: func(int) { v.own = !v.own }},
	}, keys[4:], v.curve.keys())
}

func (v *testsView) render(r rect) []string {
	title := "Best order known: what w writes"
	if v.own {
		title = "Best order of this run"
	} else if slices.ContainsFunc(v.app.Reasons, func(r project.Reason) bool { return r != 0 }) {
		title = "What w writes: likely failures (!) first"
	}
	list, side := r.splitX(r.w - min(max(r.w/3, 32), 60, r.w-38))
	lines := list.box(v.list.caption(title), v.list.render(list.inner()))
	listing := v.list.drawn.listing
	if r.h < 28 {
		// The curve takes the place of the pins while it has a cursor.
		about, below := side.splitY(r.h - 4)
		if v.app.budget > 0 {
			about, below = side.splitY(r.h / 2)
			return theme.Beside(lines, slices.Concat(v.about(about, listing), v.curve.render(below, listing)))
		}
		return theme.Beside(lines, slices.Concat(v.about(about, listing), v.pins(below)))
	}
	about, below := side.splitY(r.h * 7 / 16)
	curve, pins := below.splitY(below.h * 3 / 5)
	return theme.Beside(lines, slices.Concat(v.about(about, listing), v.curve.render(curve, listing), v.pins(pins)))
}

// pins shows what the pins cost, and the latest changes.
func (v *testsView) pins(r rect) []string {
	a, in := v.app, r.inner()
	title, text := "No pins", "p pins a test where it is, t to the top, e to the end."
	if n := a.setup.Pins.Len(); n > 0 {
		title, text = theme.Plural(n, "pin"), "Working out what they cost…"
		if loss, ok := a.bestLoss(); ok {
			unpinned := min(loss, a.report.Unpinned)
			text = fmt.Sprintf("%s %s, unpinned %s.", a.metric, theme.Score(loss), theme.Score(unpinned))
			if a.metric == "CE" && a.timed {
				text += fmt.Sprintf(" A %s waits %s longer.", a.noun(), theme.Seconds((loss-unpinned)*a.objective.Total))
			}
		}
	}
	if a.unsaved() {
		title += ", not saved"
	}
	lines := theme.Wrap(text, in.w)
	return r.box(title, append(lines, logLines(a.snap.Log, max(0, in.h-len(lines)))...))
}
