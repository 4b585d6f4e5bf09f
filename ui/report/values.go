package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"frontload/engine/study/tune"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// A ValueRow is a setting with its values side by side.
type ValueRow struct {
	Name   string
	Values []Value
}

// A Value is one value of a setting, or a range of them.
type Value struct {
	// Label may be a range, such as "6..10". Where room is short only its lower end is shown.
	Label string
	// Off says that it is not to be tried.
	Off bool
	// Share is the part of the latest runs that had it.
	Share float64
}

// DomainRow returns the row for a tuner's domain. shares may be nil.
func DomainRow(d tune.Domain, shares []float64) ValueRow {
	row := ValueRow{Name: d.Setting.Name}
	for i, bin := range d.Bins {
		value := Value{Label: bin.String(), Off: bin.Banned}
		if shares != nil {
			value.Share = shares[i]
		}
		row.Values = append(row.Values, value)
	}
	return row
}

// Values draws rows of values, each with a bar for its share if Bars is set.
type Values struct {
	Rows []ValueRow
	Bars bool
	// Row and Column are where the cursor is. Row is -1 for none.
	Row, Column int
}

// A Spot is where a value was drawn.
type Spot struct{ Row, Column, X, Y, Width, Height int }

// nameWidth is the room for a setting's name.
const nameWidth = 14

// Render draws the rows in width by height cells.
func (v Values) Render(width, height int) []string {
	lines, _ := v.Layout(width, height)
	return lines
}

// Layout is like Render, and also says where each value is. It scrolls to keep the cursor in sight.
func (v Values) Layout(width, height int) (lines []string, spots []Spot) {
	const tallest = 6
	rowHeight := max(1, min(height/max(1, len(v.Rows)), tallest))
	if !v.Bars {
		rowHeight = min(rowHeight, 2)
	}
	for i := max(0, v.Row-max(1, height)+1); i < len(v.Rows) && len(lines) < height; i++ {
		name := make([]string, rowHeight)
		labelLine := 0
		if v.Bars {
			labelLine = rowHeight - 1
		}
		name[labelLine] = v.Rows[i].Name
		if i == v.Row {
			name[labelLine] = theme.Key.Paint(v.Rows[i].Name)
		}
		blocks := [][]string{theme.Block(name, nameWidth, rowHeight)}
		x := nameWidth
		for _, c := range v.cells(i, width-nameWidth, v.Bars && rowHeight == 1) {
			blocks = append(blocks, v.draw(i, c, rowHeight))
			spots = append(spots, Spot{i, c.column, x, len(lines), c.width, rowHeight})
			x += c.width
		}
		lines = append(lines, theme.Beside(blocks...)...)
	}
	return theme.Block(lines, width, height), spots
}

// A valueCell is a value's part of a row. Its width includes a cell before the label, for the cursor.
type valueCell struct {
	column, width int
	label         string
}

// cells shares out a row's room, equally if it can. It leaves out the first values if the cursor needs that.
func (v Values) cells(row, room int, inlineBars bool) (cells []valueCell) {
	values := v.Rows[row].Values
	padding := 1
	if inlineBars || !v.Bars {
		padding = 2 // a bar, or a tick, beside the cursor's cell
	}
	widest := 0
	for _, value := range values {
		widest = max(widest, theme.Width(value.Label)+padding)
	}
	abridge := widest*len(values) > room
	used := 0
	widest = 0
	for i, value := range values {
		label := value.Label
		if abridge && i+1 < len(values) {
			label, _, _ = strings.Cut(label, "..")
		}
		cells = append(cells, valueCell{i, theme.Width(label) + padding, label})
		used += cells[i].width
		widest = max(widest, cells[i].width)
	}
	// Rows of up to usualCount short values get the same width, and so line up.
	const usualCount, roomiest = 10, 16
	even := min(room/len(values), max(widest, min(room/usualCount, roomiest), 7))
	for width := 1; width <= even; width++ { // widen the narrowest first
		for i := range cells {
			if cells[i].width < width && used < room {
				cells[i].width++
				used++
			}
		}
	}
	for row == v.Row && cells[0].column < v.Column && spanTo(cells, v.Column) > room {
		cells = cells[1:]
	}
	return cells
}

// spanTo returns the width of the cells up to and including a column.
func spanTo(cells []valueCell, column int) (width int) {
	for _, c := range cells[:column-cells[0].column+1] {
		width += c.width
	}
	return width
}

func (v Values) draw(row int, c valueCell, height int) []string {
	values := v.Rows[row].Values
	value := values[c.column]
	top := slices.MaxFunc(values, func(a, b Value) int { return cmp.Compare(a.Share, b.Share) }).Share
	style := theme.Mean
	switch {
	case value.Off:
		style = theme.Faint
	case value.Share == top:
		style = theme.Best
	}
	labelStyle := style
	if v.Bars && !value.Off && value.Share < top/2 {
		labelStyle = theme.Plain
	}
	pointer := " "
	if row == v.Row && c.column == v.Column {
		pointer = theme.Key.Paint("▸")
		labelStyle = labelStyle.With(theme.Cursor)
	}
	label := labelStyle.Paint(c.label)
	if !v.Bars {
		tick := theme.Best.Paint("✓")
		if value.Off {
			tick = " "
		}
		return theme.Block([]string{pointer + tick + label}, c.width, height)
	}
	bar := chart.NewCanvas(max(1, c.width-1), max(1, height-1))
	if height == 1 {
		bar = chart.NewCanvas(1, 1)
	}
	for x := range bar.Width {
		if height > 1 && !value.Off {
			bar.Set(x, bar.Height-1, '·', theme.Faint)
		}
		bar.Bar(x, value.Share/max(top, math.SmallestNonzeroFloat64)*barFill(height), style)
	}
	if value.Off {
		bar.Set(0, bar.Height-1, '✗', theme.Red)
	}
	if height == 1 {
		return theme.Block([]string{pointer + bar.Lines()[0] + label}, c.width, 1)
	}
	lines := theme.Beside(theme.Block(nil, 1, bar.Height), bar.Lines())
	return theme.Block(append(lines, pointer+label), c.width, height)
}

// barFill is how much of its room the tallest bar takes, so that it stays clear of the row above.
func barFill(rowHeight int) float64 { return 1 - 0.25/float64(max(1, rowHeight-1)) }
