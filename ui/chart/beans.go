package chart

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"frontload/engine/study"
	"frontload/ui/theme"
)

// A Bean is a named sample.
type Bean struct {
	Name   string
	Style  theme.Style
	Values []float64
}

// Beans is a beanplot (Kampstra 2008): each sample's Gaussian kernel density, with one bandwidth
// for all, a line at each mean, and a dashed line at the overall mean. Densities are estimated
// on the axis's scale, and each is drawn to its own peak. Drawing does not depend on the samples' size.
type Beans struct {
	axis    Axis
	shapes  []shape
	overall float64
}

// A shape is a bean in places along the axis.
type shape struct {
	Bean
	low, high, mean float64
	// widths are at even steps, and at most 1. There are none if the values do not vary.
	widths []float64
}

const (
	beanSteps   = 256
	tallestBean = 12 // rows
)

// NewBeans estimates the densities. axis is given the least and the greatest value.
func NewBeans(beans []Bean, axis func(low, high float64) Axis) *Beans {
	var all []float64
	for _, bean := range beans {
		all = append(all, bean.Values...)
	}
	if len(all) == 0 {
		return &Beans{}
	}
	b := &Beans{axis: axis(slices.Min(all), slices.Max(all))}
	b.overall = b.axis.Place(study.Mean(all))
	places := make([][]float64, len(beans))
	var bandwidths []float64
	for i, bean := range beans {
		for _, v := range bean.Values {
			places[i] = append(places[i], b.axis.Place(v))
		}
		slices.Sort(places[i])
		bandwidth := study.Bandwidth(places[i])
		if bandwidth > 0 {
			bandwidths = append(bandwidths, bandwidth)
		}
	}
	bandwidth := max(study.Mean(bandwidths), 1.0/beanSteps) // a narrower peak could fall between steps
	for i, bean := range beans {
		s := shape{Bean: bean, mean: b.axis.Place(study.Mean(bean.Values))}
		n := len(places[i])
		if n > 0 && places[i][0] < places[i][n-1] {
			s.low = clamp(places[i][0] - bandwidth)
			s.high = clamp(places[i][n-1] + bandwidth)
			s.widths = make([]float64, beanSteps+1)
			for step := range s.widths {
				s.widths[step] = study.Density(places[i], bandwidth, float64(step)/beanSteps)
			}
			floats.Scale(1/floats.Max(s.widths), s.widths)
		}
		b.shapes = append(b.shapes, s)
	}
	return b
}

// width returns the bean's greatest width within reach of a place, and whether it extends there.
func (s shape) width(place, reach float64) (float64, bool) {
	if s.widths == nil || place+reach < s.low || place-reach > s.high {
		return 0, false
	}
	from := max(0, cell(place-reach, beanSteps+1, 1))
	to := max(0, cell(place+reach, beanSteps+1, 1))
	return floats.Max(s.widths[from : to+1]), true
}

// Styled returns the same beans in other styles, without estimating them again.
func (b *Beans) Styled(style func(bean int) theme.Style) *Beans {
	styled := *b
	styled.shapes = slices.Clone(b.shapes)
	for i := range styled.shapes {
		styled.shapes[i].Style = style(i)
	}
	return &styled
}

// Height returns the lines that Render needs to give each bean some rows.
func (b *Beans) Height(rows int) int { return len(b.shapes)*rows + 1 }

// Render draws the beans one under another, in width by height cells. With one row
// each, it draws their upper halves. Those that do not fit are left out.
func (b *Beans) Render(width, height int) []string {
	shapes := b.shapes[:min(len(b.shapes), max(0, height-1))]
	left := 0
	for _, s := range shapes {
		left = min(max(left, theme.Width(s.Name)+1), width*2/5)
	}
	if len(shapes) == 0 || width-left < 2 {
		return theme.Block(nil, width, height)
	}
	rows := min((height-1)/len(shapes), tallestBean)
	var lines []string
	for i, s := range shapes {
		// Rows that do not divide evenly become gaps between the beans.
		lane := NewCanvas(width-left, (i+1)*(height-1)/len(shapes)-i*(height-1)/len(shapes))
		area := lane.Window(0, 0, lane.Width, rows)
		for y := rows; y < lane.Height; y++ {
			lane.Set(lane.Column(b.overall), y, '┆', theme.Faint)
		}
		if rows == 1 || s.widths == nil { // dots lead the eye from the name
			area.Text(0, (rows-1)/2, strings.Repeat("· ", max(0, area.Column(s.mean)/2)), theme.Faint)
		}
		s.draw(area)
		for y := range rows {
			area.Set(area.Column(b.overall), y, '┆', theme.Faint)
			area.Set(area.Column(s.mean), y, '┃', theme.Bold)
		}
		names := make([]string, rows)
		names[(rows-1)/2] = theme.Fit(s.Style.Paint(s.Name), left-1)
		lines = append(lines, theme.Beside(theme.Block(names, left, lane.Height), lane.Lines())...)
	}
	labels := NewCanvas(width-left, 1)
	b.axis.DrawLabels(labels)
	return theme.Block(append(lines, theme.Fit("", left)+labels.Lines()[0]), width, height)
}

func (s shape) draw(area *Canvas) {
	if area.Height == 1 {
		for x := range area.Width {
			if w, ok := s.width((float64(x)+0.5)/float64(area.Width), 0.5/float64(area.Width)); ok {
				area.Set(x, 0, '▁'+rune(max(0, cell(w, 7, 1))), s.Style)
			}
		}
		return
	}
	var strokes []Point
	dots := float64(2*area.Width - 1)
	gap := 1 / float64(4*area.Height-1)
	for dot := range 2 * area.Width {
		x := float64(dot) / dots
		if w, ok := s.width(x, 0.5/dots); ok {
			half := max(w*(0.5-0.6*gap), gap/4) // a dot short of the edge keeps neighbours apart
			strokes = append(strokes, Point{x, 0.5 - half}, Point{x, 0.5 + half}, Point{x, math.NaN()})
		}
	}
	area.Line(strokes, s.Style)
}
