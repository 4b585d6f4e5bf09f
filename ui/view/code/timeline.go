package code

import (
	"math"
	"strings"

	"frontload/engine/plan"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/words"
)

// A timeline is the suite's running time, on a logarithmic scale, because a good order does most of its
// work in the first hundredth. In a suite with no times, each test takes one unit.
type timeline struct {
	start, total float64
	timed        bool
}

// bins is the number of equal parts of a timeline in which a histogram counts.
const bins = 240

// A histogram counts requirements by when they are first reached.
type histogram [bins]int32

func newTimeline(p *plan.Plan) timeline {
	l := timeline{start: math.Inf(1), timed: words.Timed(p.Suite)}
	for t := range int32(len(p.Suite.Tests)) {
		cost := l.cost(p, t)
		l.total += cost
		if cost > 0 {
			l.start = min(l.start, cost)
		}
	}
	// It starts a little before the quickest test can end, but spans five powers of ten at most.
	l.start = max(l.start*0.7, l.total/1e5)
	return l
}

func (l timeline) cost(p *plan.Plan, test int32) float64 {
	if l.timed {
		return p.Seconds(test)
	}
	return 1
}

func (l timeline) axis() chart.Axis {
	axis := chart.Axis{From: l.start, To: l.total, Log: true, Label: chart.SecondsLabel}
	if !l.timed {
		axis.Label = chart.CountLabel
	}
	return axis
}

func (l timeline) bin(time float64) uint8 {
	place := math.Log(max(time, l.start)/l.start) / math.Log(l.total/l.start)
	return uint8(min(bins-1, place*bins))
}

// at returns the time at a place on the timeline, from 0 to 1.
func (l timeline) at(place float64) float64 { return l.start * math.Pow(l.total/l.start, place) }

// spell writes a time in a few cells: as a length or, with no times, as a position in the order.
func (l timeline) spell(time float64) string {
	if l.timed {
		return theme.Seconds(time)
	}
	return "#" + theme.Count(int(math.Round(time)))
}

// say writes a time for a sentence.
func (l timeline) say(time float64) string {
	if l.timed {
		return theme.Seconds(time)
	}
	return theme.Figure(time) + " tests"
}

// style colours a time: green in the first hundredth of the run, cyan in the first tenth, and yellow after that.
func (l timeline) style(time float64) theme.Style {
	switch {
	case time <= l.total/100:
		return theme.Green
	case time <= l.total/10:
		return theme.Cyan
	}
	return theme.Yellow
}

// sparkline draws a histogram in one row of width cells. ntcharts' sparkline has one style, and no blank for zero.
func (l timeline) sparkline(h *histogram, width int) string {
	heights := []rune("▁▂▃▄▅▆")
	counts := make([]float64, width)
	tallest := 0.0
	for bin, count := range h {
		column := bin * width / bins
		counts[column] += float64(count)
		tallest = max(tallest, counts[column])
	}
	var line strings.Builder
	for column, count := range counts {
		if count == 0 {
			line.WriteString(" ")
			continue
		}
		height := heights[int(count/tallest*float64(len(heights)-1))]
		line.WriteString(l.style(l.at((float64(column) + 0.5) / float64(width))).Paint(string(height)))
	}
	return line.String()
}

// ruler labels the timeline in one row of width cells.
func (l timeline) ruler(width int) string {
	canvas := chart.NewCanvas(width, 1)
	l.axis().DrawLabels(canvas)
	return canvas.Lines()[0]
}

// curve returns the share of a histogram's requirements that has been reached by each time.
func (l timeline) curve(h *histogram) []chart.Point {
	var total, reached float64
	for _, count := range h {
		total += float64(count)
	}
	if total == 0 {
		return nil
	}
	points := make([]chart.Point, bins)
	for bin, count := range h {
		reached += float64(count)
		points[bin] = chart.Point{X: l.at(float64(bin) / (bins - 1)), Y: reached / total}
	}
	return points
}
