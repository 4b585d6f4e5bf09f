package proof

import (
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestPinFloorIsNeverAboveTheOptimum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.HardSuite(t, 9)
		p := modeltest.Repinned(t, modeltest.Problem(t, s), s, modeltest.Pins(t, s))
		b := NewPinBound(p, p.Constraints.Repaired(model.Identity(p.Tests())))
		if b == nil {
			return
		}
		b.Finish(t.Context())
		want := modeltest.LeastLoss(p)
		if !(b.Floor() <= want) {
			t.Fatalf("floor %v is above the optimum %v", b.Floor(), want)
		}
	})
}

func TestPinFloorCountsWhatThePinsCost(t *testing.T) {
	// t1 covers the most, and t2 is slow.
	s := modeltest.New([]float64{1, 100, 1, 1, 1}, []int{1, 2, 3, 4}, []int{5}, []int{6}, []int{7}, []int{8})
	for name, pins := range map[string]model.Pins{
		"before": {Before: [][2]string{{"t2", "t1"}}},
		"at":     {At: map[int]string{2: "t2"}},
	} {
		for _, p := range []*model.Problem{s.CE(), model.NewRisk(s.Coverage(), s.Costs(), model.Weighting{})} {
			p = modeltest.Repinned(t, p, s, pins)
			b := NewPinBound(p, p.Constraints.Repaired(model.Identity(p.Tests())))
			b.Finish(t.Context())
			want := modeltest.LeastLoss(p)
			if b.Floor() < 0.98*want {
				t.Errorf("%s: floor %v, and the optimum is %v", name, b.Floor(), want)
			}
		}
	}
}
