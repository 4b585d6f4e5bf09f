package plan

import (
	"slices"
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
	o.weights = sync.OnceValues(func() ([]float64, []model.Place) {
		byRequirement, unmatched := weights.Apply(f.suite.Requirements)
		return byRequirement, slices.DeleteFunc(unmatched, f.hasOtherFilesIn)
	})
	o.weightedCE = sync.OnceValue(func() *model.Problem {
		if len(weights) == 0 || !f.HasCoverage() {
			return f.CE()
		}
		return model.NewWeightedCE(f.coverage(), f.suite.Costs(), model.Weighting{Requirements: o.Weights()})
	})
	o.risk = sync.OnceValue(func() *model.Problem {
		return model.NewRisk(f.coverage(), f.expected, f.riskWeighting(weights, o.Weights()))
	})
	return o
}

// Weights returns the weight that a person has given each requirement. The caller must not change them.
func (o *objectives) Weights() []float64 {
	weights, _ := o.weights()
	return weights
}

// Unmatched lists the weighted places that neither the suite nor its project has.
func (o *objectives) Unmatched() []model.Place {
	_, unmatched := o.weights()
	return unmatched
}

// WeightedCE returns the CE problem under a person's weights, with no constraints. It is nil with no coverage.
func (o *objectives) WeightedCE() *model.Problem { return o.weightedCE() }

// Risk returns the risk problem, whatever the plan's metric, with no constraints.
func (o *objectives) Risk() *model.Problem { return o.risk() }

// Cleared returns the share of the risk that is cleared once each of the tests has run.
// They may be any of the suite's tests, in any order.
func (o *objectives) Cleared(tests model.Order) []float64 { return o.Risk().Cleared(tests) }

// hasOtherFilesIn reports whether a place holds a file that is known, though no requirement stands for it.
func (f *facts) hasOtherFilesIn(place model.Place) bool {
	holds := func(file string) bool { return place.Holds(model.Place{Path: file}) }
	if slices.ContainsFunc(f.evidence.Files, func(change ChangedFile) bool { return holds(change.File) }) {
		return true
	}
	if f.suite.Project != nil {
		for file := range f.suite.Project.Files {
			if holds(file) {
				return true
			}
		}
	}
	return false
}
