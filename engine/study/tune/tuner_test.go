package tune

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/study"
	"frontload/model/format"
	"frontload/model/modeltest"
)

// subjects returns seeded suites that are small, but on which settings still matter.
func subjects(n int) (list []study.Subject) {
	for i := range n {
		rng := engine.NewRand(i)
		seconds, covers := make([]float64, 40), make([][]int, 40)
		for t := range covers {
			seconds[t] = 0.1 + rng.Float64()
			for range 6 {
				covers[t] = append(covers[t], rng.IntN(80))
			}
			slices.Sort(covers[t])
			covers[t] = slices.Compact(covers[t])
		}
		p := modeltest.New(seconds, covers...).CE()
		list = append(list, study.Subject{Name: string(rune('a' + i)), Metric: "ce", Problem: p, CE: p})
	}
	return list
}

func spaceOf(algorithms ...string) Space {
	return Space{}.With(Listed(catalog.Algorithm, algorithms...)).With(Listed(engine.Evaluations, "400")).Widened()
}

func newTuner(suites, runs, seed int) *Tuner {
	return must(New(subjects(suites), spaceOf("ga"), Options{Runs: runs, CheckRuns: 12, Seed: seed}))
}

func finish(ctx context.Context, t *testing.T, tuner *Tuner) *Snapshot {
	t.Helper()
	if err := tuner.Run(ctx); err != nil {
		t.Fatal(err)
	}
	if err := tuner.Close(); err != nil {
		t.Fatal(err)
	}
	return tuner.Snapshot()
}

// transcript spells a tuning's runs and its winner, without their times.
func transcript(t *testing.T, tuner *Tuner, s *Snapshot) string {
	t.Helper()
	results := s.Results
	results.Runs = slices.Clone(results.Runs)
	for i := range results.Runs {
		results.Runs[i].Seconds = 0
	}
	var b strings.Builder
	if err := tuner.Table().Write(&b, results); err != nil {
		t.Fatal(err)
	}
	return b.String() + study.Key(s.Outcome.Winner.Config)
}

func TestTheWinnerWasRunAndBeatsTheDefaults(t *testing.T) {
	tuner := newTuner(2, 100, 1)
	s := finish(t.Context(), t, tuner)
	leader, o := s.Leaderboard[0], s.Outcome
	if len(s.Results.Runs) != 100 || leader.Runs < 1 || !sameConfig(leader.Config, o.Winner.Config) {
		t.Errorf("after %d runs the leader is %+v", len(s.Results.Runs), leader)
	}
	if o.Verdict() != study.Better || o.Winner.Evaluations != 400 || o.Defaults.Evaluations != 400 {
		t.Errorf("the check gives %+v", o)
	}
	p := tuner.Progress()
	if p.Done != 124 || p.Total != 124 {
		t.Errorf("the progress is %+v", p)
	}
	// At 400 evaluations a population of hundreds hardly breeds, and the last runs should know that.
	shares := s.Shares(Usual(genetic.Population))
	if shares[0]+shares[1]+shares[2] < 0.8 {
		t.Errorf("the last runs' populations are spread as %v", shares)
	}
	cells := s.Cells(genetic.Population, genetic.Crossover)
	if slices.Max(cells[len(cells)-1]) >= slices.Max(cells[0]) {
		t.Errorf("the model predicts %v", cells)
	}
}

// The costs are made up here, so that the best configuration is known.
func TestProposalsCloseInOnTheBestOfANoisySurface(t *testing.T) {
	if testing.Short() {
		t.Skip("fits many models")
	}
	regret := func(c engine.Settings) float64 {
		cost := math.Abs(c.Float(genetic.MutationRate)-0.6) + math.Abs(math.Log10(c.Float(genetic.Population)/40))
		if c.Text(genetic.Crossover) != "PMX" {
			cost += 0.5
		}
		return cost
	}
	tuner := newTuner(1, 150, 1)
	results := study.NewResults(tuner.subjects)
	noise := engine.NewRand(1)
	for round := range 15 {
		p := tuner.proposer(tuner.state, round)
		configs := must(p.explore(10))
		if round >= randomRounds {
			configs = must(p.propose(newModel(results), 10, float64(round)/20))
		}
		for _, config := range configs {
			score := 1 - (regret(config)+0.3*noise.Float64())/10
			results.Runs = append(results.Runs, study.Run{Config: int32(len(results.Configs)), Score: score})
			results.Configs = append(results.Configs, config)
		}
	}
	best := newModel(results).candidates[0].config
	if regret(best) > 0.25 {
		t.Errorf("the best is %v, which is %.2f from the optimum", best, regret(best))
	}
}

func TestASeedRepeatsOnAnyNumberOfCores(t *testing.T) {
	run := func(seed, cores int) string {
		tuner := newTuner(3, 30, seed)
		return transcript(t, tuner, finish(engine.WithCores(t.Context(), cores), t, tuner))
	}
	want := run(1, 1)
	got := run(1, 16)
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if run(2, 1) == want {
		t.Error("another seed gives the same")
	}
}

func TestAKilledTuningGoesOnToTheSameEnd(t *testing.T) {
	if testing.Short() {
		t.Skip("fits many models")
	}
	path := filepath.Join(t.TempDir(), "runs.csv")
	resumed := func() string {
		tuner := newTuner(2, 22, 1)
		if err := tuner.Keep(path); err != nil {
			t.Fatal(err)
		}
		return transcript(t, tuner, finish(t.Context(), t, tuner))
	}
	want := resumed()
	whole := must(os.ReadFile(path))
	for cut := 0; cut <= len(whole); cut += len(whole) / 9 {
		if err := os.WriteFile(path, whole[:cut], 0o600); err != nil {
			t.Fatal(err)
		}
		got := resumed()
		if got != want {
			t.Fatalf("cut at byte %d, it gives\n%s\nwant\n%s", cut, got, want)
		}
	}
	narrow := spaceOf("ga").With(Listed(genetic.Crossover, "OP", "VR"))
	for _, other := range []*Tuner{newTuner(2, 22, 2), newTuner(1, 22, 1),
		must(New(subjects(2), narrow, Options{Runs: 22, Seed: 1}))} {
		if err := other.Keep(path); err == nil || !strings.Contains(err.Error(), "runs.csv:") {
			t.Errorf("another tuning's file gives %v", err)
		}
	}
}

// runUntil runs a tuner until it has done some runs.
func runUntil(t *testing.T, tuner *Tuner, runs int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for tuner.Progress().Done < runs && ctx.Err() == nil {
			time.Sleep(100 * time.Microsecond)
		}
		cancel()
	}()
	if err := tuner.Run(ctx); err != nil {
		t.Fatal(err)
	}
}

func TestTheCacheKeepsATuningUntilItEnds(t *testing.T) {
	cache := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	first := newTuner(1, 60, 1)
	first.KeepInCache("test")
	banned, _ := Usual(genetic.Crossover).Toggled(3)
	if err := first.SetDomain(banned); err != nil {
		t.Fatal(err)
	}
	runUntil(t, first, 10)
	second := newTuner(1, 60, 1) // the first is never closed, as if it had been killed
	second.KeepInCache("test")
	had := second.Progress().Done
	if had != len(first.Snapshot().Results.Runs) || had < 10 {
		t.Errorf("it goes on from %d runs", had)
	}
	crossovers := second.Space().Domain(genetic.Crossover)
	if crossovers.String() != banned.String() {
		t.Errorf("it goes on with the crossovers %s", crossovers)
	}
	got := transcript(t, second, finish(t.Context(), t, second))
	want := transcript(t, first, finish(t.Context(), t, first))
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	left, _ := os.ReadDir(filepath.Join(must(format.CacheDir()), "tunings"))
	if len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSteering(t *testing.T) {
	tuner := newTuner(1, 40, 1)
	former := finish(t.Context(), t, tuner)
	own := engine.Settings{"algorithm": "anneal", "cooling": "0.9"}
	if tuner.SetDomain(Listed(genetic.Crossover, "VR")) != nil || tuner.Add(own) != nil {
		t.Fatal("refused")
	}
	tuner.Extend(10)
	s := finish(t.Context(), t, tuner)
	added := 0
	for _, run := range s.Results.Runs[len(former.Results.Runs):] {
		config := s.Results.Configs[run.Config]
		if config["algorithm"] == "anneal" {
			added++
		} else if config["crossover"] != "VR" {
			t.Errorf("it ran %v", config)
		}
	}
	for _, standing := range s.Leaderboard {
		if standing.Config["crossover"] != "VR" && !standing.Added || standing.Config["evaluations"] != "400" {
			t.Errorf("%v may win", standing.Config)
		}
	}
	if added < addedRuns || len(s.Results.Runs) != 58 || !sameConfig(s.Outcome.Winner.Config, s.Leaderboard[0].Config) {
		t.Errorf("%d of %d runs are the added candidate's; the check is %+v", added, len(s.Results.Runs), s.Outcome)
	}
	if tuner.SetDomain(Listed(genetic.Elites, "9999")) == nil || tuner.SetDomain(Listed(engine.Evaluations, "5")) == nil {
		t.Error("it takes a domain that cannot be run, or another budget")
	}
}

func TestEveryAlgorithmWithSettingsCanBeTuned(t *testing.T) {
	spaces := []Space{spaceOf("ratio", "random", "grasp")}
	for _, m := range catalog.Methods {
		if len(m.Settings) > 0 {
			spaces = append(spaces, spaceOf(m.Name))
		}
	}
	for _, space := range spaces {
		for _, runs := range []int{1, 14} {
			s := finish(t.Context(), t, must(New(subjects(2), space, Options{Runs: runs, CheckRuns: 1})))
			if len(s.Results.Runs) != runs || !space.withBudget(0).Allows(s.Outcome.Winner.Config) {
				t.Errorf("%v: %d runs, and the winner %v", space[catalog.Algorithm], len(s.Results.Runs),
					s.Outcome.Winner)
			}
		}
	}
	for want, space := range map[string]Space{
		"nothing to tune": spaceOf("ratio", "greedy"),
		"9999 elites":     spaceOf("ga").With(Listed(genetic.Elites, "9999")),
	} {
		if _, err := New(subjects(1), space, Options{Runs: 5}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
