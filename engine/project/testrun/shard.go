package testrun

import (
	"cmp"
	"slices"
	"strings"

	"frontload/engine/project/runner"
	"frontload/model"
)

// newShard returns part number of count, or nil if count is zero. It reads nothing but the suite
// file, so that every machine with the same commit makes the same parts.
func newShard(suite *model.Suite, number, count int) *runner.Shard {
	if count == 0 {
		return nil
	}
	shard := &runner.Shard{Index: number - 1, Count: count, Assigned: map[string]int{}}
	if suite == nil {
		return shard
	}
	names, costs := unitCosts(suite)
	for i, part := range balance(costs, count) {
		shard.Assigned[names[i]] = part
	}
	return shard
}

// unitCosts returns the collected units, and the time of each in microseconds. Whole numbers add up
// alike on every processor.
func unitCosts(suite *model.Suite) (names []string, costs []int64) {
	unitOf, place := map[string]string{}, map[string]int{}
	for _, unit := range suite.Project.Units {
		for _, id := range unit.Tests {
			unitOf[id] = unitName(unit)
		}
	}
	for _, test := range suite.Tests {
		name := cmp.Or(unitOf[test.ID], version1Unit(test.ID))
		if _, seen := place[name]; !seen {
			place[name] = len(names)
			names, costs = append(names, name), append(costs, 1)
		}
		costs[place[name]] += int64(test.Seconds * 1e6)
	}
	return names, costs
}

// version1Unit returns the unit of a test in a version 1 suite, which lists no units and has no subtests.
func version1Unit(id string) string {
	file, _, isPytest := strings.Cut(id, "::")
	if isPytest {
		return file
	}
	return id[:max(0, strings.LastIndexByte(id, '.'))]
}

// balance gives each cost one of count parts, so that the dearest part is about as cheap as it can be.
// It places the dearest first, each in the cheapest part, and then improves on that by exchanges.
func balance(costs []int64, count int) (parts []int) {
	parts = make([]int, len(costs))
	loads := make([]int64, count)
	dearestFirst := make([]int, len(costs))
	for i := range dearestFirst {
		dearestFirst[i] = i
	}
	slices.SortStableFunc(dearestFirst, func(a, b int) int { return cmp.Compare(costs[b], costs[a]) })
	for _, i := range dearestFirst {
		parts[i] = slices.Index(loads, slices.Min(loads))
		loads[parts[i]] += costs[i]
	}
	for slices.Max(loads)-slices.Min(loads) > slices.Max(loads)/100 {
		if !exchange(costs, parts, loads) {
			break
		}
	}
	return parts
}

// exchange makes the move or the swap that most lightens the dearest part, and reports whether there was one.
func exchange(costs []int64, parts []int, loads []int64) bool {
	const nothing = -1
	dearest := slices.Index(loads, slices.Max(loads))
	best, given, taken, other := loads[dearest], nothing, nothing, nothing
	consider := func(i, j, part int, shift int64) {
		worse := max(loads[dearest]-shift, loads[part]+shift)
		if worse < best {
			best, given, taken, other = worse, i, j, part
		}
	}
	for i := range costs {
		if parts[i] != dearest {
			continue
		}
		consider(i, nothing, slices.Index(loads, slices.Min(loads)), costs[i])
		for j := range costs {
			consider(i, j, parts[j], costs[i]-costs[j])
		}
	}
	if given == nothing {
		return false
	}
	move := func(i, to int) {
		loads[parts[i]] -= costs[i]
		loads[to] += costs[i]
		parts[i] = to
	}
	move(given, other)
	if taken != nothing {
		move(taken, dearest)
	}
	return true
}
