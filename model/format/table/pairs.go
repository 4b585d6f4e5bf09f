package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"frontload/model/format/internal/input"
)

// readPairs reads a table with a row for each test and requirement.
func (t *table) readPairs(h *header) (*input.Listing, error) {
	if err := t.choosePairColumns(h); err != nil {
		return nil, err
	}
	var readers []*pairReader
	l, err := t.gather(func(g *gatherer) rowFunc {
		r := t.newPairReader(h, g)
		readers = append(readers, r)
		if len(h.columns) == 2 && len(r.requirements) == 1 && !r.isList {
			return r.readPlainRow
		}
		return r.readRow
	})
	if err != nil {
		return nil, err
	}
	l.Notes = append(l.Notes, t.describe("pairs", h))
	footer := dropFooter(l, h.has(timeRole))
	noteLookalikes(l)
	// changes returns what all the cores saw of one column, in the table's order.
	changes := func(c *column) (all []Timing) {
		for _, r := range readers {
			for _, w := range r.watchers {
				if w.column == c.index {
					all = append(all, w.changes...)
				}
			}
		}
		slices.SortFunc(all, func(a, b Timing) int { return cmp.Compare(a.Origin.Line, b.Origin.Line) })
		return slices.DeleteFunc(all, func(change Timing) bool { return slices.Contains(footer, change.ID) })
	}
	for _, c := range h.with(perTestRole, constantRole) {
		if err := t.checkIgnorable(c, changes(c)); err != nil {
			return nil, err
		}
	}
	times := h.with(timeRole)
	if len(times) > 0 {
		return l, t.applyTimeColumn(l, changes(times[0]), newTimeReader(h))
	}
	return l, nil
}

// noteLookalikes names two tests whose ids differ as a slip of typing would make them. Real ids may too, so they stay apart.
func noteLookalikes(l *input.Listing) {
	firstOf := make(map[string]int, len(l.Tests))
	for i, test := range l.Tests {
		key := strings.ToLower(norm.NFKC.String(strings.TrimSuffix(test.ID, ".")))
		if first, ok := firstOf[key]; ok {
			l.Notef("%s: %s and %s on line %d were read as two tests",
				l.Origins[i], input.Quote(test.ID), input.Quote(l.Tests[first].ID), l.Origins[first].Line)
			return
		}
		firstOf[key] = i
	}
}

// A pairReader reads rows of pairs on one core.
type pairReader struct {
	table              *table
	gatherer           *gatherer
	width              int
	tests              idJoiner
	requirements, hits []*column
	isList             bool
	joined             []byte
	watchers           []*watcher
}

func (t *table) newPairReader(h *header, g *gatherer) *pairReader {
	r := &pairReader{
		table:        t,
		gatherer:     g,
		width:        len(h.columns),
		tests:        idJoiner{columns: h.with(testRole)},
		requirements: append(h.with(requirementRole), h.with(listRole)...),
		hits:         h.with(hitsRole),
		isList:       h.has(listRole),
	}
	for _, c := range h.with(timeRole, perTestRole, constantRole) {
		w := &watcher{timeReader: timeReader{column: c.index, unitColumn: -1}, last: map[string]string{}}
		if c.role == timeRole {
			w.timeReader = *newTimeReader(h)
		}
		r.watchers = append(r.watchers, w)
	}
	return r
}

// readPlainRow is readRow for the usual table of two columns, which may have a billion rows.
func (r *pairReader) readPlainRow(line int, cells [][]byte) error {
	if len(cells) > 2 {
		return checkWidth(cells, 2)
	}
	requirementColumn := r.requirements[0].index
	r.gatherer.test(cell(cells, 1-requirementColumn), line)
	requirement := cell(cells, requirementColumn)
	if !isEmptyCell(requirement) {
		r.gatherer.cover(requirement)
	}
	return nil
}

func (r *pairReader) readRow(line int, cells [][]byte) error {
	if len(cells) > r.width {
		return checkWidth(cells, r.width)
	}
	id := r.tests.id(cells)
	if len(id) == 0 && r.isEmpty(cells) {
		return nil // a totals row with no label
	}
	hit, err := r.isHit(cells)
	if err != nil {
		return err
	}
	if !hit && r.table.hints.purpose == ForFaults && (isEmptyCell(id) || string(id) == "none") {
		return nil // a mutant that no test killed
	}
	r.gatherer.test(id, line)
	for _, w := range r.watchers {
		w.see(id, cells, r.table.At(line))
	}
	if hit && !r.isEmpty(cells) {
		r.cover(cells)
	}
	return nil
}

// isHit reports whether every column of hits says that a row counts.
func (r *pairReader) isHit(cells [][]byte) (bool, error) {
	for _, c := range r.hits {
		hit, ok := r.table.parseHits(cell(cells, c.index))
		if !ok {
			return false, fmt.Errorf("%s under %s is not a count, a mark such as x, or a word such as killed or survived; %s",
				input.Quote(cells[c.index]), c, r.table.hints.advice(c, "ignore"))
		}
		if !hit {
			return false, nil
		}
	}
	return true, nil
}

// isEmpty reports whether a row names no requirement.
func (r *pairReader) isEmpty(cells [][]byte) bool {
	for _, c := range r.requirements {
		if !isEmptyCell(cell(cells, c.index)) {
			return false
		}
	}
	return true
}

// cover adds a row's requirement, whose columns are joined as in file:line.
func (r *pairReader) cover(cells [][]byte) {
	last := len(r.requirements) - 1
	prefix := r.joined[:0]
	for _, c := range r.requirements[:last] {
		prefix = append(append(prefix, cell(cells, c.index)...), ':')
	}
	name := cell(cells, r.requirements[last].index)
	if !r.isList {
		r.joined = append(prefix, name...) //nolint:gocritic // prefix is the start of r.joined
		r.gatherer.cover(r.joined)
		return
	}
	for _, item := range listItems(string(name)) {
		r.gatherer.cover(append(prefix, item...))
	}
}

// listItems splits a cell such as "r1 r2", "a; b" or "[1, 2]". Spaces separate only where nothing else does.
func listItems(text string) (items []string) {
	separators := ",;|\n"
	if !strings.ContainsAny(text, separators) {
		separators = " "
	}
	for _, item := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		item = strings.Trim(item, "[]{}'\" \r")
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}
