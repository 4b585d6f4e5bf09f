package auto

import (
	"context"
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

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*b }

func TestEveryStepTellsTheTruth(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	rapid.Check(t, func(rt *rapid.T) {
		suite := modeltest.HardSuite(rt, 10)
		p := modeltest.MaybePinned(rt, modeltest.Problem(rt, suite), suite)
		pinned, ratio := modeltest.LeastLoss(p), p.Loss(greedy.ByRatio(p))
		work := rapid.Int64Range(1, 3e6).Draw(rt, "work")
		var algorithm engine.Algorithm
		if p.Risk {
			risk := NewRiskSolver(p, nil, RiskBudget{work / 100, work / 100, work, work / 10}).(*riskSolver)
			risk.slice = 50_000
			algorithm = risk
		} else {
			ce := start(rt, p, Budget{0, work})
			ce.slice = 50_000
			algorithm = ce
		}
		for s := algorithm.Report(); ; {
			if s.Floor > pinned && !near(s.Floor, pinned) || s.Loss > ratio || !near(s.Loss, p.Loss(s.Best)) {
				rt.Fatalf("floor %v, loss %v; the optimum is %v, and ratio has %v", s.Floor, s.Loss, pinned, ratio)
			}
			if s.Stop == engine.StopOptimal && !near(s.Loss, pinned) {
				rt.Fatalf("%v is called optimal, but %v is", s.Loss, pinned)
			}
			for _, g := range algorithm.(engine.Gauger).Gauges() {
				if !(g.Fill >= 0 && g.Fill <= 1) {
					rt.Fatalf("gauge %+v", g)
				}
			}
			if s.Stop != "" {
				return
			}
			if err := algorithm.Step(t.Context()); err != nil {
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

func hard(tests int) *model.Problem { return modeltest.Unstructured(tests).CE() }

// fuse is a context that is cancelled once it has been looked at some number of times.
type fuse struct {
	context.Context
	looks int
}

func (f *fuse) Err() error {
	f.looks--
	if f.looks < 0 {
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

func TestAdoptWakesASpentSearch(t *testing.T) {
	p := hard(150)
	good, s := start(t, p, Budget{Improve: 20e6}), start(t, p, Budget{Prove: 1})
	finish(t, good)
	finish(t, s)
	search := &engine.Search{Method: Method, Problem: p, Algorithm: s}
	search.Adopt(good.Best)
	_, loss := s.improver.Best()
	if search.Stop != "" || loss != good.Loss || s.pinned.Best().Loss != good.Loss {
		t.Errorf("stop %q, and losses %v and %v, want %v", search.Stop, loss, s.pinned.Best().Loss, good.Loss)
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
	got := s.Report()
	if got.Stop != "" || got.Loss >= first.Loss || got.Floor <= first.Floor {
		t.Errorf("stop %q; loss went from %v to %v, and floor from %v to %v",
			got.Stop, first.Loss, got.Loss, first.Floor, got.Floor)
	}
}

func TestOrderIsWhatTheMethodHandsOutUnderRiskForAnySeed(t *testing.T) {
	suite := modeltest.Unstructured(300)
	p := model.NewRisk(suite.Coverage(), suite.Costs(), model.Weighting{})
	quick, err := Order(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	s := solve(t, p, engine.Settings{engine.Seed.Name: "7"})
	got := s.Progress()
	if !slices.Equal(quick, s.Order()) || !got.Bounded || got.Floor < 0.9*got.Loss {
		t.Errorf("loss %v and floor %v, but the quick order has %v", got.Loss, got.Floor, p.Loss(quick))
	}
}
