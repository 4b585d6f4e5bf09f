package genetic

import (
	"slices"

	"frontload/model"
)

// A mutation changes one child, of at least two genes, in the span that pick chooses.
//
// The operators and their examples follow Larrañaga et al. (1999), section 4.3.
type mutation struct {
	name, meaning string
	pick          func(s *scratch, genes int) span
	mutate        func(s *scratch, at span, genes model.Order)
	// endsOnly says that it moves only the first and the last test of the segment.
	endsOnly bool
}

// A span is the segment from one position up to, but not including, another.
// If the mutation moves it, target is where it is to start.
type span struct{ from, to, target int }

var mutations = []mutation{
	{name: "DM", meaning: "displacement: a segment moves elsewhere", pick: pickMove, mutate: displace},
	{name: "EM", meaning: "exchange: two tests swap places", pick: pickEnds, mutate: exchange, endsOnly: true},
	{name: "ISM", meaning: "insertion: one test moves elsewhere", pick: pickOneMove, mutate: displace},
	{name: "IVM", meaning: "inversion: a segment moves elsewhere, reversed", pick: pickMove, mutate: invert},
	{name: "SIM", meaning: "simple inversion: a segment is reversed where it is", pick: pickEnds, mutate: reverse},
	{name: "SM", meaning: "scramble: a segment is shuffled", pick: pickEnds, mutate: scramble},
}

// displace is DM, which moves a segment so that it starts at the target. With a segment of one test it is ISM.
//
//	DM   1  2 [3  4  5] 6  7  8   becomes   1  2  6  7 [3  4  5] 8
//	ISM  1  2  3 [4] 5  6  7  8   becomes   1  2  3  5  6  7 [4] 8
func displace(s *scratch, at span, genes model.Order) {
	segment := s.spare[:at.to-at.from]
	copy(segment, genes[at.from:at.to])
	// The tests that the segment passes close the gap that it leaves.
	if at.target < at.from {
		copy(genes[at.target+len(segment):], genes[at.target:at.from])
	} else {
		copy(genes[at.from:at.target], genes[at.to:])
	}
	copy(genes[at.target:], segment)
}

// exchange is EM, which swaps two tests.
//
//	1  2 [3] 4 [5] 6  7  8   becomes   1  2 [5] 4 [3] 6  7  8
func exchange(_ *scratch, at span, genes model.Order) {
	first, last := at.from, at.to-1
	genes[first], genes[last] = genes[last], genes[first]
}

// reverse is SIM, which reverses a segment.
//
//	1  2 [3  4  5] 6  7  8   becomes   1  2 [5  4  3] 6  7  8
func reverse(_ *scratch, at span, genes model.Order) {
	slices.Reverse(genes[at.from:at.to])
}

// invert is IVM, which reverses a segment and moves it.
//
//	1  2 [3  4  5] 6  7  8   becomes   1  2  6  7 [5  4  3] 8
func invert(s *scratch, at span, genes model.Order) {
	reverse(s, at, genes)
	displace(s, at, genes)
}

// scramble is SM, which shuffles a segment.
//
//	1  2  3 [4  5  6  7] 8   may become   1  2  3 [5  6  7  4] 8
func scramble(s *scratch, at span, genes model.Order) {
	s.rng.Shuffle(genes[at.from:at.to])
}

// pickEnds picks a segment of at least two genes.
func pickEnds(s *scratch, genes int) span {
	i, j := s.twoBelow(genes)
	return span{from: min(i, j), to: max(i, j) + 1}
}

// pickOneMove picks one gene, and another place for it.
func pickOneMove(s *scratch, genes int) span {
	from, target := s.twoBelow(genes)
	return span{from: from, to: from + 1, target: target}
}

// pickMove picks a segment short of the whole, and another place for it.
func pickMove(s *scratch, genes int) span {
	i, j := s.twoBelow(genes)
	length := max(i, j) - min(i, j)
	from, target := s.twoBelow(genes - length + 1)
	return span{from: from, to: from + length, target: target}
}
