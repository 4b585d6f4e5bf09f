package changes

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// outlineGo outlines as much of a Go file as parses.
func outlineGo(text []byte) (declarations []*declaration) {
	positions := token.NewFileSet()
	parsed, _ := parser.ParseFile(positions, "", text, parser.SkipObjectResolution)
	lines := func(from, to token.Pos) span {
		// Lines are those of the file itself, whatever a //line directive says.
		first := positions.PositionFor(from, false).Line
		return span{first - 1, max(first, positions.PositionFor(to, false).Line)}
	}
	for _, node := range parsed.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			d := &declaration{kind: function, names: []string{node.Name.Name}, owner: receiverType(node)}
			d.lines, d.header = lines(node.Pos(), node.End()), lines(node.Pos(), node.Type.End())
			d.implicit = d.owner == "" && (node.Name.Name == "init" || node.Name.Name == "TestMain")
			declarations = append(declarations, d)
		case *ast.GenDecl:
			specs := make([]*declaration, len(node.Specs))
			for i, spec := range node.Specs {
				specs[i] = outlineSpec(spec)
				specs[i].lines = lines(spec.Pos(), spec.End())
			}
			if countsWithIota(node) {
				// Each constant's value depends on the lines before it, so the group is one declaration.
				group := &declaration{lines: lines(node.Pos(), node.End())}
				for _, spec := range specs {
					group.names = append(group.names, spec.names...)
				}
				specs = []*declaration{group}
			}
			declarations = append(declarations, specs...)
		}
	}
	return declarations
}

func receiverType(f *ast.FuncDecl) string {
	if f.Recv == nil || len(f.Recv.List) == 0 {
		return ""
	}
	for node := range ast.Preorder(f.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

var versionSuffix = regexp.MustCompile(`[/.]v[0-9]+$`)

func outlineSpec(spec ast.Spec) *declaration {
	d := &declaration{}
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		d.names = []string{spec.Name.Name}
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			if name.Name != "_" {
				d.names = append(d.names, name.Name)
			}
		}
		// var _ = Describe(...) registers something, and var _ I = T{} only checks a type.
		d.implicit = d.names == nil && spec.Type == nil
	case *ast.ImportSpec:
		imported, _ := strconv.Unquote(spec.Path.Value)
		name := path.Base(versionSuffix.ReplaceAllString(imported, ""))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		d.kind = importing
		d.implicit = name == "_" || name == "."
		if !d.implicit {
			d.names = []string{name}
		}
	}
	return d
}

func countsWithIota(node *ast.GenDecl) bool {
	if node.Tok != token.CONST {
		return false
	}
	for part := range ast.Preorder(node) {
		if name, ok := part.(*ast.Ident); ok && name.Name == "iota" {
			return true
		}
	}
	return false
}

func longGoStrings(text []byte) (found []span) {
	source := token.NewFileSet().AddFile("", -1, len(text))
	var tokens scanner.Scanner
	tokens.Init(source, text, nil, 0)
	for {
		position, kind, literal := tokens.Scan()
		if kind == token.EOF {
			return found
		}
		if kind == token.STRING && strings.Contains(literal, "\n") {
			first := source.PositionFor(position, false).Line
			found = append(found, span{first - 1, first + strings.Count(literal, "\n")})
		}
	}
}

// goImports returns a file's package name and the paths that it imports.
func goImports(text []byte) (name string, imports []string) {
	parsed, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly|parser.SkipObjectResolution)
	for _, spec := range parsed.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		imports = append(imports, imported)
	}
	return parsed.Name.Name, imports
}
