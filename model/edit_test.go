package model_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestMoved(t *testing.T) {
	s := modeltest.New(make([]float64, 5), []int{1}, nil, nil, nil, nil)
	type at = map[int]string
	lastTwo := []model.Pattern{{Match: "t[45]", Last: true}}
	for name, c := range map[string]struct {
		pins  model.Pins
		tests []int32
		step  int
		want  model.Pins
	}{
		"a free test":       {model.Pins{}, []int32{2}, -1, model.Pins{At: at{2: "t3"}}},
		"at the edge":       {model.Pins{}, []int32{0, 1}, -1, model.Pins{At: at{1: "t1", 2: "t2"}}},
		"a block":           {model.Pins{}, []int32{1, 2}, 1, model.Pins{At: at{3: "t2", 4: "t3"}}},
		"past a fixed test": {model.Pins{At: at{2: "t2"}}, []int32{2}, -1, model.Pins{At: at{1: "t3", 2: "t2"}}},
		"within the first": {
			model.Pins{First: []string{"t1", "t2", "gone"}}, []int32{1}, -1,
			model.Pins{First: []string{"t2", "t1", "gone"}},
		},
		"out of the last": {
			model.Pins{Last: []string{"t4", "t5"}}, []int32{3}, -1,
			model.Pins{At: at{3: "t4"}, Last: []string{"t5"}},
		},
		"up against the first": {
			model.Pins{First: []string{"t1"}}, []int32{1}, -1,
			model.Pins{First: []string{"t1"}, At: at{2: "t2"}},
		},
		"beside a pattern": {
			model.Pins{Patterns: lastTwo}, []int32{0}, 1,
			model.Pins{At: at{2: "t1"}, Patterns: lastTwo},
		},
		"within a pattern": {
			model.Pins{Patterns: lastTwo}, []int32{3}, 1,
			model.Pins{Last: []string{"t5", "t4"}, Patterns: lastTwo},
		},
		"keeping a before pin": {
			model.Pins{Before: [][2]string{{"t1", "t5"}}}, []int32{0}, 1,
			model.Pins{At: at{2: "t1"}, Before: [][2]string{{"t1", "t5"}}},
		},
	} {
		got := c.pins.Moved(s, modeltest.Pinned(t, s, c.pins).Constraints, model.Identity(5), c.tests, c.step)
		if !got.Equal(c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestMovedLosesNoPin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 8)
		pins := modeltest.Pins(t, s)
		pins.Before = nil
		before := modeltest.Pinned(t, s, pins).Constraints
		order := before.Repaired(model.Identity(len(s.Tests)))
		tests := rapid.SliceOfDistinct(rapid.SampledFrom(order), rapid.ID).Draw(t, "tests")
		step := rapid.SampledFrom([]int{-1, 1}).Draw(t, "step")
		after := modeltest.Pinned(t, s, pins.Moved(s, before, order, tests, step)).Constraints
		for _, test := range order {
			if after.Binds(test) != (before.Binds(test) || slices.Contains(tests, test)) {
				t.Fatalf("test %d is pinned: %v", test, after.Binds(test))
			}
		}
	})
}
