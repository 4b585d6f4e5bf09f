package model_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestRiskWorkedExample(t *testing.T) {
	// t1 clears half of r1. t2 clears a sixth of r1, half of r2, and all of its own requirement.
	s := modeltest.New([]float64{1, 3}, []int{1}, []int{1, 2})
	p := model.NewRisk(s.Coverage(), s.Costs(), model.Weighting{Requirements: []float64{6, 2}, Own: []float64{0, 1}})
	order := model.Identity(2)
	got := p.Cleared(order)
	if !slices.Equal(got, []float64{0.5, 1}) {
		t.Errorf("cleared %v, want a half and then all", got)
	}
	score := 1 - p.Loss(order)
	if score != 0.375 {
		t.Errorf("score %v, want a half for three seconds of four", score)
	}
}

func TestWeightedScoresEqualTheirFormulas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 25)
		w, coverage := modeltest.Weighting(t, s), s.Coverage()
		order := rapid.Permutation(model.Identity(len(s.Tests))).Draw(t, "order")
		for name, pair := range map[string][2]float64{
			"risk":        {1 - model.NewRisk(coverage, s.Costs(), w).Loss(order), modeltest.Risk(s, w, order)},
			"weighted CE": {1 - model.NewWeightedCE(coverage, s.Costs(), w).Loss(order), modeltest.WeightedCE(s, w, order)},
			"CE after":    {1 - model.NewCE(coverage, s.Costs()).Loss(order), modeltest.CE(s, order)},
		} {
			if !(math.Abs(pair[0]-pair[1]) < 1e-12) {
				t.Fatalf("%s = %v, want %v", name, pair[0], pair[1])
			}
		}
	})
}

func TestClearedIsTheCurveUnderTheScore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 25)
		p := modeltest.Problem(t, s)
		order := rapid.Permutation(model.Identity(len(s.Tests))).Draw(t, "order")
		cleared := p.Cleared(order)
		area, before := 0.0, 0.0
		for i, gain := range p.WeightGains(order) {
			share := gain / p.TotalGain
			area += (1 - before) * p.Cost[order[i]] * p.TotalGain
			if math.Abs(before+share-cleared[i]) > 1e-12 {
				t.Fatalf("share %v does not lead from %v to %v", share, before, cleared[i])
			}
			before = cleared[i]
		}
		if before != 1 || math.Abs(p.LossOf(area)-p.Loss(order)) > 1e-12 {
			t.Fatalf("the curve ends at %v with loss %v, want 1 and %v", before, p.LossOf(area), p.Loss(order))
		}
	})
}

func TestSettledScoresTheSameUnderPins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 12)
		p := modeltest.Problem(t, s).Pinned(modeltest.Pinned(t, s, modeltest.Pins(t, s)).Constraints)
		order := p.Constraints.Repaired(rapid.Permutation(model.Identity(len(s.Tests))).Draw(t, "order"))
		got, want := p.Settled().Loss(order), p.Loss(order)
		if math.Abs(got-want) > 1e-12 {
			t.Fatalf("settled loss %v, want %v", got, want)
		}
	})
}

func TestWithNoWeightAtAllQuickTestsAreBest(t *testing.T) {
	s := modeltest.New([]float64{3, 1}, nil, nil)
	for _, p := range []*model.Problem{s.CE(), model.NewRisk(s.Coverage(), s.Costs(), model.Weighting{})} {
		got := p.Loss(model.Order{1, 0})
		if got != 0.625 {
			t.Errorf("loss %v, want 0.625", got)
		}
	}
}
