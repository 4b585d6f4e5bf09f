package changes

import (
	"bytes"
	"path"
	"regexp"
)

var modulePath = regexp.MustCompile(`^\s*(?:(?:require|replace|exclude)\s+)?"?([^\s"()]+)"?\s+(?:v[0-9]|=>)`)

// traceModuleFile traces go.mod, go.sum and go.work. A changed dependency concerns the packages that
// import it. Any other change, and one to a dependency that only other modules import, concerns all.
func (t *tracer) traceModuleFile(m *impact, f *file, edits []edit) {
	concernsAll := false
	for _, e := range edits {
		if e.kind == comment {
			continue
		}
		concernsAll = concernsAll || !hasCode(f, e.now)
		for line := range bytes.Lines(f.textOf(e.now)) {
			if kindOf(line) == comment || len(words(line)) == 0 || bytes.HasSuffix(bytes.TrimSpace(line), []byte("(")) {
				continue
			}
			var importers []*file
			match := modulePath.FindSubmatch(line)
			if match != nil {
				importers = t.imports().importersOfModule(string(match[1]))
				tests := t.testsLoading(t.imports().dependents(importers...)...)
				m.direct.add(reach{tests: tests}, "imports "+string(match[1])+", changed in "+f.path)
			}
			concernsAll = concernsAll || len(importers) == 0
		}
	}
	// go.sum only checks what go.mod chooses.
	if concernsAll && path.Base(f.path) != "go.sum" {
		tests := t.testsWhere(func(name string) bool { return isWithin(name, path.Dir(f.path)) })
		m.indirect.add(reach{tests: tests}, "is built under changed "+f.path)
	}
}
