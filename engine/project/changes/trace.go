package changes

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

// Effort is counted in bytes searched, so that the same changes always give the same evidence.
const (
	mentionEffort  = 4000
	outlineEffort  = 100 // for each byte
	importerEffort = 200 // for each test and file
	// effortBeforeRun takes about 50 ms. Beyond it, changes are traced by imports, and beyond twice it by coverage alone.
	effortBeforeRun = 200 << 20
)

// A tracer traces changes to the tests that they can break.
type tracer struct {
	*index
	effort, allowed int
	// These find what they return when they are first called.
	launchers  func() []launcher
	embeddings func() []embedding
}

func newTracer(x *index, allowed int) *tracer {
	t := &tracer{index: x, allowed: allowed}
	t.launchers = sync.OnceValue(t.findLaunchers)
	t.embeddings = sync.OnceValue(func() []embedding { return findEmbeddings(x.code) })
	return t
}

// An edit is one change to a file, as lines now and as lines of the collected text.
type edit struct {
	now, collected span
	kind           lineKind
}

// An impact is what some edits of one file can break.
type impact struct {
	// covered lists the changed requirements, and edited the tests whose own source has changed.
	covered, edited []int32
	// direct holds the tests that use what changed, and indirect those that only may.
	direct, indirect effect
	// launched holds the tests that run a program built from the file, and isProgram says that it is in a main package.
	launched  effect
	isProgram bool
}

// An effect is some tests, with the reason to show for them.
type effect struct {
	reach
	why string
}

func (e *effect) add(r reach, why string) {
	if e.why == "" && !r.empty() {
		e.why = why
	}
	e.reach.add(r)
}

// trace returns what some edits of a file can break.
func (t *tracer) trace(f *file, edits []edit) *impact {
	m := &impact{}
	opens := reach{tests: t.testsByID(t.project.Opens[t.collectedName(f)])}
	switch {
	case isCode(f.path) && t.tree.isBuildInput(f.path):
		t.traceCode(m, f, edits)
		m.indirect.add(opens, "loads changed "+f.path)
	case isModuleFile(f.path) && t.tree.isBuildInput(f.path):
		t.traceModuleFile(m, f, edits)
		m.direct.add(opens, "opens changed "+f.path)
	default:
		m.direct.add(opens, "opens changed "+f.path)
		t.traceData(m, f)
	}
	return m
}

func (t *tracer) traceCode(m *impact, f *file, edits []edit) {
	isCodeChange := false
	var python []statement
	if isPython(f.path) {
		python = statements(f.text)
	}
	literals := sync.OnceValue(f.longStrings)
	for i, e := range edits {
		if e.kind == comment && slices.ContainsFunc(literals(), e.now.overlaps) {
			e.kind, edits[i].kind = nested, nested // in a string, it only looks like a comment or a blank line
		}
		covered := t.requirementsIn(f, e.collected)
		whole := wholeStatements(python, e.now)
		if len(covered) == 0 && whole != e.now && e.kind != comment {
			collected := t.collectedLines(f, whole)
			covered = t.requirementsIn(f, collected)
			if len(covered) > 0 {
				e.collected, edits[i].collected = collected, collected
			}
		}
		edited := t.testsIn(f, e.collected)
		declarations := f.declarationsIn(e.now)
		if bytes.Contains(f.textOf(e.now), []byte("//go:")) {
			e.kind = topLevel
			d := f.declarationAfter(e.now)
			if d != nil && len(declarations) == 0 {
				declarations = []*declaration{d}
			}
		}
		if len(covered)+len(edited) == 0 && e.kind == nested && e.collected.empty() {
			// A statement that is put in between two others belongs with them.
			covered = t.requirementsIn(f, e.collected.widened())
			if len(declarations) > 0 && declarations[0].lines.from < e.now.from {
				edited = t.testsIn(f, e.collected.widened())
			}
		}
		m.covered = append(m.covered, covered...)
		m.edited = append(m.edited, edited...)
		if e.kind == comment {
			continue
		}
		isCodeChange = true
		for _, d := range declarations {
			t.traceDeclaration(m, f, d, e)
		}
		if len(declarations)+len(covered)+len(edited) == 0 && !isDocumentation(f, e) {
			t.traceRemoval(m, f, e, len(edits) == 1)
		}
	}
	if isCodeChange {
		t.traceLaunches(m, f)
	}
}

// isDocumentation reports whether an edit outside any declaration is to a docstring, or to brackets and the like.
func isDocumentation(f *file, e edit) bool { return f.exists() && !e.now.empty() && hasCode(f, e.now) }

func hasCode(f *file, now span) bool {
	for line := range bytes.Lines(f.textOf(now)) {
		if kindOf(line) != comment {
			return true
		}
	}
	return false
}

// traceRemoval handles lines that are gone, of which only the place is known.
// isAlone says that the file has no other edit.
func (t *tracer) traceRemoval(m *impact, f *file, e edit, isAlone bool) {
	neighbours := f.declarationsIn(e.now.widened())
	if slices.ContainsFunc(neighbours, func(d *declaration) bool { return d.kind == importing }) {
		// Most imports go with their last use, which is an edit of its own. Others pass a name on, or register something.
		if isAlone {
			t.addFileUsers(m, f, true)
		}
		return
	}
	if e.kind == nested && len(neighbours) > 0 {
		// It was the last part of a function or class, or one of a group.
		t.traceDeclaration(m, f, neighbours[0], e)
		return
	}
	t.addFileUsers(m, f, !f.exists() || len(t.requirements[t.collectedName(f)]) == 0 && !t.isTestCode(f))
}

var caseClause = regexp.MustCompile(`(?m)^\s*(case |default:)`)

func (t *tracer) traceDeclaration(m *impact, f *file, d *declaration, e edit) {
	collected := t.collectedLines(f, d.lines)
	changed := span{max(collected.from, e.collected.from), min(collected.to, e.collected.to)}
	isNew := e.collected.empty() && e.now.contains(d.lines)
	if d.kind == function && !isNew {
		subtests := t.testsCalled(f, d.names[0])
		if d.owner != "" && len(subtests) > 0 {
			m.edited = append(m.edited, subtests...)
			return
		}
		tests := t.testsIn(f, collected)
		if len(tests) > 0 {
			m.edited = append(m.edited, tests...)
			return
		}
	}
	name := d.title()
	why := "uses changed " + name + " in " + f.path
	if name == "" {
		why = "uses changed " + f.path
	}

	var inside []int32
	if !isNew {
		inside = t.requirementsIn(f, collected)
	}
	isCovered := len(inside) > 0 && len(t.requirementsIn(f, changed)) > 0
	if isCovered && isGo(f.path) && caseClause.Match(f.textOf(e.now)) {
		// No block stands for the test of a case, so those who took another may now take this one.
		m.indirect.add(reach{requirements: inside}, "runs other parts of changed "+name+" in "+f.path)
	}
	switch {
	case isCovered && d.kind != function:
		return // it is in a function literal that tests run
	case d.kind != function || d.header.overlaps(e.now):
		m.direct.add(reach{requirements: inside}, why)
	case !isCovered:
		m.indirect.add(reach{requirements: inside}, "runs other parts of changed "+name+" in "+f.path)
	}

	search := t.newSearch()
	search.isCovered = isCovered
	search.follow(f, d)
	if isNew && d.kind == function && d.owner != "" {
		// A new method may take over from another, or make its type satisfy an interface.
		search.addLines(f, d.class)
		search.followName(f, d.owner, false)
	}
	if isCovered && !d.cached || d.kind == importing && !isNew {
		m.indirect.add(search.found, why)
	} else {
		m.direct.add(search.found, why)
	}
	t.addImporters(m, f, search.implicit)
	// Names do not show every use: reflection and getattr find things by other means.
	isUnseen := d.kind == value || d.kind == function && !t.isMeasured(f)
	isTestTable := d.kind == value && d.class.empty() && t.isTestCode(f) && !search.found.empty() && t.effort <= t.allowed
	if isUnseen && !isNew && !isTestTable {
		t.addFileUsers(m, f, search.found.empty() || t.effort > t.allowed)
	}
}

// title names a declaration in a reason.
func (d *declaration) title() string {
	switch {
	case len(d.names) == 0:
		return d.owner
	case d.owner != "":
		return d.owner + "." + d.names[0]
	}
	return d.names[0]
}

// addFileUsers adds the tests that run any of a file and, if widely is set, those that import it.
func (t *tracer) addFileUsers(m *impact, f *file, widely bool) {
	name := t.collectedName(f)
	users := reach{t.testsWhere(func(other string) bool { return other == name }), t.requirements[name]}
	m.indirect.add(users, "uses changed "+f.path)
	if widely {
		t.addImporters(m, f, []*file{f})
	}
}

// addImporters adds the tests that load any of some files, because of a change to one file.
func (t *tracer) addImporters(m *impact, changed *file, files []*file) {
	if len(files) == 0 || t.effort/2 > t.allowed {
		return
	}
	tests := t.testsLoading(t.imports().dependents(files...)...)
	t.effort += (len(tests) + len(t.code)) * importerEffort
	if len(tests) == 0 && t.isShared(changed) {
		tests = t.allTests()
	}
	m.indirect.add(reach{tests: tests}, "loads changed "+changed.path)
}

func (t *tracer) isShared(f *file) bool { return slices.Contains(t.project.Shared, f.path) }
