package widget

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/theme"
	"frontload/ui/view"
)

// A Prompt takes a line of text, on bubbles' text input.
type Prompt struct {
	ask   view.Ask
	input textinput.Model
}

// NewPrompt returns the prompt that a command asks for.
func NewPrompt(ask view.Ask, look theme.Theme) *Prompt {
	p := &Prompt{ask, textinput.New()}
	p.input.Prompt = ""
	p.input.Cursor.Style = theme.Key.Lipgloss()
	if !look.Colour { // the cursor cannot be a reversed cell
		p.input.Cursor.Style = p.input.Cursor.Style.Transform(func(under string) string { return "▏" + under })
	}
	p.input.Cursor.SetMode(cursor.CursorStatic)
	p.input.Focus()
	p.input.SetValue(ask.Text)
	return p
}

// Press takes a key, and reports whether the prompt is to close.
func (p *Prompt) Press(key tea.KeyMsg) (c view.Command, done bool) {
	before := p.input.Value()
	switch key.String() {
	case "enter":
		if p.ask.Done != nil {
			c = p.ask.Done(before)
		}
		return c, true
	case "esc", "ctrl+c":
		if p.ask.Cancel != nil {
			c = p.ask.Cancel()
		}
		return c, true
	}
	p.input, _ = p.input.Update(key) // its commands blink and read the clipboard; the terminal pastes for us
	if p.ask.Typed != nil && p.input.Value() != before {
		c = p.ask.Typed(p.input.Value())
	}
	return c, false
}

// Hints returns the prompt's keys, for a footer.
func (p *Prompt) Hints() []view.Binding {
	key := func(k tea.KeyType) func(int) view.Command { return view.Send(view.Notify{Msg: tea.KeyMsg{Type: k}}) }
	return []view.Binding{{Keys: "enter", Hint: "accept", Do: key(tea.KeyEnter)},
		{Keys: "esc", Hint: "cancel", Do: key(tea.KeyEsc)}}
}

// Draw returns the prompt's line, scrolled to keep the cursor within width cells.
func (p *Prompt) Draw(width int) string {
	const roomToType = 12
	label := theme.Key.Paint(theme.Name(p.ask.Label, width-roomToType)+":") + " "
	input := p.input
	input.Width = max(1, width-theme.Width(label)-2)
	input.SetCursor(input.Position())
	return label + input.View()
}
