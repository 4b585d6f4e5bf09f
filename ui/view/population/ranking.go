package population

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"frontload/engine/genetic"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
)

var selectionPage = page{
	name: "selection", walk: true, still: true,
	about: "The population by rank and score. Each ● is one turn as a parent.",
	text: func(sc scene) string {
		t := sc.Trace
		text := fmt.Sprintf("%s, %s.", t.Selection, genetic.Selection.Explain(t.Selection))
		for i, rank := range sc.parentRanks() {
			text += fmt.Sprintf(" Parent %d is rank %d, %s.", i+1, rank+1, sc.mating().Why[i])
		}
		return text
	},
	draw: func(sc scene, a view.Area) []string { return sc.ranking(a, sc.selected()) },
}

var replacementPage = page{
	name: "replacement", walk: true, still: true,
	about: "★ elite · ✓ survives · ✗ replaced · + child. The best so far is kept aside.",
	text: func(sc scene) string {
		t := sc.Trace
		text := fmt.Sprintf("Children (mean %s, best %s) take the %s marked ✗ in a population whose mean was %s.",
			theme.Score(stat.Mean(t.Children, nil)), theme.Score(slices.Min(t.Children)),
			theme.Plural(len(t.Children), "place"), theme.Score(stat.Mean(t.Before, nil)))
		switch {
		case t.Elites == 1:
			text += " The best stays as an elite (★)."
		case t.Elites > 1:
			text += fmt.Sprintf(" The best %d stay as elites (★).", t.Elites)
		}
		drawn := len(t.Survivors) - t.Elites
		if drawn > 0 {
			text += fmt.Sprintf(" The other %s (✓) went by lot, not by merit.", theme.Plural(drawn, "place"))
		}
		return text
	},
	draw: func(sc scene, a view.Area) []string { return sc.ranking(a, sc.replaced()) },
}

func (sc scene) parentRanks() []int32 { return sc.Trace.Parents[2*sc.pairIndex():][:2] }

// An entry is one order in a ranking. Its genes may be nil.
type entry struct {
	rank, mark string
	loss       float64
	genes      model.Order
	style      theme.Style
}

// mostEntries is more than any screen lists.
const mostEntries = 2000

func entries(losses []float64, genes []model.Order) []entry {
	all := make([]entry, len(losses))
	for i, loss := range losses {
		all[i] = entry{loss: loss, style: theme.Faint}
		if i < mostEntries {
			all[i].rank = fmt.Sprint(i + 1)
		}
		if genes != nil {
			all[i].genes = genes[i]
		}
	}
	return all
}

// selected marks each order with its turns as a parent.
func (sc scene) selected() []entry {
	all, turns := entries(sc.Trace.Before, sc.Trace.BeforeGenes), map[int32]int{}
	for _, rank := range sc.Trace.Parents {
		turns[rank]++
	}
	for rank, count := range turns {
		all[rank].mark, all[rank].style = strings.Repeat("●", min(count, 2)), theme.Plain
		if count > 2 {
			all[rank].mark = fmt.Sprint("●", count)
		}
	}
	for i, rank := range sc.parentRanks() {
		all[rank].style = parentStyles[i].With(theme.Cursor)
		all[rank].rank = parentNames[i]
	}
	return all
}

// replaced marks each order with its fate, and adds the children.
func (sc scene) replaced() []entry {
	t := sc.Trace
	all := entries(t.Before, t.BeforeGenes)
	for i := range all {
		all[i].mark = "✗"
	}
	for i, rank := range t.Survivors {
		all[rank].mark, all[rank].style = "✓", theme.Best
		if i < t.Elites {
			all[rank].mark, all[rank].style = "★", theme.Greedy
		}
	}
	for _, child := range entries(t.Children, t.ChildGenes) {
		child.rank, child.mark, child.style = "", "+", theme.Mean
		all = append(all, child)
	}
	return all
}

// ranking lists orders in columns, with their genes if there is room for all of those.
func (sc scene) ranking(a view.Area, all []entry) []string {
	if a.H == 0 {
		return nil
	}
	rankWidth, scoreWidth := max(2, len(fmt.Sprint(len(sc.Trace.Before)))), len(theme.Score(all[0].loss))-1
	markWidth := 1
	for _, e := range all[:min(len(all), mostEntries)] {
		markWidth = max(markWidth, theme.Width(e.mark))
	}
	width := rankWidth + 1 + scoreWidth + 1 + markWidth + 1
	separator := view.If(sc.names.width > 1, " ")
	genesWidth := len(sc.names.join(all[0].genes, separator)) + 3
	withGenes := all[0].genes != nil && a.W/(width+genesWidth)*a.H >= len(all)
	if withGenes {
		width += genesWidth
	}
	across := max(1, a.W/width)
	rows := min(a.H, max((len(all)+across-1)/across, min(len(sc.Trace.Before), 10)))
	lines := make([]string, rows)
	for i, e := range all[:min(len(all), rows*across)] {
		text := fmt.Sprintf("%*s %-*s ", rankWidth, e.rank, scoreWidth, strings.TrimPrefix(theme.Score(e.loss), "0"))
		if withGenes {
			text += sc.names.join(e.genes, separator) + " "
		}
		text = e.style.Paint(text + e.mark)
		more := len(all) - i
		if i == rows*across-1 && more > 1 {
			text = theme.Faint.Paint(fmt.Sprintf("…%d more", more))
		}
		lines[i%rows] += theme.Fit(text, width)
	}
	return lines
}
