// Package chart draws charts as lines of text, for the explorer and the commands.
// Every chart accepts any size and any values.
package chart

import (
	"math"
	"strings"

	"github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"frontload/ui/theme"
)

// A Canvas is a grid of styled signs, each one cell wide. Keep users' text off it.
// What falls outside is dropped.
type Canvas struct {
	Width, Height int
	signs         []rune
	styles        []theme.Style
}

// NewCanvas returns a blank canvas.
func NewCanvas(width, height int) *Canvas {
	width, height = max(0, width), max(0, height)
	return &Canvas{width, height, make([]rune, width*height), make([]theme.Style, width*height)}
}

// Set puts a sign at a cell, counted from the top left.
func (c *Canvas) Set(x, y int, sign rune, style theme.Style) {
	if x >= 0 && x < c.Width && y >= 0 && y < c.Height {
		c.signs[y*c.Width+x], c.styles[y*c.Width+x] = sign, style
	}
}

// Text writes from a cell rightwards.
func (c *Canvas) Text(x, y int, text string, style theme.Style) {
	for _, sign := range text {
		c.Set(x, y, sign, style)
		x++
	}
}

// A Point is a pair of coordinates.
type Point struct{ X, Y float64 }

// Line joins points with braille dots. Coordinates run from 0 to 1, from the bottom left
// of the canvas; those beyond are moved to the edge, and a point that is not a number breaks the line.
func (c *Canvas) Line(points []Point, style theme.Style) {
	if len(c.signs) == 0 {
		return
	}
	grid := graph.NewBrailleGrid(c.Width, c.Height, 0, 1, 0, 1)
	var last canvas.Point
	joined := false
	for _, p := range points {
		if math.IsNaN(p.X) || math.IsNaN(p.Y) {
			joined = false
			continue
		}
		dot := grid.GridPoint(canvas.Float64Point{X: clamp(p.X), Y: clamp(p.Y)})
		if joined && dot != last {
			for _, between := range graph.GetLinePoints(last, dot) {
				grid.Set(between)
			}
		}
		grid.Set(dot)
		last, joined = dot, true
	}
	for y, row := range grid.BraillePatterns() {
		for x, sign := range row {
			if sign == runes.BrailleBlockOffset {
				continue
			}
			if under := c.signs[y*c.Width+x]; runes.IsBraillePattern(under) && c.styles[y*c.Width+x] == style {
				sign = runes.CombineBraillePatterns(under, sign)
			}
			c.Set(x, y, sign, style)
		}
	}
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

// Lines returns the picture, painted in runs of one style.
func (c *Canvas) Lines() []string {
	lines := make([]string, c.Height)
	for y := range lines {
		var line strings.Builder
		signs, styles := c.signs[y*c.Width:][:c.Width], c.styles[y*c.Width:][:c.Width]
		for from, x := 0, 0; x < c.Width; x++ {
			if signs[x] == 0 {
				signs[x] = ' '
			}
			if x+1 == c.Width || styles[x+1] != styles[from] {
				line.WriteString(styles[from].Paint(string(signs[from : x+1])))
				from = x + 1
			}
		}
		lines[y] = line.String()
	}
	return lines
}
