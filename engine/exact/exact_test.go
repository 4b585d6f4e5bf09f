package exact

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func TestExactEqualsBruteForceUnderEveryMetricWeightAndPin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		suite := modeltest.HardSuite(t, 8)
		p := modeltest.MaybePinned(t, modeltest.Problem(t, suite), suite)
		s, err := engine.Solve(t.Context(), Method, p, nil)
		if err != nil {
			t.Fatal(err)
		}
		order, got, want := s.Order(), s.Progress(), modeltest.LeastLoss(p)
		if s.Stop != engine.StopOptimal || math.Abs(p.Loss(order)-want) > 1e-11*want {
			t.Fatalf("stopped as %q with loss %v, want %v", s.Stop, p.Loss(order), want)
		}
		if !order.Whole(p.Tests()) || !p.Constraints.NewPlacer().Obeys(order) {
			t.Fatalf("%v breaks the pins", order)
		}
		if !got.Bounded || got.Floor != got.Loss {
			t.Fatalf("floor %v with loss %v", got.Floor, got.Loss)
		}
	})
}
