package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"frontload/model"
	"frontload/model/format/internal/input"
	"frontload/model/format/internal/number"
)

// HasCases reports whether any of the reports is JUnit XML with a test in it.
func HasCases(reports []*Report) bool {
	return slices.ContainsFunc(reports, func(r *Report) bool { return r.run != nil && len(r.run.cases) > 0 })
}

// ApplyTimes gives each test the time of its cases in the JUnit reports, of which there must be some,
// and puts the tests in the order that they ran. aliases may be nil.
func ApplyTimes(l *input.Listing, aliases *Aliases, reports []*Report) error {
	var cases []*junitCase
	var names []*caseName
	for _, r := range reports {
		if r.run == nil {
			continue
		}
		for _, c := range r.run.cases {
			c.reportID = r.id
			cases, names = append(cases, c), append(names, &c.caseName)
		}
	}
	m, err := matchCases(l, aliases, names, schemes)
	if err != nil {
		return err
	}
	if m.firstScheme == nil {
		return cases[0].time.Origin.Wrap(noMatch("these times match no test", l.Tests[0].ID, names[0]))
	}
	if err := addUnmatched(m, cases); err != nil {
		return err
	}
	timed, reportCounts := make([]bool, len(l.Tests)), countReports(cases)
	for t, match := range m.matches {
		if match.scheme == nil {
			continue
		}
		results := make([]caseResult, len(match.cases))
		for i, c := range match.cases {
			results[i] = cases[c].caseResult
		}
		// A case that several reports list gets its mean time.
		share := func(i int) float64 { return 1 / float64(reportCounts[match.cases[i]]) }
		l.Tests[t].Seconds, timed[t] = totalSeconds(results, match.scheme.paysSetUp, share)
	}
	fillTimes(l, timed)
	if l.Untimed {
		return cases[0].time.Origin.Errorf("no test has a time attribute")
	}
	sortByFirstCase(l, m.matches)
	return nil
}

// fillTimes gives the median time to the tests that have none. If no test has one, the suite is untimed.
func fillTimes(l *input.Listing, timed []bool) {
	var known []float64
	for t, test := range l.Tests {
		if timed[t] {
			known = append(known, test.Seconds)
		}
	}
	l.Untimed = len(known) == 0
	fill := 1.0
	if !l.Untimed {
		fill = number.Median(known)
	}
	for t := range l.Tests {
		if !timed[t] {
			l.Tests[t].Seconds = fill
		}
	}
	if !l.Untimed && len(known) < len(l.Tests) {
		l.Notef("%s had no time and got the median, %.3g s", input.Count(len(l.Tests)-len(known), "test"), fill)
	}
}

// sortByFirstCase puts the tests in the order that they ran. Those that did not run come last.
func sortByFirstCase(l *input.Listing, matches []match) {
	start := func(t int32) int {
		if len(matches[t].cases) == 0 {
			return math.MaxInt
		}
		return matches[t].cases[0]
	}
	order := model.Identity(len(l.Tests))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(start(a), start(b)) })
	tests, origins := slices.Clone(l.Tests), slices.Clone(l.Origins)
	for i, t := range order {
		l.Tests[i], l.Origins[i] = tests[t], origins[t]
	}
}

// noMatch is the error of reports in which no case is any of a suite's tests.
func noMatch(problem, id string, c *caseName) error {
	advice := "name each test's coverage as the runner names the test, as in: " +
		"ctest --output-junit junit.xml; lcov --capture -d build -o cov/TEST.info"
	if strings.Contains(id, "::") {
		advice = "make both in one run: " + pytestCommand
	} else if isScriptFile(id) {
		advice = "make it with: JEST_JUNIT_ADD_FILE_ATTRIBUTE=true jest --reporters=jest-junit, " +
			"or vitest run --reporter=junit"
	}
	return fmt.Errorf("%s: the suite has %s and the report %s; %s", problem, input.Quote(id), c.quoted(), advice)
}

func (c *caseName) quoted() string { return input.Quote(strings.TrimPrefix(c.class+" "+c.name, " ")) }

// addUnmatched adds the cases that no test claimed, as tests that cover nothing. But where the
// coverage lists such tests itself, these were never measured, and are left out.
func addUnmatched(m *matcher, cases []*junitCase) error {
	l, idOf := m.listing, m.firstScheme.id
	if m.firstScheme == byNodeID {
		idOf = nodeIDs(l.Tests)
	}
	index, measured := l.Index(), len(l.Tests)
	for i, c := range cases {
		if m.claimed[i] {
			continue
		}
		id := idOf(&c.caseName)
		if strings.TrimSpace(id) == "" {
			continue
		}
		t, known := index[id]
		if !known {
			t = int32(len(l.Tests))
			index[id] = t
			m.matches = append(m.matches, match{})
			if err := l.Add(model.Test{ID: id}, c.time.Origin); err != nil {
				return err
			}
		}
		m.matches[t].scheme = cmp.Or(m.matches[t].scheme, m.firstScheme)
		m.matches[t].cases = append(m.matches[t].cases, i)
	}
	if l.Complete && len(l.Tests) > measured {
		l.Notef("left out %s with a time but no coverage report, such as %s",
			input.Count(len(l.Tests)-measured, "test"), input.Quote(l.Tests[measured].ID))
		l.Tests, l.Origins, m.matches = l.Tests[:measured], l.Origins[:measured], m.matches[:measured]
	}
	return nil
}

// countReports returns, for each case, the number of files that list it.
func countReports(cases []*junitCase) []int {
	type tally struct {
		lastPath string
		files    int
	}
	key := func(c *junitCase) caseName {
		name := c.caseName
		name.reportID = ""
		return name
	}
	tallies := make(map[caseName]tally, len(cases))
	for _, c := range cases {
		t := tallies[key(c)]
		if t.lastPath != c.time.Origin.Path {
			tallies[key(c)] = tally{c.time.Origin.Path, t.files + 1}
		}
	}
	counts := make([]int, len(cases))
	for i, c := range cases {
		counts[i] = tallies[key(c)].files
	}
	return counts
}
