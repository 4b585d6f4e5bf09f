package testrun

import (
	"cmp"
	"encoding/xml"
	"io"
	"strconv"
	"strings"

	"frontload/engine/project/runner"
)

type junitReport struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name      string      `xml:"name,attr"`
	Tests     int         `xml:"tests,attr"`
	Failures  int         `xml:"failures,attr"`
	Errors    int         `xml:"errors,attr"`
	Skipped   int         `xml:"skipped,attr"`
	Time      string      `xml:"time,attr"`
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string      `xml:"classname,attr"`
	Name    string      `xml:"name,attr"`
	Time    string      `xml:"time,attr"`
	Skipped *junitNote  `xml:"skipped"`
	Error   *junitNote  `xml:"error"`
	Failure *junitNote  `xml:"failure"`
	Flaky   *junitFlake `xml:"flakyFailure"`
}

type junitNote struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// A junitFlake is a failure that did not stand, as Maven Surefire reports one.
type junitFlake struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Trace   string `xml:"stackTrace"`
}

// WriteJUnit writes the report as JUnit XML, in running order. Subtests are cases of their own, tests
// that were left out are skipped, and each failure outside a test is a case with an error.
func (r *Report) WriteJUnit(w io.Writer, name string) error {
	suite := junitSuite{Name: name, Time: junitTime(r.Seconds), Timestamp: r.Began.UTC().Format("2006-01-02T15:04:05")}
	for _, outcome := range r.Outcomes {
		suite.add(newCase(outcome))
	}
	for _, test := range r.LeftOut {
		c := namedCase(test.ID, test.Unit, 0)
		c.Skipped = &junitNote{Message: "left out"}
		suite.add(c)
	}
	problems := r.Problems
	if r.Exit != 0 && suite.Failures+len(problems) == 0 {
		text := "exit status " + strconv.Itoa(r.Exit) + ", though no test failed"
		problems = append(problems, runner.UnitResult{Unit: name, Output: text})
	}
	for _, problem := range problems {
		note := &junitNote{Message: "failed outside any test", Text: problem.Output}
		suite.add(junitCase{Class: problem.Unit, Name: "[setup]", Time: junitTime(0), Error: note})
	}
	text, err := xml.MarshalIndent(junitReport{Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}

func (s *junitSuite) add(c junitCase) {
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

// junitTime has three decimals, the most that the schema of Jenkins allows.
func junitTime(seconds float64) string { return strconv.FormatFloat(seconds, 'f', 3, 64) }

func newCase(o *Outcome) junitCase {
	c := namedCase(o.ID, o.Unit, o.Seconds)
	switch {
	case o.Status.Bad():
		c.Failure = &junitNote{Message: string(o.Status), Text: o.Output}
	case o.Status == runner.Skipped:
		c.Skipped = &junitNote{Message: cmp.Or(o.Reason, "skipped")}
	case o.Status == runner.XFailed:
		c.Skipped = &junitNote{Type: "pytest.xfail", Message: cmp.Or(o.Reason, "expected to fail")}
	case o.Earlier != nil:
		c.Flaky = &junitFlake{Type: string(o.Earlier.Status), Message: o.Doubt(), Trace: o.Earlier.Output}
	}
	return c
}

// namedCase names a test as its runner's own report would. For Go that is the package and the
// test. For pytest it is the module and the classes, with dots between, and the function.
func namedCase(id, unit string, seconds float64) junitCase {
	c := junitCase{Class: unit, Time: junitTime(seconds)}
	rest := strings.TrimPrefix(id, unit)
	if name, isGo := strings.CutPrefix(rest, "."); isGo {
		c.Name = name
		return c
	}
	parameters := len(rest)
	at := strings.IndexAny(rest, "[ ")
	if at >= 0 {
		parameters = at
	}
	names := strings.Split(rest[:parameters], "::")
	names[0] = strings.ReplaceAll(strings.TrimSuffix(unit, ".py"), "/", ".")
	c.Class = strings.Join(names[:len(names)-1], ".")
	c.Name = names[len(names)-1] + rest[parameters:]
	return c
}
