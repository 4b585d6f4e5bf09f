package testrun

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine/plan"
	"frontload/engine/project/runner"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func failing(ids ...string) func(string, []string) bool {
	return func(id string, _ []string) bool { return slices.Contains(ids, id) }
}

// needing makes a test fail unless another has run before it.
func needing(test, needed string) func(string, []string) bool {
	return func(id string, before []string) bool { return id == test && !slices.Contains(before, needed) }
}

func TestEarlyPassRunsWhatChangedAndFits(t *testing.T) {
	f := newFake(t, fakeTest{"a.Slow", 5, 0}, fakeTest{"a.Other", 0.5, 1}, fakeTest{"b.Hit", 0.1, 2}, fakeTest{"c.Far", 0.1, 3})
	f.edit(2)
	f.run(Options{}, 0, "b.Hit | full")
	f.run(Options{}, 0, "full")
	f.edit(0, 2)
	f.run(Options{}, 0, "full a") // it is first in its package, so the full pass shows it as soon
}

func TestSlowTestRunsEarlyOnlyIfThatPays(t *testing.T) {
	f := newFake(t, fakeTest{"a.Slowest", 12, 0}, fakeTest{"a.Slow", 3, 1})
	f.edit(1)
	f.run(Options{}, 0, "a.Slow | full")
	f.project.Suite.Tests[1].Seconds = 11
	f.edit(1, 2)
	f.run(Options{Flags: []string{"-short"}}, 0, "full a")
}

func TestPinsAndTraitsRuleTheEarlyPass(t *testing.T) {
	f := newFake(t, fakeTest{"a.Alone", 0.05, 0}, fakeTest{"a.Again", 0.05, 0}, fakeTest{"a.Last", 0.05, 0},
		fakeTest{"a.Free", 0.05, 0}, fakeTest{"a.Second", 0.001, 1}, fakeTest{"b.First", 0.001, 2})
	f.project.Suite.Project.Traits = map[string]model.Trait{"a.Alone": model.FailsAlone, "a.Again": model.FailsRepeated}
	f.edit(0)
	pins := model.Pins{First: []string{"b.First", "a.Second"}, Last: []string{"a.Last"}}
	f.run(Options{Pins: pins}, 0, "b.First | a.Second | a.Free | full a")
}

func TestFailFastEndsOnlyOnARealFailure(t *testing.T) {
	for name, c := range map[string]struct {
		first, second float64
		fails         func(string, []string) bool
		exit          int
		log           string
	}{
		"a quick prefix is run": {0.05, 0.05, failing("a.Hit"), 1, "a.Hit | a.First a.Second a.Hit"},
		"and may clear it": {
			0.05, 0.05, needing("a.Hit", "a.First"), 0, "a.Hit | a.First a.Second a.Hit | a.First | a.Second | full",
		},
		"a slow prefix is not":    {5, 5, failing("a.Hit"), 1, "a.Hit"},
		"but for its quick tests": {0.01, 5, failing("a.Hit"), 1, "a.Hit | a.First a.Hit"},
		"which may clear it too":  {0.01, 5, needing("a.Hit", "a.First"), 0, "a.Hit | a.First a.Hit | a.First | full"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFake(t, fakeTest{"a.First", c.first, 0}, fakeTest{"a.Second", c.second, 1}, fakeTest{"a.Hit", 0.04, 2})
			f.edit(2)
			f.fails = c.fails
			f.run(Options{FailFast: true}, c.exit, c.log)
		})
	}
}

func TestFailureThatNoChangeExplainsWaitsForTheFullPass(t *testing.T) {
	f := newFake(t, fakeTest{"a.Slow", 5, 0})
	f.added, f.fails = []string{"a.New"}, needing("a.New", "a.Slow")
	options := Options{FailFast: true, Pins: model.Pins{First: []string{"a.New"}}}
	report := f.run(options, 0, "a.New | full a")
	if outcome := report.Outcomes[0]; outcome.Earlier == nil || outcome.Flaky || outcome.Status != runner.Passed {
		t.Errorf("got %+v", outcome)
	}
}

func TestSlowFailureIsNotRunAgain(t *testing.T) {
	f := newFake(t, fakeTest{"a.Slowest", 60, 0}, fakeTest{"a.Slow", 4, 1})
	f.edit(1)
	f.fails = failing("a.Slow")
	f.run(Options{FailFast: true}, 1, "a.Slow")
}

func TestPolluterInALivingProcessIsFoundOut(t *testing.T) {
	f := newFake(t, fakeTest{"a.Slow", 5, 0}, fakeTest{"a.Victim", 0.05, 1}, fakeTest{"a.Polluter", 0.01, 1})
	f.habits = runner.Habits{Parallelism: 1}
	f.edit(1)
	f.fails = func(id string, before []string) bool {
		return id == "a.Victim" && slices.Contains(before, "a.Polluter")
	}
	f.run(Options{FailFast: true}, 0, "a.Polluter | a.Victim | a.Victim | full")
}

func TestHistoryPutsFailuresFirstButNotFlakes(t *testing.T) {
	f := newFake(t, fakeTest{"a.One", 0.2, 0}, fakeTest{"a.Two", 0.22, 0}, fakeTest{"a.Slow", 3, 1})
	f.fails = failing("a.Two")
	f.run(Options{}, 1, "")
	f.run(Options{}, 1, "a.Two | a.One | full a")
	f.fails = failing()
	f.run(Options{}, 0, "") // it passes on the very code that it failed on
	f.edit(0)
	f.run(Options{}, 0, "a.One | full a")
}

func TestRetriesRunOnlyWhatFailed(t *testing.T) {
	f := newFake(t, fakeTest{"a.Flaky", 5, 0}, fakeTest{"b.Sound", 5, 1})
	flakes := 0
	f.fails = func(id string, _ []string) bool {
		if id == "a.Flaky" {
			flakes--
		}
		return id == "a.Flaky" && flakes >= 0
	}
	flakes = 2
	f.run(Options{Retries: 1, Flags: []string{"-short"}}, 1, "full | full a")
	flakes = 1
	if report := f.run(Options{Retries: 5, Pins: model.Pins{Last: []string{"a.Flaky"}}}, 0, "full | full a"); !report.Outcomes[0].Flaky {
		t.Errorf("got %+v", report.Outcomes[0])
	}
}

func TestBudgetForgivesTheOrderAndOrderedDoesNot(t *testing.T) {
	f := newFake(t, fakeTest{"a.First", 0.1, 0}, fakeTest{"a.Hit", 0.04, 1}, fakeTest{"a.Slow", 5, 2})
	f.edit(1)
	f.fails = needing("a.Hit", "a.First")
	report := f.run(Options{Limit: plan.Limit{Budget: new(1.0)}}, 0, "")
	if len(report.LeftOut) != 1 {
		t.Errorf("left out %v", report.LeftOut)
	}
	f.run(Options{Ordered: true, Order: []string{"a.Hit", "a.First", "a.Slow"}}, 1, "a.Hit | a.First a.Slow")
	f.project.Suite.Project.Needs = map[string][]string{"a.Hit": {"a.First"}}
	f.run(Options{Only: []string{"a.Hit"}}, 0, "a.First a.Hit")
}

func TestReorderAndStopReachWhatHasNotStarted(t *testing.T) {
	f := newFake(t, fakeTest{"a.A", 1, 0}, fakeTest{"b.B", 1, 1}, fakeTest{"c.C", 1, 2}, fakeTest{"d.D", 1, 3})
	started := make(chan *Run, 1)
	f.onBatch = func() {
		run := <-started
		started <- run
		run.Reorder([]string{"d.D", "c.C", "b.B", "a.A"}, model.Pins{})
		if len(f.log) == 2 {
			run.stop()
		}
	}
	run := Start(t.Context(), f.project, Options{Ordered: true, Order: []string{"a.A", "b.B", "c.C", "d.D"}})
	started <- run
	var last Event
	for event := range run.Events() {
		last = event
	}
	report := last.(Finished).Report
	if got := strings.Join(f.log, " "); got != "a.A d.D c.C" || !report.Stopped || report.Passed() || len(report.LeftOut) != 1 {
		t.Errorf("ran %s, and reported %+v", got, report)
	}
}

// Whatever the tests depend on, a run with a full pass fails if the runner does. It also passes if
// the runner does, unless --fail-fast has taken a failure on trust.
func TestVerdictIsTheRunners(t *testing.T) {
	ids := []string{"a.A", "a.B", "a.C", "b.D", "b.E"}
	f := newFake(t, fakeTest{ids[0], 0, 0}, fakeTest{ids[1], 0, 1}, fakeTest{ids[2], 0, 1}, fakeTest{ids[3], 0, 2}, fakeTest{ids[4], 0, 0})
	rapid.Check(t, func(t *rapid.T) {
		failFast := rapid.Bool().Draw(t, "fail fast")
		for i := range ids {
			f.project.Suite.Tests[i].Seconds = rapid.SampledFrom([]float64{0.001, 0.04, 2}).Draw(t, "seconds")
			if failFast {
				f.project.Suite.Tests[i].Seconds /= 50
			}
		}
		f.edit(rapid.IntRange(0, 3).Draw(t, "edit"))
		test, other := rapid.SampledFrom(ids).Draw(t, "test"), rapid.SampledFrom(ids).Draw(t, "other")
		needs := rapid.Bool().Draw(t, "needs")
		f.fails = func(id string, before []string) bool { return id == test && slices.Contains(before, other) != needs }
		want, _ := f.RunAll(t.Context(), runner.FullPass{}, runner.Observer{}.Complete())
		report, err := Do(t.Context(), f.project, Options{FailFast: failFast}, func(Event) {})
		if err != nil || report.Exit != want {
			t.Fatalf("exit %d, %v; want %d", report.Exit, err, want)
		}
	})
}

func TestShardsAreWithinATenthOfTheBest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		costs := rapid.SliceOfN(rapid.Int64Range(1, 1000), 1, 8).Draw(t, "costs")
		loads := make([]int64, 4)
		for i, part := range balance(costs, len(loads)) {
			loads[part] += costs[i]
		}
		if best := bestSplit(costs, make([]int64, len(loads))); 10*slices.Max(loads) > 11*best {
			t.Fatalf("got %v, and the best is %d", loads, best)
		}
	})
}

// bestSplit tries every way to add costs to loads, and returns the least that the largest load can be.
func bestSplit(costs, loads []int64) int64 {
	if len(costs) == 0 {
		return slices.Max(loads)
	}
	var results []int64
	for part, load := range loads {
		if slices.Index(loads, load) == part {
			loads[part] += costs[0]
			results = append(results, bestSplit(costs[1:], loads))
			loads[part] -= costs[0]
		}
	}
	return slices.Min(results)
}

func TestJUnitNamesTestsAsTheirRunnersDo(t *testing.T) {
	report := &Report{}
	for id, unit := range map[string]string{"x.org/p.v2.TestA/b.c": "x.org/p.v2", "t/test_a.py::C::test_b[x::y]": "t/test_a.py"} {
		result := runner.Result{ID: id, Unit: unit, Status: runner.Failed, Output: "<&\x1b\xff"}
		report.Outcomes = append(report.Outcomes, &Outcome{Result: result})
	}
	var text strings.Builder
	if err := report.WriteJUnit(&text, "suite"); err != nil || xml.Unmarshal([]byte(text.String()), new(junitReport)) != nil {
		t.Fatal(err, text.String())
	}
	for _, want := range []string{`classname="x.org/p.v2" name="TestA/b.c"`, `classname="t.test_a.C" name="test_b[x::y]"`} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%s lacks %s", text.String(), want)
		}
	}
}
