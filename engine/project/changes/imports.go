package changes

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// An importGraph says which of the project's files import what. It is read from their text.
//
// A key is a Go import path. In Python it is any word of an import statement, so that
// modules of one name count as one: that marks too many tests, and never too few.
type importGraph struct {
	tree      *Tree
	importers map[string][]*file
	// programs lists the folders of Go's main packages.
	programs []string
	// modules maps the folder of each go.mod to its module's path.
	modules map[string]string
}

var moduleDirective = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

func newImportGraph(t *Tree, code []*file) *importGraph {
	g := &importGraph{tree: t, importers: map[string][]*file{}, modules: map[string]string{}}
	for _, f := range t.sorted(isModuleFile) {
		match := moduleDirective.FindSubmatch(f.text)
		if match != nil {
			g.modules[path.Dir(f.path)] = string(match[1])
		}
	}
	for _, f := range code {
		var name string
		var imports []string
		if t.python {
			imports = pythonImports(f.text)
		} else {
			name, imports = goImports(f.text)
		}
		if name == "main" && !slices.Contains(g.programs, path.Dir(f.path)) {
			g.programs = append(g.programs, path.Dir(f.path))
		}
		slices.Sort(imports)
		for _, key := range slices.Compact(imports) {
			g.importers[key] = append(g.importers[key], f)
		}
	}
	return g
}

// key returns what other files write to import a file.
func (g *importGraph) key(name string) string {
	folder := path.Dir(name)
	if g.tree.python {
		if path.Base(name) == "__init__.py" {
			return path.Base(folder)
		}
		return strings.TrimSuffix(path.Base(name), ".py")
	}
	below := ""
	for g.modules[folder] == "" && folder != "." && path.Base(folder) != ".." {
		below = path.Join(path.Base(folder), below)
		folder = path.Dir(folder)
	}
	return path.Join(g.modules[folder], below)
}

// dependents returns the given files and all that import them, directly or not.
func (g *importGraph) dependents(files ...*file) []*file {
	files = slices.Clone(files)
	seenFiles, seenKeys := map[*file]bool{}, map[string]bool{}
	for _, f := range files {
		seenFiles[f] = true
	}
	for i := 0; i < len(files); i++ {
		key := g.key(files[i].path)
		if seenKeys[key] || isGoTest(files[i].path) {
			continue
		}
		seenKeys[key] = true
		for _, importer := range g.importers[key] {
			if !seenFiles[importer] {
				seenFiles[importer] = true
				files = append(files, importer)
			}
		}
	}
	return files
}

// importersOfModule returns the files that import any package of a Go module.
func (g *importGraph) importersOfModule(module string) (files []*file) {
	for imported, importers := range g.importers {
		if imported == module || strings.HasPrefix(imported, module+"/") {
			files = append(files, importers...)
		}
	}
	return files
}

func isGoTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

func isConftest(name string) bool { return path.Base(name) == "conftest.py" }

// isWithin reports whether a path is in or below a folder.
func isWithin(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name, folder+"/")
}

// isPytestFile reports whether pytest, at its defaults, looks for tests in a file.
func isPytestFile(name string) bool {
	return isPython(name) && strings.HasPrefix(path.Base(name), "test_") || strings.HasSuffix(name, "_test.py")
}
