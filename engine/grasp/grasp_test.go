package grasp

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func TestEveryPickIsOnTheRestrictedList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := modeltest.Problem(t, modeltest.Suite(t, 17))
		alpha := rapid.SampledFrom([]float64{0, 0.1, 0.5, 1}).Draw(t, "alpha")
		rand, set := engine.NewRand(rapid.Int().Draw(t, "seed")), p.NewSet()
		order, err := newConstructor(p).construct(t.Context(), alpha, &rand)
		if err != nil || !modeltest.IsPermutation(order, p.Tests()) {
			t.Fatalf("got %v, %v", order, err)
		}
		for i, test := range order {
			values := make([]float64, len(order)-i)
			for j, u := range order[i:] {
				gain := p.Gain(set, u)
				if gain > 0 {
					values[j] = gain / p.Cost[u]
				}
			}
			low, high := slices.Min(values), slices.Max(values)
			listed := values[0] == high || values[0] >= high-alpha*(high-low)-1e-9*high
			if !listed {
				t.Fatalf("pick %d was the first of %v", i, values)
			}
			p.Add(set, test)
		}
	})
}

func TestDrawsAreEquallyLikely(t *testing.T) {
	const tests, draws = 300, 6000
	c, rand, counts := newCandidates(tests), engine.NewRand(1), map[int32]int{}
	for test := range int32(tests) {
		c.set(test, span{float64(test % 50), float64(test % 50)})
	}
	c.remove(49)
	for range draws {
		counts[c.draw(49, &rand)]++
	}
	for test, count := range counts {
		if len(counts) != 5 || test%50 != 49 || math.Abs(float64(count)-draws/5) > 120 {
			t.Fatalf("drew %v", counts)
		}
	}
}

func TestProbabilitiesFollowEquation2(t *testing.T) {
	g := &search{choices: []choice{{probability: 0.5, orders: 2, losses: 0.2}, {probability: 0.5}}}
	g.react()
	if g.choices[0].probability != 0.5 {
		t.Errorf("changed before every alpha was tried: %v", g.choices)
	}
	g.choices[1].orders, g.choices[1].losses = 1, 0.3
	g.react()
	if math.Abs(g.choices[0].probability-0.75)+math.Abs(g.choices[1].probability-0.25) > 1e-12 {
		t.Errorf("got %v", g.choices)
	}
}

func TestReactiveLearnsToBeGreedyWhereThatPays(t *testing.T) {
	seconds, covers := make([]float64, 20), make([][]int, 20)
	for i := range seconds {
		seconds[i], covers[i] = float64(1+i*i), []int{i % 5}
	}
	s, err := engine.Solve(t.Context(), Reactive, modeltest.New(seconds, covers...).CE(), engine.Settings{Alphas.Name: "0,1"})
	if err != nil {
		t.Fatal(err)
	}
	g := s.Algorithm.(*search)
	if g.Gauges()[0].Fill < 0.9 || g.choices[0].orders < 150 || !slices.Equal(g.Best[:5], model.Identity(5)) {
		t.Errorf("ended with %v and %v", g.choices, g.Best)
	}
}

func TestAlphasHaveOneSpelling(t *testing.T) {
	spellings := map[string]string{"1, .50 0,0.5": "0,0.5,1", "1e-2,0": "0,0.01", "": "", "0,2": "", "a": "", "NaN": ""}
	for text, want := range spellings {
		if got, err := Alphas.Parse(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestOnlyARunWithoutLimitsEndsOnItsAllowance(t *testing.T) {
	p := modeltest.New([]float64{1, 2}, []int{1}, []int{2}).CE()
	for generations, want := range map[string]engine.Stop{"0": engine.StopWork, "50": engine.StopGenerations} {
		s, err := engine.Start(t.Context(), Plain, p, engine.Settings{engine.Generations.Name: generations})
		if err != nil {
			t.Fatal(err)
		}
		s.Algorithm.(*search).constructor.pairs = defaultAllowance / 10
		if err := s.Run(t.Context()); err != nil || s.Stop != want {
			t.Errorf("with %s generations it stopped as %q", generations, s.Stop)
		}
	}
}
