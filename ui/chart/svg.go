package chart

import (
	"cmp"
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"frontload/ui/theme"
)

// A Figure is a chart that can be drawn for a slide.
type Figure interface {
	// sketch fills in a sheet whose axes both run from 0 to 1.
	sketch(s *sheet)
}

// A Slide is a figure with its words.
type Slide struct {
	Figure
	Title, X, Y string
}

type sheet struct {
	*plot.Plot
	width, height vg.Length
}

// painter draws in a plot's data area.
type painter func(c draw.Canvas)

func (p painter) Plot(c draw.Canvas, _ *plot.Plot) { p(c) }

func at(c draw.Canvas, x, y float64) vg.Point { return vg.Point{X: c.X(x), Y: c.Y(y)} }

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// ink returns a colour that reads on white paper (Okabe and Ito's, for the most part).
func ink(style theme.Style) color.NRGBA {
	rgb := map[theme.Style]uint32{
		theme.Green: 0x009e73, theme.Blue: 0x0072b2, theme.Yellow: 0xe69f00,
		theme.Magenta: 0xcc79a7, theme.Cyan: 0x56b4e9, theme.Red: 0xd55e00,
	}[theme.Style{Colour: style.Colour}]
	return color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}
}

func pen(style theme.Style, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: ink(style), Width: width, Dashes: dashes}
}

// WriteSVG draws the slide.
func (slide Slide) WriteSVG(w io.Writer) error {
	const margin = 14
	s := &sheet{plot.New(), 10 * vg.Inch, 5.6 * vg.Inch}
	s.Title.Text, s.X.Label.Text, s.Y.Label.Text = theme.Safe(slide.Title), slide.X, slide.Y
	s.Title.TextStyle.Font, s.Title.Padding, s.Legend.TextStyle.Font = sans(18), margin, sans(12)
	for _, axis := range []*plot.Axis{&s.X, &s.Y} {
		axis.Min, axis.Max, axis.Label.TextStyle.Font, axis.Tick.Label.Font = 0, 1, sans(14), sans(12)
	}
	slide.sketch(s)
	svg := vgsvg.New(s.width, s.height)
	page := draw.New(svg)
	page.SetColor(color.White)
	page.Fill(page.Path())
	s.Draw(draw.Crop(page, margin, -margin, margin, -margin))
	_, err := svg.WriteTo(w)
	return err
}

func (a Axis) marker() (marks plot.ConstantTicks) {
	for _, t := range a.ticks(7) {
		marks = append(marks, plot.Tick{Value: t.place, Label: t.label})
	}
	return marks
}

// sketch draws the plot's levels and its series of points, each named at the right edge.
func (p Plot) sketch(s *sheet) {
	s.X.Tick.Marker, s.Y.Tick.Marker = p.X.marker(), p.Y.marker()
	lines := slices.Clone(p.Series)
	for _, l := range p.Levels {
		lines = append(lines, Series{Name: l.Name, Style: l.Style, Points: []Point{{p.X.From, l.At}, {p.X.To, l.At}}})
	}
	words, widest := s.Legend.TextStyle, vg.Length(0)
	for _, line := range lines {
		widest = max(widest, words.Width(line.Name)+8)
	}
	s.width += widest
	s.X.Max = 1 + float64(widest/(s.width-widest-90))
	end := func(line Series) float64 { return clamp(p.Y.Place(line.Points[len(line.Points)-1].Y)) }
	s.Add(painter(func(c draw.Canvas) {
		c.Max.X = c.X(1 / s.X.Max)
		for i, line := range lines {
			var points []vg.Point
			for _, point := range line.Points {
				points = append(points, at(c, clamp(p.X.Place(point.X)), clamp(p.Y.Place(point.Y))))
			}
			if i < len(p.Series) {
				c.StrokeLines(pen(line.Style, 2), points)
			} else {
				c.StrokeLines(pen(line.Style, 1, 5, 4), points)
			}
		}
		slices.SortStableFunc(lines, func(a, b Series) int { return cmp.Compare(end(b), end(a)) })
		const leading = 14
		y := c.Max.Y + leading
		for i, line := range lines {
			y = min(y-leading, max(c.Y(end(line)), c.Min.Y+vg.Length(leading*(len(lines)-i)-leading/2)))
			words.Color, words.XAlign, words.YAlign = ink(line.Style), text.XLeft, text.YCenter
			c.FillText(words, vg.Point{X: c.Max.X + 6, Y: y}, line.Name)
		}
	}))
}
