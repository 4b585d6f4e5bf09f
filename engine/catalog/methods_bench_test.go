package catalog

import (
	"testing"

	"frontload/engine"
	"frontload/model/format"
	"frontload/model/modeltest"
)

// BenchmarkMethods runs each method with its default settings on the largest real suite.
func BenchmarkMethods(b *testing.B) {
	suite, _, err := format.Load(b.Context(), modeltest.Data(b, "go/MultiACoverage.dat"), format.Options{})
	if err != nil {
		b.Fatal(err)
	}
	p := suite.CE()
	for _, m := range Methods {
		b.Run(m.Name, func(b *testing.B) {
			for b.Loop() {
				s, err := engine.Solve(b.Context(), m, p, nil)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(100*p.Loss(s.Order()), "%loss")
				b.ReportMetric(float64(s.Generation), "steps")
			}
		})
	}
}
