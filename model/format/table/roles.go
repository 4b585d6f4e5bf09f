package table

import (
	"cmp"
	"slices"
	"time"

	"frontload/model/format/internal/number"
)

// values returns a column's cells in the sample, less empty ones and those in totals rows.
func (t *table) values(h *header, c *column) (values []string) {
	for _, r := range t.body(h) {
		text := cell(r.cells, c.index)
		if !isEmptyCell(text) {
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
	named := filter(h.with(testRole), func(c *column) bool { return !c.hinted })
	if len(named) > 0 {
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
	h.body = nil
	return nil
}

// isBlank reports whether a column has nothing in the sample, though other columns have.
func (t *table) isBlank(c *column) bool {
	return len(t.sample) > 0 && !slices.ContainsFunc(t.sample, func(r row) bool { return cell(r.cells, c.index) != "" })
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
			if c.unit == 0 && hasUnknownUnit(c.heading) {
				return t.At(h.line).Errorf("the unit in %s is not one from ns to h; convert the times, or %s",
					c, t.hints.advice(c, "s", "ms"))
			}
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
