package plan

import (
	"maps"
	"slices"
	"sync"

	"frontload/model"
)

// objectives holds the problems that depend on a person's weights, each built when it is first needed.
type objectives struct {
	given      model.Weights
	weights    func() ([]float64, []model.Place)
	weightedCE func() *model.Problem
	risk       func() *model.Problem
}

// recentObjectives remembers the objectives of the last few sets of weights, so that undo costs nothing,
// and so that the explorer can have one built in the background before it needs it.
type recentObjectives struct {
	mu   sync.Mutex
	list []*objectives // the latest last
}

// objectivesFor returns the objectives under a person's weights.
func (f *facts) objectivesFor(weights model.Weights) *objectives {
	const most = 4
	recent := &f.recent
	recent.mu.Lock()
	defer recent.mu.Unlock()
	for _, o := range recent.list {
		if maps.Equal(o.given, weights) {
			return o
		}
	}
	if len(recent.list) == most {
		recent.list = slices.Delete(recent.list, 0, 1)
	}
	o := newObjectives(f, maps.Clone(weights))
	recent.list = append(recent.list, o)
	return o
}

func newObjectives(f *facts, weights model.Weights) *objectives {
	o := &objectives{given: weights}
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
