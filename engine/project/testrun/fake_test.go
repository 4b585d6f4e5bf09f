package testrun

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"frontload/engine/project"
	"frontload/engine/project/changes"
	"frontload/engine/project/runner"
	"frontload/model"
)

// A fake is a collected project whose runner starts no process. A test's id is its unit, a dot and its name.
type fake struct {
	*testing.T
	project *project.Project
	habits  runner.Habits
	// added lists tests that were never collected.
	added []string
	// fails decides a test's result from the tests that ran before it in its process.
	fails func(id string, before []string) bool
	// log has an entry for each batch, and "full" for each full pass, with the units that it was to start with.
	log     []string
	process []string
	// onBatch, if set, is called before each batch.
	onBatch func()
}

// A fakeTest covers one line of code.go, which has ten.
type fakeTest struct {
	id      string
	seconds float64
	line    int32
}

func newFake(t *testing.T, tests ...fakeTest) *fake {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("LocalAppData", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	f := &fake{T: t, fails: func(string, []string) bool { return false }}
	f.habits = runner.Habits{ProcessPerBatch: true, Parallelism: 2, Caches: true, BuildSeconds: 0.3}
	kind := *project.Kinds[0]
	kind.New = func(context.Context, runner.Config) (runner.Runner, error) { return f, nil }
	root, collected := t.TempDir(), &model.Project{Runner: project.Go, Files: map[string][]byte{"code.go": nil}}
	suite := &model.Suite{Name: "fake", Project: collected}
	for line := range int32(10) {
		suite.Requirements = append(suite.Requirements, model.Requirement{File: "code.go", Line: line + 3, EndLine: line + 3})
	}
	for _, test := range tests {
		suite.Tests = append(suite.Tests, model.Test{ID: test.id, Seconds: test.seconds, Covers: []int32{test.line}})
	}
	f.project = &project.Project{Root: root, Dir: root, Kind: &kind, Suite: suite}
	f.edit()
	found, err := changes.Find(t.Context(), root, suite, changes.Options{})
	if err != nil {
		t.Fatal(err)
	}
	collected.Files = found.Now
	return f
}

// edit writes code.go, with the given lines changed.
func (f *fake) edit(changed ...int) {
	text := "package p\nfunc f() {\n"
	for line, name := range "abcdefghij" {
		if slices.Contains(changed, line) {
			name -= 'a' - 'A'
		}
		text += "\t" + string(name) + "()\n"
	}
	if err := os.WriteFile(filepath.Join(f.project.Root, "code.go"), []byte(text+"}\n"), 0o600); err != nil {
		f.Fatal(err)
	}
}

// run runs the project, and checks the exit status and, unless it is empty, the log.
func (f *fake) run(options Options, exit int, log string) *Report {
	f.Helper()
	f.log = nil
	report, err := Do(f.Context(), f.project, options, func(Event) {})
	got := strings.Join(f.log, " | ")
	if err != nil || report.Exit != exit || log != "" && got != log {
		f.Errorf("exit %d, %v, after\n%s\nwant exit %d after\n%s", report.Exit, err, got, exit, log)
	}
	return report
}

func (f *fake) Habits() runner.Habits { return f.habits }

func (f *fake) List(context.Context, []string) (units []*runner.Unit, err error) {
	ids := f.project.Suite.IDs(model.Identity(len(f.project.Suite.Tests)))
	for _, id := range append(ids, f.added...) {
		unit, name, _ := strings.Cut(id, ".")
		if len(units) == 0 || units[len(units)-1].Name != unit {
			units = append(units, &runner.Unit{Name: unit})
		}
		last := units[len(units)-1]
		last.Tests = append(last.Tests, &runner.Test{ID: id, Unit: unit, Name: name})
	}
	return units, nil
}

func (f *fake) Prepare(context.Context, ...string) <-chan struct{} {
	ready := make(chan struct{})
	close(ready)
	return ready
}

func (f *fake) Run(ctx context.Context, batch runner.Batch, observer runner.Observer) error {
	if f.onBatch != nil {
		f.onBatch()
	}
	if batch.Fresh || f.habits.ProcessPerBatch {
		f.process = nil
	}
	start := len(f.process)
	units, _ := f.List(ctx, nil)
	f.runTests(newListing(units, true).inOriginalOrder(batch.Tests), batch.FailFast, observer)
	f.log = append(f.log, strings.Join(f.process[start:], " "))
	return nil
}

func (f *fake) runTests(tests []*runner.Test, failFast bool, observer runner.Observer) (exit int) {
	for _, test := range tests {
		result := runner.Result{ID: test.ID, Unit: test.Unit, Name: test.Name, Status: runner.Passed}
		if f.fails(test.ID, f.process) {
			result.Status, exit = runner.Failed, 1
		}
		if !slices.Contains(f.process, test.ID) {
			f.process = append(f.process, test.ID)
		}
		observer.Ended(result)
		if failFast && exit != 0 {
			break
		}
	}
	return exit
}

func (f *fake) RunAll(ctx context.Context, pass runner.FullPass, observer runner.Observer) (exit int, err error) {
	f.log = append(f.log, strings.Join(slices.Concat([]string{"full"}, pass.First, pass.Again), " "))
	units, _ := f.List(ctx, nil)
	for _, unit := range units {
		f.process = nil
		exit = max(exit, f.runTests(unit.Tests, pass.FailFast, observer))
	}
	return exit, nil
}

func (f *fake) Finish(context.Context, runner.Observer) bool           { return false }
func (f *fake) Transcript([]runner.Result, []runner.UnitResult) []byte { return nil }
