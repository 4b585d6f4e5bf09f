package changes

import (
	"bytes"
	"go/token"
	"path"
	"slices"
	"strings"
)

// A useSearch finds the tests that use a declaration, by following its names through the text.
// A mention on covered lines, or in a test, ends the trail. One in another declaration
// goes on from that declaration's names.
type useSearch struct {
	*tracer
	found reach
	// implicit lists the files in which the trail reached code that runs without being named.
	implicit []*file
	followed map[*declaration]bool
	// isCovered says that coverage has placed the change already. Hidden calls are then worth following
	// only so deep, and not at all by the names of methods, which are often common ones.
	isCovered bool
	depth     int
}

func (t *tracer) newSearch() *useSearch {
	return &useSearch{tracer: t, followed: map[*declaration]bool{}}
}

// follow adds the users of a declaration.
func (s *useSearch) follow(f *file, d *declaration) {
	if d == nil || s.followed[d] {
		return
	}
	s.followed[d] = true
	if d.implicit {
		s.implicit = append(s.implicit, f)
	}
	if d.kind == function && s.isMeasured(f) && !d.cached {
		s.followHiddenCalls(f, d)
		return
	}
	names := d.names
	if d.owner != "" && (d.kind != function || !s.isMeasured(f) && len(s.testsCalled(f, names[0])) == 0) {
		// A member is used through its class, and a framework may call a method that nothing names.
		names = []string{d.owner}
	}
	if d.kind != function || !s.isMeasured(f) {
		s.addLines(f, d.class)
	}
	for _, name := range names {
		s.found.tests = append(s.found.tests, s.testsCalled(f, name)...)
		// A Python package's own file imports names in order to pass them on.
		s.followName(f, name, d.kind == importing && path.Base(f.path) != "__init__.py")
	}
}

func (s *useSearch) followName(f *file, name string, onlyInFile bool) {
	files := []*file{f}
	if !onlyInFile {
		files = s.scope(f, name)
	}
	for _, user := range files {
		for _, offset := range s.search(user, name) {
			if user == f || s.sees(user, f, name, offset) {
				s.addMention(user, offset, name)
			}
		}
	}
}

// followHiddenCalls follows a function to the results that it has left behind: in variables that were
// set before any test began, and in caches. Coverage shows only the tests that run it themselves.
func (s *useSearch) followHiddenCalls(f *file, d *declaration) {
	if d.lazy {
		s.addLines(f, d.lines)
	}
	const deepest = 3
	if s.isCovered && (d.owner != "" || s.depth == deepest) {
		return
	}
	s.depth++
	defer func() { s.depth-- }()
	name := d.names[0]
	if name == "__init__" && d.owner != "" {
		name = d.owner
	}
	for _, user := range s.scope(f, name) {
		for _, offset := range s.search(user, name) {
			isCall := bytes.HasPrefix(user.text[offset+len(name):], []byte("("))
			isDecorator := offset > 0 && user.text[offset-1] == '@'
			isMethodCall := d.owner != "" && bytes.HasSuffix(user.text[:offset], []byte("."))
			if (isCall || isDecorator) && (isMethodCall || user == f || s.sees(user, f, name, offset)) {
				s.followHiddenCall(user, user.lineAt(offset), name)
			}
		}
	}
}

func (s *useSearch) followHiddenCall(f *file, line span, name string) {
	for _, caller := range s.declarationsAt(f, line) {
		isCovered := len(s.requirementsIn(f, s.collectedLines(f, caller.lines))) > 0
		switch {
		case slices.Contains(caller.names, name): // it is the definition, or a recursion
		case caller.lazy, s.tree.python && caller.header.contains(line) && line.to < caller.lines.to:
			// It fills a cache, or is a decorator or a default value.
			s.addLines(f, caller.lines)
		case caller.cached:
			s.follow(f, caller)
		case isCovered:
		case caller.kind == value || caller.implicit && !s.tree.python || caller.kind == function && s.isMeasured(f):
			s.follow(f, caller)
		}
	}
}

// addMention adds the tests that depend on one mention of a name.
func (s *useSearch) addMention(f *file, offset int, name string) {
	line := f.lineAt(offset)
	for _, d := range s.declarationsAt(f, line) {
		switch {
		case d.kind == importing:
			s.followAlias(f, d, name)
		case d.kind == function && d.header.contains(line) && (d.owner == name || d.names[0] == name) && !s.tree.python:
			// A Go method names its type, and a function names itself, without using what changed.
		case d.kind == function && d.header.contains(line):
			if !s.addLines(f, d.lines) {
				s.follow(f, d)
			}
		case s.addLines(f, line):
			if d.cached || d.lazy {
				s.follow(f, d)
			}
		case d.kind != function || len(s.requirementsIn(f, s.collectedLines(f, d.lines))) == 0:
			s.follow(f, d)
		}
	}
}

// followAlias follows Python's "import name as other".
func (s *useSearch) followAlias(f *file, d *declaration, name string) {
	all := words(f.textOf(d.lines))
	at := slices.Index(all, name)
	if at >= 0 && at+2 < len(all) && all[at+1] == "as" && all[at+2] != name && !s.followed[d] {
		s.followed[d] = true
		s.followName(f, all[at+2], false)
	}
}

// addLines adds the tests that cover some lines or are defined in them, and reports whether there are any.
func (s *useSearch) addLines(f *file, now span) bool {
	if now.empty() {
		return false
	}
	collected := s.collectedLines(f, now)
	r := reach{s.testsIn(f, collected), s.requirementsIn(f, collected)}
	s.found.add(r)
	return !r.empty()
}

// scope returns the files that may use a name which a file declares.
func (s *useSearch) scope(f *file, name string) []*file {
	if s.tree.python {
		return s.code
	}
	files := s.folders[path.Dir(f.path)]
	if token.IsExported(name) && !isGoTest(f.path) {
		graph := s.imports()
		files = slices.Concat(files, graph.importers[graph.key(f.path)])
	}
	return files
}

// sees reports whether a mention in another file can mean the name that a file declares.
func (s *useSearch) sees(user, declarer *file, name string, offset int) bool {
	before := user.text[:offset]
	qualified := bytes.HasSuffix(before, []byte("."))
	switch {
	case !s.tree.python:
		return qualified || path.Dir(user.path) == path.Dir(declarer.path)
	case qualified:
		return s.namesModule(user, before[:offset-1], declarer)
	case isConftest(declarer.path):
		return isWithin(user.path, path.Dir(declarer.path)) && !s.isMeasured(user) // as a fixture
	}
	return slices.Contains(s.imports().importers[name], user) || slices.Contains(s.imports().importers["*"], user)
}

// namesModule reports whether some Python ends with the name of a module, of a package above it, or of any alias.
func (s *useSearch) namesModule(user *file, text []byte, module *file) bool {
	start := len(text)
	for start > 0 && isWordByte(text[start-1]) {
		start--
	}
	name := string(text[start:])
	return slices.Contains(strings.Split(strings.TrimSuffix(module.path, ".py"), "/"), name) ||
		slices.Contains(s.imports().importers["as "+name], user)
}

// search returns the offsets at which a file mentions a word, or none once the effort allowed is spent.
func (t *tracer) search(f *file, word string) []int {
	if t.effort > t.allowed {
		return nil
	}
	t.effort += len(f.text)
	offsets := slices.Collect(f.mentions(word))
	t.effort += len(offsets) * mentionEffort
	return offsets
}

// declarationsAt is file.declarationsIn, and counts the effort of outlining the file.
func (t *tracer) declarationsAt(f *file, line span) []*declaration {
	if !f.outlined {
		t.effort += len(f.text) * outlineEffort
	}
	return f.declarationsIn(line)
}
