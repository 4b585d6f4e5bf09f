package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/theme"
)

// A dialog lies over the view and takes the keys. Esc closes it.
type dialog interface {
	keys() []binding
	// render returns a title and lines of at most the given size.
	render(width, height int) (title string, lines []string)
	// region says how the lines, drawn at r, answer the mouse.
	region(r rect) region
}

// A reader is a dialog of text to scroll through.
type reader struct {
	app   *app
	title string
	text  func(width int) []string
	top   int
}

func (d *reader) keys() []binding {
	return []binding{
		{keys: "up down k j", label: "↑/↓", hint: "scroll", do: func(key int) { d.top += sign(key) }},
		{keys: "pgup pgdown", do: func(key int) { d.top += sign(key) * d.app.height / 2 }},
		{keys: "enter", do: func(int) { d.app.dialog = nil }},
	}
}

func (d *reader) render(width, height int) (string, []string) {
	lines := d.text(width)
	d.top = max(0, min(d.top, len(lines)-height))
	if d.top+height < len(lines) {
		return d.title + " (more below)", lines[d.top : d.top+height]
	}
	return d.title, lines[d.top:]
}

func (d *reader) region(r rect) region {
	return region{rect: r, wheel: func(step int) { d.top += 3 * step }}
}

// A menu is a dialog that asks for one of some choices.
type menu struct {
	app         *app
	title, text string
	choices     []choice
	selected    int
}

// A choice is taken by any of its keys, of which the first is shown, or by enter.
type choice struct {
	keys, label string
	do          func()
}

func (d *menu) take(i int) {
	d.app.dialog = nil
	d.choices[i].do()
}

func (d *menu) keys() []binding {
	bindings := []binding{
		{keys: "up down k j", label: "↑/↓", hint: "choose", do: func(key int) { d.selected = (d.selected + sign(key) + len(d.choices)) % len(d.choices) }},
		{keys: "enter", hint: "confirm", do: func(int) { d.take(d.selected) }},
	}
	for i, c := range d.choices {
		bindings = append(bindings, binding{keys: c.keys, do: func(int) { d.take(i) }})
	}
	return bindings
}

func (d *menu) render(width, height int) (string, []string) {
	var lines []string
	if room := height - len(d.choices) - 1; d.text != "" && room > 0 {
		lines = theme.Wrap(d.text, min(width, 72))
		lines = append(lines[:min(len(lines), room)], "")
	}
	for i, c := range d.choices {
		lines = append(lines, pointer(i == d.selected)+theme.Key.Paint(strings.Fields(c.keys)[0])+"  "+c.label)
	}
	return d.title, lines
}

func (d *menu) region(r rect) region {
	_, r = r.splitY(r.h - len(d.choices))
	return region{rect: r, click: func(_, y int, _ tea.MouseButton) { d.take(y) }}
}

// pointer marks the selected row of a list.
func pointer(selected bool) string {
	if selected {
		return theme.Key.Paint("▸ ")
	}
	return "  "
}

// A prompt takes a line of text at the foot of the screen.
type prompt struct {
	label string
	input textinput.Model
	// typed, if set, hears of each edit. done gets the text after enter; cancel, if set, runs after esc.
	typed, done func(text string)
	cancel      func()
}

// ask opens a prompt that holds text already.
func (a *app) ask(label, text string, done func(text string)) *prompt {
	a.prompt = &prompt{label: label, input: textinput.New(), done: done}
	a.prompt.input.Cursor.SetMode(cursor.CursorStatic)
	a.prompt.input.Focus()
	a.prompt.input.SetValue(text)
	return a.prompt
}

func (p *prompt) press(a *app, msg tea.KeyMsg) {
	switch msg.String() {
	case "enter":
		a.prompt = nil
		p.done(p.input.Value())
	case "esc", "ctrl+c":
		if a.prompt = nil; p.cancel != nil {
			p.cancel()
		}
	default:
		before := p.input.Value()
		if p.input, _ = p.input.Update(msg); p.typed != nil && p.input.Value() != before {
			p.typed(p.input.Value())
		}
	}
}

func (p *prompt) render(width int) string {
	text, at := []rune(p.input.Value()), p.input.Position()
	label := theme.Key.Paint(p.label+":") + " "
	return label + theme.Name(string(text[:at]), max(4, width-theme.Width(label)-1)) + theme.Key.Paint("▏") + theme.Safe(string(text[at:]))
}
