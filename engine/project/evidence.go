package project

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"frontload/engine/plan"
	"frontload/engine/project/changes"
	"frontload/engine/project/history"
	"frontload/engine/project/watch"
	"frontload/model"
	"frontload/model/format"
)

// Evidence is all that is known of where a project's tests may fail.
type Evidence struct {
	// Evidence is what a plan takes: the changes, and the history. It lacks the new tests, which only a run lists.
	plan.Evidence
	Changes *changes.Found
	Past    *history.Past
}

// Evidence finds the project's changes, and loads its history. Changes count from the git revision
// base or, if that is empty, from the collect.
func (p *Project) Evidence(ctx context.Context, base string) (*Evidence, error) {
	root, err := filepath.Abs(p.Root)
	if err != nil {
		return nil, err
	}
	past, err := history.Load(root)
	if err != nil {
		return nil, fmt.Errorf("%w; it is safe to delete", err)
	}
	suite := p.Suite
	if suite == nil {
		suite = &model.Suite{Project: &model.Project{Runner: p.Kind.Name}}
	}
	found, err := changes.Find(ctx, root, suite, changes.Options{Base: base, LastPass: past.LastPass})
	if err != nil {
		return nil, err
	}
	evidence := &Evidence{Evidence: found.Evidence, Changes: found, Past: past}
	evidence.History = past.Tests
	return evidence, nil
}

// Watch starts to watch the project for saves.
func (p *Project) Watch() (*watch.Watcher, error) {
	return watch.New(p.Root, func(file string) bool { return file == format.PinsFile || p.IsSource(file) })
}

// IsSource reports whether a file, relative to Root, is one that the tests are known to depend on.
func (p *Project) IsSource(file string) bool {
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(file)) // the patterns are well formed
		return matched
	}
	if p.Suite != nil && p.Suite.Project.Files[file] != nil {
		return true
	}
	return slices.ContainsFunc(p.Kind.Sources, matches) || slices.ContainsFunc(p.Kind.Markers, matches)
}
