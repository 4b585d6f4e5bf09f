package project

import (
	"encoding/xml"
	"io"
	"slices"
	"strconv"

	"frontload/engine/project/runner"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	Time    string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes the report as JUnit XML, in running order. Tests that were left out
// are skipped, and each problem is a case with an error.
func (r *Report) WriteJUnit(w io.Writer, name string) error {
	suite, total := junitSuite{Name: name}, 0.0
	spell := func(seconds float64) string { return strconv.FormatFloat(seconds, 'f', 6, 64) }
	for _, o := range slices.Concat(r.Outcomes, r.LeftOut) {
		c, note := junitCase{Class: o.Class, Name: o.Name, Time: spell(o.Seconds)}, &junitNote{string(o.Status), o.Output}
		switch total += o.Seconds; o.Status {
		case runner.Passed:
		case runner.Skipped, runner.LeftOut:
			c.Skipped = note
			suite.Skipped++
		case runner.Broken:
			c.Error = note
			suite.Errors++
		default:
			if slices.ContainsFunc(r.Dependent, func(d Dependence) bool { return d.Test == o.ID }) {
				note.Message += ", but passes in the original order"
			}
			c.Failure = note
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	for _, p := range r.Problems {
		suite.Cases = append(suite.Cases, junitCase{Class: p.Unit, Name: "[setup]", Time: spell(0), Error: &junitNote{"failed outside any test", p.Output}})
		suite.Errors++
	}
	suite.Tests, suite.Time = len(suite.Cases), spell(total)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
