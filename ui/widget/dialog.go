package widget

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/theme"
	"frontload/ui/view"
)

// TextWidth is the most cells that a dialog gives a line of prose.
const TextWidth = 72

// Popup returns a pane in the middle of r that is just large enough for a title and some lines.
func Popup(r view.Rect, title string, lines []string) view.Pane {
	width := theme.Width(title) + 2
	for _, line := range lines {
		width = max(width, theme.Width(line))
	}
	return view.Pane{Rect: r.Centred(width+4, len(lines)+2), Title: title, Draw: func(view.Area) []string { return lines }}
}

// A Reader is a dialog of text to scroll through.
type Reader struct {
	Title string
	// Text returns lines of at most width cells.
	Text  func(s view.State, width int) []string
	pager Pager
}

// Update implements view.View.
func (*Reader) Update(view.State, tea.Msg) view.Command { return nil }

// Keys implements view.View.
func (d *Reader) Keys(view.State) []view.Binding {
	keys := append(d.pager.Keys(), view.Binding{Keys: "enter", Do: view.Send(view.Close{})})
	keys[0].Hint = "scroll"
	return keys
}

// Panes implements view.View.
func (d *Reader) Panes(s view.State, r view.Rect) []view.Pane {
	lines := d.Text(s, r.Inner().W)
	pane := Popup(r, d.Title, lines)
	pane.Draw = d.pager.Draw
	pane.Resize = func(width, height int) {
		d.pager.SetContent(strings.Join(lines, "\n"))
		d.pager.Resize(width, height)
	}
	return []view.Pane{pane}
}

// A Menu is a dialog that asks for one of some choices.
type Menu struct {
	// Text may hold users' text.
	Title, Text string
	Choices     []Choice
	// Selected is the choice that enter takes.
	Selected int
}

// A Choice is taken by any of its keys, of which the first is shown, or by enter. The menu then closes.
type Choice struct {
	Keys, Label string
	Then        view.Command
}

func (d *Menu) take(i int) view.Command { return view.Batch{view.Close{}, d.Choices[i].Then} }

// Update implements view.View.
func (*Menu) Update(view.State, tea.Msg) view.Command { return nil }

// Keys implements view.View.
func (d *Menu) Keys(view.State) []view.Binding {
	keys := []view.Binding{
		{Keys: "up down k j", Label: "↑/↓", Hint: "choose", Do: func(key int) view.Command {
			d.Selected = view.Cycle(d.Selected+view.Sign(key), len(d.Choices))
			return nil
		}},
		{Keys: "enter", Hint: "confirm", Do: view.Send(d.take(d.Selected))},
	}
	for i, c := range d.Choices {
		keys = append(keys, view.Binding{Keys: c.Keys, Do: view.Send(d.take(i))})
	}
	return keys
}

// Panes implements view.View.
func (d *Menu) Panes(_ view.State, r view.Rect) []view.Pane {
	var lines []string
	room := r.Inner().H - len(d.Choices) - 1
	if d.Text != "" && room > 0 {
		lines = theme.Wrap(theme.Safe(d.Text), min(r.Inner().W, TextWidth))
		lines = append(lines[:min(len(lines), room)], "")
	}
	first := len(lines)
	for i, c := range d.Choices {
		lines = append(lines, Pointer(i == d.Selected)+theme.Key.Paint(strings.Fields(c.Keys)[0])+"  "+theme.Safe(c.Label))
	}
	pane := Popup(r, d.Title, lines)
	pane.Draw = func(a view.Area) []string {
		a.Part(0, first, a.W, len(d.Choices)).OnClick(func(_, y int, _ tea.MouseButton) view.Command { return d.take(y) })
		return lines
	}
	return []view.Pane{pane}
}
