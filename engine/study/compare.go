package study

// A Verdict says how one thing did against another.
type Verdict string

// The verdicts. Undecided does not say that two things are equal, only that the runs do not tell them apart.
const (
	Better    Verdict = "better"
	Worse     Verdict = "worse"
	Undecided Verdict = "no detectable difference"
)

// A sample is the scores of one configuration on each suite. A deterministic one has a single score a suite.
type sample struct {
	bySuite       [][]float64
	deterministic bool
}

func (s sample) estimate() Estimate {
	e := EstimateMean(s.bySuite...)
	if s.deterministic {
		e.Margin = 0
	}
	return e
}

// A Comparison says how one sample of scores differs from another.
type Comparison struct {
	// P is the two-sided chance of so large a difference by luck. It is 1 where Exact is set.
	P float64
	// A12 is the chance that a score of the first beats one of the second, with ties counting half.
	A12 float64
	// Exact says that both are deterministic, so that there is no luck to test for.
	Exact bool
	// Difference is the first's mean less the second's.
	Difference float64
}

// compare tests two samples by rank: by Mann and Whitney's test on one suite, and van Elteren's on several.
// A deterministic result is one value and no sample, so the sign test counts the other's scores above and below it.
func compare(x, y sample) Comparison {
	c := Comparison{Exact: x.deterministic && y.deterministic, Difference: x.estimate().Mean - y.estimate().Mean}
	var wins, losses int
	blocks := make([]block, len(x.bySuite))
	for suite, xs := range x.bySuite {
		ys := y.bySuite[suite]
		p, a12 := MannWhitney(xs, ys)
		c.P = p
		c.A12 += a12 / float64(len(blocks))
		for level, scores := range [][]float64{xs, ys} {
			for _, score := range scores {
				blocks[suite].add(int32(level), score)
			}
		}
		if x.deterministic || y.deterministic {
			wins += countAbove(xs, ys)
			losses += countAbove(ys, xs)
		}
	}
	switch {
	case c.Exact:
		c.P = 1
	case x.deterministic || y.deterministic:
		c.P = SignTest(wins, losses)
	case len(blocks) > 1:
		c.P = newRankSums(2, blocks).p()
	}
	return c
}

// countAbove counts the pairs in which the value from xs is the higher.
func countAbove(xs, ys []float64) (count int) {
	for _, x := range xs {
		for _, y := range ys {
			if x > y {
				count++
			}
		}
	}
	return count
}

// Verdict names a winner only where the means and the ranks agree on it, and luck does not explain it.
func (c Comparison) Verdict() Verdict {
	switch {
	case !c.Exact && c.P >= Significance:
		return Undecided
	case c.Difference > 0 && (c.Exact || c.A12 > 0.5):
		return Better
	case c.Difference < 0 && (c.Exact || c.A12 < 0.5):
		return Worse
	}
	return Undecided
}
