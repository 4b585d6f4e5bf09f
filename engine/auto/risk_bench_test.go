package auto

import (
	"math"
	"math/rand/v2"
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
			order, err = Order(b.Context(), p)
			if err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(100*(1-p.Loss(order)/p.Loss(greedy.ByRatio(p))), "%below-ratio")
	})
}

// BenchmarkRiskOrderOfNearCopies stands for a suite of 60,000 parametrized tests, on which greedy is slowest.
// Each test covers nine tenths of the 100 lines of one of 500 functions, and a third of those lines are common code.
func BenchmarkRiskOrderOfNearCopies(b *testing.B) {
	const tests, functions, lines, common, own = 60_000, 500, 100, 200, 67
	random := rand.New(rand.NewPCG(1, 1))
	covers, seconds := make([][]int32, tests), make([]float64, tests)
	for t := range covers {
		function := int(functions * math.Pow(random.Float64(), 3))
		for line := range lines {
			requirement := common + function*own + line
			if line >= own {
				requirement = (function + 3*line) % common
			}
			if random.IntN(10) > 0 {
				covers[t] = append(covers[t], int32(requirement))
			}
		}
		seconds[t] = 0.001 * math.Exp(random.NormFloat64())
	}
	coverage := model.NewCoverage(covers, common+functions*own)
	for b.Loop() {
		if _, err := Order(b.Context(), model.NewRisk(coverage, seconds, model.Weighting{})); err != nil {
			b.Fatal(err)
		}
	}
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
