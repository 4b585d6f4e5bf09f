package gotest

import (
	"bytes"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"frontload/engine/project/runner"
)

var testName = regexp.MustCompile(`^(Test|Fuzz)($|\P{Ll})`)

// findTests sets a package's tests to what go test would run, in its order: tests, fuzz seeds, examples.
func (m *Module) findTests(p *Package) error {
	byInitial, seen := map[byte][]*runner.Test{}, map[string]bool{}
	parallelHelper := false
	for _, fileName := range p.TestFiles() {
		path := filepath.Join(p.Dir, fileName)
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for _, function := range parseFunctions(path, source) {
			name := function.name
			parallelHelper = parallelHelper || function.parallel && !function.isTest
			if !function.isTest || seen[name] || !m.flags.selects(name) {
				continue
			}
			seen[name] = true
			byInitial[name[0]] = append(byInitial[name[0]], &runner.Test{
				ID: p.ImportPath + "." + name, Unit: p.ImportPath, Name: name,
				File: m.Relative(path), Lines: function.lines, Parallel: function.parallel,
			})
		}
	}
	for _, test := range byInitial['T'] {
		test.Parallel = test.Parallel || parallelHelper
	}
	p.Tests = slices.Concat(byInitial['T'], byInitial['F'], byInitial['E'])
	return nil
}

// A function is one that a test file declares.
type function struct {
	name  string
	lines [2]int32
	// isTest says that go test runs it, and parallel that it calls a method named Parallel.
	isTest, parallel bool
}

// parseFunctions reads as much of a file as it can. The build reports syntax errors.
func parseFunctions(path string, source []byte) (functions []function) {
	positions := token.NewFileSet()
	file, _ := parser.ParseFile(positions, path, source, parser.ParseComments|parser.SkipObjectResolution)
	hasOutput := map[string]bool{}
	if bytes.Contains(source, []byte("func Example")) {
		for _, example := range doc.Examples(file) {
			hasOutput["Example"+example.Name] = example.Output != "" || example.EmptyOutput
		}
	}
	for _, declaration := range file.Decls {
		f, ok := declaration.(*ast.FuncDecl)
		if !ok {
			continue
		}
		first, last := positions.PositionFor(f.Pos(), false), positions.PositionFor(f.End(), false)
		name := f.Name.Name
		functions = append(functions, function{
			name:     name,
			lines:    [2]int32{int32(first.Line), int32(last.Line)},
			isTest:   f.Recv == nil && !isTestMain(f) && (hasOutput[name] || testName.MatchString(name)),
			parallel: bytes.Contains(source[first.Offset:max(first.Offset, last.Offset)], []byte(".Parallel()")),
		})
	}
	return functions
}

// isTestMain is false for a TestMain that takes a *testing.T, which is an ordinary test.
func isTestMain(f *ast.FuncDecl) bool {
	if f.Name.Name != "TestMain" {
		return false
	}
	for node := range ast.Preorder(f.Type) {
		if name, ok := node.(*ast.Ident); ok && name.Name == "T" {
			return false
		}
	}
	return true
}
