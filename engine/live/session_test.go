package live

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/model"
	"frontload/model/modeltest"
	"frontload/samples"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

// await returns the first snapshot that reflects every command and satisfies ok.
func await(t rapid.TB, s *Session, ok func(*Snapshot) bool) *Snapshot {
	for giveUp := time.After(time.Minute); ; {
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

func still(s *Snapshot) bool { return s.Paused && !s.Replaying }

func same(a, b *Snapshot) bool {
	return a.Generation == b.Generation && a.Evaluations == b.Evaluations && a.Stagnant == b.Stagnant && slices.Equal(a.Best.Order, b.Best.Order)
}

func ga(settings ...string) Setup {
	s := engine.Settings{"algorithm": "ga"}
	for pair := range slices.Chunk(settings, 2) {
		s[pair[0]] = pair[1]
	}
	return Setup{Settings: s}
}

func goJSON(t *testing.T) *model.Suite {
	suite, err := samples.Load("go-json")
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func TestALiveRunEqualsAHeadlessOne(t *testing.T) {
	suite, setup := goJSON(t), ga("generations", "3000", "stagnancy", "0", "population", "10")
	s := Start(t.Context(), suite, suite.CE(), Run{Start: setup}, 0, false)
	s.Inspect(true)
	snap := await(t, s, func(s *Snapshot) bool { return s.Stop != "" })
	search, err := engine.Solve(t.Context(), catalog.Method(setup.Settings), suite.CE(), setup.Settings)
	if err != nil || !slices.Equal(search.Order(), snap.Best.Order) {
		t.Fatalf("live loss %v, headless %v, error %v", snap.Best.Loss, search.Progress().Loss, err)
	}
	if h := snap.History; len(h) > mostPoints+1 || h[0].Generation != 0 || h[len(h)-1].Generation != 3000 {
		t.Errorf("history has %d points, up to generation %d", len(h), h[len(h)-1].Generation)
	}
	s.Change(Change{Setup: setup})
	await(t, s, func(s *Snapshot) bool { return s.Stop != "" && s.Generation == 6000 })
}

func TestASavedRunReplaysToTheSameState(t *testing.T) {
	path, ctx := filepath.Join(t.TempDir(), "run.json"), t.Context()
	rapid.Check(t, func(t *rapid.T) {
		suite, setup := modeltest.Suite(t, 9), ga("population", "8")
		s := Start(ctx, suite, suite.CE(), Run{Start: setup}, 0, true)
		for range rapid.IntRange(0, 4).Draw(t, "changes") {
			c := Change{Note: "change"}
			switch rapid.IntRange(0, 2).Draw(t, "kind") {
			case 0:
				setup.Pins = modeltest.Pins(t, suite)
			case 1:
				setup.Settings = setup.Settings.With(catalog.Algorithm, rapid.SampledFrom(catalog.Algorithm.Choices).Draw(t, "algorithm"))
			case 2:
				c.Adopt = rapid.Permutation(model.Identity(len(suite.Tests))).Draw(t, "adopt")
			}
			c.Setup = setup
			s.Change(c)
			for range rapid.IntRange(0, 3).Draw(t, "steps") {
				s.Step()
			}
			if snap := await(t, s, still); !modeltest.Obeys(suite, setup.Pins, snap.Best.Order) {
				t.Fatalf("%s shows %v", snap.Method.Name, snap.Best.Order)
			}
		}
		s.Pause(true)
		want := await(t, s, still)
		if err := (&Saved{Run: want.Run, Suite: suite}).Write(path); err != nil {
			t.Fatal(err)
		}
		saved, err := ReadSaved(path)
		if err != nil {
			t.Fatal(err)
		}
		if got := await(t, Start(ctx, saved.Suite, saved.Suite.CE(), saved.Run, 1, true), still); !same(got, want) {
			t.Fatalf("replayed to %+v, want %+v", got, want)
		}
	})
}

func TestCommandsApplyInOrder(t *testing.T) {
	suite := goJSON(t)
	s := Start(t.Context(), suite, suite.CE(), Run{Start: ga()}, 0, true)
	s.Step()
	s.Step()
	s.Change(Change{Note: "change", Setup: ga("crossover", "PMX")})
	s.Step()
	if snap := await(t, s, still); snap.Generation != 3 || snap.Run.Changes[0].Generation != 2 {
		t.Errorf("generation %d, changes %v", snap.Generation, snap.Run.Changes)
	}
}

func TestRewindTakesBackARestart(t *testing.T) {
	suite := goJSON(t)
	s := Start(t.Context(), suite, suite.CE(), Run{Start: ga()}, 0, false)
	await(t, s, func(s *Snapshot) bool { return s.Stop != "" })
	s.Pause(true)
	before := await(t, s, still)
	s.Restart(ga("seed", "2"), "restart")
	if snap := await(t, s, still); snap.Generation != 0 {
		t.Fatalf("restarted at generation %d", snap.Generation)
	}
	s.Rewind("undo")
	if after := await(t, s, still); !same(after, before) || len(after.Log) != 2 {
		t.Errorf("rewound to generation %d with log %v, want generation %d", after.Generation, after.Log, before.Generation)
	}
}

// A change to an algorithm's random choices breaks this, and with it the runs that people have saved.
func TestAVersion1RunStillReplays(t *testing.T) {
	saved, err := ReadSaved("testdata/run-v1.json")
	if err != nil || !IsSaved("testdata/run-v1.json") {
		t.Fatal(err)
	}
	snap := await(t, Start(t.Context(), saved.Suite, saved.Suite.CE(), saved.Run, 1, true), still)
	if snap.Generation != saved.Generation || snap.Best.Loss != saved.Loss || len(snap.Log) < 3 {
		t.Errorf("loss %v at generation %d with log %v, want %v at %d", snap.Best.Loss, snap.Generation, snap.Log, saved.Loss, saved.Generation)
	}
}

func TestBadRunsAreRefused(t *testing.T) {
	text, err := os.ReadFile("testdata/run-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{`"version":1`, `"version":2`, "from a newer frontload"},
		{`"crossover":"OX2"`, `"crossover":"OX9"`, "crossover must be"},
		{`"crossover":"OX2"`, `"colour":"red"`, `no setting "colour"`},
		{`"adopt":[`, `"adopt":[0,`, "each test once"},
		{`"changes":[`, `"faults":[[-1]],"changes":[`, "faults are damaged"},
	} {
		path := filepath.Join(t.TempDir(), "run.json")
		if err := os.WriteFile(path, []byte(strings.Replace(string(text), c[0], c[1], 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadSaved(path); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: error %v, want %q", c[1], err, c[2])
		}
	}
}

func TestScoutFindsTheBestOrderUnderEachSetOfPins(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		suite := modeltest.Suite(t, 6)
		pins := modeltest.Pins(t, suite)
		scout, p := StartScout(ctx, suite.CE(), nil), modeltest.Pinned(t, suite, pins)
		scout.Repin(p)
		best := scout.Best(ctx, p, model.Identity(p.Tests()))
		if want := modeltest.BestLoss(suite, pins); !modeltest.Obeys(suite, pins, best) || p.Loss(best) > want+1e-12 {
			t.Fatalf("order %v has loss %v, want %v", best, p.Loss(best), want)
		}
	})
}

func TestLandscapeOfASmallSuiteIsComplete(t *testing.T) {
	suite := modeltest.New([]float64{4, 1, 1, 1}, []int{1, 2, 3, 4}, []int{3, 4}, []int{2}, []int{1, 5})
	if losses, complete := Landscape(suite.CE()); !complete || len(losses) != 24 || losses[0] != modeltest.BestLoss(suite, model.Pins{}) {
		t.Errorf("losses %v", losses)
	}
}
