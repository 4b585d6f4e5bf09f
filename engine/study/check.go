package study

import (
	"slices"

	"frontload/engine"
	"frontload/engine/catalog"
)

// CheckRuns is how many fresh seeds a check gives each side by default.
const CheckRuns = 30

// A Check races a winner against the defaults on fresh seeds. The runs that chose the winner cannot also vouch
// for it, since it was chosen partly for its luck in them.
type Check struct {
	*Race
}

// NewCheck returns a check with about n runs of each side, shared among the subjects. The defaults take the winner's
// stop rules, so that both have the same budget. Its seeds lie above those of any study or tuning.
func NewCheck(subjects []Subject, winner, defaults engine.Settings, n, seed int) (*Check, error) {
	for _, s := range StopRules {
		if value, ok := winner[s.Name]; ok && slices.Contains(SettingsOf(catalog.Method(defaults)), s) {
			defaults = defaults.With(s, value)
		}
	}
	if Validate(subjects, defaults) != nil { // a fixed setting does not go with the default of another
		defaults = pureDefaults(defaults)
	}
	contestants := []contestant{{label: "candidate", config: winner}, {label: "defaults", config: defaults}}
	trials := CheckTrials(n, len(subjects))
	rng := engine.NewRand(seed)
	race, err := newRace(subjects, contestants, trials, SeedRange+MaxRuns+rng.IntN(SeedRange))
	if err != nil {
		return nil, err
	}
	return &Check{race}, nil
}

// CheckTrials returns how many seeds a check of about n runs a side has for each of some suites.
func CheckTrials(n, suites int) int { return max((n+suites-1)/suites, min(n, DefaultTrials)) }

// pureDefaults keeps only a configuration's algorithm and stop rules.
func pureDefaults(config engine.Settings) engine.Settings {
	for _, s := range catalog.Method(config).Settings {
		if !slices.Contains(StopRules, s) {
			config = config.With(s, s.Default)
		}
	}
	return config
}

// An Outcome is what a check found.
type Outcome struct {
	Winner, Defaults Side
	// Comparison is of the winner with the defaults.
	Comparison
	// Rankings has the details for each suite.
	Rankings []Ranking
}

// A Side is the winner's or the defaults' part in a check. Its figures are means over the suites.
type Side struct {
	Config engine.Settings
	Runs   int
	Estimate
	Evaluations, Seconds float64
}

// Outcome returns what the check found. It is nil until every run has ended.
func (c *Check) Outcome() *Outcome {
	if slices.Contains(c.ended(), nil) {
		return nil
	}
	o := &Outcome{Rankings: c.Rankings()}
	sides := []*Side{&o.Winner, &o.Defaults}
	samples := make([]sample, len(sides))
	suites := float64(len(o.Rankings))
	for _, ranking := range o.Rankings {
		for _, s := range ranking.Standings {
			side := sides[s.Index]
			side.Config = s.Config
			side.Runs += len(s.Scores)
			side.Evaluations += s.Evaluations / suites
			side.Seconds += s.Seconds / suites
			samples[s.Index] = sample{append(samples[s.Index].bySuite, s.Scores), Deterministic(s.Config)}
		}
	}
	for i, side := range sides {
		side.Estimate = samples[i].estimate()
	}
	o.Comparison = compare(samples[0], samples[1])
	return o
}
