package population

import (
	"fmt"
	"slices"

	"frontload/engine/genetic"
	"frontload/ui/theme"
	"frontload/ui/view"
)

var ancestryPage = page{
	name:  "ancestry",
	about: "A child is of its fitter parent's line. Tests that have moved since the row below are bright.",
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
		return fmt.Sprintf("The best order's line has improved %s, %d with a mutation.", theme.Plural(bred, "time"), mutated)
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
	return x.Crossover + " with " + theme.Score(x.MateLoss) + view.If(x.Mutation != "", ", "+x.Mutation)
}

func (sc scene) ancestryPane(r view.Rect) view.Pane {
	return view.Pane{
		Name: "ancestry", Rect: r, Title: "Ancestry of the best order", About: ancestryPage.about,
		Draw: func(a view.Area) []string { return sc.drawAncestry(a, 0) },
	}
}

// drawAncestry lists the ancestors from the given one on, as far as there is room.
func (sc scene) drawAncestry(a view.Area, top int) []string {
	const generationWidth, howWidth = 6, 22
	line := sc.ancestors()
	if len(line) == 0 {
		return nil
	}
	top = max(0, min(top, len(line)-(a.H-1)))
	a.Part(0, 1, a.W, a.H).ScrollBar(top, len(line))
	scoreWidth := len(theme.Score(line[0].Loss)) + 2
	row := func(generation, score, how string) string {
		return theme.Right(generation, generationWidth) + "  " + theme.Fit(score, scoreWidth) + theme.Fit(how, howWidth)
	}
	lines := []string{theme.Faint.Paint(row("gen", sc.Metric(), "made by") + "order")}
	room := (a.W - theme.Width(row("", "", ""))) / (sc.names.width + 1)
	for i := top; i < min(len(line), top+a.H-1); i++ {
		x, score := line[i], theme.Score(line[i].Loss)
		if i == 0 {
			score = theme.Best.With(theme.Bold).Paint(score)
		}
		lines = append(lines, row(theme.Count(sc.generationOf(x)), score, arrival(x))+sc.changedGenes(x, room))
	}
	return lines
}

// changedGenes writes the start of an ancestor's order. The tests that it has kept from the one before it
// are faint: those in the same position, or after the same test.
func (sc scene) changedGenes(x *genetic.Ancestor, room int) (text string) {
	for position, test := range x.Genes[:max(0, min(room, len(x.Genes)))] {
		style := theme.Plain
		if x.Previous != nil {
			style = theme.Greedy.With(theme.Bold)
			former := x.Previous.Genes
			was := slices.Index(former, test)
			if was == position || was > 0 && position > 0 && former[was-1] == x.Genes[position-1] {
				style = theme.Faint
			}
		}
		text += style.Paint(theme.Right(sc.names.of(test), sc.names.width)) + " "
	}
	return text
}
