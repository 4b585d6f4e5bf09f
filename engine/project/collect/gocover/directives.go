package gocover

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"frontload/model"
)

// A generatedFile is a Go file with //line directives, such as a parser from goyacc. The profile
// gives its blocks the names and lines that those say, but edits are found in the file itself.
type generatedFile struct {
	path string
	// aliases are the names, without folders, that the profile may give it.
	aliases []string
	// lines maps a line in the profile to the lines of its functions that go by that number, in order.
	lines map[int32][]int32
}

// undoLineDirectives moves a block of the profile to the file and lines that were compiled.
func (m *module) undoLineDirectives(file string, r *model.Requirement) (compiled string) {
	folder := filepath.Dir(file)
	load, _ := m.generated.LoadOrStore(folder, sync.OnceValue(func() []*generatedFile { return findGenerated(folder) }))
	for _, g := range load.(func() []*generatedFile)() {
		starts := g.lines[r.Line]
		if len(starts) == 0 || !slices.Contains(g.aliases, filepath.Base(file)) {
			continue
		}
		ends := g.lines[r.EndLine]
		r.Line, r.EndLine = starts[0], starts[0]
		at, _ := slices.BinarySearch(ends, r.Line)
		if at < len(ends) {
			r.EndLine = ends[at]
		}
		return g.path
	}
	return file
}

func findGenerated(folder string) (files []*generatedFile) {
	entries, _ := os.ReadDir(folder) // without it, the profile's own lines stand
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		text, _ := os.ReadFile(path)
		if bytes.Contains(text, []byte("//line ")) || bytes.Contains(text, []byte("/*line ")) {
			files = append(files, readGenerated(path, text))
		}
	}
	return files
}

func readGenerated(path string, text []byte) *generatedFile {
	g := &generatedFile{path: path, aliases: []string{filepath.Base(path)}, lines: map[int32][]int32{}}
	positions := token.NewFileSet()
	parsed, _ := parser.ParseFile(positions, path, text, parser.SkipObjectResolution) // it has been compiled
	file := positions.File(parsed.FileStart)
	ast.Inspect(parsed, func(node ast.Node) bool {
		body, ok := node.(*ast.BlockStmt)
		if !ok {
			return true
		}
		last := file.PositionFor(body.Rbrace, false).Line
		for line := file.PositionFor(body.Lbrace, false).Line; line <= last; line++ {
			alias := file.Position(file.LineStart(line))
			g.lines[int32(alias.Line)] = append(g.lines[int32(alias.Line)], int32(line))
			name := filepath.Base(alias.Filename)
			if !slices.Contains(g.aliases, name) {
				g.aliases = append(g.aliases, name)
			}
		}
		return false
	})
	return g
}
