package model_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestPinsAreRefusedOnlyWhenNoOrderObeys(t *testing.T) {
	for range 5 {
		rapid.Check(t, func(t *rapid.T) {
			s := modeltest.Suite(t, 6)
			id := rapid.SampledFrom(s.IDs(model.Identity(len(s.Tests))))
			pins := model.Pins{
				First: rapid.SliceOfN(id, 0, 1).Draw(t, "first"),
				Last:  rapid.SliceOfN(id, 0, 1).Draw(t, "last"),
				At:    rapid.MapOfN(rapid.IntRange(1, len(s.Tests)), id, 0, 2).Draw(t, "at"),
			}
			for range rapid.IntRange(0, 4).Draw(t, "pairs") {
				pins.Before = append(pins.Before, [2]string{id.Draw(t, "a"), id.Draw(t, "b")})
			}
			_, _, err := pins.Resolve(s)
			if impossible := math.IsInf(modeltest.BestLoss(s, pins), 1); impossible != (err != nil) {
				t.Fatalf("impossible = %v, error = %v", impossible, err)
			}
		})
	}
}

func TestRepairObeysAndKeepsObedientOrders(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 6)
		pins := modeltest.Pins(t, s)
		layout := modeltest.Pinned(t, s, pins).Constraints
		for order := range model.Permutations(len(s.Tests)) {
			got := layout.Repaired(order)
			if !modeltest.Obeys(s, pins, got) || modeltest.Obeys(s, pins, order) && !slices.Equal(got, order) {
				t.Fatalf("%v became %v", order, got)
			}
			if back := layout.Expand(make(model.Order, len(got)), layout.Free(nil, got)); !slices.Equal(back, got) {
				t.Fatalf("%v expanded to %v", got, back)
			}
			placer := layout.NewPlacer()
			for _, test := range got {
				if !placer.Allows(test) {
					t.Fatalf("%d refused in %v", test, got)
				}
				placer.Place(test)
			}
		}
	})
}

func TestClashNamesOnlyThePinsAtFault(t *testing.T) {
	s := modeltest.New(make([]float64, 5), []int{1}, nil, nil, nil, nil)
	pins := model.Pins{
		Last:   []string{"t5"},
		At:     map[int]string{2: "t3"},
		Before: [][2]string{{"t1", "t2"}, {"t4", "t5"}, {"t2", "t3"}},
	}
	want := `these pins clash: "t3" at 2, "t1" before "t2", "t2" before "t3"`
	if _, _, err := pins.Resolve(s); err == nil || err.Error() != want {
		t.Errorf("error = %v, want %s", err, want)
	}
}

func TestMissingTestsAreReportedOnceAndIgnored(t *testing.T) {
	s := modeltest.New(make([]float64, 3), []int{1}, nil, nil)
	layout, missing, err := model.Pins{First: []string{"gone", "t3"}, Before: [][2]string{{"gone", "t1"}}}.Resolve(s)
	if err != nil || !slices.Equal(missing, []string{"gone"}) {
		t.Fatalf("missing %v, error %v", missing, err)
	}
	if got := layout.Repaired(model.Identity(3)); !slices.Equal(got, model.Order{2, 0, 1}) {
		t.Errorf("order = %v", got)
	}
}
