package model_test

import (
	"fmt"
	"slices"
	"testing"

	"frontload/model"
)

func TestParsePlace(t *testing.T) {
	for text, want := range map[string]string{
		"billing": "billing", "./billing/": "billing", "./billing/...": "billing", "./...": ".", `a\b.go`: "a/b.go",
		"a.go:7": "a.go:7", "a.go:7-7": "a.go:7", "a.go:7-9": "a.go:7-9", "pkg::name": "pkg::name",
		"": "", ":3": "", "a.go:0": "", "a.go:9-7": "", "a.go:99999999999": "",
	} {
		place, err := model.ParsePlace(text)
		if place.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v; want %q", text, place, err, want)
		}
	}
}

func TestTheMostSpecificWeightWins(t *testing.T) {
	weights := model.Weights{}
	for text, weight := range map[string]float64{
		".": 2, "bill": 3, "bill/tax": 4, "bill/tax/vat.go": 5, "bill/tax/vat.go:10-30": 6, "bill/tax/vat.go:20": 0,
		"bill/pay.go:90": 7, "gone": 8, "named": 9,
	} {
		place, err := model.ParsePlace(text)
		if err != nil {
			t.Fatal(err)
		}
		weights[place] = weight
	}
	requirements := []model.Requirement{
		{File: "billing/pay.go", Line: 1},
		{File: "bill/pay.go", Line: 1, EndLine: 89},
		{File: "bill/tax/rate.go", Line: 20},
		{File: "bill/tax/vat.go", Line: 1, EndLine: 9},
		{File: "bill/tax/vat.go", Line: 9, EndLine: 10},
		{File: "bill/tax/vat.go", Line: 19, EndLine: 21},
		{Name: "./bill/tax/vat.go:30"},
		{Name: "named"},
		{File: "/usr/lib/a.go", Line: 1},
	}
	got, unmatched := weights.Apply(requirements)
	if !slices.Equal(got, []float64{2, 3, 4, 5, 6, 0, 6, 9, 2}) || fmt.Sprint(unmatched) != "[bill/pay.go:90 gone]" {
		t.Errorf("got %v, with %v unmatched", got, unmatched)
	}
	for r, requirement := range requirements {
		if weight, from := weights.Of(requirement.Place()); weight != got[r] || !from.Holds(requirement.Place()) {
			t.Errorf("%v weighs %v, from %v", requirement, weight, from)
		}
	}
}
