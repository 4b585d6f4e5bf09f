package live

import "slices"

// A Point is one generation on the charts. Best, Mean and Worst are losses.
type Point struct {
	Generation        int
	Best, Mean, Worst float64
	// Diversity is NaN outside the genetic algorithm, as are Mean and Worst where there is no spread.
	Diversity float64
}

// A history keeps every stride-th generation, and doubles the stride to stay bounded.
type history struct {
	points []Point
	stride int
}

const mostPoints = 1024

func (h *history) wants(generation int) bool { return generation%max(1, h.stride) == 0 }

func (h *history) add(p Point) {
	if len(h.points) == mostPoints {
		h.stride = 2 * max(1, h.stride)
		h.points = slices.DeleteFunc(h.points, func(p Point) bool { return !h.wants(p.Generation) })
	}
	h.points = append(h.points, p)
}
