package table

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"frontload/model"
	"frontload/model/format/internal/input"
)

// readLines reads a line for each test, listing its requirements. A test's id is its line number,
// unless the user says that each line starts with one.
func (t *table) readLines() (*input.Listing, error) {
	// Names such as f(a,b) hold commas, so spaces separate wherever there are any.
	if bytes.ContainsRune(bytes.TrimSpace(t.first.text), ' ') {
		t.separator = ' '
		t.sample = t.firstRows(t.first)
	}
	first := &column{}
	t.hints.apply(first)
	if err := t.hints.check([]*column{first}); err != nil {
		return nil, err
	}
	if !first.hinted && t.linesStartWithIDs() {
		return nil, t.At(t.sample[0].line).Errorf("%s may be a test's id, or a requirement; %s",
			input.Quote(t.sample[0].cells[0]), t.hints.advice(first, "test", "requirement"))
	}
	named := first.role == testRole
	l, err := t.gather(func(g *gatherer) rowFunc {
		var lineNumber []byte
		return func(line int, cells [][]byte) error {
			if named {
				g.test(bytes.TrimSuffix(cells[0], []byte(":")), line)
				cells = cells[1:]
			} else {
				lineNumber = strconv.AppendInt(lineNumber[:0], int64(line), 10)
				g.test(lineNumber, line)
			}
			for _, c := range cells {
				coverWords(g, c)
			}
			return input.CheckSize(line, 0, 0)
		}
	})
	if err != nil {
		return nil, err
	}
	if named {
		l.Notef("%s: read as lines: a test's id, and then its requirements", t.Path)
		return l, nil
	}
	l.Notef("%s: read as lines: each lists one test's requirements, and its number is the test's id", t.Path)
	return l, t.addEmptyLines(l)
}

// coverWords adds the requirements in a cell, which may hold tabs and end in a comma or semicolon.
func coverWords(g *gatherer, text []byte) {
	for len(text) > 0 {
		var name []byte
		name, text, _ = bytes.Cut(text, []byte("\t"))
		last := len(name) - 1
		if last >= 0 && (name[last] == ',' || name[last] == ';') {
			name = name[:last]
		}
		if len(name) > 0 {
			g.cover(name)
		}
	}
}

// linesStartWithIDs reports whether the first word of each line seems to be a test's id: the first words are
// of a kind that the others are not, or the lines are pairs in which first words repeat.
func (t *table) linesStartWithIDs() bool {
	firsts := cellsAt(t.sample, 0)
	if distinct(firsts) < 2 || t.width() < 2 {
		return false
	}
	arePairs := !slices.ContainsFunc(t.sample, func(r row) bool { return len(r.cells) != 2 })
	if arePairs && distinct(firsts) < len(firsts) && len(firsts) > 2 {
		return true
	}
	kindOf := func(word string) string { // r12 and r7 are of one kind
		return strings.Join(strings.FieldsFunc(strings.TrimRight(word, ",;"), unicode.IsDigit), "")
	}
	kinds := map[string]bool{}
	for _, first := range firsts {
		kinds[kindOf(first)] = true
	}
	for _, r := range t.sample {
		for _, word := range r.cells[1:] {
			if kinds[kindOf(word)] {
				return false
			}
		}
	}
	return distinct(firsts) == len(firsts)
}

// addEmptyLines makes a test that covers nothing of each empty line, except at the end.
func (t *table) addEmptyLines(l *input.Listing) error {
	covering, origins := l.Tests, l.Origins
	l.Tests, l.Origins = nil, nil
	for line := 1; len(covering) > 0; line++ {
		test := model.Test{ID: strconv.Itoa(line)}
		if origins[0].Line == line {
			test = covering[0]
			covering, origins = covering[1:], origins[1:]
		}
		if err := l.Add(test, t.At(line)); err != nil {
			return err
		}
	}
	return nil
}

// isList reports whether most lines hold one word, as in a list of test ids.
func (t *table) isList() bool {
	single := 0
	for _, r := range t.sample {
		if len(r.cells) == 1 {
			single++
		}
	}
	return 2*single > len(t.sample)
}

// readList reads a test's id from each line, whatever separators it holds.
func (t *table) readList() (*input.Listing, error) {
	if roleOf(t.sample[0].cells[0]) == testRole {
		t.skipRows(1)
	}
	t.separator = 0
	l := &input.Listing{Suite: model.Suite{Untimed: true}, Complete: true}
	l.Notef("%s: read as a list of test ids", t.Path)
	err := t.eachRow(func(line int, cells [][]byte) error {
		return l.Add(model.Test{ID: string(cells[0])}, t.At(line))
	})
	return l, cmp.Or(err, l.CheckRepeats())
}
