package report

import (
	"slices"

	"frontload/ui/theme"
)

// A column of a table is a heading and then its cells.
type column struct {
	cells []string
	// spare says how readily it is left out where room is short. At 0 it never is, and at 1 only if the names
	// in the first column would otherwise be cut too short.
	spare int
}

// newColumn has a cell for each of some rows.
func newColumn[T any](heading string, spare int, rows []T, cell func(T) string) column {
	c := column{[]string{heading}, spare}
	for _, row := range rows {
		c.cells = append(c.cells, cell(row))
	}
	return c
}

func (c column) width() (widest int) {
	for _, cell := range c.cells {
		widest = max(widest, theme.Width(cell))
	}
	return widest
}

// columnGap is the space before each column but the first.
const columnGap = 2

func totalWidth(columns []column) int {
	total := -columnGap
	for _, c := range columns {
		total += columnGap + c.width()
	}
	return total
}

// table lays out columns in about width cells: the first to the left, the others to the right.
func table(columns []column, width int) []string {
	const shortestName = 16
	nameRoom := func() int { return width - totalWidth(columns) + columns[0].width() }
	for nameRoom() < columns[0].width() {
		spare := slices.MaxFunc(columns, func(a, b column) int { return a.spare - b.spare }).spare
		if spare == 0 || spare == 1 && nameRoom() >= shortestName {
			break
		}
		i := slices.IndexFunc(columns, func(c column) bool { return c.spare == spare })
		columns = slices.Delete(columns, i, i+1)
	}
	lines := make([]string, len(columns[0].cells))
	for i, c := range columns {
		cells := c.width()
		if i == 0 {
			cells = min(cells, max(nameRoom(), shortestName))
		}
		for row, cell := range c.cells {
			if row == 0 {
				cell = theme.Faint.Paint(cell)
			}
			if i == 0 {
				lines[row] = theme.Fit(cell, cells)
			} else {
				lines[row] += theme.Right(cell, columnGap+cells)
			}
		}
	}
	return lines
}
