// Package tests is view 2: every test in the best order known, why each is where it is, and the pins and weights.
package tests

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/chart"
	"frontload/ui/view"
	"frontload/ui/widget"
	"frontload/ui/widget/testlist"
)

// A View is the Tests view.
type View struct {
	list   testlist.List
	curve  widget.Curve
	detail detail
	pins   pins
	// own shows this run's order in place of the best known.
	own bool
}

// New returns the view as it starts.
func New() *View { return &View{} }

// Update implements view.View.
func (v *View) Update(s view.State, msg tea.Msg) view.Command {
	switch msg := msg.(type) {
	case view.ListTests:
		v.list.Only(s, msg)
		return view.Focus("order")
	case view.Refresh:
		if !msg.Visible {
			return nil
		}
		order := s.Known
		if v.own {
			order = s.Own
		}
		v.pins.refresh(s)
		show := v.list.Show(s, order)
		return view.Batch{show, v.detail.refresh(s, order.Listing, v.list.Cursor(s))}
	}
	return nil
}

// Keys implements view.View.
func (v *View) Keys(s view.State) []view.Binding {
	return slices.Concat(v.list.Keys(s), []view.Binding{
		{Keys: "enter", Hint: "code", Help: "show the code that the test covers",
			Do: view.Send(view.Show{Title: "Code", Msg: view.ShowCoverage{Test: v.list.Cursor(s)}})},
		{Keys: "P", Hint: "pins", Help: "go to the pins and weights", Do: view.Send(view.Focus("pins"))},
		{Keys: "left right h l", Label: "←/→", Hint: "sort", Help: "sort by another column",
			Do: func(key int) view.Command { return view.Tell("Sorted by " + v.list.SortBy(view.Sign(key))) }},
		{Keys: "R", Help: "reverse the sort", Do: func(int) view.Command { return view.Tell("Sorted by " + v.list.SortBy(0)) }},
		{Keys: "v", Help: "the best order known, or this run's", Do: func(int) view.Command {
			v.own = !v.own
			return nil
		}},
	}, v.curve.Keys(s))
}

// Figures implements view.Illustrator.
func (v *View) Figures(s view.State) view.Figures {
	return view.Figures{Slides: map[string]chart.Slide{"curve": v.curve.Slide(s, v.list.Order())}}
}

// Panes implements view.View.
func (v *View) Panes(s view.State, r view.Rect) []view.Pane {
	const leastCurve = 10
	title := "Best order known: what w writes"
	if v.own {
		title = "Best order of this run"
	}
	// The list takes what its names and a bar need, and at least half.
	wanted := max(min(min(s.LongestName, 54)+72, r.W*2/3), r.W/2)
	list, side := r.SplitX(max(min(wanted, r.W-32), 38))
	var about, curve, pins view.Rect
	pinsHeight := min(max(v.pins.height(), 5), r.H/3)
	switch {
	case len(s.Suite.Tests)+3+leastCurve <= r.H: // a short list leaves room under it
		list, curve = list.SplitY(len(s.Suite.Tests) + 3)
		about, pins = side.SplitY(r.H - max(pinsHeight, r.H/3))
	case r.H >= 28:
		about, curve = side.SplitY(r.H * 2 / 5)
		curve, pins = curve.SplitY(curve.H - pinsHeight)
	case s.Plan.Limit.None():
		about, pins = side.SplitY(r.H - pinsHeight)
	default: // the curve takes the place of the pins while there is a cut
		about, curve = side.SplitY(r.H / 2)
	}
	order := v.list.Order()
	return []view.Pane{
		v.list.Pane(s, list, title), v.detail.pane(s, about, order, v.list.Cursor(s)),
		v.curve.Pane(s, curve, order), v.pins.pane(s, pins),
	}
}
