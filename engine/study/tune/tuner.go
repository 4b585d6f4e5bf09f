// Package tune searches for the settings with which an algorithm does best, in as few runs as it can.
//
// It works in rounds. The first three are drawn at random. After that a Gaussian process, fitted to the runs so far,
// predicts every configuration's mean score, and Thompson sampling shares each round between the leaders and new
// configurations near them. At the end the leader is checked against the defaults on fresh seeds.
//
// A round is chosen from the results up to the last round but one, while the last is still running. So no core waits
// for a choice, and what is chosen depends neither on timing nor on the number of cores. The list of runs is the
// tuner's whole state, which is how it goes on from a file.
package tune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
)

// The number of runs in a tuning.
const (
	DefaultRuns = 300
	MaxRuns     = 100_000
)

// usualRounds is how many rounds a tuning is cut into, if that makes them neither tiny nor huge. More would let the
// model learn sooner, and fewer would keep more cores busy.
const usualRounds = 20

// addedRuns is how many runs a person's own candidate gets before it has to compete for more.
const addedRuns = 6

// A Tuner is one tuning. Other goroutines may look at it and steer it while it runs.
type Tuner struct {
	subjects  []study.Subject
	table     study.Table
	defaults  engine.Settings
	seed      int
	firstSeed int // the i-th run has the seed firstSeed + i
	roundSize int
	checkRuns int
	meter     study.Meter
	journal   *study.Journal
	// cached is the path of its files in the cache, less their suffixes, if it has any.
	cached string

	mutex   sync.Mutex
	state   state
	configs map[string]int32 // indexes into the results, by study.Key
	check   *study.Check
	checked engine.Settings
	// restart makes Run drop the runs under way, and plan again. steered says that it has been called.
	restart context.CancelFunc
	steered bool
}

// state is the part of a tuner that changes. A copy stays valid, since its lists are only ever appended to.
type state struct {
	space   Space
	runs    int
	added   []engine.Settings
	results study.Results
}

// eligible reports whether a configuration may win.
func (s state) eligible(config engine.Settings) bool {
	return s.space.Allows(config) || s.isAdded(config)
}

func (s state) isAdded(config engine.Settings) bool {
	return slices.ContainsFunc(s.added, func(added engine.Settings) bool { return sameConfig(added, config) })
}

func sameConfig(a, b engine.Settings) bool { return study.Key(a) == study.Key(b) }

// Options are the sizes of a tuning.
type Options struct {
	// Runs is the most runs that the search takes. CheckRuns is how many more each side of the check takes.
	Runs, CheckRuns int
	Seed            int
}

// New returns a tuning that has not started. Every run has the same budget of evaluations,
// unless the space has a stop rule.
func New(subjects []study.Subject, space Space, options Options) (*Tuner, error) {
	if options.Runs < 1 || options.Runs > MaxRuns {
		return nil, fmt.Errorf("a tuning has from 1 to %d runs, not %d", MaxRuns, options.Runs)
	}
	space = space.withBudget(study.DefaultBudget(subjects))
	stochastic := func(name string) bool { return !study.MethodNamed(name).Deterministic }
	if len(space.Varied()) == 0 || !slices.ContainsFunc(space.Domain(catalog.Algorithm).Values(), stochastic) {
		return nil, fmt.Errorf("there is nothing to tune: no setting of %s varies", space.Domain(catalog.Algorithm))
	}
	rng := engine.NewRand(options.Seed)
	t := &Tuner{
		subjects:  subjects,
		table:     study.NewTable(subjects, slices.DeleteFunc(catalog.Settings(), isSeed)),
		defaults:  space.Grid().Defaults(),
		seed:      options.Seed,
		firstSeed: rng.IntN(study.SeedRange),
		roundSize: min(max(options.Runs/usualRounds, 4), 128),
		checkRuns: options.CheckRuns,
		state:     state{space: space, runs: options.Runs, results: study.NewResults(subjects)},
		configs:   map[string]int32{},
	}
	t.meter.Reset(0, t.total(t.state))
	_, err := t.proposer(t.state, 0).drawValid()
	return t, err
}

func isSeed(s *engine.Setting) bool { return s == engine.Seed }

// current returns the state as it is now.
func (t *Tuner) current() state {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.state
}

// total counts the runs of the search and of the check.
func (t *Tuner) total(s state) int {
	return s.runs + 2*len(t.subjects)*study.CheckTrials(t.checkRuns, len(t.subjects))
}

// Space returns the space as it is now, with its budget.
func (t *Tuner) Space() Space { return t.current().space }

// Progress counts the runs of the search and then of the check.
func (t *Tuner) Progress() study.Progress {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	done := len(t.state.results.Runs)
	if t.check == nil || done < t.state.runs {
		p := t.meter.Progress()
		p.Done = done
		p.Total = t.total(t.state)
		return p
	}
	return t.check.Progress().After(done)
}

// Run searches and then checks the winner, on all cores. Cancelling ctx is no error: it drops the runs under way,
// and another call goes on from there.
func (t *Tuner) Run(ctx context.Context) error {
	for {
		attempt, cancel := context.WithCancel(ctx)
		t.mutex.Lock()
		t.restart = cancel
		t.steered = false
		t.mutex.Unlock()

		t.saveSteering()
		err := t.search(attempt)
		if err == nil && attempt.Err() == nil {
			err = t.checkWinner(attempt)
		}
		cancel()

		t.mutex.Lock()
		again := t.steered
		t.mutex.Unlock()
		if err != nil || ctx.Err() != nil || !again {
			return err
		}
	}
}

func (t *Tuner) checkWinner(ctx context.Context) error {
	board := t.Snapshot().Leaderboard
	if t.checkRuns == 0 || len(board) == 0 {
		return nil
	}
	check, err := study.NewCheck(t.subjects, board[0].Config, t.defaults, t.checkRuns, t.seed)
	if err != nil {
		return err
	}
	t.mutex.Lock()
	if t.check == nil || !sameConfig(t.checked, board[0].Config) {
		t.check = check
		t.checked = board[0].Config
	}
	check = t.check
	t.mutex.Unlock()
	return check.Run(ctx)
}

// steer changes the state, and has a search that is under way plan again.
func (t *Tuner) steer(change func(*state)) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change(&t.state)
	t.check = nil
	t.steered = true
	if t.restart != nil {
		t.restart()
	}
}

// SetDomain changes the values that a setting may take from now on. Runs with other values still inform the model,
// but their configurations cannot win. A tuning that is at or near its end gets two more rounds to try the change.
func (t *Tuner) SetDomain(d Domain) error {
	if isStopRule(d.Setting) {
		return errors.New("the runs so far would not compare with runs under another stop rule")
	}
	changed := t.current()
	changed.space = changed.space.With(d)
	if _, err := t.proposer(changed, 0).drawValid(); err != nil {
		return err
	}
	t.steer(func(s *state) {
		s.space = changed.space
		s.runs = max(s.runs, len(s.results.Runs)+2*t.roundSize)
	})
	return nil
}

// Add enters a person's own candidate, which may lie outside the space. It takes the tuning's stop rules.
func (t *Tuner) Add(settings engine.Settings) error {
	m := catalog.Method(settings)
	config := engine.Settings{catalog.Algorithm.Name: m.Name}
	for _, s := range study.SettingsOf(m) {
		config[s.Name] = settings.Text(s)
		if isStopRule(s) {
			config[s.Name] = t.Space().Domain(s).Values()[0]
		}
	}
	if err := study.Validate(t.subjects, config); err != nil {
		return err
	}
	t.steer(func(s *state) {
		s.added = append(slices.Clip(s.added), config)
		s.runs = max(s.runs, len(s.results.Runs)+len(owedRuns(*s)))
	})
	return nil
}

// Extend allows the search some more runs.
func (t *Tuner) Extend(runs int) {
	t.steer(func(s *state) { s.runs = min(s.runs+runs, MaxRuns) })
}
