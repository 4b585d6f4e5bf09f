package greedy

import (
	"math"
	"slices"

	"frontload/model"
)

// A candidate is a test with its gain, and its gain per cost, when it was last looked at.
type candidate struct {
	ratio, gain float64
	test        int32
}

func newCandidate(test int32, gain, cost float64) candidate {
	return candidate{rounded(gain / cost), rounded(gain), test}
}

// rounded drops a number's last digits, so that 3 in 0.003 s ties with 1 in 0.001 s.
func rounded(v float64) float64 {
	const dropped = 1 << 16
	return math.Float64frombits((math.Float64bits(v) + dropped/2) &^ (dropped - 1))
}

// beats breaks a tie in favour of the greater gain, and then of the earlier test.
func (a candidate) beats(b candidate) bool {
	if a.ratio != b.ratio {
		return a.ratio > b.ratio
	}
	return a.gain > b.gain || a.gain == b.gain && a.test < b.test
}

// ranked returns those of the tests that gain anything after covered, best first.
func ranked(p *model.Problem, covered model.Set, cost []float64, tests model.Order) []candidate {
	list := make([]candidate, 0, len(tests))
	for _, t := range tests {
		gain := p.Gain(covered, t)
		if gain > 0 {
			list = append(list, newCandidate(t, gain, cost[t]))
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

// A candidateHeap is a binary heap with the best candidate first. Unlike container/heap,
// it allocates nothing and its comparisons inline.
type candidateHeap []candidate

func (h *candidateHeap) push(c candidate) {
	*h = append(*h, c)
	h.siftUp(len(*h)-1, c)
}

// siftUp puts c at the hole i, or as far above it as c belongs.
func (h candidateHeap) siftUp(i int, c candidate) {
	for ; i > 0 && c.beats(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = c
}

// pop moves the hole at the top down to a leaf, and fills it with the last candidate.
func (h *candidateHeap) pop() candidate {
	heap := *h
	top, last, hole := heap[0], len(heap)-1, 0
	for child := 1; child < last; child = 2*hole + 1 {
		if heap[child+1].beats(heap[child]) && child+1 < last {
			child++
		}
		heap[hole] = heap[child]
		hole = child
	}
	heap.siftUp(hole, heap[last])
	*h = heap[:last]
	return top
}
