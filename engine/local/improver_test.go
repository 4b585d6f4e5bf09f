package local

import (
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func TestImproverFindsTheOptimumOfSmallSuites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 7)
		for _, pins := range []model.Pins{{}, modeltest.Pins(t, s)} {
			p := modeltest.Pinned(t, s, pins)
			im := NewImprover(p, greedy.ByRatio(p), 1)
			im.Run(t.Context(), 2e6)
			order, loss := im.Best()
			if best := modeltest.BestLoss(s, pins); !modeltest.Obeys(s, pins, order) || loss != p.Loss(order) || engine.Better(best, loss) {
				t.Fatalf("%v has loss %v, reported as %v; the best is %v", order, p.Loss(order), loss, best)
			}
		}
	})
}
