// Package gotest collects from and runs the tests of Go packages.
package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"frontload/engine/project/runner"
)

// A Runner runs the tests of a module or workspace.
type Runner struct {
	runner.Config
	flags flags
	env   struct{ GOFLAGS, GOROOT, GOWORK string }
	// packages is filled by List.
	packages map[*runner.Unit]*pkg
	plain    *builder
	building sync.WaitGroup
}

// A pkg is what go list says of a package.
type pkg struct {
	Dir, ImportPath, Name     string
	TestGoFiles, XTestGoFiles []string
	Error                     *struct{ Err string }
}

func (p *pkg) testFiles() []string { return slices.Concat(p.TestGoFiles, p.XTestGoFiles) }

// New returns a runner for the module or workspace around c.Dir.
func New(ctx context.Context, c runner.Config) (*Runner, error) {
	r := &Runner{Config: c, packages: map[*runner.Unit]*pkg{}}
	out, err := runner.Query(ctx, c.Dir, "go", "env", "-json", "GOFLAGS", "GOROOT", "GOWORK")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &r.env); err != nil {
		return nil, err
	}
	r.plain = r.newBuilder()
	r.flags, err = parseFlags(r.env.GOFLAGS, c.Flags, c.Timeout)
	return r, err
}

// Exclusive implements runner.Runner: -p 1 is how Go projects say that their packages collide.
func (r *Runner) Exclusive() bool { return r.flags.values["p"] == "1" }

// Close implements runner.Runner.
func (r *Runner) Close() { r.building.Wait() }

// goList decodes the output of go list.
func goList[T any](ctx context.Context, r *Runner, args ...string) (items []*T, err error) {
	build := slices.DeleteFunc(slices.Clone(r.flags.build), func(flag string) bool { return strings.HasPrefix(flag, "-vet=") })
	out, err := runner.Query(ctx, r.Dir, "go", slices.Concat([]string{"list"}, build, args)...)
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		items = append(items, new(T))
		err = decoder.Decode(items[len(items)-1])
	}
	return items, err
}

type module struct{ Path, Dir string }

func (r *Runner) modules(ctx context.Context) ([]*module, error) {
	return goList[module](ctx, r, "-m", "-json=Path,Dir")
}

// relative returns a path as the suite stores it.
func (r *Runner) relative(path string) string {
	if rel, err := filepath.Rel(r.Dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// patterns returns a pattern for all the packages of each module.
func (r *Runner) patterns(modules []*module) (patterns []string) {
	for _, m := range modules {
		patterns = append(patterns, "./"+filepath.ToSlash(filepath.Join(r.relative(m.Dir), "...")))
	}
	return patterns
}

// List implements runner.Runner. It reads the tests from their source, so that the order
// is known, and the first test can start, before every package is built.
func (r *Runner) List(ctx context.Context) ([]*runner.Unit, error) {
	targets := r.Targets
	if len(targets) == 0 && filepath.Dir(r.env.GOWORK) == r.Dir {
		modules, err := r.modules(ctx)
		if err != nil {
			return nil, err
		}
		targets = r.patterns(modules)
	} else if len(targets) == 0 {
		targets = []string{"./..."}
	}
	packages, err := goList[pkg](ctx, r, append([]string{"-e", "-find", "-json=Dir,ImportPath,Name,TestGoFiles,XTestGoFiles,Error", "--"}, targets...)...)
	if err != nil {
		return nil, err
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("no Go packages match %s", strings.Join(targets, " "))
	}
	units := make([]*runner.Unit, len(packages))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range packages {
		units[i] = &runner.Unit{Name: p.ImportPath}
		r.packages[units[i]] = p
		group.Go(func() (err error) {
			if p.ImportPath == "command-line-arguments" {
				return errors.New("name Go packages, not files")
			}
			units[i].Tests, err = r.findTests(p)
			return err
		})
	}
	return units, group.Wait()
}

var testName = regexp.MustCompile(`^(Test|Fuzz)($|\P{Ll})`)

// findTests returns what go test would run, in its order: tests, fuzz seeds, examples.
func (r *Runner) findTests(p *pkg) ([]*runner.Test, error) {
	kinds, seen := map[byte][]*runner.Test{}, map[string]bool{}
	for _, name := range p.testFiles() {
		path, positions := filepath.Join(p.Dir, name), token.NewFileSet()
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		// The build reports syntax errors.
		file, _ := parser.ParseFile(positions, path, source, parser.ParseComments|parser.SkipObjectResolution)
		checked := map[string]bool{}
		for _, example := range doc.Examples(file) {
			checked["Example"+example.Name] = example.Output != "" || example.EmptyOutput
		}
		line := func(pos token.Pos) int32 { return int32(positions.PositionFor(pos, false).Line) }
		for _, decl := range file.Decls {
			f, ok := decl.(*ast.FuncDecl)
			if !ok || f.Recv != nil || isTestMain(f) {
				continue
			}
			if name := f.Name.Name; (checked[name] || testName.MatchString(name)) && !seen[name] && r.flags.only(name) != "" {
				seen[name] = true
				kinds[name[0]] = append(kinds[name[0]], &runner.Test{
					ID: p.ImportPath + "." + name, Class: p.ImportPath, Name: name, File: r.relative(path), Lines: [2]int32{line(f.Pos()), line(f.End())},
				})
			}
		}
	}
	return slices.Concat(kinds['T'], kinds['F'], kinds['E']), nil
}

// isTestMain is false for a TestMain that takes a *testing.T, which is an ordinary test.
func isTestMain(f *ast.FuncDecl) bool {
	if f.Name.Name != "TestMain" {
		return false
	}
	for node := range ast.Preorder(f.Type) {
		if name, ok := node.(*ast.Ident); ok && name.Name == "T" {
			return false
		}
	}
	return true
}
