package code

import (
	"slices"

	"frontload/model"
	"frontload/ui/view"
)

// A reach says when one order first reaches each requirement, file and folder of a tree. It is immutable.
type reach struct {
	*tree
	timeline
	known *view.Known

	// ends holds, by test, the time at which it ends, and binOf the bin of that time.
	ends  []float64
	binOf []uint8
	// first holds, by requirement, the first test to cover it.
	first []int32
	// lost says, by requirement, that none of the tests that the limit keeps covers it. It is nil with no limit.
	lost []bool

	totals []totals // by node
	// histograms holds those of the nodes that are too large to count while drawing.
	histograms map[int32]*histogram
}

// totals sum up some requirements.
type totals struct {
	count, lost int
	// changed counts the changed requirements, and the changes that no requirement stands for.
	changed int
	// sum and latest are over the times at which the requirements are first reached.
	sum, latest float64
}

func (t totals) mean() float64 { return t.sum / float64(max(1, t.count)) }

func (t *totals) add(other totals) {
	t.count += other.count
	t.lost += other.lost
	t.changed += other.changed
	t.sum += other.sum
	t.latest = max(t.latest, other.latest)
}

const noTest = -1

func newReach(t *tree, known *view.Known) *reach {
	r := &reach{tree: t, timeline: newTimeline(known.Plan), known: known, histograms: map[int32]*histogram{}}
	r.ends = make([]float64, len(known.Order))
	r.binOf = make([]uint8, len(known.Order))
	elapsed := 0.0
	for _, test := range known.Order {
		elapsed += r.cost(known.Plan, test)
		r.ends[test] = elapsed
		r.binOf[test] = r.bin(elapsed)
	}
	r.first = firstToCover(t.suite, known.Order)
	if known.Cut != nil {
		r.lost = make([]bool, len(r.first))
		for requirement, test := range firstToCover(t.suite, known.Kept) {
			r.lost[requirement] = test == noTest
		}
	}
	r.sumUpNodes()
	return r
}

// firstToCover returns, by requirement, the first of some tests to cover it, or noTest.
func firstToCover(suite *model.Suite, tests model.Order) []int32 {
	first := slices.Repeat([]int32{noTest}, len(suite.Requirements))
	left := len(first)
	for i := 0; i < len(tests) && left > 0; i++ {
		for _, r := range suite.Tests[tests[i]].Covers {
			if first[r] == noTest {
				first[r] = tests[i]
				left--
			}
		}
	}
	return first
}

func (r *reach) sumUpNodes() {
	const mostToCountWhileDrawing = 2000
	r.totals = make([]totals, len(r.nodes))
	for _, requirement := range r.requirements {
		r.totals[r.fileOf[requirement]].add(r.totalsOf(requirement))
	}
	for _, change := range r.known.Plan.Evidence.Files {
		if n, ok := r.byPath[change.File]; ok {
			r.totals[n].changed = max(1, r.totals[n].changed)
		}
	}
	for n := int32(len(r.nodes)) - 1; n >= root; n-- {
		if n != root {
			r.totals[r.nodes[n].parent].add(r.totals[n])
		}
		if r.nodes[n].size() > mostToCountWhileDrawing {
			r.histograms[n] = r.count(r.of(n))
		}
	}
}

// when returns the time at which a requirement is first reached.
func (r *reach) when(requirement int32) float64 {
	if r.first[requirement] == noTest {
		return r.total
	}
	return r.ends[r.first[requirement]]
}

func (r *reach) totalsOf(requirements ...int32) (t totals) {
	for _, requirement := range requirements {
		t.count++
		t.sum += r.when(requirement)
		t.latest = max(t.latest, r.when(requirement))
		if r.lost != nil && r.lost[requirement] {
			t.lost++
		}
		if r.known.Plan.Changed(requirement) {
			t.changed++
		}
	}
	return t
}

func (r *reach) count(requirements []int32) *histogram {
	h := new(histogram)
	for _, requirement := range requirements {
		if r.first[requirement] != noTest {
			h[r.binOf[r.first[requirement]]]++
		}
	}
	return h
}

func (r *reach) histogramOf(n int32) *histogram {
	if h, ok := r.histograms[n]; ok {
		return h
	}
	return r.count(r.of(n))
}

// earliest returns the one of some requirements that is reached first.
func (r *reach) earliest(requirements []int32) int32 {
	best := requirements[0]
	for _, requirement := range requirements[1:] {
		if r.when(requirement) < r.when(best) {
			best = requirement
		}
	}
	return best
}
