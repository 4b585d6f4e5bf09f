package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"frontload/engine/project/projecttest"
	"frontload/engine/project/runner"
	"frontload/model"
	"frontload/model/format"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

// A fixture is a project in a temporary folder, with a cache of its own.
type fixture struct {
	*testing.T
	dir, trace string
	options    Options
	suite      *model.Suite
	problems   []Problem
	// seconds is what run takes every test to cost, so that no order hangs on a measured time.
	seconds float64
}

func newFixture(t *testing.T, archives ...string) *fixture {
	f := &fixture{T: t, dir: t.TempDir(), trace: filepath.Join(t.TempDir(), "trace"), options: Options{Timeout: time.Minute}}
	projecttest.Isolate(t)
	t.Setenv("TRACE", f.trace)
	for _, name := range archives {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
		f.must(err)
		for _, file := range archive.Files {
			f.write(file.Name, string(file.Data))
		}
	}
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	path := filepath.Join(f.dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f.must(os.WriteFile(path, []byte(text), 0o600))
}

func (f *fixture) edit(name, from, to string) {
	f.Helper()
	text, err := os.ReadFile(filepath.Join(f.dir, name))
	if f.must(err); !strings.Contains(string(text), from) {
		f.Fatalf("%s lacks %q", name, from)
	}
	f.write(name, strings.Replace(string(text), from, to, 1))
}

func (f *fixture) git(args ...string) {
	f.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		f.Skip("git is not installed")
	}
	_, err := runner.Query(f.Context(), f.dir, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	f.must(err)
}

func (f *fixture) commit() {
	f.git("init")
	f.git("add", "-A")
	f.git("commit", "-m", "work")
}

func (f *fixture) files() (names []string) {
	f.must(filepath.Walk(f.dir, func(path string, _ os.FileInfo, err error) error {
		names = append(names, path)
		return err
	}))
	return names
}

// collect keeps the suite as it reads back from its file.
func (f *fixture) collect() {
	f.Helper()
	name, err := Detect(f.dir)
	f.must(err)
	suite, problems, err := Collect(f.Context(), f.dir, name, f.options, func(done, total int) {
		if done > total {
			f.Errorf("progress is %d of %d", done, total)
		}
	})
	if f.problems = problems; err != nil {
		f.Fatal(err, problems)
	}
	path := filepath.Join(f.TempDir(), format.SuiteFile)
	f.must(format.WriteSuite(path, suite))
	f.suite, _, err = format.Load(f.Context(), path, format.Options{})
	f.must(err)
}

// find returns the one test whose id ends so.
func (f *fixture) find(s *model.Suite, suffix string) int32 {
	f.Helper()
	t := slices.IndexFunc(s.Tests, func(t model.Test) bool { return strings.HasSuffix(t.ID, suffix) })
	if t < 0 {
		f.Fatalf("no test is called %s", suffix)
	}
	return int32(t)
}

func (f *fixture) test(suffix string) model.Test { return f.suite.Tests[f.find(f.suite, suffix)] }

func (f *fixture) covers(test, file string, line int32) bool {
	return slices.ContainsFunc(f.test(test).Covers, func(i int32) bool {
		r := f.suite.Requirements[i]
		return r.File == file && r.Line <= line && line <= r.EndLine
	})
}

// run runs the project with the named tests ahead in the base order, and the others reversed.
func (f *fixture) run(opt RunOptions, ahead ...string) *Report {
	f.Helper()
	f.must(os.RemoveAll(f.trace))
	for t := range f.suite.Tests {
		f.suite.Tests[t].Seconds = f.seconds
	}
	plan, err := NewPlan(f.Context(), f.dir, f.suite, "", Options{Timeout: f.options.Timeout})
	f.must(err)
	defer plan.Close()
	var base model.Order
	for _, name := range ahead {
		base = append(base, f.find(f.suite, name))
	}
	for _, t := range slices.Backward(model.Identity(len(f.suite.Tests))) {
		if !slices.Contains(base, t) {
			base = append(base, t)
		}
	}
	order, err := plan.Order(base, model.Pins{})
	f.must(err)
	opt.Starting, opt.Ended, opt.Problem = func(string) {}, func(Outcome) {}, func(Problem) {}
	report := plan.Run(f.Context(), order, opt)
	var reported []string
	for _, o := range slices.Concat(report.Outcomes, report.LeftOut) {
		reported = append(reported, o.ID)
	}
	f.equal("reported tests", reported, plan.Suite.IDs(order)...)
	return report
}

func (f *fixture) traced() []string {
	text, err := os.ReadFile(f.trace)
	f.must(err)
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n")
}

func (f *fixture) equal(what string, got []string, want ...string) {
	f.Helper()
	if !slices.Equal(got, want) {
		f.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

// outcomes checks the named tests, whose output must hold what follows the status, and that all others passed.
func (f *fixture) outcomes(report *Report, want map[string]string) {
	f.Helper()
	for _, o := range report.Outcomes {
		status, text, _ := strings.Cut(want[o.Name], ": ")
		if status == "" {
			status = "passed"
		}
		if delete(want, o.Name); string(o.Status) != status || !strings.Contains(o.Output, text) {
			f.Errorf("%s %s, want %s with %q:\n%s", o.ID, o.Status, status, text, o.Output)
		}
	}
	if len(want) > 0 {
		f.Errorf("did not run: %v", want)
	}
}

// blamed checks that the problems are those of the named units, and what they say.
func (f *fixture) blamed(problems []Problem, want map[string]string) {
	f.Helper()
	for _, p := range problems {
		if text, ok := want[p.Unit]; !ok || !strings.Contains(p.Output, text) {
			f.Errorf("%s, want %q:\n%s", p.Unit, text, p.Output)
		}
	}
	if len(problems) != len(want) {
		f.Errorf("problems are %v, want %v", problems, want)
	}
}

func TestDetect(t *testing.T) {
	for file, want := range map[string]string{"go.mod": Go, "go.work": Go, "pyproject.toml": Pytest, "sub/tests/test_a.py": Pytest, "notes.txt": ""} {
		f := newFixture(t)
		f.write(file, "")
		f.write("sub/empty", "")
		if got, err := Detect(filepath.Join(f.dir, "sub")); got != want || (err != nil) != (want == "") {
			t.Errorf("with %s: %q, %v", file, got, err)
		}
	}
}

func TestNewerMemoryIsRefused(t *testing.T) {
	f := newFixture(t)
	f.must(remember(f.dir, map[string]bool{"a": true}))
	path, err := memoryPath(f.dir)
	f.must(err)
	f.must(os.WriteFile(path, []byte(`{"version": 2}`), 0o600))
	if err := remember(f.dir, map[string]bool{"b": true}); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}

func TestSearchIsRepeatedOnlyForNewInputs(t *testing.T) {
	f, searches := newFixture(t), 0
	for _, c := range []struct{ seed, seconds, searches int }{{1, 1, 1}, {1, 1, 1}, {2, 1, 2}, {2, 5, 3}} {
		s := modeltest.New([]float64{float64(c.seconds), 1}, []int{1}, []int{2})
		order, err := Cached(f.dir, s, []any{c.seed}, func() (model.Order, error) {
			searches++
			return model.Order{1, 0}, nil
		})
		if err != nil || order[0] != 1 || searches != c.searches {
			t.Errorf("%+v: %v after %d searches, %v", c, order, searches, err)
		}
	}
}
