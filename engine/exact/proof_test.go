package exact

import (
	"math"
	"math/bits"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

// draw returns a problem under either kind of metric, with pins half of the time. Half of
// the suites are sparse, as those have long heads, many ties and much for the rules to get wrong.
func draw(t *rapid.T, most int) *model.Problem {
	suite := modeltest.Suite(t, most)
	if rapid.Bool().Draw(t, "sparse") {
		rand := engine.NewRand(rapid.Int().Draw(t, "seed"))
		seconds, covers := make([]float64, most), make([][]int, most)
		requirements, times := 4+rand.IntN(3*most), []int{2, 4, 1000}[rand.IntN(3)]
		for i := range most {
			seconds[i] = float64(1+rand.IntN(times)) * float64(min(1, rand.IntN(20)))
			for r := range requirements {
				if r == i || rand.IntN(requirements) < 3 {
					covers[i] = append(covers[i], r)
				}
			}
		}
		suite = modeltest.New(seconds, covers...)
	}
	var pins model.Pins
	if rapid.Bool().Draw(t, "pinned") {
		if pins = modeltest.Pins(t, suite); rapid.Bool().Draw(t, "no positions") {
			pins.At = nil
		}
	}
	p := modeltest.Pinned(t, suite, pins)
	if rapid.IntRange(0, 3).Draw(t, "metric") == 3 {
		return model.NewAPC(p.Coverage).Pinned(p.Layout)
	}
	return p
}

// leastLoss tries every set of tests as a prefix.
func leastLoss(p *model.Problem) float64 {
	n := p.Tests()
	area, set := make([]float64, 1<<n), p.NewSet()
	for placed := len(area) - 2; placed >= 0; placed-- {
		left, allowed := p.Requirements, ^placed
		clear(set)
		for t := range int32(n) {
			if placed>>t&1 == 1 {
				left -= int(p.Add(set, t))
			}
			if at, fixed := p.Layout.Position(t); fixed && at != bits.OnesCount(uint(placed)) {
				allowed &^= 1 << t
			}
		}
		for _, pair := range p.Layout.Pairs() {
			if placed>>pair[0]&1 == 0 {
				allowed &^= 1 << pair[1]
			}
		}
		area[placed] = math.Inf(1)
		for t := range n {
			if allowed>>t&1 == 1 {
				area[placed] = min(area[placed], float64(left)*p.Cost[t]+area[placed|1<<t])
			}
		}
	}
	return p.LossOf(area[0])
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-11*b }

// prove runs a proof to its end, and checks each floor on the way and the order at the end.
func prove(t *rapid.T, p *model.Problem, f *proof) {
	want := leastLoss(p)
	for ; !f.done(); f.advance() {
		if f.floor() > want {
			t.Fatalf("floor %v is above the optimum %v", f.floor(), want)
		}
	}
	order := f.best.Best
	if !modeltest.IsPermutation(order, p.Tests()) || !p.Layout.NewPlacer().Obeys(order) {
		t.Fatalf("%v is not an order that obeys the pins", order)
	}
	if !f.proven || !near(p.Loss(order), want) || !near(f.floor(), want) {
		t.Fatalf("proven %v, loss %v, floor %v; want %v", f.proven, p.Loss(order), f.floor(), want)
	}
}

// The proofs here start from a poor order and have no local search to hide their mistakes.
func poorProof(p *model.Problem) *proof {
	return newProof(p, p.Layout.Repaired(model.Identity(p.Tests())))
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
			f.pricer, f.search = nil, newSearch(f.core, certificate{deadline: make([]float32, len(p.Weights)), curve: envelope{{}}})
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
		c, deadline := poorProof(p).core, make([]float32, len(p.Weights))
		for _, class := range c.slow {
			deadline[class] = float32(p.Total * rapid.Float64Range(0, 2).Draw(t, "deadline"))
		}
		r, want := newRelaxation(c, deadline), leastLoss(p)
		for range 200 {
			if r.climb(); p.LossOf((c.settled+r.area)*(1-rounding)) > want {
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
			l := line{height: float64(rapid.IntRange(1, 30).Draw(t, "height")), slope: float64(rapid.IntRange(3, 30).Draw(t, "slope"))}
			if all = append(all, l); sieve.admits(l) {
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
			if area += level * step; level == 0 {
				continue
			}
			if at, beyond := e.fall(level); math.Abs(at-(time-step/2)) > 1e-9 || math.Abs(beyond-(area-level*step/2)) > 1e-3 {
				t.Fatalf("fall(%v) = %v, %v; want %v, %v", level, at, beyond, time-step/2, area-level*step/2)
			}
		}
	})
}
