package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"frontload/model/format/internal/input"
	"frontload/model/format/internal/number"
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
	if h := certainHeader(t.sample, t.hints); h != nil {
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
	if len(t.sample) > 1 && len(t.sample[0].cells) > 1 && !slices.ContainsFunc(t.sample[0].cells, hasDigit) && !t.recurs(0, 0) {
		for i, heading := range t.sample[0].cells {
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

// values returns a column's cells in the sample, less empty ones and those in totals rows.
func (t *table) values(h *header, c *column) (values []string) {
	tests := cmp.Or(h.testColumn(), h.columns[0])
	for _, r := range t.body(tests) {
		if text := cell(r.cells, c.index); text != "" {
			values = append(values, text)
		}
	}
	return values
}

// chooseTests leaves the test role with one column, unless the user gave it to several.
// Any other column that is headed like it is then only an id.
func (t *table) chooseTests(h *header) error {
	if err := t.hints.check(h.columns); err != nil {
		return t.At(h.line).Wrap(err)
	}
	chosen := filter(h.with(testRole), func(c *column) bool { return c.hinted })
	best := h.testColumn()
	if named := filter(h.with(testRole), func(c *column) bool { return !c.hinted }); len(named) > 0 {
		// In "package,test", the hint package=test adds to the column that is headed "test".
		best = named[0]
		chosen = append(chosen, best)
	}
	if best == nil {
		best = cell(filter(h.with(unknownRole), func(c *column) bool { return !t.isBlank(c) }), 0)
	}
	if best == nil {
		best = cell(filter(h.columns, func(c *column) bool { return !c.hinted }), 0)
	}
	if best == nil {
		return t.At(h.line).Errorf("no column is left for the tests")
	}
	for _, c := range h.with(testRole) {
		c.role = idRole
	}
	for _, c := range append(chosen, best) {
		c.role = testRole
	}
	return nil
}

// isBlank reports whether a column has nothing in the sample, though other columns have.
func (t *table) isBlank(c *column) bool {
	return len(t.sample) > 0 && strings.Join(cellsAt(t.sample, c.index), "") == ""
}

// chooseTime checks that at most one column holds times, and finds their unit.
func (t *table) chooseTime(h *header, usual time.Duration) error {
	times := h.with(timeRole)
	if len(times) == 0 {
		return nil
	}
	if t.separator == ' ' && len(times) == 2 && times[1].index >= t.width() { // as in: time (ms)
		times[0].heading += " " + times[1].heading
		h.columns = h.columns[:times[1].index]
		times = times[:1]
	}
	// The user's choice of one column settles which to use.
	chosen := filter(times, func(c *column) bool { return c.hinted })
	if len(chosen) == 0 {
		chosen = filter(h.columns, func(c *column) bool {
			return c.role == timeRole || c.role == unknownRole && mentionsTime(c.heading) && t.holdsTimes(h, c)
		})
	}
	if len(chosen) > 1 {
		return t.At(h.line).Errorf("expected one column of times, but found %s; for each, %s",
			listNames(chosen), t.hints.advice(chosen[1], "time", "ignore"))
	}
	for _, c := range h.columns {
		switch {
		case c == chosen[0]:
			c.unit = cmp.Or(c.unit, unitIn(c.heading), unitInTitle(t.title), usual)
		case c.role == timeRole, c.role == unknownRole && mentionsTime(c.heading) && t.holdsTimes(h, c):
			c.role = ignoredRole
		case c.role == unknownRole && every(t.values(h, c), isUnit):
			c.role = unitRole
		}
	}
	return nil
}

// holdsTimes reports whether a column's cells could be times, and are not just marks.
func (t *table) holdsTimes(h *header, c *column) bool {
	values := t.values(h, c)
	return every(values, number.IsTime) && !every(values, isBit)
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

// describe says in one line how a table was read.
func (t *table) describe(layout string, h *header) string {
	requirements := "requirements"
	if t.hints.purpose == ForFaults {
		requirements = "faults"
	}
	var parts []string
	add := func(what string, roles ...role) {
		if columns := h.with(roles...); len(columns) > 0 {
			parts = append(parts, what+" "+listNames(columns))
		}
	}
	add("tests in", testRole)
	add(requirements+" in", requirementRole, listRole)
	add("hits in", hitsRole)
	if times := h.with(timeRole); len(times) > 0 {
		add(number.UnitName(times[0].unit)+" in", timeRole)
	}
	add("units in", unitRole)
	ignored := filter(h.with(ignoredRole, perTestRole, constantRole), func(c *column) bool {
		return c.heading != "" || !t.isBlank(c)
	})
	if len(ignored) > 0 {
		parts = append(parts, "ignored "+listNames(ignored))
	}
	return fmt.Sprintf("%s: read as %s: %s", t.Path, layout, strings.Join(parts, "; "))
}

// listNames names columns in a message, or only the first and last of many.
func listNames(columns []*column) string {
	const most = 6
	if len(columns) > most {
		return fmt.Sprintf("%d columns from %s to %s", len(columns), columns[0], columns[len(columns)-1])
	}
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.String()
	}
	return strings.Join(names, ", ")
}
