package plan_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestABudgetPassesOverWhatDoesNotFit(t *testing.T) {
	suite := modeltest.New([]float64{0.1, 5, 0.1, 0.2, 0.1}, []int{0}, []int{1}, []int{2}, []int{3}, []int{4})
	for name, c := range map[string]struct {
		project model.Project
		pins    model.Pins
		want    model.Order
	}{
		"plain":                 {want: model.Order{0, 2, 4}},
		"and what needs it":     {project: model.Project{Needs: map[string][]string{"t3": {"t2"}}}, want: model.Order{0, 3}},
		"or is pinned after it": {pins: model.Pins{Before: [][2]string{{"t2", "t3"}, {"t3", "t4"}}}, want: model.Order{0, 4}},
		"but not what breaks it": {
			project: model.Project{BrokenBy: map[string][]string{"t2": {"t3"}}},
			want:    model.Order{0, 2, 4},
		},
	} {
		suite.Project = &c.project
		p := mustPlan(t, plan.Request{Suite: suite, Pins: c.pins, Limit: plan.Limit{Budget: new(0.3)}})
		if got := p.Keep(model.Identity(5)); !slices.Equal(got, c.want) {
			t.Errorf("%s: kept %v, want %v", name, got, c.want)
		}
	}
}

func TestConfidenceKeepsJustEnough(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		suite := modeltest.Suite(t, 12)
		confidence := rapid.Float64Range(0.01, 0.999).Draw(t, "confidence")
		p := mustPlan(t, plan.Request{Suite: suite, Limit: plan.Limit{Confidence: confidence}})
		order := rapid.Permutation(model.Identity(len(suite.Tests))).Draw(t, "order")
		cleared := func(tests model.Order) (sum float64) {
			runs := map[int32]float64{}
			for _, test := range tests {
				for _, r := range suite.Tests[test].Covers {
					runs[r]++
				}
			}
			for _, n := range runs {
				sum += 1 - 1/(n+1)
			}
			return sum
		}
		kept := p.Keep(order)
		with, without := cleared(kept)/cleared(order), cleared(kept[:len(kept)-1])/cleared(order)
		if !slices.Equal(kept, order[:len(kept)]) || with < confidence-1e-9 || without > confidence+1e-9 {
			t.Fatalf("kept %v, which clear %v, and %v without the last", kept, with, without)
		}
	})
}

func TestConfidenceKeepsTheTestsPinnedFirstAndAt100All(t *testing.T) {
	suite := modeltest.New([]float64{1, 1, 1, 1}, []int{0, 1, 2}, nil, []int{3}, nil)
	p := mustPlan(t, plan.Request{Suite: suite, Pins: model.Pins{First: []string{"t1", "t2"}}})
	for confidence, want := range map[float64]int{0.1: 2, 0.9: 3, 1: 4} {
		if kept := p.WithLimit(plan.Limit{Confidence: confidence}).Keep(model.Identity(4)); len(kept) != want {
			t.Errorf("%v keeps %v", confidence, kept)
		}
	}
}
