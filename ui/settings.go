package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/ui/theme"
)

// The settings panel lists the current algorithm's settings and shows its inner state.
type settingsPanel struct {
	app           *app
	selected, top int
}

// shortcuts holds the keys that step through a setting from any view.
var shortcuts = map[*engine.Setting]string{catalog.Algorithm: "a", genetic.Selection: "s", genetic.Crossover: "c", genetic.Mutation: "m", engine.Seed: "r"}

func (p *settingsPanel) settings() []*engine.Setting {
	all := slices.Concat([]*engine.Setting{catalog.Algorithm}, catalog.Method(p.app.setup.Settings).Settings, engine.Common)
	p.selected = min(p.selected, len(all)-1)
	return all
}

func (p *settingsPanel) current() *engine.Setting { return p.settings()[p.selected] }

func (p *settingsPanel) choose(i int) {
	n := len(p.settings())
	p.selected = (i + n) % n
	s := p.current()
	p.app.tell(s.Name + " · " + meaning(s, p.app.setup.Settings.Text(s)))
}

func (p *settingsPanel) keys() []binding {
	a := p.app
	return []binding{
		{keys: "shift+tab tab", label: "tab", help: "choose a setting", do: func(key int) { p.choose(p.selected + sign(key)) }},
		{keys: "left right h l", label: "←/→", hint: "set", help: "change the setting", do: func(key int) { a.cycle(p.current(), sign(key)) }},
		{keys: "v", help: "type a value for it", do: func(int) {
			s := p.current()
			a.ask(s.Name+", "+s.Range, "", func(text string) { a.set(s, text) })
		}},
	}
}

func (p *settingsPanel) render(r rect) []string {
	a, in, settings := p.app, r.inner(), p.settings()
	gauges := gaugeLines(a.snap.Gauges, in.w)
	gauges = gauges[:max(0, min(len(gauges), in.h-3))]
	room := min(len(settings), in.h-len(gauges))
	p.top = max(0, min(max(p.top, p.selected-room+1), p.selected, len(settings)-room))
	nameWidth := 0
	for _, s := range settings {
		nameWidth = max(nameWidth, len(s.Name)+1)
	}
	var lines []string
	for i, s := range settings[p.top : p.top+room] {
		mark, value := theme.Key.Paint(theme.Fit(shortcuts[s], 2)), theme.Bold.Paint(a.setup.Settings.Text(s))
		if i+p.top == p.selected {
			value = "◂" + value + "▸"
		} else {
			value = " " + value
		}
		lines = append(lines, mark+theme.Fit(s.Name, nameWidth)+value)
	}
	if spare := in.h - room - len(gauges); spare > 0 {
		s := p.current()
		about := theme.Wrap(meaning(s, a.setup.Settings.Text(s)), in.w)
		if len(about) > spare {
			about = nil
		}
		lines = append(lines, make([]string, spare-len(about))...)
		for _, line := range about {
			lines = append(lines, theme.Faint.Paint(line))
		}
	}
	rows, _ := in.splitY(room)
	a.mouse(region{rect: rows, wheel: func(step int) { p.choose(p.selected + step) }, click: func(x, y int, button tea.MouseButton) {
		if p.choose(p.top + y); x == 2+nameWidth || button == tea.MouseButtonRight {
			a.cycle(p.current(), -1)
		} else if x > 2+nameWidth {
			a.cycle(p.current(), 1)
		}
	}})
	title := catalog.Method(a.setup.Settings).Title
	if p.top+room < len(settings) {
		title += " ▾"
	}
	return r.box(title, append(lines, gauges...))
}

func gaugeLines(gauges []engine.Gauge, width int) (lines []string) {
	label, text := 0, 0
	for _, g := range gauges {
		label, text = max(label, theme.Width(g.Label)+1), max(text, theme.Width(g.Text)+1)
	}
	for _, g := range gauges {
		lines = append(lines, theme.Fit(g.Label, label)+theme.Bar(theme.Mean, g.Fill, width-label-text)+theme.Right(g.Text, text))
	}
	return lines
}
