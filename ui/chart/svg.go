package chart

import (
	"cmp"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"frontload/engine/study"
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
		theme.Green: 0x009e73, theme.Key: 0x0072b2, theme.Yellow: 0xe69f00, theme.Magenta: 0xcc79a7, theme.Cyan: 0x56b4e9, theme.Red: 0xd55e00,
	}[style]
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
	for _, t := range a.ticks(7, true) {
		marks = append(marks, plot.Tick{Value: t.place, Label: t.label})
	}
	return marks
}

func (b *Beans) sketch(s *sheet) {
	lane := 1 / float64(len(b.shapes))
	var names plot.ConstantTicks
	for i, bean := range b.shapes {
		names = append(names, plot.Tick{Value: 1 - (float64(i)+0.5)*lane, Label: bean.name})
	}
	s.X.Tick.Marker, s.Y.Tick.Marker, s.height = b.axis.marker(), names, max(s.height, vg.Length(120+24*len(names)))
	s.Add(painter(func(c draw.Canvas) {
		c.StrokeLine2(pen(theme.Plain, 0.75, 4, 4), c.X(b.overall), c.Y(0), c.X(b.overall), c.Y(1))
		for i, bean := range b.shapes {
			middle, half := names[i].Value, 0.45*lane
			var upper, lower []vg.Point
			for step := range beanSteps + 1 {
				x := float64(step) / beanSteps
				if w, ok := bean.width(x, 0); ok {
					upper, lower = append(upper, at(c, x, middle+w*half)), append(lower, at(c, x, middle-w*half))
				}
			}
			if slices.Reverse(lower); len(upper) > 0 {
				fill, outline := ink(bean.style), slices.Concat(upper, lower, upper[:1])
				fill.A = 0x80
				c.FillPolygon(fill, outline)
				c.StrokeLines(pen(bean.style, 1), outline)
			}
			if !math.IsNaN(bean.mean) {
				c.StrokeLine2(pen(theme.Plain, 2.5), c.X(bean.mean), c.Y(middle-half), c.X(bean.mean), c.Y(middle+half))
			}
		}
	}))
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

// sketch draws the tree from the top down, as the paper's Figure 10 does.
func (t Tree) sketch(s *sheet) {
	type spot struct{ column, depth float64 }
	spots, leaves, deepest := map[*study.Node]spot{}, 0.0, 1.0
	var place func(n *study.Node, depth float64) float64
	place = func(n *study.Node, depth float64) float64 {
		column := leaves + 0.5
		if n.Factor == nil {
			leaves, deepest = leaves+1, max(deepest, depth)
		} else {
			column = (place(n.Left, depth+1) + place(n.Right, depth+1)) / 2
		}
		spots[n] = spot{column, depth}
		return column
	}
	place(t.Root, 0)
	s.HideAxes()
	s.width, s.height = max(s.width, vg.Length(110*leaves)), max(s.height, vg.Length(100+90*deepest))
	best, words := t.Root.Best(), s.Legend.TextStyle
	words.XAlign, words.YAlign = text.XCenter, text.YTop
	var paint func(c draw.Canvas, n *study.Node, from vg.Point)
	paint = func(c draw.Canvas, n *study.Node, from vg.Point) {
		here, style, label := at(c, spots[n].column/leaves, 1-spots[n].depth/deepest), theme.Plain, theme.Wrap(n.Rule, 16)
		if n.Best() == best {
			style = theme.Best
		}
		if words.Color = ink(style); n != t.Root {
			top := here.Y + words.Height(strings.Join(label, "\n")) + 6
			c.StrokeLines(pen(style, 1.25), []vg.Point{from, {X: here.X, Y: from.Y}, {X: here.X, Y: top + 2}})
			c.FillText(words, vg.Point{X: here.X, Y: top}, strings.Join(label, "\n"))
		}
		if n.Factor == nil {
			c.FillText(words, here, t.Score(n.Mean)+"\n"+theme.Plural(n.Runs, "run"))
			return
		}
		fork := vg.Point{X: here.X, Y: here.Y - 10}
		c.StrokeLines(pen(style, 1.25), []vg.Point{here, fork})
		paint(c, n.Left, fork)
		paint(c, n.Right, fork)
	}
	s.Add(painter(func(c draw.Canvas) { paint(draw.Crop(c, 0, 0, 30, 0), t.Root, vg.Point{}) }))
}
