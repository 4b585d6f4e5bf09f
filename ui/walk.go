package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"gonum.org/v1/gonum/stat"

	"frontload/engine/genetic"
	"frontload/ui/theme"
)

// A walk goes through the last generation phase by phase, while the search stands still.
type walk struct {
	app *app
	// phase counts from 1, and is 0 outside the walk.
	phase, pair int
	// pan is how many positions the genes are scrolled from where the action is.
	pan int
}

type phase struct {
	name string
	// draw returns a sentence or two, and a function that draws the picture in the room left.
	draw func(w *walk, t *genetic.Trace) (string, func(r rect) []string)
}

var phases = []phase{{"selection", (*walk).selection}, {"crossover", (*walk).crossover}, {"mutation", (*walk).mutation}, {"replacement", (*walk).replacement}}

func (w *walk) still() bool { return w.app.paused || w.app.snap.Stop != "" }

func (w *walk) active() bool {
	if a := w.app; a.snap.Method != genetic.Method || !w.still() {
		w.phase = 0
	}
	return w.phase > 0
}

func (w *walk) keys() []binding {
	outside := func() string {
		if !w.active() {
			return "→ starts the walk through a generation"
		}
		return ""
	}
	return []binding{
		{keys: "left right h l shift+tab tab backspace enter", label: "←/→", hint: "walk", help: "walk through a generation, phase by phase",
			do: func(key int) { w.turn(sign(key)) }, unless: func() string {
				if w.app.snap.Method != genetic.Method {
					return "only the genetic algorithm has generations to walk through"
				}
				return ""
			}},
		{keys: "up down k j", label: "↑/↓", hint: "pair", help: "another pair of parents", unless: outside, do: func(key int) { w.pair, w.pan = w.pair+sign(key), 0 }},
		{keys: "[ ]", label: "[/]", hint: "scroll", help: "scroll the genes", unless: outside, do: func(key int) { w.pan += 5 * sign(key) }},
		{keys: "esc", hint: "overview", help: "back to the overview", unless: outside, do: func(int) { w.phase = 0 }},
	}
}

func (w *walk) turn(step int) {
	if !w.still() {
		w.app.togglePause()
	}
	w.phase, w.pan = (w.phase+step+len(phases)+1)%(len(phases)+1), 0
}

func (w *walk) render(r rect) []string {
	a, in := w.app, r.inner()
	t := a.snap.Trace
	if t == nil {
		return r.box("Walk through a generation", []string{"", "Press n to breed a generation to look at."})
	}
	w.pair = (w.pair%len(t.Matings) + len(t.Matings)) % len(t.Matings)
	steps := ""
	for i, p := range phases {
		if i > 0 {
			steps += theme.Faint.Paint(" → ")
		}
		a.mouse(region{rect: rect{in.x + theme.Width(steps), in.y, len(p.name), 1}, click: func(int, int, tea.MouseButton) { w.phase = i + 1 }})
		if i+1 == w.phase {
			steps += theme.Key.Paint("[" + p.name + "]")
		} else {
			steps += theme.Faint.Paint(p.name)
		}
	}
	sentence, picture := phases[w.phase-1].draw(w, t)
	lines := slices.Concat([]string{steps}, theme.Wrap(sentence, min(in.w, 110)), []string{""})
	_, rest := in.splitY(len(lines))
	return r.box(fmt.Sprintf("Generation %d, pair %d of %d", a.snap.Generation, w.pair+1, len(t.Parents)/2), append(lines, picture(rest)...))
}

var (
	parentNames  = [2]string{"A", "B"}
	parentStyles = [2]theme.Style{theme.Green, theme.Magenta}
)

func (w *walk) selection(t *genetic.Trace) (string, func(rect) []string) {
	chosen, pair := make([]int, len(t.Before)), t.Parents[2*w.pair:][:2]
	for _, rank := range t.Parents {
		chosen[rank]++
	}
	sentence := fmt.Sprintf("%s, %s. Each ● is one of %d turns as a parent.", t.Selection, genetic.Selection.Explain(t.Selection), len(t.Parents))
	for i, rank := range pair {
		sentence += fmt.Sprintf(" Parent %s is rank %d%s.", parentNames[i], rank+1, t.Matings[w.pair].Why[i])
	}
	return sentence, func(r rect) []string {
		return ranking(r, t.Before, func(rank int) (string, theme.Style) {
			turns := strings.Repeat("●", chosen[rank])
			if chosen[rank] > 2 {
				turns = fmt.Sprint("●", chosen[rank])
			}
			if i := slices.Index(pair, int32(rank)); i >= 0 {
				return turns + parentNames[i], parentStyles[i].With(theme.Cursor)
			}
			if turns == "" {
				return "", theme.Faint
			}
			return turns, theme.Plain
		})
	}
}

func (w *walk) replacement(t *genetic.Trace) (string, func(rect) []string) {
	sentence := fmt.Sprintf("%d children (mean %s, best %s) take the places marked ✗ in a population whose mean was %s.", len(t.Children),
		theme.Score(stat.Mean(t.Children, nil)), theme.Score(slices.Min(t.Children)), theme.Score(stat.Mean(t.Before, nil)))
	if t.Elites > 0 {
		sentence += fmt.Sprintf(" The best %d stay as elites (★).", t.Elites)
	}
	if drawn := len(t.Survivors) - t.Elites; drawn > 0 {
		sentence += fmt.Sprintf(" %d survive (✓) by lot, not by merit.", drawn)
	}
	sentence += " The best order so far is also kept outside the population."
	survives := make([]bool, len(t.Before))
	for _, rank := range t.Survivors {
		survives[rank] = true
	}
	return sentence, func(r rect) []string {
		return ranking(r, t.Before, func(rank int) (string, theme.Style) {
			switch {
			case rank < t.Elites:
				return "★", theme.Greedy
			case survives[rank]:
				return "✓", theme.Best
			}
			return "✗", theme.Faint
		})
	}
}

// ranking lists a population in columns, best first, with a mark beside each.
func ranking(r rect, losses []float64, mark func(rank int) (string, theme.Style)) []string {
	digits, score := len(fmt.Sprint(len(losses))), len(theme.Score(losses[0]))-1
	width := digits + score + 5
	across := max(1, r.w/width)
	rows := min(r.h, (len(losses)+across-1)/across)
	if rows <= 0 {
		return nil
	}
	lines := make([]string, rows)
	for rank := range min(len(losses), rows*across) {
		sign, style := mark(rank)
		text := fmt.Sprintf("%*d %-*s%s", digits, rank+1, score+1, strings.TrimPrefix(theme.Score(losses[rank]), "0"), sign)
		if more := len(losses) - rank; rank == rows*across-1 && more > 1 {
			text, style = fmt.Sprintf("…%d more", more), theme.Faint
		}
		lines[rank%rows] += theme.Fit(style.Paint(text), width)
	}
	return lines
}
