package project

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"
	"testing"
	"time"

	"frontload/model"
)

func TestSoundGoModule(t *testing.T) {
	f := newFixture(t, "sound")
	before := f.files()
	f.collect()
	f.equal("tests", f.suite.IDs(model.Identity(len(f.suite.Tests))),
		"shop/calc.TestParallel", "shop/calc.TestDouble", "shop/calc.TestNegative", "shop/calc.TestTwice", "shop/calc.TestSkipped",
		"shop/calc.TestSurroundings", "shop/calc.TestChild", "shop/calc.FuzzSign", "shop/calc.ExampleSign", "shop/cmd/calc.TestTotal")
	for _, test := range f.suite.Tests {
		if test.Note != "" || test.Seconds <= 0 {
			t.Errorf("%s took %v: %s", test.ID, test.Seconds, test.Note)
		}
	}
	for _, c := range []struct {
		why, test string
		line      int32
		want      bool
	}{
		{"start-up runs it too", "TestDouble", 12, true},
		{"only start-up runs it", "TestDouble", 8, false},
		{"start-up runs it, and the test does not", "TestNegative", 12, false},
		{"it is in another package", "TestTotal", 12, true},
		{"a child process runs it", "TestChild", 23, true},
		{"a fuzz seed runs it", "FuzzSign", 17, true},
		{"an example runs it", "ExampleSign", 19, true},
		{"the example takes the other branch", "ExampleSign", 17, false},
	} {
		if f.covers(c.test, "calc/calc.go", c.line) != c.want {
			t.Errorf("%s covers line %d: want %v, as %s", c.test, c.line, c.want, c.why)
		}
	}

	report := f.run(RunOptions{}, "TestNegative", "TestParallel", "TestTotal", "TestTwice", "TestDouble")
	f.outcomes(report, map[string]string{"TestSkipped": "skipped"})
	f.equal("events", f.traced(), "start calc", "TestNegative", "TestParallel", "TestTotal", "inner twice", "outer twice", "TestDouble",
		"start calc") // for the fuzz seeds
	if report.Failed {
		t.Error(report.Problems)
	}
	f.equal("files", f.files(), before...)

	// With stale data, a new test and one that covers a change go first, and fail.
	f.edit("calc/calc.go", "return -1", "return 0")
	f.edit("calc/calc_test.go", "func TestSkipped(t *testing.T) { t.Skip() }", "func TestNew(t *testing.T) {}")
	report = f.run(RunOptions{FailFast: true}, "TestDouble", "TestNegative")
	f.outcomes(report, map[string]string{"TestNew": "passed", "TestNegative": "failed: wrong sign"})
	if len(report.Outcomes) != 2 || len(report.Dependent) > 0 {
		t.Errorf("ran %d tests, and blamed the order for %v", len(report.Outcomes), report.Dependent)
	}
	f.edit("calc/calc.go", "return 0\n\t}", "return -1\n\t}")
	if reasons := f.reasons(""); reasons["TestNegative"] != FailedLastTime {
		t.Errorf("after a failure: %v", reasons)
	}
}

func TestGoFlagsPassThrough(t *testing.T) {
	f := newFixture(t, "sound")
	t.Setenv("GOFLAGS", "-short")
	f.options.Targets = []string{"./cmd/..."}
	f.options.Flags = []string{"-tags", "extra", "-run", "Tagged/^wanted", "-failfast", "-count=2", "-colour", "red"}
	f.collect()
	f.outcomes(f.run(RunOptions{}), map[string]string{"TestTagged": "passed"})
	if len(f.suite.Tests) != 1 || f.suite.Tests[0].Note != "" {
		t.Errorf("collected %+v", f.suite.Tests)
	}
}

func TestWorkspace(t *testing.T) {
	f := newFixture(t)
	f.write("go.work", "go 1.21\nuse (\n./app\n./lib\n)\n")
	f.write("lib/go.mod", "module example.com/lib/v2\ngo 1.21\n")
	f.write("lib/lib.go", "package lib\nfunc One() int { return 1 }\n")
	f.write("lib/lib_test.go", "package lib\nimport \"testing\"\nfunc Test(*testing.T) {}\n")
	f.write("app/go.mod", "module example.com/app\ngo 1.21\n")
	f.write("app/app_test.go", "package app\nimport (\"testing\"; \"example.com/lib/v2\")\nfunc TestOne(*testing.T) { lib.One() }\n")
	f.collect()
	if len(f.suite.Tests) != 2 || !f.covers("TestOne", "lib/lib.go", 2) {
		t.Errorf("at the root: %+v", f.suite)
	}
	f.dir += "/app"
	f.collect()
	if len(f.suite.Tests) != 1 || !f.covers("TestOne", "../lib/lib.go", 2) {
		t.Errorf("in a module: %+v", f.suite)
	}
}

func TestTroubledGoModule(t *testing.T) {
	f := newFixture(t, "troubled")
	f.edit("tests/state_test.go", "time.Hour", "0")
	f.collect()
	f.blamed(f.problems, map[string]string{"bad/unbuilt": "undefined: missing", "bad/setup": "no database", "bad/twice": "second mode"})
	for name, want := range map[string]string{
		"TestVictim": "fails after bad/tests.TestPolluter", "TestNeedsOpen": "passes only after bad/tests.TestOpen",
		"TestOnlyUncovered": "failed while it was measured, and passed without coverage",
		"TestFatal":         "failed", "TestPanic": "crashed", "TestExit": "crashed", "FuzzSeed": "failed", "TestOpen": "",
	} {
		if got := f.test(name).Note; got != want {
			t.Errorf("%s is noted %q, want %q", name, got, want)
		}
	}
	if !f.covers("TestFatal", "tests/state.go", 8) || !f.covers("TestNeedsOpen", "tests/state.go", 8) || f.covers("TestNeedsOpen", "tests/state.go", 5) {
		t.Error("a failing or dependent test has the wrong coverage")
	}

	// The crash comes between a test and the one that needs it.
	f.must(remember(f.dir, map[string]bool{"bad/tests.TestPanic": false}))
	f.seconds = 60
	report := f.run(RunOptions{}, "TestOpen", "TestPanic", "TestNeedsOpen", "TestPolluter")
	f.outcomes(report, map[string]string{
		"TestFatal": "failed: the reason", "TestPanic": "crashed: boom", "TestExit": "crashed: os.Exit(0)", "FuzzSeed": "failed: bad seed",
		"TestUnbuilt": "could not run", "TestVetted": "could not run", "TestNever": "could not run",
		"TestOptedOut": "skipped", "TestFailsWithoutDriver": "failed",
	})
	f.blamed(report.Problems, map[string]string{
		"bad/unbuilt": "undefined: missing", "bad/untested": "cannot use", "bad/vetted": "wrong type", "bad/setup": "no database", "bad/twice": "second mode",
	})
	if len(report.Dependent) > 0 || slices.ContainsFunc(report.Outcomes, func(o Outcome) bool { return strings.Contains(o.Output, "chatter") }) {
		t.Errorf("blamed the order for %v, or showed the log of a subtest that passed", report.Dependent)
	}
	var text bytes.Buffer
	var junit struct {
		Testsuite junitSuite `xml:"testsuite"`
	}
	f.must(report.WriteJUnit(&text, "bad"))
	f.must(xml.Unmarshal(text.Bytes(), &junit))
	if s := junit.Testsuite; s.Tests != len(report.Outcomes)+5 || s.Failures != 5 || s.Errors != 3+5 || s.Skipped != 1 {
		t.Error(&text)
	}

	// Dependencies that collect has not seen are found when they bite.
	f.suite.Project.Needs, f.suite.Project.BrokenBy, f.suite.Project.Targets = nil, nil, []string{"./tests"}
	f.edit("tests/state_test.go", "not open", "closed") // a slow suite is run again only for a test that has changed
	var found []string
	for _, d := range f.run(RunOptions{}, "TestNeedsOpen", "TestPolluter", "TestVictim").Dependent {
		found = append(found, d.Test+" "+d.String())
	}
	f.equal("dependent tests", found, "bad/tests.TestNeedsOpen passes only after bad/tests.TestOpen", "bad/tests.TestVictim fails after bad/tests.TestPolluter")
}

func TestHangIsReportedAndKept(t *testing.T) {
	f := newFixture(t, "troubled")
	f.options = Options{Targets: []string{"./tests"}, Flags: []string{"-run=TestOpen|Hang", "-timeout=1s"}, Timeout: time.Hour}
	f.collect()
	if note := f.test("TestHang").Note; note != "timed out" {
		t.Errorf("noted %q", note)
	}
	f.must(remember(f.dir, map[string]bool{"bad/tests.TestHang": false}))
	f.seconds = 600
	report := f.run(RunOptions{Budget: new(600.0)}, "TestOpen")
	if len(report.LeftOut) != 1 || report.Failed {
		t.Errorf("the budget gave %+v", report)
	}
}
