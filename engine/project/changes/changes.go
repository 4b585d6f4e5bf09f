// Package changes finds what has changed in a project, and which tests that can break.
//
// A suite carries a hash of each line of its code. Comparing those with the files as they are now
// follows lines across edits and renames, and needs no history: it works in a shallow clone, after
// a rebase and outside git. Git adds what is not committed, and files that the suite does not know.
//
// An edit to covered lines concerns the tests that cover them. Any other is traced through the
// text: from the declaration that holds it to the lines that use its name, and failing that
// to the files that import it.
package changes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"frontload/engine/plan"
	"frontload/model"
)

// A Snapshot is the hashes of a project's files at one time. It can be stored as JSON.
type Snapshot map[string][]byte

// Options say from when changes count.
type Options struct {
	// Base is a git revision. If it is empty, changes count from the collect, with those that were not committed then.
	Base string
	// LastPass is Found.Now of the last run that passed, if any. Changes since then count most.
	LastPass Snapshot
}

// Found is what has changed.
type Found struct {
	// Evidence has the changed lines, the other changes with the tests that they reach, and the edited tests.
	Evidence plan.Evidence
	// Files lists the files that are changed, new or gone. SincePass lists those that are so
	// since Options.LastPass, and is the same list if there was no pass.
	Files, SincePass []string
	// Now is the files as Find read them.
	Now Snapshot
}

// Find finds the changes to the project in root. The suite may be nil, or may have no more than
// Project.Runner and Project.Sources: then the changes are those that git knows of.
func Find(ctx context.Context, root string, s *model.Suite, opt Options) (*Found, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	if s == nil {
		s = &model.Suite{}
	}
	if s.Project == nil {
		withProject := *s
		withProject.Project = &model.Project{}
		s = &withProject
	}
	tree := newTree(root, s.Project.Runner)
	committed, err := readProject(ctx, tree, s, opt)
	if err != nil {
		return nil, err
	}

	var drift, sincePass map[string]difference
	if len(s.Project.Files) > 0 {
		drift = tree.differences(collectedVersion(tree, s.Project))
	}
	counted := []map[string]difference{tree.differences(committed)}
	if opt.LastPass != nil {
		sincePass = tree.differences(passedVersion(tree, opt.LastPass, committed))
	}
	if opt.Base == "" {
		counted = append(counted, drift, sincePass)
	}
	names := map[string]bool{}
	for _, differences := range counted {
		for name := range differences {
			names[name] = true
		}
	}

	found := &Found{Files: slices.Sorted(maps.Keys(names)), Now: Snapshot{}}
	found.SincePass = found.Files
	if opt.LastPass != nil {
		found.SincePass = slices.Sorted(maps.Keys(sincePass))
	}
	for name, f := range tree.files {
		found.Now[name] = f.hashes
	}
	if len(s.Tests) > 0 && (len(names) > 0 || len(s.Project.Traits) > 0) {
		builder := &evidenceBuilder{tracer: newTracer(newIndex(tree, s, drift), effortBeforeRun)}
		builder.addFiles(found.Files, counted, sincePass)
		found.Evidence = builder.finish()
	}
	return found, ctx.Err()
}

// readProject reads the files that may have changed, while git finds those that differ from the base.
func readProject(ctx context.Context, tree *Tree, s *model.Suite, opt Options) (committed version, err error) {
	asked := make(chan struct{})
	go func() {
		defer close(asked)
		committed, err = committedVersion(ctx, tree, s.Project, opt.Base)
	}()
	known := slices.Collect(maps.Keys(s.Project.Files))
	tree.read(append(tree.buildInputs(tree.foldersOf(known)), known...))
	isGone := func(name string) bool { return isCode(name) && !tree.files[name].exists() }
	// A file that is gone may have moved to a new folder. A version 1 suite knows only some of the code.
	if len(s.Tests) > 0 && (len(s.Project.Units) == 0 || slices.ContainsFunc(known, isGone)) {
		tree.read(tree.buildInputs(tree.folders(ctx)))
	}
	tree.read(slices.Collect(maps.Keys(opt.LastPass)))
	<-asked
	// Of the rest of a repository, only what the suite knows matters.
	maps.DeleteFunc(committed, func(name string, _ []byte) bool {
		return tree.files[name] == nil && !filepath.IsLocal(filepath.FromSlash(name))
	})
	tree.read(slices.Collect(maps.Keys(committed)))
	return committed, err
}

// committedVersion returns the files that differ from the base or, without one, from the collected commit.
func committedVersion(ctx context.Context, tree *Tree, p *model.Project, base string) (version, error) {
	if base != "" {
		then, err := diffFrom(ctx, tree, base)
		if err != nil {
			return nil, fmt.Errorf("cannot compare with %q: %w", base, err)
		}
		return then, nil
	}
	noted, _ := checkoutStore(tree.root).Load() // HEAD serves without it
	commit := cmp.Or(p.Commit, noted.Commit)
	if commit != "" {
		if then, err := diffFrom(ctx, tree, commit); err == nil {
			return then, nil
		}
	}
	then, _ := diffFrom(ctx, tree, "HEAD") // outside git, the hashes serve alone
	return then, nil
}

// collectedVersion returns the files as they were collected.
func collectedVersion(tree *Tree, p *model.Project) version {
	then := tree.versionOf(p.Files)
	isGone := func(name string) bool { return !tree.files[name].exists() }
	if len(p.Units) > 0 {
		return then
	}
	// A version 1 suite has only the files with tests or coverage. The others are new only if one has moved there.
	moves := map[string]bool{}
	if slices.ContainsFunc(slices.Collect(maps.Keys(p.Files)), isGone) {
		for _, to := range tree.findMoves(then) {
			moves[to] = true
		}
	}
	maps.DeleteFunc(then, func(name string, hashes []byte) bool { return hashes == nil && !moves[name] || !isSource(name) })
	return then
}

// passedVersion returns the files as they were at the last pass. Those that it did not look at were as committed.
func passedVersion(tree *Tree, passed Snapshot, committed version) version {
	then := tree.versionOf(passed)
	for name, hashes := range committed {
		if _, ok := passed[name]; !ok {
			then[name] = hashes
		}
	}
	return then
}
