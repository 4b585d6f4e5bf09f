package measure

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"frontload/engine/project/runner"
	"frontload/model"
)

// patience is the least time given to narrowing down what tests depend on.
const patience = 20 * time.Second

// A Bisector runs tests in fresh processes, to learn why one has had two outcomes.
type Bisector struct {
	// Try runs tests, by id, in the order given, and returns the status of the last.
	Try func(ctx context.Context, ids []string) runner.Status
	// Original is the tests that share a process, in their original order, without any that crash or hang.
	Original []string
	// Deadline ends the trials. A test that is left over gets its traits, but no other test is named.
	Deadline time.Time
}

// DeadlineAfter allows for trials twice the time that has gone into measuring.
func DeadlineAfter(began time.Time) time.Time {
	return time.Now().Add(max(patience, 2*time.Since(began)))
}

// Outcomes are the two results of a test. The run out of order comes first, so that the last
// run leaves the project's files as its own runner would.
type Outcomes struct {
	// InOrder is its status in the original order, and OutOfOrder its status alone or in reverse.
	InOrder, OutOfOrder runner.Status
	// Reversed says that the tests which follow it ran before it in its process. Otherwise it ran alone.
	Reversed bool
}

// Judge says how a test behaves. It runs trials only if the two outcomes differ.
func (b *Bisector) Judge(ctx context.Context, id string, o Outcomes) Verdict {
	switch {
	case o.InOrder.Bad() && o.OutOfOrder == runner.Passed:
		return b.judgeFailure(ctx, id, o)
	case o.InOrder.Bad():
		return Verdict{Traits: model.Failed, Note: string(o.InOrder)}
	case isSkip(o.InOrder) && o.OutOfOrder.Bad():
		return Verdict{Traits: model.Skipped | model.FailsAlone, Note: "skips in its original order, and fails out of it"}
	case isSkip(o.InOrder):
		return Verdict{Traits: model.Skipped}
	case o.OutOfOrder == runner.Passed:
		return Verdict{}
	}
	return b.judgeDependence(ctx, id, o)
}

// judgeFailure explains a test that fails in its original order, and has passed out of it.
func (b *Bisector) judgeFailure(ctx context.Context, id string, o Outcomes) Verdict {
	verdict := Verdict{Traits: model.Failed, Note: string(o.InOrder)}
	earlier, _ := b.around(id)
	fails := func(before []string) bool { return b.hasTime() && b.try(ctx, before, id).Bad() }
	switch {
	// A later test may have cleared away what it leaves behind, so it is tried twice in a row.
	case slices.ContainsFunc([][]string{nil, nil}, fails):
		return Verdict{Traits: model.FailsRepeated, Note: "passed once, and failed when it was run again"}
	case fails(earlier):
		verdict.Note += " after " + Few(narrow(earlier, fails)) + ", and passes alone"
	default:
		verdict.Note += " once, and also passed"
	}
	return verdict
}

// judgeDependence explains a test that passes in its original order, and has failed or skipped out of it.
func (b *Bisector) judgeDependence(ctx context.Context, id string, o Outcomes) Verdict {
	verdict := Verdict{Traits: model.FailsAlone, Note: "passes only in its original order"}
	earlier, later := b.around(id)
	passes := func(before []string) bool { return b.hasTime() && b.try(ctx, before, id) == runner.Passed }
	var needs, brokenBy []string
	if !passes(nil) {
		if !passes(earlier) {
			return verdict
		}
		needs = narrow(earlier, passes)
	}
	if o.Reversed {
		slices.Reverse(later)
		passesWithout := func(culprits []string) bool { return passes(slices.Concat(needs, without(later, culprits))) }
		if !passesWithout(nil) {
			brokenBy = narrow(later, passesWithout)
		}
	}
	if !b.hasTime() {
		return verdict
	}

	var parts []string
	if len(needs) > 0 {
		parts = append(parts, "passes only after "+Few(needs))
	}
	if len(brokenBy) > 0 {
		parts = append(parts, "fails after "+Few(brokenBy))
	}
	if len(parts) == 0 {
		parts = []string{string(o.OutOfOrder) + " once, and also passed"}
	}
	verdict.Needs, verdict.BrokenBy, verdict.Note = needs, brokenBy, strings.Join(parts, ", and ")
	return verdict
}

func (b *Bisector) hasTime() bool { return time.Now().Before(b.Deadline) }

func (b *Bisector) try(ctx context.Context, before []string, id string) runner.Status {
	return b.Try(ctx, append(slices.Clone(before), id))
}

// around returns the tests before and after one, in new slices.
func (b *Bisector) around(id string) (earlier, later []string) {
	at := slices.Index(b.Original, id)
	if at < 0 {
		return nil, nil
	}
	return slices.Clone(b.Original[:at]), slices.Clone(b.Original[at+1:])
}

// narrow returns a part of tests, in order, that is enough and has nothing to spare, given that
// all of them are enough and none is not. It is Junker's QuickXplain: k tests among n take about
// 2k log(n/k) tries.
func narrow(tests []string, enough func([]string) bool) []string {
	var within func(before, candidates, after []string, untried bool) []string
	within = func(before, candidates, after []string, untried bool) []string {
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
	return within(nil, tests, nil, false)
}

func without(tests, unwanted []string) []string {
	set := make(map[string]bool, len(unwanted))
	for _, test := range unwanted {
		set[test] = true
	}
	return slices.DeleteFunc(slices.Clone(tests), func(test string) bool { return set[test] })
}

// Few names the first few of some things, and counts the others.
func Few(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
