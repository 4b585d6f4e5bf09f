package changes

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A launcher is a place where Go tests build or run one of the project's programs with the go command.
// Such a program is not built for coverage, so only the text shows who depends on it.
type launcher struct {
	// programs are the folders of the main packages that it may build.
	programs []string
	users    reach
}

var (
	goCommand     = regexp.MustCompile(`(?i)go\w*(?:\(\w*\))?"?,\s*"(?:build|run|install)"|"go (?:build|run|install) `)
	stringLiteral = regexp.MustCompile(`"[^"\n]*"`)
)

// traceLaunches adds the tests that run a program which is built from a file.
func (t *tracer) traceLaunches(m *impact, f *file) {
	if t.tree.python || isGoTest(f.path) || len(t.launchers()) == 0 {
		return
	}
	built := map[string]bool{}
	for _, dependent := range t.imports().dependents(f) {
		if !isGoTest(dependent.path) {
			built[path.Dir(dependent.path)] = true
		}
	}
	why := "runs a program built from changed " + f.path
	for _, l := range t.launchers() {
		if slices.Contains(l.programs, path.Dir(f.path)) {
			m.launched.add(l.users, why)
			m.isProgram = true
		} else if slices.ContainsFunc(l.programs, func(folder string) bool { return built[folder] }) {
			m.launched.add(l.users, why)
		}
	}
}

func (t *tracer) findLaunchers() (launchers []launcher) {
	for _, f := range t.code {
		if !bytes.Contains(f.text, []byte(`"os/exec"`)) || !bytes.Contains(f.text, []byte(`"testing"`)) {
			continue
		}
		for _, match := range goCommand.FindAllIndex(f.text, -1) {
			for _, d := range f.declarationsIn(f.lineAt(match[0])) {
				search := t.newSearch()
				search.addMention(f, match[0], "go")
				search.found.tests = append(search.found.tests, t.testsLoading(search.implicit...)...)
				launchers = append(launchers, launcher{t.programsNamed(f, f.textOf(d.lines)), search.found})
			}
		}
	}
	return launchers
}

// programsNamed returns the main packages that the strings in some code name. If they name
// none, it is the file's own package or, if that is no program, any of them.
func (t *tracer) programsNamed(f *file, code []byte) (named []string) {
	graph, here := t.imports(), path.Dir(f.path)
	for _, literal := range stringLiteral.FindAll(code, -1) {
		for _, word := range strings.Fields(strings.Trim(string(literal), `"`)) {
			if isGo(word) {
				word = path.Dir(word)
			}
			for _, program := range graph.programs {
				meanings := []string{path.Join(here, word), path.Clean(word)}
				if slices.Contains(meanings, program) || word == graph.key(program+"/main.go") {
					named = append(named, program)
				}
			}
		}
	}
	switch {
	case named != nil:
		return named
	case slices.Contains(graph.programs, here):
		return []string{here}
	}
	return graph.programs
}
