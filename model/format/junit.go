package format

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"frontload/model"
)

// A junitCase is one <testcase>.
type junitCase struct {
	class, name, file string
	// seconds is NaN if the case has no time.
	seconds float64
	suite   *junitSuite
	origin  place
	// report is the id of its file in a folder of reports.
	report  string
	outcome Outcome
}

// A junitSuite is one <testsuite>. Its time includes set-up that its cases' times leave out.
type junitSuite struct {
	name, file string
	seconds    float64
	cases      int
}

func isJUnit(in *source) bool { return rootIs(in, "testsuites", "testsuite") }

// readJUnit reads the times in a JUnit report.
func readJUnit(in *source) (*report, error) {
	r := &report{path: in.path}
	d, err := readXML(in)
	if err != nil {
		return r, err
	}
	var (
		// suites holds the suite that is open at each depth.
		suites = []*junitSuite{{}}
		cases  []*junitCase
		times  = timeCells{unit: second}
		fields []*float64
		last   = new(junitCase)
	)
	readTime := func(e *element, field *float64) {
		if text := strings.TrimSpace(e.attr("time")); text != "" {
			times.add("", text, d.at(e.offset))
			fields = append(fields, field)
		}
	}
	err = d.walkXML(func(e *element) error {
		suite := suites[e.depth]
		if r.started == "" {
			r.started = e.attr("timestamp")
		}
		switch string(e.name) {
		case "failure", "error":
			last.outcome = Failed
		case "skipped":
			if last.outcome != Failed {
				last.outcome = Skipped
			}
		case "flakyFailure", "flakyError":
			last.outcome = Flaky
		case "testsuite":
			suite = &junitSuite{name: e.attr("name"), file: cmp.Or(e.attr("file"), e.attr("filepath"))}
			readTime(e, &suite.seconds)
		case "testcase":
			c := &junitCase{e.attr("classname"), e.attr("name"), cmp.Or(e.attr("file"), suite.file), math.NaN(), suite, d.at(e.offset), in.id, Passed}
			last = c
			// pytest lists a module that it skips or cannot import as a case of no class.
			if c.name != "" && (c.class != "" || !c.byPytest()) {
				cases, suite.cases = append(cases, c), suite.cases+1
				readTime(e, &c.seconds)
			}
		}
		suites = append(suites[:e.depth+1], suite)
		return nil
	})
	if err != nil {
		return r, err
	}
	timings, err := times.parse()
	for i, t := range timings {
		*fields[i] = t.seconds
	}
	for _, c := range cases {
		r.cases = append(r.cases, *c)
	}
	return r, err
}

func (c *junitCase) byPytest() bool { return c.suite.name == "pytest" }

// method is the case's name without its parameters.
func (c *junitCase) method() string {
	if i := strings.IndexAny(c.name, "({["); i > 0 {
		return c.name[:i]
	}
	return c.name
}

// applyJUnit gives each test the time of its cases, and puts the tests in the order that they ran.
func (d *draft) applyJUnit() error {
	m, err := d.matchCases(d.cases, levels)
	if err != nil {
		return err
	}
	if m.first == nil {
		return d.cases[0].origin.errorf("these times match no test: the suite has %s and the report %s; %s",
			quote(d.Tests[0].ID), quote(strings.TrimPrefix(d.cases[0].class+" "+d.cases[0].name, " ")), junitAdvice(d.Tests[0].ID))
	}
	matches, err := d.addUnmatched(m)
	if err != nil {
		return err
	}
	runs := countRuns(d.cases)
	var reported []float64
	for t := range matches {
		if d.Tests[t].Seconds = matches[t].seconds(d.cases, runs); !math.IsNaN(d.Tests[t].Seconds) {
			reported = append(reported, d.Tests[t].Seconds)
		}
	}
	if len(reported) == 0 {
		return d.cases[0].origin.errorf("no test has a time attribute")
	}
	slices.Sort(reported)
	median := (reported[len(reported)/2] + reported[(len(reported)-1)/2]) / 2
	if n := len(d.Tests) - len(reported); n > 0 {
		d.notef("%s had no time and got the median, %.3g s", count(n, "test"), median)
	}
	order, tests := model.Identity(len(d.Tests)), slices.Clone(d.Tests)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(matches[a].start(), matches[b].start()) })
	for i, t := range order {
		if d.Tests[i] = tests[t]; math.IsNaN(tests[t].Seconds) {
			d.Tests[i].Seconds = median
		}
	}
	d.Untimed = false
	return nil
}

func junitAdvice(id string) string {
	switch extension := id[strings.LastIndexByte(id, '.')+1:]; {
	case strings.Contains(id, "::"):
		return "make both in one run: " + pytestCommand
	case slices.Contains([]string{"js", "jsx", "cjs", "mjs", "ts", "tsx", "cts", "mts"}, extension):
		return "make it with: JEST_JUNIT_ADD_FILE_ATTRIBUTE=true jest --reporters=jest-junit, or vitest run --reporter=junit"
	}
	return "name each test's coverage as the runner names the test, as in: ctest --output-junit junit.xml; lcov --capture -d build -o cov/TEST.info"
}

// addUnmatched adds the cases that no test claimed, as tests that cover nothing. But where the
// coverage lists such tests itself, these were never measured, and are left out.
func (d *draft) addUnmatched(m *matcher) ([]match, error) {
	matches, level := m.matches, m.first
	index, had, key := d.Index(), len(d.Tests), level.key
	if level == nodeLevel {
		key = nodeIDs(d.Tests)
	}
	for i := range d.cases {
		id := key(&d.cases[i])
		if m.claimed[i] || strings.TrimSpace(id) == "" {
			continue
		}
		if _, ok := index[id]; !ok {
			index[id], matches = int32(len(d.Tests)), append(matches, match{level: level})
			if err := d.addTest(model.Test{ID: id}, d.cases[i].origin); err != nil {
				return nil, err
			}
		}
		matches[index[id]].cases = append(matches[index[id]].cases, i)
	}
	if d.listsAll && len(d.Tests) > had {
		d.notef("left out %s with a time but no coverage report, such as %s", count(len(d.Tests)-had, "test"), quote(d.Tests[had].ID))
		d.Tests, d.origins, matches = d.Tests[:had], d.origins[:had], matches[:had]
	}
	return matches, nil
}

// countRuns returns the number of files that list each case. Their times are averaged.
func countRuns(cases []junitCase) []int {
	type files struct {
		last string
		n    int
	}
	key := func(c *junitCase) [4]string { return [4]string{c.suite.name, c.file, c.class, c.name} }
	listed := make(map[[4]string]files, len(cases))
	for i := range cases {
		if f, path := listed[key(&cases[i])], cases[i].origin.path; f.last != path {
			listed[key(&cases[i])] = files{path, f.n + 1}
		}
	}
	runs := make([]int, len(cases))
	for i := range cases {
		runs[i] = listed[key(&cases[i])].n
	}
	return runs
}

// seconds adds up the match's cases. It is NaN if none has a time.
func (m match) seconds(cases []junitCase, runs []int) float64 {
	var total float64
	timed := false
	for rest := m.cases; len(rest) > 0; {
		first := &cases[rest[0]]
		seconds, n := first.seconds, 1
		if s := first.suite; m.level.group && s.seconds > 0 && s.cases <= len(rest) && cases[rest[s.cases-1]].suite == s {
			seconds, n = s.seconds, s.cases
		}
		if !math.IsNaN(seconds) {
			total, timed = total+seconds/float64(runs[rest[0]]), true
		}
		rest = rest[n:]
	}
	if !timed {
		return math.NaN()
	}
	// Runners round to the millisecond.
	return cmp.Or(total, 0.0005)
}
