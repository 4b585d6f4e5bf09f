package ui

import (
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// Below this size there is room only for the status.
const leastWidth, leastHeight = 40, 12

// A screen is the terminal's size, and what was last drawn on it.
type screen struct {
	width, height int
	// notice is a painted message, shown until the next key.
	notice string

	frame   string
	body    view.Rect
	regions []view.Region
}

func (s *screen) addNotice(text string) {
	if s.notice != "" {
		s.notice += "; "
	}
	s.notice += theme.Safe(text)
}

// draw makes the next frame: a header, the view, any guide's strip, a message, the status and the keys.
func (m *Model) draw() {
	width, height := m.screen.width, m.screen.height
	whole := view.Area{Rect: view.Rect{W: width, H: height}, Extras: &view.Extras{}}
	row := func(y int) view.Area { return whole.Part(0, y, width, 1) }
	var lines []string
	switch {
	case !m.Ready():
		lines = append(make([]string, max(0, height/2-1)), " "+theme.Bold.Paint("frontload")+"  "+m.loadingText())
		lines = append(lines, " "+chart.Meter(theme.Best, m.loaded, width-2), m.footer(row(len(lines)+1)))
	case width < leastWidth || height < leastHeight:
		lines = []string{m.status(), m.message(), m.footer(row(2)), theme.Faint.Paint(" The window is too small.")}
	default:
		var strip []string
		if m.input.Guide != nil {
			strip = m.input.Guide.Strip(m.State(), width)
			strip = strip[:min(len(strip), height/2-1)]
		}
		m.screen.body = view.Rect{Y: 1, W: width, H: height - 4 - len(strip)}
		body := m.drawBody(view.Area{Rect: m.screen.body, Extras: whole.Extras})
		header := m.header(row(0))
		if m.prompt != nil { // only its own keys can be clicked
			whole.Extras.Regions = nil
		}
		lines = slices.Concat([]string{header}, body, strip,
			[]string{m.message(), m.status(), m.footer(row(height - 1))})
	}
	m.screen.frame = m.look.Finish(theme.Block(lines, width, height))
	m.screen.regions = whole.Extras.Regions
}

func (m *Model) loadingText() string {
	if m.loaded >= 1 {
		return "loading: preparing the search"
	}
	return "loading the suite " + theme.Percent(m.loaded)
}

func (m *Model) drawBody(a view.Area) []string {
	a.Focused = m.dialog == nil
	lines := m.tab.layout.Draw(a, m.panes())
	if m.dialog == nil {
		return lines
	}
	a.Extras.Regions = nil
	return widget.Overlay(a, lines, m.dialog.Panes(m.State(), a.Rect))
}

// header names the suite, and has a tab for each view. Where room is short, only the current tab has its title.
func (m *Model) header(a view.Area) string {
	const roomForName, roomForBrand = 12, 28
	s := m.State()
	room := a.W
	for _, t := range m.tabs {
		room -= len(t.title) + 4
	}
	var tabs []string
	for _, t := range m.tabs {
		label := t.key + " " + t.title
		switch {
		case t == m.tab && m.look.Colour:
			label = theme.Key.With(theme.Cursor).Paint(" " + label + " ")
		case t == m.tab:
			label = "[" + label + "]"
		case room >= roomForName:
			label = " " + theme.Key.Paint(t.key) + " " + t.title + " "
		default:
			label = " " + theme.Key.Paint(t.key) + " "
		}
		tabs = append(tabs, label)
	}
	room = a.W - theme.Width(strings.Join(tabs, ""))
	x := room
	for i, label := range tabs {
		a.Part(x, 0, theme.Width(label), 1).OnClick(func(int, int, tea.MouseButton) view.Command {
			return view.Show{Title: m.tabs[i].title}
		})
		x += theme.Width(label)
	}
	total := "no times"
	if s.Timed {
		total = theme.Seconds(s.Original.Seconds())
	}
	name := " "
	if room >= roomForBrand {
		name += theme.Best.With(theme.Bold).Paint("frontload") + "  "
	}
	name += theme.Bold.Paint(theme.Name(s.Suite.Name, room-theme.Width(name)-1))
	about := theme.Fitting(room-1, name, theme.Plural(len(s.Suite.Tests), "test"),
		theme.Plural(len(s.Suite.Requirements), s.Suite.Noun()), total)
	return theme.Fit(about, room) + strings.Join(tabs, "")
}

// message is the prompt, or the latest notice, or what the pane with the focus shows, or how good the best order is.
func (m *Model) message() string {
	if m.prompt != nil {
		return " " + m.prompt.Draw(m.screen.width-2)
	}
	if m.screen.notice != "" {
		return " " + m.screen.notice
	}
	if m.input.Project != nil && m.input.Dir == "" {
		return " This is a sample. " + theme.Key.Paint("T") + " measures your own tests, in " +
			theme.Bold.Paint(theme.Name(filepath.Base(m.input.Project.Dir), 20)) + ", and opens them."
	}
	about := m.tab.layout.Focused(m.panes()).About
	if about == "" {
		about = m.search.knownLine(m.screen.width - 2)
	}
	return " " + about
}

func (m *Model) status() string {
	if reporter, ok := m.tab.view.(view.Reporter); ok {
		own := reporter.Status(m.State(), m.screen.width-1)
		if own != "" {
			return " " + own
		}
	}
	return m.search.status(m.screen.width, m.tab.steers)
}

func (m *Model) footer(a view.Area) string {
	if m.prompt != nil {
		return widget.Footer(a, nil, m.prompt.Hints())
	}
	if !m.Ready() || m.dialog != nil {
		return widget.Footer(a, m.Keys(), nil)
	}
	keys := m.viewKeys()
	if m.tab.steers {
		keys = append(m.search.keys(), keys...)
	}
	return widget.Footer(a, keys, m.generalKeys())
}
