package project

import (
	"context"
	"slices"
	"time"

	"frontload/engine/project/runner"
)

const (
	// quickCheck is the seconds of tests that are simply run again in their original order.
	quickCheck = 1.0
	// hurry limits the whole diagnosis when a person has asked for a short run.
	hurry = 10 * time.Second
)

// diagnose finds which of the failures are down to the order. They stay failures.
func (r *run) diagnose(ctx context.Context, units []*runner.Unit) {
	deadline := time.Now().Add(patience)
	if r.FailFast || r.Budget != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, hurry)
		defer cancel()
	}
	for _, u := range units {
		state := r.states[u]
		l := &lab{runner: r.runner, unit: u, original: without(u.Tests, without(state.fatal, state.suspects)), deadline: deadline}
		before := func(test *runner.Test) []*runner.Test { return state.ran[:slices.Index(state.ran, test)] }
		suspects := slices.DeleteFunc(state.suspects, func(test *runner.Test) bool {
			return r.knownToFail(test) || slices.Equal(before(test), u.Tests[:slices.Index(u.Tests, test)]) // this was the original order
		})
		if suspects = r.triage(ctx, l, suspects); len(suspects) == 0 {
			continue
		}
		r.Starting(suspects[0].ID + " again, in the original order")
		results := l.inOriginalOrder(ctx, suspects)
		for _, test := range suspects {
			if results[test].Status.OK() {
				needs, brokenBy := l.explain(ctx, test, without(before(test), state.fatal))
				r.Dependent = append(r.Dependent, Dependence{test.ID, ids(needs), ids(brokenBy)})
			}
		}
	}
}

// knownToFail reports whether collect saw a test fail in the original order, and it failed last time too.
func (r *run) knownToFail(test *runner.Test) bool {
	t := r.index[test.ID]
	noted := runner.Status(r.Suite.Tests[t].Note)
	return r.Reasons[t]&(FailedLastTime|Edited) == FailedLastTime && (noted == runner.Failed || noted.Fatal())
}

// triage spares a slow suite a second run. It clears the suspects that also fail on
// their own, where collect saw the same test do without the others.
func (r *run) triage(ctx context.Context, l *lab, suspects []*runner.Test) []*runner.Test {
	var seconds float64
	for _, test := range l.upTo(suspects) {
		seconds += r.Suite.Tests[r.index[test.ID]].Seconds
	}
	if seconds <= quickCheck {
		return suspects
	}
	var known []*runner.Test
	for _, test := range suspects {
		if r.Reasons[r.index[test.ID]]&(New|Edited) == 0 {
			known = append(append(known, r.needs(test)...), test)
		}
	}
	results := l.try(ctx, without(l.original, without(l.original, known)))
	return slices.DeleteFunc(suspects, func(test *runner.Test) bool {
		result, tried := results[test]
		return tried && !result.Status.OK()
	})
}
