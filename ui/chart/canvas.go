// Package chart draws charts as lines of text, for the explorer and the commands, and as SVG.
// Every chart accepts any size and any values.
package chart

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"
	"github.com/charmbracelet/bubbles/progress"
	"github.com/muesli/termenv"

	"frontload/ui/theme"
)

// A Canvas is a window on an ntcharts canvas: a grid of styled signs, each one cell wide.
// Keep users' text off it. What falls outside is dropped.
type Canvas struct {
	Width, Height int
	cells         *canvas.Model
	corner        canvas.Point
}

// NewCanvas returns a blank canvas.
func NewCanvas(width, height int) *Canvas {
	width, height = max(0, width), max(0, height)
	return &Canvas{Width: width, Height: height, cells: new(canvas.New(width, height))}
}

// spareCells holds ntcharts canvases to use again. A cell takes over 500 bytes, so a large chart would
// otherwise allocate megabytes for each frame.
var spareCells = sync.Pool{New: func() any { return new(canvas.New(0, 0)) }}

// borrowCanvas is NewCanvas for a caller who says when it has finished with it.
func borrowCanvas(width, height int) (c *Canvas, giveBack func()) {
	cells := spareCells.Get().(*canvas.Model)
	if cells.Width() < width || cells.Height() < height {
		*cells = canvas.New(max(width, cells.Width()), max(height, cells.Height()))
	}
	c = &Canvas{Width: max(0, width), Height: max(0, height), cells: cells}
	return c, func() {
		for y := range c.Height {
			cells.FillLine(y, canvas.Cell{})
		}
		spareCells.Put(cells)
	}
}

// Window returns a part of the canvas, to draw on by its own coordinates.
func (c *Canvas) Window(x, y, width, height int) *Canvas {
	return &Canvas{max(0, width), max(0, height), c.cells, c.at(x, y)}
}

func (c *Canvas) at(x, y int) canvas.Point { return c.corner.Add(canvas.Point{X: x, Y: y}) }

// Set puts a sign at a cell, counted from the top left.
func (c *Canvas) Set(x, y int, sign rune, style theme.Style) {
	if x >= 0 && x < c.Width && y >= 0 && y < c.Height {
		c.cells.SetRuneWithStyle(c.at(x, y), sign, style.Lipgloss())
	}
}

// Text writes from a cell rightwards.
func (c *Canvas) Text(x, y int, text string, style theme.Style) {
	for _, sign := range text {
		c.Set(x, y, sign, style)
		x++
	}
}

// Bar draws a bar up from the bottom of column x, to a share of the height. Any share above zero shows.
func (c *Canvas) Bar(x int, share float64, style theme.Style) {
	if share > 0 && x >= 0 && x < c.Width && c.Height > 0 {
		rows := max(clamp(share)*float64(c.Height), 1.0/8)
		graph.DrawColumnBottomToTop(c.cells, c.at(x, c.Height-1), rows, style.Lipgloss())
	}
}

// A Point is a pair of coordinates.
type Point struct{ X, Y float64 }

func (p Point) missing() bool { return math.IsNaN(p.X) || math.IsNaN(p.Y) }

// dots is a layer of braille dots, two across and four down in each cell.
type dots struct{ *graph.BrailleGrid }

func (c *Canvas) newDots() dots {
	return dots{graph.NewBrailleGrid(max(1, c.Width), max(1, c.Height), 0, 1, 0, 1)}
}

// trace visits each dot of a line through points. It clamps them, because ntcharts would draw for ever
// towards a value that is far away or not a number.
func (d dots) trace(points []Point, visit func(dot canvas.Point)) {
	var last canvas.Point
	joined := false
	for _, p := range points {
		if p.missing() {
			joined = false
			continue
		}
		dot := d.GridPoint(canvas.Float64Point{X: clamp(p.X), Y: clamp(p.Y)})
		if joined && dot != last {
			for _, between := range graph.GetLinePoints(last, dot) {
				visit(between)
			}
		}
		visit(dot)
		last, joined = dot, true
	}
}

// stamp draws the dots. A cell has one colour, so any line that is there already takes theirs,
// and shading of another colour gives way.
func (c *Canvas) stamp(d dots, style theme.Style) {
	if c.Width == 0 || c.Height == 0 {
		return
	}
	stamped := canvas.Cell{Style: style.Lipgloss()}
	for y, row := range d.BraillePatterns() {
		for x, sign := range row {
			if sign == runes.BrailleBlockOffset {
				continue
			}
			stamped.Rune = sign
			under := c.cells.Cell(c.at(x, y))
			if runes.IsBraillePattern(under.Rune) && (!under.Style.GetFaint() || sameColour(under, style)) {
				stamped.Rune = runes.CombineBraillePatterns(under.Rune, sign)
			}
			c.cells.SetCell(c.at(x, y), stamped)
		}
	}
}

// Line joins points with braille dots. Coordinates run from 0 to 1, from the bottom left of the canvas.
// Those beyond are moved to the edge, and a point that is not a number breaks the line.
func (c *Canvas) Line(points []Point, style theme.Style) {
	d := c.newDots()
	d.trace(points, d.Set)
	c.stamp(d, style)
}

// Shade fills the area between two lines, which are given as for Line.
func (c *Canvas) Shade(one, other []Point, style theme.Style) {
	d := c.newDots()
	columns := 2 * max(1, c.Width)
	tops, bottoms := slices.Repeat([]int{math.MaxInt}, columns), make([]int, columns)
	for _, points := range [][]Point{one, other} {
		d.trace(points, func(dot canvas.Point) {
			tops[dot.X], bottoms[dot.X] = min(tops[dot.X], dot.Y), max(bottoms[dot.X], dot.Y)
		})
	}
	for x, top := range tops {
		for y := top; y <= bottoms[x]; y++ {
			d.Set(canvas.Point{X: x, Y: y})
		}
	}
	c.stamp(d, style)
}

func sameColour(cell canvas.Cell, style theme.Style) bool {
	return theme.StyleOf(cell.Style).Colour == style.Colour
}

func clamp(v float64) float64 { return min(max(v, 0), 1) }

// cell returns which of n cells, each of the given number of dots, holds a coordinate from 0 to 1.
func cell(v float64, n, dots int) int {
	if math.IsNaN(v) {
		return -1
	}
	return int(math.Round(clamp(v)*float64(n*dots-1))) / dots
}

// Column returns the column in which Line draws x.
func (c *Canvas) Column(x float64) int { return cell(x, c.Width, 2) }

// Row returns the row in which Line draws y.
func (c *Canvas) Row(y float64) int { return c.Height - 1 - cell(y, c.Height, 4) }

// Lines returns the picture, painted in runs of one style. ntcharts' own View paints each cell by itself,
// which makes a frame several times as long.
func (c *Canvas) Lines() []string {
	lines := make([]string, c.Height)
	for y := range lines {
		var line strings.Builder
		var run []rune
		var style theme.Style
		for x := range c.Width {
			next, nextStyle := c.cells.Cell(c.at(x, y)), theme.Plain
			if next.Rune == runes.Null {
				next.Rune = ' '
			} else {
				nextStyle = theme.StyleOf(next.Style)
			}
			if nextStyle != style {
				line.WriteString(style.Paint(string(run)))
				run, style = run[:0], nextStyle
			}
			run = append(run, next.Rune)
		}
		lines[y] = line.String() + style.Paint(string(run))
	}
	return lines
}

// Meter draws a share, from 0 to 1, as a progress bar of width cells.
func Meter(style theme.Style, share float64, width int) string {
	bar := progress.New(progress.WithSolidFill(string(style.Colour)), progress.WithFillCharacters('━', '─'),
		progress.WithColorProfile(termenv.ANSI), progress.WithoutPercentage(), progress.WithWidth(width))
	bar.EmptyColor = "8"
	if math.IsNaN(share) {
		share = 0
	}
	return bar.ViewAs(clamp(share))
}
