package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/view"
	"frontload/ui/view/collecting"
	"frontload/ui/widget"
)

// Keys returns the keys in force, the first match winning. It is nil while a prompt takes them all.
func (m *Model) Keys() []view.Binding {
	switch {
	case !m.Ready():
		return []view.Binding{{Keys: "q ctrl+c", Label: "q", Hint: "quit", Do: view.Send(view.Quit{})}}
	case m.prompt != nil:
		return nil
	case m.dialog != nil:
		keys := m.dialog.Keys(m.State())
		ownEscape := slices.ContainsFunc(keys, func(b view.Binding) bool { return b.Match(tea.KeyMsg{Type: tea.KeyEsc}) >= 0 })
		return append(keys,
			view.Binding{Keys: "esc q ?", Label: "esc", Hint: view.If(!ownEscape, "close"), Do: view.Send(view.Close{})},
			view.Binding{Keys: "ctrl+c", Do: func(int) view.Command { return view.Batch{view.Close{}, m.quit()} }})
	}
	return slices.Concat(m.viewKeys(), m.search.keys(), m.generalKeys())
}

func (m *Model) panes() []view.Pane { return m.tab.view.Panes(m.State(), m.screen.body) }

// viewKeys returns the keys of the pane with the focus, and then the view's own.
func (m *Model) viewKeys() []view.Binding {
	return slices.Concat(m.tab.layout.Focused(m.panes()).Keys, m.tab.view.Keys(m.State()))
}

func (m *Model) generalKeys() []view.Binding {
	var numbers []string
	for _, t := range m.tabs {
		numbers = append(numbers, t.key)
	}
	layout := &m.tab.layout
	var project []view.Binding
	if m.input.Project != nil {
		project = []view.Binding{{Keys: "T", Help: "collect: measure new and changed tests", Do: m.collect}}
	}
	return slices.Concat(project, m.search.undoKeys(), m.files.Keys(m.State()), []view.Binding{
		{Keys: "f", Help: "save this view's charts as SVG and CSV", Do: func(int) view.Command { return m.figures() }},
		{Keys: strings.Join(numbers, " "), Label: "1-" + numbers[len(numbers)-1], Help: "switch view",
			Do: func(key int) view.Command { return view.Show{Title: m.tabs[key].title} }},
		{Keys: "< > , .", Label: "</>", Hint: "pane", Help: "move the focus to another pane", Do: func(key int) view.Command {
			layout.MoveFocus(m.panes(), view.Sign(key))
			return nil
		}},
		{Keys: "0", Hint: view.If(layout.Maximised, "restore"), Help: "maximise that pane, or restore it",
			Do: func(int) view.Command {
				layout.Maximised = !layout.Maximised
				return nil
			}},
		{Keys: "ctrl+z", Help: "suspend", Do: func(int) view.Command { return m.suspend() }},
		{Keys: "?", Hint: "help", Help: "this help", Do: func(int) view.Command { return m.help() }},
		{Keys: "q ctrl+c", Label: "q", Hint: "quit", Help: "quit", Do: func(int) view.Command { return m.quit() }},
	})
}

// collect first pauses a search that is running, which would slow the tests that are being timed.
func (m *Model) collect(int) view.Command {
	return view.Batch{view.Pause(m.State().Paused || !m.State().Done()), collecting.Start(m.input.Project.Dir)}
}

func (m *Model) figures() view.Command {
	illustrator, ok := m.tab.view.(view.Illustrator)
	if !ok {
		return view.Warn("this view has no charts to save")
	}
	return saveFigures(strings.ToLower(m.tab.title), illustrator.Figures(m.State()))
}

func (m *Model) suspend() view.Command {
	if !canSuspend() {
		return view.Warn("there is no shell to suspend to")
	}
	m.effects = append(m.effects, tea.Suspend)
	return nil
}

func (m *Model) help() view.Command {
	sections := []widget.KeySection{{Title: m.tab.title + " view", Keys: m.tab.view.Keys(m.State())}}
	for _, pane := range m.panes() {
		// Keys that only move about need no explaining for each pane.
		keys := slices.DeleteFunc(pane.Keys, widget.IsMoveKey)
		sections = append(sections, widget.KeySection{Title: "In the " + pane.Name + " pane", Keys: keys})
	}
	return view.Open{Dialog: widget.KeyHelp(append(sections,
		widget.KeySection{Title: "The search", Keys: m.search.keys()},
		widget.KeySection{Title: "Everywhere", Keys: m.generalKeys()}))}
}

// settle makes any change that is waiting, so that the next builds on it. It reports whether there was one.
func (m *Model) settle() bool {
	if !m.Ready() || m.search.waiting == nil {
		return false
	}
	m.do(m.search.settle())
	m.refresh()
	return true
}

// pressAll presses keys one by one: Bubble Tea joins those that are typed fast.
func (m *Model) pressAll(keys tea.KeyMsg) {
	if keys.Type != tea.KeyRunes || keys.Paste {
		m.press(keys)
		return
	}
	for i, r := range keys.Runes {
		if i > 0 {
			m.refresh()
		}
		m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: keys.Alt})
	}
}

func (m *Model) press(pressed tea.KeyMsg) {
	m.settle()
	if m.Ready() && m.input.Guide != nil {
		pass, command := m.input.Guide.Filter(m.State(), pressed)
		m.do(command)
		if !pass {
			return
		}
	}
	if m.prompt != nil {
		command, done := m.prompt.Press(pressed)
		if done {
			m.prompt = nil
		}
		m.do(command)
		return
	}
	for _, b := range m.Keys() {
		key := b.Match(pressed)
		if key >= 0 {
			m.screen.notice = ""
			m.do(b.Press(key))
			return
		}
	}
}

// point hands a click or a turn of the wheel to the topmost region that wants it.
func (m *Model) point(mouse tea.MouseMsg) {
	if m.settle() {
		m.draw() // the regions hold the state as it was
	}
	step := map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[mouse.Button]
	guided := m.Ready() && m.input.Guide != nil && m.input.Guide.Active()
	click := !tea.MouseEvent(mouse).IsWheel() && !guided
	if click && m.Ready() && m.dialog == nil {
		m.screen.notice = ""
		m.tab.layout.FocusAt(m.panes(), m.screen.body, mouse.X, mouse.Y)
	}
	for _, r := range slices.Backward(m.screen.regions) {
		switch {
		case !r.Contains(mouse.X, mouse.Y):
		case step != 0 && r.Wheel != nil:
			m.do(r.Wheel(step))
			return
		case click && r.Click != nil:
			m.do(r.Click(mouse.X-r.X, mouse.Y-r.Y, mouse.Button))
			return
		}
	}
}
