package modeltest

import (
	"math"
	"slices"

	"pgregory.net/rapid"

	"frontload/model"
)

// Weighting draws weights for a suite: none, small whole numbers, or real numbers of very different sizes.
func Weighting(t *rapid.T, s *model.Suite) (w model.Weighting) {
	weight := rapid.SampledFrom([]float64{0, 1, 1, 2, 10})
	switch rapid.IntRange(0, 3).Draw(t, "kind of weights") {
	case 0:
		return w
	case 1, 2:
		weight = rapid.OneOf(weight, rapid.Float64Range(0.001, 5), rapid.Just(1234.5))
	}
	n := len(s.Tests)
	w.Requirements = rapid.SliceOfN(weight, len(s.Requirements), len(s.Requirements)).Draw(t, "weights")
	if rapid.Bool().Draw(t, "own") {
		w.Own = rapid.SliceOfN(weight, n, n).Draw(t, "own weights")
	}
	for range rapid.IntRange(0, 2).Draw(t, "extras") {
		tests := rapid.SliceOfN(rapid.Int32Range(0, int32(n-1)), 0, 4).Draw(t, "extra's tests")
		w.Extra = append(w.Extra, model.ExtraRequirement{Tests: tests, Weight: weight.Draw(t, "extra's weight")})
	}
	return w
}

// Problem draws a problem without pins, under CE, APC or risk, with or without weights.
func Problem(t *rapid.T, s *model.Suite) *model.Problem {
	w := Weighting(t, s)
	switch rapid.SampledFrom([]string{"risk", "risk", "ce", "ce", "apc"}).Draw(t, "metric") {
	case "risk":
		return model.NewRisk(s.Coverage(), s.Costs(), w)
	case "apc":
		return model.NewWeightedAPC(s.Coverage(), w)
	}
	return model.NewWeightedCE(s.Coverage(), s.Costs(), w)
}

// Risk integrates the risk cleared, as the definition is written.
func Risk(s *model.Suite, w model.Weighting, order model.Order) float64 {
	return integrate(s, w, order, func(n int) float64 { return 1 - 1/float64(n+1) })
}

// WeightedCE integrates the weight covered.
func WeightedCE(s *model.Suite, w model.Weighting, order model.Order) float64 {
	return integrate(s, w, order, func(n int) float64 { return float64(min(n, 1)) })
}

// integrate takes the share of a requirement that counts once n of its tests have run.
func integrate(s *model.Suite, w model.Weighting, order model.Order, share func(n int) float64) float64 {
	cleared := func(done model.Order) (sum float64) {
		runs := make([]int, len(s.Requirements))
		for _, t := range done {
			for _, r := range s.Tests[t].Covers {
				runs[r]++
			}
			if w.Own != nil {
				sum += w.Own[t]
			}
		}
		for r, n := range runs {
			weight := 1.0
			if w.Requirements != nil {
				weight = w.Requirements[r]
			}
			sum += weight * share(n)
		}
		for _, extra := range w.Extra {
			others := slices.DeleteFunc(slices.Clone(done), func(t int32) bool { return !slices.Contains(extra.Tests, t) })
			sum += extra.Weight * share(len(others))
		}
		return sum
	}
	if cleared(order) == 0 {
		cleared = func(done model.Order) float64 { return float64(len(done)) }
	}
	var integral, total float64
	for i, t := range order {
		seconds := s.Tests[t].Seconds
		if s.Seconds() == 0 {
			seconds = 1
		}
		integral += cleared(order[:i]) * seconds
		total += seconds
	}
	return integral / (cleared(order) * total)
}

// LeastLoss tries every order that obeys a problem's pins.
func LeastLoss(p *model.Problem) float64 {
	least := math.Inf(1)
	placer, scratch := p.Constraints.NewPlacer(), p.NewSet()
	for order := range model.Permutations(p.Tests()) {
		if placer.Obeys(order) {
			loss, _ := p.Score(scratch, order)
			least = min(least, loss)
		}
	}
	return least
}
