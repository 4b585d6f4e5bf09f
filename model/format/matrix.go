package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"frontload/model"
)

// parseMark reads a cell of a matrix.
func parseMark(text []byte) (covered, ok bool) {
	switch string(text) {
	case "", "0":
		return false, true
	case "1", "x":
		return true, true
	}
	switch strings.ToLower(string(text)) {
	case "0.0", "0,0", "0.00", "0,00", "-", "–", "false", "no", "n":
		return false, true
	case "1.0", "1,0", "1.00", "1,00", "x", "✓", "✔", "true", "yes", "y":
		return true, true
	}
	return false, false
}

func isMark(text string) bool {
	_, ok := parseMark([]byte(text))
	return ok
}

// matrixHeader returns the header of a table with a column for each requirement, or nil for any other table.
// h is nil if no known headings were found.
func matrixHeader(t *table, h *header) *header {
	if h != nil {
		// A requirement may be called "line", but then its column holds only marks.
		if len(h.cells) == 2 || slices.ContainsFunc(h.columns(requirementColumn), func(i int) bool { return !everyCell(t.sample, i, isMark) }) {
			return nil
		}
		return h
	}
	top := slices.IndexFunc(t.sample, func(r row) bool { return len(r.cells) > 1 })
	if top < 0 || len(t.sample[top].cells) < 3 || isMark(t.sample[top].cells[2]) || !everyCell(t.sample[top+1:], 2, isMark) {
		return nil
	}
	h = newHeader(t.sample[top])
	h.test = 0
	return t.useHeader(h)
}

// readMatrix reads a table with a row for each test and a column for each requirement.
func readMatrix(t *table, h *header, d *draft) error {
	if h.roles[0] == requirementColumn && !everyCell(t.sample, 0, isMark) {
		return t.at(h.line).errorf("this matrix has a row for each requirement; transpose it, so that it has a row for each test")
	}
	times := newTimeCells(t, h, h.column(timeColumn), second)
	tests := slices.DeleteFunc(slices.Clone(t.sample), func(r row) bool { return isTotalLabel(cell(r.cells, h.test)) })
	var columns []int
	for i, name := range h.cells {
		// Totals and remarks are known by their heading, and told from requirements of such a name by their cells.
		if i != h.test && i != times.column && (h.roles[i] == otherColumn || everyCell(tests, i, isMark)) {
			columns = append(columns, i)
			d.Requirements = append(d.Requirements, model.Requirement{Name: name})
		}
	}
	d.listsAll = true
	sums := make([]int, len(columns))
	var covers []int32
	err := t.each(func(line int, cells [][]byte) error {
		id := string(cell(cells, h.test))
		if isTotalLabel(id) && isTotalsRow(cells, columns, sums) {
			return nil
		}
		covers = covers[:0]
		for r, i := range columns {
			if covered, ok := parseMark(cell(cells, i)); !ok {
				return fmt.Errorf("%s under %s should be 1 or x, or else 0 or empty; head times \"time\", and remarks \"note\"", quote(cells[i]), quote(h.cells[i]))
			} else if covered {
				covers = append(covers, int32(r))
				sums[r]++
			}
		}
		if err := checkWidth(cells, len(h.cells)); err != nil {
			return err
		}
		if times.addRow(id, cells, t.at(line)); times.column >= 0 && len(covers) == 0 && isTotalLabel(id) {
			return nil // its time will tell whether it is a test
		}
		return d.addTest(model.Test{ID: id, Covers: slices.Clone(covers)}, t.at(line))
	})
	if err != nil {
		return err
	}
	if n := d.dropUncovered(); n > 0 {
		d.notef("left out %s that no test covers", count(n, "requirement"))
	}
	if times.column < 0 {
		return d.checkRepeats()
	}
	timings, err := times.parse()
	if err != nil {
		return err
	}
	return d.applyTimeTable(timings, t.path)
}

// isTotalsRow reports whether the cells add up the rows above.
func isTotalsRow(cells [][]byte, columns, sums []int) bool {
	for r, i := range columns {
		if string(cell(cells, i)) != strconv.Itoa(sums[r]) {
			return false
		}
	}
	return true
}
