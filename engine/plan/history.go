package plan

import (
	"maps"
	"slices"

	"frontload/model/format"
)

// WithReports returns the evidence with what past JUnit reports add to it. For a test that they
// mention, they replace any history that it had. Tests that they never mention count as new, unless
// the suite was collected from a project, which knows its own new tests.
func (e Evidence) WithReports(reports *format.History) Evidence {
	outcomes := map[format.Outcome]Outcome{format.Passed: Passed, format.Failed: Failed, format.Flaky: Flaked}
	unseen := Record{Prior: overallFailureRate(reports.Runs)}
	reported := History{}
	for _, run := range reports.Runs {
		for _, result := range run.Results {
			record, known := reported[result.ID]
			if !known {
				record = unseen
			}
			if outcome, ran := outcomes[result.Outcome]; ran {
				record = record.After(outcome, result.Seconds)
			}
			reported[result.ID] = record
		}
	}
	if reports.Suite.Project == nil {
		e.New = slices.Clone(e.New)
		for _, test := range reports.Suite.Tests {
			if _, known := reported[test.ID]; !known {
				e.New = append(e.New, test.ID)
			}
		}
	}
	history := History{}
	maps.Copy(history, e.History)
	maps.Copy(history, reported)
	e.History = history
	return e
}

// overallFailureRate returns the share of all results that are failures. Counting some passes besides
// keeps it low until there are enough results to go by.
func overallFailureRate(runs []format.PastRun) float64 {
	failures, results := 0.0, 100.0
	for _, run := range runs {
		for _, result := range run.Results {
			results++
			if result.Outcome == format.Failed {
				failures++
			}
		}
	}
	return failures / results
}
