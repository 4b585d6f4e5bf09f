package changes

import (
	"maps"
	"path"
	"slices"
	"strings"

	"frontload/model"
)

// An index relates the files as they are now to the suite, whose names and lines are those that were collected.
type index struct {
	tree    *Tree
	suite   *model.Suite
	project *model.Project
	// drift holds the files that differ from the collected text, by their names now.
	drift map[string]difference

	testByID map[string]int32
	// requirements and tests are by collected file name.
	requirements map[string][]int32
	tests        map[string][]testSource
	// coveredFolders holds those with any requirement.
	coveredFolders map[string]bool
	// code is the project's Go or Python files, and folders groups them.
	code    []*file
	folders map[string][]*file
	graph   *importGraph
}

type testSource struct {
	test  int32
	lines span
}

func newIndex(t *Tree, s *model.Suite, drift map[string]difference) *index {
	x := &index{
		tree: t, suite: s, project: s.Project, drift: drift, testByID: s.Index(),
		requirements: map[string][]int32{}, tests: map[string][]testSource{}, folders: map[string][]*file{},
	}
	for i, r := range s.Requirements {
		x.requirements[r.File] = append(x.requirements[r.File], int32(i))
	}
	x.coveredFolders = map[string]bool{}
	for name := range x.requirements {
		x.coveredFolders[path.Dir(name)] = true
	}
	for name, sources := range s.Project.Sources {
		for id, lines := range sources {
			if test, ok := x.testByID[id]; ok {
				x.tests[name] = append(x.tests[name], testSource{test, linesOf(lines[0], lines[1])})
			}
		}
	}
	x.code = t.sorted(func(name string) bool { return isCode(name) && t.isBuildInput(name) })
	for _, f := range x.code {
		x.folders[path.Dir(f.path)] = append(x.folders[path.Dir(f.path)], f)
	}
	return x
}

func (x *index) imports() *importGraph {
	if x.graph == nil {
		x.graph = newImportGraph(x.tree, x.code)
	}
	return x.graph
}

// collectedName returns the name by which the suite knows a file.
func (x *index) collectedName(f *file) string {
	if d, ok := x.drift[f.path]; ok {
		return d.was
	}
	return f.path
}

// collectedLines returns where some lines of a file were when the suite was collected.
func (x *index) collectedLines(f *file, now span) span { return now.before(x.drift[f.path].hunks) }

// requirementsIn returns the requirements that overlap some collected lines.
func (x *index) requirementsIn(f *file, collected span) (found []int32) {
	for _, i := range x.requirements[x.collectedName(f)] {
		r := &x.suite.Requirements[i]
		if linesOf(r.Line, r.EndLine).overlaps(collected) {
			found = append(found, i)
		}
	}
	return found
}

// testsIn returns the tests whose source overlaps some collected lines.
func (x *index) testsIn(f *file, collected span) (found []int32) {
	for _, source := range x.tests[x.collectedName(f)] {
		if source.lines.overlaps(collected) {
			found = append(found, source.test)
		}
	}
	return found
}

// isMeasured reports whether coverage shows which tests run a file's functions. It does not for test code.
func (x *index) isMeasured(f *file) bool {
	name := x.collectedName(f)
	// A Go package with no coverage at all may be outside -coverpkg, or in a module that go.mod replaces.
	isWatched := x.coveredFolders[path.Dir(name)] || x.tree.python && len(x.suite.Requirements) > 0
	return len(x.requirements[name]) > 0 || isWatched && !x.isTestCode(f)
}

func (x *index) isTestCode(f *file) bool {
	name := x.collectedName(f)
	hasOnlyTests := len(x.tests[name]) > 0 && len(x.requirements[name]) == 0 // and not doctests among its code
	return isGoTest(name) || isConftest(name) || isPytestFile(name) || hasOnlyTests
}

// testsLoading returns the tests that need no import to load one of the files: those of its
// Go package, those in a Python file itself, or those below a conftest.py.
func (x *index) testsLoading(files ...*file) []int32 {
	names, packages, tops := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, f := range files {
		names[x.collectedName(f)] = true
		if !x.tree.python {
			packages[path.Dir(f.path)] = true
		} else if isConftest(f.path) || path.Base(f.path) == "__init__.py" {
			tops[path.Dir(f.path)] = true
		}
	}
	above := slices.Collect(maps.Keys(tops))
	return x.testsWhere(func(name string) bool {
		return names[name] || packages[path.Dir(name)] ||
			slices.ContainsFunc(above, func(top string) bool { return isWithin(name, top) })
	})
}

func (x *index) allTests() []int32 { return model.Identity(len(x.suite.Tests)) }

// testsWhere returns the tests that are defined in the wanted files.
func (x *index) testsWhere(wanted func(name string) bool) (found []int32) {
	for name, sources := range x.tests {
		if wanted(name) {
			for _, source := range sources {
				found = append(found, source.test)
			}
		}
	}
	return found
}

// testsCalled returns the subtests of a Go package that bear a name, as those of a testify suite bear their method's.
func (x *index) testsCalled(f *file, name string) []int32 {
	if !isGoTest(f.path) || !strings.HasPrefix(name, "Test") {
		return nil
	}
	return slices.DeleteFunc(x.testsLoading(f), func(test int32) bool {
		return !strings.Contains(x.suite.Tests[test].ID+"/", "/"+name+"/")
	})
}

func (x *index) testsByID(ids []string) (found []int32) {
	for _, id := range ids {
		if test, ok := x.testByID[id]; ok {
			found = append(found, test)
		}
	}
	return found
}

// A reach is a set of tests: those that it lists, and those that cover any requirement that it lists.
type reach struct{ tests, requirements []int32 }

func (r *reach) empty() bool { return len(r.tests)+len(r.requirements) == 0 }

func (r *reach) add(other reach) {
	r.tests = append(r.tests, other.tests...)
	r.requirements = append(r.requirements, other.requirements...)
}

// resolve returns the tests of each reach, in order. It reads the suite's coverage once for all of them.
func (x *index) resolve(reaches []reach) [][]int32 {
	tests := make([][]int32, len(reaches))
	reachesOf := make([][]int32, len(x.suite.Requirements))
	wanted := make([]bool, len(x.suite.Requirements))
	for i, r := range reaches {
		for _, requirement := range r.requirements {
			reachesOf[requirement] = appendOnce(reachesOf[requirement], int32(i))
			wanted[requirement] = true
		}
	}
	if slices.Contains(wanted, true) {
		for t := range x.suite.Tests {
			for _, requirement := range x.suite.Tests[t].Covers {
				if !wanted[requirement] {
					continue
				}
				for _, i := range reachesOf[requirement] {
					tests[i] = appendOnce(tests[i], int32(t))
				}
			}
		}
	}
	for i, r := range reaches {
		tests[i] = append(tests[i], r.tests...)
		slices.Sort(tests[i])
		tests[i] = slices.Compact(tests[i])
	}
	return tests
}

// appendOnce appends a value unless the list ends with it.
func appendOnce(list []int32, value int32) []int32 {
	if len(list) > 0 && list[len(list)-1] == value {
		return list
	}
	return append(list, value)
}
