package study

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/model"
)

// A Subject is a suite to search.
type Subject struct {
	Name string
	// Metric names the score that Problem maximises.
	Metric  string
	Problem *model.Problem
	// CE scores orders by coverage effectiveness.
	CE *model.Problem
}

// fingerprint tells apart suites, metrics and pins that go by one name.
// It starts with a letter so that spreadsheets keep it as text.
func (s Subject) fingerprint() string {
	p, h := s.Problem, fnv.New32a()
	add := func(data any) { _ = binary.Write(h, binary.LittleEndian, data) } // a hash takes anything
	for _, classes := range p.Classes {
		add(int32(len(classes)))
		add(classes)
	}
	add(p.Weights)
	add(p.Cost)
	order := model.Identity(p.Tests())
	for range 2 { // a pin moves a test in the original order or in its reverse
		add([]int32(p.Layout.Repaired(order)))
		slices.Reverse(order)
	}
	return fmt.Sprintf("x%08x", h.Sum32())
}

// A Run is the outcome of one search.
type Run struct {
	// Suite and Config index the lists of the same names in Results.
	Suite, Config int32
	Seed          int
	// Score is the metric that the search maximised.
	Score, CE   float64
	Generations int
	Evaluations int64
	Seconds     float64
	Stop        engine.Stop
}

// Results are runs with what they refer to.
type Results struct {
	Metric  string
	Suites  []string
	Configs []engine.Settings
	Runs    []Run
}

// A Plan is a study to run: every configuration, on every subject, some number of times.
type Plan struct {
	subjects []Subject
	configs  []engine.Settings
	trials   int
	// settings lists those that the grid's algorithms take.
	settings []*engine.Setting
	// seeds holds each configuration's first seed.
	seeds         []int
	shard, shards int
}

// seedRange keeps seeds short enough for a spreadsheet to show, and so to save, every digit.
const seedRange = 900_000_000

// NewPlan returns the plan for a sample of a grid; a sample of 0 is the whole grid.
//
// A run's seed depends on the study's seed, the run's settings and its trial, and on
// nothing else. Configurations so start from independent populations, and a run has
// the same seed in every shard, sample or grid that includes it.
func NewPlan(subjects []Subject, grid Grid, sample, trials, seed int) (*Plan, error) {
	configs, err := grid.Sample(sample, seed)
	if err != nil {
		return nil, err
	}
	if err := check(subjects, configs, trials); err != nil {
		return nil, err
	}
	p := &Plan{subjects: subjects, configs: configs, trials: trials, settings: grid.Settings(), shards: 1}
	for _, config := range configs {
		h := fnv.New32a()
		fmt.Fprint(h, key(config))
		rng := engine.NewRand(seed).Stream(int(h.Sum32()))
		p.seeds = append(p.seeds, rng.IntN(seedRange))
	}
	return p, nil
}

// check refuses, before any run, too many runs and those that would fail or never end.
func check(subjects []Subject, configs []engine.Settings, trials int) error {
	if runs := float64(len(subjects)) * float64(len(configs)) * float64(trials); runs > MaxRuns {
		return fmt.Errorf("%.0f runs are more than the limit of %d; use fewer trials or settings", runs, MaxRuns)
	}
	for _, config := range configs {
		m := catalog.Method(config)
		if m.Endless(config) {
			return fmt.Errorf("%s would never stop with stagnancy 0; set generations or time-limit too", m.Name)
		}
		for _, subject := range subjects {
			if err := catalog.Check(subject.Problem, config); err != nil {
				return err
			}
		}
	}
	return nil
}

// key spells a configuration in one way.
func key(config engine.Settings) string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(config)) {
		b.WriteString(name + "=" + config[name] + " ")
	}
	return b.String()
}

// Shard keeps the i-th of n parts of the plan, counting from 1.
func (p *Plan) Shard(i, n int) { p.shard, p.shards = i-1, n }

// Results returns the plan's results before any run.
func (p *Plan) Results() Results {
	r := Results{Metric: p.subjects[0].Metric, Configs: p.configs}
	for _, s := range p.subjects {
		r.Suites = append(r.Suites, s.Name)
	}
	return r
}

// includes reports whether a run is one of the plan's, in any shard.
func (p *Plan) includes(r Run) bool {
	return int(r.Suite) < len(p.subjects) && int(r.Config) < len(p.configs) && uint(r.Seed-p.seeds[r.Config]) < uint(p.trials)
}

// Pending returns the runs of this shard that are not among those done, with no outcome yet.
// They go by trial, then configuration, then suite.
func (p *Plan) Pending(done []Run) []Run {
	had := make([]bool, p.trials*len(p.configs)*len(p.subjects))
	for _, r := range done {
		trial := r.Seed - p.seeds[r.Config]
		had[(trial*len(p.configs)+int(r.Config))*len(p.subjects)+int(r.Suite)] = true
	}
	var pending []Run
	for i := range had {
		cell, suite := i/len(p.subjects), i%len(p.subjects)
		// Adding the suite deals each suite out to all shards, so that they take equally long.
		if config := cell % len(p.configs); !had[i] && (cell+suite)%p.shards == p.shard {
			pending = append(pending, Run{Suite: int32(suite), Config: int32(config), Seed: p.seeds[config] + cell/len(p.configs)})
		}
	}
	return pending
}

// Run does the pending runs on all cores, and passes each outcome to record, one at a time
// and in order. Cancelling ctx is no error: it drops the runs under way and records the rest.
func (p *Plan) Run(ctx context.Context, pending []Run, record func(Run) error) error {
	early, next := map[int]Run{}, 0
	err := each(ctx, len(pending), func(ctx context.Context, i int) (Run, error) {
		r := pending[i]
		_, err := r.perform(ctx, p.subjects[r.Suite], p.configs[r.Config])
		return r, err
	}, func(i int, r Run) error {
		early[i] = r
		for r, ok := early[next]; ok; r, ok = early[next] {
			if err := record(r); err != nil {
				return err
			}
			delete(early, next)
			next++
		}
		return nil
	})
	for _, i := range slices.Sorted(maps.Keys(early)) {
		if err == nil {
			err = record(early[i])
		}
	}
	return err
}
