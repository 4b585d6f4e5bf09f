package format

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"frontload/model"
	"frontload/model/modeltest"
)

// expected is what a fixture's own tools measured.
type expected struct {
	Tests           map[string]expectedTest
	Distinct        int            `json:"distinct_lines_by_tests"`
	LinesPerContext map[string]int `json:"lines_per_context"`
	LinesPerTN      map[string]int `json:"merged_lines_per_TN"`
}

type expectedTest struct {
	Seconds float64
	Lines   int
	File    string
}

func fixture(name string) string {
	return filepath.Join("testdata", "reports", filepath.FromSlash(name))
}

func readExpected[T any](t *testing.T, folder string) (want T) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	if err := cmp.Or(err, json.Unmarshal(text, &want)); err != nil {
		t.Fatal(err)
	}
	return want
}

func (want expected) check(t *testing.T, s *model.Suite) {
	t.Helper()
	if len(s.Tests) != len(want.Tests) || want.Distinct > 0 && len(s.Requirements) != want.Distinct {
		t.Errorf("%d tests and %d lines, want %d and %d", len(s.Tests), len(s.Requirements), len(want.Tests), want.Distinct)
	}
	for _, test := range s.Tests {
		w, ok := want.Tests[test.ID]
		if !ok || len(test.Covers) != w.Lines || math.Abs(test.Seconds-cmp.Or(w.Seconds, 0.0005)) > 1e-9 {
			t.Errorf("%q has %d lines in %v s, want %+v (known: %v)", test.ID, len(test.Covers), test.Seconds, w, ok)
		}
	}
}

func TestReportsMatchTheirTools(t *testing.T) {
	for _, c := range [][3]string{
		{"pytest/line", "coverage.sqlite", "junit.xml"},
		{"pytest/absolute-paths", "coverage.sqlite", "junit.xml"},
		{"pytest/branch-xunit1", "coverage.sqlite", "junit.xml"},
		{"pytest/doctest", "coverage.sqlite", "junit.xml"},
		{"pytest/static-context", "coverage.sqlite", "junit.xml"},
		{"pytest/xdist", "coverage.sqlite", "junit.xml"},
		{"pytest/xdist", ".", ""},
		{"jacoco", "per-class", "../surefire"},
		{"jest", "per-file", "junit-file.xml"},
		{"vitest", "per-file", "junit.xml"},
		{"coveragepy-per-test", ".", ""},
	} {
		t.Run(c[0], func(t *testing.T) {
			var times []string
			if c[2] != "" {
				times = append(times, fixture(c[0]+"/"+c[2]))
			}
			s, _ := load(t, fixture(c[0]+"/"+c[1]), times...)
			readExpected[expected](t, fixture(c[0])).check(t, s)
		})
	}
}

func TestToolz(t *testing.T) {
	folder := modeltest.Data(t, "python/toolz")
	s, _ := load(t, filepath.Join(folder, "coverage.sqlite"), filepath.Join(folder, "junit.xml"))
	expected{Tests: readExpected[map[string]expectedTest](t, folder)}.check(t, s)
}

// copyFixtures copies files into a new folder, under the names that they map to.
func copyFixtures(t *testing.T, names map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for from, to := range names {
		text, err := os.ReadFile(fixture(from))
		if err != nil {
			t.Fatal(err)
		}
		writeAt(t, filepath.Join(folder, to), string(text))
	}
	return folder
}

func TestCobertura(t *testing.T) {
	names := map[string]string{}
	for _, name := range []string{"t1.xml", "t2.xml", "t3.xml", "t1.junit.xml", "t2.junit.xml", "t3.junit.xml"} {
		names["coveragepy-per-test/"+name] = name
	}
	s, _ := load(t, copyFixtures(t, names))
	readExpected[expected](t, fixture("coveragepy-per-test")).check(t, s)
}

func TestLCOV(t *testing.T) {
	want := readExpected[expected](t, fixture("lcov"))
	for _, version := range []string{"lcov/v1.16/", "lcov/v2.0/", "lcov/v2.5/"} {
		names := map[string]string{}
		for id, test := range want.Tests {
			names[version+"per-test/"+test.File] = id + ".info"
		}
		s, notes := load(t, copyFixtures(t, names), fixture("lcov/junit.xml"))
		if want.check(t, s); len(notes) != 1 || !strings.Contains(notes[0], `"skipped"`) {
			t.Errorf("notes: %q", notes)
		}

		s, _ = load(t, fixture(version+"per-test"))
		for _, test := range want.Tests {
			if i, ok := s.Index()[strings.TrimSuffix(test.File, ".info")]; !ok || len(s.Tests[i].Covers) != test.Lines {
				t.Errorf("%s%s is misread in %+v", version, test.File, s.Tests)
			}
		}

		s, _ = load(t, fixture(version+"merged.info"))
		checkLines(t, s, want.LinesPerTN)
	}
}

func checkLines(t *testing.T, s *model.Suite, want map[string]int) {
	t.Helper()
	got := map[string]int{}
	for _, test := range s.Tests {
		if len(test.Covers) > 0 {
			got[test.ID] = len(test.Covers)
		}
	}
	equal(t, got, want)
}

func TestDamagedNamesAreMendedFromTimes(t *testing.T) {
	folder := copyFixtures(t, map[string]string{"lcov/v2.5/per-test/t3.info": "t3.info", "lcov/v2.5/per-test/t4.info": "t4.info"})
	s, _ := load(t, folder, fixture("lcov/junit.xml"))
	equal(t, summary(s), "Calc/Clamp.high (9)=0.0924494/3 sum_loop=0.127698/9")
	s, _ = load(t, folder, write(t, "times.csv", "t4,2\nt3,1\n"))
	equal(t, summary(s), "t4=2/9 t3=1/3")
}

func TestFunctionContexts(t *testing.T) {
	s, _ := load(t, fixture("pytest/test-function"))
	want := readExpected[expected](t, fixture("pytest/test-function"))
	delete(want.LinesPerContext, "")
	checkLines(t, s, want.LinesPerContext)
	var total float64
	for _, test := range want.Tests {
		total += cmp.Or(test.Seconds, 0.0005)
	}
	if math.Abs(s.Seconds()-total) > 1e-9 {
		t.Errorf("%v s in all, want %v", s.Seconds(), total)
	}
}

// timesOf returns the seconds that JUnit reports give to tests of these ids.
func timesOf(t *testing.T, report string, ids ...string) (seconds []float64) {
	t.Helper()
	s, _ := load(t, write(t, "pairs.tsv", "test\trequirement\n"+strings.Join(ids, "\tr\n")+"\tr\n"), report)
	for _, id := range ids {
		seconds = append(seconds, math.Round(s.Tests[s.Index()[id]].Seconds*1e9)/1e9)
	}
	return seconds
}

func TestJUnitTimes(t *testing.T) {
	type times = map[string]struct{ Seconds float64 }
	reports := map[string]times{}
	for _, folder := range []string{"surefire", "junit5"} {
		reports[folder] = readExpected[struct{ Tests times }](t, fixture(folder)).Tests
	}
	for file, want := range readExpected[struct{ Tests map[string]times }](t, fixture("ctest")).Tests {
		reports["ctest/"+file] = want
	}
	edge := times{}
	for key, want := range readExpected[struct{ Tests times }](t, fixture("pytest/junit-edge")).Tests {
		if rest, ok := strings.CutPrefix(key, "tests.test_edge"); ok {
			edge["tests/test_edge.py"+strings.NewReplacer(" ", "::", ".", "::").Replace(rest)] = want
		}
	}
	reports["pytest/junit-edge/junit.xml"] = edge
	for report, tests := range reports {
		var ids []string
		var want []float64
		for id, test := range tests {
			ids, want = append(ids, id), append(want, cmp.Or(test.Seconds, 0.0005))
		}
		equal(t, timesOf(t, fixture(report), ids...), want)
	}
	equal(t, timesOf(t, fixture("pytest/junit-edge/junit-loadgroup.xml"), "tests/test_edge.py::test_group@g"), []float64{0.001})
	equal(t, timesOf(t, fixture("junit5"), "shop.SignTest", "shop.SumTest#works"), []float64{0.138, 0.1})
	equal(t, timesOf(t, fixture("surefire"), "shop.SignTest#positive", "SumTest"), []float64{0.064, 0.413})
	// Two runs are averaged.
	equal(t, timesOf(t, fixture("ctest"), "clamp_fails"), []float64{0.152936})
}

func TestJUnitOddities(t *testing.T) {
	report := func(head, cases string) string { return write(t, "junit.xml", head+"<testsuite>"+cases+"</testsuite>") }
	equal(t, timesOf(t, report("", `<testcase name="a" time="1,024.12"/><testcase name="b" time="1,234"/>`), "a", "b"), []float64{1024.12, 1234})
	equal(t, timesOf(t, report("", `<testcase name="a" time="0,03"/><testcase name="b" time="1,234"/>`), "a", "b"), []float64{0.03, 1.234})
	equal(t, timesOf(t, report(`<?xml version="1.0" encoding="ISO-8859-1"?>`, "<testcase name='caf\xe9 &amp; co' time='2'>\x1b[0m</testcase>"), "café & co"), []float64{2})

	s, notes := load(t, write(t, "pairs.csv", "a,1\nb,2\nc,3\nd,4\ne,5\n"),
		report("", `<testcase name="c" time="9"/><testcase name="new" time="2"/><testcase name="a" time="0.000"/><testcase name="b"/>`))
	equal(t, summary(s), "c=9/1 new=2/0 a=0.0005/1 b=2/1 d=2/1 e=2/1")
	equal(t, notes[1:], []string{"3 tests had no time and got the median, 2 s"})
}

func TestNamesThatOnlyLookAlike(t *testing.T) {
	times := write(t, "junit.xml", `<testsuite><testcase name="a_b" time="1"/><testcase name="a-b" time="2"/><testcase name="c" time="9"/></testsuite>`)
	s, _ := load(t, write(t, "pairs.csv", "a-b,1\na.b,1\n"), times)
	equal(t, summary(s), "a_b=1/0 a-b=2/1 c=9/0 a.b=2/1")

	merged := write(t, "all.info", "TN:a_b\nSF:a.c\nDA:1,1\nend_of_record\nTN:c\nSF:a.c\nDA:2,1\nend_of_record\n")
	_, _, err := Load(t.Context(), merged, Options{Times: []string{times}})
	refused(t, err, `names collide: "a_b" could be "a_b" or "a-b"`)

	_, _, err = Load(t.Context(), write(t, "pairs.csv", "works,1\n"), Options{Times: []string{fixture("surefire")}})
	refused(t, err, `pairs.csv:1: names collide: "works" could be "shop.SlugTest.works" or "shop.SumTest.works"`)
}

func TestRefusedReports(t *testing.T) {
	for _, c := range []struct{ suite, times, want string }{
		{"pytest/sysmon-wrong/coverage.sqlite", "", "no line has more than one context.*COVERAGE_CORE=ctrace pytest"},
		{"pytest/mixed-contexts/coverage.sqlite", "", "remove dynamic_context.*--cov-context=test"},
		{"pytest/line/coverage.json", "", `give its database instead, the \.coverage file`},
		{"pytest/line/coverage.sqlite", "surefire", `TEST-shop.SignTest.xml:\d+: these times match no test.*--junitxml`},
		{"pytest/line/junit.xml", "", "--times"},
		{"jest/per-file", "jest/junit-default.xml", "match no test.*JEST_JUNIT_ADD_FILE_ATTRIBUTE=true"},
		{"jest/per-file/test/sum.test.js", "", "lcov.info: this LCOV report has no per-test breakdown"},
		{"lcov/v2.0/merged.info", "lcov/junit.xml", `merged.info:\d+: names collide: "sign_neg" could be "sign.neg" or "sign-neg".*lcov --capture`},
		{"lcov/v2.0/per-test", "lcov/junit.xml", `t1.info:2: names collide: "sign_neg"`},
		{"lcov/v2.0/no-testname-checksum.info", "", "no per-test breakdown.*lcov --capture"},
		{"lcov/v2.0/initial.info", "", "no per-test breakdown"},
		{"jacoco/per-class/shop.SumTest.xml", "", "no per-test breakdown.*jacococli"},
		{"coveragepy-per-test/t1.xml", "", "no per-test breakdown.*--cov-context"},
		{"jacoco/per-class", "jacoco/per-class", "no times"},
	} {
		times := slices.DeleteFunc([]string{fixture(c.times)}, func(string) bool { return c.times == "" })
		_, _, err := Load(t.Context(), fixture(c.suite), Options{Times: times})
		refused(t, err, c.want)
	}
}

func TestDamagedReports(t *testing.T) {
	for _, c := range [][3]string{
		{"a.info", "SF:a.c\nDA:1,1\n", "a.info:2: the tracefile is cut short"},
		{"a.info", "SF:a.c\nDA:x,1\nend_of_record\n", `a.info:2: "x" is not a line number`},
		{"a.info", "TN:\nDA:1,1\n", "a.info:2: a line of no source file"},
		{"a.info", "TN:unit\nSF:a.c\nDA:1,1\nend_of_record\n", "no per-test breakdown"},
		{"a.xml", "<report>\n<package name='p'>\n", "a.xml:3: the XML is cut short"},
		{"a.xml", "<coverage>\n</class>", "a.xml:2: not valid XML"},
		{"a.xml", "<testsuite>\n<testcase name='a' time='-1'/></testsuite>", `a.xml:2: the time "-1" is negative`},
		{"a.xml", "<testsuite><testcase name='a' time='1,234'/></testsuite>", "ambiguous"},
		{"a.sqlite", "SQLite format 3\x00 and no more", "not a coverage.py database"},
		{"notes.txt", "nothing", "no coverage.py, LCOV, JaCoCo or Cobertura reports"},
	} {
		_, _, err := Load(t.Context(), filepath.Dir(write(t, c[0], c[1])), Options{})
		refused(t, err, c[2])
	}
}
