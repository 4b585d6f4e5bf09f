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
		hitsColumn:  whole(`covered|hits?|count|hitcount|detected|killed`),
		totalColumn: whole(`(grand)?totals?|sum|summe|gesamt`),
	}
})

func roleOf(heading string) role {
	const longest = 60
	if len(heading) > longest {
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

// findHeader looks for a row of known headings near the top, and skips through it. It returns nil if there is none.
func (t *table) findHeader() *header {
	const titleRows = 12
	var found *header
	for i, r := range t.sample[:min(len(t.sample), titleRows)] {
		if len(r.cells) < 2 {
			continue
		}
		h := newHeader(r)
		named, timed := h.column(testColumn) >= 0 || h.column(idColumn) >= 0, h.column(timeColumn) >= 0
		if named && (timed || h.column(requirementColumn) >= 0) {
			found = h
			break
		}
		// One known heading could be a name. It counts only above all else, and only if it is not used again.
		topmost := !slices.ContainsFunc(t.sample[:i], func(above row) bool { return len(above.cells) >= len(r.cells) })
		again := slices.ContainsFunc(t.sample[i+1:], func(below row) bool { return cell(below.cells, h.test) == r.cells[h.test] })
		if found == nil && topmost && !again && (timed || named && len(r.cells) > 2) {
			found = h
		}
	}
	if found != nil {
		t.skipThrough(found.line)
	}
	return found
}

// guessHeader skips a title, and then a first row of unknown words above a column that holds digits throughout.
func (t *table) guessHeader() *header {
	t.skipTitle()
	if len(t.sample) < 2 {
		return nil
	}
	h, below := newHeader(t.sample[0]), t.sample[1:]
	if slices.ContainsFunc(h.cells, hasDigit) ||
		slices.ContainsFunc(below, func(r row) bool { return cell(r.cells, h.test) == h.cells[h.test] }) {
		return nil
	}
	for i := range h.cells {
		if !slices.ContainsFunc(below, func(r row) bool { return !hasDigit(cell(r.cells, i)) }) {
			t.skipThrough(h.line)
			return h
		}
	}
	return nil
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
