package plan

import (
	"maps"

	"frontload/model/format"
)

// WithReports returns the evidence with what past JUnit reports add to it. For a test that they
// mention, they replace any history that it had. Tests that they never mention count as new, unless
// the suite was collected from a project, which knows its own new tests.
func (e Evidence) WithReports(reports *format.History) Evidence {
	outcomes := map[format.Outcome]Outcome{format.Passed: Passed, format.Failed: Failed, format.Flaky: Flaked}
	reported := History{}
	for _, run := range reports.Runs {
		for _, result := range run.Results {
			if outcome, ran := outcomes[result.Outcome]; ran {
				reported[result.ID] = reported[result.ID].After(outcome, result.Seconds)
			} else if _, known := reported[result.ID]; !known {
				reported[result.ID] = Record{}
			}
		}
	}
	if reports.Suite.Project == nil {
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
