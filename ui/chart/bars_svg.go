package chart

import (
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"frontload/ui/theme"
)

// Bars is a figure of named horizontal bars, the first at the top. It is for slides only.
type Bars struct {
	X    Axis
	Bars []Bar
}

// A Bar runs from the start of the axis to Value. Note is written beyond its end.
type Bar struct {
	Name, Note string
	Style      theme.Style
	Value      float64
}

// mostBars is how many bars a slide can show. The CSV file has them all.
const mostBars = 30

func (b Bars) sketch(s *sheet) {
	bars, words := b.Bars[:min(len(b.Bars), mostBars)], s.Legend.TextStyle
	words.XAlign, words.YAlign = text.XLeft, text.YCenter
	var names []string
	for _, bar := range bars {
		names = append(names, bar.Name)
		s.rightMargin = max(s.rightMargin, words.Width(bar.Note)+10)
		s.width = max(s.width, 2*words.Width(bar.Name))
	}
	lanes := nameTicks(names, mostBars, true)
	s.X.Tick.Marker, s.Y.Tick.Marker = b.X.marker(), lanes
	s.height = max(s.height, vg.Length(120+20*len(bars)))
	s.Add(painter(func(c draw.Canvas) {
		half := 0.36 / float64(len(bars))
		for i, bar := range bars {
			end := Point{clamp(b.X.Place(bar.Value)), lanes[i].Value}
			if end.missing() {
				end.X = 0
			}
			fillBox(c, ink(bar.Style), Point{0, end.Y - half}, Point{end.X, end.Y + half})
			c.FillText(words, at(c, end.X, end.Y).Add(vg.Point{X: 6}), theme.Safe(bar.Note))
		}
	}))
}

// histogramBins is how many bars a histogram has in a figure.
const histogramBins = 30

func (h Histogram) sketch(s *sheet) {
	counts := h.Counts(histogramBins)
	y := Axis{To: max(1, slices.Max(counts)), Label: CountLabel}
	s.X.Tick.Marker, s.Y.Tick.Marker = h.X.marker(), y.marker()
	s.Add(painter(func(c draw.Canvas) {
		for i, count := range counts {
			left, right := (float64(i)+0.04)/histogramBins, (float64(i)+0.96)/histogramBins
			fillBox(c, ink(h.Style), Point{left, 0}, Point{right, y.Place(count)})
		}
	}))
}
