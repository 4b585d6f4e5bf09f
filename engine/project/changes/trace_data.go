package changes

import (
	"bytes"
	"path"
	"strings"
)

// traceData traces a file that is not code. The tests that were seen to open it are in the impact already.
func (t *tracer) traceData(m *impact, f *file) {
	if len(t.tests[f.path]) > 0 { // a file of doctests
		m.edited = t.testsWhere(func(name string) bool { return name == f.path })
	}
	isOpened := !m.direct.empty()
	t.traceEmbedding(m, f)
	isPlainFile := !strings.HasSuffix(f.path, "/") && !t.tree.isBuildInput(f.path)
	if isPlainFile {
		t.traceFileName(m, f, isOpened)
	}
	if !t.tree.python && isCompiledWithGo(f.path) {
		t.addImporters(m, f, t.folders[path.Dir(f.path)])
	}
	if t.isShared(f) || t.tree.python && isPythonSettings(f.path) {
		m.indirect.add(reach{tests: t.allTests()}, "runs under changed "+f.path)
	}
	if !m.direct.empty() {
		return
	}
	if owner, _, ok := strings.Cut("./"+f.path, "/testdata/"); ok {
		beside := t.testsWhere(func(name string) bool { return path.Dir(name) == path.Clean(owner) })
		m.indirect.add(reach{tests: beside}, "is beside changed "+f.path)
	}
	if isPlainFile && m.indirect.empty() {
		t.traceFolderName(m, f)
	}
}

func (t *tracer) traceEmbedding(m *impact, f *file) {
	search := t.newSearch()
	var embedders []*file
	for _, directive := range t.embeddings() {
		if directive.embeds(f.path) {
			search.follow(directive.file, directive.file.declarationAfter(directive.line))
			embedders = append(embedders, directive.file)
		}
	}
	m.direct.add(search.found, "embeds changed "+f.path)
	if search.found.empty() || len(search.implicit) > 0 {
		t.addImporters(m, f, embedders)
	}
}

// traceFileName finds a file's name in the code. No test is seen to open what a
// child process reads, or what is read before the first test.
func (t *tracer) traceFileName(m *impact, f *file, isOpened bool) {
	search, name := t.newSearch(), path.Base(f.path)
	for _, user := range t.code {
		if isOpened && !t.isMeasured(user) {
			continue // other tests that write the same name mean files of their own
		}
		for _, offset := range t.search(user, name) {
			written := strings.TrimLeft(pathEndingAt(user, offset, len(name)), "./")
			if written != "" && strings.HasSuffix("/"+strings.TrimLeft(f.path, "./"), "/"+written) {
				search.addMention(user, offset, name)
			}
		}
	}
	m.direct.add(search.found, "names changed "+f.path)
	t.addImporters(m, f, search.implicit)
}

// traceFolderName finds the tests that name a folder above a file, as they do to hand it to a child process.
func (t *tracer) traceFolderName(m *impact, f *file) {
	search := t.newSearch()
	for folder := path.Dir(f.path); path.Base(folder) != "." && path.Base(folder) != ".."; folder = path.Dir(folder) {
		name := path.Base(folder)
		for _, user := range t.code {
			if t.isMeasured(user) || isWithin(user.path, folder) {
				continue
			}
			for _, offset := range t.search(user, name) {
				written := pathEndingAt(user, offset, len(name))
				if written != "" && (path.Clean(written) == folder || path.Join(path.Dir(user.path), written) == folder) {
					search.addMention(user, offset, name)
				}
			}
		}
	}
	m.indirect.add(search.found, "names the folder of changed "+f.path)
}

// pathEndingAt returns the path in a string that ends with the name at an offset, or nothing if there is none.
func pathEndingAt(f *file, offset, length int) string {
	const quotes = "\"'`"
	end := offset + length
	after := bytes.TrimPrefix(f.text[end:], []byte("/"))
	endsHere := len(after) > 0 && strings.ContainsRune(quotes+" ", rune(after[0]))
	if !endsHere || !bytes.ContainsAny(f.textOf(f.lineAt(offset)), quotes) {
		return ""
	}
	start := bytes.LastIndexAny(f.text[:offset], quotes+" }\n") + 1
	return string(f.text[start:end])
}
