package genetic

import (
	"math/bits"

	"frontload/model"
)

// A crossover makes two children of two parents. pick chooses a site once, and cross runs twice, the
// second time with the parents exchanged. Parents have at least two genes.
//
// The operators and their examples follow Larrañaga et al. (1999), section 4.3.
type crossover struct {
	name, meaning string
	pick          func(s *scratch, a, b model.Order) site
	cross         func(s *scratch, at site, child, a, b model.Order)
	// mirrored says that the second child's cut is as far from the end as the first child's is from the start.
	mirrored bool

	// The rest is for drawing it. The tests at the site come from donor, and the others from rest.
	donor, rest Origin
	// annotate, if set, adds what is particular to the operator.
	annotate func(c *Crossing, a, b model.Order)
}

// A site is where a crossover acts: on the segment from one position up to, but not including,
// another, or else on a sorted list of positions.
type site struct {
	from, to  int32
	positions []int32
}

var crossovers = []crossover{
	{
		name: "CX", meaning: "cycle: every test keeps the position it has in one of the parents",
		pick: pickCycles, cross: cycle, donor: Second, rest: First, annotate: numberCycles,
	}, {
		name: "MPX", meaning: "maximal preservative: a segment of one parent, then the rest in the other's order",
		pick: pickSegment, cross: maximalPreservative, donor: First, rest: Second,
	}, {
		name: "OX1", meaning: "order: a segment stays put, and the rest wraps round it in the other parent's order",
		pick: pickSegment, cross: orderCrossover, donor: First, rest: Second,
	}, {
		name: "OX2", meaning: "order-based: some tests take the order that they have in the other parent",
		pick: pickPositions, cross: orderBased, donor: Second, rest: First,
	}, {
		name: "PMX", meaning: "partially mapped: a segment comes from the other parent, and repeats are mapped away",
		pick: pickSegment, cross: partiallyMapped, donor: Second, rest: First, annotate: traceMapping,
	}, {
		name: "POS", meaning: "position-based: some positions come from the other parent, and the rest close up",
		pick: pickPositions, cross: positionBased, donor: Second, rest: First,
	}, {
		name: "VR", meaning: "voting: positions on which the parents agree stay, and the rest are shuffled",
		pick: pickAgreed, cross: voting, donor: Both, rest: Chance,
	}, {
		name: "OP", meaning: "one-point: the start of one parent, then the rest in the other's order",
		pick: pickPoint, cross: maximalPreservative, mirrored: true, donor: First, rest: Second,
	},
}

// orderBased is OX2. The tests at the picked positions of b keep the places that they have in a,
// but fill them in b's order.
//
//	b      2 [4][6] 8  7 [5] 3  1    the picked positions hold 4, 6 and 5
//	a      1  2  3 [4][5][6] 7  8    a has those tests in these places
//	child  1  2  3 [4][6][5] 7  8    which they fill in b's order
func orderBased(s *scratch, at site, child, a, b model.Order) {
	picked := s.markTestsAt(b, at.positions)
	places := s.placesOfMarked(a)
	copy(child, a)
	for i, place := range places {
		child[place] = picked[i]
	}
}

// positionBased is POS. The child has b's tests at the picked positions, and the others in a's order.
//
//	b      2 [4][6] 8  7 [5] 3  1
//	a      1  2  3  .  .  .  7  8    without 4, 6 and 5
//	child  1 [4][6] 2  3 [5] 7  8
func positionBased(s *scratch, at site, child, a, b model.Order) {
	picked := s.markTestsAt(b, at.positions)
	rest := s.withoutMarked(a, 0)
	s.fill(child, at.positions, picked, rest)
}

// orderCrossover is OX1. A segment of a stays where it is. The other tests follow it in b's order, which
// is read from the end of the segment. Both the reading and the writing wrap round.
//
//	a      1  2 |3  4  5| 6  7  8
//	b      2  4 |6  8  7| 5  3  1    read from the second cut, without 3, 4 and 5: 1 2 6 8 7
//	child  8  7 |3  4  5| 1  2  6
func orderCrossover(s *scratch, at site, child, a, b model.Order) {
	segment := a[at.from:at.to]
	s.mark(segment)
	rest := s.withoutMarked(b, at.to)
	copy(child[at.from:], segment)
	written := copy(child[at.to:], rest)
	copy(child, rest[written:])
}

// maximalPreservative is MPX. The child starts with a segment of a, and the other tests follow in b's order.
// With a segment from the start of a, it is the one-point crossover OP of Li et al.
//
//	a      1  2 |3  4  5| 6  7  8
//	b      2  .  6  8  7  .  .  1    without 3, 4 and 5
//	child |3  4  5| 2  6  8  7  1
func maximalPreservative(s *scratch, at site, child, a, b model.Order) {
	segment := a[at.from:at.to]
	s.mark(segment)
	rest := s.withoutMarked(b, 0)
	copy(child, segment)
	copy(child[len(segment):], rest)
}

// partiallyMapped is PMX. The child is a with a segment of b. A test that is then there twice is replaced,
// outside the segment, by the one that it has displaced. Swapping each of b's tests into place does just that.
//
//	a      1  2  3 |4  5  6| 7  8
//	b      3  7  5 |1  6  8| 2  4    the segment maps 1→4, 6→5 and 8→6
//	child  4  2  3 |1  6  8| 7  5    1 becomes 4, and 8 becomes 6, which becomes 5
func partiallyMapped(s *scratch, at site, child, a, b model.Order) {
	copy(child, a)
	position := s.index(a)
	for i := at.from; i < at.to; i++ {
		j := position[b[i]]
		position[child[i]] = j
		child[i], child[j] = child[j], child[i]
	}
}

// cycle is CX. The positions fall into cycles, each of which holds the same tests in both parents.
// The child takes the picked cycles from b, and the others from a.
//
//	a      1  2 [3] 4 [5][6][7] 8
//	b      2  4 [6] 8 [7][5][3] 1    the cycles are 1→2→4→8→1 and 3→6→5→7→3
//	child  1  2 [6] 4 [7][5][3] 8
func cycle(_ *scratch, at site, child, a, b model.Order) {
	copy(child, a)
	for _, i := range at.positions {
		child[i] = b[i]
	}
}

// voting is VR for two parents. The positions on which they agree stay, and the other tests are shuffled.
//
//	a      [1][2] 4  3  5 [6]
//	b      [1][2] 3  5  4 [6]
//	child  [1][2] 4  5  3 [6]
func voting(s *scratch, at site, child, a, _ model.Order) {
	agreed := s.markTestsAt(a, at.positions)
	rest := s.withoutMarked(a, 0)
	s.rng.Shuffle(rest)
	s.fill(child, at.positions, agreed, rest)
}

// pickPositions picks a quarter to a half of the positions, as in the paper. Each has a chance of 3 in 8,
// and the draw is repeated until the count is in range.
func pickPositions(s *scratch, a, _ model.Order) site {
	n := len(a)
	positions, count := s.positions[:n], 0
	for count < max(1, n/4) || count > n/2 {
		count = 0
		// Three random words decide 64 positions at once: a bit of x & (y | z) is set 3 times in 8.
		for first := 0; first < n; first += 64 {
			x, y, z := s.rng.Uint64(), s.rng.Uint64(), s.rng.Uint64()
			beyondEnd := max(0, first+64-n)
			for picks := (x & (y | z)) >> beyondEnd; picks != 0; picks &= picks - 1 {
				positions[count] = int32(first + bits.TrailingZeros64(picks))
				count++
			}
		}
	}
	return site{positions: positions[:count]}
}

// pickSegment picks a segment of a quarter to a half of the order, as in the paper.
func pickSegment(s *scratch, a, _ model.Order) site {
	shortest, longest := len(a)/4, len(a)/2
	length := max(1, shortest+s.rng.IntN(longest-shortest+1))
	from := s.rng.IntN(len(a) - length + 1)
	return site{from: int32(from), to: int32(from + length)}
}

// pickPoint picks the segment before one cut.
func pickPoint(s *scratch, a, _ model.Order) site {
	return site{to: int32(1 + s.rng.IntN(len(a)-1))}
}

// pickCycles picks each cycle of positions or not, by the toss of a coin.
func pickCycles(s *scratch, a, b model.Order) site {
	const visited = -1
	position := s.index(a)
	for _, test := range a {
		toss := uint8(s.rng.IntN(2))
		// From a test in a, go to the test that b has in the same position, until the cycle closes.
		for position[test] != visited {
			i := position[test]
			position[test] = visited
			s.marks[i] = toss
			test = b[i]
		}
	}
	return site{positions: s.markedPositions(len(a))}
}

// pickAgreed picks the positions at which the parents have the same test.
func pickAgreed(s *scratch, a, b model.Order) site {
	for i := range a {
		s.marks[i] = oneIf(a[i] == b[i])
	}
	return site{positions: s.markedPositions(len(a))}
}
