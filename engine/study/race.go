package study

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/catalog"
)

// RaceTrials is how many seeds a race gives each entry by default. With fewer, no difference among all the
// algorithms could survive the correction for comparing so many pairs.
const RaceTrials = 20

// Patience is how long a race lets a run go on, if nothing else bounds it.
// On thousands of tests, the genetic algorithm improves for hours before it stagnates.
const Patience = 10 * time.Second

// A Race runs each entry on each subject with consecutive seeds.
// Other goroutines may read its standings while it runs.
type Race struct {
	// Meter counts the runs.
	Meter

	subjects    []Subject
	contestants []contestant
	patience    time.Duration
	// schedule lists the runs to do. Their Config indexes contestants, or is boundRun.
	schedule []Run

	mutex  sync.Mutex
	trials []*trial // by place in the schedule; nil until it is run
}

// A contestant is an entry with its settings spelt out.
type contestant struct {
	label  string
	config engine.Settings
	// unlimited says that Patience applies.
	unlimited bool
}

// boundRun marks a run of auto that is there only to find the ceiling.
const boundRun = -1

// A trial is a run that has ended, with its history.
type trial struct {
	Run
	curve   Curve
	ceiling float64
	cut     bool
}

// NewRace returns a race that has not started. An algorithm that ignores the seed runs once.
// The others all have the same budget of evaluations, but for entries that have a stop rule.
func NewRace(subjects []Subject, entries []Entry, budget, trials, seed int) (*Race, error) {
	var contestants []contestant
	for _, e := range entries {
		config, unlimited := e.config(budget)
		contestants = append(contestants, contestant{e.Label, config, unlimited})
	}
	r, err := newRace(subjects, contestants, trials, seed)
	if err != nil {
		return nil, err
	}
	// The ceiling can wait until every entry has something to show.
	firstTrials := len(subjects) * len(entries)
	for suite := range int32(len(subjects)) {
		r.schedule = slices.Insert(r.schedule, firstTrials, Run{Suite: suite, Config: boundRun, Seed: seed})
		r.trials = append(r.trials, nil)
	}
	r.Reset(0, len(r.schedule))
	return r, nil
}

func newRace(subjects []Subject, contestants []contestant, trials, seed int) (*Race, error) {
	var configs []engine.Settings
	for _, c := range contestants {
		configs = append(configs, c.config)
	}
	if err := validateAll(subjects, configs, trials); err != nil {
		return nil, err
	}
	// The greedy methods take no time, so they go first and there is something to show at once.
	var quick, slow []Run
	for i := range trials {
		for suite := range int32(len(subjects)) {
			for k, config := range configs {
				run := Run{Suite: suite, Config: int32(k), Seed: (seed + i) & math.MaxInt}
				switch {
				case i > 0 && Deterministic(config):
				case buildsOneOrder(catalog.Method(config)):
					quick = append(quick, run)
				default:
					slow = append(slow, run)
				}
			}
		}
	}
	r := &Race{subjects: subjects, contestants: contestants, patience: Patience, schedule: append(quick, slow...)}
	r.trials = make([]*trial, len(r.schedule))
	r.Reset(0, len(r.schedule))
	return r, nil
}

// Run does the runs that are left, on all cores. Cancelling ctx is no error, and keeps the runs that have ended.
func (r *Race) Run(ctx context.Context) error {
	var pending []int
	for i, t := range r.ended() {
		if t == nil {
			pending = append(pending, i)
		}
	}
	r.Reset(len(r.schedule)-len(pending), len(r.schedule))
	perform := func(ctx context.Context, i int) (*trial, error) { return r.perform(ctx, r.schedule[pending[i]]) }
	return each(ctx, len(pending), perform, func(i int, t *trial) error {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.trials[pending[i]] = t
		r.Count()
		return nil
	})
}

func (r *Race) perform(ctx context.Context, run Run) (*trial, error) {
	t := &trial{Run: run, ceiling: 1}
	c := contestant{config: engine.Settings{catalog.Algorithm.Name: auto.Method.Name}}
	if run.Config != boundRun {
		c = r.contestants[run.Config]
	}
	meter, end := r.Follow()
	defer end()
	last, err := t.Perform(ctx, r.subjects[run.Suite], c.config, meter, func(s *engine.Search) {
		t.curve.note(s.Progress())
		if c.unlimited && s.Stop == "" && s.Elapsed >= r.patience {
			s.Stop = engine.StopTime
			t.cut = true
		}
	})
	if err != nil {
		return nil, err
	}
	t.curve = append(t.curve, Point{max(1, float64(t.Evaluations)), 1 - t.Score})
	switch {
	case last.Stop == engine.StopOptimal:
		t.ceiling = t.Score
	case last.Bounded:
		t.ceiling = 1 - last.Floor
	}
	return t, nil
}

// ended returns the trials by their place in the schedule, with nil for those still to come.
func (r *Race) ended() []*trial {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.trials)
}
