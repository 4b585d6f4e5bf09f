package study

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Significance is the p below which a difference counts as detected, after Holm's correction. One report makes
// several kinds of claim. At 0.01 for each, luck alone names a winner in well under one report in twenty.
const Significance = 0.01

// settled rounds away the last bits of a score, in which equally good orders can differ.
func settled(score float64) float64 { return math.Round(score*1e12) / 1e12 }

// Mean returns the mean of some values, or NaN if there are none.
func Mean(values []float64) float64 { return stat.Mean(values, nil) }

// An Estimate is a mean with its 95% confidence interval, which runs from Mean - Margin to Mean + Margin.
type Estimate struct {
	Mean float64
	// Margin is NaN where there are too few runs to tell.
	Margin float64
}

// EstimateMean estimates the mean of the means of some samples, such as one from each suite. The interval is
// Student's, with the degrees of freedom of Welch and Satterthwaite. The mean is NaN if a sample is empty.
func EstimateMean(samples ...[]float64) Estimate {
	var sum, variance, weightedSquares float64
	for _, sample := range samples {
		sum += Mean(sample)
		n := float64(len(sample))
		v := math.NaN()
		if n > 1 {
			v = stat.Variance(sample, nil) / n
		}
		variance += v
		weightedSquares += v * v / (n - 1)
	}
	count := float64(len(samples))
	e := Estimate{Mean: settled(sum / count), Margin: settled(math.Sqrt(variance))}
	if e.Margin > 0 {
		student := distuv.StudentsT{Sigma: 1, Nu: variance * variance / weightedSquares}
		e.Margin = student.Quantile(0.975) * math.Sqrt(variance) / count
	}
	return e
}

// Holm corrects p-values for being tested together, as R's p.adjust does: the chance that any true null hypothesis
// gets a corrected p below some level is at most that level.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	corrected := make([]float64, len(p))
	var highest float64
	for rank, i := range order {
		highest = max(highest, p[i]*float64(len(p)-rank))
		corrected[i] = min(highest, 1)
	}
	return corrected
}

// holmPairs tests every pair among n things, and returns the corrected p of each with one of them. That one is
// chosen for having done best, so all the pairs count in the correction, and not only its own.
func holmPairs(n, chosen int, test func(i, j int) float64) []float64 {
	var p []float64
	pairWith := make([]int, n)
	for i := range n {
		for j := range i {
			switch chosen {
			case i:
				pairWith[j] = len(p)
			case j:
				pairWith[i] = len(p)
			}
			p = append(p, test(i, j))
		}
	}
	p = Holm(p)
	corrected := slices.Repeat([]float64{1}, n)
	for i := range n {
		if i != chosen {
			corrected[i] = p[pairWith[i]]
		}
	}
	return corrected
}

// MannWhitney compares two samples by rank. a12 is Vargha and Delaney's effect size: the
// chance that a value of x exceeds one of y, with ties counting half. p is two-sided, as from
// R's wilcox.test: exact for samples under 50 without ties, otherwise the normal approximation
// with corrections for ties and continuity. Where all values are equal it is 1.
func MannWhitney(x, y []float64) (p, a12 float64) {
	ranks, ties := midranks(slices.Concat(x, y))
	m, n := float64(len(x)), float64(len(y))
	u := floats.Sum(ranks[:len(x)]) - m*(m+1)/2
	pairs := m * n
	low := min(u, pairs-u)
	switch {
	case low == pairs/2:
		p = 1
	case ties == 0 && m < 50 && n < 50:
		p = 2 * rankSumCDF(int(low), len(x), len(y))
	default:
		sigma := math.Sqrt(pairs / 12 * (m + n + 1 - ties/((m+n)*(m+n-1))))
		p = 2 * distuv.UnitNormal.CDF((low-pairs/2+0.5)/sigma)
	}
	return min(p, 1), u / pairs
}

// midranks returns the rank of each value, from 1 for the lowest. Equal values share the mean of their ranks.
// ties is the sum of t³ - t over the groups of t equal values.
func midranks(values []float64) (ranks []float64, ties float64) {
	sorted := slices.Clone(values)
	origin := make([]int, len(values))
	floats.Argsort(sorted, origin)
	ranks = make([]float64, len(values))
	for from := 0; from < len(sorted); {
		to := from + 1
		for to < len(sorted) && sorted[to] == sorted[from] {
			to++
		}
		for _, i := range origin[from:to] {
			ranks[i] = float64(from+1+to) / 2
		}
		t := float64(to - from)
		ties += t*t*t - t
		from = to
	}
	return ranks, ties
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

// SignTest returns the two-sided p of getting so many wins and losses from tosses of a fair coin.
func SignTest(wins, losses int) float64 {
	if wins == losses {
		return 1
	}
	coin := distuv.Binomial{N: float64(wins + losses), P: 0.5}
	return min(1, 2*coin.CDF(float64(min(wins, losses))))
}
