package plan

import (
	"sync"

	"frontload/model"
)

// objectives holds the problems that depend on a person's weights, each built when it is first needed.
type objectives struct {
	weights    func() ([]float64, []model.Place)
	weightedCE func() *model.Problem
	risk       func() *model.Problem
}

func newObjectives(f *facts, weights model.Weights) *objectives {
	o := &objectives{}
	o.weights = sync.OnceValues(func() ([]float64, []model.Place) { return weights.Apply(f.suite.Requirements) })
	o.weightedCE = f.CE
	o.risk = f.CE
	return o
}

// Weights returns the weight that a person has given each requirement. The caller must not change them.
func (o *objectives) Weights() []float64 {
	weights, _ := o.weights()
	return weights
}

// Unmatched lists the weighted places in which the suite has nothing.
func (o *objectives) Unmatched() []model.Place {
	_, unmatched := o.weights()
	return unmatched
}

// WeightedCE returns the CE problem under a person's weights, with no constraints. It is nil if nothing weighs.
func (o *objectives) WeightedCE() *model.Problem { return o.weightedCE() }

// Risk returns the risk problem, whatever the plan's metric, with no constraints. It is nil if nothing weighs.
func (o *objectives) Risk() *model.Problem { return o.risk() }

// Cleared returns the share of the risk that is cleared once each of the tests has run.
// They may be any of the suite's tests, in any order.
func (o *objectives) Cleared(tests model.Order) []float64 {
	cleared, sum := make([]float64, len(tests)), 0
	for i, gain := range o.Risk().Gains(tests) {
		sum += int(gain)
		cleared[i] = float64(sum) / float64(o.Risk().Requirements)
	}
	return cleared
}
