package testlist

import (
	"slices"
	"strconv"
	"strings"

	"frontload/model"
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
