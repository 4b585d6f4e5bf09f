package plan

import "frontload/model"

// Evidence is what is known about where a failure is likely. It is plain data, and may be empty.
// Ids and files that the suite lacks are ignored.
type Evidence struct {
	// Lines are the changed lines that requirements stand for.
	Lines []ChangedLines `json:"lines,omitempty"`
	// Files are the changes that no requirement stands for: constants, data, a helper, go.mod.
	Files []ChangedFile `json:"files,omitempty"`
	// New lists the tests that have never been measured. They must be in the suite, where a time of
	// zero stands for an unknown one.
	New []string `json:"new,omitempty"`
	// Edited lists the tests whose own source has changed.
	Edited []EditedTest `json:"edited,omitempty"`
	// History holds the past results of tests.
	History History `json:"history,omitempty"`
}

// ChangedLines are some lines of a file, numbered as the suite numbers them. Every requirement
// that shares a line with them has changed.
type ChangedLines struct {
	File    string `json:"file"`
	Line    int32  `json:"line"`
	EndLine int32  `json:"end_line"`
	// Age is 0 for a change made since the last passing run, and otherwise the number of runs that it has passed.
	Age int `json:"age,omitempty"`
}

// Place returns the lines as a place.
func (c ChangedLines) Place() model.Place {
	return model.Place{Path: c.File, Line: c.Line, EndLine: max(c.Line, c.EndLine)}
}

// A ChangedFile is a change that no requirement stands for.
type ChangedFile struct {
	File string `json:"file"`
	// Tests lists those that import, embed or open the file. With none, the plan names the file as unreached.
	Tests []string `json:"tests,omitempty"`
	// Why, if set, is the reason to show for those tests, such as "opens changed fixtures/rates.txt".
	Why string `json:"why,omitempty"`
	// Indirect says that the tests only import or share the file, and are not known to use what changed in it.
	Indirect bool `json:"indirect,omitempty"`
	// Age is as in ChangedLines.
	Age int `json:"age,omitempty"`
}

// An EditedTest is a test whose own source has changed.
type EditedTest struct {
	ID string `json:"id"`
	// Age is as in ChangedLines.
	Age int `json:"age,omitempty"`
}

// Empty reports whether nothing is known.
func (e Evidence) Empty() bool {
	return len(e.Lines)+len(e.Files)+len(e.New)+len(e.Edited)+len(e.History) == 0
}

// History holds a record for each test that has run, by id.
type History map[string]Record

// A Record sums up a test's past results. Recent ones count most.
type Record struct {
	// FailureRate is from 0 to 1.
	FailureRate float64 `json:"failure_rate,omitempty"`
	// Seconds is how long the test is expected to take, or zero if that is not known.
	Seconds float64 `json:"seconds,omitempty"`
	// FailedLast says that its latest run failed.
	FailedLast bool `json:"failed_last,omitempty"`
	// FlakeRate, from 0 to 1, is how often it failed and then passed on the same code.
	FlakeRate float64 `json:"flake_rate,omitempty"`
	// Prior is what is left of the failure rate that it was assumed to have before its first run.
	Prior float64 `json:"prior,omitempty"`
}

// An Outcome is how one run of a test ended. A skipped test has none.
type Outcome uint8

// The outcomes.
const (
	Passed Outcome = iota
	Failed
	// Flaked is a failure that a retry, or the full pass, did not confirm.
	Flaked
)

// fading is how far a rate moves toward each new result. From 0.1 to 0.8 it makes little difference.
const fading = 0.3

// After returns the record once the test has run again. The zero Record is that of a test that
// has always passed. Zero seconds leave the time as it was.
func (r Record) After(outcome Outcome, seconds float64) Record {
	r.FailedLast = outcome == Failed
	r.FailureRate = fade(r.FailureRate, outcome == Failed)
	r.FlakeRate = fade(r.FlakeRate, outcome == Flaked)
	r.Prior = fade(r.Prior, false)
	switch {
	case seconds <= 0:
	case r.Seconds == 0:
		r.Seconds = seconds
	default:
		r.Seconds += fading * (seconds - r.Seconds)
	}
	return r
}

func fade(rate float64, happened bool) float64 {
	const forgotten = 1e-6
	if happened {
		return rate + fading*(1-rate)
	}
	if rate < forgotten {
		return 0
	}
	return rate * (1 - fading)
}
