package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"frontload/model"
	"frontload/model/format/internal/input"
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
	Results []PastResult
}

// A History is what JUnit XML reports say about past runs.
type History struct {
	// Runs is in time order, oldest first.
	Runs []PastRun
	// Suite is the suite whose ids the results use.
	Suite *model.Suite
	// Notes are one-line remarks on how the reports were read.
	Notes []string
}

// ReadHistory reads those of the files that are JUnit reports, and matches their cases to a suite's tests.
// If suite is nil, the reports' tests and their latest times become a suite with no requirements.
// path is the folder that the files are in, or the one file.
func ReadHistory(ctx context.Context, path string, files []string, suite *model.Suite) (*History, error) {
	a := &archive{index: map[caseName]*pastCase{}}
	reports, err := readFiles(ctx, files, nil, func(f *input.File) (*pastReport, error) {
		if !IsJUnit(f) {
			return nil, nil
		}
		r, err := readJUnit(f)
		if err != nil {
			return nil, err
		}
		return a.add(r), nil
	})
	if err != nil {
		return nil, err
	}
	h, err := newHistory(path, reports, suite)
	return h, input.Place{Path: path}.Wrap(err)
}

// AsSuite returns the tests of JUnit reports and their latest times, as a suite with no requirements.
func AsSuite(path string, reports []*Report) (*model.Suite, error) {
	a := &archive{index: map[caseName]*pastCase{}}
	var past []*pastReport
	for _, r := range reports {
		past = append(past, a.add(r))
	}
	h, err := newHistory(path, past, nil)
	if err != nil {
		return nil, input.Place{Path: path}.Wrap(err)
	}
	return h.Suite, nil
}

// An archive keeps each case's names once, however many reports list it. Goroutines may add to it at once.
type archive struct {
	sync.Mutex
	index map[caseName]*pastCase
}

// A pastCase is a case in any number of reports.
type pastCase struct {
	caseName
	// test is the index of the case's test, or -1 if it has none.
	test      int
	paysSetUp bool
}

// A pastReport is a report whose cases are in an archive. results runs beside cases.
type pastReport struct {
	path, timestamp string
	cases           []*pastCase
	results         []caseResult
}

func (a *archive) add(r *Report) *pastReport {
	a.Lock()
	defer a.Unlock()
	n := len(r.run.cases)
	past := &pastReport{r.path, r.run.timestamp, make([]*pastCase, n), make([]caseResult, n)}
	for i, c := range r.run.cases {
		known := a.index[c.caseName]
		if known == nil {
			known = &pastCase{caseName: c.caseName, test: -1}
			a.index[c.caseName] = known
		}
		past.cases[i], past.results[i] = known, c.caseResult
	}
	return past
}

func newHistory(path string, reports []*pastReport, suite *model.Suite) (*History, error) {
	reports = slices.DeleteFunc(reports, func(r *pastReport) bool { return len(r.cases) == 0 })
	if len(reports) == 0 {
		return nil, errors.New("no JUnit XML report with a test in it")
	}
	sortedBy := sortByTime(path, reports)
	cases := distinctCases(reports)
	l := &input.Listing{}
	l.Notef("%s: read %s", path, input.Count(len(reports), "JUnit report"))
	if len(reports) > 1 {
		l.Notes[0] += ", in the order of their " + sortedBy
	}
	var err error
	if suite == nil {
		err = listTests(l, cases, path)
	} else {
		err = matchTests(l, cases, suite, path)
	}
	if err != nil {
		return nil, err
	}

	h := &History{Suite: suite}
	timed := make([]bool, len(l.Tests))
	for _, r := range reports {
		var run PastRun
		r.eachTest(func(test int, result PastResult) {
			result.ID = l.Tests[test].ID
			run.Results = append(run.Results, result)
			// A skipped test's time says little about how long it takes to run.
			if result.Seconds > 0 && (result.Outcome != Skipped || !timed[test]) {
				l.Tests[test].Seconds, timed[test] = result.Seconds, true
			}
		})
		h.Runs = append(h.Runs, run)
	}
	if suite == nil {
		fillTimes(l, timed)
		h.Suite = &l.Suite
	}
	h.Notes = l.Notes
	return h, nil
}

// distinctCases lists each case once, in the order that they first ran.
func distinctCases(reports []*pastReport) (cases []*pastCase) {
	seen := map[*pastCase]bool{}
	for _, r := range reports {
		for _, c := range r.cases {
			if !seen[c] {
				seen[c] = true
				cases = append(cases, c)
			}
		}
	}
	return cases
}

// listTests makes the cases into tests, under the ids that their runner knows.
func listTests(l *input.Listing, cases []*pastCase, path string) error {
	listed := map[[2]string]bool{}
	for _, c := range cases {
		listed[[2]string{c.class, c.name}] = true
	}
	index, oneLine := map[string]int{}, strings.NewReplacer("\r", " ", "\n", " ")
	for _, c := range cases {
		// A Go subtest's time and outcome are part of its parent's.
		parent, _, isSubtest := strings.Cut(c.name, "/")
		if isSubtest && strings.HasPrefix(parent, "Test") && listed[[2]string{c.class, parent}] {
			continue
		}
		id, paysSetUp := runnerID(&c.caseName)
		id = oneLine.Replace(id) // an order file has a line for each test
		if strings.TrimSpace(id) == "" {
			continue
		}
		if _, known := index[id]; !known {
			index[id] = len(l.Tests)
			if err := l.Add(model.Test{ID: id}, input.Place{Path: path}); err != nil {
				return err
			}
		}
		c.test, c.paysSetUp = index[id], paysSetUp
	}
	if len(l.Tests) == 0 {
		return errors.New("no case in these reports has a name")
	}
	return nil
}

// matchTests finds the cases of each of a suite's tests.
func matchTests(l *input.Listing, cases []*pastCase, suite *model.Suite, path string) error {
	if len(suite.Tests) == 0 {
		return nil
	}
	l.Tests = slices.Clone(suite.Tests)
	l.Origins = slices.Repeat([]input.Place{{Path: path}}, len(l.Tests))
	names := make([]*caseName, len(cases))
	for i, c := range cases {
		names[i] = &c.caseName
	}
	m, err := matchCases(l, nil, names, schemes)
	if err != nil {
		return err
	}
	if m.firstScheme == nil {
		return fmt.Errorf("these reports match no test: the suite has %s and the reports %s",
			input.Quote(suite.Tests[0].ID), names[0].quoted())
	}
	var unmatched []string
	for t, match := range m.matches {
		if match.scheme == nil {
			unmatched = append(unmatched, suite.Tests[t].ID)
		}
		for _, i := range match.cases {
			cases[i].test, cases[i].paysSetUp = t, match.scheme.paysSetUp
		}
	}
	if len(unmatched) > 0 {
		l.Notes[0] += fmt.Sprintf("; they lack %s, such as %s",
			input.Count(len(unmatched), "test"), input.Quote(unmatched[0]))
	}
	return nil
}

// eachTest visits the result of each test that has cases in the report. The result has no ID.
func (r *pastReport) eachTest(visit func(test int, result PastResult)) {
	order := model.Identity(len(r.cases))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(r.cases[a].test, r.cases[b].test) })
	var results []caseResult
	for len(order) > 0 {
		first := r.cases[order[0]]
		results = results[:0]
		for i := 0; i < len(order) && r.cases[order[i]].test == first.test; i++ {
			results = append(results, r.results[order[i]])
		}
		own := order[:len(results)]
		order = order[len(results):]
		if first.test < 0 {
			continue
		}
		r.markRetries(own, results)
		var result PastResult
		for _, c := range results {
			result.Outcome = max(result.Outcome, c.outcome)
		}
		result.Seconds, _ = totalSeconds(results, first.paysSetUp, func(int) float64 { return 1 })
		visit(first.test, result)
	}
}

// markRetries finds the failures of a case that passed later in the same report. They are
// flaky, and only the last try counts towards the time. results belong to the cases at indexes.
func (r *pastReport) markRetries(indexes []int32, results []caseResult) {
	if len(results) == 1 {
		return
	}
	passedLater := map[*pastCase]bool{}
	for i, index := range slices.Backward(indexes) {
		c := r.cases[index]
		if results[i].outcome == Failed && passedLater[c] {
			results[i].outcome, results[i].seconds = Flaky, 0
		}
		passedLater[c] = passedLater[c] || results[i].outcome == Passed
	}
}
