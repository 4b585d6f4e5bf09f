package gotest

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"frontload/engine/project/runner"
)

// A tracker follows the tests of one package through its output, and turns them into results.
type tracker struct {
	unit     string
	observer runner.Observer
	// live says that the output comes as it is printed, so that the clock gives the tests' times.
	live bool

	// open has the tests that have started and not ended, oldest first.
	open []*openTest
	// current is the test that output belongs to, or nil.
	current *openTest
	// failure is a failed test whose result is held back, because a panic or an example's output follows its last line.
	failure *openTest
	outside runner.Clip
	// failed says that a test has.
	failed bool
}

type openTest struct {
	name   string
	output runner.Clip
	// seconds is its time by the clock, and printed by its last line.
	seconds, printed float64
	// resumed is when it last began to run. It is zero while the test waits its turn.
	resumed time.Time
}

func newTracker(unit string, observer runner.Observer) *tracker {
	return &tracker{unit: unit, observer: observer}
}

// marker starts each line that the testing package itself prints under -test.v=test2json.
const marker = 0x16

// verdictLine matches the line that ends a test.
var verdictLine = regexp.MustCompile(`^\s*--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)s\)`)

var verdicts = map[string]runner.Status{"PASS": runner.Passed, "FAIL": runner.Failed, "SKIP": runner.Skipped}

// readLine takes a line that a test binary has printed.
func (t *tracker) readLine(line []byte) {
	at := bytes.IndexByte(line, marker)
	if at < 0 {
		t.print(line)
		return
	}
	t.print(line[:at])
	text := strings.TrimSpace(string(line[at+1:]))
	words := strings.Fields(text)
	match := verdictLine.FindStringSubmatch(text)
	switch {
	case match != nil:
		seconds, _ := strconv.ParseFloat(match[3], 64)
		t.finish(match[2], verdicts[match[1]], seconds)
	case len(words) >= 2 && words[0] == "===":
		t.frame(words[1], strings.Join(words[2:], " "))
	case text == "PASS" || text == "FAIL":
		t.releaseFailure(runner.Failed)
		t.current = nil
	default:
		t.print(line[at:])
	}
}

// frame takes a line such as "=== RUN TestA".
func (t *tracker) frame(verb, name string) {
	switch verb {
	case "RUN":
		t.start(name)
	case "CONT":
		t.resume(name)
	case "PAUSE":
		t.pause(name)
	case "NAME":
		t.current = t.find(name)
	}
}

func (t *tracker) id(name string) string { return t.unit + "." + name }

func (t *tracker) find(name string) *openTest {
	for _, test := range slices.Backward(t.open) {
		if test.name == name {
			return test
		}
	}
	return nil
}

func (t *tracker) print(text []byte) {
	switch {
	case t.failure != nil:
		t.failure.output.Add(text)
	case t.current != nil:
		t.current.output.Add(text)
	default:
		t.outside.Add(text)
	}
}

func (t *tracker) start(name string) {
	t.open = append(t.open, &openTest{name: name})
	t.resume(name)
}

func (t *tracker) resume(name string) {
	t.releaseFailure(runner.Failed)
	t.current = t.find(name)
	if t.current != nil {
		t.current.resumed = time.Now()
		t.observer.Started(t.id(name))
	}
}

func (t *tracker) pause(name string) {
	test := t.find(name)
	if test != nil {
		test.stopClock()
		t.observer.Paused(t.id(name))
	}
}

func (test *openTest) stopClock() {
	if !test.resumed.IsZero() {
		test.seconds += time.Since(test.resumed).Seconds()
		test.resumed = time.Time{}
	}
}

// finish ends a test. printed is the time that go test gives it.
func (t *tracker) finish(name string, status runner.Status, printed float64) {
	t.releaseFailure(runner.Failed)
	test := t.find(name)
	if test == nil {
		return
	}
	t.open = slices.DeleteFunc(t.open, func(other *openTest) bool { return other == test })
	t.current = nil
	test.stopClock()
	test.printed = printed
	const rounding = 0.005 // go test prints hundredths
	if !t.live || printed-rounding > test.seconds {
		test.seconds = printed
	}
	if status == runner.Failed {
		t.failure = test
	} else {
		t.report(test, status)
	}
}

func (t *tracker) releaseFailure(status runner.Status) {
	test := t.failure
	if test != nil {
		t.failure = nil
		t.report(test, status)
	}
}

func (t *tracker) report(test *openTest, status runner.Status) {
	result := newResult(t.unit, test.name, status)
	result.Seconds, result.Printed = test.seconds, test.printed
	output := emphasis.Replace(test.output.String())
	switch {
	case status.Bad():
		t.failed = true
		result.Output = output
	case status == runner.Skipped:
		result.Reason = skipReason(output)
	}
	t.observer.Ended(result)
}

// emphasis removes the control characters with which newer versions of Go bracket error messages.
var emphasis = strings.NewReplacer("\x0f", "", "\x0e", "")

func newResult(unit, name string, status runner.Status) runner.Result {
	result := runner.Result{ID: unit + "." + name, Unit: unit, Name: name, Status: status}
	parent, _, nested := strings.Cut(name, "/")
	if nested {
		result.Parent = unit + "." + parent
	}
	return result
}

var logPrefix = regexp.MustCompile(`(?m)^\s+\S+\.go:\d+: ?`)

// skipReason returns the last message that a skipped test logged.
func skipReason(output string) string {
	messages := logPrefix.Split(output, -1)
	if len(messages) == 1 {
		return ""
	}
	return strings.TrimSpace(messages[len(messages)-1])
}

// end takes the end of the process, and the error that it ended with. It returns the output of no test.
func (t *tracker) end(exit error, hung bool) (outside string) {
	if t.failure != nil { // the binary never printed its last line, so this failure was a panic
		t.releaseFailure(runner.Crashed)
		return t.outside.String()
	}
	var trail runner.Clip // what was printed last, such as the stacks, whichever test it was credited to
	if t.current != nil {
		trail.Add([]byte(t.current.output.Take()))
	} else if len(t.open) > 0 {
		trail.Add([]byte(t.outside.String()))
	}
	if exit != nil {
		trail.Add([]byte(exit.Error() + "\n"))
	}
	status := runner.Crashed
	if hung || strings.Contains(trail.String(), "panic: test timed out after") {
		status = runner.Hung
	}
	for _, test := range slices.Backward(t.open) {
		if test.resumed.IsZero() || exit == nil {
			continue
		}
		test.stopClock()
		test.output.Add([]byte(trail.Take()))
		t.report(test, status)
	}
	return t.outside.String()
}
