package ui

import (
	"fmt"
	"slices"
	"strconv"

	"frontload/engine/genetic"
	"frontload/model"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// A strip draws orders one above the other, from one position on. Tests are shown
// by their number in the original order.
type strip struct {
	*chart.Canvas
	from, cell, y, genes int
}

const stripLabel = 10

// strip returns one that starts a little before the position where something happens.
func (w *walk) strip(r rect, genes, focus int) *strip {
	s := &strip{Canvas: chart.NewCanvas(r.w, r.h), genes: genes, cell: len(strconv.Itoa(len(w.app.lower))) + 1}
	last := max(0, genes-s.room())
	start := min(max(focus-3, 0), last)
	s.from = min(max(start+w.pan, 0), last)
	w.pan = s.from - start
	return s
}

// bands has draw fill one band of rows after another, for as long as there are genes and room.
func (s *strip) bands(draw func()) []string {
	for height := 0; s.from < s.genes && s.y+height <= s.Height; s.from += s.room() {
		top := s.y
		s.row("position", theme.Faint, func(i int) (string, theme.Style) {
			return when(i == s.from || (i+1)%5 == 0, strconv.Itoa(i+1)), theme.Faint
		})
		draw()
		height = s.y - top
		s.y++
	}
	return s.Lines()
}

func (s *strip) room() int { return max(1, (s.Width-stripLabel-2)/s.cell) }

func (s *strip) x(position int) int { return stripLabel + (position-s.from)*s.cell }

func (s *strip) row(label string, style theme.Style, gene func(i int) (string, theme.Style)) {
	s.Text(0, s.y, label, style)
	end := min(s.genes, s.from+s.room())
	for i := s.from; i < end; i++ {
		text, style := gene(i)
		s.Text(s.x(i+1)-len([]rune(text)), s.y, text, style)
	}
	if end < s.genes && label != "" {
		s.Set(s.x(end)+1, s.y, '…', theme.Faint)
	}
	s.y++
}

func (s *strip) order(label string, style theme.Style, order model.Order, styleAt func(i int) theme.Style) {
	s.row(label, style, func(i int) (string, theme.Style) { return strconv.Itoa(int(order[i]) + 1), styleAt(i) })
}

// cut draws a bar before a position, through the last rows.
func (s *strip) cut(position, rows int) {
	for y := s.y - rows; y < s.y && position >= s.from && position <= s.from+s.room(); y++ {
		s.Set(s.x(position), y, '│', theme.Greedy)
	}
}

// origin names and colours where a gene of the i-th child came from.
func origin(o genetic.Origin, child int) (string, theme.Style) {
	switch o {
	case genetic.Both:
		return "=", theme.Cyan
	case genetic.Chance:
		return "?", theme.Greedy
	}
	parent := (int(o) + child) % 2
	return parentNames[parent], parentStyles[parent]
}

const tooFewGenes = "With fewer than two tests free to move, children are copies of their parents."

func nothing(rect) []string { return nil }

func (w *walk) crossover(t *genetic.Trace) (string, func(rect) []string) {
	m := t.Matings[w.pair]
	if len(m.Children) == 0 {
		return tooFewGenes, nothing
	}
	first, focus, marks := m.Children[0], 0, "▾ marks the positions picked"
	if first.Segment {
		focus, marks = int(first.Picked[0]), "│ marks the cuts"
		if focus == 0 {
			focus = len(first.Picked) - 3
		}
	}
	sentence := fmt.Sprintf("%s, %s. %s; under each test is where its place came from.", t.Crossover, genetic.Crossover.Explain(t.Crossover), marks)
	if slices.Equal(m.Parents[0], m.Parents[1]) {
		sentence += " These parents are the same order."
	}
	return sentence, func(r rect) []string {
		s := w.strip(r, len(first.Crossed), focus)
		return s.bands(func() {
			for n, c := range m.Children {
				s.child(m.Parents, n, c)
			}
		})
	}
}

// child draws the n-th child under its parents.
func (s *strip) child(parents [2]model.Order, n int, c genetic.Child) {
	picked := func(i int) bool { _, found := slices.BinarySearch(c.Picked, int32(i)); return found }
	s.row("", theme.Plain, func(i int) (string, theme.Style) { return when(picked(i) && !c.Segment, "▾"), theme.Greedy })
	for p, parent := range parents {
		s.order("parent "+parentNames[p], parentStyles[p], parent, func(i int) theme.Style {
			if picked(i) && (c.Donor == genetic.Both || (int(c.Donor)+n)%2 == p) {
				return parentStyles[p].With(theme.Cursor)
			}
			return parentStyles[p]
		})
	}
	s.order(fmt.Sprint("child ", n+1), theme.Bold, c.Crossed, func(i int) theme.Style {
		_, style := origin(c.Origins[i], n)
		return style.With(theme.Bold)
	})
	if c.Segment {
		s.cut(int(c.Picked[0]), 3)
		s.cut(int(c.Picked[len(c.Picked)-1])+1, 3)
	}
	s.row("  from", theme.Faint, func(i int) (string, theme.Style) { return origin(c.Origins[i], n) })
}

func (w *walk) mutation(t *genetic.Trace) (string, func(rect) []string) {
	m := t.Matings[w.pair]
	if len(m.Children) == 0 {
		return tooFewGenes, nothing
	}
	sentence := fmt.Sprintf("%s, %s. Each child has a chance of %s.", t.Mutation, genetic.Mutation.Explain(t.Mutation), w.app.setup.Settings.Text(genetic.MutationRate))
	for n, c := range m.Children {
		fate := "was spared"
		if c.Mutated != nil {
			fate = "was mutated"
		}
		sentence += fmt.Sprintf(" Child %d %s and scores %s.", n+1, fate, theme.Score(t.Children[2*w.pair+n]))
	}
	sentence += fmt.Sprintf(" Their parents score %s and %s.", theme.Score(t.Before[t.Parents[2*w.pair]]), theme.Score(t.Before[t.Parents[2*w.pair+1]]))
	return sentence, func(r rect) (lines []string) {
		pan := w.pan
		for n, c := range m.Children {
			w.pan = pan
			lines = append(lines, w.mutant(r, n, c)...)
		}
		return lines
	}
}

// mutant draws a child before and after, each where the tests that moved are.
func (w *walk) mutant(r rect, n int, c genetic.Child) (lines []string) {
	r.h = 3
	draw := func(label string, order model.Order) {
		moved := func(i int) bool { return c.Moved[order[i]] }
		s := w.strip(r, len(order), max(0, slices.IndexFunc(order, func(t int32) bool { return c.Moved[t] })))
		lines = append(lines, s.bands(func() {
			s.order(label, theme.Bold, order, func(i int) theme.Style { return when(moved(i), theme.Greedy.With(theme.Cursor)) })
			s.row("", theme.Plain, func(i int) (string, theme.Style) { return when(moved(i), "▴"), theme.Greedy })
		})...)
	}
	if draw(fmt.Sprint("child ", n+1), c.Crossed); c.Mutated != nil {
		draw("  mutated", c.Mutated)
	}
	return lines
}

// when returns value if the condition holds, and otherwise the zero value.
func when[T any](condition bool, value T) (zero T) {
	if condition {
		return value
	}
	return zero
}
