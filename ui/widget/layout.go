package widget

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"frontload/ui/theme"
	"frontload/ui/view"
)

// A Layout draws a view's panes, and knows which has the focus. The zero value is ready for use.
type Layout struct {
	// Focus is a pane's name. If no pane has it, the first has the focus.
	Focus string
	// Maximised shows that pane alone.
	Maximised bool
}

func focusable(panes []view.Pane) []view.Pane {
	return slices.DeleteFunc(slices.Clone(panes), func(p view.Pane) bool { return p.Bare })
}

func (l *Layout) index(focusable []view.Pane) int {
	return max(0, slices.IndexFunc(focusable, func(p view.Pane) bool { return p.Name == l.Focus }))
}

// Focused returns the pane with the focus, or the zero pane if none can have it.
func (l *Layout) Focused(panes []view.Pane) view.Pane {
	panes = focusable(panes)
	if len(panes) == 0 {
		return view.Pane{}
	}
	return panes[l.index(panes)]
}

// MoveFocus gives the focus to the next pane, or the previous one if step is -1.
func (l *Layout) MoveFocus(panes []view.Pane, step int) {
	panes = focusable(panes)
	if len(panes) > 0 {
		l.Focus = panes[view.Cycle(l.index(panes)+step, len(panes))].Name
	}
}

// FocusAt gives the focus to the pane that is shown at a cell, if there is one.
func (l *Layout) FocusAt(panes []view.Pane, r view.Rect, x, y int) {
	for _, p := range focusable(l.shown(panes, r)) {
		if p.Rect.Contains(x, y) {
			l.Focus = p.Name
		}
	}
}

// shown returns the panes as they are to be drawn in r.
func (l *Layout) shown(panes []view.Pane, r view.Rect) []view.Pane {
	empty := func(p view.Pane) bool { return p.Rect.W == 0 || p.Rect.H == 0 }
	focused := l.Focused(panes)
	if focused.Draw != nil && (l.Maximised || empty(focused)) {
		focused.Rect = r
		return []view.Pane{focused}
	}
	return slices.DeleteFunc(slices.Clone(panes), empty)
}

// Draw returns the lines that fill the area. Panes may form any pattern, which lipgloss's joins cannot,
// so each line is put together from left to right.
func (l *Layout) Draw(a view.Area, panes []view.Pane) []string {
	focus := l.Focused(panes).Name
	panes = l.shown(panes, a.Rect)
	slices.SortStableFunc(panes, func(p, q view.Pane) int { return cmp.Compare(p.Rect.X, q.Rect.X) })
	lines, ends := make([]string, a.H), make([]int, a.H)
	for _, p := range panes {
		x := p.Rect.X - a.X
		for i, line := range drawPane(a.Extras, p, a.Focused && p.Name == focus) {
			y := p.Rect.Y - a.Y + i
			if y >= 0 && y < a.H && x >= ends[y] {
				lines[y] += strings.Repeat(" ", x-ends[y]) + line
				ends[y] = x + p.Rect.W
			}
		}
	}
	return lines
}

// Overlay dims the lines that fill an area, and draws panes over them.
func Overlay(a view.Area, lines []string, panes []view.Pane) []string {
	for y, line := range lines {
		lines[y] = theme.Faint.Paint(ansi.Strip(line))
	}
	for _, p := range panes {
		for i, line := range drawPane(a.Extras, p, true) {
			under := lines[p.Rect.Y-a.Y+i]
			left := theme.Fit(ansi.Truncate(under, p.Rect.X, ""), p.Rect.X)
			lines[p.Rect.Y-a.Y+i] = left + line + ansi.TruncateLeft(under, p.Rect.X+p.Rect.W, "")
		}
	}
	return lines
}

// drawPane returns the lines that fill a pane, and adds its mouse regions to extras.
func drawPane(extras *view.Extras, p view.Pane, focused bool) []string {
	a := view.Area{Rect: p.Rect.Inner(), Focused: focused, Extras: &view.Extras{}}
	if p.Bare {
		a.Rect = p.Rect
	}
	if a.W == 0 || a.H == 0 {
		return theme.Block(nil, p.Rect.W, p.Rect.H)
	}
	if p.Resize != nil {
		p.Resize(a.W, a.H)
	}
	var lines []string
	if p.Draw != nil {
		lines = p.Draw(a)
	}
	lines = theme.Block(lines, a.W, a.H)
	extras.Regions = append(extras.Regions, a.Extras.Regions...)
	if p.Bare {
		return lines
	}
	return border(p, a, lines)
}

// border frames lines with one of lipgloss's borders. It is drawn here because lipgloss has no place in one
// for a title or a scroll bar.
func border(p view.Pane, a view.Area, lines []string) []string {
	signs, style, titleStyle := lipgloss.RoundedBorder(), theme.Faint, theme.Bold
	if a.Focused {
		signs, style, titleStyle = lipgloss.ThickBorder(), theme.Cyan, theme.Key
	}
	room := p.Rect.W - 3
	title, note := "", ""
	if p.Title != "" {
		title = " " + titleStyle.Paint(ansi.Truncate(p.Title, room-2, "…")) + " "
	}
	if p.Note != "" && theme.Width(title+p.Note)+4 <= room {
		note = " " + theme.Faint.Paint(p.Note) + " " + style.Paint(signs.Top)
	}
	gap := strings.Repeat(signs.Top, max(0, room-theme.Width(title+note)))
	framed := []string{style.Paint(signs.TopLeft+signs.Top) + title + style.Paint(gap) + note + style.Paint(signs.TopRight)}
	from, to := thumb(a.Extras, len(lines))
	for y, line := range lines {
		right := signs.Right
		if y >= from && y < to {
			right = "▐"
		}
		framed = append(framed, style.Paint(signs.Left)+" "+line+" "+style.Paint(right))
	}
	return append(framed, style.Paint(signs.BottomLeft+strings.Repeat(signs.Bottom, p.Rect.W-2)+signs.BottomRight))
}

// thumb returns the rows of a scroll bar that stand for what is in sight.
func thumb(e *view.Extras, height int) (from, to int) {
	if e.Total <= e.Shown {
		return 0, 0
	}
	size := max(1, height*e.Shown/e.Total)
	from = min(height-size, (height-size)*e.Top/(e.Total-e.Shown))
	return from, from + size
}
