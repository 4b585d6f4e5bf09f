package model

import "slices"

// A Project records how a suite was collected, and what was learnt besides coverage.
// Paths use slashes and are relative to the folder that holds the suite.
//
// The JSON keys are those of a version 1 suite file. Fields without one came with version 2.
type Project struct {
	// Runner is "go" or "pytest".
	Runner string `json:"runner"`
	// Targets are the packages or paths that were asked for, and Flags go to the runner.
	// No targets means the whole project.
	Targets []string `json:"targets,omitempty"`
	Flags   []string `json:"flags,omitempty"`
	// RootOnPath says that a pytest project's tests import from its folder, as python -m pytest lets them.
	RootOnPath bool `json:"-"`
	// Commit is the revision that was checked out. Only version 1 files have it.
	Commit string `json:"commit,omitempty"`
	// Files holds a short hash of every line of each source file, and of the whole of each data file.
	// The suite's line numbers refer to that text, whether or not it was ever committed.
	Files map[string][]byte `json:"files,omitempty"`
	// Sources says where tests are defined: by file, then by id, the first and last line.
	// A Go subtest has the lines of its top-level test.
	Sources map[string]map[string][2]int32 `json:"sources,omitempty"`
	// Needs lists, for a test, those that must run before it for it to pass.
	Needs map[string][]string `json:"needs,omitempty"`
	// BrokenBy lists, for a test, those that make it fail by running before it.
	BrokenBy map[string][]string `json:"broken_by,omitempty"`
	// Groups lists tests that share a costly set-up, which is repeated if they are parted.
	Groups [][]string `json:"groups,omitempty"`

	// Units divides the tests among Go packages or pytest files, in the suite's order.
	Units []TestUnit `json:"-"`
	// Traits holds what was seen of each test that did not simply pass.
	Traits map[string]Trait `json:"-"`
	// Setups names, for a test, the costliest set-up that it shares. Groups is made from it.
	Setups map[string]string `json:"-"`
	// Opens lists, for a file, the tests that read it or run a program built from it.
	// A path that ends in a slash is a folder, whose list of files they read.
	Opens map[string][]string `json:"-"`
	// Shared lists the files that the runner loads before any test, so that all depend on them.
	Shared []string `json:"-"`
}

// GroupBySetup sets Groups to the tests that share each of Setups.
func (p *Project) GroupBySetup() {
	p.Groups = nil
	places := map[string]int{}
	for _, unit := range p.Units {
		for _, id := range unit.Tests {
			setup, ok := p.Setups[id]
			if !ok {
				continue
			}
			if _, ok := places[setup]; !ok {
				places[setup] = len(p.Groups)
				p.Groups = append(p.Groups, nil)
			}
			p.Groups[places[setup]] = append(p.Groups[places[setup]], id)
		}
	}
	p.Groups = slices.DeleteFunc(p.Groups, func(group []string) bool { return len(group) == 1 })
}

// A TestUnit is a Go package or a pytest file.
type TestUnit struct {
	// Path is its folder or file.
	Path string
	// Prefix starts the id of each of its tests: "import/path." or "tests/test_a.py::".
	Prefix string
	// Tests are ids, in their original order.
	Tests []string
	// Startup is the seconds that a process takes to run none of its tests, or zero if that is not known.
	Startup float64
}

// A Trait is a set of facts that collect saw of a test.
type Trait uint8

// The traits. A test with none passed alone, in its original order, and a second time.
const (
	// Failed says that it failed, crashed or hung in its original order.
	Failed Trait = 1 << iota
	// Skipped says that it skipped in its original order.
	Skipped
	// FailsAlone says that it passed in its original order, but failed or skipped out of it.
	// Project.Needs and Project.BrokenBy name the tests at fault, where they were found.
	FailsAlone
	// FailsRepeated says that it passed once and failed in a later process, as a test does that leaves files behind.
	FailsRepeated
	// Stale says that code which it uses has changed since it was measured, though Project.Files is up to date.
	// That is so after a merge, or when only other packages were collected.
	Stale
)

// Has reports whether t includes any of the given traits.
func (t Trait) Has(traits Trait) bool { return t&traits != 0 }
