package changes

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// A statement is one logical line of Python.
type statement struct {
	lines  span
	indent int
	text   []byte
}

// statements splits Python into logical lines, without comments between them.
func statements(text []byte) (all []statement) {
	var scanner pythonScanner
	var current statement
	start, offset, number := -1, 0, 0
	for line := range bytes.Lines(text) {
		if start < 0 && kindOf(line) != comment {
			current = statement{lines: span{from: number}, indent: len(line) - len(bytes.TrimLeft(line, " \t"))}
			start = offset + current.indent
		}
		offset += len(line)
		number++
		if start >= 0 && !scanner.continuesAfter(line) {
			current.lines.to, current.text = number, text[start:offset]
			all = append(all, current)
			start = -1
		}
	}
	return all
}

func longPythonStrings(text []byte) (found []span) {
	var scanner pythonScanner
	number := 0
	for line := range bytes.Lines(text) {
		number++
		wasOpen := scanner.quote != nil
		scanner.continuesAfter(line)
		if wasOpen {
			found[len(found)-1].to = number
		} else if scanner.quote != nil {
			found = append(found, span{number - 1, number})
		}
	}
	return found
}

// A pythonScanner follows brackets and strings from line to line.
type pythonScanner struct {
	depth int
	// quote closes the string that is open, if one is.
	quote []byte
}

func (s *pythonScanner) continuesAfter(line []byte) bool {
	line = bytes.TrimRight(line, "\r\n")
	escaped := false
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case c == '\\':
			i++
			escaped = i == len(line)
		case s.quote != nil:
			if c == s.quote[0] && bytes.HasPrefix(line[i:], s.quote) {
				i += len(s.quote) - 1
				s.quote = nil
			}
		case c == '#':
			i = len(line)
		case c == '"' || c == '\'':
			s.quote = line[i : i+1]
			if i+2 < len(line) && line[i+1] == c && line[i+2] == c {
				s.quote = line[i : i+3]
				i += 2
			}
		case c == '(' || c == '[' || c == '{':
			s.depth++
		case c == ')' || c == ']' || c == '}':
			s.depth = max(0, s.depth-1)
		}
	}
	if len(s.quote) == 1 && !escaped {
		s.quote = nil // it was left open by mistake
	}
	return escaped || s.depth > 0 || s.quote != nil
}

var (
	definition  = regexp.MustCompile(`^(?:async\s+)?(def|class)\s+([\pL\pN_]+)`)
	assignment  = regexp.MustCompile(`^(?:type\s+)?([\pL\pN_, ]+)(?::\s*[^\s#]|[-+*|&]?=[^=])`)
	scriptGuard = regexp.MustCompile(`^if\s+__name__\s*==`)
	fixtureName = regexp.MustCompile(`(?s)fixture\(.*\bname\s*=\s*["'](\w+)`)
	docstring   = regexp.MustCompile(`^[rRuU]?["']`)
)

// implicitNames are those that pytest and unittest look for.
var implicitNames = []string{
	"pytestmark", "pytest_plugins", "collect_ignore", "setUpModule", "tearDownModule",
	"setup_module", "teardown_module", "setup_function", "teardown_function",
}

func outlinePython(text []byte) []*declaration { return outlineSuite(statements(text), &declaration{}) }

// outlineSuite outlines the statements of a module or of a class's body.
func outlineSuite(body []statement, class *declaration) (declarations []*declaration) {
	for len(body) > 0 {
		decorators := 0
		for decorators < len(body)-1 && body[decorators].text[0] == '@' {
			decorators++
		}
		head := body[decorators]
		d := &declaration{lines: span{body[0].lines.from, head.lines.to}, class: class.class}
		if len(class.names) > 0 {
			d.owner = class.names[0]
		}
		end := decorators + 1
		match := definition.FindSubmatch(head.text)
		isScript := scriptGuard.Match(head.text)
		for (match != nil || isScript) && end < len(body) && body[end].indent > head.indent {
			end++
		}
		whole := span{d.lines.from, body[end-1].lines.to}
		switch {
		case isScript:
			d.lines = whole
			declarations = append(declarations, d)
		case match == nil && docstring.Match(head.text):
		case match == nil:
			describeStatement(d, head.text)
			declarations = append(declarations, d)
		case string(match[1]) == "class":
			d.names, d.class = []string{string(match[2])}, whole
			declarations = append(append(declarations, d), outlineSuite(body[decorators+1:end], d)...)
		default:
			d.header, d.lines = d.lines, whole
			describeFunction(d, string(match[2]), body[:decorators])
			d.lazy = slices.ContainsFunc(body[decorators+1:end], keepsResult)
			declarations = append(declarations, d)
		}
		body = body[end:]
	}
	return declarations
}

func describeFunction(d *declaration, name string, decorators []statement) {
	d.kind, d.names = function, []string{name}
	d.implicit = strings.HasPrefix(name, "pytest_") || slices.Contains(implicitNames, name)
	for _, decorator := range decorators {
		d.cached = d.cached || bytes.Contains(decorator.text, []byte("cache")) || bytes.Contains(decorator.text, []byte("memo"))
		d.implicit = d.implicit || d.owner == "" && bytes.Contains(decorator.text, []byte("autouse"))
		alias := fixtureName.FindSubmatch(decorator.text)
		if alias != nil {
			d.names = append(d.names, string(alias[1]))
		}
	}
}

// keepsResult reports whether a statement has a sign of storing a result for later calls.
func keepsResult(s statement) bool {
	signs := []string{"global ", "cache", "CACHE", "_instance"}
	isSign := func(sign string) bool { return bytes.Contains(s.text, []byte(sign)) }
	return slices.ContainsFunc(signs, isSign) && !docstring.Match(s.text)
}

// wholeStatements widens some lines of Python to the statements that they are a part of.
// A line that holds only a constant or a bracket is never seen to run.
func wholeStatements(all []statement, lines span) span {
	whole := lines
	for _, s := range all {
		if s.lines.overlaps(lines) {
			whole = span{min(whole.from, s.lines.from), max(whole.to, s.lines.to)}
		}
	}
	return whole
}

func describeStatement(d *declaration, text []byte) {
	all := words(text)
	if len(all) == 0 {
		return
	}
	switch all[0] {
	case "import", "from":
		d.kind, d.names = importing, importedNames(all)
		d.implicit = bytes.Contains(text, []byte("*"))
	case "try", "else", "finally", "pass":
	case "if", "elif", "for", "while", "with", "except", "assert", "raise", "del":
		d.implicit = d.owner == "" && !slices.Contains(all, "TYPE_CHECKING")
	default:
		targets := assignment.FindSubmatch(text)
		if targets != nil {
			d.names = words(targets[1])
			d.implicit = slices.Contains(implicitNames, all[0]) && d.owner == ""
		} else {
			// It may change what it starts with, as in TABLE.update(...) or TABLE[key] = value.
			d.names, d.implicit = all[:1], d.owner == ""
		}
	}
}

// importedNames returns the words after "import" in a statement.
func importedNames(statement []string) []string {
	names := statement[slices.Index(statement, "import")+1:]
	return slices.DeleteFunc(slices.Clone(names), func(word string) bool { return word == "as" })
}

// pythonImports returns every word of a file's import statements, those inside functions too.
// It adds "*" for a star, and "as name" for each alias.
func pythonImports(text []byte) (imported []string) {
	open := false
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		starts := bytes.HasPrefix(line, []byte("import ")) ||
			bytes.HasPrefix(line, []byte("from ")) && bytes.Contains(line, []byte(" import"))
		if starts || open {
			all := words(line)
			imported = append(imported, all...)
			for i := 1; i < len(all); i++ {
				if all[i-1] == "as" {
					imported = append(imported, "as "+all[i])
				}
			}
			if bytes.Contains(line, []byte("import *")) {
				imported = append(imported, "*")
			}
			open = (open || bytes.Contains(line, []byte("("))) && !bytes.Contains(line, []byte(")"))
		}
	}
	return imported
}
