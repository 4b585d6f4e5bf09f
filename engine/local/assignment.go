package local

import (
	"cmp"
	"math"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// An assignmentAnnealer searches, under CE, over which test owns each class: is the one credited with covering
// it. The order follows, since owners are best run by gain per cost. One move can so bring a test in, drop
// the tests that it makes useless and delay those that it weakens. Moves of an order would need a step for
// each of these, and most of those steps would be uphill.
type assignmentAnnealer struct {
	*model.Problem
	rand     engine.Rand
	tree     *ratioTree
	tests    model.Order // those undominated
	coverers [][]int32   // by class: the undominated tests that cover it
	open     []int32     // the classes that can change owner
	loaded   model.Order // the order last loaded
	// typicalArea is the mean marginal area of a test of that order's head.
	typicalArea float64

	owner  []int32   // by class
	gain   []float64 // by test
	bucket []int32   // by test: its place in the tree, or 0 if it owns nothing
	held   []int32   // by test: the bucket in which pins hold it, keptOut, or 0

	// The move under way, kept so that it can be undone.
	reassignments []reassignment
	affected      []affectedTest
	isAffected    []bool // by test

	work, evaluations int64
}

// keptOut says that pins keep a test out of the head.
const keptOut = -1

func newAssignmentAnnealer(p *model.Problem, rand engine.Rand) *assignmentAnnealer {
	n := p.Tests()
	a := &assignmentAnnealer{
		Problem:    p,
		rand:       rand,
		tests:      undominated(p),
		owner:      make([]int32, len(p.Weight)),
		gain:       make([]float64, n),
		bucket:     make([]int32, n),
		held:       make([]int32, n),
		isAffected: make([]bool, n),
	}
	a.coverers = Coverers(p, a.tests)
	cheapest := math.Inf(1)
	for _, cost := range p.Cost {
		if cost > 0 {
			cheapest = min(cheapest, cost)
		}
	}
	lightest := 1.0
	if p.Weighted() {
		lightest = slices.Min(p.Weight)
	}
	a.tree = newRatioTree(lightest/slices.Max(p.Cost), p.TotalGain/cheapest)
	return a
}

func (a *assignmentAnnealer) cloneAnnealer() annealable {
	twin := *a
	twin.tree = new(*a.tree)
	twin.open = slices.Clone(a.open)
	twin.loaded = slices.Clone(a.loaded)
	twin.owner = slices.Clone(a.owner)
	twin.gain = slices.Clone(a.gain)
	twin.bucket = slices.Clone(a.bucket)
	twin.held = slices.Clone(a.held)
	twin.reassignments, twin.affected = nil, nil
	twin.isAffected = make([]bool, a.Tests())
	return &twin
}

func (a *assignmentAnnealer) bytes() int { return 32*buckets + 21*a.Tests() + 8*len(a.owner) }

// load gives each class to the first test of order that covers it.
func (a *assignmentAnnealer) load(order model.Order) {
	a.loaded = append(a.loaded[:0], order...)
	a.work += int64(firstCoverers(a.Problem, order, a.owner, a.gain) + 40*len(order) + buckets)
	head := a.Head(order)
	a.typicalArea = 2 * a.AreaOf(a.Loss(order)) / float64(max(head, 1))
	a.holdPinned(order, head)
	a.tree.clear()
	for _, t := range order {
		a.bucket[t] = a.bucketFor(t)
		a.tree.add(a.entry(t))
	}
	a.open = a.open[:0]
	for c, tests := range a.coverers {
		hasRival := len(tests) > 1 || tests[0] != a.owner[c]
		if hasRival && a.bucket[a.owner[c]] < buckets {
			a.open = append(a.open, int32(c))
		}
	}
}

// holdPinned keeps each pinned test in the bucket of the free tests after it, and those pinned first above all.
func (a *assignmentAnnealer) holdPinned(order model.Order, head int) {
	if a.Constraints.Empty() {
		return
	}
	bucket := int32(1)
	for i, t := range slices.Backward(order) {
		switch {
		case i >= head && a.gain[t] == 0 && a.Constraints.Binds(t):
			a.held[t] = keptOut
		case a.Constraints.Binds(t):
			a.held[t] = bucket
		case a.gain[t] > 0:
			bucket = max(bucket, a.bucketFor(t))
		}
	}
	for _, t := range order {
		if !a.Constraints.IsFixed(t) {
			break
		}
		a.held[t] = buckets
	}
}

// entry returns a test as the tree should have it.
func (a *assignmentAnnealer) entry(test int32) entry {
	return entry{a.bucket[test], totals{a.gain[test], a.Cost[test]}}
}

// bucketFor returns the bucket in which a test belongs with its present gain.
func (a *assignmentAnnealer) bucketFor(test int32) int32 {
	if a.held[test] != 0 || a.gain[test] == 0 {
		return max(a.held[test], 0)
	}
	return a.tree.bucket(a.gain[test] / a.Cost[test])
}

// result returns the owners by ratio and then the rest, repaired to obey the pins.
// The rest come cheapest first, in case they have to fill the places before a fixed test.
func (a *assignmentAnnealer) result() model.Order {
	order := slices.Clone(a.loaded)
	slices.SortStableFunc(order, func(s, t int32) int {
		switch {
		case a.bucket[s] != a.bucket[t]:
			return int(a.bucket[t] - a.bucket[s])
		case a.bucket[s] == 0:
			return cmp.Compare(a.Cost[s], a.Cost[t])
		case a.held[s] != 0 || a.held[t] != 0:
			return int(a.held[t] - a.held[s])
		}
		return cmp.Compare(a.gain[t]/a.Cost[t], a.gain[s]/a.Cost[s])
	})
	a.work += 200 * int64(len(order))
	a.Constraints.NewPlacer().Repair(order)
	return order
}

func (a *assignmentAnnealer) spent() (work, evaluations int64) { return a.work, a.evaluations }

func (a *assignmentAnnealer) runMoves(temperature float64, _ *engine.Progress, most int64) {
	if len(a.open) == 0 {
		a.work += batchWork
		return
	}
	end, before := a.work+batchWork, a.evaluations
	for a.work < end && a.evaluations-before < most {
		a.try(temperature)
	}
}
