package plan

import (
	"cmp"
	"math"
	"slices"

	"frontload/engine/greedy"
	"frontload/model"
)

// Tests that share a slow set-up, such as a pytest fixture of module scope, repeat it whenever they are
// parted. No algorithm can move tests as a block, so each such group is given its positions before the
// search, which then orders the other tests around them.

// noGroup is the group of a test that shares no set-up.
const noGroup = -1

// findGroups numbers the groups of a project's tests, and merges those that overlap. It returns nil if there are none.
func (f *facts) findGroups() (groupOf []int32) {
	if f.suite.Project == nil || len(f.suite.Project.Groups) == 0 {
		return nil
	}
	// Each test points toward its group's number, which is that of one of its tests: a disjoint-set forest.
	parent := model.Identity(len(f.suite.Tests))
	find := func(t int32) int32 {
		for parent[t] != t {
			parent[t] = parent[parent[t]]
			t = parent[t]
		}
		return t
	}
	grouped := make([]bool, len(parent))
	for _, ids := range f.suite.Project.Groups {
		tests := f.tests(ids)
		for _, t := range tests {
			parent[find(t)] = find(tests[0])
			grouped[t] = grouped[t] || len(tests) > 1
		}
	}
	if !slices.Contains(grouped, true) {
		return nil
	}
	groupOf = slices.Repeat([]int32{noGroup}, len(parent))
	for t := range groupOf {
		if grouped[t] {
			groupOf[t] = find(int32(t))
		}
	}
	return groupOf
}

// KeepsGroups reports whether tests that share a slow set-up were given their positions before the search.
// What the search then proves does not hold for all orders.
func (p *Plan) KeepsGroups() bool { return !p.IgnoreDependencies && p.groups() != nil }

// A block is tests that run one after another.
type block struct {
	tests      model.Order
	gain, cost float64
}

func (b *block) gainPerSecond() float64 {
	if b.cost == 0 {
		return math.Inf(1)
	}
	return b.gain / b.cost
}

// placeGroups returns a problem's constraints with the positions of the grouped tests added. Blocks go in order
// of what their tests gain in the greedy order for each second that they take, which is Smith's rule.
func (p *Plan) placeGroups(problem *model.Problem) *model.Constraints {
	// Under risk, the tests of a group that have a reason to fail form a block of their own. One more
	// set-up costs less than making other likely failures wait for the rest of the group.
	type blockKey struct {
		group  int32
		likely bool
	}
	byKey := map[blockKey]*block{}
	var blocks []*block
	var grouped model.Order
	order := greedy.ByRatio(problem)
	for i, gain := range problem.WeightGains(order) {
		t := order[i]
		key := blockKey{p.groups()[t], problem.Risk && p.Reasons()[t] != 0}
		alone := problem.Constraints.IsFixed(t) || key.group == noGroup
		b := byKey[key]
		if alone || b == nil {
			b = &block{}
			blocks = append(blocks, b)
		}
		if !alone {
			byKey[key] = b
			grouped = append(grouped, t)
		}
		b.tests = append(b.tests, t)
		b.gain += gain
		b.cost += problem.Cost[t]
	}
	slices.SortStableFunc(blocks, func(a, b *block) int { return cmp.Compare(b.gainPerSecond(), a.gainPerSecond()) })
	order = order[:0]
	for _, b := range blocks {
		order = append(order, b.tests...)
	}
	return problem.Constraints.Fixing(problem.Constraints.Repaired(order), grouped)
}
