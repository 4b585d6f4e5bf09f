package gotest

import (
	"fmt"
	"strings"
	"testing"

	"frontload/engine/project/runner"
)

func TestFlagsAreSortedAsGoTestWould(t *testing.T) {
	args := JoinFlags(strings.Fields("-tags a -args staging"), strings.Fields("./p -race -coverprofile c.out -own 1 -short"))
	f, err := parseFlags("-p=1 -count=2", args)
	got := fmt.Sprint(f.build, f.test, f.known, f.packages, f.unknown, f.coverage(), f.values["p"], err)
	want := "[-tags=a -race=true] [-own 1 -test.short=true staging] [-tags a -race -coverprofile c.out -short] " +
		"[./p] [-own 1 -args staging] [-cover]1<nil>"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestFlagsThatLeaveNoRoomForBatches(t *testing.T) {
	for args, want := range map[string]string{
		"-list .": "-list", "-count 0": "-count=0", "-c": "-c", "-c=false -json": "", "-args -test.run=A": "-test.run=A",
	} {
		if f, _ := parseFlags("", strings.Fields(args)); f.fullPassOnly() != want {
			t.Errorf("%s: got %q", args, f.fullPassOnly())
		}
	}
}

func TestPatternsKeepWithinTheUsersFilter(t *testing.T) {
	for _, c := range []struct{ args, names, want string }{
		{"", "TestA TestB TestC/x(1) TestC/y", `^(TestA|TestB)$|^TestC$/^(x\(1\)|y)$`},
		{"-run A/x|[/|]|B", "TestA TestB TestC", `^(TestA)$/x|^(TestB)$`},
		{"-skip A|B/x", "TestA TestB TestB/x TestB/y", `^(TestB)$|^TestB$/^(y)$`},
		{"-run None", "TestA", "^$"},
	} {
		f, err := parseFlags("", strings.Fields(c.args))
		var names []string
		for name := range strings.FieldsSeq(c.names) {
			if f.selects(name) {
				names = append(names, name)
			}
		}
		if got := pattern(names, f.run); got != c.want || err != nil {
			t.Errorf("%s: got %s, %v", c.args, got, err)
		}
	}
}

// record returns an observer that writes a line for each result.
func record(lines *[]string) runner.Observer {
	return runner.Observer{
		Ended: func(r runner.Result) {
			*lines = append(*lines, strings.Join(strings.Fields(fmt.Sprintln(r.Name, r.Status, r.Reason, r.Output)), " "))
		},
		UnitEnded: func(r runner.UnitResult) {
			*lines = append(*lines, fmt.Sprintf("%s %v %q", r.Unit, r.Passed, r.Output))
		},
	}.Complete()
}

func TestBinaryOutputBecomesResults(t *testing.T) {
	const output = `^=== RUN   TestSkip
    a_test.go:3: no GPU
^--- SKIP: TestSkip (0.00s)
^=== RUN   TestWait
^=== PAUSE TestWait
^=== RUN   TestLiar
--- FAIL: TestLiar (0.00s)
no newline^--- PASS: TestLiar (0.00s)
^=== RUN   TestPanic
^=== RUN   TestPanic/in
^--- FAIL: TestPanic/in (0.00s)
^--- FAIL: TestPanic (0.00s)
panic: boom
`
	var lines []string
	tests := newTracker("p", record(&lines))
	for line := range strings.Lines(strings.ReplaceAll(output, "^", "\x16")) {
		tests.readLine([]byte(line))
	}
	tests.end(runner.ErrHung, false)
	want := "TestSkip skipped no GPU; TestLiar passed; TestPanic/in failed; TestPanic crashed panic: boom"
	if got := strings.Join(lines, "; "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestPlainOutputSaysOnlyWhatItShows(t *testing.T) {
	const output = "--- FAIL: TestA (0.00s)\n    why\nFAIL\nFAIL\twhole\t0.1s\n" +
		"--- FAIL: TestA (0.00s)\npanic: boom\nFAIL\tdied\t0.1s\n" +
		"leak\nFAIL\tmain\t0.1s\nok  \tfine\t(cached)\n"
	var lines []string
	reader := &textReader{Runner: &Runner{packages: map[string]*Package{}}, observer: record(&lines)}
	for _, name := range []string{"whole", "died", "main", "fine"} {
		reader.packages[name] = &Package{Tests: []*runner.Test{{Name: "TestA"}, {Name: "TestB"}}}
	}
	for line := range strings.Lines(output) {
		reader.readLine([]byte(line))
	}
	want := `TestA failed why; TestB passed; whole false ""; TestA failed panic: boom; died false ""; ` +
		`main false "leak\nFAIL\tmain\t0.1s"; TestA passed; TestB passed; fine true ""`
	if got := strings.Join(lines, "; "); got != want {
		t.Errorf("got %s", got)
	}
}
