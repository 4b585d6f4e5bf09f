package study

import (
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A block is scores that differ only in the level of one factor, and by chance.
type block struct {
	levels []int32
	scores []float64
}

func (b *block) add(level int32, score float64) {
	b.levels = append(b.levels, level)
	b.scores = append(b.scores, score)
}

// varies reports whether the block has more than one level.
func (b *block) varies() bool {
	for _, level := range b.levels {
		if level != b.levels[0] {
			return true
		}
	}
	return false
}

// rankSums compares the levels of a factor by their ranks within blocks. It is the Cochran-Mantel-Haenszel test on
// ranks: with one block it is the Kruskal-Wallis test, with one score for each level in each block it is Friedman's,
// and with two levels it is van Elteren's.
type rankSums struct {
	// excess holds each level's sum of ranks, less what chance would give. Ranks are scaled to lie between 0 and 1.
	excess []float64
	// covariance is that of excess, if the levels make no difference.
	covariance *mat.SymDense
}

func newRankSums(levels int, blocks []block) rankSums {
	r := rankSums{excess: make([]float64, levels), covariance: mat.NewSymDense(levels, nil)}
	counts := make([]float64, levels)
	for _, b := range blocks {
		if !b.varies() {
			continue
		}
		clear(counts)
		n := float64(len(b.scores))
		ranks, _ := midranks(b.scores)
		var variance float64
		for i, level := range b.levels {
			deviation := ranks[i]/(n+1) - 0.5
			r.excess[level] += deviation
			variance += deviation * deviation / (n - 1)
			counts[level]++
		}
		r.covariance.SymRankOne(r.covariance, -variance/n, mat.NewVecDense(levels, counts))
		for level, count := range counts {
			r.covariance.SetSym(level, level, r.covariance.At(level, level)+variance*count)
		}
	}
	return r
}

// p returns the chance that the levels' ranks would differ so much if the levels made no difference.
func (r rankSums) p() float64 {
	const negligible = 1e-9
	var eigen mat.EigenSym
	if !eigen.Factorize(r.covariance, true) {
		return 1
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	excess := mat.NewVecDense(len(r.excess), r.excess)
	var chiSquared, freedom float64
	for i, variance := range eigen.Values(nil) {
		if variance > negligible*max(1, r.covariance.Trace()) {
			along := mat.Dot(vectors.ColView(i), excess)
			chiSquared += along * along / variance
			freedom++
		}
	}
	if freedom == 0 {
		return 1
	}
	return distuv.ChiSquared{K: freedom}.Survival(chiSquared)
}

// pairSums returns the rank sums of two levels alone, which it numbers 0 and 1.
func pairSums(blocks []block, first, second int) rankSums {
	pairs := make([]block, len(blocks))
	for i, b := range blocks {
		for k, level := range b.levels {
			switch int(level) {
			case first:
				pairs[i].add(0, b.scores[k])
			case second:
				pairs[i].add(1, b.scores[k])
			}
		}
	}
	return newRankSums(2, pairs)
}
