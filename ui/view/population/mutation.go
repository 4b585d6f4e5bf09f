package population

import (
	"fmt"

	"frontload/engine/genetic"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
)

var mutationPage = page{
	name: "mutation", walk: true, still: true,
	about: "Each child before and after, at the same positions. ▲ beats the order above it.",
	text: func(sc scene) string {
		t, m := sc.Trace, sc.mating()
		return fmt.Sprintf("%s, %s. Each child has a chance of %s. The parents score %s and %s.",
			t.Mutation, genetic.Mutation.Explain(t.Mutation), theme.Percent(t.MutationRate),
			theme.Score(m.Losses[0]), theme.Score(m.Losses[1]))
	},
	draw: scene.drawMutation,
}

func (sc scene) drawMutation(a view.Area) []string {
	s := sc.newStrip(a.W, a.H)
	for n, child := range sc.mating().Children {
		label := fmt.Sprint("child ", n+1)
		if child.Mutant == nil {
			s.window(0, sc.room(a.W))
			s.positions()
			s.order(label, theme.Bold, child.Genes, func(int) theme.Style { return theme.Plain })
			s.score(child.Loss)
			s.note("", "was not mutated", theme.Faint)
			s.y++
			continue
		}
		m := *child.Mutant
		s.around(m.Ends)
		s.positions()
		s.mutated(label, theme.Bold, m, child.Genes)
		s.score(child.Loss)
		s.pointers("picked", "▴", m, child.Genes)
		s.pointers("placed", "▾", m, m.Genes)
		s.mutated("mutated", theme.Bold, m, m.Genes)
		s.scoreAgainst(m.Loss, child.Loss)
		s.y++
	}
	return s.Lines()
}

// mutated draws an order, with the tests that a mutation picked marked.
func (s *strip) mutated(label string, style theme.Style, m genetic.Mutant, order model.Order) {
	s.order(label, style, order, func(position int) theme.Style {
		if m.Moved[order[position]] {
			return theme.Greedy.With(theme.Cursor)
		}
		return theme.Plain
	})
}

// pointers draws a sign at each position where an order has a test that a mutation picked.
func (s *strip) pointers(label, sign string, m genetic.Mutant, order model.Order) {
	s.row(label, theme.Faint, func(position int) (string, theme.Style) {
		return view.If(m.Moved[order[position]], sign), theme.Greedy
	})
}
