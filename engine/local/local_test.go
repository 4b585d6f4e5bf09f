package local

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

// moved makes a move the obvious way.
func moved(order model.Order, m move) model.Order {
	out := slices.Clone(order)
	switch {
	case !m.down:
		return slices.Insert(slices.Delete(out, m.j, m.j+1), m.i, order[m.j])
	case !m.up:
		return slices.Insert(slices.Delete(out, m.i, m.i+1), m.j, order[m.i])
	}
	out[m.i], out[m.j] = out[m.j], out[m.i]
	return out
}

func TestMovesScoreAsWholeOrdersDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 20)
		var pins model.Pins
		if rapid.Bool().Draw(t, "pinned") {
			pins = modeltest.Pins(t, s)
		}
		p, rand := modeltest.Repinned(t, modeltest.Problem(t, s), s, pins), engine.NewRand(rapid.Int().Draw(t, "seed"))
		c := newMetropolis(p, shuffled(p, &rand), rand)
		for range 200 {
			o, ok := c.propose()
			if !ok {
				continue
			}
			want := moved(c.order, o.move)
			c.take(o)
			if !o.repaired && !slices.Equal(c.order, want) || !modeltest.Obeys(s, pins, c.order) {
				t.Fatalf("%+v gave %v", o, c.order)
			}
			got := c.LossOf(c.area)
			if math.Abs(got-p.Loss(c.order)) > 1e-12 {
				t.Fatalf("after %+v the loss is %v, not %v", o, p.Loss(c.order), got)
			}
		}
	})
}

// climbOnce is one step of Conrad et al.'s hill climbers, scoring every neighbour in full.
func climbOnce(p *model.Problem, order model.Order, steepest, swapLast bool) model.Order {
	best := order
	for k := 1; k < len(order); k++ {
		m := move{0, k, true, true}
		if swapLast {
			m.i, m.j = k-1, len(order)-1
		}
		neighbour := moved(order, m)
		if p.Loss(neighbour) < p.Loss(best)-1e-13 {
			best = neighbour
			if !steepest {
				break
			}
		}
	}
	return best
}

func TestClimbersTakeThePapersSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := modeltest.Problem(t, modeltest.Suite(t, 15))
		ascent := rapid.SampledFrom(Ascent.Choices).Draw(t, "ascent")
		neighbours := rapid.SampledFrom(Neighbours.Choices).Draw(t, "neighbours")
		s, err := engine.Start(t.Context(), Climb, p, engine.Settings{Ascent.Name: ascent, Neighbours.Name: neighbours})
		for err == nil && s.Stop == "" {
			before := s.Progress().Loss
			want := p.Loss(climbOnce(p, s.Order(), ascent == "steepest", neighbours == "last"))
			err = s.Step(t.Context())
			got := s.Progress().Loss
			if math.Abs(got-want) > 1e-12 || s.Stop != "" && got != before {
				t.Fatalf("a step from %v gave %v, want %v", before, got, want)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

// figure3 is Figure 3 of Conrad et al. Its 24 orders score from 0.343 to 0.743.
func figure3() *model.Problem {
	return modeltest.New([]float64{4, 1, 1, 1}, []int{1, 2, 3, 4}, []int{3, 4}, []int{2}, []int{1, 5}).CE()
}

func TestDescentEndsWhereNoTestCanMoveToABetterPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 12)
		pins := modeltest.Pins(t, s)
		p := modeltest.Repinned(t, model.NewRisk(s.Coverage(), s.Costs(), modeltest.Weighting(t, s)), s, pins)
		d := NewDescent(p, shuffled(p, new(engine.NewRand(1))))
		d.Run(t.Context(), math.MaxInt64, math.MaxInt64)
		order := d.Order()
		if !modeltest.Obeys(s, pins, order) {
			t.Fatalf("%v breaks the pins", order)
		}
		for j := range order {
			for i := range j {
				for _, up := range []bool{false, true} {
					other := moved(order, move{i, j, up, !up})
					if modeltest.Obeys(s, pins, other) && p.Loss(other) < p.Loss(order)-1e-12 {
						t.Fatalf("%v beats %v", other, order)
					}
				}
			}
		}
	})
}

func TestRandomSamplesEveryOrderAlike(t *testing.T) {
	p := figure3()
	var mean float64
	for order := range model.Permutations(4) {
		mean += p.Loss(order) / 24
	}
	s, err := engine.Solve(t.Context(), Random, p, engine.Settings{engine.Generations.Name: "20000"})
	if err != nil {
		t.Fatal(err)
	}
	got := s.Progress()
	if got.Evaluations != 20000 || math.Abs(got.Mean-mean)+math.Abs(1-got.Loss-0.743)+math.Abs(1-got.Worst-0.343) > 0.003 {
		t.Errorf("got %+v; the true mean is %v", got, mean)
	}
}

func TestToleranceIsTheMetropolisRule(t *testing.T) {
	const draws, temperature, rise = 100_000, 2, 3.0
	rand, passed := engine.NewRand(1), 0.0
	for range draws {
		if rise <= tolerance(&rand, temperature) {
			passed++
		}
	}
	want := math.Exp(-rise / temperature)
	if math.Abs(passed/draws-want) > 0.01 {
		t.Errorf("%v passed, want %v", passed/draws, want)
	}
}

func TestAnnealingALargeSuiteIsNeverBehindGreedy(t *testing.T) {
	suite := modeltest.Unstructured(2100)
	for _, p := range []*model.Problem{suite.CE(), model.NewRisk(suite.Coverage(), suite.Costs(), model.Weighting{})} {
		for start, behind := range map[string]bool{"auto": false, "random": true} {
			settings := engine.Settings{Start.Name: start, engine.Evaluations.Name: "1000"}
			s, err := engine.Solve(t.Context(), Anneal, p, settings)
			if err != nil || engine.Better(p.Loss(greedy.ByRatio(p))*(1+1e-9), s.Progress().Loss) != behind {
				t.Errorf("from a start of %s: loss %v, error %v", start, s.Progress().Loss, err)
			}
		}
	}
}

func TestAnnealingCoolsFullyWithinItsEvaluations(t *testing.T) {
	s, err := engine.Solve(t.Context(), Anneal, figure3(), engine.Settings{engine.Evaluations.Name: "1000"})
	if err != nil {
		t.Fatal(err)
	}
	temperature := s.Algorithm.(*annealer).temperature
	if s.Stop != engine.StopEvaluations || s.Progress().Evaluations != 1000 || temperature > frozen {
		t.Errorf("stopped as %q after %d, at temperature %v", s.Stop, s.Progress().Evaluations, temperature)
	}
}

func TestAnnealingCoolsAndHeatsAgain(t *testing.T) {
	p := figure3()
	s, err := engine.Solve(t.Context(), Anneal, p, nil)
	if err != nil {
		t.Fatal(err)
	}
	gauges := s.Algorithm.(engine.Gauger).Gauges
	got := gauges()
	if s.Stop != engine.StopConverged || math.Abs(1-s.Progress().Loss-0.743) > 0.001 || got[0].Fill != 0 || got[1].Fill != 0 {
		t.Fatalf("stopped as %q with %+v and %v", s.Stop, s.Progress(), got)
	}
	if err := s.Change(t.Context(), Anneal, p, engine.Settings{Temperature.Name: "10"}); err != nil {
		t.Fatal(err)
	}
	if err := s.Step(t.Context()); err != nil || s.Stop != "" || gauges()[1].Fill < 0.5 {
		t.Errorf("after heating: %v, stop %q, %v", err, s.Stop, gauges())
	}
}
