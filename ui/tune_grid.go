package ui

import (
	"maps"
	"slices"
	"strconv"

	"frontload/engine"
	"frontload/engine/study"
	"frontload/ui/theme"
)

var sampleSetting = engine.Int("sample", "how many of the combinations to run, drawn at random (0: all)", 300, 0, study.MaxConfigs, 0, 100, 300, 1000, 3000, 10000)

// A gridEditor is a row of values to tick for each setting. Sample and trials take one value only.
type gridEditor struct {
	job *job
	// grid is replaced, never changed, since a study may be reading it. edits counts the changes.
	grid        study.Grid
	edits       int
	row, column int
}

func (g *gridEditor) reset() {
	g.grid = study.PaperGrid()
	g.set(trialsSetting, "1")
}

func (g *gridEditor) set(s *engine.Setting, values ...string) {
	g.grid = maps.Clone(g.grid)
	g.grid[s] = values
	g.edits++
}

func single(s *engine.Setting) bool { return s == sampleSetting || s == trialsSetting }

func (g *gridEditor) number(s *engine.Setting) int {
	n, _ := strconv.Atoi(g.grid.Values(s)[0]) // values are canonical
	return n
}

func (g *gridEditor) settings() []*engine.Setting {
	return append(g.grid.Settings(), sampleSetting, trialsSetting)
}

// choices returns a setting's usual values, and any others that were typed.
func (g *gridEditor) choices(s *engine.Setting) []string {
	choices := slices.Clone(s.Choices)
	for _, value := range g.grid.Values(s) {
		if !slices.Contains(choices, value) {
			choices = append(choices, value)
		}
	}
	return choices
}

// cursor returns the setting and the value under the cursor, which it keeps in range.
func (g *gridEditor) cursor() (*engine.Setting, string) {
	settings := g.settings()
	g.row = (g.row + len(settings)) % len(settings)
	choices := g.choices(settings[g.row])
	g.column = min(max(g.column, 0), len(choices)-1)
	return settings[g.row], choices[g.column]
}

func (g *gridEditor) keys() []binding {
	s, value := g.cursor()
	return []binding{
		{keys: "x", hint: "tick", help: "try this value, or not", do: func(int) { g.tick() }},
		{keys: "X", hint: "only/all", help: "try this value alone, or all", do: func(int) {
			if g.grid.Values(s)[0] != value || len(g.grid.Values(s)) > 1 || single(s) {
				g.set(s, value)
			} else {
				g.set(s, g.choices(s)...)
			}
		}},
		{keys: "up down k j", label: "↑/↓", help: "choose a setting", do: func(key int) { g.row += sign(key) }},
		{keys: "left right h l", label: "←/→", help: "choose a value", do: func(key int) { g.column += sign(key) }},
		{keys: "v", hint: "type", help: "type the values", do: func(int) {
			g.job.app.ask(s.Name+", such as "+s.Choices[1], "", func(text string) { g.take(s, text) })
		}},
		{keys: "P", help: "go back to the paper's grid", do: func(int) { g.reset() }},
	}
}

func (g *gridEditor) tick() {
	s, value := g.cursor()
	ticked := g.grid.Values(s)
	values := slices.DeleteFunc(g.choices(s), func(c string) bool { return slices.Contains(ticked, c) == (c == value) })
	if single(s) {
		values = []string{value}
	}
	if len(values) == 0 {
		g.job.app.tell(s.Name + " needs one value at least.")
		return
	}
	g.set(s, values...)
}

func (g *gridEditor) take(s *engine.Setting, text string) {
	typed := study.Grid{}
	err := typed.Add(s, text)
	if single(s) {
		_, err = s.Parse(text)
	}
	if err != nil {
		g.job.app.warn(err)
		return
	}
	g.set(s, typed[s]...)
}

func (g *gridEditor) render(r rect) []string {
	const names = 14
	type chip struct{ line, x, row, column int }
	var chips []chip
	var lines []string
	current, value := g.cursor()
	keep := 0
	for row, s := range g.settings() {
		line, ticked := theme.Fit(s.Name, names), g.grid.Values(s)
		for column, choice := range g.choices(s) {
			text := " " + theme.Faint.Paint(choice) + " "
			if slices.Contains(ticked, choice) {
				text = theme.Best.Paint("[" + choice + "]")
			}
			if column > 0 && theme.Width(line+text) >= r.inner().w {
				lines, line = append(lines, line), theme.Fit("", names)
			}
			chips = append(chips, chip{len(lines), theme.Width(line), row, column})
			if row == g.row && column == g.column {
				line, keep = line+theme.Key.Paint("▸")+text, len(lines)
			} else {
				line += " " + text
			}
		}
		if lines = append(lines, line); r.h >= 2*len(g.settings())+4 {
			lines = append(lines, "")
		}
	}
	note := []string{theme.Faint.Paint(meaning(current, value)), g.summary()}
	return g.job.form(r, "Values to try", lines, keep, note, func(x, line int) {
		for _, c := range slices.Backward(chips) {
			if c.line == line && c.x <= x {
				g.row, g.column = c.row, c.column
				g.tick()
				return
			}
		}
	})
}

func (g *gridEditor) summary() string {
	size, trials := g.grid.Size(), g.number(trialsSetting)
	text := theme.Plural(size, "combination")
	if n := g.number(sampleSetting); n > 0 && n < size {
		text = theme.Count(n) + " of " + text
	}
	return text + " × " + theme.Plural(trials, "trial") + ". " + theme.Key.Paint("x") + " ticks, " + theme.Key.Paint("v") + " types, " + theme.Key.Paint("enter") + " starts."
}
