package table

import (
	"fmt"
	"strings"

	"frontload/model/format/internal/number"
)

// describe says in one line how a table was read.
func (t *table) describe(layout string, h *header) string {
	requirements := "requirements"
	if t.hints.purpose == ForFaults {
		requirements = "faults"
	}
	var parts []string
	add := func(what string, roles ...role) {
		columns := h.with(roles...)
		if len(columns) > 0 {
			parts = append(parts, what+" "+listNames(columns))
		}
	}
	add("tests in", testRole)
	add(requirements+" in", requirementRole, listRole)
	add("hits in", hitsRole)
	times := h.with(timeRole)
	if len(times) > 0 {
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
