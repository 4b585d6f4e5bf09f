package local

import (
	"context"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
	"frontload/model/format"
	"frontload/model/modeltest"
)

func runFor(ctx context.Context, im *Improver, work int64) {
	im.Grant(work)
	im.Run(ctx, math.MaxInt64)
}

func TestImproverFindsTheOptimumOfSmallSuites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 7)
		for _, pins := range []model.Pins{{}, modeltest.Pins(t, s)} {
			p := modeltest.Pinned(t, s, pins)
			im := NewImprover(p, greedy.ByRatio(p), 1)
			runFor(t.Context(), im, 2e6)
			order, loss := im.Best()
			best := modeltest.BestLoss(s, pins)
			if !modeltest.Obeys(s, pins, order) || loss != p.Loss(order) || engine.Better(best, loss) {
				t.Fatalf("%v has loss %v, reported as %v; the best is %v", order, p.Loss(order), loss, best)
			}
		}
	})
}

func TestImproverUsesADominatedTestWherePinsFavourIt(t *testing.T) {
	// t1 covers all that t2 does, and sooner, but must wait for the slow t3.
	s := modeltest.New([]float64{1, 2, 50, 1}, []int{1, 2, 3}, []int{1, 2, 3}, nil, []int{4})
	p := modeltest.Pinned(t, s, model.Pins{Before: [][2]string{{"t3", "t1"}}})
	im := NewImprover(p, model.Order{2, 0, 1, 3}, 1)
	runFor(t.Context(), im, 1e5)
	order, _ := im.Best()
	if !slices.Equal(order[:2], model.Order{1, 3}) {
		t.Errorf("got %v", order)
	}
}

func TestImproverDependsOnTotalWorkOnly(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 30)
		p := modeltest.Pinned(t, s, modeltest.Pins(t, s))
		whole, sliced := NewImprover(p, greedy.ByRatio(p), 7), NewImprover(p, greedy.ByRatio(p), 7)
		runFor(t.Context(), whole, 300_000)
		for range 100 {
			runFor(cancelled, sliced, 1000)
			runFor(t.Context(), sliced, 2000)
		}
		if !slices.Equal(whole.best.Best, sliced.best.Best) || whole.Evaluations() != sliced.Evaluations() {
			t.Fatalf("%v against %v", whole.best, sliced.best)
		}
	})
}

func TestUndominated(t *testing.T) {
	s := modeltest.New([]float64{2, 2, 1, 3, 0, 2}, []int{1}, []int{1, 2}, []int{2}, []int{1, 2, 3}, nil, []int{1, 2})
	got := undominated(s.CE())
	if !slices.Equal(got, model.Order{2, 1, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestMarginalAreasAddUpToTheArea(t *testing.T) {
	l, area := newRatioTree(0.01, 100), 0.0
	enter := func(gain, cost float64) entry {
		e := entry{l.bucket(gain / cost), totals{gain, cost}}
		area += l.marginalArea(e)
		l.add(e)
		return e
	}
	enter(1, 4)
	enter(6, 1)
	gone := enter(5, 2)
	enter(2, 2)
	enter(3, 3)
	l.remove(gone)
	want := 6*1 + 2*3 + 3*6 + 1*10.0
	if math.Abs(area-l.marginalArea(gone)-want) > 1e-12 {
		t.Errorf("got %v, want %v", area-l.marginalArea(gone), want)
	}
}

// hardest holds the real suites on which greedy is furthest from the best known loss.
var hardest = map[string]float64{
	"fast/grep-branch.txt": 0.01081616498, "fast/sed-line.txt": 0.006046781408,
	"go/JsonCoverage.dat": 0.008429590163, "go/MultiACoverage.dat": 0.01067484768,
}

func load(tb testing.TB, file string) *model.Problem {
	tb.Helper()
	s, _, err := format.Load(tb.Context(), modeltest.Data(tb, file), format.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return s.CE()
}

func improved(tb testing.TB, p *model.Problem, seed int, work int64) (loss float64) {
	im := NewImprover(p, greedy.ByRatio(p), seed)
	runFor(tb.Context(), im, work)
	_, loss = im.Best()
	return loss
}

func TestImproverOnRealSuites(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for _, file := range []string{"go/JsonCoverage.dat", "go/MultiACoverage.dat"} {
		loss := improved(t, load(t, file), 1, 100e6)
		if loss > hardest[file]*1.001 {
			t.Errorf("%s: loss %v, and the best known is %v", file, loss, hardest[file])
		}
	}
}

// BenchmarkImprover uses a new seed each time, and reports the worst result.
func BenchmarkImprover(b *testing.B) {
	for file, best := range hardest {
		b.Run(file, func(b *testing.B) {
			p, worst := load(b, file), 0.0
			for seed := 1; b.Loop(); seed++ {
				worst = max(worst, improved(b, p, seed, 300e6))
			}
			b.ReportMetric(100*(worst/best-1), "%over-best")
		})
	}
}
