package report

import (
	"cmp"
	"slices"

	"frontload/engine"
)

// abbreviations are the headings of some settings' columns where room is short.
var abbreviations = map[string]string{
	"algorithm": "alg", "selection": "sel", "crossover": "cross", "mutation": "mut", "mutation-rate": "rate",
	"child-density": "dens", "population": "pop", "temperature": "temp", "evaluations": "evals",
}

// configTable has a row for each of some configurations: the first column, the values of some settings,
// and then the other columns.
func configTable[T any](
	rows []T, config func(T) engine.Settings, settings []*engine.Setting, width int, first column, others ...column,
) []string {
	var values []column
	for _, s := range settings {
		c := newColumn(s.Name, 0, rows, func(row T) string { return config(row)[s.Name] })
		if slices.Max(c.cells[min(1, len(rows)):]) != "" { // some row's algorithm takes the setting
			values = append(values, c)
		}
	}
	columns := slices.Concat([]column{first}, values, others)
	if totalWidth(columns) > width {
		for _, c := range values {
			c.cells[0] = cmp.Or(abbreviations[c.cells[0]], c.cells[0])
		}
	}
	return table(columns, width)
}
