package testlist

import (
	"slices"
	"strconv"
	"strings"

	"frontload/model"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// FitsGrid reports whether a suite is small enough to show which test covers which requirement.
func FitsGrid(suite *model.Suite) bool {
	return len(suite.Tests) <= 16 && len(suite.Requirements) > 0 && len(suite.Requirements) <= 30
}

// A grid has a column for each requirement, and shows which test of an order is the first to cover it.
type grid struct {
	suite *model.Suite
	first []int32
	// cell is the width of a column.
	cell int
}

func newGrid(suite *model.Suite, order model.Order, room int) *grid {
	g := &grid{suite: suite, first: make([]int32, len(suite.Requirements))}
	g.cell = min(max((room-1)/len(g.first), 1), 4)
	for _, t := range slices.Backward(order) {
		for _, r := range suite.Tests[t].Covers {
			g.first[r] = t
		}
	}
	return g
}

// GridSlide returns the grid as a figure.
func GridSlide(suite *model.Suite, order model.Order) chart.Slide {
	g, figure := newGrid(suite, order, 0), chart.Grid{Rows: suite.IDs(order)}
	for r := range g.first {
		figure.Columns = append(figure.Columns, strconv.Itoa(r+1))
	}
	for _, t := range order {
		cells := make([]chart.Cell, len(g.first))
		for _, r := range suite.Tests[t].Covers {
			cells[r] = chart.Cell{Text: "again", Style: theme.Faint, Shade: 0.25}
			if g.first[r] == t {
				cells[r] = chart.Cell{Text: "first", Style: theme.Best, Shade: 0.7}
			}
		}
		figure.Cells = append(figure.Cells, cells)
	}
	return chart.Slide{Figure: figure, Title: "What each test covers", X: suite.Noun(), Y: "test, in running order"}
}

func (g *grid) width() int { return 1 + g.cell*len(g.first) }

// heading numbers the requirements, with only the last digit where room is short.
func (g *grid) heading() string {
	var line strings.Builder
	for r := range g.first {
		number := r + 1
		if g.cell < 3 {
			number %= 10
		}
		line.WriteString(theme.Right(strconv.Itoa(number), g.cell))
	}
	return " " + line.String()
}

func (g *grid) row(test int32) string {
	var line strings.Builder
	for r, first := range g.first {
		sign := theme.Faint.Paint("·")
		switch {
		case first == test:
			sign = theme.Best.With(theme.Bold).Paint("●")
		case slices.Contains(g.suite.Tests[test].Covers, int32(r)):
			sign = "○"
		}
		line.WriteString(theme.Right(sign, g.cell))
	}
	return " " + line.String()
}
