package collect

import (
	"testing"
	"time"

	"frontload/engine/project/changes"
	"frontload/model"
)

func TestSoundGoModule(t *testing.T) {
	f := newFixture(t, "sound")
	before := f.files()
	f.collect(Options{})
	f.equal("tests", f.names(), "TestParallel", "TestDouble", "TestNegative", "TestTwice", "TestSkipped",
		"TestSurroundings", "TestChild", "FuzzSign", "ExampleSign", "TestTotal")
	f.hasVerdicts(map[string]verdict{"TestSkipped": {traits: model.Skipped}})
	f.equal("files", f.files(), before...)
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

	flags := []string{"-tags", "extra", "-short", "-run", "Tagged/^wanted", "-failfast", "-count=2", "-colour", "red"}
	f.collect(Options{Fresh: true, Targets: []string{"./cmd/..."}, Flags: flags})
	f.equal("tests under flags", f.names(), "TestTagged")
	f.hasVerdicts(nil)
}

func TestWorkspace(t *testing.T) {
	f := newFixture(t)
	f.write("go.work", "go 1.21\nuse (\n./app\n./lib\n)\n")
	f.write("lib/go.mod", "module example.com/lib/v2\ngo 1.21\n")
	f.write("lib/lib.go", "package lib\nfunc One() int { return 1 }\n")
	f.write("app/go.mod", "module example.com/app\ngo 1.21\n")
	f.write("app/app_test.go", `package app
import ("testing"; "example.com/lib/v2")
func TestOne(*testing.T) { lib.One() }`)
	inModule := f.clone(t)
	f.collect(Options{})
	if !f.covers("TestOne", "lib/lib.go", 2) {
		t.Errorf("at the root: %+v", f.suite)
	}
	inModule.dir += "/app"
	inModule.collect(Options{})
	if !inModule.covers("TestOne", "../lib/lib.go", 2) {
		t.Errorf("in a module: %+v", inModule.suite)
	}
}

func TestTroubledGoModule(t *testing.T) {
	f := newFixture(t, "troubled")
	f.collect(Options{Timeout: time.Hour, Flags: []string{"-timeout=2s"}})
	f.hasProblems(map[string]string{"bad/unbuilt": "undefined: missing", "bad/setup": "no database"})
	needsOpen := verdict{model.FailsAlone, "passes only after bad/tests.TestOpen"}
	want := map[string]verdict{
		"TestNeedsOpen":     needsOpen,
		"TestSkipsAlone":    needsOpen,
		"TestSpoiled":       {model.Failed, "failed after bad/tests.TestPolluter, and passes alone"},
		"TestLeavesAFile":   {model.FailsRepeated, "passed once, and failed when it was run again"},
		"TestMakes":         {model.FailsRepeated, "passed once, and failed when it was run again"},
		"TestOnlyUncovered": {note: "failed while it was measured, and passed without coverage"},
		"TestFatal":         {model.Failed, "failed"},
		"TestPanic":         {model.Failed, "crashed"},
		"TestExit":          {model.Failed, "crashed"},
		"TestHang":          {model.Failed, "timed out"},
		"FuzzSeed":          {model.Failed, "failed"},
		"TestBothModes":     {model.Failed, "failed"},
		"TestOptedOut":      {traits: model.Skipped},
	}
	f.hasVerdicts(want)
	if exists(f.dir, "tests/made") {
		t.Error("collect left a file that go test clears away")
	}
	const state = "tests/state.go"
	if !f.covers("TestFatal", state, 8) || !f.covers("TestNeedsOpen", state, 8) || f.covers("TestNeedsOpen", state, 5) {
		t.Error("a failing or dependent test has the wrong coverage")
	}

	f.collectIn("tests", Options{})
	if f.result.Changed {
		t.Errorf("the same failures changed the file: measured %q", f.result.Measured)
	}
}

func TestSlowTestsAreSplit(t *testing.T) {
	f := newFixture(t)
	f.write("go.mod", "module ex/m\ngo 1.24\n")
	f.write("m.go", "package m\n\nfunc A() {\n\tprintln()\n}\n\nfunc B() {\n\tprintln()\n}\n")
	f.write("testdata/a.golden", "a")
	f.write("testdata/b (1).golden", "b")
	f.write("m_test.go", `package m

import ("os"; "reflect"; "testing"; "time")

func wait() { time.Sleep(110 * time.Millisecond) }

func TestGolden(t *testing.T) {
	files, _ := os.ReadDir("testdata")
	for _, file := range files {
		t.Run("in/"+file.Name(), func(t *testing.T) {
			t.Parallel()
			wait()
			wait()
			if text, _ := os.ReadFile("testdata/" + file.Name()); string(text) == "a" {
				A()
			} else {
				B()
			}
		})
	}
}

// As in a testify suite, each method is a subtest.
type suite struct{}

func (suite) TestOne() {
	wait()
}

func (suite) TestTwo() {
	wait()
}

func TestSuite(t *testing.T) {
	s := reflect.ValueOf(suite{})
	for i := range s.NumMethod() {
		t.Run(s.Type().Method(i).Name, func(*testing.T) { s.Method(i).Call(nil) })
	}
}

func TestSteps(t *testing.T) {
	made := false
	t.Run("make", func(t *testing.T) { wait(); made = true })
	t.Run("use", func(t *testing.T) {
		wait()
		if !made {
			t.Fail()
		}
	})
}
`)
	f.collect(Options{})
	const one, two = "TestSuite/TestOne", "TestSuite/TestTwo"
	const a, b = "TestGolden/in/a.golden", "TestGolden/in/b_(1).golden"
	f.equal("tests", f.names(), a, b, one, two, "TestSteps")
	if !f.covers(a, "m.go", 4) || f.covers(a, "m.go", 8) || !f.covers(b, "m.go", 8) {
		t.Errorf("the subtests cover %v", describe(f.suite))
	}
	f.equal("readers", shortNames(f.suite.Project.Opens["testdata/a.golden"]), a)

	f.edit("m.go", "println()", "println(1)")
	f.collect(Options{})
	f.equal("measured after an edit", shortNames(f.result.Measured), a)

	f.write("testdata/c.golden", "a")
	f.collect(Options{})
	f.equal("tests with a new file", f.names(), a, b, "TestGolden/in/c.golden", one, two, "TestSteps")

	f.edit("m_test.go", "TestTwo() {\n\twait()", "TestTwo() {\n\tB()")
	if got := f.marksOf(f.find(changes.Options{}).Evidence, 0); got != (marks{direct: two}) {
		t.Errorf("an edit to a method marks %+v", got)
	}
}
