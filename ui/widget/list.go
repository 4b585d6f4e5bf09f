// Package widget holds the parts that views are built from: lists, pagers, dialogs and the panes that
// several views share.
package widget

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/theme"
	"frontload/ui/view"
)

// A List is a cursor in a window on some rows. The zero value is ready for use. It is ours because bubbles'
// list and table hold every row as text, which takes 60 ms or more for 100,000 rows; this draws only those in sight.
type List struct {
	// Cursor is the selected row, and Top the first in sight.
	Cursor, Top  int
	rows, height int
}

// Resize says how many rows there are and how many fit. Call it in the pane's Resize.
func (l *List) Resize(rows, height int) {
	moved := rows != l.rows || max(1, height) != l.height
	l.rows, l.height = rows, max(1, height)
	if moved {
		l.GoTo(l.Cursor)
	}
	l.Top = max(0, min(l.Top, rows-l.height))
}

// GoTo puts the cursor on a row and scrolls to it.
func (l *List) GoTo(row int) {
	l.Cursor = max(0, min(row, l.rows-1))
	l.Top = min(max(l.Top, l.Cursor-l.height+1), l.Cursor)
}

// Keys returns the keys that move the cursor.
func (l *List) Keys() []view.Binding {
	return MoveKeys(l.height, func(rows int) view.Command {
		l.GoTo(l.Cursor + rows)
		return nil
	})
}

// MoveKeys returns the arrow, page, home and end keys. move is told how many rows to go down.
func MoveKeys(page int, move func(rows int) view.Command) []view.Binding {
	const far = 1 << 30
	by := func(rows int) func(int) view.Command {
		return func(key int) view.Command { return move(view.Sign(key) * rows) }
	}
	return []view.Binding{
		{Keys: "up down k j", Label: "↑/↓", Help: "up, down", Do: by(1)},
		{Keys: "pgup pgdown", Label: "pgup/dn", Help: "a page at a time", Do: by(page)},
		{Keys: "home end", Label: "home/end", Help: "to the start, the end", Do: by(far)},
	}
}

// IsMoveKey reports whether a binding is one of MoveKeys.
func IsMoveKey(b view.Binding) bool {
	return slices.ContainsFunc(MoveKeys(0, nil), func(move view.Binding) bool { return move.Help == b.Help })
}

// Draw returns the rows in sight, and answers the wheel. A click moves the cursor, and then calls click if it is set.
func (l *List) Draw(a view.Area, row func(i int) string, click func(x int, button tea.MouseButton) view.Command) []string {
	var lines []string
	for i := l.Top; i < min(l.rows, l.Top+a.H); i++ {
		lines = append(lines, row(i))
	}
	a.ScrollBar(l.Top, l.rows)
	a.OnWheel(func(step int) view.Command {
		l.Top += wheelRows * step
		return nil
	})
	a.Part(0, 0, a.W, len(lines)).OnClick(func(x, y int, button tea.MouseButton) view.Command {
		l.GoTo(l.Top + y)
		if click == nil {
			return nil
		}
		return click(x, button)
	})
	return lines
}

// wheelRows is how far one notch of the wheel scrolls.
const wheelRows = 3

// Pointer marks the selected row of a list, in two cells.
func Pointer(selected bool) string {
	if selected {
		return theme.Key.Paint("▸ ")
	}
	return "  "
}
