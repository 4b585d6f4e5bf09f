package modeltest

import (
	"math"
	"math/bits"
	"math/rand/v2"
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

// LeastLoss finds the least loss under a problem's pins, by trying every set of tests as a prefix.
func LeastLoss(p *model.Problem) float64 {
	n := p.Tests()
	area := make([]float64, 1<<n) // by set of placed tests: the least area of the rest
	set := p.NewSet()
	for placed := len(area) - 2; placed >= 0; placed-- {
		allowed, elapsed := ^placed, 0.0
		clear(set)
		for t := range int32(n) {
			if placed>>t&1 == 1 {
				p.Add(set, t)
				elapsed += p.Cost[t]
			}
			at, fixed := p.Constraints.Position(t)
			if fixed && at != bits.OnesCount(uint(placed)) {
				allowed &^= 1 << t
			}
		}
		for _, pair := range p.Constraints.Pairs() {
			if placed>>pair[0]&1 == 0 {
				allowed &^= 1 << pair[1]
			}
		}
		area[placed] = math.Inf(1)
		for t := range int32(n) {
			if allowed>>t&1 == 1 {
				area[placed] = min(area[placed], p.Gain(set, t)*(elapsed+p.Cost[t])+area[placed|1<<t])
			}
		}
	}
	return p.LossOf(area[0])
}

// HardSuite is Suite half of the time. Otherwise it draws a sparse suite,
// which has a long head, many ties, and much for a proof to get wrong.
func HardSuite(t *rapid.T, most int) *model.Suite {
	if rapid.Bool().Draw(t, "dense") {
		return Suite(t, most)
	}
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	seconds, covers := make([]float64, most), make([][]int, most)
	requirements, times := 4+random.IntN(3*most), []int{2, 4, 1000}[random.IntN(3)]
	for i := range most {
		seconds[i] = float64(1+random.IntN(times)) * float64(min(1, random.IntN(20)))
		for r := range requirements {
			if r == i || random.IntN(requirements) < 3 {
				covers[i] = append(covers[i], r)
			}
		}
	}
	return New(seconds, covers...)
}

// MaybePinned returns a problem of the suite, under random pins half of the time.
func MaybePinned(t *rapid.T, p *model.Problem, s *model.Suite) *model.Problem {
	if rapid.Bool().Draw(t, "no pins") {
		return p
	}
	pins := Pins(t, s)
	if rapid.Bool().Draw(t, "no positions") {
		pins.At = nil
	}
	return Repinned(t, p, s, pins)
}

// Unstructured returns a suite of uniformly random coverage, whose best order takes long to prove.
func Unstructured(tests int) *model.Suite {
	random := rand.New(rand.NewPCG(1, 1))
	seconds, covers := make([]float64, tests), make([][]int, tests)
	for t := range tests {
		seconds[t] = 1 + random.Float64()
		for r := range 2 * tests {
			if random.IntN(tests) < 8 {
				covers[t] = append(covers[t], r)
			}
		}
	}
	return New(seconds, covers...)
}
