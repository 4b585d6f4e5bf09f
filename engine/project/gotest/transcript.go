package gotest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"frontload/engine/project/runner"
)

// Transcript implements runner.Runner. It writes the events of go test -json, a package at a time.
func (r *Runner) Transcript(results []runner.Result, problems []runner.UnitResult) []byte {
	var units []string
	resultsOf, problemsOf := map[string][]runner.Result{}, map[string]string{}
	for _, result := range results {
		resultsOf[result.Unit] = append(resultsOf[result.Unit], result)
		units = append(units, result.Unit)
	}
	for _, problem := range problems {
		problemsOf[problem.Unit] += problem.Output + "\n"
		units = append(units, problem.Unit)
	}
	slices.Sort(units)
	var text bytes.Buffer
	for _, unit := range slices.Compact(units) {
		transcript{&text, unit}.writePackage(resultsOf[unit], problemsOf[unit])
	}
	return text.Bytes()
}

// A transcript writes the events of one package.
type transcript struct {
	text *bytes.Buffer
	unit string
}

func (t transcript) write(e event) {
	e.Time, e.Package = time.Now().Format(time.RFC3339Nano), t.unit
	_ = json.NewEncoder(t.text).Encode(e) // it holds only strings and a finite number
}

func (t transcript) print(test, output string) {
	for line := range strings.Lines(output) {
		t.write(event{Action: "output", Test: test, Output: line})
	}
}

func (t transcript) writePackage(results []runner.Result, problem string) {
	subtests := map[string][]runner.Result{}
	for _, result := range results {
		subtests[result.Parent] = append(subtests[result.Parent], result)
	}
	t.write(event{Action: "start"})
	failed, seconds := problem != "", 0.0
	for _, result := range subtests[""] {
		t.writeTest(result, subtests[result.ID])
		failed = failed || result.Status.Bad()
		seconds += result.Seconds
	}
	word, action := "ok  ", "pass"
	if failed {
		word, action = "FAIL", "fail"
	}
	t.print("", fmt.Sprintf("%s%s\t%s\t%.3fs\n", problem, word, t.unit, seconds))
	t.write(event{Action: action, Elapsed: seconds})
}

func (t transcript) writeTest(result runner.Result, subtests []runner.Result) {
	t.write(event{Action: "run", Test: result.Name})
	t.print(result.Name, "=== RUN   "+result.Name+"\n"+result.Output)
	for _, subtest := range subtests {
		t.writeTest(subtest, nil)
	}
	verdict := "FAIL"
	for word, status := range verdicts {
		if status == result.Status {
			verdict = word
		}
	}
	t.print(result.Name, fmt.Sprintf("--- %s: %s (%.2fs)\n", verdict, result.Name, result.Seconds))
	t.write(event{Action: strings.ToLower(verdict), Test: result.Name, Elapsed: result.Seconds})
}
