// Package search is view 1: the live search's progress, its best order and its settings.
package search

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
	"frontload/ui/widget/testlist"
)

// A View is the Search view.
type View struct {
	progress progress
	list     testlist.List
	curve    widget.Curve
	settings settings
	seeds    seeds
}

// New returns the view as it starts.
func New() *View {
	return &View{list: testlist.List{Brief: true}, settings: settings{list: widget.List{Cursor: 1}}}
}

// Update implements view.View.
func (v *View) Update(s view.State, msg tea.Msg) view.Command {
	v.seeds.update(msg)
	if refresh, ok := msg.(view.Refresh); !ok || !refresh.Visible {
		return nil
	}
	v.list.Grid = testlist.FitsGrid(s.Suite)
	return v.list.Show(s, s.Own)
}

// Keys implements view.View.
func (v *View) Keys(s view.State) []view.Binding {
	own := slices.Concat(v.settings.keys(s), v.list.Keys(s), v.progress.keys(s), v.curve.Keys(s))
	seeds := v.seeds.keys(s, v.progress.byEvaluations)
	if len(s.Snap.Branches) > 1 || v.seeds.shown {
		return append(seeds, own...)
	}
	return append(own, seeds...)
}

// Figures implements view.Illustrator.
func (v *View) Figures(s view.State) view.Figures {
	slides := map[string]chart.Slide{"progress": v.progress.slide(s), "curve": v.curve.Slide(s, s.Own)}
	if v.list.Grid {
		slides["grid"] = testlist.GridSlide(s.Suite, s.Own.Order)
	}
	if v.seeds.beans != nil {
		slides["seeds"] = chart.Slide{Figure: v.seeds.beans, Title: v.seeds.title(), X: s.Metric()}
	}
	return view.Figures{Slides: slides}
}

// places says where each pane goes. Those that do not fit are empty.
type places struct{ progress, order, curve, settings, log, seeds view.Rect }

func (v *View) place(s view.State, r view.Rect) (at places) {
	gridHeight := len(s.Suite.Tests) + 3
	settingsHeight := len(settingsOf(s)) + len(s.Snap.Gauges) + 6
	switch {
	case v.list.Grid && r.H-gridHeight >= 14:
		if r.H-gridHeight >= len(s.Suite.Tests)+settingsHeight {
			gridHeight += len(s.Suite.Tests) // the rows are spaced out
		}
		top, bottom := r.SplitY(gridHeight)
		at.order, at.curve = top.SplitX(gridWidth(s, r.W))
		at.settings, at.progress = bottom.SplitX(min(max(r.W/4, 30), 48))
	case v.list.Grid:
		left, right := r.SplitX(gridWidth(s, r.W))
		at.order, at.settings = left.SplitY(min(gridHeight, r.H-5))
		at.curve, at.progress = right.SplitY(r.H / 2)
	case r.W < 110:
		top, bottom := r.SplitY((r.H + 2) / 2)
		at.progress, at.settings = top.SplitX(r.W - min(28, r.W/2))
		at.curve, at.order = bottom.SplitX(min(r.W-48, r.W*2/5))
	default:
		var left, bottom view.Rect
		left, at.order = r.SplitX(r.W - min(max(r.W*2/5, 50), 68))
		at.progress, bottom = left.SplitY(r.H - max(min(settingsHeight, r.H/2-1), r.H*2/5))
		at.curve, at.settings = bottom.SplitX(left.W - min(max(left.W*2/5, 30), 48))
	}
	if at.settings.H >= settingsHeight+4 {
		at.settings, at.log = at.settings.SplitY(settingsHeight - 1)
	}
	switch {
	case !v.seeds.shown:
	case r.W < 110 || v.list.Grid:
		at = places{}
		at.progress, at.seeds = r.SplitY(r.H / 2)
	default:
		at.seeds, at.order = at.order.SplitY(min(at.order.H, 4*len(s.Snap.Branches)+6))
	}
	return at
}

// gridWidth gives each requirement up to four cells, as far as half of the width allows.
func gridWidth(s view.State, width int) int {
	const otherColumns = 19
	fixed, requirements := otherColumns+min(max(s.LongestName, 4), 16), len(s.Suite.Requirements)
	cell := min(max((width/2-fixed)/requirements, 1), 4)
	return min(fixed+cell*requirements, width*3/5)
}

// changes lists what the person has done or, at first, what they might try.
func changes(s view.State, a view.Area) []string {
	if len(s.Snap.Log) > 0 {
		return widget.Log(s, a.W)
	}
	key := theme.Key.Paint
	return []string{
		theme.Faint.Paint("None yet. Try:"), key("a") + "  another algorithm", key("t") + "  pin a test to the top",
		key("F") + "  fork, to compare two settings", key("N") + "  go a step back", key("3") + "  look inside the algorithm",
	}
}

// Panes implements view.View.
func (v *View) Panes(s view.State, r view.Rect) []view.Pane {
	at := v.place(s, r)
	list := v.list.Pane(s, at.order, "Best order of this run")
	if v.list.Grid {
		list.About = "A row for each test and a column for each " + s.Suite.Noun() + ": ● covers it first, ○ again."
	}
	panes := []view.Pane{v.progress.pane(s, at.progress), list, v.curve.Pane(s, at.curve, s.Own),
		v.settings.pane(s, at.settings)}
	if v.seeds.shown {
		panes = append(panes, v.seeds.pane(at.seeds))
	}
	if at.log.H > 0 {
		panes = append(panes, view.Pane{Name: "changes", Rect: at.log, Title: "Changes", Note: "u undoes",
			Draw: func(a view.Area) []string { return changes(s, a) }})
	}
	return panes
}
