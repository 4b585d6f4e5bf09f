package cli

import (
	"cmp"
	"encoding/json"

	"frontload/engine/project/testrun"
)

// runJSON is what run --json prints.
type runJSON struct {
	// Verdict is pass, fail, stopped, or partial for a pass that left tests out.
	Verdict  string  `json:"verdict"`
	Exit     int     `json:"exit"`
	FullPass bool    `json:"full_pass"`
	Seconds  float64 `json:"seconds"`
	// FirstFailure is in seconds from the start.
	FirstFailure float64 `json:"first_failure,omitempty"`
	RiskCleared  float64 `json:"risk_cleared,omitempty"`
	testrun.Counts
	Tests    []testJSON    `json:"tests"`
	LeftOut  []string      `json:"left_out"`
	Problems []problemJSON `json:"problems"`
}

type testJSON struct {
	ID      string  `json:"id"`
	Parent  string  `json:"parent,omitempty"`
	Status  string  `json:"status"`
	Phase   string  `json:"phase"`
	Seconds float64 `json:"seconds"`
	Reason  string  `json:"reason,omitempty"`
	// Doubt and Output are those of an earlier failure that did not stand, where the test did not fail.
	Doubt  string `json:"doubt,omitempty"`
	Output string `json:"output,omitempty"`
}

type problemJSON struct {
	Unit   string `json:"unit"`
	Output string `json:"output"`
}

func newRunJSON(report *testrun.Report) runJSON {
	out := runJSON{
		Verdict: "pass", Exit: report.Exit, FullPass: report.FullPass, Seconds: report.Seconds,
		FirstFailure: report.FirstFailure, RiskCleared: report.Cleared, Counts: report.Counts(),
		Tests: []testJSON{}, LeftOut: []string{}, Problems: []problemJSON{},
	}
	switch {
	case report.Stopped:
		out.Verdict, out.Exit = "stopped", cmp.Or(out.Exit, 1)
	case report.Exit != 0:
		out.Verdict = "fail"
	case len(report.LeftOut) > 0:
		out.Verdict = "partial"
	}
	for _, o := range report.Outcomes {
		test := testJSON{
			ID: o.ID, Parent: o.Parent, Status: string(o.Status), Phase: string(o.Phase),
			Seconds: o.Seconds, Reason: o.Reason, Output: o.Output,
		}
		if o.Earlier != nil {
			test.Doubt, test.Output = o.Doubt(), o.Earlier.Output
		}
		out.Tests = append(out.Tests, test)
	}
	for _, test := range report.LeftOut {
		out.LeftOut = append(out.LeftOut, test.ID)
	}
	for _, problem := range report.Problems {
		out.Problems = append(out.Problems, problemJSON{problem.Unit, problem.Output})
	}
	return out
}

// planJSON is what run --dry-run --json prints.
type planJSON struct {
	FullPass bool `json:"full_pass"`
	// Chosen lists the tests of the early pass or, with no full pass, all that would run.
	Chosen []string          `json:"chosen"`
	Tests  []plannedTestJSON `json:"tests"`
}

type plannedTestJSON struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
	// Seconds is a guess where Unmeasured is set.
	Seconds    float64 `json:"seconds"`
	Unmeasured bool    `json:"unmeasured,omitempty"`
}

func newPlanJSON(planned *testrun.Planned, reasons []string) planJSON {
	p := planned.Plan
	out := planJSON{FullPass: planned.FullPass, Chosen: p.Suite.IDs(planned.Chosen), Tests: []plannedTestJSON{}}
	for _, t := range planned.Order {
		out.Tests = append(out.Tests, plannedTestJSON{p.Suite.Tests[t].ID, reasons[t], p.Seconds(t), isUnmeasured(p, t)})
	}
	return out
}

// printJSON prints an object to standard output. Under --watch there is one for each run.
func (p *runPrinter) printJSON(v any) {
	encoder := json.NewEncoder(p.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(v) // a write that fails cancels the run, with its own error
}
