package model_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func TestWorkedExample(t *testing.T) {
	s := modeltest.New([]float64{2, 5, 1, 2}, []int{1, 2}, []int{2, 3, 4}, []int{1}, []int{5})
	order := model.Identity(4)
	for name, pair := range map[string][2]float64{
		"CE":    {1 - s.CE().Loss(order), 0.44},
		"area":  {s.CE().AreaOf(s.CE().Loss(order)), 28},
		"APC":   {1 - model.NewAPC(s.Coverage()).Loss(order), 0.625},
		"APFDc": {s.CE().APFDc(order), 0.6},
		"best":  {1 - modeltest.BestLoss(s, model.Pins{}), 0.48},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("%s = %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestFigure4(t *testing.T) {
	p := modeltest.New([]float64{4, 1, 1, 1}, []int{1, 2, 3, 4}, []int{3, 4}, []int{2}, []int{1, 5}).CE()
	count := map[int]int{}
	low, worst := 0, 1000
	for order := range model.Permutations(4) {
		ce := int(math.Round(1000 * (1 - p.Loss(order))))
		count[ce]++
		worst = min(worst, ce)
		if ce <= 520 {
			low++
		}
	}
	if worst != 343 || count[743] != 2 || low != 15 {
		t.Errorf("worst %d, %d best orders, %d at or below 0.52; want 343, 2, 15", worst, count[743], low)
	}
}

func TestScoreEqualsEquation3(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 40)
		order := rapid.Permutation(model.Identity(len(s.Tests))).Draw(t, "order")
		got, want := 1-s.CE().Loss(order), modeltest.CE(s, order)
		if math.Abs(got-want) > 1e-12 {
			t.Fatalf("CE = %v, want %v", got, want)
		}
	})
}

func TestScoreWithHeavyClasses(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	seconds, covers := make([]float64, 60), make([][]int, 60)
	for class, next := 0, 0; class < 900; class++ {
		weight := 1 + int(rng.ExpFloat64()*rng.ExpFloat64()*20)
		for _, test := range rng.Perm(60)[:1+rng.IntN(4)] {
			seconds[test] = rng.Float64()
			for r := range weight {
				covers[test] = append(covers[test], next+r)
			}
		}
		next += weight
	}
	s := modeltest.New(seconds, covers...)
	p := s.CE()
	got, want := 1-p.Loss(model.Identity(60)), modeltest.CE(s, model.Identity(60))
	if math.Abs(got-want) > 1e-12 {
		t.Errorf("CE = %v, want %v", got, want)
	}
	if len(p.Sizes) > 900 {
		t.Errorf("%d classes, want at most 900", len(p.Sizes))
	}
}
