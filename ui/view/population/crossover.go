package population

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"frontload/engine/genetic"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// Parents are numbered, since genes may be letters.
var (
	parentNames  = [2]string{"P1", "P2"}
	parentStyles = [2]theme.Style{theme.Cyan, theme.Magenta}
)

var crossoverPage = page{
	name: "crossover", walk: true, still: true,
	about: "Under each test is the parent that gave it its place. ▲ beats both parents.",
	focus: func(sc scene) int { return focusOf(sc.mating().Children[0].Crossing) },
	text: func(sc scene) string {
		m := sc.mating()
		same := view.If(slices.Equal(m.Parents[0], m.Parents[1]), " These parents are the same order.")
		return fmt.Sprintf("%s, %s.%s", sc.Trace.Crossover, genetic.Crossover.Explain(sc.Trace.Crossover), same)
	},
	draw: scene.drawCrossover,
}

// focusOf returns the position at which a crossover is best seen.
func focusOf(c genetic.Crossing) int {
	switch {
	case !c.Segment:
		return 0
	case c.Picked[0] == 0:
		return len(c.Picked) - 3
	}
	return int(c.Picked[0])
}

// drawCrossover draws each child under its parents. A long order goes on in further bands, as far as there is room.
func (sc scene) drawCrossover(a view.Area) []string {
	const childRows, mostCycles = 6, 6
	m, s := sc.mating(), sc.newStrip(a.W, a.H)
	from := sc.windowStart(focusOf(m.Children[0].Crossing), sc.pan, a.W)
	for band := 0; from < s.genes && s.y+band <= a.H; from += sc.room(a.W) {
		top := s.y
		s.window(from, sc.room(a.W))
		s.positions()
		for n, child := range m.Children {
			if n > 0 {
				s.y++
			}
			s.parents(m, n, child.Crossing)
			s.child(fmt.Sprint("child ", n+1), theme.Bold, m, n, child.Crossing)
			s.cuts(child.Crossing, 4)
			s.origins(n, child.Crossing)
			s.mapping(child.Crossing)
			if n == 0 {
				s.cycles(child.Crossing, min(a.H-s.y-childRows, mostCycles))
			}
		}
		s.y++
		band = s.y - top - 1
	}
	return s.Lines()
}

// parentOf returns which of the pair an origin is for the n-th child, or -1 if it is neither.
func parentOf(o genetic.Origin, n int) int {
	if o != genetic.First && o != genetic.Second {
		return -1
	}
	return (int(o) + n) % 2
}

// origin names and colours where a gene of the n-th child got its place.
func origin(o genetic.Origin, n int) (string, theme.Style) {
	switch o {
	case genetic.Both:
		return "=", theme.Plain
	case genetic.Chance:
		return "?", theme.Greedy
	case genetic.Mapped:
		return "m", theme.Greedy
	}
	parent := parentOf(o, n)
	return strconv.Itoa(parent + 1), parentStyles[parent]
}

func picked(c genetic.Crossing, position int) bool {
	_, found := slices.BinarySearch(c.Picked, int32(position))
	return found
}

// parents draws both parents, with the n-th child's site between them. The tests that were picked in one
// parent are marked in the other too.
func (s *strip) parents(m *genetic.Mating, n int, c genetic.Crossing) {
	donor := parentOf(c.Donor, n)
	given := make([]bool, len(s.names.suite.Tests))
	for _, position := range c.Picked {
		given[m.Parents[max(donor, 0)][position]] = true
	}
	for p, parent := range m.Parents {
		s.order("parent "+strconv.Itoa(p+1), parentStyles[p], parent, func(position int) theme.Style {
			switch {
			case !given[parent[position]], c.Cycles != nil && p != donor:
				return parentStyles[p]
			case p == donor || donor < 0:
				return parentStyles[p].With(theme.Cursor)
			}
			return theme.Bold
		})
		s.score(m.Losses[p])
		if p == 0 {
			s.site(c, donor)
		}
	}
}

// site draws what the crossover picked, pointing at the parent that gives those tests.
func (s *strip) site(c genetic.Crossing, donor int) {
	label, sign := "picked", "="
	switch {
	case c.Cycles != nil:
		s.row("cycle", theme.Faint, func(position int) (string, theme.Style) {
			if c.Cycles[position] == 0 {
				return "=", theme.Faint
			}
			return strconv.Itoa(c.Cycles[position]), theme.Greedy
		})
		return
	case c.Mapping != nil:
		label, sign = "maps to", [2]string{"↓", "↑"}[donor]
	case donor >= 0:
		sign = [2]string{"▴", "▾"}[donor]
	}
	s.row(label, theme.Faint, func(position int) (string, theme.Style) {
		return view.If(picked(c, position), sign), theme.Greedy
	})
}

// child draws the n-th child, each test in the colour of where it got its place.
func (s *strip) child(label string, style theme.Style, m *genetic.Mating, n int, c genetic.Crossing) {
	s.order(label, style, c.Genes, func(position int) theme.Style {
		_, style := origin(c.Origins[position], n)
		return style.With(theme.Bold)
	})
	s.scoreAgainst(c.Loss, min(m.Losses[0], m.Losses[1]))
}

// cuts draws the ends of a segment through the last rows.
func (s *strip) cuts(c genetic.Crossing, rows int) {
	if c.Segment {
		s.cut(int(c.Picked[0]), rows)
		s.cut(int(c.Picked[len(c.Picked)-1])+1, rows)
	}
}

func (s *strip) origins(n int, c genetic.Crossing) {
	s.row("from", theme.Faint, func(position int) (string, theme.Style) { return origin(c.Origins[position], n) })
	switch {
	case c.Mapping != nil:
		s.remark(0, "m: mapped", theme.Faint)
	case slices.Contains(c.Origins, genetic.Chance):
		s.remark(0, "?: chance", theme.Faint)
	}
}

// mapping spells out how PMX replaced each repeated test, starting with those on show.
func (s *strip) mapping(c genetic.Crossing) {
	if c.Mapping == nil {
		return
	}
	before := 0
	for _, o := range c.Origins[:s.columns[0]] {
		if o == genetic.Mapped {
			before++
		}
	}
	var chains []string
	for _, chain := range slices.Concat(c.Mapping[before:], c.Mapping[:before])[:min(len(c.Mapping), s.Width/4)] {
		chains = append(chains, s.names.join(chain[:min(len(chain), s.Width)], "→"))
	}
	s.note("repeats", strings.Join(chains, "   "), theme.Greedy)
}

// cycles draws a line through the positions of each of CX's cycles that is on show, in at most some rows.
func (s *strip) cycles(c genetic.Crossing, rows int) {
	if c.Cycles == nil {
		return
	}
	var shown []int
	for _, position := range s.columns {
		cycle := c.Cycles[position]
		if cycle > 0 && !slices.Contains(shown, cycle) {
			shown = append(shown, cycle)
		}
	}
	for _, cycle := range shown[:max(0, min(len(shown), rows))] {
		first, last := slices.Index(c.Cycles, cycle), 0
		for position, number := range c.Cycles {
			if number == cycle {
				last = position
			}
		}
		parent := parentOf(c.Origins[first], 0)
		s.row(fmt.Sprint("cycle ", cycle), theme.Faint, func(position int) (string, theme.Style) {
			text := view.If(position > first && position <= last, strings.Repeat("─", s.cell-1))
			if c.Cycles[position] == cycle {
				return text + "●", parentStyles[parent]
			}
			return text + view.If(text != "", "─"), parentStyles[parent]
		})
		s.remark(0, fmt.Sprint("parent ", parent+1), parentStyles[parent])
	}
}
