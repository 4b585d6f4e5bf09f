package live

import (
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestTheSolverFindsTheBestOrderOfEachProblemThatItIsTurnedTo(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		suite := modeltest.Suite(t, 6)
		pins := modeltest.Pins(t, suite)
		solver, p := StartSolver(ctx, model.NewAPC(suite.Coverage()), nil), modeltest.Pinned(t, suite, pins)
		solver.Solve(p)
		best := solver.Best(ctx, p, model.Identity(p.Tests()))
		want := modeltest.BestLoss(suite, pins)
		if !modeltest.Obeys(suite, pins, best) || p.Loss(best) > want+1e-12 {
			t.Fatalf("order %v has loss %v, want %v", best, p.Loss(best), want)
		}
	})
}

func TestLandscapeOfASmallSuiteIsComplete(t *testing.T) {
	suite := modeltest.New([]float64{4, 1, 1, 1}, []int{1, 2, 3, 4}, []int{3, 4}, []int{2}, []int{1, 5})
	losses, complete := Landscape(suite.CE())
	if !complete || len(losses) != 24 || losses[0] != modeltest.BestLoss(suite, model.Pins{}) {
		t.Errorf("losses %v", losses)
	}
}
