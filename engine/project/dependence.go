package project

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"frontload/engine/project/runner"
)

// A Dependence says how a test's outcome hangs on the order.
type Dependence struct {
	Test string
	// Needs must run before it, and BrokenBy must not. With neither, the test passed
	// when the order in which it failed was tried again.
	Needs, BrokenBy []string
}

// String says what the test depends on, if anything.
func (d Dependence) String() string {
	var parts []string
	if len(d.Needs) > 0 {
		parts = append(parts, "passes only after "+Few(d.Needs))
	}
	if len(d.BrokenBy) > 0 {
		parts = append(parts, "fails after "+Few(d.BrokenBy))
	}
	return strings.Join(parts, ", and ")
}

// Pins returns the before pins that keep the test passing.
func (d Dependence) Pins() (pairs [][2]string) {
	for _, id := range d.Needs {
		pairs = append(pairs, [2]string{id, d.Test})
	}
	for _, id := range d.BrokenBy {
		pairs = append(pairs, [2]string{d.Test, id})
	}
	return pairs
}

// A lab tries tests of one unit in fresh processes, to learn why they fail.
type lab struct {
	runner runner.Runner
	unit   *runner.Unit
	// original is the unit's tests in their original order, less those found to hang or crash.
	original []*runner.Test
	// deadline ends the narrowing down of causes. What has not been ruled out by then stays.
	deadline time.Time
}

// try runs tests in a fresh session. Those that ctx cuts short have no result, which is not OK.
func (l *lab) try(ctx context.Context, tests []*runner.Test) map[*runner.Test]runner.Result {
	results, s := make(map[*runner.Test]runner.Result, len(tests)), l.runner.Open(l.unit)
	runner.Each(ctx, s, tests, func(test *runner.Test, result runner.Result) { results[test] = result })
	_ = s.Close(ctx) // only the tests are on trial
	return results
}

// upTo returns the original order as far as the last of some tests.
func (l *lab) upTo(tests []*runner.Test) []*runner.Test {
	end := len(l.original)
	for end > 0 && !slices.Contains(tests, l.original[end-1]) {
		end--
	}
	return l.original[:end]
}

// inOriginalOrder runs the unit as its own runner would, as far as the last of the suspects.
func (l *lab) inOriginalOrder(ctx context.Context, suspects []*runner.Test) map[*runner.Test]runner.Result {
	results := l.try(ctx, l.upTo(suspects))
	l.original = slices.DeleteFunc(slices.Clone(l.original), func(test *runner.Test) bool { return results[test].Status.Fatal() })
	return results
}

// explain finds the fewest tests to blame for a test that passes in the original order.
// It failed, or may fail, after the tests of others.
func (l *lab) explain(ctx context.Context, test *runner.Test, others []*runner.Test) (needs, brokenBy []*runner.Test) {
	passes := func(before []*runner.Test) bool {
		return time.Now().Before(l.deadline) && l.try(ctx, append(slices.Clip(before), test))[test].Status.OK()
	}
	needs = narrow(l.original[:slices.Index(l.original, test)], passes)
	others = without(others, needs)
	brokenBy = narrow(others, func(kept []*runner.Test) bool { return passes(slices.Concat(needs, without(others, kept))) })
	return needs, brokenBy
}

// narrow returns a part of tests, in order, that is enough and has nothing to spare, given
// that all of them are enough. It is Junker's QuickXplain: k tests among n take about
// 2k log(n/k) tries.
func narrow(tests []*runner.Test, enough func([]*runner.Test) bool) []*runner.Test {
	var within func(before, candidates, after []*runner.Test, untried bool) []*runner.Test
	within = func(before, candidates, after []*runner.Test, untried bool) []*runner.Test {
		if len(candidates) == 0 || untried && enough(slices.Concat(before, after)) {
			return nil
		}
		if len(candidates) == 1 {
			return candidates
		}
		front, back := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
		front = within(before, front, slices.Concat(back, after), true)
		back = within(slices.Concat(before, front), back, after, len(front) > 0)
		return slices.Concat(front, back)
	}
	return within(nil, tests, nil, true)
}

func without(tests, unwanted []*runner.Test) []*runner.Test {
	set := make(map[*runner.Test]bool, len(unwanted))
	for _, test := range unwanted {
		set[test] = true
	}
	return slices.DeleteFunc(slices.Clone(tests), func(test *runner.Test) bool { return set[test] })
}

func ids(tests []*runner.Test) (ids []string) {
	for _, test := range tests {
		ids = append(ids, test.ID)
	}
	return ids
}

// Few names the first few tests, and counts the others.
func Few(ids []string) string {
	const most = 3
	if len(ids) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:most], ", "), len(ids)-most)
	}
	return strings.Join(ids, ", ")
}
