// Package project finds the Go or pytest project around a folder, and knows which runner is its own.
// The packages below it measure such a project, find its changes and run its tests.
package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"frontload/model"
	"frontload/model/format"
)

// A Project is a Go or pytest project on disk.
type Project struct {
	// Root holds the suite file or, before any collect, the file that marks the project, such as go.mod.
	Root string
	// Dir is the folder that it was opened from: Root, or one below it. Both are absolute.
	Dir  string
	Kind *Kind
	// Suite is nil before any collect.
	Suite *model.Suite
}

// ErrNoProject says that a folder is in no project that frontload knows.
var ErrNoProject = errors.New("there is no Go or pytest project here: no go.mod, go.work, pytest settings or test_*.py")

// Open finds the project around a folder, and reads its suite if it has been collected.
func Open(ctx context.Context, dir string) (*Project, error) {
	p, err := Find(dir)
	if err != nil && !errors.Is(err, ErrNoProject) || !exists(p.SuitePath()) {
		return p, err
	}
	p.Suite, _, err = format.Load(ctx, p.SuitePath(), format.Options{})
	if err != nil {
		return nil, err
	}
	if p.Suite.Project == nil {
		return nil, fmt.Errorf("%s was not collected from a project: run frontload collect", p.SuitePath())
	}
	p.Kind, err = KindNamed(p.Suite.Project.Runner)
	return p, err
}

// Find is Open without reading the suite. The kind is that which the folder's files suggest. With
// ErrNoProject it still returns the folders, for a caller who knows the kind.
func Find(dir string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	p := &Project{Dir: dir, Root: dir}
	if err != nil {
		return p, err
	}
	for at := range ancestors(dir) {
		p.Kind = markedKind(at)
		if p.Kind != nil {
			p.Root = at
			break
		}
	}
	p.passOverConftest()
	if p.Root != dir || p.Kind == nil {
		p.preferLooseTests()
	}
	root := suiteFolder(dir)
	if root != "" && p.canStartAt(root) {
		p.Root = root
	}
	if p.Kind == nil {
		return p, ErrNoProject
	}
	return p, nil
}

// passOverConftest moves the root up from a folder that only a conftest.py marks, as tests/ often is,
// to the pytest project above it in the same repository.
func (p *Project) passOverConftest() {
	if p.Kind == nil || p.Kind.Name != Pytest {
		return
	}
	settings := slices.DeleteFunc(slices.Clone(p.Kind.Markers), func(name string) bool { return name == "conftest.py" })
	for at := range ancestors(p.Root) {
		if markedKind(at) == p.Kind {
			p.Root = at
		}
		if matchesAny(at, settings) || exists(filepath.Join(at, ".git")) {
			return
		}
	}
}

// preferLooseTests takes the folder itself for a project if it holds tests of a kind that nothing above it marks.
func (p *Project) preferLooseTests() {
	for _, kind := range Kinds {
		if kind != p.Kind && matchesAny(p.Dir, kind.TestFiles) && !matchesAny(p.Dir, []string{"*.go", "*/*.go"}) {
			p.Kind, p.Root = kind, p.Dir
			return
		}
	}
}

// canStartAt reports whether a suite file in a folder at or above Dir is this project's. One that
// is above the project's own root is so only in a workspace, or where a project has several marked folders.
func (p *Project) canStartAt(folder string) bool {
	if len(folder) >= len(p.Root) || p.Kind == nil {
		return true
	}
	if p.Kind.Name == Go {
		return exists(filepath.Join(folder, "go.work"))
	}
	return markedKind(folder) == nil || matchesAny(folder, p.Kind.Markers)
}

// SuitePath returns where the project's suite file is, or would be.
func (p *Project) SuitePath() string { return filepath.Join(p.Root, format.SuiteFile) }

// suiteFolder returns the nearest folder that holds a suite file, without leaving the repository.
func suiteFolder(dir string) string {
	for at := range ancestors(dir) {
		if exists(filepath.Join(at, format.SuiteFile)) {
			return at
		}
		if exists(filepath.Join(at, ".git")) {
			break
		}
	}
	return ""
}

// ancestors yields a folder, and then each folder above it.
func ancestors(dir string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

func markedKind(dir string) *Kind {
	for _, kind := range Kinds {
		if matchesAny(dir, kind.Markers) {
			return kind
		}
	}
	return nil
}

func matchesAny(dir string, patterns []string) bool {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
		if len(names) > 0 {
			return true
		}
	}
	return false
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Detect names the runner of the project around a folder.
func Detect(dir string) (string, error) {
	p, err := Find(dir)
	if err != nil {
		return "", err
	}
	return p.Kind.Name, nil
}
