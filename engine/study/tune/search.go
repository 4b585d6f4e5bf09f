package tune

import (
	"context"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"frontload/engine"
	"frontload/engine/study"
)

// randomRounds is how many rounds are drawn at random. It is at least two, since no result is known before those.
const randomRounds = 3

// A trial is a run with its configuration, which has no number until the run is recorded.
type trial struct {
	study.Run
	config engine.Settings
}

// A round is the configurations of roundSize consecutive runs.
type round struct {
	// chosen is closed once configs is set, and ended once all the runs are recorded.
	chosen, ended chan struct{}
	configs       []engine.Settings
}

// search does the runs that are left. One goroutine chooses the rounds ahead of those that run them.
func (t *Tuner) search(ctx context.Context) error {
	s := t.current()
	first := len(s.results.Runs)
	if first >= s.runs {
		return nil
	}
	t.meter.Reset(first, t.total(s))
	rounds := make([]round, (s.runs+t.roundSize-1)/t.roundSize)
	for i := range rounds {
		rounds[i] = round{chosen: make(chan struct{}), ended: make(chan struct{})}
		if (i+1)*t.roundSize <= first {
			close(rounds[i].ended)
		}
	}
	owed := owedRuns(s)

	perform := func(ctx context.Context, i int) (trial, error) {
		place := first + i
		r := &rounds[place/t.roundSize]
		if err := await(ctx, r.chosen); err != nil {
			return trial{}, err
		}
		config := r.configs[place%t.roundSize]
		if i < len(owed) {
			config = owed[i]
		}
		return t.perform(ctx, place, config)
	}
	record := func(done trial) error {
		count, err := t.record(done)
		if err == nil && count%t.roundSize == 0 {
			close(rounds[count/t.roundSize-1].ended)
		}
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		defer engine.Recover(func(crash error) { err = crash })
		return t.chooseRounds(groupCtx, s, rounds)
	})
	group.Go(func() error {
		// Runs that ended out of turn are dropped: a gap in the list would change every later round.
		_, err := study.InOrder(groupCtx, s.runs-first, perform, record)
		return err
	})
	return group.Wait()
}

func await(ctx context.Context, event <-chan struct{}) error {
	select {
	case <-event:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// chooseRounds fills in each round that is left, as soon as the last but one before it has ended.
func (t *Tuner) chooseRounds(ctx context.Context, s state, rounds []round) (err error) {
	for i := len(s.results.Runs) / t.roundSize; i < len(rounds); i++ {
		p := t.proposer(s, i)
		if i < randomRounds {
			rounds[i].configs, err = p.explore(t.roundSize)
		} else {
			if await(ctx, rounds[i-2].ended) != nil {
				return nil
			}
			known := t.current().results
			known.Runs = known.Runs[:(i-1)*t.roundSize]
			rounds[i].configs, err = p.propose(newModel(known), t.roundSize, float64(i+1)/float64(len(rounds)))
		}
		if err != nil {
			return err
		}
		if i == 0 && s.space.Allows(t.defaults) && study.Validate(t.subjects, t.defaults) == nil {
			rounds[0].configs[0] = t.defaults
		}
		close(rounds[i].chosen)
	}
	return nil
}

func (t *Tuner) proposer(s state, round int) proposer {
	source := engine.NewRand(t.seed).Stream(round)
	return proposer{space: s.space, subjects: t.subjects, rng: rand.New(&source), eligible: s.eligible}
}

// owedRuns lists a configuration for each run that a person's candidates are still to get.
func owedRuns(s state) (owed []engine.Settings) {
	had := map[string]int{}
	for i := 0; len(s.added) > 0 && i < len(s.results.Runs); i++ {
		had[study.Key(s.results.Configs[s.results.Runs[i].Config])]++
	}
	due := max(addedRuns, len(s.results.Suites))
	for _, config := range s.added {
		owed = append(owed, slices.Repeat([]engine.Settings{config}, max(0, due-had[study.Key(config)]))...)
		had[study.Key(config)] = due
	}
	return owed
}

// perform does the run at some place in the tuning. Runs take the suites in turn, from another one each round.
func (t *Tuner) perform(ctx context.Context, place int, config engine.Settings) (trial, error) {
	suite := (place/t.roundSize + place%t.roundSize) % len(t.subjects)
	done := trial{study.Run{Suite: int32(suite), Seed: t.firstSeed + place}, config}
	watch, end := t.meter.Follow()
	defer end()
	_, err := done.Perform(ctx, t.subjects[suite], config, watch)
	return done, err
}

// record adds a run to the results and the journal, and returns how many there are.
func (t *Tuner) record(done trial) (int, error) {
	if t.journal != nil {
		if err := t.journal.Append(done.Run, done.config); err != nil {
			return 0, err
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	results := &t.state.results
	key := study.Key(done.config)
	if _, ok := t.configs[key]; !ok {
		t.configs[key] = int32(len(results.Configs))
		results.Configs = append(results.Configs, done.config)
	}
	done.Config = t.configs[key]
	results.Runs = append(results.Runs, done.Run)
	t.meter.Count()
	return len(results.Runs), nil
}
