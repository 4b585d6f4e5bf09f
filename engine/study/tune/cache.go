package tune

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/model/format"
)

// An unfinished tuning has two files in the user's cache: its runs as a results table, and its steering.
// A tuning can do without them, so a failure to read or to write them is no error.
const (
	runsSuffix     = ".csv"
	steeringSuffix = ".json"
	// cacheLife is how long the files wait for their tuning to go on.
	cacheLife = 30 * 24 * time.Hour
)

// steering is what a person has changed in a tuning.
type steering struct {
	Version int               `json:"version"`
	Runs    int               `json:"runs"`
	Bins    map[string][]Bin  `json:"bins"`
	Added   []engine.Settings `json:"added"`
}

const steeringVersion = 1

// KeepInCache is like Keep, with files in the user's cache that Close removes once the tuning has ended. So the same
// tuning goes on after a kill, as it was steered. Callers that differ in user do not go on with each other's tunings.
func (t *Tuner) KeepInCache(user string) {
	cache, err := format.CacheDir()
	folder := filepath.Join(cache, "tunings")
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		return
	}
	removeStale(folder)
	t.cached = filepath.Join(folder, user+"-"+t.identity())
	acceptAll := func(engine.Settings) error { return nil } // a person may have steered it out of the first space
	if t.keep(t.cached+runsSuffix, acceptAll) == nil {
		t.loadSteering()
		return
	}
	t.removeFiles() // they are damaged
	_ = t.keep(t.cached+runsSuffix, acceptAll)
}

func removeStale(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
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

func (t *Tuner) removeFiles() {
	_ = os.Remove(t.cached + runsSuffix)
	_ = os.Remove(t.cached + steeringSuffix)
}

func (t *Tuner) dropCache() {
	if t.cached != "" {
		t.removeFiles()
		t.cached = ""
	}
}

func (t *Tuner) saveSteering() {
	if t.cached == "" {
		return
	}
	s := t.current()
	saved := steering{Version: steeringVersion, Runs: s.runs, Bins: map[string][]Bin{}, Added: s.added}
	for setting, d := range s.space {
		saved.Bins[setting.Name] = d.Bins
	}
	_ = format.WriteFile(t.cached+steeringSuffix, func(w io.Writer) error { return json.NewEncoder(w).Encode(saved) })
}

// loadSteering leaves out anything that is not valid.
func (t *Tuner) loadSteering() {
	var saved steering
	text, err := os.ReadFile(t.cached + steeringSuffix)
	if err != nil || json.Unmarshal(text, &saved) != nil || saved.Version != steeringVersion {
		return
	}
	runs := min(max(t.state.runs, saved.Runs), MaxRuns)
	for _, setting := range catalog.Settings() {
		d := Domain{setting, saved.Bins[setting.Name]}
		if d.valid() {
			_ = t.SetDomain(d) // it refuses the stop rules, which cannot have changed
		}
	}
	for _, config := range saved.Added {
		if valid(config) {
			_ = t.Add(config)
		}
	}
	t.state.runs = runs
}

func canonical(setting *engine.Setting, value string) bool {
	parsed, err := setting.Parse(value)
	return err == nil && parsed == value
}

func (d Domain) valid() bool {
	for _, bin := range d.Bins {
		if !canonical(d.Setting, bin.Low) || !canonical(d.Setting, bin.High) || bin.Low != bin.High && !d.Setting.Numeric {
			return false
		}
	}
	return len(d.allowed()) > 0
}

func valid(config engine.Settings) bool {
	for _, setting := range catalog.Settings() {
		if !canonical(setting, config.Text(setting)) {
			return false
		}
	}
	return true
}
