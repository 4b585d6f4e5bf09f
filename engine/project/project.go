// Package project collects a suite from a Go or pytest project, and runs its tests in order.
package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"frontload/engine/project/gotest"
	"frontload/engine/project/pytest"
	"frontload/engine/project/runner"
	"frontload/model/format"
)

// The values of model.Project.Runner.
const (
	Go     = "go"
	Pytest = "pytest"
)

// Options say which tests to work on, and how.
type Options struct {
	// Targets are Go packages or pytest paths, and Flags go to go test or pytest.
	Targets, Flags []string
	// Timeout is how long one test may take. Zero means no limit.
	Timeout time.Duration
}

// Detect names the runner of the project in dir, from the nearest folder that gives a sign.
func Detect(dir string) (string, error) {
	dir, err := resolve(dir)
	if err != nil {
		return "", err
	}
	has := func(dir string, patterns ...string) bool {
		for _, pattern := range patterns {
			if names, _ := fs.Glob(os.DirFS(dir), pattern); len(names) > 0 {
				return true
			}
		}
		return false
	}
	for at := dir; ; at = filepath.Dir(at) {
		switch {
		case has(at, "go.mod", "go.work"):
			return Go, nil
		case has(at, "pytest.ini", "pytest.toml", "pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "conftest.py"),
			at == dir && has(at, "test_*.py", "*_test.py", "*/test_*.py", "*/*_test.py", "*/*/test_*.py"):
			return Pytest, nil
		case at == filepath.Dir(at):
			return "", errors.New("there is no Go or pytest project here: no go.mod, go.work, pytest settings or test_*.py")
		}
	}
}

func resolve(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// A framework is a runner that can be made to measure.
type framework interface {
	runner.Runner
	Measurer(ctx context.Context) (runner.Measurer, error)
}

// A workspace is a project with its runner, and the runner's temporary files.
type workspace struct {
	runner       framework
	dir, scratch string
}

func open(ctx context.Context, dir, name string, opt Options) (w *workspace, err error) {
	w = &workspace{}
	if w.dir, err = resolve(dir); err != nil {
		return nil, err
	}
	if w.scratch, err = os.MkdirTemp("", "frontload"); err != nil {
		return nil, err
	}
	config := runner.Config{Dir: w.dir, Scratch: w.scratch, Targets: opt.Targets, Flags: opt.Flags, Timeout: opt.Timeout}
	switch name {
	case Go:
		w.runner, err = gotest.New(ctx, config)
	case Pytest:
		cache, missing := format.CacheDir()
		if missing != nil {
			cache = w.scratch
		}
		w.runner, err = pytest.New(config, filepath.Join(cache, "bytecode"))
	default:
		err = fmt.Errorf("the runner must be %s or %s, not %q", Go, Pytest, name)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(w.scratch))
	}
	return w, nil
}

// Close ends the runner's processes and removes its files.
func (w *workspace) Close() {
	w.runner.Close()
	_ = os.RemoveAll(w.scratch) // the system clears what a test has locked
}

// A Problem is a failure that is no single test's: a package that does not build,
// a file that pytest cannot collect, or set-up or tear-down that fails.
type Problem struct{ Unit, Output string }
