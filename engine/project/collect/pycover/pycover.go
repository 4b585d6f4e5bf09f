// Package pycover measures the tests of a pytest project, with a plugin of its own.
//
// New tests run twice, each time in one session: plainly in reverse, and then traced in their original
// order. That shows those which depend on their place, and gives times without first-use costs.
package pycover

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"frontload/engine/project/collect/measure"
	"frontload/engine/project/pytest"
	"frontload/engine/project/runner"
	"frontload/model"
)

// A measurement is one collect of a pytest project.
type measurement struct {
	launcher
	// realRoot is the project's root with links resolved, as Python sees it.
	realRoot string
	findings measure.Findings
	// listed has the tests in their original order, and byID has the same.
	listed []*listedTest
	byID   map[string]*listedTest
	// files holds the collection of each file, by path, and startup is the seconds before any.
	files   map[string]*event
	startup float64
	// testFiles are not code to cover: every test is alone in covering itself.
	testFiles map[string]bool
	// fixtures holds those of the process that is running, by number.
	fixtures map[int]*fixture
	// numbers caches the numbers of the requirements, by file and line. Zero is none, so each is one too high.
	numbers map[string][]int32
}

type listedTest struct {
	*measure.Test
	unit string
	// reversed is its result in the reversed run, if it was in that.
	reversed *event
	// status is that of the traced run, and fixtures are the shared ones that it used there.
	status   runner.Status
	fixtures []*fixture
	// ownSeconds leaves out shared fixtures.
	ownSeconds float64
}

// A fixture is one set-up of a fixture that tests share.
type fixture struct {
	name    string
	covers  []int32
	opens   []string
	seconds float64
	// users counts the tests that have used it, and usersSeconds is their own time.
	// total is how many would have in a full run, if this is none.
	users, total int
	usersSeconds float64
}

// isCostly reports whether it is better to keep a fixture's users together than to order them freely.
func (f *fixture) isCostly() bool {
	const least = 0.02 // seconds
	return f.name != "" && f.seconds > least && f.seconds > f.usersSeconds/float64(f.users)
}

// Measure implements measure.Func.
func Measure(ctx context.Context, request *measure.Request) (*measure.Findings, error) {
	program, err := pytest.Find(request.Root)
	if err != nil {
		return nil, err
	}
	m := &measurement{
		launcher: launcher{request, program},
		byID:     map[string]*listedTest{}, files: map[string]*event{},
		testFiles: map[string]bool{}, numbers: map[string][]int32{},
	}
	m.realRoot, err = filepath.EvalSymlinks(m.Root)
	if err != nil {
		return nil, err
	}
	childLog := filepath.Join(m.Scratch, "children")
	// One collect may measure twice.
	err = errors.Join(os.RemoveAll(m.pluginFolder()), os.CopyFS(m.pluginFolder(), plugin), os.WriteFile(childLog, nil, 0o600))
	if err != nil {
		return nil, err
	}
	began := time.Now()
	err = m.listAndTrace(ctx, childLog)
	if err != nil {
		m.findings.Problems = append(m.findings.Problems, measure.Problem{Name: "pytest", Path: ".", Output: err.Error()})
		return &m.findings, ctx.Err()
	}
	m.judge(ctx, began)
	m.divideIntoUnits()
	return &m.findings, ctx.Err()
}

// listAndTrace lists the tests, and measures those that need it. Unless some are
// new or edited, and so must run in reverse first, one process does both.
func (m *measurement) listAndTrace(ctx context.Context, childLog string) error {
	known := map[string]*measure.Test{}
	j := job{Lists: true, ChildLog: childLog, targets: m.Targets}
	for _, unit := range m.Known {
		for _, test := range unit.Tests {
			known[test.ID] = test
			if test.Need != measure.Everything {
				j.Known = append(j.Known, test.ID)
			}
			if test.Need != measure.Nothing {
				j.IDs = append(append(j.IDs, test.ID), test.Needs...)
			}
		}
	}
	began, isListed, isReversed := time.Now(), false, false
	err := m.run(ctx, j, func(e *event) {
		switch {
		case e.Kind == "ready" && !isListed:
			isListed, isReversed = true, e.IsReversed
			m.begin(isReversed, len(e.IDs))
		case e.Kind == "started" && !isListed:
			m.startup, m.fixtures = time.Since(began).Seconds(), map[int]*fixture{}
		case !isListed:
			m.noteListing(e, known)
		case !isReversed:
			m.noteTraced(e)
		case e.Kind == "test":
			m.byID[e.ID].reversed = e
			m.Progress.Advance(1)
		}
	})
	if err != nil || !isReversed {
		return err
	}

	wanted := map[string]bool{}
	for _, id := range j.IDs {
		wanted[id] = true
	}
	var ids []string
	for _, test := range m.listed {
		if test.reversed != nil && test.reversed.Status == runner.Hung { // which is too dear to see twice
			test.status, test.ownSeconds, test.Covers, test.Measured = runner.Hung, test.reversed.Seconds, nil, true
		} else if wanted[test.ID] || test.reversed != nil {
			ids = append(ids, test.ID)
		}
	}
	m.begin(false, len(ids))
	began = time.Now()
	return m.run(ctx, job{IDs: ids, ChildLog: childLog, targets: m.Targets}, func(e *event) {
		// The first process may have had to compile every module.
		if e.Kind == "started" {
			m.startup = min(m.startup, time.Since(began).Seconds())
		}
		if e.Kind == "file" && m.files[m.relative(e.Path)] != nil {
			first := m.files[m.relative(e.Path)]
			first.Seconds = min(first.Seconds, e.Seconds)
		}
		m.noteTraced(e)
	})
}

func (m *measurement) begin(isReversed bool, tests int) {
	if isReversed {
		m.Progress.Begin(measure.Reversing, tests)
	} else if tests > 0 {
		m.Progress.Begin(measure.Measuring, tests)
	}
}

func (m *measurement) noteTraced(e *event) {
	switch e.Kind {
	case "started":
		m.fixtures = map[int]*fixture{}
	case "fixture":
		f := m.fixtureNumbered(e.Number)
		f.name, f.seconds, f.total = e.ID, e.Seconds, e.Users
		f.covers, f.opens = m.numberLines(e.Covers), e.Opens
	case "test":
		m.Progress.Advance(1)
		test := m.byID[e.ID]
		test.status, test.ownSeconds = e.Status, e.Seconds
		if test.Need == measure.Nothing || test.Need == measure.Retry && test.Expects(e.Status) {
			return // it ran for another's sake, or fails as it did
		}
		test.Covers, test.Opens, test.Measured = m.numberLines(e.Covers), e.Opens, true
		for _, number := range e.Fixtures {
			f := m.fixtureNumbered(number)
			f.users++
			f.usersSeconds += e.Seconds
			test.fixtures = append(test.fixtures, f)
		}
	}
}

func (m *measurement) fixtureNumbered(number int) *fixture {
	if m.fixtures[number] == nil {
		m.fixtures[number] = &fixture{}
	}
	return m.fixtures[number]
}

func (m *measurement) noteListing(e *event, known map[string]*measure.Test) {
	switch e.Kind {
	case "file":
		m.files[m.relative(e.Path)] = e
		m.Progress.Advance(1)
	case "error":
		file, _, _ := strings.Cut(e.ID, "::")
		m.findings.Problems = append(m.findings.Problems, measure.Problem{Name: e.ID, Path: file, Output: e.Output})
	case "shared":
		// pytest itself lists the folders that it collects from.
		m.findings.Shared = slices.DeleteFunc(e.Opens, func(name string) bool { return strings.HasSuffix(name, "/") })
	case "listed":
		test := &listedTest{Test: known[e.ID], unit: m.relative(e.Path)}
		if test.Test == nil {
			test.Test = &measure.Test{ID: e.ID, Need: measure.Everything}
		}
		test.File, test.Lines = m.relative(e.File), e.Lines
		if !filepath.IsLocal(test.File) || strings.Contains(test.File, "site-packages/") {
			test.File, test.Lines = test.unit, [2]int32{1, 1} // it is inherited from a library
		}
		if e.IsFunction {
			m.testFiles[test.File], m.testFiles[test.unit] = true, true
		}
		m.listed, m.byID[e.ID] = append(m.listed, test), test
	}
}

// relative returns a path as the suite stores it.
func (m *measurement) relative(file string) string {
	root := m.Root
	if !strings.HasPrefix(file, root) {
		root = m.realRoot
	}
	if rel, err := filepath.Rel(root, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}

func (m *measurement) numberLines(covers map[string][]int32) (numbers []int32) {
	for file, lines := range covers {
		name := path.Base(file)
		if m.testFiles[file] || name == "conftest.py" || strings.HasPrefix(name, "test_") && m.Known[file] != nil {
			continue
		}
		cached := m.numbers[file]
		for _, line := range lines {
			if missing := int(line) + 1 - len(cached); missing > 0 {
				cached = append(cached, make([]int32, missing)...)
			}
			if cached[line] == 0 {
				cached[line] = 1 + m.Blocks.Number(model.Requirement{File: file, Line: line, EndLine: line})
			}
			numbers = append(numbers, cached[line]-1)
		}
		m.numbers[file] = cached
	}
	return numbers
}

// divideIntoUnits completes each measured test with what it shares with others, and files it under its unit.
func (m *measurement) divideIntoUnits() {
	units := map[string]*measure.Unit{}
	for _, test := range m.listed {
		collection := m.files[test.unit]
		if collection == nil {
			collection = &event{}
		}
		if test.Measured {
			test.complete(collection)
		}
		unit := units[test.unit]
		if unit == nil {
			unit = &measure.Unit{Path: test.unit, Startup: measure.Round(m.startup + collection.Seconds)}
			if file, _, ok := strings.Cut(test.ID, "::"); ok {
				unit.Prefix = file + "::"
			}
			if was := m.Known[unit.Path]; was != nil {
				unit.Startup = was.Startup
			}
			units[unit.Path] = unit
			m.findings.Units = append(m.findings.Units, unit)
		}
		if !strings.HasPrefix(test.ID, unit.Prefix) {
			unit.Prefix = "" // a plugin names its tests otherwise
		}
		unit.Tests = append(unit.Tests, test.Test)
	}
}

// complete adds what a test's fixtures and the collection of its file have used. It bears an equal
// share of each fixture's set-up and tear-down, so that the times add up to the suite's.
func (t *listedTest) complete(collection *event) {
	t.Traits &^= model.Stale
	t.Opens = slices.Concat(t.Opens, collection.Opens)
	seconds, costliest := t.ownSeconds, &fixture{}
	for _, f := range t.fixtures {
		t.Covers = append(t.Covers, f.covers...)
		t.Opens = append(t.Opens, f.opens...)
		seconds += f.seconds / float64(max(f.users, f.total))
		if f.isCostly() && f.seconds > costliest.seconds {
			costliest = f
		}
	}
	if t.Need == measure.Everything {
		t.Seconds, t.Setup = seconds, costliest.name
	}
}
