package study

import (
	"context"
	"fmt"
	"hash/fnv"

	"frontload/engine"
)

// A Plan is a study to run: every configuration, on every subject, some number of times.
type Plan struct {
	// Meter counts the runs while Run is under way.
	Meter

	subjects []Subject
	grid     Grid
	configs  []engine.Settings
	trials   int
	seed     int
	// firstSeeds holds the seed of each configuration's first trial.
	firstSeeds    []int
	shard, shards int
}

// SeedRange bounds the first seeds of runs. It keeps them short enough for a spreadsheet to show, and so to save,
// every digit.
const SeedRange = 900_000_000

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
	if err := validateAll(subjects, configs, trials); err != nil {
		return nil, err
	}
	p := &Plan{subjects: subjects, grid: grid, configs: configs, trials: trials, seed: seed, shards: 1}
	for _, config := range configs {
		hash := fnv.New32a()
		fmt.Fprint(hash, Key(config))
		rng := engine.NewRand(seed).Stream(int(hash.Sum32()))
		p.firstSeeds = append(p.firstSeeds, rng.IntN(SeedRange))
	}
	return p, nil
}

// Shard keeps the i-th of n parts of the plan, counting from 1.
func (p *Plan) Shard(i, n int) {
	p.shard = i - 1
	p.shards = n
}

// Results returns the plan's results before any run.
func (p *Plan) Results() Results {
	r := NewResults(p.subjects)
	r.Configs = p.configs
	return r
}

// NewResults returns results about some subjects, with no configuration yet.
func NewResults(subjects []Subject) Results {
	r := Results{Metric: subjects[0].Metric}
	for _, s := range subjects {
		r.Suites = append(r.Suites, s.Name)
	}
	return r
}

// trial returns which of its configuration's trials a run is, counting from 0.
func (p *Plan) trial(r Run) int { return r.Seed - p.firstSeeds[r.Config] }

// includes reports whether a run is one of the plan's, in any shard.
func (p *Plan) includes(r Run) bool {
	return int(r.Config) < len(p.configs) && p.trial(r) >= 0 && p.trial(r) < p.trials
}

// Pending returns the runs of this shard that are not among those done, with no outcome yet.
// They go by trial, then configuration, then suite.
func (p *Plan) Pending(done []Run) []Run {
	had := make([]bool, p.trials*len(p.configs)*len(p.subjects))
	for _, r := range done {
		had[(p.trial(r)*len(p.configs)+int(r.Config))*len(p.subjects)+int(r.Suite)] = true
	}
	var pending []Run
	for i := range had {
		cell, suite := i/len(p.subjects), i%len(p.subjects)
		trial, config := cell/len(p.configs), cell%len(p.configs)
		// Adding the suite deals each suite out to all shards, so that they take equally long.
		if !had[i] && (cell+suite)%p.shards == p.shard {
			pending = append(pending, Run{Suite: int32(suite), Config: int32(config), Seed: p.firstSeeds[config] + trial})
		}
	}
	return pending
}

// Run does the runs that are not among those done, on all cores, and passes each outcome to record, one at a time
// and in order. Cancelling ctx is no error: it drops the runs under way and records the rest.
func (p *Plan) Run(ctx context.Context, done []Run, record func(Run) error) error {
	pending := p.Pending(done)
	p.Reset(len(done), len(done)+len(pending))
	perform := func(ctx context.Context, i int) (Run, error) {
		watch, end := p.Follow()
		defer end()
		r := pending[i]
		_, err := r.Perform(ctx, p.subjects[r.Suite], p.configs[r.Config], watch)
		if err == nil {
			p.Count()
		}
		return r, err
	}
	waiting, err := InOrder(ctx, len(pending), perform, record)
	for i := 0; i < len(waiting) && err == nil; i++ {
		err = record(waiting[i])
	}
	return err
}

// Check returns the check of a configuration against the grid's defaults, with about n runs of each.
func (p *Plan) Check(config engine.Settings, n int) (*Check, error) {
	return NewCheck(p.subjects, config, p.grid.Defaults(), n, p.seed)
}
