package alternatives

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine/greedy"
	"frontload/model"
	"frontload/model/format"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func TestFindsAsManyAsExist(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := modeltest.Suite(t, 6)
		var pins model.Pins
		if rapid.Bool().Draw(t, "pinned") {
			pins = modeltest.Pins(t, s)
		}
		p := modeltest.Repinned(t, modeltest.Problem(t, s), s, pins)
		best, k := greedy.ByRatio(p), rapid.IntRange(1, 8).Draw(t, "k")
		within := rapid.SampledFrom([]float64{0, 0.01, 0.5}).Draw(t, "within")
		good := func(o model.Order) bool { return p.Loss(o) <= p.Loss(best)*(1+within) && modeltest.Obeys(s, pins, o) }
		exist := 0
		for order := range model.Permutations(p.Tests()) {
			if good(order) {
				exist++
			}
		}
		orders := Find(t.Context(), p, best, k, within, 1)
		if len(orders) != min(k, exist) || !slices.Equal(orders[0], best) {
			t.Fatalf("%d exist, and from %v it found %v", exist, best, orders)
		}
		for i, order := range orders {
			if !good(order) || slices.ContainsFunc(orders[:i], func(o model.Order) bool { return slices.Equal(o, order) }) {
				t.Fatalf("%v is no alternative, among %v", order, orders)
			}
		}
	})
}

// twins returns 60 tests: three for each of 20 requirements. The later the requirement, the slower its tests.
func twins() *model.Problem {
	seconds, covers := make([]float64, 60), make([][]int, 60)
	for i := range seconds {
		seconds[i], covers[i] = float64(1+i/3), []int{i / 3}
	}
	return modeltest.New(seconds, covers...).CE()
}

func TestHeadsUseOtherTestsWhereThatIsFree(t *testing.T) {
	p := twins()
	orders := Find(t.Context(), p, greedy.Tail(p, greedy.ByRatio(p)), 3, 0, 1)
	for i, a := range orders {
		for _, b := range orders[:i] {
			d := Compare(p, a, b)
			if d.Newcomers < 16 {
				t.Errorf("%v and %v differ by only %+v", a, b, d)
			}
		}
	}
	again := Find(t.Context(), p, orders[0], 3, 0, 1)
	if len(orders) != 3 || !slices.EqualFunc(orders, again, slices.Equal) {
		t.Errorf("the same seed gave %v, then %v", orders, again)
	}
}

func TestCancelledGivesTheBestAlone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := twins()
	if len(Find(ctx, p, greedy.ByRatio(p), 5, 0.1, 1)) != 1 {
		t.Error("it went on")
	}
}

func TestCompare(t *testing.T) {
	p := modeltest.New([]float64{1, 1, 1, 1}, []int{1}, []int{2}, []int{1}, []int{2}).CE()
	for want, order := range map[Difference]model.Order{
		{}:                                  {0, 1, 2, 3},
		{Overall: 0.25}:                     {0, 1, 3, 2},
		{Head: 1. / 3, Overall: 0.25}:       {1, 0, 2, 3},
		{Head: 1, Overall: 1, Newcomers: 2}: {3, 2, 1, 0},
	} {
		got := Compare(p, model.Identity(4), order)
		if got != want {
			t.Errorf("%v: got %+v, want %+v", order, got, want)
		}
	}
}

// BenchmarkFind reports the mean difference between two of five orders within 1% of greedy's loss.
func BenchmarkFind(b *testing.B) {
	files := []string{"gelations/JDCoverage.dat", "fast/grep-branch.txt", "go/JsonCoverage.dat", "go/MultiACoverage.dat"}
	for _, file := range files {
		b.Run(file, func(b *testing.B) {
			s, _, err := format.Load(b.Context(), modeltest.Data(b, file), format.Options{})
			if err != nil {
				b.Fatal(err)
			}
			p := s.CE()
			var orders []model.Order
			for b.Loop() {
				orders = Find(b.Context(), p, greedy.Tail(p, greedy.ByRatio(p)), 5, 0.01, 1)
			}
			var head, overall, newcomers, pairs float64
			for i := range orders {
				for j := range i {
					d := Compare(p, orders[j], orders[i])
					head, overall, newcomers, pairs = head+d.Head, overall+d.Overall, newcomers+float64(d.Newcomers), pairs+1
				}
			}
			b.ReportMetric(head/pairs, "head")
			b.ReportMetric(overall/pairs, "overall")
			b.ReportMetric(newcomers/pairs, "newcomers")
		})
	}
}
