package chart

import (
	"slices"

	"frontload/ui/theme"
)

// A Histogram counts values in equal stretches of an axis. Values beyond an end count at that end.
type Histogram struct {
	X      Axis
	Values []float64
	Style  theme.Style
}

// Counts returns how many values lie in each of some bins.
func (h Histogram) Counts(bins int) []float64 {
	counts := make([]float64, max(1, bins))
	for _, v := range h.Values {
		bin := int(clamp(h.X.Place(v)) * float64(len(counts)))
		counts[min(max(bin, 0), len(counts)-1)]++
	}
	return counts
}

// Render draws the histogram in width by height cells, with the tallest bar's count at the top left.
func (h Histogram) Render(width, height int) []string {
	const barWidth = 2
	left := len(theme.Count(len(h.Values))) + 1
	counts := h.Counts((width - left) / barWidth)
	tallest := slices.Max(counts)
	whole := NewCanvas(width, height)
	bars := whole.Window(left, 0, min(barWidth*len(counts), width-left), height-1)
	for x := range bars.Width {
		bars.Bar(x, counts[x/barWidth]/tallest, h.Style)
	}
	whole.Text(0, 0, theme.Right(theme.Count(int(tallest)), left-1), theme.Faint)
	h.X.DrawLabels(whole.Window(left, height-1, bars.Width, 1))
	return whole.Lines()
}
