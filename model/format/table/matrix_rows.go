package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"frontload/model"
	"frontload/model/format/internal/input"
)

// readMatrixRows reads a table with a row for each test and a column for each requirement.
func (t *table) readMatrixRows(h *header, layout string) (*input.Listing, error) {
	if err := t.chooseMatrixColumns(h); err != nil {
		return nil, err
	}
	l := &input.Listing{Suite: model.Suite{Untimed: true}, Complete: true, Notes: []string{t.describe(layout, h)}}
	columns := h.with(requirementRole)
	for _, c := range columns {
		l.Requirements = append(l.Requirements, model.Requirement{Name: cmp.Or(c.heading, strconv.Itoa(c.index+1))})
	}
	var (
		tests   = idJoiner{columns: h.with(testRole)}
		times   = newTimeReader(h)
		timings []Timing
		sums    = make([]int, len(columns))
		covers  []int32
	)
	err := t.eachRow(func(line int, cells [][]byte) error {
		id := string(tests.id(cells))
		if len(tests.columns) == 0 {
			id = strconv.Itoa(len(l.Tests) + 1)
		}
		isTotals := isSummaryLabel(id) && len(l.Tests) > 0 && isTotalsRow(cells, columns, sums)
		if isTotals && (isTotalLabel(id) || len(l.Tests) > 1) || len(cells) == 1 && isProse(id) {
			noteSkipped(l, id, t.At(line))
			return nil
		}
		covers = covers[:0]
		for r, c := range columns {
			mark := cell(cells, c.index)
			if len(mark) == 0 || string(mark) == "0" { // as most cells are
				continue
			}
			covered, ok := t.parseAnswer(mark)
			if !ok {
				return fmt.Errorf("%s under %s should be 1 or x, or else 0 or empty; if that column is no requirement, %s",
					input.Quote(mark), c, t.hints.advice(c, "time", "test", "ignore"))
			}
			if covered {
				covers = append(covers, int32(r))
				sums[r]++
			}
		}
		if err := checkWidth(cells, len(h.columns)); err != nil {
			return err
		}
		if times != nil {
			timings = append(timings, times.timing(id, cells, t.At(line)))
			if len(covers) == 0 && isSummaryLabel(id) {
				return nil // its time will tell whether it is a test
			}
		}
		return l.Add(model.Test{ID: id, Covers: slices.Clone(covers)}, t.At(line))
	})
	if err != nil {
		return nil, err
	}
	dropped := l.DropUncovered()
	if dropped > 0 && t.hints.purpose != ForFaults {
		l.Notef("left out %s that no test covers", input.Count(dropped, "requirement"))
	}
	if err := l.CheckRepeats(); err != nil {
		return nil, t.explainRepeat(err, h)
	}
	if times == nil {
		dropFooter(l, false)
		return l, nil
	}
	if err := t.parseTimes(timings, times); err != nil {
		return nil, err
	}
	return l, ApplyTimes(l, timings, t.Path)
}

// explainRepeat adds to the error of a test that is listed twice, where an ignored column may tell the two apart.
func (t *table) explainRepeat(err error, h *header) error {
	ignored := h.with(ignoredRole)
	if len(ignored) == 0 {
		return err
	}
	return fmt.Errorf("%w; if %s tells them apart, %s", err, ignored[0], t.hints.advice(ignored[0], "test"))
}

// isTotalsRow reports whether the cells add up the rows above.
func isTotalsRow(cells [][]byte, columns []*column, sums []int) bool {
	for r, c := range columns {
		if string(cell(cells, c.index)) != strconv.Itoa(sums[r]) {
			return false
		}
	}
	return true
}
