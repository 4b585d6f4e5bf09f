package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"frontload/model/format"
	"frontload/ui/theme"
)

func (b *Beans) sketch(s *sheet) {
	lane := 1 / float64(len(b.shapes))
	var names plot.ConstantTicks
	for i, bean := range b.shapes {
		names = append(names, plot.Tick{Value: 1 - (float64(i)+0.5)*lane, Label: bean.Name})
	}
	s.X.Tick.Marker = b.axis.marker()
	s.Y.Tick.Marker = names
	s.height = max(s.height, vg.Length(120+24*len(names)))
	s.Add(painter(func(c draw.Canvas) {
		c.StrokeLine2(pen(theme.Plain, 0.75, 4, 4), c.X(b.overall), c.Y(0), c.X(b.overall), c.Y(1))
		for i, bean := range b.shapes {
			bean.paint(c, names[i].Value, 0.45*lane)
		}
	}))
}

// paint draws the bean round the height middle, and at most half above and below it.
func (s shape) paint(c draw.Canvas, middle, half float64) {
	var upper, lower []vg.Point
	for step := range beanSteps + 1 {
		x := float64(step) / beanSteps
		if w, ok := s.width(x, 0); ok {
			upper = append(upper, at(c, x, middle+w*half))
			lower = append(lower, at(c, x, middle-w*half))
		}
	}
	if len(upper) > 0 {
		slices.Reverse(lower)
		outline := slices.Concat(upper, lower, upper[:1])
		fill := ink(s.Style)
		fill.A = 0x80
		c.FillPolygon(fill, outline)
		c.StrokeLines(pen(s.Style, 1), outline)
	}
	if !math.IsNaN(s.mean) {
		c.StrokeLine2(pen(theme.Plain, 2.5), c.X(s.mean), c.Y(middle-half), c.X(s.mean), c.Y(middle+half))
	}
}

// records gives a row to each value of each sample.
func (b *Beans) records(slide Slide) [][]string {
	rows := [][]string{{"sample", format.TextCell(cmp.Or(slide.X, "value"))}}
	for _, bean := range b.shapes {
		for _, v := range bean.Values {
			rows = append(rows, []string{format.TextCell(bean.Name), b.axis.cell(v)})
		}
	}
	return rows
}
