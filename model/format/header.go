package format

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A role is what a column holds, going by its heading.
type role int

const (
	otherColumn role = iota
	testColumn
	idColumn // the test, unless a better heading names it
	timeColumn
	requirementColumn
	hitsColumn
	unitColumn
	remarkColumn
	totalColumn
)

// headings match a heading in lower case, with all but its letters and digits removed.
var headings = sync.OnceValue(func() map[role]*regexp.Regexp {
	const suffix = `s?(id|name|no|number|nr)?s?`
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(` + pattern + `)$`) }
	return map[role]*regexp.Regexp{
		testColumn: whole(`(test(case|method|function|file)?|case|tc|node)` + suffix + `|name(cd|ttd)`),
		idColumn:   whole(`id|name`),
		requirementColumn: whole(`(covered|code|source|test)?(requirement|req|line|block|branche?|statement|stmt|element|entity|` +
			`function|method|classe?|file|path|target|goal|fault|mutant|bug|defect)` + suffix + `(covered)?|covers|coverage`),
		hitsColumn:   whole(`covered|hits?|count|hitcount|detected|killed`),
		unitColumn:   whole(`(time)?units?`),
		remarkColumn: whole(`(note|remark|comment|description|owner|author|tag|result|package|suite|group)s?|status|category|priority`),
		totalColumn:  whole(`(grand)?totals?|sum|summe|gesamt`),
	}
})

func roleOf(heading string) role {
	const longest = 60
	if len(heading) > longest || hasDigit(heading) {
		return otherColumn
	}
	if _, ok := timeHeading(heading); ok {
		return timeColumn
	}
	squeezed := strings.Join(words(heading), "")
	for r := testColumn; r <= totalColumn; r++ {
		if pattern := headings()[r]; pattern != nil && pattern.MatchString(squeezed) {
			return r
		}
	}
	return otherColumn
}

// words returns the runs of letters and digits in text, in lower case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// A header is the row that names a table's columns.
type header struct {
	row
	roles []role
	// test is the column of test ids.
	test int
}

func newHeader(r row) *header {
	h := &header{row: r, roles: make([]role, len(r.cells))}
	for i, heading := range r.cells {
		h.roles[i] = roleOf(heading)
	}
	if h.test = h.column(testColumn); h.test < 0 {
		h.test = slices.IndexFunc(r.cells, func(c string) bool { return strings.EqualFold(c, "name") })
	}
	if h.test < 0 {
		h.test = h.column(idColumn)
	}
	if h.test < 0 {
		h.test = max(0, h.column(otherColumn))
	}
	return h
}

// column returns the first column with a role, or -1.
func (h *header) column(r role) int { return slices.Index(h.roles, r) }

// columns returns all with a role, the tests' aside.
func (h *header) columns(r role) (columns []int) {
	for i, has := range h.roles {
		if has == r && i != h.test {
			columns = append(columns, i)
		}
	}
	return columns
}

// hasTests reports whether a heading says which column holds the tests.
func (h *header) hasTests() bool { return h.roles[h.test] == testColumn || h.roles[h.test] == idColumn }

// titleRows is how far down a header may be.
const titleRows = 12

// sureHeader returns the first row that names both the tests' column and one of times or requirements, or nil.
func sureHeader(rows []row) *header {
	for _, r := range rows[:min(len(rows), titleRows)] {
		if h := newHeader(r); h.hasTests() && (h.column(timeColumn) >= 0 || h.column(requirementColumn) >= 0) {
			return h
		}
	}
	return nil
}

// findHeader looks for a row of known headings near the top, and skips through it. It returns nil if there is none.
func (t *table) findHeader() *header {
	if h := sureHeader(t.sample); h != nil {
		return t.useHeader(h)
	}
	// One known heading could be a name. It counts only above all else, and only if it is not used again.
	widest := 1
	for i, r := range t.sample[:min(len(t.sample), titleRows)] {
		if len(r.cells) <= widest {
			continue
		}
		widest = len(r.cells)
		h := newHeader(r)
		if (h.column(timeColumn) >= 0 || h.hasTests() && (widest > 2 || h.roles[h.test] == testColumn)) && !h.recurs(t.sample[i+1:]) {
			return t.useHeader(h)
		}
	}
	return nil
}

// recurs reports whether the heading of the tests is also a test's id.
func (h *header) recurs(below []row) bool {
	return slices.ContainsFunc(below, func(r row) bool {
		return cell(r.cells, h.test) == h.cells[h.test] && !slices.Equal(r.cells, h.cells)
	})
}

func (t *table) useHeader(h *header) *header {
	t.skipThrough(h.line)
	t.headings = h.cells
	return h
}

// guessHeader skips a title, and then a first row that only looks like a header:
// it has no digits, and stands above a column that holds digits throughout or names the requirements.
func (t *table) guessHeader() *header {
	t.skipTitle()
	if len(t.sample) < 2 || len(t.sample[0].cells) < 2 {
		return nil
	}
	h, below := newHeader(t.sample[0]), t.sample[1:]
	if slices.ContainsFunc(h.cells, hasDigit) || h.recurs(below) {
		return nil
	}
	for i := range h.cells {
		if h.roles[i] == requirementColumn || everyCell(below, i, hasDigit) {
			return t.useHeader(h)
		}
	}
	return nil
}

func everyCell(rows []row, column int, is func(string) bool) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return !is(cell(r.cells, column)) })
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
