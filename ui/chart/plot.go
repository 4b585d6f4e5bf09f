package chart

import (
	"cmp"
	"slices"
	"strings"

	"frontload/ui/theme"
)

// A Plot is a line chart. Series and levels are named at its right edge, beside where
// they end, so it reads without colour.
type Plot struct {
	X, Y Axis
	// Later series are drawn over earlier ones.
	Series []Series
	// Levels are horizontal lines, and Rules vertical ones.
	Levels, Rules []Mark
	// Marks are events along the X axis.
	Marks []Mark
}

// A Series is a line through points, or the graph of a function.
type Series struct {
	Name   string
	Style  theme.Style
	Points []Point
	Func   func(x float64) float64
}

// A Mark is a named value on one axis.
type Mark struct {
	Name  string
	Style theme.Style
	At    float64
}

// Render draws the plot in width by height cells.
func (p Plot) Render(width, height int) []string {
	rows := height - 1
	ticks, left, right := p.margins(width, rows)
	area := NewCanvas(width-left-right, rows)
	if area.Width < 2 || rows < 1 {
		return theme.Block(nil, width, height)
	}
	names := p.draw(area)
	axis := theme.Block(slices.Repeat([]string{theme.Faint.Paint(theme.Right("│", left))}, rows), left, rows)
	for _, t := range ticks {
		axis[area.Row(t.place)] = theme.Faint.Paint(theme.Right(t.label+"┤", left))
	}
	lines := theme.Beside(axis, area.Lines(), theme.Block(spread(names, rows), right, rows))
	return append(lines, theme.Fit(strings.Repeat(" ", left)+p.footer(area), width))
}

// XAt returns the value under a column of the rendered plot.
func (p Plot) XAt(column, width, height int) float64 {
	_, left, right := p.margins(width, height-1)
	return p.X.Value(clamp((float64(column-left) + 0.5) / float64(max(1, width-left-right))))
}

func (p Plot) margins(width, rows int) (ticks []tick, left, right int) {
	ticks = p.Y.ticks(min(rows, 2+rows/4), true)
	for _, t := range ticks {
		left = max(left, theme.Width(t.label)+1)
	}
	for _, s := range p.Series {
		right = max(right, theme.Width(s.Name))
	}
	for _, l := range p.Levels {
		right = max(right, theme.Width(l.Name))
	}
	if right > 0 {
		right = min(right+1, width/3)
	}
	return ticks, max(left, 1), right
}

// draw fills the area, and returns the names for the right edge with the rows they belong on.
func (p Plot) draw(area *Canvas) (names []Mark) {
	for _, l := range p.Levels {
		if y := p.Y.Place(l.At); y > -0.001 && y < 1.001 {
			area.Text(0, area.Row(y), strings.Repeat("┄", area.Width), l.Style)
			names = append(names, Mark{l.Name, l.Style, 1 - y})
		}
	}
	for _, r := range p.Rules {
		for y := range area.Height {
			area.Set(area.Column(p.X.Place(r.At)), y, '┊', r.Style)
		}
	}
	for _, s := range p.Series {
		var points []Point
		for _, point := range s.Points {
			points = append(points, Point{p.X.Place(point.X), p.Y.Place(point.Y)})
		}
		for dot := 0; s.Func != nil && dot < 2*area.Width; dot++ {
			x := float64(dot) / float64(2*area.Width-1)
			points = append(points, Point{x, p.Y.Place(s.Func(p.X.Value(x)))})
		}
		if area.Line(points, s.Style); len(points) > 0 && s.Name != "" {
			names = append(names, Mark{s.Name, s.Style, 1 - points[len(points)-1].Y})
		}
	}
	for i, r := range p.Rules {
		x, name := area.Column(p.X.Place(r.At)), theme.Width(r.Name)
		if x++; x+name > area.Width {
			x -= name + 1
		}
		area.Text(x, area.Height-1-i%area.Height, r.Name, r.Style)
	}
	// The newest mark has the first claim to room for its name.
	end := area.Width
	for _, m := range slices.Backward(p.Marks) {
		if place := p.X.Place(m.At); place >= 0 && area.Column(place) < end {
			x := area.Column(place)
			switch name := theme.Width(m.Name); {
			case x+1+name <= end:
				area.Text(x, area.Height-1, "▲"+m.Name, m.Style)
			case end == area.Width && name < x:
				x -= name
				area.Text(x, area.Height-1, m.Name+"▲", m.Style)
			default:
				area.Set(x, area.Height-1, '▲', m.Style)
			}
			end = x
		}
	}
	return names
}

// spread gives each name, placed from 0 at the top to 1, a row of its own near its place.
func spread(names []Mark, rows int) []string {
	slices.SortStableFunc(names, func(a, b Mark) int { return cmp.Compare(a.At, b.At) })
	names = names[:min(len(names), rows)]
	lines, next := make([]string, rows), 0
	for i, name := range names {
		row := min(max(cell(name.At, rows, 4), next), rows-len(names)+i)
		lines[row], next = " "+name.Style.Paint(name.Name), row+1
	}
	return lines
}

func (p Plot) footer(area *Canvas) string {
	line, free, last := NewCanvas(area.Width, 1), 0, ""
	for _, t := range p.X.ticks(1+area.Width/11, true) {
		width := theme.Width(t.label)
		if x := min(max(area.Column(t.place)-width/2, 0), area.Width-width); x >= free && t.label != last {
			line.Text(x, 0, t.label, theme.Faint)
			free, last = x+width+1, t.label
		}
	}
	return line.Lines()[0]
}
