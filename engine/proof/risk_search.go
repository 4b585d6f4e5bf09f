package proof

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"frontload/model"
)

// mostRiskTests is the most tests for which a RiskSearch is worth trying.
const mostRiskTests = 400

// A RiskSearch finds the best order of a risk problem, by dynamic programming over the sets of tests that
// have run. What the rest of an order adds to the area depends only on that set, so the search keeps the best
// path to each set, one size of set after another. Three rules keep the sets few:
//
//   - Of two tests that cover the same classes, the cheaper runs first.
//   - A test cannot be next if another is sure to gain more per cost when its own turn comes (Smith's rule).
//   - A test cannot be next if the path would be better with that test earlier in it.
type RiskSearch struct {
	parts
	hashes []zobristHash // by test
	twin   []int32       // by test: the one with the same classes that runs just before it, or -1
	all    model.Set     // of the opening and the middle

	layer, next []riskPath
	nextIndex   map[zobristHash]int
	best        model.Order
	bestLoss    float64
	work        int64
	expanded    int64
	size        Size
}

// A riskPath is the best known way to run a set of the middle's tests.
type riskPath struct {
	last *riskStep // nil if the set is empty
	hash zobristHash
	area float64
}

type riskStep struct {
	before *riskStep
	test   int32
}

// NewRiskSearch takes an order that obeys the pins. It returns nil if the problem is too large to try.
func NewRiskSearch(p *model.Problem, order model.Order) *RiskSearch {
	if p.Tests() > mostRiskTests {
		return nil
	}
	s := &RiskSearch{
		parts:     split(p, order),
		hashes:    randomHashes(p.Tests()),
		twin:      slices.Repeat([]int32{-1}, p.Tests()),
		all:       p.NewSet(),
		layer:     []riskPath{{}},
		nextIndex: map[zobristHash]int{},
		best:      slices.Clone(order),
		bestLoss:  p.Loss(order),
	}
	for _, t := range slices.Concat(s.opening, s.middle) {
		p.Add(s.all, t)
	}
	latest := map[string]int32{}
	for _, t := range s.middle {
		if p.Constraints.Binds(t) {
			continue
		}
		key := fmt.Sprint(slices.Sorted(slices.Values(p.Classes[t])))
		if twin, ok := latest[key]; ok {
			s.twin[t] = twin
		}
		latest[key] = t
	}
	return s
}

// Clone returns a search that goes on exactly as this one would.
func (s *RiskSearch) Clone() *RiskSearch {
	twin := *s
	twin.next = slices.Clone(s.next)
	twin.nextIndex = maps.Clone(s.nextIndex)
	return &twin
}

// Work returns the work done so far.
func (s *RiskSearch) Work() int64 { return s.work }

// Evaluations counts the sets expanded.
func (s *RiskSearch) Evaluations() int64 { return s.expanded }

// Size returns the size that the search has reached.
func (s *RiskSearch) Size() Size { return s.size }

// Proven reports whether Best is the best order under the pins.
func (s *RiskSearch) Proven() bool { return len(s.layer) == 0 }

// Done reports whether the search has ended, with a proof or for lack of memory.
func (s *RiskSearch) Done() bool { return s.Proven() || s.size.Bytes > mostBytes }

// Best returns the best order known, which the caller must not change, and its loss.
func (s *RiskSearch) Best() (model.Order, float64) { return s.best, s.bestLoss }

// Advance expands one set. The search must not be done.
func (s *RiskSearch) Advance() {
	s.expand(s.layer[0])
	s.expanded++
	s.layer = s.layer[1:]
	if len(s.layer) == 0 {
		s.layer, s.next = s.next, nil
		clear(s.nextIndex)
	}
}

// A riskState is what a path leaves.
type riskState struct {
	path    model.Order
	gains   []float64 // by position in the path
	covered model.Set
	placer  *model.Placer
	elapsed float64
	// rest holds the middle's other tests, by falling ratio.
	rest []riskOption
}

type riskOption struct {
	test        int32
	gain, ratio float64
}

func (s *RiskSearch) expand(path riskPath) {
	state := s.stateAfter(path)
	if len(state.rest) == 0 || state.rest[0].gain == 0 {
		order := s.complete(state.path)
		loss := s.Loss(order)
		if loss < s.bestLoss*(1-rounding) {
			s.best, s.bestLoss = order, loss
		}
		return
	}
	for _, o := range s.notBetterEarlier(state, s.options(state)) {
		child := riskPath{
			last: &riskStep{path.last, o.test},
			hash: path.hash.with(s.hashes[o.test]),
			area: path.area + float64(o.gain*(state.elapsed+s.Cost[o.test])),
		}
		i, seen := s.nextIndex[child.hash]
		switch {
		case !seen:
			s.nextIndex[child.hash] = len(s.next)
			s.next = append(s.next, child)
			s.size.States++
			s.size.Bytes += 100
		case child.area < s.next[i].area:
			s.next[i] = child
		}
		s.work += 150
	}
}

func (s *RiskSearch) stateAfter(path riskPath) *riskState {
	state := &riskState{covered: s.NewSet(), placer: s.Constraints.NewPlacer()}
	for step := path.last; step != nil; step = step.before {
		state.path = append(state.path, step.test)
	}
	slices.Reverse(state.path)
	for _, t := range slices.Concat(s.opening, state.path) {
		state.gains = append(state.gains, s.Add(state.covered, t))
		state.placer.Place(t)
		state.elapsed += s.Cost[t]
	}
	state.gains = state.gains[len(s.opening):]
	for _, t := range s.middle {
		if state.placer.Placed(t) {
			continue
		}
		o := riskOption{test: t, gain: s.Gain(state.covered, t)}
		if o.gain > 0 {
			o.ratio = o.gain / s.Cost[t]
		}
		state.rest = append(state.rest, o)
	}
	slices.SortStableFunc(state.rest, func(a, b riskOption) int { return cmp.Compare(b.ratio, a.ratio) })
	s.work += 1000 + 60*int64(s.Tests()) + 3*s.Pairs()
	return state
}

// options returns the tests worth trying next, of which at least one begins a best way to go on.
func (s *RiskSearch) options(state *riskState) []riskOption {
	options := slices.DeleteFunc(slices.Clone(state.rest), func(o riskOption) bool {
		twin := s.twin[o.test]
		return !state.placer.Allows(o.test) || twin >= 0 && !state.placer.Placed(twin)
	})
	waiting := slices.ContainsFunc(s.Constraints.Pairs(), func(pair [2]int32) bool {
		return !state.placer.Placed(pair[0]) && !s.Constraints.IsFixed(pair[1])
	})
	if waiting || !s.noneFixedFrom(len(state.path)) {
		return options // Smith's rule holds only for tests that are free to swap
	}
	if math.IsInf(options[0].ratio, 1) {
		return options[:1]
	}
	const tried = 3
	var surest int32
	least := 0.0
	for _, o := range options[:min(tried, len(options))] {
		if o.ratio <= least {
			break
		}
		sure := s.sureRatio(state, o.test)
		if sure > least {
			surest, least = o.test, sure
		}
	}
	return slices.DeleteFunc(options, func(o riskOption) bool { return o.test != surest && o.ratio <= least })
}

// sureRatio returns a ratio that a test will still have when its turn comes. At first that is its ratio
// after all the others. By Smith's rule, a test whose ratio is below that even now comes later,
// and takes nothing from it. That raises the ratio, and the argument repeats.
func (s *RiskSearch) sureRatio(state *riskState, test int32) float64 {
	covered := slices.Clone(s.all)
	s.remove(covered, test)
	sure := s.Gain(covered, test) / s.Cost[test]
	for _, other := range slices.Backward(state.rest) {
		if other.ratio >= sure*(1-rounding) {
			sure = s.Gain(covered, test) / s.Cost[test]
		}
		if other.ratio >= sure*(1-rounding) {
			return sure
		}
		s.remove(covered, other.test)
	}
	return sure
}

func (s *RiskSearch) remove(covered model.Set, test int32) {
	for _, class := range s.Classes[test] {
		covered[class]--
	}
	s.work += int64(len(s.Classes[test]))
}

// notBetterEarlier drops each option that would lower the path's area by moving up a few places.
// It uses up the state's set.
func (s *RiskSearch) notBetterEarlier(state *riskState, options []riskOption) []riskOption {
	const mostPlaces = 8
	margin := rounding * s.AreaOf(s.bestLoss)
	change := make([]float64, len(options))
	dropped := make([]bool, len(options))
	passedBound := false
	for i := len(state.path) - 1; i >= max(0, len(state.path)-mostPlaces) && !s.Constraints.IsFixed(state.path[i]); i-- {
		passed := state.path[i]
		passedBound = passedBound || s.Constraints.Binds(passed)
		s.remove(state.covered, passed)
		for k, o := range options {
			if dropped[k] || s.Constraints.IsFixed(o.test) || passedBound && s.Constraints.Binds(o.test) {
				continue
			}
			change[k] += float64(s.Cost[o.test]*state.gains[i]) - float64(s.Cost[passed]*s.Gain(state.covered, o.test))
			dropped[k] = change[k] < -margin
			s.work += 10 + int64(len(s.Classes[o.test]))
		}
	}
	kept := options[:0]
	for k, o := range options {
		if !dropped[k] {
			kept = append(kept, o)
		}
	}
	return kept
}
