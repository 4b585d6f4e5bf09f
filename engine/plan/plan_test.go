package plan_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/greedy"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func mustPlan(t rapid.TB, r plan.Request) *plan.Plan {
	t.Helper()
	p, err := plan.New(r)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func mustSolve(t rapid.TB, p *plan.Plan) *plan.Result {
	t.Helper()
	result, err := p.Solve(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

// drawRequest draws a collected suite with pins, weights, and dependencies that the pins allow.
// It also returns the pins with those dependencies written out, and each requirement's weight.
func drawRequest(t *rapid.T) (r plan.Request, all model.Pins, weights []float64) {
	suite := modeltest.Suite(t, 6)
	all = modeltest.Pins(t, suite)
	pins := all.Clone()
	pins.Before = nil
	suite.Project = &model.Project{Needs: map[string][]string{}, BrokenBy: map[string][]string{}}
	for _, pair := range all.Before {
		switch rapid.IntRange(0, 2).Draw(t, "kind of pair") {
		case 0:
			pins.Before = append(pins.Before, pair)
		case 1:
			suite.Project.Needs[pair[1]] = append(suite.Project.Needs[pair[1]], pair[0])
		default:
			suite.Project.BrokenBy[pair[0]] = append(suite.Project.BrokenBy[pair[0]], pair[1])
		}
	}
	weights = slices.Repeat([]float64{1}, len(suite.Requirements))
	for i := 1; i < min(len(weights), rapid.IntRange(0, 4).Draw(t, "weights")); i++ {
		weights[i] = rapid.SampledFrom([]float64{0, 0.5, 10}).Draw(t, "weight")
		pins = pins.WithWeight(suite.Requirements[i].Place(), weights[i])
	}
	settings := engine.Settings{
		"metric":      rapid.SampledFrom([]string{plan.CE, plan.Risk}).Draw(t, "metric"),
		"algorithm":   rapid.SampledFrom(catalog.Algorithm.Choices).Draw(t, "algorithm"),
		"generations": "3",
	}
	return plan.Request{Suite: suite, Pins: pins, Settings: settings}, all, weights
}

func TestTheScoreIsThatOfTheOrderHandedOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		request, all, weights := drawRequest(t)
		p := mustPlan(t, request)
		oracle := modeltest.WeightedCE
		if p.Metric() == plan.Risk {
			oracle = modeltest.Risk
		}
		score := func(order model.Order) float64 { return oracle(p.Suite, model.Weighting{Requirements: weights}, order) }
		result := mustSolve(t, p)
		for _, r := range []*plan.Result{result, p.Evaluate(greedy.ByRatio(p.Problem))} {
			if !modeltest.Obeys(p.Suite, all, r.Order) {
				t.Fatalf("%v breaks a pin or a dependency", r.Order)
			}
			if !near(1-r.Loss, score(r.Order)) || !near(1-p.CELoss(r), modeltest.CE(p.Suite, r.Order)) {
				t.Fatalf("%v is said to score %v, and scores %v", r.Order, 1-r.Loss, score(r.Order))
			}
		}
		if !result.Bounded {
			return
		}
		for order := range model.Permutations(len(result.Order)) {
			if modeltest.Obeys(p.Suite, all, order) && p.Problem.Loss(order) < result.Floor-1e-9 {
				t.Fatalf("%v beats the ceiling %v (optimal: %v)", order, 1-result.Floor, result.Optimal)
			}
		}
	})
}

func TestOrderIsWhatSolveGives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		request, _, _ := drawRequest(t)
		request.Settings = nil
		p := mustPlan(t, request)
		order, err := p.Order(context.Background())
		if want := mustSolve(t, p).Order; err != nil || !slices.Equal(order, want) {
			t.Fatalf("got %v, %v; want %v", order, err, want)
		}
	})
}

func TestWithGivesWhatNewWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		request, _, _ := drawRequest(t)
		start := request
		start.Pins = model.Pins{}
		if rapid.Bool().Draw(t, "same weights") {
			start.Pins.Weights = request.Pins.Weights
		}
		start.Settings = engine.Settings{"metric": rapid.SampledFrom([]string{plan.CE, plan.Risk}).Draw(t, "first metric")}
		derived, err := mustPlan(t, start).With(request.Settings, request.Pins)
		if err != nil {
			t.Fatal(err)
		}
		fresh := mustPlan(t, request)
		got := derived.Evaluate(greedy.ByRatio(derived.Problem))
		want := fresh.Evaluate(greedy.ByRatio(fresh.Problem))
		if !slices.Equal(got.Order, want.Order) || got.Loss != want.Loss {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		same, err := derived.With(request.Settings.With(engine.Seed, "7"), request.Pins.Clone())
		if err != nil || same.Problem != derived.Problem {
			t.Fatalf("another seed made another problem: %v", err)
		}
	})
}

// slowPrerequisite has a quick test, t2, that covers much but needs the slow t1.
func slowPrerequisite() *model.Suite {
	suite := modeltest.New([]float64{10, 0.01, 0.2, 0.3}, []int{0}, []int{1, 2}, []int{3, 4, 5, 6, 7}, []int{8, 9, 10, 11})
	suite.Project = &model.Project{Needs: map[string][]string{"t2": {"t1", "gone"}}}
	return suite
}

func TestADependencyIsPartOfTheSearch(t *testing.T) {
	p := mustPlan(t, plan.Request{Suite: slowPrerequisite(), Settings: engine.Settings{"metric": plan.CE}})
	result := mustSolve(t, p)
	if !slices.Equal(result.Order, model.Order{2, 3, 0, 1}) || !result.Optimal || !p.KeepsDependencies() {
		t.Errorf("got %+v", result)
	}
}

func TestPinsOverrideOnlyTheDependenciesThatTheyMust(t *testing.T) {
	suite := slowPrerequisite()
	suite.Project.BrokenBy = map[string][]string{"t4": {"t3"}}
	p := mustPlan(t, plan.Request{Suite: suite, Pins: model.Pins{First: []string{"t2"}}})
	if order := mustSolve(t, p).Order; !slices.Equal(order, model.Order{1, 3, 2, 0}) {
		t.Errorf("got %v", order)
	}
	if !slices.Equal(p.Overridden, [][2]string{{"t1", "t2"}}) {
		t.Errorf("overridden: %v", p.Overridden)
	}
}

func TestRiskIsTheDefaultForProjectsAndEvidence(t *testing.T) {
	plain := modeltest.New([]float64{1}, []int{0})
	for want, requests := range map[string][]plan.Request{
		plan.CE:   {{Suite: plain}, {Suite: slowPrerequisite(), Settings: engine.Settings{"metric": plan.CE}}},
		plan.Risk: {{Suite: slowPrerequisite()}, {Suite: plain, Evidence: plan.Evidence{History: plan.History{"t1": {}}}}},
	} {
		for _, request := range requests {
			if got := mustPlan(t, request).Metric(); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestRequestsThatAreRefused(t *testing.T) {
	suite := slowPrerequisite()
	uncovered := &model.Suite{Tests: []model.Test{{ID: "a", Seconds: 1}}}
	for want, request := range map[string]plan.Request{
		"needs --faults":      {Suite: suite, Settings: engine.Settings{"metric": "apfd"}},
		"needs coverage":      {Suite: uncovered, Settings: engine.Settings{"metric": plan.CE}},
		"ignore all the code": {Suite: suite, Pins: model.Pins{Weights: model.Weights{{Path: "."}: 0}}},
		"from a pattern":      {Suite: suite, Pins: model.Pins{At: map[int]string{1: "t1"}}.WithPattern("t2", "", false)},
		"these pins clash":    {Suite: suite, Pins: model.Pins{First: []string{"t1"}, Last: []string{"t1"}}},
	} {
		_, err := plan.New(request)
		blamesPins := errors.As(err, new(plan.PinsError))
		if err == nil || !strings.Contains(err.Error(), want) || blamesPins != strings.Contains(err.Error(), "clash") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
