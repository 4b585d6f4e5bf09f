// Package pytest collects from and runs the tests of a pytest project.
package pytest

import (
	"context"
	_ "embed" // for the plugin
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"frontload/engine/project/runner"
	"frontload/model/format"
)

//go:embed frontload_worker.py
var plugin []byte

// A Runner runs a project's own pytest. All the tests are one unit, and each file
// that cannot be collected is another.
type Runner struct {
	runner.Config
	program  string
	bytecode string
	// database is where the first session records coverage, if it does.
	database string
	// first is the session that listed the tests, until it is handed out to run them.
	first *runner.Worker
}

// New returns a runner. Python keeps its compiled files in the folder bytecode, and so
// out of the project.
func New(c runner.Config, bytecode string) (*Runner, error) {
	program, err := find(c.Dir)
	if err != nil {
		return nil, err
	}
	r := &Runner{Config: c, program: program, bytecode: bytecode}
	return r, os.WriteFile(filepath.Join(c.Scratch, "frontload_worker.py"), plugin, 0o600)
}

// find prefers the active virtual environment, then the project's, then PATH.
func find(dir string) (string, error) {
	var candidates []string
	for _, env := range []string{os.Getenv("VIRTUAL_ENV"), filepath.Join(dir, ".venv"), filepath.Join(dir, "venv")} {
		if env != "" {
			candidates = append(candidates, filepath.Join(env, "bin", "pytest"), filepath.Join(env, "Scripts", "pytest"))
		}
	}
	for _, candidate := range append(candidates, "pytest", "pytest-3") {
		if program, err := exec.LookPath(candidate); err == nil {
			return program, nil
		}
	}
	return "", errors.New("pytest is not in .venv, venv or PATH: activate the project's environment")
}

func (r *Runner) listing() string { return filepath.Join(r.Scratch, "tests.json") }

func (r *Runner) worker(database string) *runner.Worker {
	settings, _ := json.Marshal(map[string]string{"listing": r.listing(), "coverage": database, "bytecode": r.bytecode}) // strings always marshal
	return &runner.Worker{Timeout: r.Timeout, Command: func() *exec.Cmd {
		own := []string{"-p", "frontload_worker", "-o", "cache_dir=" + filepath.Join(r.Scratch, "cache")}
		cmd := exec.Command(r.program, slices.Concat(own, r.Flags, r.Targets)...)
		cmd.Dir = r.Dir
		search := append(filepath.SplitList(os.Getenv("PYTHONPATH")), r.Scratch)
		cmd.Env = append(cmd.Environ(), "FRONTLOAD_SETTINGS="+string(settings), "PYTHONPATH="+strings.Join(search, string(filepath.ListSeparator)))
		if database != "" {
			// Python 3.14's default tracer credits each line to one test only.
			cmd.Env = append(cmd.Env, "COVERAGE_CORE=ctrace")
		}
		return cmd
	}}
}

// List implements runner.Runner. If pytest does not start, that is a unit without tests.
func (r *Runner) List(ctx context.Context) ([]*runner.Unit, error) {
	var listing struct {
		Tests  []*runner.Test
		Errors map[string]string
	}
	r.first = r.worker(r.database)
	if err := r.first.Start(ctx); err != nil {
		listing.Errors = map[string]string{"pytest": err.Error()}
	} else if text, err := os.ReadFile(r.listing()); err != nil {
		return nil, err
	} else if err := json.Unmarshal(text, &listing); err != nil {
		return nil, fmt.Errorf("pytest's list of tests: %w", err)
	}
	var units []*runner.Unit
	for _, name := range slices.Sorted(maps.Keys(listing.Errors)) {
		units = append(units, &runner.Unit{Name: name, Broken: errors.New(listing.Errors[name])})
	}
	for _, test := range listing.Tests {
		test.File = r.relative(test.File)
	}
	if len(listing.Tests) > 0 {
		units = append(units, &runner.Unit{Name: "pytest", Tests: listing.Tests})
	}
	return units, ctx.Err()
}

// relative returns a path as the suite stores it, or nothing for a file outside the project.
func (r *Runner) relative(file string) string {
	if rel, err := filepath.Rel(r.Dir, filepath.FromSlash(file)); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return ""
}

// Prepare implements runner.Runner. There is nothing to build.
func (r *Runner) Prepare(context.Context, []*runner.Unit) {}

// Check implements runner.Runner. List has found all that there is to find.
func (r *Runner) Check(context.Context, *runner.Unit) error { return nil }

// Exclusive implements runner.Runner.
func (r *Runner) Exclusive() bool { return false }

// Open implements runner.Runner.
func (r *Runner) Open(*runner.Unit) runner.Session {
	if first := r.first; first != nil {
		r.first = nil
		return first
	}
	return r.worker("")
}

// Close implements runner.Runner.
func (r *Runner) Close() {
	if r.first != nil {
		_ = r.first.Close(context.Background()) // it ran no test
	}
}

// Measurer makes the first session record coverage. Call it before List.
func (r *Runner) Measurer(context.Context) (runner.Measurer, error) {
	r.database = filepath.Join(r.Scratch, "coverage.sqlite")
	return r, nil
}

// Measure implements runner.Measurer. The tests run together, in their original order.
// Their own files are not requirements: every test is alone in covering itself.
func (r *Runner) Measure(ctx context.Context, u *runner.Unit, done func(*runner.Test, runner.Result)) (map[*runner.Test][]runner.Block, error) {
	s := r.Open(u)
	runner.Each(ctx, s, u.Tests, done)
	_ = s.Close(ctx) // tear-down is judged without coverage
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	measured, err := format.ReadCoveragePy(ctx, r.database)
	if err != nil {
		return nil, err
	}
	testFiles := map[string]bool{"": true}
	for _, test := range u.Tests {
		testFiles[test.File] = true
	}
	blocks := make([]runner.Block, len(measured.Requirements))
	for i, line := range measured.Requirements {
		if file := r.relative(line.File); !testFiles[file] && path.Base(file) != "conftest.py" {
			blocks[i] = runner.Block{File: file, Line: line.Line, EndLine: line.Line}
		}
	}
	covers, index := map[*runner.Test][]runner.Block{}, measured.Index()
	for _, test := range u.Tests {
		if t, ok := index[test.ID]; ok {
			for _, i := range measured.Tests[t].Covers {
				if blocks[i].File != "" {
					covers[test] = append(covers[test], blocks[i])
				}
			}
		}
	}
	return covers, nil
}

// Remeasure implements runner.Measurer. Every test was measured after those that it needs.
func (r *Runner) Remeasure(context.Context, *runner.Unit, []*runner.Test, *runner.Test) []runner.Block {
	return nil
}
