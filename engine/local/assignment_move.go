package local

import (
	"math"
	"slices"
)

// A reassignment is a class that changed owner in a move.
type reassignment struct{ class, from int32 }

// An affectedTest is a test as it was before a move.
type affectedTest struct {
	test int32
	was  entry
}

// try proposes one move about a class: another of its tests is promoted, its owner is evicted, or both.
//
// Tests at the front of the head add far more area than those at its end. So the temperature is scaled by
// the geometric mean of the owner's marginal area and the typical one, and both ends freeze at about the same time.
func (a *assignmentAnnealer) try(temperature float64) {
	const workPerTest = 110
	class := a.randomClass()
	owner := a.owner[class]
	rival := a.coverers[class][a.rand.IntN(len(a.coverers[class]))]
	switch {
	case a.rand.IntN(10) == 0:
		a.evict(owner)
	case rival != owner && a.promote(rival, a.bucket[owner]) && a.rand.IntN(3) == 0:
		a.evict(owner)
	}
	if len(a.affected) == 0 {
		return
	}
	a.propagate()
	var delta, ownerArea float64
	for _, p := range a.affected {
		a.tree.remove(p.was)
		saved, now := a.tree.marginalArea(p.was), a.entry(p.test)
		delta += a.tree.marginalArea(now) - saved
		a.tree.add(now)
		a.isAffected[p.test] = false
		if p.test == owner {
			ownerArea = max(saved, 0)
		}
	}
	if delta > tolerance(&a.rand, temperature*math.Sqrt(ownerArea*a.typicalArea)) {
		a.undo()
	}
	a.evaluations++
	a.work += workPerTest * int64(len(a.affected))
	a.reassignments, a.affected = a.reassignments[:0], a.affected[:0]
}

// randomClass returns the latest covered of a few open classes. The first tests own most
// classes, but moves that involve them are slow and seldom pay.
func (a *assignmentAnnealer) randomClass() int32 {
	class := a.open[a.rand.IntN(len(a.open))]
	draws := 1 << a.rand.IntN(5)
	for range draws {
		other := a.open[a.rand.IntN(len(a.open))]
		if a.bucket[a.owner[other]] < a.bucket[a.owner[class]] {
			class = other
		}
	}
	a.work += 30 + 5*int64(draws)
	return class
}

// promote gives a test each of its classes whose owner is in or below a bucket.
// It fails if the test's ratio would still be far too low for that bucket.
func (a *assignmentAnnealer) promote(test, bucket int32) bool {
	if a.held[test] != 0 {
		return false
	}
	gain := a.gain[test]
	for _, c := range a.Classes[test] {
		owner := a.owner[c]
		if a.bucket[owner] <= bucket && owner != test {
			gain += a.Weight[c]
		}
	}
	a.work += int64(len(a.Classes[test]))
	leeway := float64(6+a.rand.IntN(5)) / 10
	if a.tree.bucket(gain/a.Cost[test]/leeway) < bucket {
		return false
	}
	a.take(test, bucket)
	return true
}

// evict gives away all that a test owns: to the earliest test of the head that covers it or, failing
// that, to a test outside the head. Those are drawn at random, the cheap more often.
func (a *assignmentAnnealer) evict(test int32) {
	if a.held[test] != 0 {
		return
	}
	a.markAffected(test)
	a.bucket[test] = 0
	a.release(test)
	for _, c := range a.Classes[test] {
		if a.owner[c] != test {
			continue
		}
		tests := a.coverers[c]
		newcomer := tests[a.rand.IntN(a.rand.IntN(len(tests))+1)]
		if newcomer != test && a.held[newcomer] == 0 {
			a.take(newcomer, 0)
			a.take(newcomer, a.bucket[newcomer])
		}
	}
	a.work += int64(len(a.Classes[test]))
}

// propagate follows a move through. A test whose gain has fallen far loses classes to the tests that now run
// before it, and one whose gain has risen far takes classes from those that it passed. Lesser shifts wait.
func (a *assignmentAnnealer) propagate() {
	const far = 0.75
	a.updateBuckets()
	for i := 0; i < len(a.affected); i++ { //nolint:intrange // the list grows on the way
		t, was := a.affected[i].test, a.affected[i].was
		a.bucket[t] = a.bucketFor(t)
		gain := a.gain[t]
		switch {
		case gain > 0 && gain < far*was.gain:
			a.release(t)
		case far*gain > was.gain:
			a.take(t, a.bucket[t]-1)
		}
	}
	a.updateBuckets()
}

func (a *assignmentAnnealer) updateBuckets() {
	for _, p := range a.affected {
		a.bucket[p.test] = a.bucketFor(p.test)
	}
}

// take gives a test each of its classes whose owner is in or below a bucket.
func (a *assignmentAnnealer) take(test, bucket int32) {
	for _, c := range a.Classes[test] {
		owner := a.owner[c]
		if a.bucket[owner] <= bucket && owner != test {
			a.reassign(c, test)
		}
	}
	a.bucket[test] = a.bucketFor(test)
	a.work += int64(len(a.Classes[test]))
}

// release gives each class that a test owns to the earliest other test that covers it, if that runs no later.
func (a *assignmentAnnealer) release(test int32) {
	for _, c := range a.Classes[test] {
		if a.owner[c] != test {
			continue
		}
		best, bucket := test, max(a.bucket[test]-1, 0)
		for _, t := range a.coverers[c] {
			if a.bucket[t] > bucket && t != test {
				best, bucket = t, a.bucket[t]
			}
		}
		a.work += int64(len(a.coverers[c])) + 8
		if best != test {
			a.reassign(c, best)
			a.bucket[test] = min(a.bucket[test], a.bucketFor(test))
		}
	}
	a.work += int64(len(a.Classes[test]))
}

func (a *assignmentAnnealer) reassign(class, to int32) {
	from := a.owner[class]
	a.markAffected(to)
	a.markAffected(from)
	a.reassignments = append(a.reassignments, reassignment{class, from})
	a.owner[class] = to
	a.gain[from] -= a.Weight[class]
	a.gain[to] += a.Weight[class]
	a.work += 8
}

func (a *assignmentAnnealer) markAffected(test int32) {
	if !a.isAffected[test] {
		a.isAffected[test] = true
		a.affected = append(a.affected, affectedTest{test, a.entry(test)})
	}
}

func (a *assignmentAnnealer) undo() {
	for _, r := range slices.Backward(a.reassignments) {
		a.owner[r.class] = r.from
	}
	for _, p := range a.affected {
		a.tree.remove(a.entry(p.test))
		a.tree.add(p.was)
		a.gain[p.test] = p.was.gain
		a.bucket[p.test] = p.was.bucket
	}
}
