package format

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// pairColumns says where a table of pairs keeps what. A column that it lacks is -1.
type pairColumns struct {
	test, hits, width int
	// parts name the requirement together, as a file and a line do.
	parts []int
}

// readPairs reads a table with a row for each test and requirement. h is nil if no known headings were found.
func readPairs(t *table, h *header, d *draft) error {
	if h == nil {
		if h = t.guessHeader(); h != nil {
			d.notef("%s was taken for a header", t.at(h.line))
		} else {
			h = newHeader(row{cells: []string{"test", "requirement"}})
		}
	}
	columns, err := findPairColumns(t, h)
	if err != nil {
		return err
	}
	var times []*timeCells
	err = d.gather(t, func(g *gatherer) rowFunc {
		visit := columns.reader(g)
		if h.column(timeColumn) < 0 {
			return visit
		}
		c := newTimeCells(t, h, h.column(timeColumn), second)
		times = append(times, c)
		var lastID, lastTime []byte
		return func(line int, cells [][]byte) error {
			id, time := cell(cells, h.test), cell(cells, c.column)
			if len(time) > 0 && (!bytes.Equal(id, lastID) || !bytes.Equal(time, lastTime)) {
				c.addRow(string(id), cells, t.at(line))
				lastID, lastTime = append(lastID[:0], id...), append(lastTime[:0], time...)
			}
			return visit(line, cells)
		}
	})
	if err != nil {
		return err
	}
	if len(times) > 0 {
		return d.applyTimeColumn(times)
	}
	d.findTimeTable()
	return nil
}

func findPairColumns(t *table, h *header) (*pairColumns, error) {
	c := &pairColumns{h.test, h.column(hitsColumn), len(h.cells), h.columns(requirementColumn)}
	switch {
	case len(c.parts) > 0:
	case c.width > 2:
		return nil, t.at(h.line).errorf(`no column of requirements; head one "requirement"`)
	case h.column(timeColumn) >= 0:
		return nil, t.at(h.line).errorf("this table has times but no coverage; give it with --times")
	default:
		c.parts, c.hits = []int{1 - c.test}, -1
	}
	if len(t.sample) > 0 && t.sep == ' ' && len(t.sample[0].cells) == 1 {
		return nil, t.at(t.sample[0].line).errorf("expected a test and a requirement, with a tab, comma or semicolon between")
	}
	if r := listRow(t.sample, c); r != nil {
		return nil, t.at(r.line).errorf("%s looks like a list; give each requirement a row of its own", quote(r.cells[c.parts[0]]))
	}
	return c, nil
}

// listRow returns a row whose requirement is really several, as in "r1 r2 r3", or nil. Such a table
// has one row for each test, and its cells hold numbered names in differing amounts.
func listRow(rows []row, c *pairColumns) (longest *row) {
	tests, sizes, most := map[string]bool{}, map[int]bool{}, 1
	for i, r := range rows {
		items := strings.FieldsFunc(cell(r.cells, c.parts[0]), func(r rune) bool { return strings.ContainsRune(" ,;|", r) })
		if tests[cell(r.cells, c.test)] || slices.ContainsFunc(items, func(item string) bool { return !hasDigit(item) }) {
			return nil
		}
		if tests[cell(r.cells, c.test)] = true; len(items) > 0 {
			sizes[len(items)] = true
		}
		if len(items) > most {
			longest, most = &rows[i], len(items)
		}
	}
	if len(sizes) < 2 {
		return nil
	}
	return longest
}

func (c *pairColumns) reader(g *gatherer) rowFunc {
	var joined []byte
	return func(line int, cells [][]byte) error {
		if len(cells) > c.width {
			return checkWidth(cells, c.width)
		}
		g.test(cell(cells, c.test), line)
		requirement := cell(cells, c.parts[0])
		for _, i := range c.parts[1:] {
			joined = append(append(append(joined[:0], requirement...), ':'), cell(cells, i)...)
			requirement = joined
		}
		if c.hits >= 0 {
			hits := cell(cells, c.hits)
			if covered, ok := parseMark(hits); ok && !covered {
				return nil
			} else if !ok && !isDigits(string(hits)) {
				return fmt.Errorf("%s is neither a count nor a mark such as x", quote(hits))
			}
		}
		if len(requirement) >= len(c.parts) { // more than the colons
			g.cover(requirement)
		}
		return nil
	}
}

// applyTimeColumn takes the times from a column beside the pairs, which each core read a part of.
// A test's time may be on one of its rows or on all.
func (d *draft) applyTimeColumn(parts []*timeCells) error {
	all := parts[0]
	for _, part := range parts[1:] {
		all.rows = append(all.rows, part.rows...)
	}
	slices.SortFunc(all.rows, func(a, b timing) int { return cmp.Compare(a.origin.line, b.origin.line) })
	rows, err := all.parse()
	if err != nil {
		return err
	}
	var listed []timing
	first := map[string]timing{}
	for _, row := range rows {
		if before, ok := first[row.id]; !ok {
			first[row.id], listed = row, append(listed, row)
		} else if before.seconds != row.seconds {
			return row.origin.errorf("the test %s has the time %s here but %s on line %d", quote(row.id), quote(row.text), quote(before.text), before.origin.line)
		}
	}
	return d.applyTimeTable(listed, d.path)
}

func checkWidth(cells [][]byte, width int) error {
	if len(cells) <= width {
		return nil
	}
	return fmt.Errorf("%d cells in a table of %d columns; name every column in a header, and quote a cell that holds the separator", len(cells), width)
}
