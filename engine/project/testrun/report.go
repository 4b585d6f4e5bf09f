package testrun

import (
	"time"

	"frontload/engine/project/runner"
)

// A Report is what a run found.
type Report struct {
	// Exit is the exit status: that of the full pass if there was one, and otherwise 1 for any failure.
	Exit int
	// Stopped says that the run was cancelled before its end.
	Stopped bool
	// FullPass says that the project's own runner gave the verdict.
	FullPass bool
	// Outcomes has the last result of each test and subtest, in the order of their first.
	Outcomes []*Outcome
	// Problems are the failures outside any test.
	Problems []runner.UnitResult
	// LeftOut lists the tests that did not run, as far as that is known.
	LeftOut []*runner.Test
	// Cleared is the share of the risk that the tests which ran have cleared, in a run that left some out.
	Cleared float64
	Began   time.Time
	// Seconds is how long the run took, and FirstFailure how long it took to show a failure that stood.
	Seconds, FirstFailure float64
}

// Passed reports whether the run came to its end and found no failure. It may have left tests out.
func (r *Report) Passed() bool { return r.Exit == 0 && !r.Stopped }

// An Outcome is where one test or subtest stands at the end of a run.
type Outcome struct {
	runner.Result
	// Phase and Listed are as in the TestEnded event that gave the result.
	Phase  Phase
	Listed bool
	// Earlier is the first failure of a test whose last result is not one. It did not fail the run.
	Earlier *runner.Result
	// Flaky says that it passed when it was retried. A test with an earlier failure that is not
	// flaky failed only out of its original order, which may be down to the order or to chance.
	Flaky bool

	// failedAt is when it first failed, in seconds from the start of the run.
	failedAt float64
}

// Doubt names what is wrong with a test that has an earlier failure.
func (o *Outcome) Doubt() string {
	if o.Flaky {
		return "flaky"
	}
	return "order-dependent or flaky"
}

// Counts are the numbers of tests by how they ended. A subtest counts only if it is in the order itself.
type Counts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	XFailed int `json:"xfailed"`
	// Untold is how many of the passed may have skipped, since go test says only that they did not fail.
	Untold int `json:"-"`
}

// Counts counts the outcomes.
func (r *Report) Counts() (counts Counts) {
	split, explained := map[string]bool{}, map[string]bool{}
	for _, o := range r.Outcomes {
		if o.Listed && o.Parent != "" {
			split[o.Parent] = true
			explained[o.Parent] = explained[o.Parent] || o.Status.Bad()
		}
	}
	for _, o := range r.Outcomes {
		switch {
		case o.Parent != "" && !o.Listed:
		case split[o.ID] && (explained[o.ID] || !o.Status.Bad()):
		case o.Status.Bad():
			counts.Failed++
		case o.Status == runner.Skipped:
			counts.Skipped++
		case o.Status == runner.XFailed:
			counts.XFailed++
		default:
			counts.Passed++
			if o.Inferred {
				counts.Untold++
			}
		}
	}
	return counts
}
