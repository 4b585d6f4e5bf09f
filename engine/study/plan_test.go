package study

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/model"
	"frontload/model/format"
	"frontload/model/modeltest"
)

// suite returns a seeded suite that is small, but on which runs still differ.
func suite(seed int) *model.Suite {
	rng := engine.NewRand(seed)
	seconds, covers := make([]float64, 20), make([][]int, 20)
	for t := range covers {
		seconds[t] = 0.1 + rng.Float64()
		for r := range 40 {
			if rng.IntN(7) == 0 {
				covers[t] = append(covers[t], r)
			}
		}
	}
	return modeltest.New(seconds, covers...)
}

func subjects(names ...string) (list []Subject) {
	for i, name := range names {
		list = append(list, Subject{Name: name, Metric: "ce", Problem: suite(i).CE(), CE: suite(i).CE()})
	}
	return list
}

func smallGrid() Grid {
	return Grid{
		catalog.Algorithm: {"ga", "ratio"}, genetic.Selection: {"TRU40", "TOU2"}, genetic.MutationRate: {"0.125", "0.5"},
		genetic.Population: {"10"}, engine.Stagnancy: {"5"},
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// perform returns the plan's runs without their times, which vary.
func perform(tb testing.TB, p *Plan) (runs []Run) {
	tb.Helper()
	err := p.Run(tb.Context(), nil, func(r Run) error {
		r.Seconds = 0
		runs = append(runs, r)
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
	return runs
}

func TestPaperGridHasEachCombinationOnce(t *testing.T) {
	configs, seen := must(PaperGrid().Sample(0, 1)), map[string]bool{}
	for _, config := range configs {
		seen[Key(config)] = true
	}
	if len(configs) != 34020 || len(seen) != 34020 {
		t.Errorf("%d configurations, %d different", len(configs), len(seen))
	}
	for _, s := range genetic.Method.Settings {
		if PaperGrid()[s] == nil {
			t.Errorf("the grid leaves %s to its default", s.Name)
		}
	}
	for i, config := range must(PaperGrid().Sample(50, 1)) {
		if Key(config) != Key(configs[i]) {
			t.Fatalf("a sample is not a prefix of the whole at %d", i)
		}
	}
}

func TestGridAdd(t *testing.T) {
	g := Grid{}
	if err := g.Add(genetic.Selection, "tru40, TOU2,TRU40"); err != nil ||
		!slices.Equal(g[genetic.Selection], []string{"TRU40", "TOU2"}) {
		t.Errorf("got %v, %v", g[genetic.Selection], err)
	}
	if err := g.Add(genetic.Population, "75,many"); err == nil || !strings.Contains(err.Error(), `"many"`) {
		t.Errorf("got %v", err)
	}
}

func TestPlansPastTheLimitsOrWithoutEndAreRefused(t *testing.T) {
	wide := func(settings ...*engine.Setting) Grid {
		g := Grid{catalog.Algorithm: {"ga"}}
		for _, s := range settings {
			for i := range 2000 {
				g[s] = append(g[s], strconv.Itoa(i+2))
			}
		}
		return g
	}
	for want, c := range map[string]struct {
		grid           Grid
		sample, trials int
	}{
		"take a sample":     {wide(genetic.Population, engine.Stagnancy), 0, 1},
		"list fewer values": {wide(genetic.Population, engine.Stagnancy, genetic.Elites, engine.Generations), 5, 1},
		"fewer trials":      {smallGrid(), 0, 1 << 62},
		"elites":            {Grid{catalog.Algorithm: {"ga"}, genetic.Elites: {"1", "1000"}}, 0, 1},
		"never stop":        {Grid{catalog.Algorithm: {"ga"}, engine.Stagnancy: {"20", "0"}}, 0, 1},
	} {
		if _, err := NewPlan(subjects("a"), c.grid, c.sample, c.trials, 1); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := NewPlan(subjects("a"), wide(genetic.Population, engine.Stagnancy), 10, 1, 1); err != nil {
		t.Errorf("a sample of a large grid: %v", err)
	}
}

func TestEachRunRepeatsFromItsSettingsAndSeed(t *testing.T) {
	p := must(NewPlan(subjects("a", "b"), smallGrid(), 0, 3, 1))
	runs, seeds := perform(t, p), map[int]bool{}
	for _, r := range runs {
		config, problem := p.configs[r.Config].With(engine.Seed, strconv.Itoa(r.Seed)), p.subjects[r.Suite].Problem
		s := must(engine.Solve(t.Context(), catalog.Method(config), problem, config))
		ce := 1 - problem.Loss(s.Order())
		if ce != r.CE || s.Generation != r.Generations {
			t.Errorf("%v gives %v, and the study says %+v", config, ce, r)
		}
		seeds[r.Seed] = true
	}
	if len(runs) != 2*5*3 || len(seeds) != 5*3 {
		t.Errorf("%d runs with %d seeds", len(runs), len(seeds))
	}
}

func TestShardsMakeUpTheStudy(t *testing.T) {
	p := must(NewPlan(subjects("a", "b"), smallGrid(), 0, 2, 1))
	want := perform(t, p)
	for _, shards := range []int{2, 3, 50} {
		var got []Run
		for i := range shards {
			p.Shard(i+1, shards)
			got = append(got, perform(t, p)...)
		}
		if len(got) != len(want) || slices.ContainsFunc(want, func(r Run) bool { return !slices.Contains(got, r) }) {
			t.Errorf("%d shards give %v, want %v", shards, got, want)
		}
	}
}

func TestCancellingKeepsOnlyWholeRuns(t *testing.T) {
	grid := Grid{catalog.Algorithm: {"ga", "ratio"}, engine.Stagnancy: {"1000000000000"}}
	p := must(NewPlan(subjects("a"), grid, 0, 1, 1))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for p.Progress().Done == 0 {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	var stops []engine.Stop
	err := p.Run(engine.WithCores(ctx, 2), nil, func(r Run) error {
		stops = append(stops, r.Stop)
		return nil
	})
	if err != nil || !slices.Equal(stops, []engine.Stop{engine.StopConverged}) {
		t.Errorf("got %v, %v", stops, err)
	}
}

func TestAFailureEndsTheStudy(t *testing.T) {
	p, full, calls := must(NewPlan(subjects("a"), smallGrid(), 0, 50, 1)), errors.New("disk full"), 0
	if err := p.Run(t.Context(), nil, func(Run) error { calls++; return full }); !errors.Is(err, full) || calls != 1 {
		t.Errorf("got %v after %d runs", err, calls)
	}
	err := each(t.Context(), 1, func(context.Context, int) (int, error) { panic("oops") }, nil)
	got := fmt.Sprint(err)
	if !strings.Contains(got, "oops") {
		t.Errorf("a panic gives %s", got)
	}
}

// BenchmarkStudy compares a study with the same searches done bare on one core. busy is the
// share of the cores' time spent in searches, and of-bare the generations a second per core.
func BenchmarkStudy(b *testing.B) {
	s, _, err := format.Load(b.Context(), modeltest.Data(b, "gelations/RPCoverage.dat"), format.Options{})
	if err != nil {
		b.Fatal(err)
	}
	problem := s.CE()
	p := must(NewPlan([]Subject{{Name: s.Name, Metric: "ce", Problem: problem, CE: problem}}, PaperGrid(), 500, 1, 1))
	var bare, studied, searching float64
	for b.Loop() {
		began := time.Now()
		for _, r := range p.Pending(nil) {
			config := p.configs[r.Config].With(engine.Seed, strconv.Itoa(r.Seed))
			must(engine.Solve(engine.Serial(b.Context()), genetic.Method, problem, config))
		}
		bare += time.Since(began).Seconds()
		began = time.Now()
		journal, _, err := p.Open(filepath.Join(b.TempDir(), "runs.csv"))
		if err != nil {
			b.Fatal(err)
		}
		err = p.Run(b.Context(), nil, func(r Run) error {
			searching += r.Seconds
			return journal.Append(r, p.configs[r.Config])
		})
		if err := errors.Join(err, journal.Close()); err != nil {
			b.Fatal(err)
		}
		studied += time.Since(began).Seconds() * float64(runtime.GOMAXPROCS(0))
	}
	b.ReportMetric(searching/studied, "busy")
	b.ReportMetric(bare/studied, "of-bare")
}
