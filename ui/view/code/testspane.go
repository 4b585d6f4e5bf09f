package code

import (
	"context"
	"regexp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// testID splits the id of a Go or pytest test into its folders, its package or file, and its own name.
var testID = regexp.MustCompile(`^(.*/)?([^/]*\.py::)(.*)$|^(.*?/)??([^/]*\.)((?:Test|Example|Fuzz).*)$`)

// fitTest names a test in at most width cells. It leaves out the folders, and then the package or file
// if need be, since the code beside it mostly makes those plain. Last it cuts the name's end.
func fitTest(id string, width int) string {
	name := theme.Safe(testID.ReplaceAllString(id, "$2$3$5$6"))
	if theme.Width(name) > width {
		return fitOwnName(id, width)
	}
	return name
}

// fitOwnName is fitTest with no package or file, whatever the width.
func fitOwnName(id string, width int) string {
	name := theme.Safe(testID.ReplaceAllString(id, "$3$6"))
	if strings.ContainsAny(name, "/[") { // subtests and parameters differ at the end
		return theme.Name(name, width)
	}
	return ansi.Truncate(name, width, "…")
}

// spellPlace names a place in at most width cells.
func spellPlace(place model.Place, width int) string {
	if place.Path == "." {
		return "all code"
	}
	return theme.Name(place.String(), width)
}

func (v *View) testsPane(s view.State, r view.Rect) view.Pane {
	pane := view.Pane{
		Name:  testsPane,
		Rect:  r,
		Title: "Tests",
		About: "The tests that cover the selection, in running order, and how much of it each is the first to reach.",
		Draw:  widget.Text(""),
	}
	back := view.Binding{Keys: "esc left h", Label: "esc", Hint: "back", Help: "back to the code"}
	back.Do = view.Send(view.Focus(treePane))
	if v.inSource {
		back.Do = view.Send(view.Focus(sourcePane))
	}
	toTree := view.Binding{Keys: "tab", Help: "go to the tree", Do: func(int) view.Command { return v.leaveSource() }}
	pane.Keys = []view.Binding{back, toTree}
	d := v.detail()
	if d == nil {
		return pane
	}
	pane.Title = "Tests of " + spellPlace(d.place, max(20, r.W-28))
	if d.totals.count == 0 && len(d.tests) > 0 {
		pane.Title = "Tests that use the change in " + theme.Name(d.place.Path, max(20, r.W-48))
	}
	if len(d.tests) == 0 {
		pane.Draw = widget.Text("No test is known to run this.")
		return pane
	}
	pane.Note = theme.Plural(len(d.tests), "test")
	pane.Keys = slices.Concat(v.testKeys(d), pane.Keys, v.weightKeys(s), v.tests.Keys())
	pane.Resize = func(_, height int) { v.tests.Resize(len(d.tests), height-1) }
	pane.Draw = func(a view.Area) []string { return v.drawTests(s, d, a) }
	return pane
}

func (v *View) testKeys(d *detail) []view.Binding {
	test := d.tests[min(v.tests.Cursor, len(d.tests)-1)].test
	return []view.Binding{
		{Keys: "enter", Hint: "its code", Help: "show only the code that this test covers", Do: func(int) view.Command {
			return view.Batch{view.Select(test), v.showCoverage(test)}
		}},
		{Keys: "t", Hint: "list", Help: "go to this test in the Tests view", Do: func(int) view.Command {
			return view.Batch{v.listTests(d.place), view.Select(test)}
		}},
	}
}

func (v *View) testsKey() view.Binding {
	return view.Binding{
		Keys: "t", Hint: "tests", Help: "list the tests that cover this, to pin them",
		Do: func(int) view.Command { return v.listTests(v.selection()) },
	}
}

// listTests opens the Tests view on those that cover a place.
func (v *View) listTests(place model.Place) view.Command {
	show := func(coverers []coverer) view.Command {
		if len(coverers) == 0 {
			return view.Warn("No test covers " + place.String())
		}
		list := view.ListTests{Caption: "that cover " + spellPlace(place, 60)}
		for _, c := range coverers {
			list.Tests = append(list.Tests, c.test)
		}
		return view.Show{Title: "Tests", Msg: list}
	}
	overview := v.overview()
	if v.details.Has(subject{overview, place}) {
		return show(v.details.Value().tests)
	}
	return view.Go(func(context.Context) tea.Msg { return show(overview.testsOf(place)) })
}

func (v *View) drawTests(s view.State, d *detail, a view.Area) []string {
	const count = 7
	overview := d.overview
	position := len(theme.Count(len(overview.known.Order)))
	covered, why := 0, 0
	if a.W >= 60 {
		covered = count
	}
	if a.W >= 84 && (!s.Plan.Evidence.Empty() || !s.Plan.Pinned.Empty()) {
		why = len("  covers changed lines")
	}
	names := a.W - 1 - position - 2 - (timeWidth + 1) - covered - count - why
	cells := func(pointer, place, name, ends, covers, adds, reason string) string {
		return pointer + theme.Right(place, position) + "  " + theme.Fit(name, names) + theme.Right(ends, timeWidth+1) +
			view.If(covered > 0, theme.Right(covers, covered)) + theme.Right(adds, count) +
			view.If(why > 0, theme.Fit("  "+reason, why))
	}
	row := func(i int) string {
		c := d.tests[i]
		selected := a.Focused && i == v.tests.Cursor
		style := theme.Plain
		ends := overview.style(overview.ends[c.test]).Paint(overview.spell(overview.ends[c.test]))
		if c.adds == 0 && c.covers > 0 {
			style = theme.Faint
		}
		if overview.known.Cut != nil && overview.known.Cut[c.test] {
			ends = lostStyle.Paint("cut")
		}
		if selected {
			style = theme.Cursor
		}
		id := overview.suite.Tests[c.test].ID
		return cells(pointer(selected), theme.Faint.Paint(theme.Count(overview.known.Position[c.test]+1)),
			style.Paint(fitTest(id, names)), ends, view.If(c.covers > 0, theme.Faint.Paint(theme.Count(c.covers))),
			view.If(c.adds > 0, "+"+theme.Count(c.adds)), view.If(why > 0, theme.Safe(overview.known.Plan.Why(c.test))))
	}
	heading := theme.Faint.Paint(cells(" ", "#", "test", "ends", "covers", "first", "why"))
	return slices.Insert(v.tests.Draw(a.Part(0, 1, a.W, a.H), row, nil), 0, heading)
}
