package genetic

import "frontload/model"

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

// share returns a quarter to a half of n, as in the paper.
func (w *workbench) share(n int) int { return max(1, n/4+w.rng.IntN(n/2-n/4+1)) }

func pickSegment(w *workbench, a, _ model.Order) {
	length := w.share(len(a))
	w.from = w.rng.IntN(len(a) - length + 1)
	w.to = w.from + length
}

func pickPoint(w *workbench, a, _ model.Order) { w.from, w.to = 0, 1+w.rng.IntN(len(a)-1) }

// pickPositions is Floyd's sampling, which draws one number per position.
func pickPositions(w *workbench, a, _ model.Order) {
	n := len(a)
	marked, from, rng := w.marked, n-w.share(n), w.rng
	for last := from; last < n; last++ {
		i := rng.IntN(last + 1)
		marked[last] = marked[i]
		marked[i] = 1
	}
	w.rng = rng
	w.takeMarked(n)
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
	moved, marked := w.gather(b), w.marked
	for _, t := range moved {
		marked[t] = 1
	}
	slots, next := w.spare, 0
	for i, t := range a {
		slots[next] = int32(i)
		next += int(marked[t])
	}
	copy(child, a)
	for k, t := range moved {
		child[slots[k]], marked[t] = t, 0
	}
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
