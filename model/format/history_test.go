package format

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"frontload/model"
)

// pastRuns lists each run's results as id=outcome/seconds, with | between runs.
func pastRuns(t *testing.T, path string, ids ...string) string {
	t.Helper()
	var suite *model.Suite
	if len(ids) > 0 {
		suite = &model.Suite{}
		for _, id := range ids {
			suite.Tests = append(suite.Tests, model.Test{ID: id})
		}
	}
	h, err := ReadHistory(t.Context(), path, suite)
	if err != nil {
		t.Fatal(err)
	}
	var runs []string
	for _, run := range h.Runs {
		var results []string
		for _, r := range run.Results {
			outcome := map[Outcome]string{Skipped: "skip", Passed: "pass", Flaky: "flaky", Failed: "fail"}[r.Outcome]
			results = append(results, fmt.Sprintf("%s=%s/%.3g", r.ID, outcome, r.Seconds))
		}
		runs = append(runs, strings.Join(results, " "))
	}
	return strings.Join(runs, " | ")
}

func TestHistoryIsInTimeOrder(t *testing.T) {
	type file struct {
		name, timestamp string
		modified        int64
	}
	for name, oldestFirst := range map[string][]file{
		"timestamps":     {{"3.xml", "2027-01-02T12:00:00+02:00", 3}, {"2.xml", "2027-01-02T11:00:00.5", 2}, {"1.xml", "2027-01-03 09:00:00", 1}},
		"numbered names": {{"build-9/junit.xml", "", 3}, {"build-10/junit.xml", "", 2}, {"build-11/junit.xml", "", 1}},
		"one timestamp":  {{"9.xml", "1970-01-01T00:00:00", 3}, {"10.xml", "1970-01-01T00:00:00", 2}, {"11.xml", "1970-01-01T00:00:00", 1}},
		"hashes":         {{"9fc.xml", "", 1}, {"3ab.xml", "", 2}, {"71e.xml", "", 3}},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			for i, f := range oldestFirst {
				text := fmt.Sprintf(`<testsuite timestamp=%q><testcase name="a" time="%d"/></testsuite>`, f.timestamp, i+1)
				modified := time.Unix(1e9+f.modified, 0)
				equal(t, os.Chtimes(writeAt(t, filepath.Join(folder, f.name), text), modified, modified), nil)
			}
			equal(t, pastRuns(t, folder), "a=pass/1 | a=pass/2 | a=pass/3")
		})
	}
}

func TestHistoryFromEachRunner(t *testing.T) {
	for report, want := range map[string]string{
		"jest/junit-file.xml":            "test/sum.test.js=fail/0.404",
		"vitest/junit.xml":               "test/sign.test.js=pass/0.0935 test/sum.test.js=fail/0.206",
		"junit5":                         "shop.SignTest.positive=pass/0.086 shop.SumTest.works=pass/0.1 shop.SumTest.fails=fail/0.002",
		"ctest/junit-4.4.4.xml":          "Calc/Clamp.high (9)=pass/0.0924 sum_loop=pass/0.128 clamp_fails=fail/0.153 skipped=skip/",
		"pytest/branch-xunit1/junit.xml": "tests/test_cart.py::TestCart::TestNested::test_negative=pass/0.029 tests/test_cart.py::test_skipped=skip/",
	} {
		if got := pastRuns(t, fixture(report)); !strings.Contains(got, want) {
			t.Errorf("%s gives %s\nwant %s", report, got, want)
		}
	}
	equal(t, pastRuns(t, fixture("junit5"), "shop.SignTest", "shop.SumTest#fails", "new"),
		"shop.SignTest=pass/0.138 shop.SumTest#fails=fail/0.002")
}

func TestHistoryOfSubtestsAndRetries(t *testing.T) {
	report := write(t, "junit.xml", `<testsuites><testsuite name="ex/p" time="9">
		<testcase classname="ex/p" name="TestA/x" time="1"><failure/></testcase>
		<testcase classname="ex/p" name="TestA" time="2"><failure/></testcase>
		<testcase classname="ex/p" name="TestB" time="5"><failure/></testcase>
		<testcase classname="ex/p" name="TestC" time="1"><flakyFailure/></testcase>
		<testcase classname="ex/p" name="TestB" time="3"/>
		<testcase classname="ex/p" name="TestD"/><error/>
		</testsuite></testsuites>`)
	equal(t, pastRuns(t, report), "ex/p.TestA=fail/2 ex/p.TestB=flaky/3 ex/p.TestC=flaky/1 ex/p.TestD=pass/0")
	equal(t, pastRuns(t, report, "ex/p.TestA/x", "TestB"), "ex/p.TestA/x=fail/1 TestB=flaky/3")
}

func TestHistoryStandsAsTheSuite(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "reports")
	writeAt(t, filepath.Join(folder, "1.xml"), `<testsuite><testcase name="a" time="1"/><testcase name="b" time="4"/></testsuite>`)
	writeAt(t, filepath.Join(folder, "2.xml"), `<testsuite><testcase name="c"/><testcase name="a" time="2"/>`+
		`<testcase name="b" time="0"><skipped/></testcase></testsuite>`)
	writeAt(t, filepath.Join(folder, "build.log"), "not a report")
	h, err := ReadHistory(t.Context(), folder, nil)
	equal(t, err, nil)
	equal(t, h.Suite.Name+" "+summary(h.Suite), "reports a=2/0 b=4/0 c=3/0")
	equal(t, h.Notes[0], folder+": read 2 JUnit reports, in the order of their names")

	_, err = ReadHistory(t.Context(), folder, &model.Suite{Tests: []model.Test{{ID: "z"}}})
	refused(t, err, `reports: these reports match no test: the suite has "z" and the reports "a"`)
	_, err = ReadHistory(t.Context(), t.TempDir(), nil)
	refused(t, err, `no JUnit XML report`)
	writeAt(t, filepath.Join(folder, "3.xml"), "<testsuite>\n<testcase")
	_, err = ReadHistory(t.Context(), folder, nil)
	refused(t, err, `3.xml:2: the XML is cut short`)
}
