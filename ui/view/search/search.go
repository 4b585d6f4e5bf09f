// Package search is view 1: the live search's progress, its best order and its settings.
package search

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/chart"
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
}

// New returns the view as it starts.
func New() *View {
	return &View{list: testlist.List{Brief: true}, settings: settings{list: widget.List{Cursor: 1}}}
}

// Update implements view.View.
func (v *View) Update(s view.State, msg tea.Msg) view.Command {
	if msg != (view.Refresh{Visible: true}) {
		return nil
	}
	v.list.Grid = testlist.FitsGrid(s.Suite)
	return v.list.Show(s, s.Own)
}

// Keys implements view.View.
func (v *View) Keys(s view.State) []view.Binding {
	const firstListKeys = 3
	list := v.list.Keys(s)
	return slices.Concat(v.settings.keys(s), list[:firstListKeys], v.curve.Keys(s), list[firstListKeys:], v.progress.keys(s))
}

// Figures implements view.Illustrator.
func (v *View) Figures(s view.State) view.Figures {
	return view.Figures{Slides: map[string]chart.Slide{"progress": v.progress.slide(s), "curve": v.curve.Slide(s, s.Own)}}
}

// Panes implements view.View.
func (v *View) Panes(s view.State, r view.Rect) []view.Pane {
	var progress, order, curve, settings, log view.Rect
	settingsHeight := len(settingsOf(s)) + len(s.Snap.Gauges) + 6
	switch {
	case v.list.Grid:
		left, right := r.SplitX(max(min(r.W*9/20, 90), min(r.W*3/5, 20+len(s.Suite.Requirements)+min(s.LongestName, 16))))
		order, settings = left.SplitY(min(len(s.Suite.Tests)+3, r.H-5))
		curve, progress = right.SplitY(r.H / 2)
		if settings.H > settingsHeight+4 {
			settings, log = settings.SplitY(settingsHeight)
		}
	case r.W < 110:
		top, bottom := r.SplitY((r.H + 2) / 2)
		progress, settings = top.SplitX(r.W - min(28, r.W/2))
		curve, order = bottom.SplitX(min(r.W-48, r.W*2/5))
	default:
		var left, bottom view.Rect
		left, order = r.SplitX(r.W - min(max(r.W*2/5, 50), 68))
		progress, bottom = left.SplitY(r.H - max(min(settingsHeight, r.H/2-1), r.H*2/5))
		curve, settings = bottom.SplitX(left.W - min(max(left.W*2/5, 30), 48))
		if settings.H > settingsHeight+2 {
			settings, log = settings.SplitY(settingsHeight - 1)
		}
	}
	list := v.list.Pane(s, order, "Best order of this run")
	if v.list.Grid {
		list.About = "A row for each test and a column for each " + s.Suite.Noun() + ": ● covers it first, ○ again."
	}
	panes := []view.Pane{v.progress.pane(s, progress), list, v.curve.Pane(s, curve, s.Own), v.settings.pane(s, settings)}
	if log.H > 0 {
		panes = append(panes, view.Pane{Name: "changes", Rect: log, Title: "Changes", Note: "u undoes",
			Draw: func(a view.Area) []string { return widget.Log(s, a.W) }})
	}
	return panes
}
