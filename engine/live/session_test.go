package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/greedy"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/modeltest"
	"frontload/samples"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
}

// await returns the first snapshot that reflects every command and satisfies ok.
func await(t rapid.TB, s *Session, ok func(*Snapshot) bool) *Snapshot {
	t.Helper()
	giveUp := time.After(time.Minute)
	for {
		select {
		case snap := <-s.Snapshots:
			if err := errors.Join(snap.Fatal, snap.Refused); err != nil {
				t.Fatal(err)
			}
			if s.Current(snap) && ok(snap) {
				return snap
			}
		case <-giveUp:
			t.Fatal("no such snapshot came")
		}
	}
}

// settle returns the snapshot of a paused session once it has carried out every command.
func settle(t rapid.TB, s *Session) *Snapshot {
	t.Helper()
	s.Pace(0) // which asks for a snapshot, even if the last one has been taken
	return await(t, s, func(snap *Snapshot) bool { return snap.Paused })
}

func stopped(s *Snapshot) bool { return s.Stop != "" }

// fingerprint spells out all that a snapshot says about the state of a branch's search.
func fingerprint(b BranchState) string {
	return fmt.Sprint(b.Method.Name, b.Generation, b.Stagnant, b.Best.Order, b.Best.Loss, b.History[len(b.History)-1])
}

func mustEqual(t rapid.TB, got, want BranchState) {
	t.Helper()
	if fingerprint(got) != fingerprint(want) {
		t.Fatalf("got  %s\nwant %s", fingerprint(got), fingerprint(want))
	}
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// with returns settings with the given names and values.
func with(base engine.Settings, pairs ...string) engine.Settings {
	for pair := range slices.Chunk(pairs, 2) {
		base = base.With(&engine.Setting{Name: pair[0]}, pair[1])
	}
	return base
}

func planFor(t rapid.TB, suite *model.Suite, settings ...string) *plan.Plan {
	p, err := plan.New(plan.Request{Suite: suite, Settings: with(engine.Settings{"algorithm": "ga"}, settings...)})
	must(t, err)
	return p
}

func sample(t rapid.TB, name string) *model.Suite {
	suite, err := samples.Load(name)
	must(t, err)
	return suite
}

func openPaused(t *testing.T, settings ...string) *Session {
	return Open(t.Context(), planFor(t, sample(t, "go-json"), settings...), Options{Paused: true})
}

func set(t rapid.TB, s *Session, settings ...string) {
	p := s.Plan()
	setup := Setup{Settings: with(p.Settings, settings...), Pins: p.Pins}
	must(t, s.Change(Change{Note: fmt.Sprint(settings), Setup: setup}))
}

func repin(t rapid.TB, s *Session, pins model.Pins) {
	must(t, s.Change(Change{Note: "pinned", Setup: Setup{Settings: s.Plan().Settings, Pins: pins}}))
}

func TestALiveRunEqualsAHeadlessOne(t *testing.T) {
	p := planFor(t, sample(t, "go-json"), "generations", "3000", "stagnancy", "0", "population", "10")
	s := Open(t.Context(), p, Options{})
	s.Inspect(true)
	snap := await(t, s, stopped)
	result, err := p.Solve(t.Context())
	if err != nil || !slices.Equal(result.Order, snap.Best.Order) {
		t.Fatalf("live loss %v, headless %v, error %v", snap.Best.Loss, result.Loss, err)
	}
	h := snap.History
	if len(h) > mostPoints+1 || h[0].Generation != 0 || h[len(h)-1].Generation != 3000 {
		t.Errorf("history has %d points, up to generation %d", len(h), h[len(h)-1].Generation)
	}
	must(t, s.Change(Change{Setup: Setup{Settings: p.Settings}}))
	await(t, s, func(s *Snapshot) bool { return stopped(s) && s.Generation == 6000 })
}

func TestCommandsApplyInOrder(t *testing.T) {
	s := openPaused(t)
	s.Step()
	s.Step()
	set(t, s, "crossover", "PMX")
	s.Step()
	snap := settle(t, s)
	if snap.Generation != 3 || snap.Run.Changes[0].Generation != 2 {
		t.Errorf("generation %d, changes %v", snap.Generation, snap.Run.Changes)
	}
}

func TestRewindingAndGoingForwardGivesTheSameStates(t *testing.T) {
	skipIfShort(t)
	for _, method := range catalog.Methods {
		t.Run(method.Name, func(t *testing.T) {
			s := openPaused(t, "algorithm", method.Name, "moves", "500")
			var states []BranchState
			for step := range 12 {
				if step == 5 {
					repin(t, s, model.Pins{First: []string{"TestMarshal"}})
				}
				s.Inspect(step%2 == 0)
				states = append(states, settle(t, s).BranchState)
				s.Step()
			}
			// A change at the generation where an algorithm has ended replaces the state there.
			last := map[int]BranchState{}
			for _, state := range states {
				last[state.Generation] = state
			}
			s.Inspect(false)
			for _, i := range []int{9, 2, 7, 0, 11, 5, 4} {
				s.GoTo(states[i].Generation)
				mustEqual(t, settle(t, s).BranchState, last[states[i].Generation])
			}
		})
	}
}

func TestARewindKeepsTheFutureUntilAChangeReplacesIt(t *testing.T) {
	s := openPaused(t)
	s.GoTo(10)
	set(t, s, "mutation", "EM")
	s.GoTo(20)
	end := settle(t, s)
	s.GoTo(6)
	s.Back()
	past := settle(t, s)
	if past.Generation != 5 || len(past.History) != 6 || len(past.Future) != 16 || s.Plan().Settings["mutation"] != "" {
		t.Fatalf("generation %d, with %d points and %d ahead", past.Generation, len(past.History), len(past.Future))
	}
	set(t, s, "crossover", "CX")
	changed := settle(t, s)
	if len(changed.Future) != 0 || len(changed.Run.Changes) != 1 || changed.Run.Generation != 5 {
		t.Fatalf("the run is %+v", changed.Run)
	}
	s.Undo()
	s.GoTo(20)
	mustEqual(t, settle(t, s).BranchState, end.BranchState)
}

func TestUndoBringsBackWhatAnEditDiscarded(t *testing.T) {
	for name, edit := range map[string]func(*Session) error{
		"restart": func(s *Session) error {
			return s.Restart(Setup{Settings: with(s.Plan().Settings, "seed", "2")}, "restart")
		},
		"adopt": func(s *Session) error {
			order := greedy.ByRatio(s.Plan().Problem)
			return s.Change(Change{Note: "seeded", Setup: Setup{Settings: s.Plan().Settings}, Adopt: order})
		},
		"shrink": func(s *Session) error {
			return s.Change(Change{Note: "fewer", Setup: Setup{Settings: with(s.Plan().Settings, "population", "10")}})
		},
		"fork": (*Session).Fork,
	} {
		t.Run(name, func(t *testing.T) {
			s := openPaused(t)
			s.GoTo(30)
			before := settle(t, s)
			must(t, edit(s))
			after := settle(t, s)
			for range 2 {
				s.Undo()
				undone := settle(t, s)
				mustEqual(t, undone.BranchState, before.BranchState)
				s.Redo()
				redone := settle(t, s)
				mustEqual(t, redone.BranchState, after.BranchState)
				if len(undone.Branches) != 1 || len(redone.Branches) != len(after.Branches) {
					t.Fatalf("%d branches, then %d", len(undone.Branches), len(redone.Branches))
				}
			}
		})
	}
}

func TestUndoOfAnEarlierChangeGoesOnFromThePresent(t *testing.T) {
	s := openPaused(t)
	repin(t, s, model.Pins{First: []string{"TestMarshal"}})
	s.GoTo(8)
	note := s.Undo()
	if note != "undo: pinned" || s.Plan().Pins.Len() != 0 || s.Undo() != "" {
		t.Fatalf("note %q, pins %v", note, s.Plan().Pins)
	}
	snap := settle(t, s)
	if snap.Generation != 8 || snap.Plan.Pins.Len() != 0 {
		t.Errorf("generation %d, pins %v", snap.Generation, snap.Plan.Pins)
	}
}

func TestAClashIsRefusedAtOnce(t *testing.T) {
	s := openPaused(t)
	clash := model.Pins{First: []string{"TestMarshal"}, Last: []string{"TestMarshal"}}
	err := s.Change(Change{Note: "clash", Setup: Setup{Settings: s.Plan().Settings, Pins: clash}})
	if err == nil || s.Undo() != "" || len(settle(t, s).Run.Changes) != 0 {
		t.Errorf("error %v", err)
	}
}

func TestAForkGoesOnFromTheSamePopulation(t *testing.T) {
	s := openPaused(t)
	s.GoTo(30)
	end := settle(t, s)
	s.GoTo(10)
	must(t, s.Fork())
	must(t, s.Fork())
	set(t, s, "selection", "TOU2")
	must(t, s.Fork())
	set(t, s, "algorithm", "random")
	if s.Fork() == nil {
		t.Error("a fifth branch was allowed")
	}
	s.GoTo(30)
	snap := settle(t, s)
	mustEqual(t, snap.Branches[0], end.BranchState)
	mustEqual(t, snap.Branches[1], end.BranchState)

	alone := openPaused(t)
	alone.GoTo(10)
	set(t, alone, "selection", "TOU2")
	alone.GoTo(30)
	mustEqual(t, snap.Branches[2], settle(t, alone).BranchState)

	want := []string{"ga, TRU40", "ga, TRU40, forked at 10", "ga, TOU2", "random"}
	got := Labels(snap.Runs())
	if !slices.Equal(got, want) {
		t.Errorf("labels %q, want %q", got, want)
	}
}

func TestBranchesRunSideBySideUntilEachStops(t *testing.T) {
	s := openPaused(t, "generations", "20")
	must(t, s.Fork())
	set(t, s, "generations", "35")
	s.Pause(false)
	snap := await(t, s, stopped)
	if snap.Branches[0].Generation != 20 || snap.Branches[1].Generation != 35 {
		t.Errorf("stopped at %d and %d", snap.Branches[0].Generation, snap.Branches[1].Generation)
	}
}

func TestTheGeneticAlgorithmKeepsItsPopulationUnderAnotherMetric(t *testing.T) {
	s := openPaused(t)
	s.GoTo(60)
	before := settle(t, s)
	set(t, s, "metric", "risk")
	after := settle(t, s)
	diversity := func(s *Snapshot) float64 { return s.History[len(s.History)-1].Diversity }
	if !after.Plan.Problem.Risk || after.Best.Loss != after.Plan.Problem.Loss(after.Best.Order) || diversity(after) > 0.7 {
		t.Errorf("loss %v after %v, diversity %v", after.Best.Loss, before.Best.Loss, diversity(after))
	}
}

func TestReplanKeepsTheBestOrderAndTheUndoOfPins(t *testing.T) {
	s := openPaused(t)
	repin(t, s, model.Pins{Last: []string{"TestMarshal"}})
	s.GoTo(30)
	before := settle(t, s)
	p, err := plan.New(s.Plan().Request)
	must(t, err)
	s.Replan(p)
	after := settle(t, s)
	if after.Generation != 0 || after.Plan.Problem != p.Problem || !slices.Equal(after.Best.Order, before.Best.Order) {
		t.Fatalf("generation %d, loss %v after %v", after.Generation, after.Best.Loss, before.Best.Loss)
	}
	s.Undo()
	pins := settle(t, s).Plan.Pins
	if pins.Len() != 0 {
		t.Errorf("pins %v", pins)
	}
}

func largePlan(t *testing.T) *plan.Plan {
	seconds, covers := make([]float64, Large), make([][]int, Large)
	for i := range covers {
		seconds[i], covers[i] = float64(1+i%7), []int{i % 100}
	}
	return planFor(t, modeltest.New(seconds, covers...), "population", "10")
}

func TestOnALargeSuiteCommandsDoNotWaitForGeneration0(t *testing.T) {
	p := largePlan(t)
	s := Open(t.Context(), p, Options{Paused: true})
	s.Pause(true)
	must(t, s.Restart(setupOf(p), "restart"))
	repin(t, s, model.Pins{First: []string{"t9"}})
	must(t, s.Fork())
	s.Inspect(true)
	snap := settle(t, s)
	if snap.Best.Order[0] != 8 || snap.Evaluations != 0 {
		t.Fatalf("the order starts with %d, after %d evaluations", snap.Best.Order[0], snap.Evaluations)
	}
	s.Step()
	snap = settle(t, s)
	mustEqual(t, snap.Branches[0], snap.Branches[1])
	if snap.Best.Order[0] != 8 || snap.Evaluations != 15 {
		t.Errorf("the order starts with %d, after %d evaluations", snap.Best.Order[0], snap.Evaluations)
	}
}

func TestOnALargeSuiteAPinShowsAtOnceAndIsScoredOnlyWhenTheSearchGoesOn(t *testing.T) {
	s := Open(t.Context(), largePlan(t), Options{Paused: true})
	settle(t, s)
	repin(t, s, model.Pins{First: []string{"t9"}})
	repin(t, s, model.Pins{First: []string{"t9", "t7"}})
	snap := settle(t, s)
	if snap.Best.Order[0] != 8 || snap.Best.Order[1] != 6 || len(snap.History) != 1 || len(snap.Run.Changes) != 1 {
		t.Fatalf("the order starts %v, with history %v", snap.Best.Order[:2], snap.History)
	}
	s.Undo()
	s.Step()
	snap = settle(t, s)
	if snap.Best.Order[0] != 8 || snap.Plan.Pins.Len() != 1 || snap.Generation != 1 {
		t.Errorf("the order starts %v, under %v", snap.Best.Order[:2], snap.Plan.Pins)
	}
}

// drawCommand returns one thing that a person might do to a paused search.
func drawCommand(t *rapid.T, suite *model.Suite) func(*Session) {
	generation := rapid.IntRange(0, 8).Draw(t, "generation")
	switch rapid.SampledFrom([]string{
		"step", "step", "back", "go", "pins", "algorithm", "metric", "adopt",
		"fork", "switch", "drop", "undo", "undo", "redo",
	}).Draw(t, "command") {
	case "step":
		return (*Session).Step
	case "back":
		return (*Session).Back
	case "go":
		return func(s *Session) { s.GoTo(generation) }
	case "pins":
		pins := modeltest.Pins(t, suite)
		return func(s *Session) { repin(t, s, pins) }
	case "algorithm":
		name := rapid.SampledFrom(catalog.Algorithm.Choices).Draw(t, "algorithm")
		return func(s *Session) { set(t, s, "algorithm", name) }
	case "metric":
		name := rapid.SampledFrom([]string{"ce", "apbc", "risk"}).Draw(t, "metric")
		return func(s *Session) { set(t, s, "metric", name) }
	case "adopt":
		order := rapid.Permutation(model.Identity(len(suite.Tests))).Draw(t, "order")
		return func(s *Session) {
			must(t, s.Change(Change{Note: "seeded", Setup: setupOf(s.Plan()), Adopt: order}))
		}
	case "fork":
		return func(s *Session) { _ = s.Fork() } // refused when there are four
	case "switch":
		return func(s *Session) { s.Switch(generation % MostBranches) }
	case "drop":
		return func(s *Session) { _ = s.Drop() } // refused when there is one
	case "undo":
		return func(s *Session) { s.Undo() }
	}
	return func(s *Session) { s.Redo() }
}

func TestAnySessionIsSavedAndReplayedToTheSameState(t *testing.T) {
	skipIfShort(t)
	path, ctx := t.TempDir()+"/run.json", t.Context()
	rapid.Check(t, func(t *rapid.T) {
		suite := modeltest.Suite(t, 7)
		s := Open(ctx, planFor(t, suite, "population", "8", "moves", "20"), Options{Paused: true})
		for range rapid.IntRange(0, 16).Draw(t, "commands") {
			drawCommand(t, suite)(s)
			snap := settle(t, s)
			if !modeltest.Obeys(suite, snap.Plan.Pins, snap.Best.Order) || snap.Plan != s.Plan() {
				t.Fatalf("%s shows %v under %v", snap.Method.Name, snap.Best.Order, snap.Plan.Pins)
			}
		}
		want := settle(t, s)
		must(t, want.Save().Write(path))
		saved, err := ReadSaved(path)
		must(t, err)
		replay := Replay(ctx, saved, Options{Paused: true})
		got := settle(t, replay)
		if !saved.Matches(got) || len(got.Branches) != len(want.Branches) {
			t.Fatalf("replayed to %v, not %v", got.Best.Loss, saved.Loss)
		}
		mustEqual(t, got.BranchState, want.BranchState)
		for i, branch := range want.Branches {
			replay.GoTo(branch.Generation)
			mustEqual(t, settle(t, replay).Branches[i], branch)
		}
	})
}

// Commands that come while the search runs cut steps short, and meet branches at different generations.
func TestASessionThatIsSteeredWhileItRunsReplaysToo(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		suite := modeltest.Suite(t, 7)
		s := Open(ctx, planFor(t, suite, "population", "8", "moves", "20"), Options{})
		for range rapid.IntRange(0, 16).Draw(t, "commands") {
			drawCommand(t, suite)(s)
			s.Inspect(rapid.Bool().Draw(t, "inspect"))
			s.Pause(false)
			time.Sleep(time.Duration(rapid.IntRange(0, 200).Draw(t, "wait")) * time.Microsecond)
		}
		s.Pause(true)
		want := settle(t, s)
		mustEqual(t, settle(t, Replay(ctx, want.Save(), Options{Paused: true})).BranchState, want.BranchState)
	})
}

func TestTheNumbersDoNotDependOnTypingSpeed(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		suite := modeltest.Suite(t, 7)
		p := planFor(t, suite, "population", "8", "moves", "20")
		slow, fast := Open(ctx, p, Options{Paused: true}), Open(ctx, p, Options{Paused: true})
		var commands []func(*Session)
		for range rapid.IntRange(0, 16).Draw(t, "commands") {
			commands = append(commands, drawCommand(t, suite))
		}
		for _, command := range commands {
			command(slow)
			settle(t, slow)
		}
		for _, command := range commands {
			command(fast)
		}
		got, want := settle(t, fast), settle(t, slow)
		if len(got.Branches) != len(want.Branches) || got.Branch != want.Branch {
			t.Fatalf("branch %d of %d, want %d of %d", got.Branch, len(got.Branches), want.Branch, len(want.Branches))
		}
		for i := range want.Branches {
			mustEqual(t, got.Branches[i], want.Branches[i])
		}
	})
}
