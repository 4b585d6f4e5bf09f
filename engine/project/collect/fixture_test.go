package collect

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"frontload/engine/project/collect/measure"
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
	// result is that of the last collect, and suite is as it reads back from the file.
	result *Result
	suite  *model.Suite
}

func newFixture(t *testing.T, archives ...string) *fixture {
	if testing.Short() {
		t.Skip("it builds and runs a project")
	}
	f := &fixture{T: t, dir: t.TempDir(), trace: filepath.Join(t.TempDir(), "trace")}
	projecttest.Isolate(t)
	t.Setenv("TRACE", f.trace)
	t.Setenv("GOFLAGS", "-trimpath") // so that Go's build cache serves every copy of a project
	for _, name := range archives {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
		f.must(err)
		for _, file := range archive.Files {
			f.write(file.Name, string(file.Data))
		}
	}
	return f
}

func newPythonFixture(t *testing.T, archives ...string) *fixture {
	if _, err := exec.LookPath("pytest"); err != nil {
		t.Skip("pytest is not installed")
	}
	// Loading every installed plugin takes longer than the tests do.
	t.Setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
	return newFixture(t, archives...)
}

// clone copies the project, for a subtest.
func (f *fixture) clone(t *testing.T) *fixture {
	clone := &fixture{T: t, dir: t.TempDir(), trace: f.trace, suite: f.suite}
	clone.must(os.CopyFS(clone.dir, os.DirFS(f.dir)))
	return clone
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	f.Helper()
	path := filepath.Join(f.dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f.must(os.WriteFile(path, []byte(text), 0o600))
}

func (f *fixture) read(name string) string {
	f.Helper()
	text, err := os.ReadFile(filepath.Join(f.dir, name))
	f.must(err)
	return string(text)
}

func (f *fixture) edit(name, from, to string) {
	f.Helper()
	text := f.read(name)
	if !strings.Contains(text, from) {
		f.Fatalf("%s lacks %q", name, from)
	}
	f.write(name, strings.Replace(text, from, to, 1))
}

func (f *fixture) tryGit(args ...string) error {
	if _, err := exec.LookPath("git"); err != nil {
		f.Skip("git is not installed")
	}
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.com"}
	_, err := runner.Query(f.Context(), f.dir, "git", append(identity, args...)...)
	return err
}

func (f *fixture) git(args ...string) {
	f.Helper()
	f.must(f.tryGit(args...))
}

func (f *fixture) commit() {
	f.Helper()
	f.git("init", "--template=", "--initial-branch=main")
	f.git("add", "-A")
	f.git("commit", "-m", "work")
}

func (f *fixture) files() (names []string) {
	f.must(filepath.Walk(f.dir, func(path string, _ os.FileInfo, err error) error {
		if filepath.Base(path) != format.SuiteFile {
			names = append(names, path)
		}
		return err
	}))
	return names
}

func (f *fixture) collect(opt Options) { f.Helper(); f.collectIn(".", opt) }

// collectIn collects from a folder of the project, and checks that the file holds what was measured.
func (f *fixture) collectIn(folder string, opt Options) {
	f.Helper()
	f.must(os.RemoveAll(f.trace))
	if opt.Timeout == 0 {
		opt.Timeout = time.Minute
	}
	var last measure.Progress
	opt.Progress = func(p measure.Progress) { last = p }
	var err error
	f.result, err = Run(f.Context(), filepath.Join(f.dir, folder), opt)
	if err != nil {
		f.Fatal(err, f.result.Problems)
	}
	if last.Total > 0 && last.Done != last.Total && len(f.result.Notes) == 0 {
		f.Errorf("progress ended at %+v", last)
	}
	f.load()
	if got, want := describe(f.suite), describe(f.result.Suite); !slices.Equal(got, want) {
		f.Errorf("the file holds\n%s\nand not\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// isRefused checks that a collect fails, and leaves the suite file as it was.
func (f *fixture) isRefused(opt Options, why string) {
	f.Helper()
	before := f.read(format.SuiteFile)
	var err error
	f.result, err = Run(f.Context(), f.dir, opt)
	if err == nil || !strings.Contains(err.Error(), why) || f.read(format.SuiteFile) != before {
		f.Errorf("with %+v the file changed, or the error is not %q: %v", opt, why, err)
	}
}

func (f *fixture) load() {
	f.Helper()
	var err error
	f.suite, _, err = format.Load(f.Context(), filepath.Join(f.dir, format.SuiteFile), format.Options{})
	f.must(err)
}

// describe lists all that a suite knows of each test, but for its time.
func describe(s *model.Suite) (lines []string) {
	p := s.Project
	for _, test := range s.Tests {
		line := fmt.Sprint(test.ID, " ", test.Note, p.Traits[test.ID], p.Needs[test.ID], p.BrokenBy[test.ID])
		for _, r := range test.Covers {
			line += fmt.Sprint(s.Requirements[r])
		}
		lines = append(lines, line)
	}
	return append(lines, fmt.Sprint(p.Sources), fmt.Sprint(p.Opens), fmt.Sprint(p.Shared))
}

// isAsFresh checks that the suite is what a collect from nothing gives.
func (f *fixture) isAsFresh() {
	f.Helper()
	fresh := f.clone(f.T)
	fresh.collect(Options{Fresh: true, Flags: f.suite.Project.Flags})
	f.equal("the suite", describe(f.suite), describe(fresh.suite)...)
	if !reflect.DeepEqual(f.suite.Project.Files, fresh.suite.Project.Files) {
		f.Error("the hashes differ")
	}
}

// shortName returns a test's name without its package or file.
func shortName(id string) string {
	if _, name, ok := strings.Cut(id, "::"); ok {
		return name
	}
	_, name, _ := strings.Cut(id[strings.Index(id, "/")+1:], ".")
	return name
}

func shortNames(ids []string) (names []string) {
	for _, id := range ids {
		names = append(names, shortName(id))
	}
	return names
}

func (f *fixture) names() []string {
	return shortNames(f.suite.IDs(model.Identity(len(f.suite.Tests))))
}

func (f *fixture) test(name string) model.Test {
	f.Helper()
	at := slices.Index(f.names(), name)
	if at < 0 {
		f.Fatalf("no test is called %s, of %q", name, f.names())
	}
	return f.suite.Tests[at]
}

func (f *fixture) covers(test, file string, line int32) bool {
	f.Helper()
	return slices.ContainsFunc(f.test(test).Covers, func(i int32) bool {
		r := f.suite.Requirements[i]
		return r.File == file && r.Line <= line && line <= r.EndLine
	})
}

// ran returns the tests that recorded a run in the last collect, each once.
func (f *fixture) ran() []string {
	text, _ := os.ReadFile(f.trace) // none may have run
	return slices.Compact(slices.Sorted(strings.FieldsSeq(string(text))))
}

func (f *fixture) equal(what string, got []string, want ...string) {
	f.Helper()
	if !slices.Equal(got, want) {
		f.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

// A verdict is what collect should say of a test.
type verdict struct {
	traits model.Trait
	note   string
}

// hasVerdicts checks the named tests, and that nothing is said of any other.
func (f *fixture) hasVerdicts(want map[string]verdict) {
	f.Helper()
	for name := range want {
		f.test(name)
	}
	for _, test := range f.suite.Tests {
		got := verdict{f.suite.Project.Traits[test.ID], test.Note}
		if got != want[shortName(test.ID)] {
			f.Errorf("%s: got %v, want %v", test.ID, got, want[shortName(test.ID)])
		}
	}
}

// hasProblems checks that the problems are those of the named units, and what they say.
func (f *fixture) hasProblems(want map[string]string) {
	f.Helper()
	for _, p := range f.result.Problems {
		if text, ok := want[p.Name]; !ok || !strings.Contains(p.Output, text) {
			f.Errorf("%s, want %q:\n%s", p.Name, text, p.Output)
		}
	}
	if len(f.result.Problems) != len(want) {
		f.Errorf("problems are %v, want %v", f.result.Problems, want)
	}
}
