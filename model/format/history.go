package format

import (
	"context"

	"frontload/model"
	"frontload/model/format/report"
)

// ReadHistory reads the JUnit XML reports under a folder, or a single report, and matches their cases to
// a suite's tests. If suite is nil, the reports' tests and latest times become a suite with no requirements.
func ReadHistory(ctx context.Context, path string, suite *model.Suite) (*History, error) {
	files := []string{path}
	if isFolder(path) {
		listed, err := report.List(path)
		if err != nil {
			return nil, err
		}
		files = listed
	}
	h, err := report.ReadHistory(ctx, path, files, suite)
	if err == nil && suite == nil {
		h.Suite.Name = suiteName(path)
	}
	return h, err
}

// The types that ReadHistory returns.
type (
	// History is what JUnit XML reports say about past runs.
	History = report.History
	// PastRun is one report.
	PastRun = report.PastRun
	// PastResult is what one test did in one run.
	PastResult = report.PastResult
	// Outcome is how a test ended.
	Outcome = report.Outcome
)

// The outcomes of a past result.
const (
	Skipped = report.Skipped
	Passed  = report.Passed
	Flaky   = report.Flaky
	Failed  = report.Failed
)
