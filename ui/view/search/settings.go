package search

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// settings is the pane that lists the current algorithm's settings, and shows its inner state.
type settings struct{ list widget.List }

// shortcuts holds the keys that step through a setting from any view.
var shortcuts = map[*engine.Setting]string{
	catalog.Algorithm: "a", genetic.Selection: "s", genetic.Crossover: "c", genetic.Mutation: "m",
	engine.Seed: "r", catalog.Metric: "O",
}

func settingsOf(s view.State) []*engine.Setting {
	own := catalog.Method(s.Plan.Settings).Settings
	return slices.Concat([]*engine.Setting{catalog.Algorithm}, own, engine.Common, []*engine.Setting{catalog.Metric})
}

func (p *settings) current(s view.State) *engine.Setting {
	all := settingsOf(s)
	return all[min(p.list.Cursor, len(all)-1)]
}

func (p *settings) meaning(s view.State) string {
	return widget.Meaning(p.current(s), s.Plan.Settings.Text(p.current(s)))
}

func (p *settings) keys(s view.State) []view.Binding {
	setting := p.current(s)
	return []view.Binding{
		{Keys: "shift+tab tab", Label: "tab", Help: "choose a setting", Do: func(key int) view.Command {
			n := len(settingsOf(s))
			p.list.GoTo(view.Cycle(p.list.Cursor+view.Sign(key), n))
			return view.Tell(p.current(s).Name + " · " + p.meaning(s))
		}},
		{Keys: "left right h l", Label: "←/→", Hint: "set", Help: "change it",
			Do: func(key int) view.Command { return s.Cycle(setting, view.Sign(key)) }},
		{Keys: "v", Help: "type a value for it", Do: view.Send(view.Ask{
			Label: setting.Name + ", " + setting.Range,
			Done:  func(text string) view.Command { return view.Set{Setting: setting, Text: text} },
		})},
	}
}

// shown returns a setting's value, in words where a zero stands for something.
func shown(setting *engine.Setting, value string) string {
	switch {
	case value != "0" && value != "0s":
		return value
	case strings.Contains(setting.Meaning, ": off)"):
		return "off"
	case strings.Contains(setting.Meaning, "(0: "):
		return "auto"
	}
	return value
}

// aboutRows is the room kept for a setting's meaning, in a pane that has more than twice as much for the settings.
const aboutRows = 3

func (p *settings) pane(s view.State, r view.Rect) view.Pane {
	all := settingsOf(s)
	// rows divides the pane among the settings, the meaning and the gauges.
	rows := func(height int) (list, about, gauges int) {
		gauges = max(0, min(len(s.Snap.Gauges), height/3))
		list = min(len(all), height-gauges)
		if height-gauges > 3*aboutRows {
			list = min(list, height-gauges-aboutRows)
		}
		return list, height - gauges - list, gauges
	}
	return view.Pane{
		Name: "settings", Rect: r, Title: catalog.Method(s.Plan.Settings).Title,
		About: p.current(s).Name + " · " + p.meaning(s), Keys: p.list.Keys(),
		Resize: func(_, height int) {
			list, _, _ := rows(height)
			p.list.Resize(len(all), list)
		},
		Draw: func(a view.Area) []string {
			list, about, gauges := rows(a.H)
			meaning := widget.Prose(theme.Faint, p.meaning(s), a.W)
			if len(meaning) < about {
				meaning = append([]string{""}, meaning...)
			}
			return slices.Concat(p.drawList(s, a.Part(0, 0, a.W, list)), theme.Block(meaning, a.W, about),
				widget.Gauges(s.Snap.Gauges[:gauges], a.W))
		},
	}
}

func (p *settings) drawList(s view.State, a view.Area) []string {
	const keyWidth = 2
	all, nameWidth := settingsOf(s), 0
	for _, setting := range all {
		nameWidth = max(nameWidth, len(setting.Name)+1)
	}
	row := func(i int) string {
		value := shown(all[i], s.Plan.Settings.Text(all[i]))
		switch {
		case i == p.list.Cursor:
			value = theme.Key.Paint("◂" + value + "▸")
		case value == "off" || value == "auto" && all[i] != catalog.Algorithm:
			value = " " + theme.Faint.Paint(value)
		default:
			value = " " + theme.Bold.Paint(value)
		}
		return theme.Key.Paint(theme.Fit(shortcuts[all[i]], keyWidth)) + theme.Fit(all[i].Name, nameWidth) + value
	}
	return p.list.Draw(a, row, func(x int, button tea.MouseButton) view.Command {
		switch {
		case x == keyWidth+nameWidth || button == tea.MouseButtonRight:
			return s.Cycle(p.current(s), -1)
		case x > keyWidth+nameWidth:
			return s.Cycle(p.current(s), 1)
		}
		return nil
	})
}
