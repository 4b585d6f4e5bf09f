package genetic

import (
	"frontload/engine"
	"frontload/model"
)

// A scratch is one goroutine's random generator and working memory, which lets operators run without
// allocating. What a method returns lasts until the next call that uses the same memory.
//
// Whether a test was picked is as good as a coin toss, so a processor would often guess a branch on it
// wrongly. The loops here therefore write every element, and then advance by a mark of 0 or 1.
type scratch struct {
	rng engine.Rand
	// marks is all zero between uses.
	marks         []uint8
	positions     []int32
	picked, spare model.Order

	// These are for scoring.
	whole   model.Order
	covered model.Set
	placer  *model.Placer
	_       [64]byte // keeps another goroutine's scratch off this cache line
}

func newScratch(p *model.Problem) *scratch {
	room := p.Tests() + 1 // the loops write one element past the last that they keep
	return &scratch{
		marks:     make([]uint8, room, room+64),
		positions: make([]int32, room),
		picked:    make(model.Order, room),
		spare:     make(model.Order, room),
		whole:     make(model.Order, p.Tests()),
		covered:   p.NewSet(),
		placer:    p.Constraints.NewPlacer(),
	}
}

func oneIf(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}

// twoBelow returns two different numbers below n.
func (s *scratch) twoBelow(n int) (i, j int) {
	i, j = s.rng.IntN(n), s.rng.IntN(n-1)
	return i, j + int(oneIf(j >= i))
}

// markTestsAt marks the tests at some positions of an order, and returns them. It uses picked.
func (s *scratch) markTestsAt(order model.Order, positions []int32) model.Order {
	tests, marks := s.picked[:len(positions)], s.marks
	for i, position := range positions {
		test := order[position]
		tests[i] = test
		marks[test] = 1
	}
	return tests
}

// placesOfMarked returns the positions at which an order has the marked tests, from left to right.
// It clears the marks, and uses spare.
func (s *scratch) placesOfMarked(order model.Order) []int32 {
	places, marks, count := s.spare, s.marks, 0
	for position, test := range order {
		places[count] = int32(position)
		count += int(marks[test])
	}
	clear(marks)
	return places[:count]
}

// withoutMarked returns an order without the marked tests, read from start and wrapping round.
// It clears the marks, and uses spare.
func (s *scratch) withoutMarked(order model.Order, start int32) model.Order {
	rest, marks, count := s.spare, s.marks, 0
	for _, part := range [2]model.Order{order[start:], order[:start]} {
		for _, test := range part {
			rest[count] = test
			count += int(1 - marks[test])
		}
	}
	clear(marks)
	return rest[:count]
}

// index returns each test's position in an order. It uses spare.
func (s *scratch) index(order model.Order) []int32 {
	positions := s.spare
	for position, test := range order {
		positions[test] = int32(position)
	}
	return positions
}

// fill puts the picked tests at their positions in a child, and the rest between them.
// rest comes from withoutMarked, so that there is room to read one past its end.
func (s *scratch) fill(child model.Order, positions []int32, picked, rest model.Order) {
	s.mark(positions)
	marks, next := s.marks, 0
	rest = rest[:len(rest)+1]
	for position := range child {
		child[position] = rest[next]
		next += int(1 - marks[position])
	}
	for i, position := range positions {
		child[position] = picked[i]
		marks[position] = 0
	}
}

// mark sets the marks of some tests or positions.
func (s *scratch) mark(indexes []int32) {
	marks := s.marks
	for _, i := range indexes {
		marks[i] = 1
	}
}

// markedPositions returns which of the first n marks are set, and clears them. It uses positions.
func (s *scratch) markedPositions(n int) []int32 {
	positions, count := s.positions, 0
	for position, mark := range s.marks[:n] {
		positions[count] = int32(position)
		count += int(mark)
	}
	clear(s.marks[:n])
	return positions[:count]
}
