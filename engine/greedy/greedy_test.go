package greedy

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

// checkChoices fails unless each test has the best ratio of those allowed.
func checkChoices(t *rapid.T, p *model.Problem, cost []float64, order model.Order) {
	placer, set := p.Constraints.NewPlacer(), p.NewSet()
	best := func() (best candidate) {
		for u := range int32(p.Tests()) {
			c := newCandidate(u, p.Gain(set, u), cost[u])
			if placer.Allows(u) && c.gain > 0 && c.beats(best) {
				best = c
			}
		}
		return best
	}
	for i, test := range order {
		if _, forced := placer.Forced(); !forced {
			if best().gain == 0 && p.Constraints.Empty() {
				clear(set)
			}
			want := best()
			if want.gain > 0 && want.test != test {
				t.Fatalf("position %d of %v should hold %d", i, order, want.test)
			}
		}
		placer.Place(test)
		p.Add(set, test)
	}
}

func TestEachPickIsTheBest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 25)
		p := s.CE()
		checkChoices(t, p, p.Cost, Tail(p, ByRatio(p)))
		checkChoices(t, p, unitCosts(p), byAdditional(p))
		largestFirst := func(a, b int32) int { return len(s.Tests[b].Covers) - len(s.Tests[a].Covers) }
		if !slices.IsSortedFunc(byTotal(p), largestFirst) {
			t.Fatalf("total greedy gave %v", byTotal(p))
		}
		p = modeltest.Pinned(t, s, modeltest.Pins(t, s))
		order := ByRatio(p)
		checkChoices(t, p, p.Cost, order[:p.Head(order)])
	})
}

func TestEachPickIsTheBestUnderRiskAndWeights(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := modeltest.Problem(t, modeltest.Suite(t, 25))
		order := ByRatio(p)
		checkChoices(t, p, p.Cost, order[:p.Head(order)])
		for position := range p.Head(order) {
			choice := ChoiceAt(p, RatioRule, order, position)
			if choice.Picked != 0 {
				t.Fatalf("position %d of %v is shown as %+v", position, order, choice)
			}
		}
	})
}

func TestUnderRiskATestBringsItsPrerequisitesForward(t *testing.T) {
	// t1 matters most, and waits for t2, which waits for t3. Neither of those covers anything.
	s := modeltest.New([]float64{1, 1, 1, 1, 1}, []int{1}, nil, nil, []int{2}, []int{3})
	pins := model.Pins{Before: [][2]string{{"t2", "t1"}, {"t3", "t2"}}}
	p := model.NewRisk(s.Coverage(), s.Costs(), model.Weighting{Requirements: []float64{30, 11, 9}})
	got := ByRatio(modeltest.Repinned(t, p, s, pins))
	if !slices.Equal(got, model.Order{3, 2, 1, 0, 4}) {
		t.Errorf("got %v", got)
	}
}

func TestMethodsObeyPins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 25)
		pins := modeltest.Pins(t, s)
		for _, m := range []*engine.Method{Total, Additional, Ratio} {
			search, err := engine.Solve(t.Context(), m, modeltest.Repinned(t, modeltest.Problem(t, s), s, pins), nil)
			if err != nil || search.Stop != engine.StopConverged || !modeltest.Obeys(s, pins, search.Order()) {
				t.Fatalf("%s: %v, %v", m.Name, search, err)
			}
		}
	})
}

func TestTailKeepsHeadLossAndPins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 25)
		pins := modeltest.Pins(t, s)
		p := modeltest.Repinned(t, modeltest.Problem(t, s), s, pins)
		order := p.Constraints.Repaired(rapid.Permutation(model.Identity(p.Tests())).Draw(t, "order"))
		got, head := Tail(p, order), p.Head(order)
		if !modeltest.Obeys(s, pins, got) || !slices.Equal(got[:head], order[:head]) ||
			math.Abs(p.Loss(got)-p.Loss(order)) > 1e-14 {
			t.Fatalf("%v became %v", order, got)
		}
	})
}

func TestTailIsOrderedBeforeALastTestThatAddsCoverage(t *testing.T) {
	s := modeltest.New([]float64{1, 2, 3, 1}, []int{1, 2, 3}, []int{1}, []int{1, 2, 3}, []int{4})
	p := modeltest.Pinned(t, s, model.Pins{Last: []string{"t4"}})
	got := Tail(p, ByRatio(p))
	if !slices.Equal(got, model.Order{0, 2, 1, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestFillerIsTheTestThatAnotherWaitsFor(t *testing.T) {
	s := modeltest.New([]float64{1, 5, 1}, nil, nil, []int{1})
	p := modeltest.Pinned(t, s, model.Pins{Before: [][2]string{{"t2", "t3"}}})
	got := ByRatio(p)
	if !slices.Equal(got, model.Order{1, 2, 0}) {
		t.Errorf("got %v", got)
	}
}

// copies returns n tests of two kinds, which make n/2 rounds. The later a test, the cheaper.
func copies(n int) *model.Problem {
	seconds, covers := make([]float64, n), make([][]int, n)
	for i := range n {
		seconds[i], covers[i] = float64(2*n-i), []int{i % 2}
	}
	return modeltest.New(seconds, covers...).CE()
}

func TestTailPastItsAllowance(t *testing.T) {
	p := copies(5000)
	got := Tail(p, ByRatio(p))
	slices.Reverse(got)
	if !slices.Equal(got, model.Identity(5000)) {
		t.Error("the tail is not cheapest first")
	}
}

func BenchmarkTailOfCopies(b *testing.B) {
	p := copies(100_000)
	for b.Loop() {
		Tail(p, ByRatio(p))
	}
}

// BenchmarkRiskUnderBeforePins has half of the tests wait: each for the one before it, or all for the first.
func BenchmarkRiskUnderBeforePins(b *testing.B) {
	s := modeltest.Unstructured(6000)
	p := model.NewRisk(s.Coverage(), s.Costs(), model.Weighting{})
	for name, earlier := range map[string]func(int) int{
		"chain": func(t int) int { return t - 1 },
		"star":  func(int) int { return 0 },
	} {
		var pins model.Pins
		for t := 1; t < len(s.Tests)/2; t++ {
			pins.Before = append(pins.Before, [2]string{s.Tests[earlier(t)].ID, s.Tests[t].ID})
		}
		pinned := modeltest.Repinned(b, p, s, pins)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				ByRatio(pinned)
			}
		})
	}
}
