package proof

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine/greedy"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

// draw returns a CE or APC problem, with or without weights and pins.
func draw(t *rapid.T, most int) *model.Problem {
	s := modeltest.HardSuite(t, most)
	p := model.NewWeightedCE(s.Coverage(), s.Costs(), modeltest.Weighting(t, s))
	if rapid.IntRange(0, 3).Draw(t, "metric") == 3 {
		p = model.NewAPC(p.Coverage)
	}
	return modeltest.MaybePinned(t, p, s)
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-11*b }

// prove runs a proof to its end, and checks each floor on the way and the order at the end.
func prove(t *rapid.T, p *model.Problem, f *Proof) {
	want := modeltest.LeastLoss(p)
	for ; !f.Done(); f.Advance() {
		if f.Floor() > want {
			t.Fatalf("floor %v is above the optimum %v", f.Floor(), want)
		}
	}
	order := f.best.Best
	if !modeltest.IsPermutation(order, p.Tests()) || !p.Constraints.NewPlacer().Obeys(order) {
		t.Fatalf("%v is not an order that obeys the pins", order)
	}
	if !f.proven || !near(p.Loss(order), want) || !near(f.Floor(), want) {
		t.Fatalf("proven %v, loss %v, floor %v; want %v", f.proven, p.Loss(order), f.Floor(), want)
	}
}

// The proofs here start from a poor order and have no local search to hide their mistakes.
func poorProof(p *model.Problem) *Proof {
	return New(p, p.Constraints.Repaired(model.Identity(p.Tests())))
}

func TestProofFindsTheOptimum(t *testing.T) {
	for range 3 {
		rapid.Check(t, func(t *rapid.T) {
			p := draw(t, 11)
			prove(t, p, poorProof(p))
		})
	}
}

func TestRulesKeepTheOptimumWithoutABound(t *testing.T) {
	for range 10 {
		rapid.Check(t, func(t *rapid.T) {
			p := draw(t, 10)
			f := poorProof(p)
			f.dualAscent = nil
			f.search = newSearch(f.reducedProblem, certificate{deadline: make([]float32, len(p.Weight)), curve: envelope{{}}})
			prove(t, p, f)
		})
	}
}

func TestTimesOfAnySize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		suite := modeltest.Suite(t, 8)
		scale, spread := rapid.IntRange(-60, 60).Draw(t, "scale"), rapid.SampledFrom([]int{0, 6, 40}).Draw(t, "spread")
		for i := range suite.Tests {
			suite.Tests[i].Seconds *= math.Pow10(scale + rapid.IntRange(-spread, spread).Draw(t, "size"))
		}
		prove(t, suite.CE(), poorProof(suite.CE()))
	})
}

func TestAnyDeadlinesGiveABound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := draw(t, 8)
		c, deadline := poorProof(p).reducedProblem, make([]float32, len(p.Weight))
		for _, class := range c.pending {
			deadline[class] = float32(p.Total * rapid.Float64Range(0, 2).Draw(t, "deadline"))
		}
		r, want := newRelaxation(c, deadline), modeltest.LeastLoss(p)
		for range 200 {
			r.climb()
			if p.LossOf((c.settled+r.area)*(1-rounding)) > want {
				t.Fatalf("floor %v is above the optimum %v", p.LossOf(c.settled+r.area), want)
			}
		}
	})
}

func TestEnvelopeIsTheHighestLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all, sifted []line
		var sieve sieve
		for range rapid.IntRange(0, 40).Draw(t, "lines") {
			l := line{
				height: float64(rapid.IntRange(1, 30).Draw(t, "height")),
				slope:  float64(rapid.IntRange(3, 30).Draw(t, "slope")),
			}
			all = append(all, l)
			if sieve.admits(l) {
				sifted = append(sifted, l)
			}
		}
		const step = 0.005
		e, area := envelope{}.trace(sifted), 0.0
		for time := 10.0; time > step/2; time -= step {
			var level float64
			for _, l := range all {
				level = max(level, l.at(time-step/2))
			}
			area += level * step
			if level == 0 {
				continue
			}
			at, beyond := e.fall(level)
			if math.Abs(at-(time-step/2)) > 1e-9 || math.Abs(beyond-(area-level*step/2)) > 1e-3 {
				t.Fatalf("fall(%v) = %v, %v; want %v, %v", level, at, beyond, time-step/2, area-level*step/2)
			}
		}
	})
}

func TestFullSearchEndsWithItsGap(t *testing.T) {
	p := modeltest.Unstructured(60).CE()
	f := New(p, greedy.ByRatio(p))
	for !f.Searching() {
		f.Advance()
	}
	f.search.bytes = mostBytes - 10_000
	f.relaxation.climbs = 34_000 // close to converging
	for !f.Done() {
		f.Advance()
	}
	if f.Proven() || f.Searching() || f.Floor() >= f.best.Loss || f.Floor() < 0.8*f.best.Loss {
		t.Errorf("proven %v, with floor %v and loss %v", f.Proven(), f.Floor(), f.best.Loss)
	}
}
