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

// isMatrix reports whether a table has a column for each requirement. h is nil if no known headings were found.
func isMatrix(t *table, h *header) bool {
	if h == nil {
		return slices.ContainsFunc(t.sample, func(r row) bool { return len(r.cells) > 2 && r.cells[0] == "" })
	}
	if len(h.cells) == 2 {
		return false
	}
	// A requirement may be called "line", but then its column holds only marks.
	for _, i := range h.columns(requirementColumn) {
		for _, r := range t.sample {
			if _, ok := parseMark([]byte(cell(r.cells, i))); !ok {
				return false
			}
		}
	}
	return true
}

// readMatrix reads a table with a row for each test and a column for each requirement.
func readMatrix(t *table, h *header, d *draft) error {
	if h == nil {
		t.skipTitle()
		h = newHeader(t.sample[0])
		t.skipThrough(h.line)
	}
	time, times := h.column(timeColumn), timeCells{}
	times.unit = headingUnit(cell(h.cells, time), second)
	var columns []int
	for i, name := range h.cells {
		if i != h.test && i != time && h.roles[i] != totalColumn {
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
				return fmt.Errorf("%s under %s should be 1 or x, or else 0 or empty", quote(cells[i]), quote(h.cells[i]))
			} else if covered {
				covers = append(covers, int32(r))
				sums[r]++
			}
		}
		if err := checkWidth(cells, len(h.cells)); err != nil {
			return err
		}
		times.add(id, string(cell(cells, time)), t.at(line))
		return d.addTest(model.Test{ID: id, Covers: slices.Clone(covers)}, t.at(line))
	})
	if err != nil {
		return err
	}
	if n := d.dropUncovered(); n > 0 {
		d.notef("left out %s that no test covers", count(n, "requirement"))
	}
	if time < 0 {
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
