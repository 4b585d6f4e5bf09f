package code

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/modeltest"
	"frontload/ui/view"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func TestTreeListsFoldersFirstAndJoinsLoneOnes(t *testing.T) {
	suite := &model.Suite{Requirements: []model.Requirement{
		{File: "z.go", Line: 1}, {File: "./a/b/c/f10.go", Line: 1}, {File: "a/b/c/f2.go", Line: 1}, {Name: "/usr/x.c:3"},
	}}
	var got []string
	for _, n := range newTree(suite, []string{"go.mod"}).nodes {
		got = append(got, fmt.Sprint(strings.Repeat(">", n.depth), n.name, " ", n.size()))
	}
	want := []string{"all code 4", ">/usr 1", ">>x.c 1", ">a/b/c 2", ">>f2.go 1", ">>f10.go 1", ">go.mod 0", ">z.go 1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// A node's mean time is what CE measures, when all but that node's code is ignored.
func TestReachAgreesWithCE(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		suite := modeltest.Suite(t, 8)
		suite.Tests[0].Seconds++
		file := rapid.SampledFrom([]string{"a/x.go", "a/y.go", "a/b/z.go", "ab/c/d/x.go", "top.go", "a"})
		for r := range suite.Requirements {
			suite.Requirements[r] = model.Requirement{File: file.Draw(t, "file"), Line: int32(r + 1)}
		}
		p, err := plan.New(plan.Request{Suite: suite})
		if err != nil {
			t.Fatal(err)
		}
		order := rapid.Permutation(model.Identity(len(suite.Tests))).Draw(t, "order")
		r := newReach(newTree(suite, nil), view.NewKnown(p, live.NewListing(suite, p.Problem, order)))
		for i, n := range r.nodes {
			weights, _ := model.Weights{{Path: "."}: 0, n.place(): 1}.Apply(suite.Requirements)
			if i == root {
				weights = nil
			}
			want := (1 - modeltest.WeightedCE(suite, model.Weighting{Requirements: weights}, order)) * suite.Seconds()
			if math.Abs(r.totals[i].mean()-want) > 1e-9 {
				t.Fatalf("%s is reached after %v, want %v", n.path, r.totals[i].mean(), want)
			}
		}
	})
}

func TestFitTest(t *testing.T) {
	for id, want := range map[string]string{
		"example.com/shop/pay.TestVAT":            "pay.TestVAT",
		"example.com/shop/pay.TestVAT/a.Test":     "pay.TestVAT/a.Test",
		"example.com/shop/pay.TestRefundsInParts": "TestRefundsInParts",
		"tests/unit/t.py::test_a[x/y]":            "t.py::test_a[x/y]",
		"a plain name that is much too long":      "a plain name that i…",
	} {
		if got := fitTest(id, 20); got != want {
			t.Errorf("%s gives %s, want %s", id, got, want)
		}
	}
}

func TestStepWeight(t *testing.T) {
	for _, c := range [][3]float64{{0, 0, 0.1}, {1, 0.3, 3}, {5, 3, 10}, {1000, 300, 1000}, {5000, 1000, 5000}} {
		if down, up := stepWeight(c[0], -1), stepWeight(c[0], 1); down != c[1] || up != c[2] {
			t.Errorf("%v steps to %v and %v", c[0], down, up)
		}
	}
}
