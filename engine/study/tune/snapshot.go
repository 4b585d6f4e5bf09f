package tune

import (
	"cmp"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
)

// A Snapshot is a tuning at one moment. It does not change.
type Snapshot struct {
	Space Space
	// Results has the runs of the search, in order, and Planned how many there will be.
	Results study.Results
	Planned int
	// Leaderboard lists the configurations that were run and may win, best first.
	Leaderboard []Standing
	// Outcome is what the check of the leader found. It is nil until the check has ended.
	Outcome *study.Outcome

	model  *model
	recent []study.Run
}

// A Standing is one configuration on the leaderboard.
type Standing struct {
	Config engine.Settings
	Runs   int
	// Predicted is its mean score according to the model, which also draws on the runs of similar configurations.
	Predicted float64
	// Observed is the mean of its own runs. It is NaN until it has one on each suite.
	// The leaders' are flattering, since they lead partly by luck.
	Observed study.Estimate
	// Seconds and Evaluations are what its runs spent on average.
	Seconds, Evaluations float64
	// Added says that a person entered it, and Default that it is the defaults.
	Added, Default bool

	// rank is its expected cost, with a handicap for having few runs.
	rank float64
}

// Snapshot fits the model to the runs so far, which takes some milliseconds.
func (t *Tuner) Snapshot() *Snapshot {
	t.mutex.Lock()
	s, check := t.state, t.check
	t.mutex.Unlock()
	runs := s.results.Runs
	snapshot := &Snapshot{Space: s.space, Results: s.results, Planned: s.runs}
	if len(runs) == 0 {
		return snapshot
	}
	snapshot.model = newModel(s.results)
	snapshot.recent = runs[max(0, len(runs)-max(3*t.roundSize, 40)):]
	for _, c := range snapshot.model.candidates {
		if s.eligible(c.config) {
			snapshot.Leaderboard = append(snapshot.Leaderboard, t.standing(s, snapshot.model, c))
		}
	}
	slices.SortStableFunc(snapshot.Leaderboard, func(a, b Standing) int { return cmp.Compare(a.rank, b.rank) })
	if check != nil {
		snapshot.Outcome = check.Outcome()
	}
	return snapshot
}

func (t *Tuner) standing(s state, m *model, c *candidate) Standing {
	const handicap = 0.05 // in costs, for a candidate with one run
	standing := Standing{
		Config:   c.config,
		Runs:     len(c.runs),
		Observed: study.EstimateMean(c.scores(len(t.subjects))...),
		Added:    s.isAdded(c.config),
		Default:  sameConfig(c.config, t.defaults),
		rank:     c.expected + handicap/math.Sqrt(float64(len(c.runs))),
	}
	standing.Predicted = m.score(standing.rank)
	for _, run := range c.runs {
		standing.Seconds += run.Seconds / float64(len(c.runs))
		standing.Evaluations += float64(run.Evaluations) / float64(len(c.runs))
	}
	return standing
}

// Shares returns the share of the latest runs that fell in each bin of a setting's domain.
// They start out even, and narrow to the values that do best.
func (s *Snapshot) Shares(d Domain) []float64 {
	shares := make([]float64, len(d.Bins))
	for _, run := range s.recent {
		value, taken := s.Results.Configs[run.Config][d.Setting.Name]
		if taken && d.BinOf(value) >= 0 {
			shares[d.BinOf(value)] += 1 / float64(len(s.recent))
		}
	}
	return shares
}

// Tunable lists the leader's settings that have several bins, those that make most difference to it first.
func (s *Snapshot) Tunable() []*engine.Setting {
	if len(s.Leaderboard) == 0 {
		return nil
	}
	leader := s.Leaderboard[0].Config
	var settings []*engine.Setting
	spread := map[*engine.Setting]float64{}
	for _, setting := range study.SettingsOf(catalog.Method(leader)) {
		costs := s.costsAlong(leader, setting)
		if len(costs) > 1 {
			settings = append(settings, setting)
			spread[setting] = slices.Max(costs) - slices.Min(costs)
		}
	}
	slices.SortStableFunc(settings, func(a, b *engine.Setting) int { return cmp.Compare(spread[b], spread[a]) })
	return settings
}

// costsAlong returns the expected cost of a configuration with a setting moved to each of its bins.
func (s *Snapshot) costsAlong(config engine.Settings, setting *engine.Setting) (costs []float64) {
	d := s.Space.Domain(setting)
	for _, bin := range d.Bins {
		at := newPoint(config.With(setting, d.middle(bin)))
		costs = append(costs, s.model.mean(&at))
	}
	return costs
}

// Cells returns the predicted score for each bin of rows and each bin of columns, which are two of Tunable.
// The other settings are the leader's.
func (s *Snapshot) Cells(rows, columns *engine.Setting) (cells [][]float64) {
	d := s.Space.Domain(rows)
	for _, bin := range d.Bins {
		var row []float64
		for _, cost := range s.costsAlong(s.Leaderboard[0].Config.With(rows, d.middle(bin)), columns) {
			row = append(row, s.model.score(cost))
		}
		cells = append(cells, row)
	}
	return cells
}
