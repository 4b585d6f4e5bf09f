package chart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/NimbleMarkets/ntcharts/canvas/graph"

	"frontload/ui/theme"
)

// A Plot is a line chart. Series and levels are named at its right edge, beside where
// they end, so it reads without colour.
type Plot struct {
	X, Y Axis
	// Bands lie under everything else. Later series are drawn over earlier ones.
	Bands  []Band
	Series []Series
	// Levels are horizontal lines, and Rules vertical ones.
	Levels, Rules []Mark
	// Marks are events along the X axis.
	Marks []Mark
}

// A Series is a line through points, or the graph of a function.
type Series struct {
	Name string
	// Value, if set, follows the name where there is room.
	Value  string
	Style  theme.Style
	Points []Point
	Func   func(x float64) float64
	// Shaded fills the area under the line.
	Shaded bool
	// Sign, if set, is drawn at each point in place of the line: a scatter plot.
	Sign rune
}

// A Band is the area between two lines.
type Band struct {
	Name      string
	Style     theme.Style
	Low, High []Point
}

// A Mark is a named value on one axis.
type Mark struct {
	Name string
	// Value, if set, follows a level's name where there is room.
	Value string
	Style theme.Style
	At    float64
}

// A plotFrame is how a plot divides its room: labels to the left and below, names to the right.
type plotFrame struct {
	y                 Axis
	ticks             []tick
	left, right, rows int
	// nameWidth is the widest name, and values says whether the values fit beside them.
	nameWidth int
	values    bool
}

// tallPlot is the height from which a plot can spare a row for the line of its X axis.
const tallPlot = 13

func (p Plot) frame(width, height int) plotFrame {
	f := plotFrame{left: 1, rows: height - 1}
	if height >= tallPlot {
		f.rows--
	}
	f.y, f.ticks = p.Y.evenTicks(f.rows)
	for _, t := range f.ticks {
		f.left = max(f.left, theme.Width(t.label)+1)
	}
	withValues, valueWidth := 0, 0
	measure := func(name, value string) {
		f.right = max(f.right, theme.Width(name))
		if value != "" {
			f.nameWidth, valueWidth = max(f.nameWidth, theme.Width(name)), max(valueWidth, len(value))
			withValues = f.nameWidth + 1 + valueWidth
		}
	}
	for _, b := range p.Bands {
		measure(b.Name, "")
	}
	for _, s := range p.Series {
		measure(s.Name, s.Value)
	}
	for _, l := range p.Levels {
		measure(l.Name, l.Value)
	}
	f.values = withValues < width*2/5
	if f.values {
		f.right = max(f.right, withValues)
	}
	if f.right > 0 {
		f.right = min(f.right+1, width*2/5)
	}
	return f
}

// Render draws the plot in width by height cells.
func (p Plot) Render(width, height int) []string {
	f := p.frame(width, height)
	whole, giveBack := borrowCanvas(width-f.right, height)
	defer giveBack()
	area := whole.Window(f.left, 0, whole.Width-f.left, f.rows)
	if area.Width < 2 || f.rows < 1 {
		return theme.Block(nil, width, height)
	}
	p.Y = f.y
	if height >= tallPlot {
		graph.DrawXYAxis(whole.cells, area.at(-1, f.rows), theme.Faint.Lipgloss())
	} else {
		graph.DrawVerticalLineUp(whole.cells, area.at(-1, f.rows-1), theme.Faint.Lipgloss())
	}
	for _, t := range f.ticks {
		whole.Text(0, area.Row(t.place), theme.Right(t.label+"┤", f.left), theme.Faint)
	}
	p.X.DrawLabels(whole.Window(f.left, f.rows, area.Width, height-f.rows))
	names := p.drawData(area)
	p.drawNotes(area)
	return theme.Beside(whole.Lines(), theme.Block(f.spread(names), f.right, height))
}

// XAt returns the value under a column of the rendered plot.
func (p Plot) XAt(column, width, height int) float64 {
	f := p.frame(width, height)
	return p.X.Value(clamp(float64(column-f.left) / float64(max(1, width-f.left-f.right-1))))
}

// DrawLabels labels a horizontal axis on the last row of a canvas, with tick marks on the row above if there is one.
func (a Axis) DrawLabels(c *Canvas) {
	free, last := 0, ""
	for _, t := range a.ticks(1 + c.Width/11) {
		width := theme.Width(t.label)
		x := min(max(c.Column(t.place)-width/2, 0), c.Width-width)
		if x >= free && t.label != last {
			c.Set(c.Column(t.place), c.Height-2, '┬', theme.Faint)
			c.Text(x, c.Height-1, t.label, theme.Faint)
			free, last = x+width+1, t.label
		}
	}
}

// placed returns points as places on the axes.
func (p Plot) placed(points []Point) []Point {
	places := make([]Point, len(points))
	for i, point := range points {
		places[i] = Point{p.X.Place(point.X), p.Y.Place(point.Y)}
	}
	return places
}

// sampled returns a series' points or, if it is a function, n points of its graph.
func (p Plot) sampled(s Series, n int) []Point {
	if s.Func == nil {
		return s.Points
	}
	points := make([]Point, n)
	for i := range points {
		x := p.X.Value(float64(i) / float64(n-1))
		points[i] = Point{x, s.Func(x)}
	}
	return points
}

// drawData fills the area, and returns the names for the right edge, each placed from 0 at the top to 1.
func (p Plot) drawData(area *Canvas) (names []Mark) {
	name := func(mark Mark, places []Point) {
		for _, place := range slices.Backward(places) {
			if mark.Name != "" && !place.missing() {
				mark.At = 1 - place.Y
				names = append(names, mark)
				return
			}
		}
	}
	lines := make([][]Point, len(p.Series))
	for i, s := range p.Series {
		lines[i] = p.placed(p.sampled(s, 2*area.Width))
		if s.Shaded && len(lines[i]) > 0 {
			base := []Point{{lines[i][0].X, p.Y.Place(0)}, {lines[i][len(lines[i])-1].X, p.Y.Place(0)}}
			area.Shade(lines[i], base, s.Style.With(theme.Faint))
		}
	}
	for _, b := range p.Bands {
		area.Shade(p.placed(b.Low), p.placed(b.High), b.Style)
	}
	for _, l := range p.Levels {
		y := p.Y.Place(l.At)
		if within(y) {
			area.Text(0, area.Row(y), strings.Repeat("┄", area.Width), l.Style.With(theme.Faint))
			name(l, []Point{{1, y}})
		}
	}
	for _, r := range p.Rules {
		for y := range area.Height {
			area.Set(area.Column(p.X.Place(r.At)), y, '┊', r.Style)
		}
	}
	for i, s := range p.Series {
		if s.Sign == 0 {
			area.Line(lines[i], s.Style)
			continue
		}
		for _, place := range lines[i] {
			area.Set(area.Column(place.X), area.Row(place.Y), s.Sign, s.Style)
		}
	}
	for i, s := range slices.Backward(p.Series) {
		name(Mark{Name: s.Name, Value: s.Value, Style: s.Style}, lines[i])
	}
	for _, b := range p.Bands {
		name(Mark{Name: b.Name, Style: b.Style}, p.placed(b.Low))
	}
	return names
}

// drawNotes writes the names of the rules and marks in the area.
func (p Plot) drawNotes(area *Canvas) {
	for i, r := range p.Rules {
		x, width := area.Column(p.X.Place(r.At))+1, theme.Width(r.Name)
		if x+width > area.Width {
			x -= width + 1
		}
		area.Text(x, area.Height-1-i%area.Height, r.Name, r.Style)
	}
	// The newest mark has the first claim to room for its name.
	end := area.Width
	for _, m := range slices.Backward(p.Marks) {
		place := p.X.Place(m.At)
		x, width := area.Column(place), theme.Width(m.Name)
		switch {
		case place < 0 || x >= end:
			continue
		case x+1+width <= end:
			area.Text(x, area.Height-1, "▲"+m.Name, m.Style)
		case end == area.Width && width < x:
			x -= width
			area.Text(x, area.Height-1, m.Name+"▲", m.Style)
		default:
			area.Set(x, area.Height-1, '▲', m.Style)
		}
		end = x
	}
}

// spread gives each name a row of its own near its place.
func (f plotFrame) spread(names []Mark) []string {
	names = names[:min(len(names), f.rows+1)]
	slices.SortStableFunc(names, func(a, b Mark) int { return cmp.Compare(a.At, b.At) })
	lines, next := make([]string, max(f.rows, len(names))), 0
	for i, name := range names {
		row := min(max(cell(name.At, f.rows, 4), next), len(lines)-len(names)+i)
		text := name.Name
		if f.values && name.Value != "" {
			text = theme.Fit(text, f.nameWidth+1) + name.Value
		}
		lines[row], next = " "+name.Style.Paint(text), row+1
	}
	return lines
}
