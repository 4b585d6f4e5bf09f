package widget

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// Prose makes text safe, wraps it and paints each line.
func Prose(style theme.Style, text string, width int) []string {
	lines := theme.Wrap(theme.Safe(text), width)
	for i := range lines {
		lines[i] = style.Paint(lines[i])
	}
	return lines
}

// Text returns a pane's Draw for some prose.
func Text(text string) func(view.Area) []string {
	return func(a view.Area) []string { return Prose(theme.Plain, text, a.W) }
}

// Gauges draws each gauge as a label, a bar and a reading, on a line of width cells.
func Gauges(gauges []engine.Gauge, width int) (lines []string) {
	label, text := 0, 0
	for _, g := range gauges {
		label, text = max(label, theme.Width(g.Label)+1), max(text, theme.Width(g.Text)+1)
	}
	for _, g := range gauges {
		bar := chart.Meter(theme.Mean, g.Fill, width-label-text)
		lines = append(lines, theme.Fit(g.Label, label)+bar+theme.Right(g.Text, text))
	}
	return lines
}

// Tabs draws names on the area's first line, with the current one in brackets. A click chooses one.
func Tabs(a view.Area, names []string, current int, choose func(i int) view.Command) string {
	var line strings.Builder
	x := 0
	for i, name := range names {
		width := theme.Width(name) + 2
		a.Part(x, 0, width, 1).OnClick(func(int, int, tea.MouseButton) view.Command { return choose(i) })
		if i == current {
			line.WriteString(theme.Key.Paint("[" + name + "]"))
		} else {
			line.WriteString(" " + theme.Faint.Paint(name) + " ")
		}
		x += width
	}
	return line.String()
}

// Meaning says what a setting's value means.
func Meaning(s *engine.Setting, value string) string {
	if s.Explain != nil {
		return s.Explain(value)
	}
	return s.Meaning
}

// Log lists the changes to the live search, newest first, each with its generation.
func Log(s view.State, _ int) (lines []string) {
	for _, e := range slices.Backward(s.Snap.Log) {
		lines = append(lines, theme.Faint.Paint(theme.Right(theme.Count(e.Generation), 6))+"  "+theme.Safe(e.Note))
	}
	if lines == nil {
		return []string{theme.Faint.Paint("No changes yet.")}
	}
	return lines
}
