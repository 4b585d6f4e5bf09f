package population_test

import (
	"testing"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model/modeltest"
	"frontload/ui/uitest"
)

// BenchmarkPages times a frame of each page on 100,000 tests.
func BenchmarkPages(b *testing.B) {
	const tests = 100_000
	seconds, covers := make([]float64, tests), make([][]int, tests)
	for i := range tests {
		seconds[i], covers[i] = float64(1+i%7), []int{i % 100}
	}
	settings := engine.Settings{"population": "10", "crossover": "PMX", "mutation": "DM", "mutation-rate": "1"}
	p := uitest.Open(b, uitest.Input(b, plan.Request{Suite: modeltest.New(seconds, covers...), Settings: settings}))
	p.Types("3", "n")
	for _, name := range pageNames {
		p.Idle()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p.Resize(120, 36) // any event draws a frame
				p.Screen()
			}
		})
		p.Types("right")
	}
}
