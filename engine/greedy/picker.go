package greedy

import (
	"slices"

	"frontload/model"
)

// A picker makes the greedy choice, lazily (Minoux, 1978). Gains only fall as the order grows,
// so a test's last known ratio is an upper bound, and most tests need no second look.
// A round lasts from one reset of coverage to the next.
type picker struct {
	*Builder
	cost []float64
	// ranking holds the unplaced tests by their ratio with nothing covered. This round
	// has looked at the first seen of them, and may look at up to reach.
	ranking     []candidate
	seen, reach int
	demoted     candidateHeap // those seen that were no longer the best
	refused     []candidate   // those seen that the pins do not allow yet

	// These are for risk alone.
	work, allowance float64 // pairs looked at, and how many may be before picks stop being exact
	prerequisites   prerequisites
}

func newPicker(b *Builder, cost []float64) *picker {
	p := b.problem
	tests := slices.DeleteFunc(b.Free(nil, model.Identity(len(cost))), b.Placed)
	k := &picker{Builder: b, cost: cost, ranking: ranked(p, p.NewSet(), cost, tests)}
	k.reach = len(k.ranking)
	if p.Risk {
		k.allowance = 15e6 + 2*float64(p.Pairs())
		k.prerequisites = newPrerequisites(b.Placer)
	}
	return k
}

// cover places tests until there is nothing left to gain.
func (k *picker) cover() {
	for !k.Complete() {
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
	for looks := 4<<20 + 32*n; len(k.order) < n; looks -= k.seen {
		k.ranking = dropPlaced(k.ranking, k.seen, func(c candidate) bool { return k.Placed(c.test) })
		k.seen, k.reach = 0, len(k.ranking)
		k.demoted, k.refused = k.demoted[:0], k.refused[:0]
		if looks < 0 {
			k.reach = min(k.reach, leaders)
		}
		if len(k.ranking) > 0 {
			k.resetCoverage()
		}
		if !k.pick() {
			k.place(k.Filler())
		}
		for more := true; more; {
			more = k.pick()
		}
	}
	return k.order
}

// pick places the test fixed here, or else the best allowed. It fails if none gains anything.
func (k *picker) pick() bool {
	if test, ok := k.Forced(); ok {
		k.place(test)
		return true
	}
	for {
		stale, ok := k.pop()
		if !ok {
			return false
		}
		test := stale.test
		if k.Placed(test) { // as another's prerequisite
			continue
		}
		gain := k.gain(test)
		if gain == 0 {
			continue
		}
		k.work += float64(len(k.problem.Classes[test]) + lookCost)
		fresh := newCandidate(test, gain, k.cost[test])
		switch {
		case !k.goodEnough(fresh):
			k.demoted.push(fresh)
		case k.Allows(test):
			k.place(test)
			return true
		case k.advanceTowards(fresh):
			return true
		}
	}
}

// lookCost is the time that it takes to find a candidate and put it back, in pairs.
const lookCost = 100

// peek returns the candidate with the highest known ratio, and whether it is the next of the ranking.
func (k *picker) peek() (c candidate, inRanking, ok bool) {
	switch {
	case k.seen < k.reach && (len(k.demoted) == 0 || k.ranking[k.seen].beats(k.demoted[0])):
		return k.ranking[k.seen], true, true
	case len(k.demoted) > 0:
		return k.demoted[0], false, true
	}
	return c, false, false
}

func (k *picker) pop() (candidate, bool) {
	c, inRanking, ok := k.peek()
	switch {
	case inRanking:
		k.seen++
	case ok:
		k.demoted.pop()
	}
	return c, ok
}

// goodEnough reports whether a candidate that was just looked at is to be taken before all the others.
//
// Under risk, every pick lowers the gain of every test that shares a class with it, so exact picks can take
// time that is quadratic in the tests. Past an allowance of work, a pick may fall short of the best by a
// factor that grows with the work. By then little risk is left, and the loss hardly changes.
func (k *picker) goodEnough(c candidate) bool {
	rival, _, ok := k.peek()
	if !ok || !rival.beats(c) {
		return true
	}
	if !k.problem.Risk || k.work <= k.allowance {
		return false
	}
	excess := k.work/k.allowance - 1
	return c.ratio*(1+excess*excess/4) >= rival.ratio
}

// advanceTowards deals with a best candidate that the pins do not allow yet, which it sets aside.
// Under risk, if the test and those that it waits for are the best choice together, it places
// one of those and reports true. Otherwise a test that matters could wait long for one that does not.
func (k *picker) advanceTowards(c candidate) bool {
	waitsFor, complete := k.prerequisites.of(c.test)
	if len(waitsFor) == 0 {
		k.refused = append(k.refused, c)
		return false
	}
	next := slices.IndexFunc(waitsFor, k.Allows)
	if !complete || next < 0 {
		k.prerequisites.postpone(c, waitsFor[:1])
		return false
	}
	gain, cost := c.gain, k.cost[c.test]
	for _, t := range waitsFor {
		gain += k.gain(t)
		cost += k.cost[t]
	}
	together := newCandidate(c.test, gain, cost)
	if !k.goodEnough(together) {
		k.demoted.push(together)
		k.prerequisites.postpone(c, waitsFor)
		return false
	}
	k.demoted.push(c)
	k.place(waitsFor[next])
	return true
}

func (k *picker) place(test int32) {
	for _, c := range k.prerequisites.postponed[test] {
		k.demoted.push(c)
	}
	if !k.Place(test) {
		return
	}
	for _, c := range k.refused {
		k.demoted.push(c)
	}
	k.refused = k.refused[:0]
}
