package tune

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"frontload/engine/study"
)

// A costScale turns one suite's scores into costs, on which the model works: lower is better, and they have a mean
// of 0 and a deviation of 1 on every suite. It is close to linear among the good runs, whose mean is what the tuner
// is after, and compresses the bad ones, which can lose a hundred times more.
type costScale struct {
	best, worst float64
	// unit is how far the median run falls short of the best.
	unit            float64
	mean, deviation float64
}

func newCostScale(scores []float64) costScale {
	const tiny = 1e-12
	sorted := slices.Sorted(slices.Values(scores))
	c := costScale{best: sorted[len(sorted)-1], worst: sorted[0], deviation: 1}
	c.unit = c.best - study.Quantile(sorted, 0.5)
	if c.unit < tiny { // most runs are as good as the best
		c.unit = max(c.best-stat.Mean(sorted, nil), tiny)
	}
	costs := make([]float64, len(scores))
	for i, score := range scores {
		costs[i] = c.cost(score)
	}
	mean, deviation := stat.PopMeanStdDev(costs, nil)
	c.mean = mean
	c.deviation = max(deviation, 0.01)
	return c
}

func (c costScale) cost(score float64) float64 {
	shortfall := (c.best - score) / c.unit
	return (shortfall/(1+shortfall) - c.mean) / c.deviation
}

// score is the inverse of cost, within the scores that were seen.
func (c costScale) score(cost float64) float64 {
	compressed := min(max(cost*c.deviation+c.mean, 0), 1-1e-9)
	return max(c.best-c.unit*compressed/(1-compressed), c.worst)
}
