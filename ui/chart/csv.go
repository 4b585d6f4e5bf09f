package chart

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"frontload/model/format"
)

// A tabulator is a figure that can list what it shows.
type tabulator interface {
	// records returns a header and then the rows.
	records(slide Slide) [][]string
}

// HasData reports whether WriteCSV has anything to write.
func (slide Slide) HasData() bool {
	_, ok := slide.Figure.(tabulator)
	return ok
}

// WriteCSV writes the values that the slide shows.
func (slide Slide) WriteCSV(w io.Writer) error {
	var records [][]string
	if figure, ok := slide.Figure.(tabulator); ok {
		records = figure.records(slide)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// number writes a value for a spreadsheet. One that is not finite is an empty cell.
func number(v float64) string {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return ""
	}
	return strconv.FormatFloat(v, 'g', 12, 64)
}

// cell writes a value of the axis as the screen means it.
func (a Axis) cell(v float64) string {
	if a.Losses {
		return number(1 - v)
	}
	return number(v)
}

// records gives a row to each point. A level has no X, and a rule or a mark no Y.
func (p Plot) records(slide Slide) [][]string {
	rows := [][]string{{"series", format.TextCell(cmp.Or(slide.X, "x")), format.TextCell(cmp.Or(slide.Y, "y"))}}
	add := func(name string, points ...Point) {
		for _, point := range points {
			rows = append(rows, []string{format.TextCell(name), p.X.cell(point.X), p.Y.cell(point.Y)})
		}
	}
	for i, s := range p.Series {
		add(cmp.Or(s.Name, "series "+strconv.Itoa(i+1)), p.sampled(s, functionSamples)...)
	}
	for _, b := range p.Bands {
		name := cmp.Or(b.Name, "band")
		add(name+": one edge", b.Low...)
		add(name+": other edge", b.High...)
	}
	for _, l := range p.Levels {
		add(l.Name, Point{math.NaN(), l.At})
	}
	for _, m := range slices.Concat(p.Rules, p.Marks) {
		add(m.Name, Point{m.At, math.NaN()})
	}
	return rows
}

// records gives the values themselves, so that a reader can choose other bins.
func (h Histogram) records(slide Slide) [][]string {
	rows := [][]string{{format.TextCell(cmp.Or(slide.X, "value"))}}
	for _, v := range h.Values {
		rows = append(rows, []string{h.X.cell(v)})
	}
	return rows
}

func (b Bars) records(slide Slide) [][]string {
	rows := [][]string{{format.TextCell(cmp.Or(slide.Y, "name")), format.TextCell(cmp.Or(slide.X, "value")), "note"}}
	for _, bar := range b.Bars {
		rows = append(rows, []string{format.TextCell(bar.Name), b.X.cell(bar.Value), format.TextCell(bar.Note)})
	}
	return rows
}

// records gives a row to each cell.
func (g Grid) records(slide Slide) [][]string {
	name := func(names []string, i int) string {
		if i < len(names) {
			return format.TextCell(names[i])
		}
		return strconv.Itoa(i + 1)
	}
	rows := [][]string{{format.TextCell(cmp.Or(slide.Y, "row")), format.TextCell(cmp.Or(slide.X, "column")), "text", "shade"}}
	for y, row := range g.Cells {
		for x, cell := range row {
			rows = append(rows, []string{name(g.Rows, y), name(g.Columns, x), format.TextCell(cell.Text), number(cell.Shade)})
		}
	}
	return rows
}
