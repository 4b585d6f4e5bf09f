package project

import (
	"context"
	"fmt"
	"slices"

	"frontload/engine/project/collect/gocover"
	"frontload/engine/project/collect/measure"
	"frontload/engine/project/collect/pycover"
	"frontload/engine/project/gotest"
	"frontload/engine/project/pytest"
	"frontload/engine/project/runner"
)

// The values of model.Project.Runner.
const (
	Go     = "go"
	Pytest = "pytest"
)

// A Kind is one of the test runners that frontload can drive.
type Kind struct {
	// Name is as the suite file has it, and Command is what a person would type.
	Name, Command string
	// Markers are the files that show a folder to be the root of such a project.
	Markers []string
	// TestFiles are patterns that show a folder to hold such tests, where nothing marks a root.
	TestFiles []string
	// Sources are patterns for the names of the files that hold code.
	Sources []string
	// Terse says that its full pass prints whole lines, and nothing for a test that passes.
	Terse bool
	// New returns its runner for some tests.
	New func(context.Context, runner.Config) (runner.Runner, error)
	// UnitOf, if set, gives the unit of a test from its id. It is for a runner that is slow to list
	// its tests, and so is asked only for the units that are needed.
	UnitOf func(id string) string
	// JoinFlags adds a second list of the runner's flags to a first.
	JoinFlags func(first, second []string) []string
	// Measure measures the tests for collect.
	Measure measure.Func
}

// Kinds lists the runners. In a folder that holds several kinds of project, the first wins.
var Kinds = []*Kind{
	{
		Name: Go, Command: "go test", Terse: true,
		Markers:   []string{"go.mod", "go.work"},
		Sources:   []string{"*.go", "go.sum", "*.s", "*.c", "*.h"},
		New:       gotest.New,
		JoinFlags: gotest.JoinFlags,
		Measure:   gocover.Measure,
	},
	{
		Name: Pytest, Command: "pytest",
		Markers: []string{
			"pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "conftest.py",
		},
		TestFiles: []string{"test_*.py", "*_test.py", "*/test_*.py", "*/*_test.py", "*/*/test_*.py"},
		Sources:   []string{"*.py"},
		New:       pytest.New,
		UnitOf:    pytest.UnitOf,
		JoinFlags: func(first, second []string) []string { return slices.Concat(first, second) },
		Measure:   pycover.Measure,
	},
}

// KindNamed returns the runner of a name.
func KindNamed(name string) (*Kind, error) {
	for _, kind := range Kinds {
		if kind.Name == name {
			return kind, nil
		}
	}
	return nil, fmt.Errorf("the runner must be %s or %s, not %q", Go, Pytest, name)
}
