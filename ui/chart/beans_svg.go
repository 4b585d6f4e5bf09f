package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"frontload/ui/theme"
)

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
