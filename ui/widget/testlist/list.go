// Package testlist is the list of tests that the Search and Tests views share: its columns, finding, marks and pins.
package testlist

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/live"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// A List is a window on the tests of an order. The cursor, which all lists share, follows its test.
// Only the person scrolls: a cursor whose test has moved out of sight sticks to the nearer edge.
// Until the person moves it, it stays on the first row.
type List struct {
	// Brief leaves out all but the first columns, and Grid puts a cell for each requirement in their place.
	Brief, Grid bool

	facts  *view.Facts
	order  *view.Known
	filter filter
	sort   sorting
	// rows is the tests as they are listed, and listed what it was made from.
	rows   model.Order
	listed listing

	// top is the first row in sight, and room how many fit. A row takes rowHeight lines: more than one in a roomy grid.
	top, room, rowHeight int
	// all says that pins apply to every test that the filter matches. If not, they apply to any that are marked.
	all    bool
	marked map[int32]bool
	// held is the tests that are to run before the one chosen next.
	held []int32
}

type sorting struct {
	column   int
	reversed bool
}

type listing struct {
	order   *live.Listing
	matches *matches
	sort    sorting
}

// Show brings the list up to date with an order. Call it on each Refresh while the list is visible.
func (l *List) Show(s view.State, order *view.Known) view.Command {
	l.follow(s)
	l.order = order
	work := l.filter.refresh(s)
	wanted := listing{order.Listing, l.filter.matches(), l.sort}
	if wanted == l.listed {
		return work
	}
	refiltered := wanted.matches != l.listed.matches
	l.listed = wanted
	l.rows = append(l.rows[:0], columns[l.sort.column].sorted(s, order.Listing)...)
	if wanted.matches != nil {
		l.rows = slices.DeleteFunc(l.rows, func(t int32) bool { return !wanted.matches.tests[t] })
	}
	if l.sort.reversed {
		slices.Reverse(l.rows)
	}
	if !refiltered {
		return work
	}
	l.top, l.all = 0, false
	if wanted.matches != nil {
		s.Cursor = wanted.matches.closest
	}
	return view.Batch{work, l.goTo(l.row(s))}
}

// follow forgets what the list knew of another suite, whose tests had other numbers.
func (l *List) follow(s view.State) {
	if l.facts != s.Facts {
		*l = List{Brief: l.Brief, Grid: l.Grid, facts: s.Facts, sort: l.sort, room: l.room, filter: filter{text: l.filter.text}}
		l.filter.set(s, l.filter.text)
	}
}

// Order returns the order that is listed.
func (l *List) Order() *view.Known { return l.order }

// Cursor returns the test under the cursor.
func (l *List) Cursor(s view.State) int32 {
	switch {
	case s.Cursor >= 0:
		return s.Cursor
	case len(l.rows) > 0:
		return l.rows[min(l.top, len(l.rows)-1)]
	}
	return l.order.Order[0]
}

func (l *List) row(s view.State) int { return slices.Index(l.rows, l.Cursor(s)) }

// goTo puts the cursor on a row and scrolls to it.
func (l *List) goTo(row int) view.Command {
	if len(l.rows) == 0 {
		return nil
	}
	row = min(max(row, 0), len(l.rows)-1)
	l.scrollTo(row)
	return view.Select(l.rows[row])
}

func (l *List) scrollTo(row int) { l.top = min(max(l.top, row-max(l.room, 1)+1), row) }

func (l *List) move(s view.State, rows int) view.Command {
	row := l.row(s)
	if row < l.top || row >= l.top+l.room { // the cursor comes back to where the person is looking
		row = l.top
		if rows*rows == 1 {
			rows = 0
		}
	}
	return l.goTo(row + rows)
}

// SortBy sorts by the column some places to the right or, for zero, reverses the sort. It returns the column's name.
func (l *List) SortBy(step int) string {
	l.sortBy(view.Cycle(l.sort.column+step, len(columns)))
	return columns[l.sort.column].name
}

func (l *List) sortBy(column int) {
	l.sort = sorting{column, column == l.sort.column && !l.sort.reversed}
	l.top = 0
}

// Keys returns the keys that pin, find and move.
func (l *List) Keys(s view.State) []view.Binding {
	move := widget.MoveKeys(l.room, func(rows int) view.Command { return l.move(s, rows) })
	return slices.Concat(l.pinKeys(s), move, []view.Binding{
		{Keys: "esc", Help: "list all again, or else clear the marks", Do: func(int) view.Command {
			if l.filter.matches() == nil {
				l.marked = nil
			}
			l.held, l.filter = nil, filter{}
			return nil
		}},
	})
}

// Pane returns the list as a pane. A filter takes the place of its title.
func (l *List) Pane(s view.State, r view.Rect, title string) view.Pane {
	var note string
	found := l.listed.matches
	if found != nil {
		title = theme.Plural(len(l.rows), found.noun) + " " + found.caption + view.If(l.all, ", all selected")
	}
	if l.order.Cut != nil {
		note = theme.Count(len(l.order.Kept)) + " of " + theme.Count(len(l.order.Order)) + " kept"
	}
	if len(l.marked) > 0 {
		note = theme.Count(len(l.marked)) + " marked"
	}
	return view.Pane{
		Name: "order", Rect: r, Title: title, Note: note,
		Resize: func(_, height int) {
			l.rowHeight = 1
			if l.Grid {
				l.rowHeight = min(max((height-1)/len(s.Suite.Tests), 1), 3)
			}
			l.room = max(1, (height-1)/l.rowHeight)
			l.top = max(0, min(l.top, len(l.rows)-l.room))
		},
		Draw: func(a view.Area) []string { return l.draw(s, a) },
	}
}

func (l *List) draw(s view.State, a view.Area) []string {
	table, cursor := l.newTable(s, a.W), l.Cursor(s)
	window := slices.Clone(l.rows[l.top:min(l.top+l.room, len(l.rows))])
	if !slices.Contains(window, cursor) && l.row(s) >= 0 {
		window[max(0, cmp.Compare(l.row(s), l.top))*(len(window)-1)] = cursor
	}
	lines := []string{table.heading()}
	for _, t := range window {
		lines = append(lines, make([]string, l.rowHeight-1)...)
		lines = append(lines, table.line(t, t == cursor))
	}
	a.OnWheel(func(step int) view.Command {
		l.top += 3 * step
		return nil
	})
	a.Part(0, 0, a.W, 1).OnClick(func(x, _ int, _ tea.MouseButton) view.Command {
		l.sortBy(table.columnAt(x))
		return nil
	})
	body := a.Part(0, 1, a.W, len(window)*l.rowHeight)
	body.ScrollBar(l.top, len(l.rows))
	body.OnClick(func(x, y int, button tea.MouseButton) view.Command {
		y /= l.rowHeight
		if x < marksWidth || button == tea.MouseButtonRight {
			return view.Batch{view.Select(window[y]), l.togglePin(s, window[y:y+1])}
		}
		return view.Select(window[y])
	})
	return lines
}
