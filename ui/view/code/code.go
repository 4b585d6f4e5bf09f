// Package code is the explorer's view of the code under test: when the order reaches each folder, file and
// line, and how much each matters to a person.
//
// Whatever takes a pass over the suite is worked out in the background, in three steps:
//
//	the best order known ──▶ overview ──▶ listing (the selected file's lines)
//	                               └────▶ detail  (the selection's tests and curve)
package code

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/model"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// The panes' names.
const (
	treePane   = "tree"
	sourcePane = "source"
	testsPane  = "tests"
	curvePane  = "curve"
)

// View is the Code view.
type View struct {
	comparison comparison
	overviews  view.Memo[comparison, *overview]
	files      view.Memo[fileKey, *listing]
	folders    view.Memo[folderKey, *listing]
	details    view.Memo[subject, *detail]

	outline outline
	source  sourceCursor
	tests   widget.List
	// inSource says that the person is in the source pane, so that the selection is lines and not a file.
	inSource bool

	visible bool
	// visits counts the times that the view has come into sight. Files may have been edited in between.
	visits int
}

// A fileKey and a folderKey hold all that a listing depends on.
type (
	fileKey struct {
		tree   *tree
		node   int32
		visits int
	}
	folderKey struct {
		fileKey
		reach *reach
	}
)

// New returns the view.
func New() *View { return &View{outline: newOutline(), source: sourceCursor{anchor: noAnchor}} }

// Update implements view.View.
func (v *View) Update(s view.State, msg tea.Msg) view.Command {
	switch msg := msg.(type) {
	case view.ShowCoverage:
		return v.showCoverage(msg.Test)
	case view.Refresh:
		if s.Known != v.comparison.now {
			v.comparison = v.comparison.next(s.Known)
		}
		if msg.Visible && !v.visible {
			v.visits++
		}
		v.visible = msg.Visible
		if v.visible && s.Plan.HasCoverage() {
			return v.catchUp(s)
		}
	}
	return nil
}

// catchUp takes in what the background has worked out, and asks it for whatever is out of date.
func (v *View) catchUp(s view.State) view.Command {
	former, wanted := v.overview(), v.comparison
	overviewWork := v.overviews.Want(wanted, func(context.Context) *overview { return newOverview(wanted, former) })
	if former == nil {
		overviewWork = atOnceIfSmall(s, overviewWork)
	}
	latest := v.overview()
	if latest == nil {
		return overviewWork
	}
	v.outline.follow(latest, s.Plan.Pins.Weights)

	listingWork := v.wantListing(s, latest, v.outline.selected())
	v.source.follow(v.listing(), v.standsOut)

	of := subject{latest, v.selection()}
	return view.Batch{overviewWork, listingWork, v.details.Want(of, func(context.Context) *detail { return newDetail(of) })}
}

func (v *View) wantListing(s view.State, latest *overview, n int32) view.Command {
	key := fileKey{tree: latest.tree, node: n, visits: v.visits}
	if latest.nodes[n].folder {
		list := func(context.Context) *listing { return newFolderListing(latest.reach, n, s.Dir) }
		return v.folders.Want(folderKey{key, latest.reach}, list)
	}
	return atOnceIfSmall(s, v.files.Want(key, func(context.Context) *listing { return newFileListing(key.tree, n, s.Dir) }))
}

// atOnceIfSmall does a memo's work now if the suite is small enough for that to fit in a frame, so that
// the next key finds the tree or the file there. Otherwise it returns the work.
func atOnceIfSmall(s view.State, memoWork view.Command) view.Command {
	const mostTests, mostRequirements = 2000, 20_000
	work, ok := memoWork.(view.Work)
	if !ok || len(s.Suite.Tests) > mostTests || len(s.Suite.Requirements) > mostRequirements {
		return memoWork
	}
	work.Do(context.Background(), func(result tea.Msg) { result.(view.Result).Store() })
	return nil
}

func (v *View) overview() *overview { return v.overviews.Value() }

// ready reports whether there is a tree to draw.
func (v *View) ready() bool { return v.overview() != nil && v.outline.tree == v.overview().tree }

// listing returns the latest listing of the tree, or nil. For a moment it may be of the node selected before.
func (v *View) listing() *listing {
	l := v.files.Value()
	if v.outline.tree.nodes[v.outline.selected()].folder {
		l = v.folders.Value()
	}
	if l == nil || l.tree != v.outline.tree {
		return nil
	}
	return l
}

// detail returns the latest detail, or nil. For a moment it may be of what was selected before.
func (v *View) detail() *detail {
	d := v.details.Value()
	if d == nil || d.overview.tree != v.outline.tree {
		return nil
	}
	return d
}

// selection returns the folder, file or lines that the person has chosen.
func (v *View) selection() model.Place {
	l := v.listing()
	if v.inSource && l != nil && l.node == v.outline.selected() && len(l.rows) > 0 {
		return v.source.place(l)
	}
	return v.outline.tree.nodes[v.outline.selected()].place()
}

// Keys implements view.View.
func (v *View) Keys(s view.State) []view.Binding {
	if !v.ready() {
		return nil
	}
	return widget.BudgetKeys(s)
}

// Panes implements view.View.
func (v *View) Panes(s view.State, r view.Rect) []view.Pane {
	switch {
	case !s.Plan.HasCoverage():
		text := "These tests come with no coverage, so there is no code to show. Name a suite that has some."
		return []view.Pane{{Name: treePane, Rect: r, Title: "Code", Draw: widget.Text(text)}}
	case !v.ready():
		return []view.Pane{{Name: treePane, Rect: r, Title: "Code", Draw: widget.Text("Arranging the files…")}}
	}
	top, r := r.SplitY(2)
	rects := v.arrange(r, s.Dir != "")
	return []view.Pane{
		v.treePane(s, rects.tree),
		v.sourcePane(s, rects.source),
		v.testsPane(s, rects.tests),
		v.curvePane(s, rects.curve),
		{Name: "headline", Rect: top, Bare: true, Draw: func(a view.Area) []string { return v.headline(s, a.W) }},
	}
}

type arrangement struct{ tree, curve, source, tests view.Rect }

// arrange puts the tree over the curve, and the source over the tests. A narrow window has room for only
// the pair in use, and a wider one gives that pair the larger part.
func (v *View) arrange(r view.Rect, hasSources bool) (a arrangement) {
	const narrow, wide, low = 110, 180, 26
	var left, right view.Rect
	switch {
	case r.W < narrow && v.inSource:
		right = r
	case r.W < narrow:
		left = r
	case r.W >= wide && hasSources:
		left, right = r.SplitX(r.W * 9 / 20)
	case v.inSource && hasSources:
		left, right = r.SplitX(r.W * 8 / 25)
	default:
		left, right = r.SplitX(r.W * 14 / 25)
	}
	lower := min(18, r.H/3)
	a.source, a.tests = right.SplitY(r.H - lower)

	// The curve takes what a small tree leaves, so that nothing is empty. Folding does not move it.
	const frame, leastCurve = 3, 8
	treeHeight := len(v.outline.tree.nodes) + frame
	if v.outline.filtered() {
		treeHeight = len(v.outline.rows) + frame
	}
	if r.H >= low || r.H-treeHeight >= leastCurve {
		treeHeight = min(max(treeHeight, r.H/4), r.H-lower)
	} else {
		treeHeight = r.H
	}
	a.tree, a.curve = left.SplitY(treeHeight)
	return a
}

// withSelection makes keys note, before they act, whether the person is in the source pane.
// The explorer moves the focus without telling the view.
func (v *View) withSelection(inSource bool, keys []view.Binding) []view.Binding {
	for i, binding := range keys {
		keys[i].Do = func(key int) view.Command {
			v.inSource = inSource
			return binding.Do(key)
		}
	}
	return keys
}

// showCoverage narrows the tree to what a test covers, and has the source start at the first such line.
func (v *View) showCoverage(test int32) view.Command {
	v.outline.showCoverage(test)
	v.source.path = ""
	return v.leaveSource()
}

func (v *View) enterSource() view.Command {
	v.inSource = true
	return view.Focus(sourcePane)
}

func (v *View) leaveSource() view.Command {
	v.inSource = false
	v.source.anchor = noAnchor
	return view.Focus(treePane)
}
