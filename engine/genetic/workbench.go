package genetic

import (
	"frontload/engine"
	"frontload/model"
)

// A workbench is one goroutine's scratch space, and the places that an operator has picked.
// Its loops add 0 or 1 to an index where they might branch, because such branches are coin tosses.
type workbench struct {
	rng engine.Rand
	// A crossover picks either a half-open segment or a sorted list of positions.
	from, to  int
	positions []int32
	// A mutation picks a segment, and where it is to start if it moves.
	site struct{ from, to, target int }

	marked               []uint8 // all zero between uses
	picked, spare, whole model.Order
	set                  model.Set
	placer               *model.Placer
	evaluations          int64
	_                    [64]byte // keeps the next workbench off this cache line
}

func newWorkbench(p *model.Problem) *workbench {
	n := p.Tests() + 1
	return &workbench{
		positions: make([]int32, 0, n), marked: make([]uint8, n, n+64),
		picked: make(model.Order, n), spare: make(model.Order, n), whole: make(model.Order, n-1),
		set: p.NewSet(), placer: p.Layout.NewPlacer(),
	}
}

func one(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// takeMarked turns the first n marks into the picked positions.
func (w *workbench) takeMarked(n int) {
	positions, count := w.positions[:n+1], 0
	for i, mark := range w.marked[:n] {
		positions[count] = int32(i)
		count += int(mark)
	}
	clear(w.marked[:n])
	w.positions = positions[:count]
}

// gather returns the tests at the picked positions.
func (w *workbench) gather(order model.Order) model.Order {
	tests := w.picked[:len(w.positions)]
	for k, i := range w.positions {
		tests[k] = order[i]
	}
	return tests
}

// index returns each test's position in order.
func (w *workbench) index(order model.Order) []int32 {
	where := w.spare
	for i, t := range order {
		where[t] = int32(i)
	}
	return where
}

// without returns the tests of order that are not taken, read from start and wrapping round.
func (w *workbench) without(taken, order model.Order, start int) model.Order {
	rest, marked, count := w.spare, w.marked, 0
	for _, t := range taken {
		marked[t] = 1
	}
	for _, part := range [2]model.Order{order[start:], order[:start]} {
		for _, t := range part {
			rest[count] = t
			count += int(1 - marked[t])
		}
	}
	clear(marked)
	return rest[:count]
}

// interleave fills child with taken at the picked positions and rest, which it may read one past, between them.
func (w *workbench) interleave(child, taken, rest model.Order) {
	marked, next := w.marked, 0
	for _, i := range w.positions {
		marked[i] = 1
	}
	rest = rest[:len(rest)+1]
	for i := range child {
		child[i] = rest[next]
		next += int(1 - marked[i])
	}
	for k, i := range w.positions {
		child[i], marked[i] = taken[k], 0
	}
}
