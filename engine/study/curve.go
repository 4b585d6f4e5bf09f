package study

import (
	"math"
	"slices"
	"sort"

	"frontload/engine"
)

// A Point is the best loss found within some number of evaluations.
type Point struct{ Evaluations, Loss float64 }

// A Curve is the history of a search's best loss.
type Curve []Point

// note adds a new best to the curve, which keeps at most two points for each 2% more evaluations.
func (c *Curve) note(p *engine.Progress) {
	points := *c
	n := len(points)
	point := Point{max(1, float64(p.Evaluations)), p.Loss}
	switch {
	case p.Best == nil || n > 0 && p.Loss >= points[n-1].Loss:
	case n > 1 && point.Evaluations < 1.02*points[n-2].Evaluations:
		points[n-1] = point
	default:
		*c = append(*c, point)
	}
}

// at returns the best loss within some evaluations, which are no fewer than those of the first point.
func (c Curve) at(evaluations float64) float64 {
	after := sort.Search(len(c), func(i int) bool { return c[i].Evaluations > evaluations })
	return c[after-1].Loss
}

// meanCurve averages some curves at evaluations that grow by a constant factor, from
// the point at which every run has an order to the end of the longest.
func meanCurve(curves []Curve) (mean Curve) {
	var from, to float64
	for _, c := range curves {
		from = max(from, c[0].Evaluations)
		to = max(to, c[len(c)-1].Evaluations)
	}
	for x := from; ; x = min(x*1.1, to) {
		var sum float64
		for _, c := range curves {
			sum += c.at(x)
		}
		mean = append(mean, Point{x, sum / float64(len(curves))})
		if x == to {
			return mean
		}
	}
}

// runLengths returns how many evaluations each curve took to reach a score, in rising order.
// It is +Inf for one that never did.
func runLengths(curves []Curve, score float64) (lengths []float64) {
	for _, c := range curves {
		length := math.Inf(1)
		reached := slices.IndexFunc(c, func(p Point) bool { return settled(1-p.Loss) >= settled(score) })
		if reached >= 0 {
			length = c[reached].Evaluations
		}
		lengths = append(lengths, length)
	}
	slices.Sort(lengths)
	return lengths
}
