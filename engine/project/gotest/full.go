package gotest

import (
	"context"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"frontload/engine/project/runner"
)

// RunAll implements runner.Runner. Unless every result is wanted, go test gets no flag but the
// user's: -json would make testing.Verbose true, and would not share the results that go test has cached.
func (r *Runner) RunAll(ctx context.Context, pass runner.FullPass, observer runner.Observer) (int, error) {
	packages, err := r.packagesFor(ctx, pass)
	if err != nil || len(packages) == 0 {
		return 0, err
	}
	var added []string
	if pass.FailFast {
		added = append(added, "-failfast")
	}
	var lines runner.Lines
	stdout := io.MultiWriter(&lines, pass.Stdout)
	switch {
	case r.flags.on("json"):
		lines.Each = newEventReader(observer, io.Discard, false).readLine
	case pass.EveryResult && r.flags.fullPassOnly() == "":
		added = append(added, "-json")
		lines.Each = newEventReader(observer, pass.Stdout, r.flags.on("v") || r.Flag("bench") != "").readLine
		stdout = &lines
	default:
		lines.Each = (&textReader{Runner: r, observer: observer, failFast: pass.FailFast || r.flags.on("failfast")}).readLine
	}

	cmd := exec.Command("go", r.arguments(added, packages)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.WorkDir(), stdout, pass.Stderr
	defer lines.Flush()
	return runner.ExitStatus(runner.Run(ctx, cmd))
}

// packagesFor returns the packages and patterns of a full pass. The go command tests a package once
// however often it is named, so the likely ones are simply put ahead of the user's own patterns.
func (r *Runner) packagesFor(ctx context.Context, pass runner.FullPass) ([]string, error) {
	// A retry of only some packages would leave a partial profile, or would miss those that -failfast kept from running.
	if pass.Again != nil && r.Flag("coverprofile") == "" && !pass.FailFast && !r.flags.on("failfast") {
		return pass.Again, nil
	}
	if r.Shard == nil {
		targets, err := r.targets(ctx)
		return slices.Concat(pass.First, targets), err
	}
	if r.flags.fullPassOnly() != "" && r.units == nil { // nothing has needed the list so far
		if _, err := r.List(ctx, nil); err != nil {
			return nil, err
		}
	}
	packages := slices.Clone(pass.First)
	for _, unit := range r.units {
		packages = append(packages, unit.Name)
	}
	return packages, nil
}

// arguments returns those of the go command. Flags that go test does not know must follow the packages.
func (r *Runner) arguments(added, packages []string) []string {
	return slices.Concat([]string{"test"}, r.flags.known, added, packages, r.flags.unknown)
}

// A textReader follows go test's plain output, which tells of each failed test and of each package.
type textReader struct {
	*Runner
	observer runner.Observer
	failFast bool

	// told has the tests that the present package's output has named, and text is all that output.
	told []*toldTest
	text runner.Clip
	// ended says that the binary has printed its last line, and so has not died.
	ended bool
}

type toldTest struct {
	name    string
	status  runner.Status
	seconds float64
	output  runner.Clip
}

var packageLine = regexp.MustCompile(`^(ok  |FAIL|\?   )\t(\S+)(?:\t([\d.]+)s|\t(\(cached\)))?`)

func (t *textReader) readLine(line []byte) {
	if unit, isLast := t.parsePackageLine(line); isLast {
		t.endPackage(unit, line)
		return
	}
	t.text.Add(line)
	t.ended = t.ended || string(line) == "FAIL\n"
	match := verdictLine.FindSubmatch(line)
	switch {
	case match != nil:
		seconds, _ := strconv.ParseFloat(string(match[3]), 64)
		t.told = append(t.told, &toldTest{name: string(match[2]), status: verdicts[string(match[1])], seconds: seconds})
	case len(t.told) > 0 && t.told[len(t.told)-1].status.Bad() && !t.ended:
		t.told[len(t.told)-1].output.Add(line)
	}
}

// parsePackageLine reads the line that ends a package's output, if this is one.
func (t *textReader) parsePackageLine(line []byte) (unit runner.UnitResult, isLast bool) {
	match := packageLine.FindSubmatch(line)
	if match == nil || t.packages[string(match[2])] == nil {
		return unit, false
	}
	unit = runner.UnitResult{Unit: string(match[2]), Passed: string(match[1]) != "FAIL", Cached: match[4] != nil}
	unit.Seconds, _ = strconv.ParseFloat(string(match[3]), 64) // a cached result has none
	return unit, true
}

// endPackage tells of a package's tests, now that it is known whose they are.
func (t *textReader) endPackage(unit runner.UnitResult, lastLine []byte) {
	told, anyFailed := map[string]bool{}, false
	for _, test := range t.told {
		if unit.Passed && test.status.Bad() {
			continue // a test has printed that line, or TestMain has forgiven the failure
		}
		result := newResult(unit.Unit, test.name, test.status)
		result.Seconds, result.Output = test.seconds, test.output.String()
		told[test.name], anyFailed = true, anyFailed || test.status.Bad()
		t.observer.Ended(result)
	}
	if unit.Passed || anyFailed && t.ended && !t.failFast {
		t.inferPasses(unit.Unit, told)
	}
	if !unit.Passed && !anyFailed {
		unit.Output = strings.TrimSpace(t.text.String() + string(lastLine))
	}
	t.observer.UnitEnded(unit)
	t.told, t.text, t.ended = nil, runner.Clip{}, false
}

// inferPasses tells of the tests that go test did not name, in a package that ran to its end.
func (t *textReader) inferPasses(unit string, told map[string]bool) {
	for _, test := range t.packages[unit].Tests {
		names := append([]string{test.Name}, t.subtests[test.ID]...)
		for _, name := range names {
			if !told[name] {
				result := newResult(unit, name, runner.Passed)
				result.Inferred = true
				t.observer.Ended(result)
			}
		}
	}
}
