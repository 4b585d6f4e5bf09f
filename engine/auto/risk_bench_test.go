package auto

import (
	"os"
	"path"
	"testing"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
	"frontload/model/format"
	"frontload/model/modeltest"
)

// riskSuites are real suites. FRONTLOAD_SUITE names another in their place.
var riskSuites = []string{
	"faults/bitset.json", "faults/cobra.json", "faults/gjson.json", "faults/kong.json", "faults/stats.json",
	"go/JsonCoverage.dat", "go/MultiACoverage.dat",
}

func eachRiskProblem(b *testing.B, run func(*testing.B, *model.Problem)) {
	files := []string{os.Getenv("FRONTLOAD_SUITE")}
	if files[0] == "" {
		files = nil
		for _, name := range riskSuites {
			files = append(files, modeltest.Data(b, name))
		}
	}
	for _, file := range files {
		b.Run(path.Base(file), func(b *testing.B) {
			s, _, err := format.Load(b.Context(), file, format.Options{})
			if err != nil {
				b.Fatal(err)
			}
			run(b, model.NewRisk(s.Coverage(), s.Costs(), model.Weighting{}))
		})
	}
}

// BenchmarkRiskOrder times what tests wait for.
func BenchmarkRiskOrder(b *testing.B) {
	eachRiskProblem(b, func(b *testing.B, p *model.Problem) {
		var order model.Order
		for b.Loop() {
			var err error
			if order, err = Order(b.Context(), p); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(100*(1-p.Loss(order)/p.Loss(greedy.ByRatio(p))), "%below-ratio")
	})
}

func BenchmarkRiskGreedy(b *testing.B) {
	eachRiskProblem(b, func(b *testing.B, p *model.Problem) {
		for b.Loop() {
			greedy.ByRatio(p)
		}
		b.ReportMetric(float64(p.Pairs()), "pairs")
		b.ReportMetric(100*p.Loss(greedy.ByRatio(p)), "%loss")
	})
}

func BenchmarkRiskCeiling(b *testing.B) {
	eachRiskProblem(b, func(b *testing.B, p *model.Problem) {
		var s *engine.Search
		for b.Loop() {
			s = solve(b, p, nil)
		}
		b.ReportMetric(100*s.Progress().Floor/s.Progress().Loss, "%certified")
	})
}
