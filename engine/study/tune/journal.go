package tune

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"frontload/engine"
	"frontload/engine/study"
	"frontload/model/format"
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

// KeepInCache is like Keep, with a file in the user's cache that Close removes once the tuning has ended.
// So the same tuning goes on after a kill. Without a usable cache it starts anew and keeps nothing.
func (t *Tuner) KeepInCache() {
	cache, err := format.CacheDir()
	folder := filepath.Join(cache, "tunings")
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		return
	}
	t.cached = filepath.Join(folder, t.identity()+".csv")
	acceptAll := func(engine.Settings) error { return nil } // a person may have steered it out of the first space
	if t.keep(t.cached, acceptAll) != nil && os.Remove(t.cached) == nil {
		_ = t.keep(t.cached, acceptAll) // as above, a tuning can do without
	}
}

// identity is the same for tunings that do the same runs.
func (t *Tuner) identity() string {
	hash := sha256.New()
	fmt.Fprintln(hash, t.seed, t.state.runs)
	for _, s := range t.subjects {
		fmt.Fprintln(hash, s.Name, s.Metric, s.Fingerprint())
	}
	for _, s := range t.state.space.Settings() {
		fmt.Fprintln(hash, s.Name, t.state.space.Domain(s))
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// Close closes the file of Keep or KeepInCache. Call it when Run is not under way.
func (t *Tuner) Close() error {
	if t.journal == nil {
		return nil
	}
	err := t.journal.Close()
	t.journal = nil
	progress := t.Progress()
	if t.cached != "" && (progress.Done == progress.Total || progress.Done == 0) {
		_ = os.Remove(t.cached) // the same tuning in another process may have been first
	}
	return err
}

// WriteRuns writes some of the tuner's results as the table that Keep would have.
func (t *Tuner) WriteRuns(w io.Writer, results study.Results) error { return t.table.Write(w, results) }
