package proof

import (
	"cmp"
	"container/heap"
	"maps"
	"math"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// mostBytes limits what a search holds, roughly. The garbage collector may take as much again.
const mostBytes = 128 << 20

// A search is A* over states. What the rest of an order costs depends only on the classes
// covered and on what the pins still ask, so of all the paths to one state it keeps the best.
type search struct {
	*state
	certificate
	byDeadline []int32 // the classes, earliest first
	open       queue
	// least holds the least area of any path found to each state.
	least map[zobristHash]float64
	bytes int

	classHashes, testHashes []zobristHash
	followed                testSet     // the tests that another is pinned to follow
	route                   model.Order // the current path
	waiting                 []int32     // the uncovered classes, earliest first
}

// A zobristHash names a state: it is the exclusive or of 128 random bits for each part of it.
// That two states of a search share one has a chance below 1e-25.
type zobristHash struct{ high, low uint64 }

func (f zobristHash) with(g zobristHash) zobristHash {
	return zobristHash{f.high ^ g.high, f.low ^ g.low}
}

func randomHashes(n int) []zobristHash {
	rand := engine.NewRand(0)
	hashes := make([]zobristHash, n)
	for i := range hashes {
		hashes[i] = zobristHash{rand.Uint64(), rand.Uint64()}
	}
	return hashes
}

// A node is a path that has been expanded. The empty path has no parent.
type node struct {
	parent *node
	test   int32
	live   testSet
}

// An entry is a path that waits its turn. Its area counts all that is uncovered as covered at its end.
type entry struct {
	bound, area float64
	hash        zobristHash
	parent      *node
	test        int32
}

type queue []entry

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].bound < q[j].bound }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(e any)        { *q = append(*q, e.(entry)) }
func (q *queue) Pop() any {
	e := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return e
}

// searchBytes returns the size of a search that has not begun.
func searchBytes(c *reducedProblem) int { return len(c.weight) * (c.Tests()/8 + 100) }

// newSearch keeps the certificate, which must not change while the search lasts.
func newSearch(c *reducedProblem, proof certificate) *search {
	s := &search{
		state: newState(c), certificate: proof, byDeadline: model.Identity(len(c.weight)),
		open:  queue{{bound: c.settled + proof.area, area: c.settled}},
		least: map[zobristHash]float64{}, bytes: searchBytes(c), followed: newTestSet(c.Tests()),
	}
	slices.SortStableFunc(s.byDeadline, func(a, b int32) int { return cmp.Compare(s.deadline[a], s.deadline[b]) })
	hashes := randomHashes(len(c.weight) + c.Tests())
	s.classHashes, s.testHashes = hashes[:len(c.weight)], hashes[len(c.weight):]
	for _, pair := range c.Constraints.Pairs() {
		s.followed.add(pair[0])
	}
	return s
}

// clone returns a search that shares only what never changes, which includes its nodes.
func (s *search) clone() *search {
	twin := *s
	twin.state = s.state.clone()
	twin.certificate = s.certificate.clone()
	twin.open = slices.Clone(s.open)
	twin.least = maps.Clone(s.least)
	twin.route, twin.waiting = nil, nil
	return &twin
}

// bound returns an area that no order goes below, unless it was cut off.
func (s *search) bound() float64 {
	if len(s.open) == 0 {
		return math.Inf(1)
	}
	return s.open[0].bound
}

// expand takes the most promising path, and queues its continuations whose bound is below cutoff.
// If that path covers everything, it is the best there is, and expand returns it.
func (s *search) expand(cutoff float64) (best model.Order, found bool) {
	e := heap.Pop(&s.open).(entry)
	s.work += 300
	if e.parent != nil && s.least[e.hash] < e.area {
		return nil, false
	}
	here := s.visit(e)
	if s.left == 0 {
		return s.route, true
	}
	base, promised := s.summarize()
	for _, t := range s.choices(here.live) {
		child := entry{area: e.area + s.left*s.Cost[t], hash: s.hashAfter(base, t), parent: here, test: t}
		s.work += 100 + 4*len(s.adds[t])
		child.bound = max(e.bound, child.area+s.boundAfter(promised, t))
		if child.bound >= cutoff {
			continue
		}
		least, seen := s.least[child.hash]
		if seen && least <= child.area || s.betterEarlier(t, rounding*cutoff) {
			continue
		}
		s.least[child.hash] = child.area
		heap.Push(&s.open, child)
		s.bytes += 110
		s.work += 200
	}
	return nil, false
}

// visit makes an entry's state the current one.
func (s *search) visit(e entry) *node {
	here := &node{parent: e.parent, test: e.test, live: newTestSet(s.Tests())}
	if e.parent != nil {
		copy(here.live, e.parent.live)
	} else {
		for _, t := range s.middle {
			here.live.add(t)
		}
	}
	s.bytes += 48 + 8*len(here.live)
	s.route = s.route[:0]
	for n := here; n.parent != nil; n = n.parent {
		s.route = append(s.route, n.test)
	}
	slices.Reverse(s.route)
	s.goTo(s.route)
	return here
}

// summarize returns what the current state's children have in common: a part of
// their hashes, and the sum of weight × deadline over what is uncovered.
func (s *search) summarize() (base zobristHash, promised float64) {
	s.waiting = s.waiting[:0]
	for _, class := range s.byDeadline {
		if s.first[class] < 0 {
			s.waiting = append(s.waiting, class)
			base = base.with(s.classHashes[class])
			promised += s.weight[class] * float64(s.deadline[class])
		}
	}
	for _, t := range s.route {
		base = s.mark(base, t)
	}
	if !s.noneFixedFrom(len(s.path) + 1) {
		base.low = ^base.low // no state beyond the fixed tests is the same as one before them
	}
	s.work += 3 * len(s.byDeadline)
	return base, promised
}

// mark adds a test to the hash of a child, if the pins make it matter that the test has run.
func (s *search) mark(f zobristHash, t int32) zobristHash {
	if s.followed.has(t) || !s.noneFixedFrom(len(s.path)+1) {
		return f.with(s.testHashes[t])
	}
	return f
}

func (s *search) hashAfter(base zobristHash, t int32) zobristHash {
	for _, class := range s.adds[t] {
		base = base.with(s.classHashes[class])
	}
	return s.mark(base, t)
}

// boundAfter bounds the area that remains after t. The certificate also holds for the uncovered classes alone,
// whatever time is taken as their start. The time at which μ equals the weight left is close to the best choice.
func (s *search) boundAfter(promised float64, t int32) float64 {
	left := s.left - s.gain[t]
	if left == 0 {
		return 0
	}
	now, beyond := s.curve.fall(left)
	rest := promised*(1-rounding) - s.left*now - beyond
	for _, class := range s.waiting {
		late := now - float64(s.deadline[class])
		if late <= 0 {
			break
		}
		rest += s.weight[class] * late
		s.work += 2
	}
	for _, class := range s.adds[t] {
		rest -= s.weight[class] * max(0, float64(s.deadline[class])-now)
	}
	return max(0, rest)
}
