package population

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/genetic"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A comparison is what every operator makes of one pair of parents.
type comparison struct {
	mating    *genetic.Mating
	crossings []genetic.Crossing
	mutants   []genetic.Mutant
}

type pairOf struct {
	trace *genetic.Trace
	pair  int
}

func (v *View) wantComparison(sc scene) view.Command {
	t, pair := sc.Trace, sc.pairIndex()
	return v.comparison.Want(pairOf{t, pair}, func(context.Context) comparison {
		return comparison{&t.Matings[pair], t.CrossEachWay(pair), t.MutateEachWay(pair)}
	})
}

// compared returns the latest comparison, which may be a moment behind, if it fits the present genes.
func (sc scene) compared() (c comparison, ok bool) {
	c = sc.comparison.Value()
	if c.crossings == nil || len(c.mating.Parents[0]) != sc.genes() {
		return c, false
	}
	return c, int(slices.Max(c.mating.Parents[0])) < len(sc.names.suite.Tests)
}

var crossoversPage = page{
	name: "crossovers", still: true,
	about: "A test has the colour of the parent that gave it its place. ▲ beats both.",
	rows:  func(scene) int { return len(genetic.Crossover.Choices) },
	focus: scene.comparedFocus,
	text: func(sc scene) string {
		name := genetic.Crossover.Choices[sc.row]
		return name + ", " + genetic.Crossover.Explain(name) + "."
	},
	draw: scene.drawCrossovers,
}

func (sc scene) comparedFocus() int {
	if c, ok := sc.compared(); ok {
		return focusOf(c.crossings[sc.row])
	}
	return 0
}

// drawCrossovers draws each crossover's child under the same parents, and the workings of the selected one.
func (sc scene) drawCrossovers(a view.Area) []string {
	c, ok := sc.compared()
	if !ok {
		return nil
	}
	s, selected := sc.newStrip(a.W, a.H), c.crossings[sc.row]
	s.window(sc.windowStart(sc.comparedFocus(), sc.pan, a.W), sc.room(a.W))
	s.positions()
	s.parents(c.mating, 0, selected)
	s.cuts(selected, 3)
	if a.H > 16 {
		s.y++
	}
	for row, crossing := range c.crossings {
		a.Part(0, s.y, a.W, 1).OnClick(func(int, int, tea.MouseButton) view.Command {
			sc.row = row
			return nil
		})
		label, style := "  "+crossing.Operator, theme.Plain
		if row == sc.row {
			label, style = "▸ "+crossing.Operator, theme.Key
		}
		s.child(label, style, c.mating, 0, crossing)
		name, _, _ := strings.Cut(genetic.Crossover.Explain(crossing.Operator), ":")
		s.describe(name, crossing.Operator == sc.Trace.Crossover)
	}
	s.origins(0, selected)
	s.Text(0, s.y-1, selected.Operator+" from", theme.Faint)
	s.mapping(selected)
	s.cycles(selected, a.H-s.y)
	return s.Lines()
}

// describe names the last row's operator after its score, if there is room.
func (s *strip) describe(name string, inUse bool) {
	const leastRoom = 10
	if s.Width-s.x(len(s.columns))-gapWidth-scoreWidth >= leastRoom {
		s.remark(scoreWidth-1, name+view.If(inUse, ", in use"), theme.Faint)
	}
}

var mutationsPage = page{
	name: "mutations", still: true,
	about: "The tests that a mutation picked are marked. ▲ beats the order it was given.",
	text:  func(scene) string { return "Each mutation of the same order, from the same random numbers." },
	draw:  scene.drawMutations,
}

func (sc scene) drawMutations(a view.Area) []string {
	c, ok := sc.compared()
	if !ok {
		return nil
	}
	s, parent := sc.newStrip(a.W, a.H), c.mating.Parents[0]
	var ends []int
	for _, m := range c.mutants {
		ends = append(ends, m.Ends...)
	}
	s.around(ends)
	s.positions()
	s.order("parent 1", parentStyles[0], parent, func(int) theme.Style { return parentStyles[0] })
	s.score(c.mating.Losses[0])
	spacious := a.H >= 3+2*len(c.mutants)
	s.y++
	for _, m := range c.mutants {
		label := m.Operator
		if spacious {
			s.note("", genetic.Mutation.Explain(label)+view.If(label == sc.Trace.Mutation, " (in use)"), theme.Faint)
			s.Text(0, s.y-1, label, theme.Bold)
			label = ""
		}
		s.mutated(label, theme.Bold, m, m.Genes)
		s.scoreAgainst(m.Loss, c.mating.Losses[0])
	}
	return s.Lines()
}
