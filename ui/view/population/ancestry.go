package population

import (
	"fmt"
	"slices"

	"frontload/engine/genetic"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
)

var ancestryPage = page{
	name:  "ancestry",
	about: "A test has the colour of the parent that it follows, or yellow if neither.",
	rows:  func(sc scene) int { return len(sc.ancestors()) },
	text: func(sc scene) string {
		bred, mutated := 0, 0
		for _, x := range sc.ancestors() {
			if x.Arrival == genetic.Bred {
				bred++
			}
			if x.Mutation != "" {
				mutated++
			}
		}
		return fmt.Sprintf("The best order's line, by fitter parents: %s, %d with a mutation.",
			theme.Plural(bred, "gain"), mutated)
	},
	draw: func(sc scene, a view.Area) []string { return sc.drawAncestry(a, sc.row) },
}

// ancestors lists the best order and then the orders that it descends from, newest first.
func (sc scene) ancestors() (line []*genetic.Ancestor) {
	for x := sc.Ancestry; x != nil; x = x.Previous {
		line = append(line, x)
	}
	return line
}

// generationOf returns the generation in which an ancestor appeared.
func (sc scene) generationOf(x *genetic.Ancestor) int { return sc.Snap.Generation - (sc.Age - x.Age) }

func arrival(x *genetic.Ancestor) string {
	switch x.Arrival {
	case genetic.Shuffled:
		return "a random order"
	case genetic.Adopted:
		return "seeded"
	case genetic.Rescored:
		return "scored again"
	}
	return x.Crossover + view.If(x.Mutation != "", ", then "+x.Mutation)
}

func (sc scene) ancestryPane(r view.Rect) view.Pane {
	return view.Pane{
		Name: "ancestry", Rect: r, Title: "Ancestry of the best order", About: ancestryPage.about,
		Draw: func(a view.Area) []string { return sc.drawAncestry(a, 0) },
	}
}

// drawAncestry lists the ancestors from the selected one back. Each has its parents under it if there is room
// for all of those, and otherwise only the selected one has.
func (sc scene) drawAncestry(a view.Area, selected int) []string {
	const generationWidth, howWidth, rowsWithParents = 6, 16, 3
	line := sc.ancestors()
	if len(line) == 0 {
		return nil
	}
	selected = min(selected, len(line)-1)
	allParents := rowsWithParents*len(line)-1 <= a.H
	top := max(0, min(selected, len(line)+rowsWithParents-a.H))
	a.Part(0, 1, a.W, a.H-rowsWithParents).ScrollBar(top, len(line))

	scoreWidth := len(theme.Score(line[0].Loss)) + 2
	row := func(generation, how, score string) string {
		return theme.Right(generation, generationWidth) + "  " + theme.Fit(how, howWidth) + theme.Fit(score, scoreWidth)
	}
	room := max(0, (a.W-theme.Width(row("", "", "")))/(sc.names.width+1))
	lines := []string{theme.Faint.Paint(row("gen", "made by", sc.Metric()) + "order")}
	for i := top; i < min(len(line), top+a.H); i++ {
		x := line[i]
		generation := view.If(i == selected && !allParents, "▸ ") + theme.Count(sc.generationOf(x))
		score := theme.Best.With(theme.Bold).Paint(theme.Score(x.Loss))
		genes := sc.paintGenes(x.Genes, room, func(position int) theme.Style { return inherited(x, position) })
		lines = append(lines, row(generation, theme.Bold.Paint(arrival(x)), score)+genes)
		if x.Arrival != genetic.Bred || !allParents && i != selected {
			continue
		}
		for p, parent := range x.Parents {
			label := theme.Faint.Paint([2]string{"├ fitter parent", "└ its mate"}[p])
			genes := sc.paintGenes(parent.Genes, room, func(int) theme.Style { return parentStyles[p] })
			lines = append(lines, row("", label, theme.Faint.Paint(theme.Score(parent.Loss)))+genes)
		}
	}
	return lines
}

// inherited colours a test by the parent that has it in the same position, or else after the same test.
func inherited(x *genetic.Ancestor, position int) theme.Style {
	if x.Arrival != genetic.Bred {
		return theme.Plain
	}
	for p, parent := range x.Parents {
		if parent.Genes[position] == x.Genes[position] {
			return parentStyles[p].With(theme.Bold)
		}
	}
	for p, parent := range x.Parents {
		there := slices.Index(parent.Genes, x.Genes[position])
		if there > 0 && position > 0 && parent.Genes[there-1] == x.Genes[position-1] {
			return parentStyles[p].With(theme.Bold)
		}
	}
	return theme.Greedy.With(theme.Bold)
}

// paintGenes writes at most room genes.
func (sc scene) paintGenes(genes model.Order, room int, styleAt func(position int) theme.Style) (text string) {
	for position, test := range genes[:min(room, len(genes))] {
		text += styleAt(position).Paint(theme.Right(sc.names.of(test), sc.names.width)) + " "
	}
	return text
}
