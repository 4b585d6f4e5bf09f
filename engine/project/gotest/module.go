// Package gotest lists, builds and runs the tests of Go packages.
package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"frontload/engine/project/runner"
)

// A Module is a Go module or workspace, under the user's flags. Goroutines may share it.
type Module struct {
	runner.Config
	flags flags
	env   struct{ GOFLAGS, GOROOT, GOWORK string }
}

// Open returns the module or workspace around the configured folder.
func Open(ctx context.Context, config runner.Config) (*Module, error) {
	m := &Module{Config: config}
	out, err := runner.Query(ctx, m.WorkDir(), "go", "env", "-json", "GOFLAGS", "GOROOT", "GOWORK")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &m.env); err != nil {
		return nil, err
	}
	m.flags, err = parseFlags(m.env.GOFLAGS, config.Flags)
	return m, err
}

// Flag returns the last value that GOFLAGS or the user gave one of go test's flags: "true" for a bare switch.
func (m *Module) Flag(name string) string { return m.flags.values[name] }

// Parallelism returns how many packages go test would work on at once.
func (m *Module) Parallelism() int {
	if p, err := strconv.Atoi(m.Flag("p")); err == nil && p > 0 {
		return p
	}
	return min(runtime.GOMAXPROCS(0), runtime.NumCPU())
}

// goList decodes the output of go list.
func goList[T any](ctx context.Context, m *Module, args ...string) (items []*T, err error) {
	out, err := runner.Query(ctx, m.WorkDir(), "go", slices.Concat([]string{"list"}, m.flags.build, args)...)
	decoder := json.NewDecoder(bytes.NewReader(out))
	for err == nil && decoder.More() {
		item := new(T)
		err = decoder.Decode(item)
		items = append(items, item)
	}
	return items, err
}

// A MainModule is the module that holds the project, or one of those in its workspace.
type MainModule struct{ Path, Dir string }

// Modules lists the main modules.
func (m *Module) Modules(ctx context.Context) ([]*MainModule, error) {
	return goList[MainModule](ctx, m, "-m", "-json=Path,Dir")
}

// Relative returns a path as the suite stores it.
func (m *Module) Relative(path string) string { return relative(m.Root, path) }

func relative(base, path string) string {
	if rel, err := filepath.Rel(base, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Patterns returns a pattern for all the packages of each module.
func (m *Module) Patterns(modules []*MainModule) (patterns []string) {
	for _, module := range modules {
		folder := relative(m.WorkDir(), module.Dir)
		patterns = append(patterns, "./"+filepath.ToSlash(filepath.Join(folder, "...")))
	}
	return patterns
}

// targets returns the packages to test. By default they are all those in and below the folder,
// which at the root of a workspace means all its modules.
func (m *Module) targets(ctx context.Context) ([]string, error) {
	named := slices.Concat(m.Targets, m.flags.packages)
	if len(named) > 0 {
		return named, nil
	}
	if filepath.Dir(m.env.GOWORK) != m.WorkDir() {
		return []string{"./..."}, nil
	}
	modules, err := m.Modules(ctx)
	return m.Patterns(modules), err
}

// A Package is what go list says of a package, with its tests.
type Package struct {
	Dir, ImportPath           string
	TestGoFiles, XTestGoFiles []string
	// Tests are the top-level tests that the flags select, in the order in which go test runs them.
	Tests []*runner.Test `json:"-"`
}

// TestFiles returns the names of the package's test files.
func (p *Package) TestFiles() []string { return slices.Concat(p.TestGoFiles, p.XTestGoFiles) }

// Packages lists the packages to test. It reads their tests from the source, and builds nothing.
func (m *Module) Packages(ctx context.Context) ([]*Package, error) {
	targets, err := m.targets(ctx)
	if err != nil {
		return nil, err
	}
	// With -find the go command does not load dependencies, which takes most of its time.
	options := []string{"-e", "-find", "-json=Dir,ImportPath,TestGoFiles,XTestGoFiles", "--"}
	packages, err := goList[Package](ctx, m, append(options, targets...)...)
	if err != nil {
		return nil, err
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("no Go packages match %s", strings.Join(targets, " "))
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range packages {
		group.Go(func() error {
			if p.ImportPath == "command-line-arguments" {
				return errors.New("name Go packages, not files")
			}
			return m.findTests(p)
		})
	}
	return packages, group.Wait()
}
