package code_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/samples"
	"frontload/ui/uitest"
)

// BenchmarkWeight measures the time from a key until the new order's gain and cost are on the screen.
func BenchmarkWeight(b *testing.B) {
	suite, err := samples.Load("go-stdlib")
	if err != nil {
		b.Fatal(err)
	}
	for _, metric := range []string{plan.CE, plan.Risk} {
		b.Run(metric, func(b *testing.B) {
			p := uitest.Open(b, uitest.Input(b, plan.Request{Suite: suite, Settings: engine.Settings{"metric": metric}}))
			p.Types("6")
			p.Sees("all code")
			p.Types("down", "+")
			p.Sees("→ ×3:")
			for b.Loop() {
				p.Types("+")
				p.Sees("→ ×10:")
				p.Types("-")
				p.Sees("→ ×3:")
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(2*b.N), "ms/weight")
		})
	}
}

// largeSuite has 100,000 tests, and 10,000 files of 30 blocks.
func largeSuite() *model.Suite {
	const tests, files, blocks = 100_000, 10_000, 30
	s := &model.Suite{Name: "large", Unit: "block"}
	for i := range files * blocks {
		file := fmt.Sprintf("area%d/package%d/file%d.go", i/blocks/500, i/blocks/20, i/blocks)
		s.Requirements = append(s.Requirements, model.Requirement{File: file, Line: int32(i%blocks + 1)})
	}
	random := rand.New(rand.NewPCG(1, 1))
	for t := range tests {
		test := model.Test{ID: fmt.Sprintf("example.com/package%d.Test%d", t/200, t), Seconds: random.ExpFloat64() / 100}
		for i := range 30 {
			test.Covers = append(test.Covers, int32((t*3+i)%(files*blocks)))
		}
		s.Tests = append(s.Tests, test)
	}
	return s
}

// BenchmarkKeys measures the slowest kind of key, with the frame that follows it, on the large suite at 200×60.
func BenchmarkKeys(b *testing.B) {
	request := plan.Request{Suite: largeSuite(), Settings: engine.Settings{"algorithm": "ratio", "metric": plan.Risk}}
	p := uitest.Open(b, uitest.Input(b, request))
	p.Resize(200, 60)
	p.Types("6")
	p.Idle()
	keys := strings.Fields("down enter down enter down down enter down pgdown + esc / 7 enter end home esc down + - ] [")
	times := map[string][]time.Duration{}
	for b.Loop() {
		for _, key := range keys {
			began := time.Now()
			p.Types(key)
			p.Screen()
			times[key] = append(times[key], time.Since(began))
			p.Idle()
		}
	}
	var slowest time.Duration
	for key, all := range times {
		slices.Sort(all)
		b.Logf("%s: %v", key, all[len(all)/2])
		slowest = max(slowest, all[len(all)/2])
	}
	b.ReportMetric(slowest.Seconds()*1000, "ms/key")
}
