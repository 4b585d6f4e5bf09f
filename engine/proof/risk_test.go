package proof

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
	"frontload/model/modeltest"
)

func drawRisk(t *rapid.T, most int) (p *model.Problem, poor model.Order) {
	s := modeltest.HardSuite(t, most)
	p = modeltest.MaybePinned(t, model.NewRisk(s.Coverage(), s.Costs(), modeltest.Weighting(t, s)), s)
	return p, p.Constraints.Repaired(model.Identity(p.Tests()))
}

func TestTheOracleAgreesWithEveryPermutation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, _ := drawRisk(t, 6)
		least, placer := math.Inf(1), p.Constraints.NewPlacer()
		for order := range model.Permutations(p.Tests()) {
			if placer.Obeys(order) {
				least = min(least, p.Loss(order))
			}
		}
		got := modeltest.LeastLoss(p)
		if !near(got, least) {
			t.Fatalf("got %v, want %v", got, least)
		}
	})
}

func TestRiskFloorIsNeverAboveTheOptimum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, order := drawRisk(t, 10)
		b, want := NewRiskBound(p, order), modeltest.LeastLoss(p)
		for !b.Done() {
			b.Advance()
			if !(b.Floor() <= want) {
				t.Fatalf("floor %v is above the optimum %v", b.Floor(), want)
			}
		}
	})
}

func TestRiskFloorIsExactWhereTestsShareNothing(t *testing.T) {
	s := modeltest.New([]float64{3, 1, 2}, []int{1, 2}, []int{3}, []int{4, 5, 6})
	p := model.NewRisk(s.Coverage(), s.Costs(), model.Weighting{})
	b := NewRiskBound(p, model.Identity(3))
	b.Advance()
	want := modeltest.LeastLoss(p)
	if math.Abs(b.Floor()-want) > 1e-9 {
		t.Errorf("floor %v, want %v", b.Floor(), want)
	}
}

func TestRiskSearchFindsTheOptimum(t *testing.T) {
	for range 5 {
		rapid.Check(t, func(t *rapid.T) {
			p, order := drawRisk(t, 10)
			s := NewRiskSearch(p, order)
			for !s.Done() {
				s.Advance()
			}
			order, loss := s.Best()
			if !order.Whole(p.Tests()) || !p.Constraints.NewPlacer().Obeys(order) {
				t.Fatalf("%v is not an order that obeys the pins", order)
			}
			want := modeltest.LeastLoss(p)
			if !s.Proven() || !near(loss, want) || loss != p.Loss(order) {
				t.Fatalf("proven %v with loss %v, want %v", s.Proven(), loss, want)
			}
		})
	}
}
