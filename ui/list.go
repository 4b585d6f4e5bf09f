package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/live"
	"frontload/model"
	"frontload/ui/theme"
)

// A column is one fact about the test at a position of a listing.
type column struct {
	name  string
	width int
	cell  func(a *app, l *live.Listing, t int32) string
	// sorted returns the tests in the column's order. The caller does not change it.
	sorted func(a *app, l *live.Listing) model.Order
}

func inOrder(_ *app, l *live.Listing) model.Order { return l.Order }

func count(n int32) string {
	if n == 0 {
		return "·"
	}
	return theme.Count(n)
}

// The name takes the width that the others leave. The first briefColumns are the Search view's.
var columns = []column{
	{"#", 0, func(_ *app, l *live.Listing, t int32) string { return fmt.Sprint(l.Position[t] + 1) }, inOrder},
	{"test", 0, nil, func(a *app, _ *live.Listing) model.Order { return a.byName }},
	{"time", 7, func(a *app, _ *live.Listing, t int32) string {
		if a.Suite.Untimed {
			return "·"
		}
		return theme.Seconds(a.Suite.Tests[t].Seconds)
	}, func(a *app, _ *live.Listing) model.Order { return a.byTime }},
	{"new", 5, func(_ *app, l *live.Listing, t int32) string { return count(l.Gain(l.Position[t])) }, byGain},
	{"cum", 6, func(_ *app, l *live.Listing, t int32) string { return theme.Percent(l.Share(int(l.Position[t]) + 1)) }, inOrder},
	{"only", 6, func(a *app, _ *live.Listing, t int32) string { return count(a.only[t]) },
		func(a *app, _ *live.Listing) model.Order { return a.byOnly }},
	{"covers", 8, func(a *app, _ *live.Listing, t int32) string { return count(int32(len(a.Suite.Tests[t].Covers))) },
		func(a *app, _ *live.Listing) model.Order { return a.byCovers }},
	{"ends", 7, func(a *app, l *live.Listing, t int32) string {
		if !a.timed {
			return "·"
		}
		return theme.Seconds(l.Ends[l.Position[t]])
	}, inOrder},
}

const nameColumn, briefColumns = 1, 5

func byGain(_ *app, l *live.Listing) model.Order {
	var adding []int64
	rest := make(model.Order, 0, len(l.Order))
	for i, t := range l.Order {
		if gain := l.Gain(int32(i)); gain > 0 {
			adding = append(adding, -int64(gain)<<32|int64(i))
		} else {
			rest = append(rest, t)
		}
	}
	slices.Sort(adding)
	order := make(model.Order, 0, len(l.Order))
	for _, key := range adding {
		order = append(order, l.Order[uint32(key)])
	}
	return append(order, rest...)
}

// A testList is a window on the tests. The cursor, which all lists share, follows its test.
// Only the person scrolls: a cursor whose test has moved out of sight sticks to the nearer edge.
type testList struct {
	app     *app
	source  func() *live.Listing
	columns int
	shown   listState
	// all says that pins apply to every test that matches the filter.
	all       bool
	top, room int

	// rows is the tests as of drawn, which is what the person sees.
	rows  model.Order
	drawn listState
	// matches says which tests match the filter.
	matches []bool
}

type listState struct {
	listing  *live.Listing
	filter   string
	sort     int
	reversed bool
}

// refresh brings the rows up to date with the source, the filter and the sort.
func (l *testList) refresh() {
	if l.shown.listing = l.source(); l.shown == l.drawn {
		return
	}
	if l.shown.filter != l.drawn.filter {
		l.matches = l.matches[:0]
		wanted := strings.ToLower(l.shown.filter)
		for _, id := range l.app.lower {
			l.matches = append(l.matches, strings.Contains(id, wanted))
		}
	}
	l.drawn = l.shown
	l.rows = append(l.rows[:0], columns[l.shown.sort].sorted(l.app, l.shown.listing)...)
	if l.shown.filter != "" {
		l.rows = slices.DeleteFunc(l.rows, func(t int32) bool { return !l.matches[t] })
	}
	if l.shown.reversed {
		slices.Reverse(l.rows)
	}
}

func (l *testList) row() int { return slices.Index(l.rows, l.app.cursor) }

// goTo puts the cursor on a row and scrolls to it.
func (l *testList) goTo(row int) {
	if l.refresh(); len(l.rows) > 0 {
		row = min(max(row, 0), len(l.rows)-1)
		l.app.cursor, l.top = l.rows[row], min(max(l.top, row-l.room+1), row)
	}
}

func (l *testList) move(rows int) {
	l.refresh()
	if row := l.row(); row >= l.top && row < l.top+l.room {
		l.goTo(row + rows)
	} else {
		l.goTo(l.top)
	}
}

// filter shows the tests whose ids hold text. The cursor goes to the closest match.
func (l *testList) filter(text string) {
	l.shown.filter, l.all, l.top = text, false, 0
	if l.refresh(); text == "" {
		l.goTo(l.row())
		return
	}
	wanted := strings.ToLower(text)
	row := slices.IndexFunc(l.rows, func(t int32) bool { return l.app.lower[t] == wanted })
	if row < 0 {
		row = slices.IndexFunc(l.rows, func(t int32) bool { return strings.HasSuffix(l.app.lower[t], wanted) })
	}
	l.goTo(row)
}

func (l *testList) sortBy(column int) {
	l.shown.reversed = column == l.shown.sort && !l.shown.reversed
	l.shown.sort, l.top = column, 0
}

func (l *testList) keys() []binding {
	return append(l.pinKeys(),
		binding{keys: "up down k j", label: "↑/↓", help: "move the cursor", do: func(key int) { l.move(sign(key)) }},
		binding{keys: "pgup pgdown", label: "pgup/dn", help: "a page at a time", do: func(key int) { l.move(sign(key) * l.room) }},
		binding{keys: "home end", label: "home/end", help: "the first, the last test", do: func(key int) { l.goTo(key * len(l.app.lower)) }},
		binding{keys: "esc", help: "clear the filter", do: func(int) { l.app.held = nil; l.filter("") }},
	)
}

func (l *testList) find() {
	if l.shown.filter != "" {
		l.filter("")
	}
	p := l.app.ask("Find", "", func(string) {})
	p.typed, p.cancel = l.filter, func() { l.filter("") }
}

// caption adds the filter to a title.
func (l *testList) caption(title string) string {
	if l.refresh(); l.shown.filter == "" {
		return title
	}
	title = fmt.Sprintf("%s of %s", theme.Plural(len(l.rows), "match"), "“"+theme.Name(l.shown.filter, 20)+"”")
	if l.all {
		title += ", all selected"
	}
	return title
}

// widths returns the width of each column that fits in a line.
func (l *testList) widths(line int) []int {
	const marks, leastName = 3, 17
	widths := []int{len(fmt.Sprint(len(l.app.lower))), 0}
	line -= marks + widths[0]
	for i, c := range columns[2:l.columns] {
		if line-c.width < leastName && i+2 >= briefColumns {
			break
		}
		if c.name == "new" || c.name == "only" {
			c.width = max(c.width, len(theme.Count(len(l.app.Suite.Tests[l.app.byCovers[0]].Covers)))+1)
		}
		widths, line = append(widths, c.width), line-c.width
	}
	widths[nameColumn] = max(line, 0)
	return widths
}

func (l *testList) render(r rect) []string {
	l.refresh()
	a, widths := l.app, l.widths(r.w)
	l.room = max(1, r.h-1)
	l.top = max(0, min(l.top, len(l.rows)-l.room))
	window := slices.Clone(l.rows[l.top:min(l.top+l.room, len(l.rows))])
	if row := l.row(); row >= 0 && !slices.Contains(window, a.cursor) {
		window[max(0, cmp.Compare(row, l.top))*(len(window)-1)] = a.cursor
	}
	lines := []string{theme.Faint.Paint("   " + join(widths, func(i int) string {
		if i != l.shown.sort || i == 0 && !l.shown.reversed {
			return columns[i].name
		}
		return map[bool]string{false: "▾", true: "▴"}[l.shown.reversed] + columns[i].name
	}))}
	for _, t := range window {
		lines = append(lines, l.line(t, widths))
	}
	a.mouse(region{rect: r, wheel: func(step int) { l.top += 3 * step }, click: func(x, y int, button tea.MouseButton) {
		if y == 0 {
			l.sortBy(columnAt(widths, x-3))
		} else if y <= len(window) {
			if a.cursor = window[y-1]; x < 3 || button == tea.MouseButtonRight {
				a.togglePin(l.drawn.listing, []int32{a.cursor})
			}
		}
	}})
	return lines
}

func (l *testList) line(t int32, widths []int) string {
	a := l.app
	text := join(widths, func(i int) string {
		if i == nameColumn {
			return theme.Name(a.Suite.Tests[t].ID, widths[i]-1)
		}
		return columns[i].cell(a, l.drawn.listing, t)
	})
	at := " "
	switch {
	case t == a.cursor:
		at, text = theme.Key.Paint("▸"), theme.Cursor.Paint(text)
	case l.all:
		text = theme.Bold.Paint(text)
	case l.drawn.listing.Gain(l.drawn.listing.Position[t]) == 0:
		text = theme.Faint.Paint(text)
	}
	return at + a.pinMark(t) + a.urgencyMark(t) + text
}

// join lays cells out in columns: names to the left and numbers to the right.
func join(widths []int, cell func(column int) string) string {
	var line strings.Builder
	for i, width := range widths {
		if i == nameColumn {
			line.WriteString(theme.Fit(" "+cell(i), width))
		} else {
			line.WriteString(theme.Right(cell(i), width))
		}
	}
	return line.String()
}

func columnAt(widths []int, x int) int {
	for i, width := range widths {
		if x -= width; x < 0 {
			return i
		}
	}
	return len(widths) - 1
}
