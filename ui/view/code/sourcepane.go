package code

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// A sourceCursor is the person's place in a listing.
type sourceCursor struct {
	widget.List
	// path is that of the listing which the cursor is in.
	path string
	// anchor is the row at which a marked range of lines starts, or noAnchor.
	anchor int
	// wanted, if set, is a line to go to once its file is listed.
	wanted model.Place
	height int
}

const noAnchor = -1

// follow turns to a listing. In another file than before, it goes to the wanted line, or to the
// first that stands out, or to the first that a test covers.
func (c *sourceCursor) follow(l *listing, standsOut func(row) bool) {
	if l == nil {
		return
	}
	c.Resize(len(l.rows), c.height)
	path := l.tree.nodes[l.node].path
	if path == c.path && path != c.wanted.Path {
		return
	}
	c.path = path
	c.anchor = noAnchor
	start := -1
	if path == c.wanted.Path {
		start = slices.IndexFunc(l.rows, func(r row) bool { return r.place.Line >= c.wanted.Line })
		c.wanted = model.Place{}
	}
	if start < 0 && l.hasText {
		start = slices.IndexFunc(l.rows, standsOut)
	}
	if start < 0 {
		start = slices.IndexFunc(l.rows, func(r row) bool { return len(r.requirements) > 0 })
	}
	c.jump(start)
}

// jump goes to a row, and shows a few rows above it.
func (c *sourceCursor) jump(row int) {
	const context = 3
	c.GoTo(row)
	c.Top = max(0, c.Cursor-min(context, c.height/2))
}

// marked returns the first and last of the marked rows, which are the cursor's if there is no anchor.
func (c *sourceCursor) marked(l *listing) (first, last int) {
	cursor := min(c.Cursor, len(l.rows)-1)
	if c.anchor == noAnchor {
		return cursor, cursor
	}
	anchor := min(c.anchor, len(l.rows)-1)
	return min(anchor, cursor), max(anchor, cursor)
}

// place returns the marked lines.
func (c *sourceCursor) place(l *listing) model.Place {
	first, last := c.marked(l)
	place := l.rows[first].place
	place.EndLine = max(place.EndLine, l.rows[last].place.EndLine)
	return place
}

// standsOut reports whether a row is what the person is most likely to look for: one that the chosen test
// covers, or else one that has changed.
func (v *View) standsOut(r row) bool {
	if v.outline.test != noTest {
		return slices.ContainsFunc(r.requirements, func(requirement int32) bool { return v.outline.covered[requirement] })
	}
	return v.hasChanged(r)
}

func (v *View) hasChanged(r row) bool {
	if r.edited {
		return true
	}
	if r.number == 0 {
		return slices.ContainsFunc(r.requirements, v.overview().known.Plan.Changed)
	}
	for _, change := range v.overview().known.Plan.Evidence.Lines {
		if change.Place().Holds(r.place) {
			return true
		}
	}
	return false
}

func (v *View) sourcePane(s view.State, r view.Rect) view.Pane {
	pane := view.Pane{Name: sourcePane, Rect: r, Title: "Source", Draw: widget.Text("")}
	pane.Keys = append(v.weightKeys(s), v.backKey())
	l := v.listing()
	if l == nil {
		return pane
	}
	node := l.tree.nodes[l.node]
	pane.Title = theme.Name(node.path, max(20, r.W-30))
	pane.About = "When each line is first reached, by which test, and how many more tests cover it."
	switch {
	case node.folder:
		pane.Title = "Reached last" + view.If(l.node != root, " in "+pane.Title)
		pane.About = "The code in this folder that waits longest for a test."
	case !l.hasText:
		pane.Note = "no source"
	}
	if len(l.rows) == 0 {
		pane.Draw = widget.Text("No test covers anything here.")
		return pane
	}
	pane.Keys = v.withSelection(true, slices.Concat(v.weightKeys(s), v.sourceKeys(l), v.source.Keys()))
	pane.Resize = func(_, height int) {
		v.source.height = height
		v.source.Resize(len(l.rows), height)
	}
	pane.Draw = func(a view.Area) []string { return v.drawSource(s, l, a) }
	return pane
}

func (v *View) backKey() view.Binding {
	return view.Binding{Keys: "esc left h", Label: "esc", Hint: "back", Help: "back to the tree", Do: func(int) view.Command {
		if v.source.anchor == noAnchor {
			return v.leaveSource()
		}
		v.source.anchor = noAnchor
		return nil
	}}
}

func (v *View) sourceKeys(l *listing) []view.Binding {
	c := &v.source
	toTests := view.Binding{Keys: "tab", Help: "go to the pane of tests", Do: view.Send(view.Focus(testsPane))}
	if l.tree.nodes[l.node].folder {
		open := view.Binding{Keys: "enter right l", Label: "enter", Hint: "open", Help: "open the file at these lines"}
		open.Do = func(int) view.Command {
			c.wanted = c.place(l)
			v.outline.reveal(l.tree.byPath[c.wanted.Path])
			return nil
		}
		return []view.Binding{open, v.backKey(), v.testsKey(), toTests}
	}
	listTests := v.testsKey()
	listTests.Keys, listTests.Label = "enter t", "enter"
	return []view.Binding{
		listTests,
		v.backKey(),
		{Keys: "v", Hint: "mark lines", Help: "start marking lines, to weigh them together", Do: func(int) view.Command {
			if c.anchor == noAnchor {
				c.anchor = c.Cursor
			} else {
				c.anchor = noAnchor
			}
			return nil
		}},
		{
			Keys: "K J", Label: "K/J", Help: "go to the previous or the next change, or line of the chosen test",
			Do: func(key int) view.Command {
				startsRun := func(i int) bool { return v.standsOut(l.rows[i]) && (i == 0 || !v.standsOut(l.rows[i-1])) }
				c.jump(nextWhere(c.Cursor, view.Sign(key), len(l.rows), startsRun))
				return nil
			},
		},
		toTests,
	}
}

// sourceWidths are the widths of the parts of a row. Those that there is no room or no need for are zero.
type sourceWidths struct{ number, weight, label, text, tests int }

// timeWidth is the room for the time at which a row is reached.
const timeWidth = 6

func (v *View) sourceWidths(s view.State, l *listing, width int) (w sourceWidths) {
	place := l.tree.nodes[l.node].place()
	for other := range s.Plan.Pins.Weights {
		if other.Line > 0 && place.Holds(other) {
			w.weight = len("x1000 ")
		}
	}
	if l.hasText {
		w.number = len(fmt.Sprint(len(l.rows))) + 1
	}
	const pointerAndMark, bar = 2, 3
	w.text = width - pointerAndMark - w.number - timeWidth - w.weight - bar
	const leastText, leastTests, mostTests = 36, 18, 44
	switch {
	case !l.hasText:
		longest := 0
		for _, r := range l.rows[min(v.source.Top, len(l.rows)):min(len(l.rows), v.source.Top+v.source.height)] {
			longest = max(longest, len(l.label(r)))
		}
		w.label = min(max(longest, len("lines 1000-1000")), w.text*2/3)
		w.text -= w.label
		w.tests = w.text
		if l.rows[0].text != "" && w.text >= leastText+leastTests/2 {
			w.tests = min(w.text*2/5, mostTests)
		}
	case w.text >= leastText+leastTests:
		w.tests = min(max(leastTests, w.text*3/10), mostTests)
	}
	w.text -= w.tests
	return w
}

// label names a row that has no text.
func (l *listing) label(r row) string {
	node := l.tree.nodes[l.node]
	switch {
	case node.folder && r.place.Path == ".", !node.folder && r.place.Line == 0:
		return l.tree.suite.Requirements[r.requirements[0]].Name
	case node.folder:
		return strings.TrimPrefix(r.place.String(), node.path+"/")
	case r.place.Line == r.place.EndLine:
		return fmt.Sprintf("line %d", r.place.Line)
	}
	return fmt.Sprintf("lines %d–%d", r.place.Line, r.place.EndLine)
}

func (v *View) drawSource(s view.State, l *listing, a view.Area) []string {
	c := &v.source
	widths := v.sourceWidths(s, l, a.W)
	first, last := c.marked(l)
	row := func(i int) string {
		selected := v.inSource && i >= first && i <= last
		return pointer(selected) + v.gutter(s, l.rows[i], widths, selected) + v.body(l, i, widths, selected)
	}
	return c.Draw(a, row, func(int, tea.MouseButton) view.Command { return v.enterSource() })
}

// gutter draws what precedes a row's text: its number, a mark of change, when it is reached, and its weight.
func (v *View) gutter(s view.State, r row, widths sourceWidths, selected bool) string {
	overview := v.overview()
	number, mark, time, bar := theme.Faint, " ", "", theme.Faint.Paint("│")
	if selected {
		number = theme.Key
	}
	if v.hasChanged(r) {
		mark = changedStyle.Paint("●")
	}
	if len(r.requirements) > 0 {
		earliest := overview.earliest(r.requirements)
		style := overview.style(overview.when(earliest))
		time = overview.spell(overview.when(earliest))
		if overview.lost != nil && overview.lost[earliest] {
			style, time = lostStyle, "lost"
		}
		if v.outline.test != noTest && !v.standsOut(r) {
			style = theme.Faint
		}
		time, bar = style.Paint(time), style.Paint("┃")
	}
	weight := ""
	given, from := s.Plan.Pins.Weights.Of(r.place)
	if from.Line > 0 {
		weight = theme.Pin.Paint(spellWeight(given))
	}
	return number.Paint(theme.Right(view.If(r.number > 0, fmt.Sprint(r.number))+" ", widths.number)) + mark +
		theme.Right(time, timeWidth) + theme.Right(weight, widths.weight) + " " + bar + " "
}

// body draws a row's text, and the tests that cover it.
func (v *View) body(l *listing, i int, widths sourceWidths, selected bool) string {
	r := l.rows[i]
	style := theme.Plain
	switch {
	case selected:
		style = theme.Bold
	case len(r.requirements) == 0 || v.outline.test != noTest && !v.standsOut(r):
		style = theme.Faint
	}
	if len(r.requirements) == 0 {
		return style.Paint(theme.Fit(theme.Safe(r.text), widths.text+widths.tests))
	}
	text := style.Paint(theme.Fit(theme.Safe(r.text), widths.text))
	if !l.hasText {
		text = style.Paint(theme.Fit(theme.Name(l.label(r), widths.label), widths.label))
		if widths.text > 0 {
			text += theme.Faint.Paint(theme.Fit("  "+theme.Safe(r.text), widths.text))
		}
	}
	if widths.tests <= 1 {
		return text
	}

	// A line that has the same tests as the one above only points up to it.
	overview := v.overview()
	earliest := overview.earliest(r.requirements)
	if l.hasText && i > v.source.Top && len(l.rows[i-1].requirements) > 0 && !selected {
		above := overview.earliest(l.rows[i-1].requirements)
		if overview.first[above] == overview.first[earliest] && overview.coverers[above] == overview.coverers[earliest] {
			return text + theme.Faint.Paint(" ┊")
		}
	}
	if overview.first[earliest] == noTest {
		return text
	}
	if l.hasText && !selected {
		style = theme.Faint
	}
	more := view.If(overview.coverers[earliest] > 1, " +"+theme.Count(overview.coverers[earliest]-1))
	name := fitOwnName(overview.suite.Tests[overview.first[earliest]].ID, widths.tests-1-len(more))
	return text + " " + style.Paint(name) + theme.Faint.Paint(more)
}
