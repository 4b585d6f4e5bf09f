package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"frontload/model/format/internal/input"
)

// titleRows is how far down a header may be.
const titleRows = 12

// A column is one of a table's columns, with the role that it has been given so far.
type column struct {
	index int
	// heading is empty if the table has no header.
	heading string
	role    role
	// hinted says that the user gave the role.
	hinted bool
	// unit is that of a column of times, or 0 if nothing names one.
	unit time.Duration
}

func (c *column) String() string {
	if c.heading == "" {
		return fmt.Sprintf("column %d", c.index+1)
	}
	return input.Quote(c.heading)
}

// A header is a table's columns. Its line is 0 if no row names them.
type header struct {
	line    int
	columns []*column
	// body keeps what table.body last found, since a matrix asks for it once for each of its columns.
	body []row
}

func newHeader(r row, hints Hints) *header {
	h := &header{line: r.line}
	for i, heading := range r.cells {
		c := &column{index: i, heading: heading, role: roleOf(heading)}
		hints.apply(c)
		h.columns = append(h.columns, c)
	}
	return h
}

func filter(columns []*column, keep func(*column) bool) (kept []*column) {
	for _, c := range columns {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

// with returns the columns that have one of the roles.
func (h *header) with(roles ...role) []*column {
	return filter(h.columns, func(c *column) bool { return slices.Contains(roles, c.role) })
}

// has reports whether a column has one of the roles.
func (h *header) has(roles ...role) bool { return len(h.with(roles...)) > 0 }

// testColumn returns the column whose heading best says that it holds the tests, or nil.
func (h *header) testColumn() *column {
	names := filter(h.with(idRole), func(c *column) bool { return squeeze(c.heading) == "name" })
	ids := filter(h.with(idRole), func(c *column) bool { return squeeze(c.heading) == "id" })
	files := filter(h.with(groupRole), func(c *column) bool { return strings.HasPrefix(squeeze(c.heading), "test") })
	return cell(slices.Concat(h.with(testRole), names, files, ids), 0)
}

// certainHeader returns the first row that names both the tests' column and one of times or requirements,
// or that has a heading which the user named. It returns nil if there is none.
func certainHeader(rows []row, hints Hints) *header {
	byHeading := Hints{entries: slices.DeleteFunc(slices.Clone(hints.entries), func(h hint) bool { return h.heading == "" })}
	for _, r := range rows[:min(len(rows), titleRows)] {
		h := newHeader(r, byHeading)
		named := len(r.cells) > 1 && slices.ContainsFunc(h.columns, func(c *column) bool { return c.hinted })
		if named || h.testColumn() != nil && h.has(timeRole, requirementRole) {
			return h
		}
	}
	return nil
}

// findHeader looks for a row of known headings near the top, and skips through it. It returns nil if there is none.
func (t *table) findHeader() *header {
	h := certainHeader(t.sample, t.hints)
	if h != nil {
		return t.useHeader(slices.IndexFunc(t.sample, func(r row) bool { return r.line == h.line }))
	}
	// One known heading could be a name. It counts only in a row wider than those above, and if it is not used again.
	widest := 1
	for i, r := range t.sample[:min(len(t.sample), titleRows)] {
		if len(r.cells) <= widest {
			continue
		}
		widest = len(r.cells)
		h := newHeader(r, Hints{})
		tests := h.testColumn()
		known := h.has(timeRole) || tests != nil && (widest > 2 || tests.role != idRole)
		if known && !t.recurs(i, cmp.Or(tests, h.columns[0]).index) {
			return t.useHeader(i)
		}
	}
	return nil
}

// recurs reports whether a cell of a sample row comes again in its column, other than in a copy of that row.
func (t *table) recurs(i, column int) bool {
	top := t.sample[i].cells
	return slices.ContainsFunc(t.sample[i+1:], func(r row) bool {
		return cell(r.cells, column) == top[column] && !slices.Equal(r.cells, top)
	})
}

// useHeader takes a row of the sample for the header. It skips that row, and a rule of dashes below it.
func (t *table) useHeader(i int) *header {
	top := t.sample[i]
	t.title = slices.Concat(t.title, t.sample[:i])
	t.headings = top.cells
	t.skipRows(i + 1)
	if len(t.sample) > 0 && isRule(t.sample[0]) {
		t.skipRows(1)
	}
	t.sample = slices.DeleteFunc(t.sample, func(r row) bool { return slices.Equal(r.cells, top.cells) })
	h := newHeader(top, t.hints)
	if len(t.sample) > 0 && h.takeUnits(t.sample[0]) {
		t.skipRows(1)
	}
	return h
}

// takeUnits reports whether a row holds nothing but the unit of the times, as in "-,[ms]", and if so takes it.
func (h *header) takeUnits(r row) bool {
	times := cell(h.with(timeRole), 0)
	if times == nil || !isUnit(squeeze(cell(r.cells, times.index))) {
		return false
	}
	for i, text := range r.cells {
		if i != times.index && squeeze(text) != "" {
			return false
		}
	}
	times.unit = cmp.Or(times.unit, unitIn(r.cells[times.index]))
	return true
}

func isRule(r row) bool {
	text := strings.Join(r.cells, "")
	return len(text) >= 3 && strings.Trim(text, "-=+:| ") == ""
}

// guessHeader is for a table with no known headings. Its first row is a header if it has no digits, and stands above
// a column that has digits throughout or is named for requirements. Otherwise the columns have no names.
func (t *table) guessHeader() *header {
	t.skipTitle()
	top := cell(t.sample, 0).cells
	if len(t.sample) > 1 && len(top) > 1 && !slices.ContainsFunc(top, hasDigit) && !t.recurs(0, 0) {
		for i, heading := range top {
			below := cellsAt(t.sample[1:], i)
			if roleOf(heading) == requirementRole || every(below, hasDigit) {
				return t.useHeader(0)
			}
		}
	}
	width := 2
	if len(t.hints.entries) > 0 {
		width = max(width, t.width())
	}
	return newHeader(row{cells: make([]string, width)}, t.hints)
}

// width returns the most cells in a row of the sample.
func (t *table) width() (most int) {
	for _, r := range t.sample {
		most = max(most, len(r.cells))
	}
	return most
}

func cellsAt(rows []row, index int) []string {
	cells := make([]string, len(rows))
	for i, r := range rows {
		cells[i] = cell(r.cells, index)
	}
	return cells
}

// An idJoiner makes a test's id from its columns: package.name, or file.py::name as pytest does.
type idJoiner struct {
	columns []*column
	joined  []byte
}

// id returns the id of a row. It is valid until the next call.
func (j *idJoiner) id(cells [][]byte) []byte {
	if len(j.columns) == 1 {
		return cell(cells, j.columns[0].index)
	}
	j.joined = j.joined[:0]
	separator := "."
	for _, c := range j.columns {
		part := cell(cells, c.index)
		if len(part) > 0 && len(j.joined) > 0 {
			j.joined = append(j.joined, separator...)
		}
		j.joined = append(j.joined, part...)
		if strings.HasSuffix(string(part), ".py") {
			separator = "::"
		}
	}
	return j.joined
}

func checkWidth(cells [][]byte, width int) error {
	if len(cells) <= width {
		return nil
	}
	return fmt.Errorf("%d cells in a table of %d columns; name every column in a header, "+
		"and quote a cell that holds the separator", len(cells), width)
}
