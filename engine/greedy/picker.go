package greedy

import (
	"math"
	"slices"

	"frontload/model"
)

// A candidate is a test with its gain per cost when last looked at. Gains only fall as
// coverage grows, so a stale ratio is an upper bound and most tests need no second look.
type candidate struct {
	ratio      float64
	test, gain int32
}

// rate rounds away the ratio's last digits, so that 3 in 0.003 s ties with 1 in 0.001 s.
func rate(test int32, gain int, cost float64) candidate {
	const dropped = 1 << 16
	ratio := math.Float64frombits((math.Float64bits(float64(gain)/cost) + dropped/2) &^ (dropped - 1))
	return candidate{ratio, test, int32(gain)}
}

func (a candidate) beats(b candidate) bool {
	if a.ratio != b.ratio {
		return a.ratio > b.ratio
	}
	return a.gain > b.gain || a.gain == b.gain && a.test < b.test
}

// ranked returns those of the tests that cover anything, best first.
func ranked(p *model.Problem, cost []float64, tests model.Order) []candidate {
	list, nothing := make([]candidate, 0, len(tests)), p.NewSet()
	for _, t := range tests {
		if gain := int(p.Gain(nothing, t)); gain > 0 {
			list = append(list, rate(t, gain, cost[t]))
		}
	}
	slices.SortFunc(list, func(a, b candidate) int {
		if a.beats(b) {
			return -1
		}
		return 1
	})
	return list
}

// A picker makes the greedy choice. A round lasts from one reset of coverage to the next.
type picker struct {
	*Builder
	cost []float64
	// ranking holds the unplaced tests by their ratio with nothing covered. This round
	// has taken the first seen of them, and may take up to reach.
	ranking     []candidate
	seen, reach int
	fallen      queue       // those seen that were no longer the best
	refused     []candidate // those seen that the pins do not allow yet
}

func newPicker(b *Builder, cost []float64) *picker {
	tests := slices.DeleteFunc(b.Free(nil, model.Identity(len(cost))), b.Placed)
	ranking := ranked(b.problem, cost, tests)
	return &picker{Builder: b, cost: cost, ranking: ranking, reach: len(ranking)}
}

// cover places tests until everything is covered.
func (k *picker) cover() {
	for k.Left > 0 {
		if !k.pick() {
			k.place(k.Filler())
		}
	}
}

// repeat places the remaining tests, round after round, and returns the order.
// Thousands of near copies make as many rounds, each of which would look at them all.
// So once an allowance of looks is spent, a round chooses among the leaders only.
func (k *picker) repeat() model.Order {
	const leaders = 64
	n := len(k.cost)
	for allowance := 4<<20 + 32*n; len(k.order) < n; allowance -= k.seen {
		k.ranking = dropPlaced(k.ranking, k.seen, func(c candidate) bool { return k.Placed(c.test) })
		k.seen, k.reach, k.fallen, k.refused = 0, len(k.ranking), k.fallen[:0], k.refused[:0]
		if allowance < 0 {
			k.reach = min(k.reach, leaders)
		}
		clear(k.covered)
		if !k.pick() {
			k.place(k.Filler())
		}
		for more := true; more; {
			more = k.pick()
		}
	}
	return k.order
}

// pick places the test fixed here, or else the best allowed. It fails if none adds anything.
func (k *picker) pick() bool {
	if test, ok := k.Forced(); ok {
		k.place(test)
		return true
	}
	for {
		var c candidate
		switch {
		case k.seen < k.reach && (len(k.fallen) == 0 || k.ranking[k.seen].beats(k.fallen[0])):
			c = k.ranking[k.seen]
			k.seen++
		case len(k.fallen) > 0:
			c = k.fallen.pop()
		default:
			return false
		}
		switch gain := int(k.problem.Gain(k.covered, c.test)); {
		case gain == 0:
		case gain < int(c.gain):
			k.fallen.push(rate(c.test, gain, k.cost[c.test]))
		case !k.Allows(c.test):
			k.refused = append(k.refused, c)
		default:
			k.place(c.test)
			return true
		}
	}
}

func (k *picker) place(test int32) {
	if !k.Place(test) {
		return
	}
	for _, c := range k.refused {
		k.fallen.push(c)
	}
	k.refused = k.refused[:0]
}

// A queue is a binary heap with the best candidate first. Unlike container/heap,
// it allocates nothing and its comparisons inline.
type queue []candidate

func (q *queue) push(c candidate) {
	*q = append(*q, c)
	q.lift(len(*q)-1, c)
}

// lift puts c at the hole i, or as far above it as c belongs.
func (q queue) lift(i int, c candidate) {
	for ; i > 0 && c.beats(q[(i-1)/2]); i = (i - 1) / 2 {
		q[i] = q[(i-1)/2]
	}
	q[i] = c
}

func (q *queue) pop() candidate {
	h := *q
	top, last, hole := h[0], len(h)-1, 0
	for child := 1; child < last; child = 2*hole + 1 {
		if h[child+1].beats(h[child]) && child+1 < last {
			child++
		}
		h[hole], hole = h[child], child
	}
	h.lift(hole, h[last])
	*q = h[:last]
	return top
}
