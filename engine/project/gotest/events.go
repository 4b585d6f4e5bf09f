package gotest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"frontload/engine/project/runner"
)

// An event is a line of go test -json.
type event struct {
	Time        string `json:",omitempty"`
	Action      string
	Package     string  `json:",omitempty"`
	Test        string  `json:",omitempty"`
	Elapsed     float64 `json:",omitempty"`
	Output      string  `json:",omitempty"`
	ImportPath  string  `json:",omitempty"`
	FailedBuild string  `json:",omitempty"`
}

// An eventReader follows go test -json, and prints about what go test would have without that flag.
type eventReader struct {
	observer runner.Observer
	out      io.Writer
	// verbose prints all the output, as -v does.
	verbose  bool
	trackers map[string]*tracker
	// builds has the compiler's output, by the import path that it gives.
	builds map[string]string
}

func newEventReader(observer runner.Observer, out io.Writer, verbose bool) *eventReader {
	r := &eventReader{
		observer: observer, out: out, verbose: verbose, trackers: map[string]*tracker{}, builds: map[string]string{},
	}
	r.observer.Ended = func(result runner.Result) {
		if result.Status.Bad() && !verbose {
			fmt.Fprintf(out, "--- FAIL: %s (%.2fs)\n%s", result.Name, result.Seconds, result.Output)
		}
		observer.Ended(result)
	}
	return r
}

func (r *eventReader) readLine(line []byte) {
	var e event
	if json.Unmarshal(line, &e) != nil {
		fmt.Fprintf(r.out, "%s", line)
		return
	}
	if r.verbose || e.Action == "build-output" {
		fmt.Fprint(r.out, e.Output)
	}
	if e.Package == "" {
		r.builds[e.ImportPath] += e.Output
		return
	}
	tests := r.trackers[e.Package]
	if tests == nil {
		tests = newTracker(e.Package, r.observer)
		r.trackers[e.Package] = tests
	}
	status, isVerdict := verdicts[strings.ToUpper(e.Action)]
	switch {
	case e.Action == "output":
		readOutput(tests, e)
	case !isVerdict:
		tests.frame(strings.ToUpper(e.Action), e.Test)
	case e.Test == "":
		r.endPackage(tests, e)
	default:
		tests.finish(e.Test, status, e.Elapsed)
		tests.releaseFailure(runner.Failed) // go test has held the event back until all its output had come
	}
}

// readOutput gives a test its output, without the lines that frame it.
func readOutput(tests *tracker, e event) {
	framing := strings.HasPrefix(e.Output, "=== ") ||
		strings.Contains(e.Output, "--- ") && verdictLine.MatchString(e.Output)
	if e.Test == "" || !framing {
		tests.current = tests.find(e.Test)
		tests.print([]byte(e.Output))
	}
}

func (r *eventReader) endPackage(tests *tracker, e event) {
	delete(r.trackers, e.Package)
	unit := runner.UnitResult{Unit: e.Package, Passed: e.Action != "fail", Seconds: e.Elapsed}
	var exit error
	if !unit.Passed {
		exit = errors.New("its process ended")
	}
	outside := tests.end(exit, false)
	lastLine := outside[strings.LastIndexByte(strings.TrimSuffix(outside, "\n"), '\n')+1:]
	unit.Cached = strings.Contains(lastLine, "\t(cached)")
	if !unit.Passed && !tests.failed {
		unit.Output = strings.TrimSpace(r.builds[e.FailedBuild] + outside)
	}
	switch {
	case r.verbose:
	case unit.Passed:
		fmt.Fprint(r.out, lastLine)
	default:
		fmt.Fprint(r.out, outside)
	}
	r.observer.UnitEnded(unit)
}
