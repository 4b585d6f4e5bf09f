package format

import (
	"cmp"
	"context"
	"math"
	"slices"

	"frontload/model"
)

// An Outcome is how a test ended in a past run.
type Outcome uint8

// The outcomes. A flaky test failed and then passed within one run.
const (
	Skipped Outcome = iota
	Passed
	Flaky
	Failed
)

// A PastResult is what one test did in one run.
type PastResult struct {
	ID      string
	Outcome Outcome
	// Seconds is 0 only if the report gives no time.
	Seconds float64
}

// A PastRun is one report. It lists a test at most once.
type PastRun struct {
	Path    string
	Results []PastResult
}

// A History is what a folder of JUnit XML reports says about past runs.
type History struct {
	// Runs is in time order, oldest first.
	Runs []PastRun
	// Suite is the suite whose ids the results use.
	Suite *model.Suite
	// Notes are one-line remarks on how the reports were read.
	Notes []string
}

// ReadHistory reads the JUnit XML reports under a folder, or a single report, and matches their cases to
// a suite's tests. If suite is nil, the reports' tests and latest times become a suite with no requirements.
func ReadHistory(ctx context.Context, path string, suite *model.Suite) (*History, error) {
	files := []string{path}
	if isFolder(path) {
		var err error
		if files, err = listFolder(path); err != nil {
			return nil, err
		}
	}
	reports, err := readReports(ctx, path, files, isJUnit, nil)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(reports, func(a, b *report) int { return cmp.Compare(a.started, b.started) })
	var cases []junitCase
	for _, r := range reports {
		cases = append(cases, r.cases...)
	}
	if len(cases) == 0 {
		return nil, place{path: path}.errorf("no JUnit XML reports with tests")
	}
	h := &History{Suite: suite}
	if suite == nil {
		h.Suite = suiteOfCases(folderName(path), cases)
	}
	d := &draft{path: path, origins: make([]place, len(h.Suite.Tests))}
	d.Tests = slices.Clone(h.Suite.Tests)
	m, err := d.matchCases(cases, levels)
	if err != nil {
		return nil, err
	}
	results := map[string][]PastResult{}
	for t, match := range m.matches {
		for _, i := range match.cases {
			c := cases[i]
			list := results[c.origin.path]
			if len(list) == 0 || list[len(list)-1].ID != d.Tests[t].ID {
				list = append(list, PastResult{ID: d.Tests[t].ID})
			}
			result := &list[len(list)-1]
			result.Outcome = max(result.Outcome, c.outcome)
			if !math.IsNaN(c.seconds) {
				result.Seconds += cmp.Or(c.seconds, 0.0005)
			}
			results[c.origin.path] = list
		}
	}
	for _, r := range reports {
		h.Runs = append(h.Runs, PastRun{r.path, results[r.path]})
	}
	return h, nil
}

func suiteOfCases(name string, cases []junitCase) *model.Suite {
	suite, index := &model.Suite{Name: name}, map[string]int{}
	for _, c := range cases {
		id := c.class + "." + c.name
		if c.byPytest() {
			id = nodeLevel.key(&c)
		} else if c.class == "" || c.class == c.name {
			id = c.name
		}
		if _, ok := index[id]; !ok {
			index[id] = len(suite.Tests)
			suite.Tests = append(suite.Tests, model.Test{ID: id, Seconds: 0.0005})
		}
		if c.seconds > 0 {
			suite.Tests[index[id]].Seconds = c.seconds
		}
	}
	return suite
}
