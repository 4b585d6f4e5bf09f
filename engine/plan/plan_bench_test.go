package plan_test

import (
	"fmt"
	"testing"

	"frontload/engine/plan"
	"frontload/model"
)

// BenchmarkWith measures what the explorer does before it answers a key that pins a test or changes
// a weight, on 100,000 tests and 10,000 files.
func BenchmarkWith(b *testing.B) {
	const tests, files, blocks = 100_000, 10_000, 30
	s := &model.Suite{Project: &model.Project{}}
	for file := range files {
		name := fmt.Sprintf("area%d/package%d/file%d.go", file/500, file/20, file)
		for line := range int32(blocks) {
			s.Requirements = append(s.Requirements, model.Requirement{File: name, Line: line + 1})
		}
	}
	for t := range tests {
		test := model.Test{ID: fmt.Sprintf("example.com/package%d.Test%d", t/200, t), Seconds: float64(1 + t%7)}
		for i := range 30 {
			test.Covers = append(test.Covers, int32((t*3+i)%(files*blocks)))
		}
		s.Tests = append(s.Tests, test)
	}
	pins := model.Pins{}.WithPattern("Test77|_e2e", "", true)
	evidence := plan.Evidence{Lines: []plan.ChangedLines{{File: s.Requirements[99].File, Line: 1}}, History: plan.History{}}
	for _, test := range s.Tests {
		evidence.History[test.ID] = plan.Record{Seconds: test.Seconds}
	}
	p := mustPlan(b, plan.Request{Suite: s, Pins: pins, Evidence: evidence})
	for name, changed := range map[string]func(i int) model.Pins{
		"pin":    func(i int) model.Pins { return pins.WithFirst([]string{s.Tests[i%tests].ID}) },
		"weight": func(i int) model.Pins { return pins.WithWeight(model.Place{Path: "area3"}, float64(i)) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if _, err := p.With(p.Settings, changed(i)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
