// Package collect measures what each test of a project covers and how long it takes, into the project's suite file.
//
// It is incremental. Package changes says which of the file's measurements an edit may have spoilt;
// the runner's measurer takes those again, with the new tests, and the rest are kept.
package collect

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"frontload/engine/project"
	"frontload/engine/project/changes"
	"frontload/engine/project/collect/measure"
	"frontload/engine/project/pytest"
	"frontload/engine/project/runner"
	"frontload/model"
	"frontload/model/format"
)

// DefaultTimeout is how long a test may usually take before it counts as hung.
const DefaultTimeout = 2 * time.Minute

// Options say what to collect. The zero value brings everything in and below the folder up to date.
type Options struct {
	// Runner is project.Go or project.Pytest. Empty means that of the suite file, or else of the folder.
	Runner string
	// Targets are Go packages or pytest paths, relative to the folder. They never narrow what the suite holds.
	Targets []string
	// Flags go to the runner. With nil, the stored ones do.
	Flags []string
	// Timeout is how long one test may take. Zero means no limit.
	Timeout time.Duration
	// Fresh sets the suite file aside, with its targets and flags.
	Fresh bool
	// Progress, if set, is told of each step, from one goroutine at a time. It should return quickly.
	Progress func(measure.Progress)
}

// A Result is what a collect did.
type Result struct {
	// Path is the suite file, and Suite is what it now holds. That is nil if the collect failed.
	Path  string
	Suite *model.Suite
	// Changed says that the file was written. It is not if it was up to date.
	Changed bool
	// Measured lists the ids of the tests that were measured. The others were kept as they were.
	Measured []string
	// Problems are failures outside any test. A unit that could not run keeps what was known of it.
	Problems []measure.Problem
	// Notes tell a person of decisions that they may not expect.
	Notes []string
}

// Run collects the project around a folder, and writes its suite file. Tests that go wrong are kept,
// with a note. The result is never nil: if nothing could be measured, its problems may say why.
func Run(ctx context.Context, dir string, opt Options) (*Result, error) {
	p, file, err := open(dir, opt)
	if err != nil {
		return &Result{}, err
	}
	scope := newScope(p, file.Suite, opt)
	result := &Result{Path: p.SuitePath(), Notes: scope.notes}
	if file.HadConflicts {
		result.Notes = append(result.Notes, "resolved the merge conflicts in "+format.SuiteFile)
	}
	suite, err := measureSuite(ctx, p, scope, opt, result)
	switch {
	case err != nil:
		return result, err
	case len(suite.Tests) == 0:
		return result, errNoTests
	case len(suite.Requirements) == 0:
		return result, errors.New("the tests cover none of the code in this project")
	}
	result.Changed, err = file.Save(suite)
	if err != nil {
		return result, &WriteError{err}
	}
	changes.NoteCommit(ctx, p.Root)
	result.Suite = suite
	return result, nil
}

var errNoTests = errors.New("found no tests that can run")

// measureSuite returns the project's suite as it is now. It adds to the result what a person should hear of.
func measureSuite(ctx context.Context, p *project.Project, s *scope, opt Options, result *Result) (*model.Suite, error) {
	scratch, err := runner.NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	request := &measure.Request{
		Config:  runner.Config{Root: p.Root, Scratch: scratch.Dir, Targets: s.targets, Flags: s.flags},
		Timeout: opt.Timeout, Blocks: &measure.Blocks{}, Progress: &measure.Meter{Listener: opt.Progress},
	}
	request.Progress.Begin(measure.Listing, 0)
	// The files are read before any test runs, so that an edit made meanwhile counts as a change.
	files := inputs{began: time.Now(), root: p.Root, tree: changes.Read(ctx, p.Root, p.Kind.Name)}
	if s.previous != nil {
		request.Known = knownUnits(s.previous, files.tree.Drift(s.previous), request.Blocks)
	}
	found, err := measureImportably(ctx, p, s, request, result)
	if err != nil {
		return nil, err
	}
	result.Problems = found.Problems
	if len(found.Units) == 0 && len(found.Problems) > 0 {
		return nil, errNoTests // and so a mistyped target or flag is not stored
	}
	if len(found.Unstable) > 0 {
		const why = ", whose ids differ from run to run; frontload run still runs them"
		result.Notes = append(result.Notes, "left out "+measure.Few(found.Unstable)+why)
	}

	suite := &model.Suite{Name: filepath.Base(p.Root), Unit: unitOf(p.Kind), Project: s.stored}
	suite.Project.Shared = found.Shared
	if s.previous != nil {
		suite.Name = s.previous.Name // clones differ in their folder's name
		if s.isPartial || len(found.Problems) > 0 {
			suite.Project.Shared = s.previous.Project.Shared
		}
	}
	result.Measured = assemble(suite, s.mergeUnits(p.Root, request.Known, found), request.Blocks.All(), files)
	return suite, nil
}

// measureImportably measures the tests, and again if they turn out to need the project's folder on
// Python's path. Only a collect that starts afresh decides that: in any other, an edit has broken the imports.
func measureImportably(
	ctx context.Context, p *project.Project, s *scope, request *measure.Request, result *Result,
) (*measure.Findings, error) {
	request.RootOnPath = s.stored.RootOnPath
	found, err := p.Kind.Measure(ctx, request)
	if err != nil || s.previous != nil {
		return found, err
	}
	for _, problem := range found.Problems {
		module := pytest.MissedInRoot(p.Root, problem.Output)
		if module != "" {
			result.Notes = append(result.Notes, "plain pytest cannot import "+module+
				", so collect and run add the project's folder to Python's path, as python -m pytest does")
			s.stored.RootOnPath, request.RootOnPath, request.Blocks = true, true, &measure.Blocks{}
			request.Progress.Begin(measure.Listing, 0)
			return p.Kind.Measure(ctx, request)
		}
	}
	return found, nil
}

// A WriteError says that the suite was measured, but its file could not be written.
type WriteError struct{ error }

func (e *WriteError) Unwrap() error { return e.error }

// open finds the project and reads its suite file.
func open(dir string, opt Options) (*project.Project, *format.Collected, error) {
	p, findErr := project.Find(dir)
	if findErr != nil && !errors.Is(findErr, project.ErrNoProject) {
		return nil, nil, findErr
	}
	file, err := format.OpenCollected(p.SuitePath(), opt.Fresh)
	if err != nil {
		return nil, nil, err
	}
	name := opt.Runner
	if name == "" && file.Suite != nil && file.Suite.Project != nil {
		name = file.Suite.Project.Runner
	}
	if name == "" {
		return p, file, findErr
	}
	p.Kind, err = project.KindNamed(name)
	return p, file, err
}

func unitOf(kind *project.Kind) string {
	if kind.Name == project.Go {
		return "block"
	}
	return "line"
}

// mergeUnits returns the units that were found, with the known ones that this collect could not or did not look at.
func (s *scope) mergeUnits(root string, known map[string]*measure.Unit, found *measure.Findings) []*measure.Unit {
	units := map[string]*measure.Unit{}
	for path, unit := range known {
		isBroken := slices.ContainsFunc(found.Problems, func(p measure.Problem) bool {
			return p.Path == path || s.stored.Runner == project.Pytest && isWithin(path, p.Path)
		})
		if (s.isPartial || isBroken) && exists(root, path) {
			units[path] = unit
		}
	}
	for _, unit := range found.Units {
		units[unit.Path] = unit
		if was := known[unit.Path]; was != nil && s.filtersTests {
			unit.Tests = withUnlisted(was.Tests, unit.Tests)
		}
	}
	maps.DeleteFunc(units, func(_ string, unit *measure.Unit) bool { return len(unit.Tests) == 0 })
	byPath := func(a, b *measure.Unit) int { return format.ComparePaths(a.Path, b.Path) }
	return slices.SortedFunc(maps.Values(units), byPath)
}

// withUnlisted returns the known tests of a unit, with those that were listed in their place or after them.
func withUnlisted(known, listed []*measure.Test) []*measure.Test {
	tests, places := slices.Clone(known), map[string]int{}
	for i, test := range known {
		places[test.ID] = i
	}
	for _, test := range listed {
		if i, ok := places[test.ID]; ok {
			tests[i] = test
		} else {
			tests = append(tests, test)
		}
	}
	return tests
}
