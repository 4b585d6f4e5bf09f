package tune

import (
	"errors"

	"frontload/engine"
	"frontload/engine/study"
)

// Keep makes the tuner add each run to the results table at path, and go on from the runs that it has.
// Call it before Run, and call Close afterwards. A file with the runs of another tuning is refused.
func (t *Tuner) Keep(path string) error {
	return t.keep(path, func(config engine.Settings) error {
		if !t.state.space.Allows(config) {
			return errors.New("this run has settings that this tuning does not allow")
		}
		return nil
	})
}

func (t *Tuner) keep(path string, accept func(engine.Settings) error) error {
	count := 0
	journal, results, err := t.table.Open(path, nil, func(run study.Run, config engine.Settings) error {
		if run.Seed != t.firstSeed+count {
			return errors.New("this is not the next run of a tuning with this seed")
		}
		count++
		return accept(config)
	})
	if err != nil {
		return err
	}
	t.journal = journal
	t.state.results = results
	t.state.runs = max(t.state.runs, count)
	for i, config := range results.Configs {
		t.configs[study.Key(config)] = int32(i)
	}
	return nil
}

// Close closes the file of Keep or KeepInCache. Call it when Run is not under way.
func (t *Tuner) Close() error {
	if t.journal == nil {
		return nil
	}
	err := t.journal.Close()
	t.journal = nil
	progress := t.Progress()
	if progress.Done == progress.Total || progress.Done == 0 {
		t.dropCache()
	}
	return err
}

// Table returns the layout of the file of Keep.
func (t *Tuner) Table() study.Table { return t.table }
