package auto

import (
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"frontload/engine"
	"frontload/model"
	"frontload/model/format"
	"frontload/model/modeltest"
)

func solve(tb testing.TB, p *model.Problem, settings engine.Settings) *engine.Search {
	tb.Helper()
	s, err := engine.Solve(tb.Context(), Method, p, settings)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// Figure 1 of Conrad et al.
func TestIsNotFooledAsGreedyIs(t *testing.T) {
	suite := modeltest.New([]float64{1, 1, 2.45, 1}, []int{1}, []int{2}, []int{1, 2, 3}, []int{3})
	s := solve(t, suite.CE(), nil)
	got := s.Progress()
	if s.Stop != engine.StopOptimal || got.Floor != got.Loss || got.Loss != modeltest.BestLoss(suite, model.Pins{}) {
		t.Errorf("stopped as %q with loss %v and floor %v", s.Stop, got.Loss, got.Floor)
	}
}

// A reference is a suite with the least loss that other searches found on it.
type reference struct {
	file string
	loss float64
}

func references(tb testing.TB) (all []reference) {
	tb.Helper()
	table, err := os.ReadFile(modeltest.Data(tb, "reference.tsv"))
	if err != nil {
		tb.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		loss, err := strconv.ParseFloat(cells[2], 64)
		if err != nil {
			tb.Fatal(err)
		}
		all = append(all, reference{cells[0], loss})
	}
	return all
}

func (r reference) problem(tb testing.TB) *model.Problem {
	tb.Helper()
	suite, _, err := format.Load(tb.Context(), modeltest.Data(tb, r.file), format.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return suite.CE()
}

func TestProvesThePapersSuites(t *testing.T) {
	for _, r := range references(t) {
		if path.Dir(r.file) != "gelations" {
			continue
		}
		s := solve(t, r.problem(t), nil)
		share := s.Progress().Loss / r.loss
		if s.Stop != engine.StopOptimal || share < 1-1e-9 || share > 1+1e-9 {
			t.Errorf("%s: stopped as %q with loss %v, want %v", r.file, s.Stop, s.Progress().Loss, r.loss)
		}
	}
}

func BenchmarkReference(b *testing.B) {
	for _, r := range references(b) {
		b.Run(path.Base(r.file), func(b *testing.B) {
			p := r.problem(b)
			var s *engine.Search
			for b.Loop() {
				s = solve(b, p, nil)
				s.Order()
			}
			got, proven := s.Progress(), 0.0
			if s.Stop == engine.StopOptimal {
				proven = 1
			}
			b.ReportMetric(100*(got.Loss/r.loss-1), "%over-best")
			b.ReportMetric(100*got.Floor/got.Loss, "%certified")
			b.ReportMetric(proven, "proven")
		})
	}
}
