package exact

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestExactEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		suite, pins := modeltest.Suite(rt, 7), model.Pins{}
		if rapid.Bool().Draw(rt, "pinned") {
			pins = modeltest.Pins(rt, suite)
		}
		p := modeltest.Pinned(rt, suite, pins)
		s, err := engine.Solve(t.Context(), Method, p, nil)
		if err != nil {
			rt.Fatal(err)
		}
		order, got := s.Order(), s.Progress()
		if want := modeltest.BestLoss(suite, pins); s.Stop != engine.StopOptimal || !near(p.Loss(order), want) {
			rt.Fatalf("stopped as %q with loss %v, want %v", s.Stop, p.Loss(order), want)
		}
		if !modeltest.Obeys(suite, pins, order) {
			rt.Fatalf("%v breaks the pins", order)
		}
		if want := modeltest.BestLoss(suite, model.Pins{}); !got.Bounded || !near(got.Floor, want) || pins.Len() == 0 && got.Floor != got.Loss {
			rt.Fatalf("floor %v with loss %v, want %v", got.Floor, got.Loss, want)
		}
	})
}

func TestEveryStepTellsTheTruth(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		p := draw(rt, 10)
		free, pinned, ratio := leastLoss(p.Pinned(nil)), leastLoss(p), p.Loss(greedy.ByRatio(p))
		s := start(rt, p, Budget{0, rapid.Int64Range(0, 3e6).Draw(rt, "work")})
		s.slice = 50_000
		for {
			if !s.Bounded || engine.Better(free, s.Floor) || s.Loss > ratio || s.Loss != p.Loss(s.Best) {
				rt.Fatalf("floor %v, loss %v; the optimum without pins is %v, and ratio has %v", s.Floor, s.Loss, free, ratio)
			}
			if s.Stop == engine.StopOptimal && !near(s.Loss, pinned) {
				rt.Fatalf("%v is called optimal, but %v is", s.Loss, pinned)
			}
			for _, g := range s.Gauges() {
				if !(g.Fill >= 0 && g.Fill <= 1) {
					rt.Fatalf("gauge %+v", g)
				}
			}
			if s.Stop != "" {
				return
			}
			if err := s.Step(t.Context()); err != nil {
				rt.Fatal(err)
			}
		}
	})
}

func start(t rapid.TB, p *model.Problem, budget Budget) *solver {
	a, err := NewSolver(context.Background(), p, nil, budget)
	if err != nil {
		t.Fatal(err)
	}
	return a.(*solver)
}

func finish(t *testing.T, s *solver) {
	t.Helper()
	for s.Stop == "" {
		if err := s.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
}

// hard returns a problem with no structure, which takes long to prove.
func hard(tests int) *model.Problem {
	rand := engine.NewRand(1)
	seconds, covers := make([]float64, tests), make([][]int, tests)
	for t := range tests {
		seconds[t] = 1 + rand.Float64()
		for r := range 2 * tests {
			if rand.IntN(tests) < 8 {
				covers[t] = append(covers[t], r)
			}
		}
	}
	return modeltest.New(seconds, covers...).CE()
}

// fuse is a context that is cancelled once it has been looked at some number of times.
type fuse struct {
	context.Context
	looks int
}

func (f *fuse) Err() error {
	if f.looks--; f.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestCoresAndInterruptionsChangeNothing(t *testing.T) {
	p, budget := hard(150), Budget{30e6, 30e6}
	a, b := start(t, p, budget), start(t, p, budget)
	for looks := 0; a.Stop == ""; looks += 23 {
		if err := a.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
		for b.Step(&fuse{engine.Serial(t.Context()), looks}) != nil {
			looks += 7
		}
		if !slices.Equal(a.Best, b.Best) || a.Floor != b.Floor || a.Evaluations != b.Evaluations || a.Stop != b.Stop {
			t.Fatalf("runs differ: %+v and %+v", a.Progress, b.Progress)
		}
	}
	if a.Stop != engine.StopWork {
		t.Errorf("stopped as %q, want %q", a.Stop, engine.StopWork)
	}
}

func TestFullSearchEndsWithItsGap(t *testing.T) {
	s := start(t, hard(60), Budget{1e6, 1 << 60})
	for s.pinned.search == nil {
		s.pinned.advance()
	}
	s.pinned.search.bytes = mostBytes - 10_000
	s.pinned.relaxation.climbs = 34_000 // close to converging
	finish(t, s)
	if s.Stop != engine.StopWork || s.pinned.search != nil || s.Floor >= s.Loss || s.Floor < 0.8*s.Loss {
		t.Errorf("stopped as %q with floor %v and loss %v", s.Stop, s.Floor, s.Loss)
	}
}

func TestAdoptWakesASpentSearch(t *testing.T) {
	p := hard(150)
	good, s := start(t, p, Budget{Improve: 20e6}), start(t, p, Budget{Prove: 1})
	finish(t, good)
	finish(t, s)
	search := &engine.Search{Method: Method, Problem: p, Algorithm: s}
	search.Adopt(good.Best)
	if _, loss := s.improver.Best(); search.Stop != "" || loss != good.Loss || s.pinned.best.Loss != good.Loss {
		t.Errorf("stop %q, and losses %v and %v, want %v", search.Stop, loss, s.pinned.best.Loss, good.Loss)
	}
}

func TestTimeLimitReplacesTheBudget(t *testing.T) {
	s, err := NewSolver(t.Context(), hard(150), engine.Settings{}.With(engine.TimeLimit, "1h0m0s"), Budget{1, 1})
	if err != nil {
		t.Fatal(err)
	}
	first := *s.Report()
	for range 8 {
		if err := s.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if got := s.Report(); got.Stop != "" || got.Loss >= first.Loss || got.Floor <= first.Floor {
		t.Errorf("stop %q; loss went from %v to %v, and floor from %v to %v", got.Stop, first.Loss, got.Loss, first.Floor, got.Floor)
	}
}
