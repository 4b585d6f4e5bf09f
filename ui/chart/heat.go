package chart

import (
	"math"
	"slices"
	"strings"

	"frontload/model/format"
	"frontload/ui/theme"
)

// A HeatMap shows a score for each pair of values of two settings. The higher the score, the more solid its cell.
// It is ours because ntcharts' has one cell a point, and is blank without colour.
type HeatMap struct {
	Rows, Columns []string
	// Scores has a row for each of Rows. NaN leaves a cell empty.
	Scores [][]float64
	// Score writes one.
	Score func(float64) string
}

// shades are the fills of cells, from the lowest scores to the highest.
var shades = []struct {
	sign  string
	style theme.Style
}{
	{"·", theme.Faint}, {"░", theme.Cyan}, {"▒", theme.Cyan}, {"▓", theme.Green}, {"█", theme.Green},
}

func (h HeatMap) known() []float64 { return slices.DeleteFunc(slices.Concat(h.Scores...), math.IsNaN) }

// axis is logarithmic in the loss, so that the good cells differ in shade too. It reports false if there is no score.
func (h HeatMap) axis() (Axis, bool) {
	scores := h.known()
	if len(scores) == 0 {
		return Axis{}, false
	}
	return LossAxis(1-slices.Max(scores), 1-slices.Min(scores)), true
}

// Height returns the lines that Render needs to give each row of cells some lines.
func (h HeatMap) Height(lines int) int { return len(h.Rows)*lines + 2 }

// Render draws the map in width by height cells, with the columns' names above and a key below.
// Scores are written in the cells where there is room. Rows and columns that do not fit are left out.
func (h HeatMap) Render(width, height int) []string {
	left := 0
	for _, name := range h.Rows {
		left = min(max(left, theme.Width(name)+1), width/3)
	}
	axis, scored := h.axis()
	columns := min(len(h.Columns), (width-left)/2)
	rows := min(len(h.Rows), height-2)
	if !scored || columns < 1 || rows < 1 {
		return theme.Block(nil, width, height)
	}
	cellWidth := (width - left) / columns
	lines := []string{theme.Fit("", left) + h.heading(columns, cellWidth)}
	for row := range rows {
		cellHeight := (row+1)*(height-2)/rows - row*(height-2)/rows
		for y := range cellHeight {
			middle := y == (cellHeight-1)/2
			line := theme.Fit("", left)
			if middle {
				line = theme.Right(h.Rows[row]+" ", left)
			}
			for _, score := range h.Scores[row][:columns] {
				line += h.cell(score, axis, cellWidth, middle, (height-2)/rows > 1)
			}
			lines = append(lines, line)
		}
	}
	return theme.Block(append(lines, h.key(axis, width)), width, height)
}

// heading names the columns. Where they are narrow, a range goes by its lower end, and some names are left out.
func (h HeatMap) heading(columns, cellWidth int) (line string) {
	tooLong := slices.ContainsFunc(h.Columns, func(name string) bool { return theme.Width(name) >= cellWidth })
	for i, name := range h.Columns[:columns] {
		if tooLong {
			name, _, _ = strings.Cut(name, "..")
		}
		x := i*cellWidth + max(0, cellWidth-1-theme.Width(name))/2
		if i == 0 || x > theme.Width(line) {
			line = theme.Fit(line, x) + name
		}
	}
	return line
}

// cell draws one line of a cell, and the gap after it.
func (h HeatMap) cell(score float64, axis Axis, width int, middle, tall bool) string {
	if math.IsNaN(score) {
		return theme.Fit("", width)
	}
	shade := shades[min(int(clamp(axis.Place(1-score))*float64(len(shades))), len(shades)-1)]
	fill := func(cells int) string { return shade.style.Paint(strings.Repeat(shade.sign, cells)) }
	text := strings.TrimPrefix(h.Score(score), "0")
	spare := width - 1 - len(text)
	if !middle || spare < 0 || spare < 4 && !tall {
		return fill(width-1) + " "
	}
	if shade.style == theme.Green { // a dark gap would break up a solid cell
		text = shade.style.With(theme.Cursor).Paint(text)
	}
	return fill(spare/2) + text + fill(spare-spare/2) + " "
}

func (h HeatMap) key(axis Axis, width int) string {
	var ramp string
	for _, shade := range shades {
		ramp += shade.style.Paint(strings.Repeat(shade.sign, 2))
	}
	lowest := slices.Min(h.known())
	key := theme.Faint.Paint(h.Score(lowest)) + " " + ramp + " " + theme.Faint.Paint(h.Score(1-axis.To))
	return theme.Right(key+" ", width)
}

func (h HeatMap) sketch(s *sheet) {
	axis, _ := h.axis()
	grid := Grid{Rows: h.Rows, Columns: h.Columns}
	for _, scores := range h.Scores {
		cells := make([]Cell, len(scores))
		for i, score := range scores {
			if !math.IsNaN(score) {
				cells[i] = Cell{Text: h.Score(score), Style: theme.Green, Shade: 0.05 + 0.95*clamp(axis.Place(1-score))}
			}
		}
		grid.Cells = append(grid.Cells, cells)
	}
	grid.sketch(s)
}

func (h HeatMap) records(slide Slide) [][]string {
	rows := [][]string{{format.TextCell(slide.Y), format.TextCell(slide.X), "score"}}
	for y, scores := range h.Scores {
		for x, score := range scores {
			rows = append(rows, []string{format.TextCell(h.Rows[y]), format.TextCell(h.Columns[x]), number(score)})
		}
	}
	return rows
}
