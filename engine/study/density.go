package study

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat"
)

// Bandwidth is Silverman's rule of thumb for a Gaussian kernel, R's bw.nrd0.
// Unlike R's, it is 0 for values that do not vary. The values are sorted.
func Bandwidth(sorted []float64) float64 {
	if len(sorted) == 0 || sorted[0] == sorted[len(sorted)-1] {
		return 0
	}
	spread := stat.StdDev(sorted, nil)
	interquartile := Quantile(sorted, 0.75) - Quantile(sorted, 0.25)
	if interquartile > 0 {
		spread = min(spread, interquartile/1.34)
	}
	return 0.9 * spread * math.Pow(float64(len(sorted)), -0.2)
}

// Quantile interpolates as R does by default, which is neither of gonum's ways.
func Quantile(sorted []float64, p float64) float64 {
	whole, part := math.Modf(p * float64(len(sorted)-1))
	i := int(whole)
	return sorted[i] + part*(sorted[min(i+1, len(sorted)-1)]-sorted[i])
}

// Density returns the Gaussian kernel density estimate at x. The values are sorted.
func Density(sorted []float64, bandwidth, x float64) float64 {
	const reach = 7 // bandwidths, past which a value adds under 1e-10 of its peak
	var sum float64
	for _, v := range sorted[sort.SearchFloat64s(sorted, x-reach*bandwidth):] {
		z := (v - x) / bandwidth
		if z > reach {
			break
		}
		sum += math.Exp(-z * z / 2)
	}
	return sum / (float64(len(sorted)) * bandwidth * math.Sqrt(2*math.Pi))
}
