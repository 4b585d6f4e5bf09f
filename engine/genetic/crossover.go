package genetic

import (
	"math/bits"

	"frontload/model"
)

// A crossover makes two children: pick chooses places in the parents once, and cross runs
// twice, the second time with the parents exchanged. The operators follow Larrañaga et al.
// (1999), section 4.3. Parents have at least two genes.
type crossover struct {
	name, meaning string
	pick          func(w *workbench, a, b model.Order)
	cross         func(w *workbench, child, a, b model.Order)
	// The tests at the picked places come from one parent, and the others from rest.
	picked, rest Origin
}

var crossovers = []crossover{
	{"CX", "cycle: every test keeps the position it has in one of the parents", pickCycles, cx, Second, First},
	{"MPX", "maximal preservative: a segment of one parent, then the rest in the other's order", pickSegment, mpx, First, Second},
	{"OX1", "order: a segment stays put, and the rest wraps round it in the other parent's order", pickSegment, ox1, First, Second},
	{"OX2", "order-based: some tests take the order that they have in the other parent", pickPositions, ox2, Second, First},
	{"PMX", "partially mapped: a segment comes from the other parent, and repeats are mapped away", pickSegment, pmx, Second, First},
	{"POS", "position-based: some positions come from the other parent, and the rest close up", pickPositions, pos, Second, First},
	{"VR", "voting: positions on which the parents agree stay, and the rest are shuffled", pickAgreed, vr, Both, Chance},
	{"OP", "one-point: the start of one parent, then the rest in the other's order", pickPoint, op, First, Second},
}

// pickSegment picks a quarter to a half of the order, as in the paper.
func pickSegment(w *workbench, a, _ model.Order) {
	length := max(1, len(a)/4+w.rng.IntN(len(a)/2-len(a)/4+1))
	w.from = w.rng.IntN(len(a) - length + 1)
	w.to = w.from + length
}

func pickPoint(w *workbench, a, _ model.Order) { w.from, w.to = 0, 1+w.rng.IntN(len(a)-1) }

// pickPositions picks each position with a chance of 3 in 8, 64 at a time, until
// it has a quarter to a half of them.
func pickPositions(w *workbench, a, _ model.Order) {
	n, count, positions := len(a), 0, w.positions[:len(a)]
	for count < max(1, n/4) || count > n/2 {
		count = 0
		for from := 0; from < n; from += 64 {
			x, y, z := w.rng.Uint64(), w.rng.Uint64(), w.rng.Uint64()
			for picks := x & (y | z) >> max(0, from+64-n); picks != 0; picks &= picks - 1 {
				positions[count] = int32(from + bits.TrailingZeros64(picks))
				count++
			}
		}
	}
	w.positions = positions[:count]
}

// pickCycles picks each cycle of positions or not, by a coin toss.
func pickCycles(w *workbench, a, b model.Order) {
	const seen = -1
	where := w.index(a)
	for start, t := range a {
		toss := uint8(w.rng.IntN(2))
		for i := int32(start); where[t] != seen; {
			w.marked[i], where[t] = toss, seen
			t = b[i]
			i = where[t]
		}
	}
	w.takeMarked(len(a))
}

func pickAgreed(w *workbench, a, b model.Order) {
	for i := range a {
		w.marked[i] = one(a[i] == b[i])
	}
	w.takeMarked(len(a))
}

func cx(w *workbench, child, a, b model.Order) {
	copy(child, a)
	for _, i := range w.positions {
		child[i] = b[i]
	}
}

func mpx(w *workbench, child, a, b model.Order) {
	segment := a[w.from:w.to]
	copy(child, segment)
	copy(child[len(segment):], w.without(segment, b, 0))
}

func ox1(w *workbench, child, a, b model.Order) {
	segment := a[w.from:w.to]
	copy(child[w.from:], segment)
	rest := w.without(segment, b, w.to)
	copy(child, rest[copy(child[w.to:], rest):])
}

func ox2(w *workbench, child, a, b model.Order) {
	moved, marked, next := w.picked, w.marked, 0
	for k, i := range w.positions {
		moved[k], marked[b[i]] = b[i], 1
	}
	for i, t := range a[:len(child)] {
		mark, replacement := marked[t], moved[next]
		if mark != 0 {
			t = replacement
		}
		child[i], next = t, next+int(mark)
	}
	clear(marked)
}

func pmx(w *workbench, child, a, b model.Order) {
	copy(child, a)
	where := w.index(a)
	for i := w.from; i < w.to; i++ {
		j := where[b[i]]
		where[child[i]] = j
		child[i], child[j] = child[j], child[i]
	}
}

func pos(w *workbench, child, a, b model.Order) {
	taken := w.gather(b)
	w.interleave(child, taken, w.without(taken, a, 0))
}

func vr(w *workbench, child, a, _ model.Order) {
	agreed := w.gather(a)
	rest := w.without(agreed, a, 0)
	w.rng.Shuffle(rest)
	w.interleave(child, agreed, rest)
}

// op is the crossover of Li et al.: the first child starts with k tests of its parent,
// and the second with n-k of its own.
func op(w *workbench, child, a, b model.Order) {
	mpx(w, child, a, b)
	w.to = len(a) - w.to
}
