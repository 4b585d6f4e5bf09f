package run_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/plan"
	"frontload/engine/project/runner"
	"frontload/engine/project/testrun"
	"frontload/model"
	"frontload/ui/uitest"
	"frontload/ui/view/run"
)

// An engineer has a project open in the Run view, and the test plays the part of its runner.
type engineer struct {
	*uitest.Person
	tb      testing.TB
	scripts <-chan *run.Script
	script  *run.Script
}

const shopTests = "package shop\n\nfunc TestCart(t *testing.T) {\n\tcheck(t, Cart())\n}\n\nfunc TestPay(t *testing.T) {\n\tcheck(t, Pay())\n}\n"

func shop() *model.Suite {
	suite := &model.Suite{Name: "shop", Unit: "block", Project: &model.Project{
		Runner:  "go",
		Sources: map[string]map[string][2]int32{"shop_test.go": {"ex/shop.TestCart": {3, 5}, "ex/shop.TestPay": {7, 9}}},
	}}
	for i, name := range []string{"Cart", "Pay", "Refund", "Export"} {
		suite.Requirements = append(suite.Requirements, model.Requirement{File: "shop.go", Line: int32(i + 1), EndLine: int32(i + 1)})
		suite.Tests = append(suite.Tests, model.Test{ID: "ex/shop.Test" + name, Seconds: float64(i + 1), Covers: []int32{int32(i)}})
	}
	return suite
}

func open(tb testing.TB, suite *model.Suite) *engineer {
	tb.Helper()
	e := &engineer{tb: tb, scripts: run.Scripts(tb)}
	in := uitest.Input(tb, plan.Request{Suite: suite})
	in.Dir, in.View = tb.TempDir(), "Run"
	save(tb, filepath.Join(in.Dir, "shop_test.go"), shopTests)
	e.Person = uitest.Open(tb, in)
	e.Idle()
	return e
}

func save(tb testing.TB, path, text string) {
	tb.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
}

// starts presses keys, waits for the run that follows, and announces its plan.
func (e *engineer) starts(keys ...string) {
	e.tb.Helper()
	e.Types(keys...)
	e.Until("a run", func() bool { return len(e.scripts) > 0 })
	e.script = <-e.scripts
	known := e.State().Known
	planned := testrun.Planned{Plan: known.Plan, Order: known.Order, Chosen: known.Order[:2], FullPass: true, FullSeconds: 10}
	phase := testrun.EarlyPass
	if e.script.Only != nil {
		planned.Chosen, planned.FullPass, phase = nil, false, testrun.OrderedPass
		for _, id := range e.script.Only {
			planned.Chosen = append(planned.Chosen, known.Plan.Suite.Index()[id])
		}
	}
	e.hears(planned, testrun.PhaseBegan{Phase: phase})
}

func (e *engineer) hears(events ...testrun.Event) {
	for _, event := range events {
		e.script.Send <- event
	}
}

func ended(phase testrun.Phase, name string, status runner.Status, output string) testrun.TestEnded {
	result := runner.Result{ID: "ex/shop." + name, Status: status, Seconds: 0.5, Output: output}
	parent, _, isSubtest := strings.Cut(name, "/")
	if isSubtest {
		result.Parent = "ex/shop." + parent
	}
	return testrun.TestEnded{Result: result, Phase: phase, Listed: !isSubtest}
}

func finished(exit int, results ...testrun.TestEnded) testrun.Finished {
	report := &testrun.Report{Exit: exit}
	for _, result := range results {
		report.Outcomes = append(report.Outcomes, &testrun.Outcome{Result: result.Result, Listed: true})
	}
	return testrun.Finished{Report: report}
}

func (e *engineer) lacks(text string) {
	e.tb.Helper()
	if strings.Contains(e.Screen(), text) {
		e.tb.Errorf("%q is on the screen:\n%s", text, e.Screen())
	}
}

func TestGoldenScreens(t *testing.T) { open(t, shop()).Golden("before a run") }

func TestASampleCannotBeRun(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "paper"))
	p.Types("7", "enter")
	p.Sees("frontload collect", "only a suite that was collected from a project can be run")
}

func TestResultsStreamInAndAFailureOpensAtOnce(t *testing.T) {
	e := open(t, shop())
	e.starts("enter")
	if want := e.State().Suite.IDs(e.State().Known.Order); !slices.Equal(e.script.Order, want) || e.script.Ordered {
		t.Errorf("ran %+v, want the order on screen, %q, and a full pass", e.script.Options, want)
	}
	cart, pay := ended(testrun.EarlyPass, "TestCart", runner.Passed, ""), ended(testrun.EarlyPass, "TestPay", runner.Failed, "")
	e.hears(testrun.TestStarted{ID: cart.ID}, cart)
	e.Sees("RUNNING", "early pass", "tests 1/2", "about 12s left", "risk cleared   25%", "✓ TestCart")

	e.hears(ended(testrun.EarlyPass, "TestPay/card", runner.Failed, "    shop_test.go:8: got 2, want 3\n"))
	e.Sees("FAILING", "▸ │✗ TestPay", "--- TestPay/card", "shop_test.go:8: got 2, want 3", "8 ▸     check(t, Pay())")

	e.hears(pay, testrun.PhaseBegan{Phase: testrun.FullPass}, testrun.Output{Text: "FAIL\tex/shop\n"}, finished(1, cart, pay))
	e.Sees(" FAIL  1 failed, 1 passed in ", "first failure after", "got 2, want 3")
	e.Types("l")
	e.Sees("Log of go test", "FAIL    ex/shop")
}

func TestAFailureThatTheFullPassOverturnsIsInDoubt(t *testing.T) {
	e := open(t, shop())
	e.starts("enter")
	passed := ended(testrun.FullPass, "TestPay", runner.Passed, "")
	e.hears(ended(testrun.EarlyPass, "TestPay", runner.Failed, "no cart"), testrun.PhaseBegan{Phase: testrun.FullPass}, passed)
	e.hears(finished(0, passed))
	e.Sees(" PASS ", "? TestPay", "order-dependent or flaky", "no cart")
}

func TestARunnerThatFailsWithNoFailingTestShowsItsLog(t *testing.T) {
	e := open(t, shop())
	e.starts("enter")
	e.hears(testrun.Output{Text: "coverage of 80% not reached\n"}, finished(1))
	e.Sees(" FAIL ", "the runner ended with status 1", "coverage of 80% not reached")
}

func TestRerunningOneTestKeepsTheOtherResults(t *testing.T) {
	e := open(t, shop())
	e.starts("enter")
	cart, pay := ended(testrun.EarlyPass, "TestCart", runner.Failed, "a"), ended(testrun.EarlyPass, "TestPay", runner.Failed, "b")
	e.hears(cart, pay, finished(1, cart, pay))
	e.Sees(" FAIL ")

	e.starts("down", "r")
	if !slices.Equal(e.script.Only, []string{pay.ID}) {
		t.Errorf("ran only %q", e.script.Only)
	}
	mended := ended(testrun.OrderedPass, "TestPay", runner.Passed, "")
	end := finished(0, mended)
	end.Report.LeftOut = make([]*runner.Test, 3)
	e.hears(mended, end)
	e.Sees("PASS (partial)", "1 passed, 3 not run", "✓ TestPay", "✗ TestCart")

	e.starts("R")
	if !slices.Equal(e.script.Only, []string{cart.ID}) {
		t.Errorf("ran only %q", e.script.Only)
	}
	e.Types("x")
	e.Sees("STOPPED")
}

func TestSwitchesAndPinsReachTheRun(t *testing.T) {
	e := open(t, shop())
	e.starts("P", "X", "enter")
	if !e.script.Ordered || !e.script.FailFast {
		t.Errorf("ran with %+v", e.script.Options)
	}
	e.Sees("building the tests")
	e.hears(testrun.TestStarted{ID: "ex/shop.TestCart"}, ended(testrun.EarlyPass, "TestCart", runner.Passed, ""))
	e.Types("end", "t")
	e.Until("a new order", func() bool { return len(e.script.Reorders) > 0 })
	if order := <-e.script.Reorders; order[0] != "ex/shop.TestExport" {
		t.Errorf("the new order is %q", order)
	}
	known := e.State().Known
	e.hears(testrun.Planned{Plan: known.Plan, Order: known.Order, Chosen: known.Order})
	e.Until("the pinned test to follow the one that has run", func() bool {
		return regexp.MustCompile(`✓ TestCart.*\n.*· TestExport +pinned`).MatchString(e.Screen())
	})
}

func TestASaveCancelsTheRunAndStartsAnother(t *testing.T) {
	e := open(t, shop())
	e.starts("v")
	save(t, filepath.Join(e.State().Dir, "shop_test.go"), shopTests+"\n// more\n")
	e.starts()
	e.Sees("Run 2: shop_test.go was saved", "stopped")
	if e.script.Order != nil {
		t.Error("the order on screen was from before the save")
	}
}

func TestAFailureIsAnnouncedInOtherViews(t *testing.T) {
	e := open(t, shop())
	e.starts("enter", "2")
	e.hears(ended(testrun.EarlyPass, "TestPay", runner.Failed, "no cart"))
	e.Sees("TestPay failed: 7 shows it")
	e.Types("7")
	e.Sees("no cart")
}

func TestOutputStaysTextAndCanBeScrolledAndSearched(t *testing.T) {
	var text strings.Builder
	text.WriteString("\x1b[31mred\x1b[0m \x1b[2J\x1b]0;title\a\xff\n" + strings.Repeat("日本", 5000) + "\n")
	for i := range 50_000 {
		fmt.Fprintf(&text, "line %d%s\n", i, map[bool]string{true: " Needle"}[i%20_000 == 7])
	}
	e := open(t, shop())
	e.starts("enter")
	e.hears(ended(testrun.EarlyPass, "TestPay", runner.Failed, text.String()))
	e.Sees(`red \x1b[2J\x1b]0;title\a\ufffd`, "日本日本")
	e.Types("/", "needle", "enter")
	e.Sees("line 7 Needle", "match 1 of 3")
	e.Types("N")
	e.Sees("line 40007 Needle", "match 3 of 3")
	e.Types("n", "n")
	e.Sees("line 20007 Needle", "match 2 of 3")
	e.Types("end")
	e.Sees("line 49999")
	e.Types("pgup")
	e.lacks("line 49999")
	e.Types("home")
	e.Sees("red ")
	for _, size := range [][2]int{{40, 12}, {41, 13}, {80, 24}, {100, 15}, {200, 60}} {
		e.Resize(size[0], size[1])
		e.Types("end", "up", "pgup", "home", "down", "0", "pgdown", "0")
		e.Sees("FAILING")
	}
}

func TestALongTracebackOpensAtItsError(t *testing.T) {
	e := open(t, shop())
	e.starts("enter")
	e.hears(ended(testrun.EarlyPass, "TestPay", runner.Failed, strings.Repeat("code\n", 80)+">  rate\nE   NameError\n"))
	e.Sees(">  rate", "E   NameError")
}

func TestEditorCommands(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no shell to read $EDITOR")
	}
	t.Setenv("PATH", "")
	const file = "/p/$(a b).go"
	for editor, want := range map[string]string{
		"":          `vi "$@"|sh|+7|` + file,
		"emacs -nw": `emacs -nw "$@"|sh|+7|` + file,
		"code -w":   `code -w "$@"|sh|--goto|` + file + ":7",
	} {
		if got := strings.Join(run.EditorCommand(editor, file, 7).Args[2:], "|"); got != want {
			t.Errorf("%q gives %s, want %s", editor, got, want)
		}
	}
}

// BenchmarkKeys reports the slowest frames while 100,000 results stream in, and a failure shows 3 MB of output.
func BenchmarkKeys(b *testing.B) {
	suite := shop()
	for i := range 100_000 {
		suite.Requirements = append(suite.Requirements, model.Requirement{File: fmt.Sprintf("p%d/f.go", i/10), Line: int32(i%10 + 1)})
		suite.Tests = append(suite.Tests, model.Test{ID: fmt.Sprint("ex/shop.Test", i), Seconds: 0.01, Covers: []int32{int32(i + 4)}})
	}
	e := open(b, suite)
	var frames []time.Duration
	timed := func(do func()) {
		began := time.Now()
		do()
		frames = append(frames, time.Since(began))
	}
	for b.Loop() {
		e.starts("enter")
		go func() {
			e.hears(ended(testrun.EarlyPass, "TestPay", runner.Failed, strings.Repeat("x\n", 1_500_000)))
			e.hears(testrun.PhaseBegan{Phase: testrun.FullPass})
			for i := range 100_000 {
				status := map[bool]runner.Status{true: runner.Failed, false: runner.Passed}[i%100 == 0]
				e.hears(ended(testrun.FullPass, fmt.Sprint("Test", i), status, "wrong"))
			}
			e.hears(finished(1))
		}()
		for key := 0; key == 0 || !strings.Contains(e.Screen(), " FAIL "); key++ {
			time.Sleep(time.Millisecond)
			timed(e.Drain)
			timed(func() { e.Send(tea.KeyMsg{Type: []tea.KeyType{tea.KeyDown, tea.KeyUp}[key%2]}) })
		}
	}
	slices.Sort(frames)
	b.ReportMetric(frames[len(frames)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(frames[len(frames)-1].Seconds()*1000, "worst-ms")
}
