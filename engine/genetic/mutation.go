package genetic

import (
	"slices"

	"frontload/model"
)

// A mutation changes one child, of at least two genes, at the places that pick chooses.
// The operators follow Larrañaga et al. (1999), section 4.3.
type mutation struct {
	name, meaning string
	pick          func(w *workbench, n int)
	mutate        func(w *workbench, order model.Order)
}

var mutations = []mutation{
	{"DM", "displacement: a segment moves elsewhere", pickMove, dm},
	{"EM", "exchange: two tests swap places", pickEnds, em},
	{"ISM", "insertion: one test moves elsewhere", pickOne, dm},
	{"IVM", "inversion: a segment moves elsewhere, reversed", pickMove, ivm},
	{"SIM", "simple inversion: a segment is reversed where it is", pickEnds, sim},
	{"SM", "scramble: a segment is shuffled", pickEnds, sm},
}

// two returns two different numbers below n.
func (w *workbench) two(n int) (i, j int) {
	i, j = w.rng.IntN(n), w.rng.IntN(n-1)
	return i, j + int(one(j >= i))
}

// pickEnds picks a segment of at least two genes.
func pickEnds(w *workbench, n int) {
	i, j := w.two(n)
	w.site.from, w.site.to = min(i, j), max(i, j)+1
}

func pickOne(w *workbench, n int) {
	w.site.from, w.site.target = w.two(n)
	w.site.to = w.site.from + 1
}

// pickMove picks a segment short of the whole, and another place for it.
func pickMove(w *workbench, n int) {
	i, j := w.two(n)
	length := max(i, j) - min(i, j)
	w.site.from, w.site.target = w.two(n - length + 1)
	w.site.to = w.site.from + length
}

// dm moves the segment so that it starts at target.
func dm(w *workbench, order model.Order) {
	segment := w.spare[:copy(w.spare, order[w.site.from:w.site.to])]
	if w.site.target < w.site.from {
		copy(order[w.site.target+len(segment):], order[w.site.target:w.site.from])
	} else {
		copy(order[w.site.from:w.site.target], order[w.site.to:])
	}
	copy(order[w.site.target:], segment)
}

func em(w *workbench, order model.Order) {
	order[w.site.from], order[w.site.to-1] = order[w.site.to-1], order[w.site.from]
}

func ivm(w *workbench, order model.Order) {
	sim(w, order)
	dm(w, order)
}

func sim(w *workbench, order model.Order) { slices.Reverse(order[w.site.from:w.site.to]) }

func sm(w *workbench, order model.Order) { w.rng.Shuffle(order[w.site.from:w.site.to]) }
