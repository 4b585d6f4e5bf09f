package report

import (
	"cmp"
	"strings"
	"time"

	"frontload/model/format/internal/input"
	"frontload/model/format/internal/number"
)

// An Outcome is how a test ended. Of several cases' outcomes, the greatest is their test's.
type Outcome uint8

// The outcomes. A flaky test failed and then passed within one run.
const (
	Skipped Outcome = iota
	Passed
	Flaky
	Failed
)

// A junitRun is what a JUnit report holds.
type junitRun struct {
	// timestamp is when the first suite began, as it is written, or empty.
	timestamp string
	cases     []*junitCase
}

// A junitCase is one <testcase>.
type junitCase struct {
	caseName
	caseResult
	// time also says where the case is.
	time number.Time
}

// A caseName is all that a report says about which test a case is.
type caseName struct {
	suiteName, file, class, name string
	// reportID is the id of the case's file in a folder of reports.
	reportID string
}

// A caseResult is what a case did in one run.
type caseResult struct {
	seconds float64
	timed   bool
	outcome Outcome
	suite   *junitSuite
}

// A junitSuite is one <testsuite>. Its time includes set-up that its cases' times leave out.
type junitSuite struct {
	name, file string
	time       number.Time
	cases      int
}

// IsJUnit reports whether a file is JUnit XML.
func IsJUnit(f *input.File) bool { return rootIs(f, "testsuites", "testsuite") }

// readJUnit reads each case's names, time and outcome.
func readJUnit(f *input.File) (*Report, error) {
	var (
		run = &junitRun{}
		// suites and cases hold the suite, and the case if any, that is open at each depth.
		suites = []*junitSuite{{}}
		cases  = []*junitCase{nil}
		times  []*number.Time
	)
	timeOf := func(e *element) number.Time {
		return number.Time{Text: strings.TrimSpace(e.attr("time")), Origin: e.place()}
	}
	err := walkXML(f, func(e *element) error {
		suite, parent := suites[e.depth], cases[e.depth]
		var opened *junitCase
		switch string(e.name) {
		case "testsuites":
			run.timestamp = cmp.Or(run.timestamp, e.attr("timestamp"))
		case "testsuite":
			run.timestamp = cmp.Or(run.timestamp, e.attr("timestamp"))
			suite = &junitSuite{name: e.attr("name"), file: cmp.Or(e.attr("file"), e.attr("filepath")), time: timeOf(e)}
			if suite.time.Text != "" {
				times = append(times, &suite.time)
			}
		case "testcase":
			opened = newCase(e, suite)
			if opened.isTest() {
				run.cases = append(run.cases, opened)
				suite.cases++
				opened.time = timeOf(e)
				if opened.time.Text != "" {
					times = append(times, &opened.time)
				}
			}
		default:
			if parent != nil {
				parent.outcome = outcomeWith(parent.outcome, string(e.name))
			}
		}
		suites, cases = append(suites[:e.depth+1], suite), append(cases[:e.depth+1], opened)
		return nil
	})
	if err := cmp.Or(err, number.ParseTimes(times, time.Second)); err != nil {
		return nil, err
	}
	for _, c := range run.cases {
		c.seconds, c.timed = c.time.Seconds, c.time.Text != ""
	}
	return &Report{path: f.Path, run: run}, nil
}

func newCase(e *element, suite *junitSuite) *junitCase {
	c := &junitCase{
		caseName: caseName{
			suiteName: suite.name,
			file:      cmp.Or(e.attr("file"), suite.file),
			class:     e.attr("classname"),
			name:      e.attr("name"),
		},
		caseResult: caseResult{outcome: Passed, suite: suite},
	}
	// CTest, GoogleTest and others give the outcome in an attribute.
	switch strings.ToLower(string(e.raw("status"))) {
	case "notrun", "disabled", "skipped":
		c.outcome = Skipped
	case "fail", "failed", "failure", "error":
		c.outcome = Failed
	}
	return c
}

// outcomeWith returns a case's outcome once it is known to hold an element.
func outcomeWith(outcome Outcome, element string) Outcome {
	switch element {
	case "failure", "error":
		return Failed
	case "flakyFailure", "flakyError":
		return max(outcome, Flaky)
	case "skipped":
		if outcome == Passed {
			return Skipped
		}
	}
	return outcome
}

// isTest is false for the cases that stand for a module which pytest skips or cannot import, and for a package's set-up.
func (c *caseName) isTest() bool {
	return c.name != "" && c.name != "[setup]" && (c.class != "" || !c.byPytest())
}

func (c *caseName) byPytest() bool { return c.suiteName == "pytest" }

// method is the case's name without its parameters.
func (c *caseName) method() string {
	i := strings.IndexAny(c.name, "({[")
	if i > 0 {
		return c.name[:i]
	}
	return c.name
}

// totalSeconds adds up a test's cases, each times its weight. If the test pays for set-up, then wherever
// it has all the cases of a suite, the suite's time counts instead. ok is false if no case has a time.
func totalSeconds(results []caseResult, paysSetUp bool, weight func(i int) float64) (total float64, ok bool) {
	for i := 0; i < len(results); {
		suite := results[i].suite
		last := i + suite.cases - 1
		if paysSetUp && suite.time.Seconds > 0 && last < len(results) && results[last].suite == suite {
			total += suite.time.Seconds * weight(i)
			ok = true
			i = last + 1
			continue
		}
		total += results[i].seconds * weight(i)
		ok = ok || results[i].timed
		i++
	}
	if !ok {
		return 0, false
	}
	const halfMillisecond = 0.0005 // what a time of 0.000 stands for, since runners round to the millisecond
	return cmp.Or(total, halfMillisecond), true
}
