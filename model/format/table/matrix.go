package table

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"frontload/model/format/internal/input"
)

// findMatrixHeader looks for a row of unknown headings above columns of marks. It returns nil if there is none.
func (t *table) findMatrixHeader() *header {
	top := slices.IndexFunc(t.sample, func(r row) bool { return len(r.cells) > 1 })
	if top < 0 || len(t.sample[top].cells) < 3 {
		return nil
	}
	// The second column may hold times or remarks, and the last totals.
	headings := t.sample[top].cells
	below := slices.DeleteFunc(slices.Clone(t.sample[top+1:]), func(r row) bool {
		return isRule(r) || isSummaryLabel(r.cells[0]) || isTimeRow(r.cells[0])
	})
	for i := 2; i < len(headings); i++ {
		marks := cellsAt(below, i)
		// Requirements may be numbered 1, 2, 3, so one heading that is no mark is enough.
		isMarks := !t.isAnswer(headings[i]) && every(marks, t.isAnswer)
		isBlank := strings.Join(marks, "") == ""
		// In a text file, the first row may be the longest of some lines of requirements.
		isLine := t.isTextFile() && (isBlank || isNumber(headings[0]))
		if isMarks && !isLine && (i == 2 || !isBlank) {
			return t.useHeader(top)
		}
	}
	return nil
}

// isMatrix reports whether a table with a header has a column for each requirement, rather than a row for each pair.
func (t *table) isMatrix(h *header) bool {
	tests := cmp.Or(h.testColumn(), h.columns[0])
	var marks, unknown, named int
	anyNumbered := slices.ContainsFunc(h.columns, func(c *column) bool { return hasDigit(c.heading) })
	isOne := func(text string) bool { return text == "1" }
	for _, c := range h.columns {
		isMarks := every(t.values(h, c), t.isAnswer)
		switch {
		case c == tests || c.role == testRole:
		case c.role == listRole, c.role == hitsRole && c.hinted:
			return false
		// A requirement of a matrix may be called "line", but then its column holds marks, and not just line 1.
		case c.role == requirementRole && (!isMarks || !anyNumbered && every(cellsAt(t.sample, c.index), isOne)):
			named++
		case c.role == unknownRole && isMarks:
			marks++
		case c.role == unknownRole && c.heading != "":
			unknown++
		}
	}
	oneRowEach := len(t.sample) < 2 || t.rowsAreUnique(append(h.with(testRole, groupRole, requirementRole), tests))
	switch {
	case len(h.columns) == 2:
		return marks == 1 && oneRowEach && !every(cellsAt(t.sample, 1), isOne)
	case named > 0:
		// Beside names of requirements, marks are hits. Beside the tests' files, they are requirements.
		places := filter(h.with(requirementRole), isPlace)
		return marks > 1 && oneRowEach && (len(places) == named || t.rowsAreUnique([]*column{tests}))
	}
	return marks > 0 || unknown > 0 && !h.has(requirementRole) && oneRowEach
}

// hasMarks reports whether a column with an unknown heading holds only marks.
func (t *table) hasMarks(h *header) bool {
	return slices.ContainsFunc(h.with(unknownRole), func(c *column) bool { return every(t.values(h, c), t.isAnswer) })
}

// readMatrix reads a table with a mark for each test and requirement, either way round.
func (t *table) readMatrix(h *header) (*input.Listing, error) {
	transposed, err := t.isTransposed(h)
	if err != nil {
		return nil, t.At(h.line).Wrap(err)
	}
	if transposed {
		t, err = t.transpose(h)
		if err != nil {
			return nil, err
		}
		h = t.useHeader(0)
	}
	first := h.columns[0]
	if h.testColumn() == nil && !first.hinted && !t.isBlank(first) {
		if first.role == timeRole || hasDigit(first.heading) && every(t.values(h, first), t.isAnswer) {
			return t.readMatrixRows(h, "a matrix whose tests are numbered")
		}
		first.role = testRole
	}
	if err := t.chooseTests(h); err != nil {
		return nil, err
	}
	return t.readMatrixRows(h, "a matrix")
}

// isTransposed reports whether the tests run across the top. The corner cell may say so, and so may the names.
func (t *table) isTransposed(h *header) (bool, error) {
	corner := h.columns[0]
	if corner.hinted {
		return corner.role == requirementRole, nil
	}
	tests := h.testColumn()
	if tests != nil && tests != corner {
		return false, nil
	}
	var across []string
	for _, c := range h.with(unknownRole) {
		if c != corner {
			across = append(across, c.heading)
		}
	}
	down := t.values(h, corner)
	swapped := seemSwapped(down, across)
	inOrder := seemSwapped(across, down)
	// A corner such as "Fault/Test" names the rows first.
	slashed := strings.NewReplacer(`\`, "/", " vs", "/", " x ", "/", " by ", "/").Replace(corner.heading)
	rows, _, _ := strings.Cut(slashed, "/")
	saysRequirements := roleOf(rows) == requirementRole && !isPlace(corner)
	if corner.role == testRole && swapped || corner.role == requirementRole && !swapped && !inOrder && !saysRequirements {
		return false, fmt.Errorf("either the rows or the columns of this matrix may be the tests; for %s, %s",
			corner, t.hints.advice(corner, "test", "requirement"))
	}
	return swapped || saysRequirements && !inOrder, nil
}

// transpose returns a table whose rows are this one's columns. Its line numbers are their positions.
func (t *table) transpose(h *header) (*table, error) {
	if err := t.hints.check(h.columns); err != nil {
		return nil, t.At(h.line).Wrap(err)
	}
	rows := make([][]string, len(h.columns))
	for i, c := range h.columns {
		rows[i] = []string{c.heading}
	}
	rows[0][0] = "test"
	err := t.eachRow(func(_ int, cells [][]byte) error {
		for i := range rows {
			rows[i] = append(rows[i], string(cell(cells, i)))
		}
		return checkWidth(cells, len(rows))
	})
	if err != nil {
		return nil, err
	}
	for _, c := range h.columns[1:] {
		if c.role == ignoredRole {
			rows[c.index] = nil // an empty line, so that the others keep their numbers
		}
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return nil, err
	}
	file := &input.File{Reader: &text, Context: t.Context, Path: t.Path + " (transposed)"}
	turned := &table{
		File: file, scanner: scanner{separator: ',', lineEnd: '\n'}, hints: Hints{purpose: t.hints.purpose}, restLine: 1,
	}
	return turned, turned.readSample()
}

// isBareMatrix reports whether a table with no header is rows of 0 and 1, all of one width.
// Each row may start with a test's id and time, and may end in + or -, as GZoltar's do.
func (t *table) isBareMatrix() bool {
	width, bits := t.width(), 0
	if slices.ContainsFunc(t.sample, func(r row) bool { return len(r.cells) != width }) || len(t.sample) < 2 {
		return false
	}
	for i := range width {
		if every(cellsAt(t.sample, i), isBit) {
			bits++
		}
	}
	return bits > 2 || bits == 2 && (width == 2) == t.isTextFile()
}

// readBareMatrix reads a matrix with no header. Requirements are numbered, and so are tests that have no ids.
func (t *table) readBareMatrix() (*input.Listing, error) {
	h := newHeader(row{cells: make([]string, t.width())}, t.hints)
	if err := t.hints.check(h.columns); err != nil {
		return nil, err
	}
	for _, c := range h.with(unknownRole) {
		cells := cellsAt(t.sample, c.index)
		switch {
		case every(cells, func(text string) bool { return text == "+" || text == "-" }):
			c.role = ignoredRole
		case !every(cells, isBit):
			return nil, t.At(t.sample[0].line).Errorf("this matrix has no header, and %s does not hold marks; %s",
				c, t.hints.advice(c, "test", "time", "ignore"))
		}
	}
	return t.readMatrixRows(h, "a matrix with no header")
}

// chooseMatrixColumns gives a role to each column but the tests'. A column of text can be ignored:
// one that told two tests apart would leave a test listed twice, which is refused.
func (t *table) chooseMatrixColumns(h *header) error {
	if err := t.chooseTime(h, time.Second); err != nil {
		return err
	}
	unknown := h.with(unknownRole)
	numbered := len(unknown) > 0 && len(filter(unknown, func(c *column) bool { return hasDigit(c.heading) })) == len(unknown)
	for _, c := range h.columns {
		if c.hinted || c.role == testRole || c.role == timeRole {
			continue
		}
		values := t.values(h, c)
		isMarks := every(values, t.isAnswer)
		hasMarks := slices.ContainsFunc(values, t.isAnswer)
		switch {
		case c.role == unitRole && h.has(timeRole) && !isMarks:
		case c.role == unknownRole && c.heading == "" && h.line > 0 && (len(values) == 0 || countsRows(values)):
			c.role = ignoredRole
		case c.role == unknownRole && (isMarks || hasDigit(c.heading) || (hasMarks || !every(values, isWord)) && !isPackage(c)):
			c.role = requirementRole // a cell that is no mark is refused when it is reached
		case !isMarks && (len(values) > 0 || c.role != requirementRole):
			c.role = ignoredRole
		case (c.role == totalRole || c.role == hitsRole) && t.addsUpRows(h, c, unknown):
			c.role = ignoredRole
		case c.role == idRole && countsRows(values):
			c.role = ignoredRole
		case (c.role == outcomeRole || c.role == ignoredRole) && numbered:
			c.role = ignoredRole
		case c.role == outcomeRole || c.role == ignoredRole:
			return t.At(h.line).Errorf("%s may be a requirement, or a remark on each test; %s",
				c, t.hints.advice(c, "requirement", "ignore"))
		default:
			c.role = requirementRole
		}
	}
	return nil
}

// isWord reports whether a cell is too long to be some kind of mark, and is no number.
func isWord(text string) bool { return utf8.RuneCountInString(text) > 2 && !isQuantity(text) }

// addsUpRows reports whether a column holds the number of marks in the others, on every row of the sample.
func (t *table) addsUpRows(h *header, total *column, others []*column) bool {
	for _, r := range t.body(h) {
		marked := filter(others, func(c *column) bool {
			yes, _ := t.parseAnswer([]byte(cell(r.cells, c.index)))
			return yes
		})
		if cell(r.cells, total.index) != strconv.Itoa(len(marked)) {
			return false
		}
	}
	return true
}
