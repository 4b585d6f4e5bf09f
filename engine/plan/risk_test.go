package plan_test

import (
	"fmt"
	"slices"
	"testing"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/format"
)

// shop has five tests of one second. Each of a to d covers a file of its own, and the earlier cover
// more, so that with no evidence the order is a, b, c, d, e.
func shop() *model.Suite {
	suite := &model.Suite{Project: &model.Project{}}
	for i, id := range []string{"a", "b", "c", "d", "e"} {
		test := model.Test{ID: id, Seconds: 1}
		for line := range int32(4 - i) {
			test.Covers = append(test.Covers, int32(len(suite.Requirements)))
			block := model.Requirement{File: id + "/x.go", Line: 10*line + 1, EndLine: 10*line + 5}
			suite.Requirements = append(suite.Requirements, block)
		}
		suite.Tests = append(suite.Tests, test)
	}
	return suite
}

func lineOf(id string, age int) plan.ChangedLines {
	return plan.ChangedLines{File: id + "/x.go", Line: 5, EndLine: 7, Age: age}
}

func TestEvidenceMovesTestsForward(t *testing.T) {
	failed := plan.Record{}.After(plan.Failed, 0)
	faded := failed.After(plan.Passed, 0).After(plan.Passed, 0)
	for name, c := range map[string]struct {
		evidence plan.Evidence
		weights  model.Weights
		want     string
		why      string // of the first test
	}{
		"none":           {want: "[a b c d e]"},
		"a changed line": {evidence: plan.Evidence{Lines: []plan.ChangedLines{lineOf("d", 0)}}, want: "[d a b c e]", why: "covers changed lines"},
		"between blocks": {
			evidence: plan.Evidence{Lines: []plan.ChangedLines{{File: "c/x.go", Line: 6, EndLine: 10}}},
			want:     "[a b c d e]",
		},
		"recent before earlier": {
			evidence: plan.Evidence{Lines: []plan.ChangedLines{lineOf("c", 2), lineOf("d", 0)}},
			want:     "[d c a b e]", why: "covers changed lines",
		},
		"direct use before indirect": {
			evidence: plan.Evidence{Files: []plan.ChangedFile{
				{File: "k.go", Tests: []string{"d", "e"}, Indirect: true, Why: "imports changed k.go"},
				{File: "k.go", Tests: []string{"e"}, Why: "uses changed K"},
			}},
			want: "[e d a b c]", why: "uses changed K",
		},
		"a new test":     {evidence: plan.Evidence{New: []string{"e", "gone"}}, want: "[e a b c d]", why: "new"},
		"an edited test": {evidence: plan.Evidence{Edited: []plan.EditedTest{{ID: "c"}}}, want: "[c a b d e]", why: "test changed"},
		"a new test that has passed, after a change": {
			evidence: plan.Evidence{
				New: []string{"e"}, History: plan.History{"e": {}},
				Lines: []plan.ChangedLines{lineOf("d", 0)},
			},
			want: "[d e a b c]", why: "covers changed lines",
		},
		"failures fade": {evidence: plan.Evidence{History: plan.History{"e": failed, "d": faded}}, want: "[e d a b c]", why: "failed last time"},
		"a flake is no failure": {
			evidence: plan.Evidence{History: plan.History{"e": plan.Record{}.After(plan.Flaked, 0)}},
			want:     "[a b c d e]",
		},
		"recent times": {evidence: plan.Evidence{History: plan.History{"a": {Seconds: 100}}}, want: "[b c d a e]"},
		"a weight":     {weights: model.Weights{{Path: "d"}: 10, {Path: "a/x.go", Line: 1, EndLine: 25}: 0}, want: "[d b c a e]"},
		"a change that is ignored": {
			evidence: plan.Evidence{
				Lines: []plan.ChangedLines{lineOf("d", 0)},
				Files: []plan.ChangedFile{{File: "d/k.go", Tests: []string{"c"}}},
			},
			weights: model.Weights{{Path: "d"}: 0},
			want:    "[a b c d e]",
		},
	} {
		p := mustPlan(t, plan.Request{Suite: shop(), Evidence: c.evidence, Pins: model.Pins{Weights: c.weights}})
		order := mustSolve(t, p).Order
		if got := fmt.Sprint(p.Suite.IDs(order)); got != c.want || p.Why(order[0]) != c.why {
			t.Errorf("%s: got %s, the first as %q; want %s, %q", name, got, p.Why(order[0]), c.want, c.why)
		}
	}
}

func TestEvidenceLeavesCEAlone(t *testing.T) {
	evidence := plan.Evidence{Lines: []plan.ChangedLines{lineOf("d", 0)}, History: plan.History{"a": {Seconds: 100}}}
	p := mustPlan(t, plan.Request{Suite: shop(), Evidence: evidence, Settings: engine.Settings{"metric": plan.CE}})
	result := mustSolve(t, p)
	if !slices.Equal(result.Order, model.Identity(5)) || result.Loss != shop().CE().Loss(result.Order) {
		t.Errorf("got %+v", result)
	}
}

func TestANewTestTakesTheMedianTime(t *testing.T) {
	suite := shop()
	for i, seconds := range []float64{1, 2, 30, 0, 0} {
		suite.Tests[i].Seconds = seconds
	}
	evidence := plan.Evidence{New: []string{"e"}}
	p := mustPlan(t, plan.Request{Suite: suite, Evidence: evidence})
	if got := p.Suite.Costs(); !slices.Equal(got, []float64{1, 2, 30, 0, 2}) || suite.Tests[4].Seconds != 0 {
		t.Errorf("got %v", got)
	}
}

func TestPatternsGiveTheirReasonAndChangesWithNoTestAreNamed(t *testing.T) {
	files := []plan.ChangedFile{{File: "notes.txt"}, {File: "k.go"}, {File: "k.go", Tests: []string{"a"}, Indirect: true}}
	pins := model.Pins{First: []string{"e"}}.WithPattern("a|b", "needs the network", true)
	p := mustPlan(t, plan.Request{Suite: shop(), Pins: pins, Evidence: plan.Evidence{Files: files}})
	if p.Why(0) != "pinned: needs the network" || p.Why(4) != "pinned" || !p.Pinned.Closes(1) || !p.Pinned.Opens(4) {
		t.Errorf("got %q and %q", p.Why(0), p.Why(4))
	}
	if got := p.Unreached(); !slices.Equal(got, []string{"notes.txt"}) {
		t.Errorf("unreached: %v", got)
	}
}

func TestReportsAloneGiveAnOrder(t *testing.T) {
	suite := &model.Suite{Untimed: true}
	for _, id := range []string{"slow", "quick", "failed", "unseen", "skipped"} {
		suite.Tests = append(suite.Tests, model.Test{ID: id, Seconds: 1})
	}
	reports := &format.History{Suite: suite, Runs: []format.PastRun{{Results: []format.PastResult{
		{ID: "slow", Outcome: format.Passed, Seconds: 9},
		{ID: "quick", Outcome: format.Passed, Seconds: 2},
		{ID: "failed", Outcome: format.Failed, Seconds: 4},
		{ID: "skipped", Outcome: format.Skipped},
	}}}}
	p := mustPlan(t, plan.Request{Suite: suite, Evidence: plan.Evidence{}.WithReports(reports)})
	if got := fmt.Sprint(p.Suite.IDs(mustSolve(t, p).Order)); got != "[unseen failed quick skipped slow]" {
		t.Errorf("got %s", got)
	}
}
