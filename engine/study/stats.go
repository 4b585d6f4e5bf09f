package study

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Bandwidth is Silverman's rule of thumb for a Gaussian kernel, R's bw.nrd0.
// Unlike R's, it is 0 for values that do not vary. The values are sorted.
func Bandwidth(sorted []float64) float64 {
	if len(sorted) == 0 || sorted[0] == sorted[len(sorted)-1] {
		return 0
	}
	spread := stat.StdDev(sorted, nil)
	if middle := quantile(sorted, 0.75) - quantile(sorted, 0.25); middle > 0 {
		spread = min(spread, middle/1.34)
	}
	return 0.9 * spread * math.Pow(float64(len(sorted)), -0.2)
}

// quantile interpolates as R does by default, which is neither of gonum's ways.
func quantile(sorted []float64, p float64) float64 {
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

// MannWhitney compares two samples by rank. a12 is Vargha and Delaney's effect size: the
// chance that a value of x exceeds one of y, with ties counting half. p is two-sided, as from
// R's wilcox.test: exact for samples under 50 without ties, otherwise the normal approximation
// with corrections for ties and continuity. Where all values are equal it is 1.
func MannWhitney(x, y []float64) (p, a12 float64) {
	x, y = slices.Sorted(slices.Values(x)), slices.Sorted(slices.Values(y))
	var u, ties float64
	for i, j := 0, 0; i < len(x) || j < len(y); {
		v := slices.Min(slices.Concat(x[i:min(i+1, len(x))], y[j:min(j+1, len(y))]))
		inX, inY := leading(x[i:], v), leading(y[j:], v)
		u += float64(inX) * (float64(j) + float64(inY)/2)
		t := float64(inX + inY)
		ties += t*t*t - t
		i, j = i+inX, j+inY
	}
	pairs, n := float64(len(x))*float64(len(y)), float64(len(x)+len(y))
	low := min(u, pairs-u)
	switch {
	case low == pairs/2:
		p = 1
	case ties == 0 && len(x) < 50 && len(y) < 50:
		p = 2 * rankSumCDF(int(low), len(x), len(y))
	default:
		sigma := math.Sqrt(pairs / 12 * (n + 1 - ties/(n*(n-1))))
		p = 2 * distuv.UnitNormal.CDF((low-pairs/2+0.5)/sigma)
	}
	return min(p, 1), u / pairs
}

// leading counts the values at the start of a list that equal v.
func leading(values []float64, v float64) (n int) {
	for n < len(values) && values[n] == v {
		n++
	}
	return n
}

// rankSumCDF returns the chance that U is at most u, for samples of m and n from one distribution.
// The ways to get each U are the coefficients of the Gaussian binomial (m+n choose m).
func rankSumCDF(u, m, n int) float64 {
	chances := make([]float64, u+1)
	chances[0] = 1
	for i := 1; i <= m; i++ {
		for k := u; k >= n+i; k-- {
			chances[k] -= chances[k-n-i]
		}
		for k := i; k <= u; k++ {
			chances[k] += chances[k-i]
		}
		floats.Scale(float64(i)/float64(n+i), chances)
	}
	return floats.Sum(chances)
}

// settled rounds away the last bits of a score, in which equally good orders can differ.
func settled(score float64) float64 { return math.Round(score*1e12) / 1e12 }
