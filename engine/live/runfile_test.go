package live

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/plan"
	"frontload/model"
)

// edited reads a stored run with some of its text replaced.
func edited(t *testing.T, name string, oldAndNew ...string) (*Saved, error) {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	path := filepath.Join(t.TempDir(), "run.json")
	must(t, os.WriteFile(path, []byte(strings.NewReplacer(oldAndNew...).Replace(string(text))), 0o600))
	return ReadSaved(path)
}

// A change to an algorithm's random choices breaks this, and with it the runs that people have saved.
func TestARunOfEachVersionStillReplays(t *testing.T) {
	for name, orders := range map[string]string{
		"run-v1.json": "[[0 3 1 8 2 5 6 7 4]]",
		"run-v2.json": "[[3 9 6 8 2 5 1 4 7 0] [1 4 2 9 3 6 7 8 5 0]]",
	} {
		saved, err := edited(t, name)
		must(t, err)
		snap := settle(t, Replay(t.Context(), saved, Options{Paused: true}))
		var got []model.Order
		for _, branch := range snap.Branches {
			got = append(got, branch.Best.Order)
		}
		if !IsSaved("testdata/"+name) || !saved.Matches(snap) || fmt.Sprint(got) != orders || len(snap.Log) < 3 {
			t.Errorf("%s: orders %v with loss %v and log %v, want %v", name, got, snap.Best.Loss, snap.Log, saved.Loss)
		}
		saved.Loss *= 1.001
		if saved.Matches(snap) {
			t.Errorf("%s matches another loss", name)
		}
	}
}

func TestASettingThatVersion1LeavesOutKeepsItsFormerDefault(t *testing.T) {
	defer func(preset string) { genetic.Mutation.Default = preset }(genetic.Mutation.Default)
	genetic.Mutation.Default = "SM"
	saved, err := edited(t, "run-v1.json", `"mutation":"ISM",`, "")
	must(t, err)
	got := saved.Plan().Settings.Text(genetic.Mutation)
	if got != "ISM" {
		t.Errorf("mutation %s", got)
	}
}

func TestVersion1ReplaysWithoutDependenciesButItsPlanKeepsThem(t *testing.T) {
	saved, err := edited(t, "run-v1.json", `"name":"small"`, `"name":"small","project":{"needs":{"logout":["export"]}}`)
	must(t, err)
	s := Replay(t.Context(), saved, Options{Paused: true})
	snap := settle(t, s)
	keepsDependency := func(order model.Order) bool {
		ids := snap.Plan.Suite.IDs(order)
		return slices.Index(ids, "export") < slices.Index(ids, "logout")
	}
	if snap.Best.Loss != saved.Loss || keepsDependency(snap.Best.Order) {
		t.Fatalf("replayed to %v with loss %v, want %v", snap.Best.Order, snap.Best.Loss, saved.Loss)
	}
	p := s.Plan().Problem
	written := StartSolver(t.Context(), p, nil).Best(t.Context(), p, snap.Best.Order)
	if !keepsDependency(written) {
		t.Errorf("the order to write is %v", written)
	}

	set(t, s, "mutation", "EM")
	snap = settle(t, s)
	path := filepath.Join(t.TempDir(), "again.json")
	must(t, snap.Save().Write(path))
	again, err := ReadSaved(path)
	must(t, err)
	mustEqual(t, settle(t, Replay(t.Context(), again, Options{Paused: true})).BranchState, snap.BranchState)
	if !keepsDependency(snap.Best.Order) {
		t.Errorf("after a change the search has %v", snap.Best.Order)
	}
}

func TestBadRunsAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{`run","version":1`, `run","version":3`, "from a newer frontload"},
		{`"crossover":"OX2"`, `"crossover":"OX9"`, "crossover must be"},
		{`"crossover":"OX2"`, `"colour":"red"`, `no setting "colour"`},
		{`"elites":"0"`, `"elites":"9"`, "no room for children"},
		{`"metric":"ce"`, `"metric":"apfd"`, "needs --faults"},
		{`"adopt":[`, `"adopt":[0,`, "each test once"},
		{`"last":["pay"]`, `"last":["login"]`, "clash"},
		{`"generation":5`, `"generation":-5`, "out of order"},
		{`"generation":9`, `"generation":2`, "out of order"},
		{`"changes":[`, `"current":1,"changes":[`, "does not exist"},
		{`"changes":[`, `"faults":[[-1]],"changes":[`, "faults are damaged"},
		{`"changes":[`, `"listed":{"0":"AAI="},"changes":[`, "not those of its suite"},
		{`"changes":[`, `"listed":{"99":""},"changes":[`, "not those of its suite"},
	} {
		_, err := edited(t, "run-v1.json", c[0], c[1])
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: error %v, want %q", c[1], err, c[2])
		}
	}
}

func TestARunOnHistoryAloneIsSavedToo(t *testing.T) {
	suite := &model.Suite{Tests: []model.Test{{ID: "a", Seconds: 3}, {ID: "b", Seconds: 1}, {ID: "c", Seconds: 2}}}
	evidence := plan.Evidence{History: plan.History{"c": {FailureRate: 0.5}}}
	p, err := plan.New(plan.Request{Suite: suite, Evidence: evidence, Settings: with(nil, "algorithm", "ga")})
	must(t, err)
	snap, path := settle(t, Open(t.Context(), p, Options{Paused: true})), filepath.Join(t.TempDir(), "run.json")
	must(t, snap.Save().Write(path))
	saved, err := ReadSaved(path)
	must(t, err)
	mustEqual(t, settle(t, Replay(t.Context(), saved, Options{Paused: true})).BranchState, snap.BranchState)
}

// A suite file lists each test's requirements in order, though the input that a run began from may not have.
func TestAReplayDoesNotDependOnTheOrderInWhichRequirementsWereListed(t *testing.T) {
	skipIfShort(t)
	suite, rng := sample(t, "go-json"), engine.NewRand(1)
	for _, test := range suite.Tests {
		rng.Shuffle(test.Covers)
	}
	path := filepath.Join(t.TempDir(), "run.json")
	for _, metric := range []string{"ce", "risk"} {
		for _, method := range catalog.Methods {
			t.Run(metric+"/"+method.Name, func(t *testing.T) {
				p := planFor(t, suite, "algorithm", method.Name, "metric", metric, "moves", "500")
				s := Open(t.Context(), p, Options{Paused: true})
				s.GoTo(3)
				want := settle(t, s)
				must(t, want.Save().Write(path))
				saved, err := ReadSaved(path)
				must(t, err)
				got := settle(t, Replay(t.Context(), saved, Options{Paused: true}))
				mustEqual(t, got.BranchState, want.BranchState)
			})
		}
	}
}
