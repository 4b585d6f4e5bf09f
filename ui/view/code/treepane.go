package code

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
)

func (v *View) treePane(s view.State, r view.Rect) view.Pane {
	o := &v.outline
	pane := view.Pane{
		Name:  treePane,
		Rect:  r,
		Title: "Code",
		About: "When the order first reaches each folder and file: over time, and on average.",
		Keys:  v.withSelection(false, slices.Concat(v.weightKeys(s), v.treeKeys(), o.Keys())),
		Resize: func(_, height int) {
			o.height = height - 1
			o.Resize(len(o.rows), o.height)
		},
		Draw: func(a view.Area) []string { return v.drawTree(s, a) },
	}
	if o.test != noTest {
		pane.Title = "Code that " + fitTest(o.tree.suite.Tests[o.test].ID, max(20, r.W-40)) + " covers"
	}
	if o.query != "" {
		pane.Title += " matching " + theme.Name(o.query, 20)
	}
	overview := v.overview()
	switch {
	case o.filtered():
		pane.Note = "esc shows all"
	case overview.lost != nil:
		pane.Note = "cut at " + theme.Plural(len(overview.known.Kept), "test")
	case overview.totals[root].changed > 0:
		pane.Note = "● changed"
	}
	return pane
}

func (v *View) treeKeys() []view.Binding {
	o := &v.outline
	return []view.Binding{
		{Keys: "enter", Hint: "open", Help: "open the file, or fold or unfold the folder", Do: func(int) view.Command {
			return v.openSelected()
		}},
		{Keys: "left right h l", Label: "←/→", Help: "fold; unfold or open", Do: func(key int) view.Command {
			if view.Sign(key) < 0 {
				return v.fold()
			}
			return v.unfold()
		}},
		v.testsKey(),
		{Keys: "tab", Help: "go to the pane on the right", Do: func(int) view.Command { return v.enterSource() }},
		{Keys: "/", Hint: "find", Help: "find files by their path", Do: func(int) view.Command { return v.askQuery() }},
		{
			Keys: "K J", Label: "K/J", Hint: view.If(v.overview().totals[root].changed > 0, "changes"),
			Help:    "go to the previous or the next changed file",
			Refusal: view.If(v.overview().totals[root].changed == 0, "No file is known to have changed"),
			Do:      func(key int) view.Command { return v.goToChangedFile(view.Sign(key)) },
		},
		{Keys: "esc", Hint: view.If(o.filtered(), "all"), Help: "show all the code again", Do: func(int) view.Command {
			selected := o.selected()
			o.clearFilters()
			o.reveal(selected)
			return nil
		}},
	}
}

func (v *View) openSelected() view.Command {
	o := &v.outline
	n := o.selected()
	if !o.tree.nodes[n].folder {
		return v.enterSource()
	}
	o.setOpen(n, !o.isOpen(n))
	return nil
}

// fold folds the selected folder or, if there is nothing to fold, goes to the folder above.
func (v *View) fold() view.Command {
	o := &v.outline
	n := o.selected()
	switch {
	case n == root:
	case o.tree.nodes[n].folder && o.isOpen(n) && !o.filtered():
		o.setOpen(n, false)
	default:
		o.list(o.tree.nodes[n].parent)
	}
	return nil
}

// unfold unfolds the selected folder or, if there is nothing to unfold, goes to the pane on the right.
func (v *View) unfold() view.Command {
	o := &v.outline
	n := o.selected()
	if !o.tree.nodes[n].folder || o.isOpen(n) {
		return v.enterSource()
	}
	o.setOpen(n, true)
	return nil
}

func (v *View) askQuery() view.Command {
	ask := view.Ask{Label: "Find files", Text: v.outline.query}
	ask.Typed = func(text string) view.Command {
		v.outline.find(strings.TrimSpace(text))
		return nil
	}
	ask.Done = ask.Typed
	ask.Cancel = func() view.Command { return ask.Typed("") }
	return ask
}

func (v *View) goToChangedFile(step int) view.Command {
	s := v.overview()
	n := nextWhere(int(v.outline.selected()), step, len(s.nodes), func(n int) bool {
		return !s.nodes[n].folder && s.totals[n].changed > 0
	})
	v.outline.reveal(int32(n))
	return nil
}

// nextWhere steps from an index, round the ends of n, to the next that is wanted. With none it returns from.
func nextWhere(from, step, n int, wanted func(i int) bool) int {
	for distance := 1; distance < n; distance++ {
		i := view.Cycle(from+distance*step, n)
		if wanted(i) {
			return i
		}
	}
	return from
}

// A column is a part of the tree's rows, to the right of the names.
type column struct {
	heading string
	width   int
	cell    func(n int32) string
}

// columns returns those that fit in a width, and the width that they leave for the names.
func (v *View) columns(s view.State, width int) (columns []column, names int) {
	overview := v.overview()
	size := column{overview.suite.Noun() + "s", 7, v.sizeCell}
	if len(size.heading) > size.width {
		size.heading = "size"
	}
	reached := column{"reached", 7, v.reachedCell}
	weight := column{"weight", 6, func(n int32) string { return v.weightCell(s, n) }}
	var shift, lost, spread column
	if overview.before != nil {
		shift = column{"moved", 6, v.shiftCell}
	}
	if overview.lost != nil {
		lost = column{"lost", 5, v.lostCell}
	}

	// The columns are given room in order of need, and the timeline takes what the longest names do not.
	const leastNames, leastTimeline = 19, 10
	names = width
	for _, c := range []*column{&reached, &weight, &lost, &size, &shift} {
		if c.width > 0 && names-c.width-1 >= leastNames {
			names -= c.width + 1
		} else {
			c.width = 0
		}
	}
	room := names - 2 - min(max(leastNames, v.widestName()), max(leastNames+2, names*9/20))
	if room >= leastTimeline {
		spread = column{" " + overview.ruler(room), room + 1, func(n int32) string {
			return " " + overview.sparkline(overview.histogramOf(n), room)
		}}
		names -= room + 2
	}
	columns = []column{size, spread, reached, shift, lost, weight}
	return slices.DeleteFunc(columns, func(c column) bool { return c.width == 0 }), names
}

// widestName returns the width that the widest name in the tree needs.
func (v *View) widestName() int { return v.outline.tree.widestName + len("> > *") }

func (v *View) drawTree(s view.State, a view.Area) []string {
	columns, names := v.columns(s, a.W)
	heading := strings.Repeat(" ", max(0, names))
	for _, c := range columns {
		heading += " " + theme.Right(c.heading, c.width)
	}
	o := &v.outline
	row := func(i int) string {
		line := v.nameCell(o.rows[i], i == o.Cursor, a.Focused, names)
		for _, c := range columns {
			line += " " + theme.Right(c.cell(o.rows[i]), c.width)
		}
		return line
	}
	was := o.Cursor
	lines := o.Draw(a.Part(0, 1, a.W, a.H), row, func(int, tea.MouseButton) view.Command {
		v.inSource = false
		if o.Cursor == was { // a second click opens
			return v.openSelected()
		}
		return nil
	})
	return slices.Insert(lines, 0, theme.Faint.Paint(ansi.Strip(heading)))
}

func (v *View) nameCell(n int32, selected, focused bool, width int) string {
	node, totals := v.outline.tree.nodes[n], v.overview().totals[n]
	indent := strings.Repeat(" ", min(indentWidth*max(0, node.depth-1), width/3))
	sign, style := "  ", theme.Plain
	switch {
	case n == root:
		sign, style = "", theme.Bold
	case node.folder && v.outline.isOpen(n):
		sign, style = "▾ ", theme.Bold
	case node.folder:
		sign, style = "▸ ", theme.Bold
	case totals.count == 0:
		style = theme.Faint
	}
	if selected && focused {
		style = theme.Cursor.With(theme.Bold)
	} else if selected {
		style = theme.Key
	}
	mark := view.If(totals.changed > 0, " "+changedStyle.Paint("●"))
	lead := pointer(selected) + indent + theme.Faint.Paint(sign)
	return theme.Fit(lead+style.Paint(theme.Name(node.name, width-theme.Width(lead+mark)))+mark, width)
}

// indentWidth is the cells by which a folder's contents are set in.
const indentWidth = 2

// pointer marks the selected row in one cell. widget.Pointer's arrow would read as a folded folder.
func pointer(selected bool) string {
	if selected {
		return theme.Key.Paint("▌")
	}
	return " "
}

func (v *View) sizeCell(n int32) string {
	size := v.overview().totals[n].count
	switch {
	case size == 0:
		return ""
	case v.outline.test != noTest:
		return theme.Count(v.outline.coveredIn[n])
	}
	return theme.Faint.Paint(theme.Count(size))
}

func (v *View) reachedCell(n int32) string {
	s := v.overview()
	if s.totals[n].count == 0 {
		return theme.Faint.Paint("never")
	}
	return s.style(s.totals[n].mean()).Paint(s.spell(s.totals[n].mean()))
}

// shiftCell says how the last change of weight has moved a node.
func (v *View) shiftCell(n int32) string {
	s := v.overview()
	amount, direction, _ := strings.Cut(compareTimes(s.totals[n].sum, s.before.totals[n].sum), " ")
	switch {
	case direction == "sooner":
		return theme.Green.Paint("◂ " + amount)
	case direction == "later" && strings.HasSuffix(amount, "%"):
		return theme.Faint.Paint(amount + " ▸")
	case direction == "later":
		return theme.Red.Paint(amount + " ▸")
	}
	return ""
}

func (v *View) lostCell(n int32) string {
	totals := v.overview().totals[n]
	if totals.lost == 0 {
		return ""
	}
	return lostStyle.Paint(theme.Percent(float64(totals.lost) / float64(totals.count)))
}

// weightCell shows a node's own weight brightly, one that it inherits faintly, and a dot for those inside it.
func (v *View) weightCell(s view.State, n int32) string {
	place := v.outline.tree.nodes[n].place()
	weights := s.Plan.Pins.Weights
	weight, from := weights.Of(place)
	inside := " "
	for other := range weights {
		if other != place && place.Holds(other) {
			inside = theme.Pin.Paint("•")
		}
	}
	switch from {
	case place:
		return theme.Pin.With(theme.Bold).Paint(spellWeight(weight)) + inside
	case model.Place{}:
		return inside
	}
	return theme.Faint.Paint(spellWeight(weight)) + inside
}

var (
	changedStyle = theme.Yellow.With(theme.Bold)
	lostStyle    = theme.Red
)
