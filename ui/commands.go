package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/files"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// programEnded says that a program which had the terminal has given it back.
type programEnded struct{ err error }

// do carries out a command.
func (m *Model) do(command view.Command) {
	switch c := command.(type) {
	case nil:
	case view.Batch:
		for _, each := range c {
			m.do(each)
		}
	case view.Tell:
		m.screen.notice = theme.Safe(string(c))
	case view.Warn:
		m.warn(string(c))
	case view.Ask:
		m.prompt = widget.NewPrompt(c, m.look)
	case view.Open:
		m.dialog = c.Dialog
	case view.Close:
		m.dialog = nil
	case view.Show:
		m.show(c)
	case view.Focus:
		m.tab.layout.Focus = string(c)
	case view.Select:
		m.cursor = int32(c)
	case view.Notify:
		m.take(c.Msg)
	case view.Work:
		m.work.start(c)
	case view.Exec:
		c.Cmd.Stdin = keyboard() // the program needs the terminal itself, and not our reader of it
		m.effects = append(m.effects, tea.ExecProcess(c.Cmd, func(err error) tea.Msg { return programEnded{err} }))
	case view.Quit:
		m.effects = append(m.effects, tea.Quit)
	default:
		next := m.search.do(c)
		m.search.follow()
		m.do(next)
	}
}

// warn shows why something was not done: in a dialog, if that does not fit on one line.
func (m *Model) warn(text string) {
	m.screen.notice = theme.Alert.Paint("✗ " + theme.Safe(text))
	if theme.Width(m.screen.notice) >= m.screen.width {
		m.dialog = &widget.Reader{Title: "Not done", Text: func(_ view.State, width int) []string {
			return widget.Prose(theme.Plain, text, min(width, widget.TextWidth))
		}}
	}
}

func (m *Model) show(c view.Show) {
	i := slices.IndexFunc(m.tabs, func(t *tab) bool { return t.title == c.Title })
	if i < 0 {
		return
	}
	if m.tabs[i].inspects != m.tab.inspects {
		m.search.session.Inspect(m.tabs[i].inspects)
	}
	m.tab = m.tabs[i]
	if c.Msg != nil {
		m.do(m.tab.view.Update(m.State(), c.Msg))
	}
	m.do(m.tab.view.Update(m.State(), view.Refresh{Visible: true}))
}

// quit asks about any work that would be lost, and then about unsaved pins.
func (m *Model) quit() view.Command {
	leave := view.Notify{Msg: files.Leave{}}
	for _, t := range m.tabs {
		if worker, ok := t.view.(view.Worker); ok && worker.Busy() != "" {
			return view.Open{Dialog: &widget.Menu{
				Title: "Quit?", Text: strings.TrimSuffix(worker.Busy(), ".") + ", in view " + t.key + ".", Selected: 1,
				Choices: []widget.Choice{{Keys: "y ctrl+c", Label: "yes, quit", Then: leave}, {Keys: "n", Label: "no, go on"}},
			}}
		}
	}
	return leave
}
