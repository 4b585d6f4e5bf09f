package live

import (
	"math"
	"slices"

	"frontload/engine"
)

// A Point is one generation on the charts. Its scores are losses, and what an algorithm does not have is NaN.
type Point struct {
	Generation  int
	Evaluations int64
	// Best is the best so far, and GenerationBest the best of this generation alone.
	Best, GenerationBest float64
	Mean                 float64
	// The middle half of the generation lies between the quartiles.
	LowerQuartile, UpperQuartile float64
	// Diversity is about 1 for random orders, and 0 when all are alike.
	Diversity float64
	Gauges    []engine.Gauge

	// changes counts those made before the point.
	changes int
}

func (p Point) moment() moment { return moment{p.Generation, p.changes} }

// emptyPoint returns a point at generation 0 with no scores.
func emptyPoint() Point {
	nan := math.NaN()
	return Point{
		Best: nan, GenerationBest: nan, Mean: nan, LowerQuartile: nan, UpperQuartile: nan, Diversity: nan,
	}
}

// measure returns the point at which a search stands.
func measure(search *engine.Search, changes int) Point {
	progress, p := search.Progress(), emptyPoint()
	p.Generation, p.Evaluations, p.changes = search.Generation, progress.Evaluations, changes
	if progress.Best != nil {
		p.Best = progress.Loss
	}
	if progress.Spread {
		p.Mean = progress.Mean
	}
	if summarizer, ok := search.Algorithm.(engine.Summarizer); ok {
		summary := summarizer.Summary()
		p.GenerationBest, p.Diversity = summary.Best, summary.Diversity
		p.LowerQuartile, p.UpperQuartile = summary.LowerQuartile, summary.UpperQuartile
	}
	if gauger, ok := search.Algorithm.(engine.Gauger); ok {
		p.Gauges = gauger.Gauges()
	}
	return p
}

// A history keeps the points of every stride-th generation, and doubles the stride to stay bounded.
// It never overwrites a point, so that snapshots and other branches may share them.
type history struct {
	points []Point
	stride int
	// end is the latest point that was noted, on the stride or not.
	end *Point
}

const mostPoints = 1024

func (h *history) onStride(generation int) bool { return generation%max(1, h.stride) == 0 }

// lacks reports whether the moment comes after every point that the history holds.
func (h *history) lacks(m moment) bool {
	return len(h.points) == 0 || m.after(h.points[len(h.points)-1].moment())
}

func (h *history) add(p Point) {
	if len(h.points) >= mostPoints {
		h.thin()
	}
	h.points = append(h.points, p)
}

// thin makes room. Each change adds a point, so a generation may have many, of which the first is kept.
func (h *history) thin() {
	h.points = slices.CompactFunc(slices.Clone(h.points), func(p, q Point) bool { return p.Generation == q.Generation })
	if len(h.points) > mostPoints/2 {
		h.stride = 2 * max(1, h.stride)
		h.points = slices.DeleteFunc(h.points, func(p Point) bool { return !h.onStride(p.Generation) })
	}
}

// noteEnd remembers a point if it is the latest so far.
func (h *history) noteEnd(p Point) {
	if h.end == nil || p.moment().after(h.end.moment()) {
		h.end = &p
	}
}

// firstAfter returns the index of the first point after a moment.
func (h *history) firstAfter(m moment) int {
	i := slices.IndexFunc(h.points, func(p Point) bool { return p.moment().after(m) })
	if i < 0 {
		return len(h.points)
	}
	return i
}

// cut forgets what comes after a moment.
func (h *history) cut(m moment) {
	h.points, h.end = slices.Clip(h.points[:h.firstAfter(m)]), nil
	if len(h.points) < mostPoints/4 {
		h.stride = max(1, m.generation/mostPoints)
	}
}

// split returns the points up to and including now, and those that a rewind has left after it.
func (h *history) split(now Point) (past, future []Point) {
	next := h.firstAfter(now.moment())
	past, future = slices.Clip(h.points[:next]), slices.Clip(h.points[next:])
	if len(past) == 0 || now.moment().after(past[len(past)-1].moment()) {
		past = append(past, now)
	}
	if h.end != nil && h.end.moment().after(now.moment()) && h.lacks(h.end.moment()) {
		future = append(future, *h.end)
	}
	return past, future
}
