package chart

import (
	"image/color"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"frontload/ui/theme"
)

// A Grid is a figure of rows of cells, such as tests against requirements, or parents over their child.
// It is for slides only.
type Grid struct {
	// Rows names each row of Cells, from the top. Columns may be empty.
	Rows, Columns []string
	Cells         [][]Cell
}

// A Cell is filled with its style's colour, as strongly as Shade says, from 0 to 1.
type Cell struct {
	// Text is shown if that of every cell fits.
	Text  string
	Style theme.Style
	Shade float64
}

func (g Grid) sketch(s *sheet) {
	columns := max(1, len(g.Columns))
	for _, row := range g.Cells {
		columns = max(columns, len(row))
	}
	s.X.Tick.Marker, s.Y.Tick.Marker = nameTicks(g.Columns, 20, false), nameTicks(g.Rows, 16, true)
	s.X.Width, s.X.Tick.Length = 0, 0
	s.Y.Width, s.Y.Tick.Length = 0, 0
	words := s.Legend.TextStyle
	words.XAlign, words.YAlign = text.XCenter, text.YCenter
	width, height := 1/float64(columns), 1/float64(len(g.Cells))
	s.Add(painter(func(c draw.Canvas) {
		words := g.fitted(words, at(c, 0.9*width, 0.9*height).Sub(c.Min))
		for y, row := range g.Cells {
			for x, cell := range row {
				middle := Point{(float64(x) + 0.5) * width, 1 - (float64(y)+0.5)*height}
				cell.paint(c, words, middle, Point{0.47 * width, 0.47 * height})
			}
		}
	}))
}

// leastFontSize is the smallest text that is worth writing on a slide.
const leastFontSize = 7

// fitted returns the style, made as small as it takes for every cell's text to fit in room.
func (g Grid) fitted(words text.Style, room vg.Point) text.Style {
	scale := min(1, room.Y/words.Height("0"))
	for _, row := range g.Cells {
		for _, cell := range row {
			scale = min(scale, room.X/words.Width(theme.Safe(cell.Text)+" "))
		}
	}
	words.Font.Size *= scale
	return words
}

// paint draws the cell within reach of its middle.
func (cell Cell) paint(c draw.Canvas, words text.Style, middle, reach Point) {
	from, to := Point{middle.X - reach.X, middle.Y - reach.Y}, Point{middle.X + reach.X, middle.Y + reach.Y}
	if cell.Shade > 0 {
		fill := ink(cell.Style)
		fill.A = uint8(0xff * clamp(cell.Shade))
		fillBox(c, fill, from, to)
	}
	if cell.Text != "" && words.Font.Size >= leastFontSize {
		if cell.Shade > 0.7 {
			words.Color = color.White
		}
		c.FillText(words, at(c, middle.X, middle.Y), theme.Safe(cell.Text))
	}
}
