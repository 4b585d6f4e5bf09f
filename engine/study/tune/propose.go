package tune

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"frontload/engine"
	"frontload/engine/study"
)

// The sizes of the pool from which a round's runs are chosen.
const (
	leaders    = 12  // candidates that have been run, and are still in the race
	neighbours = 100 // new configurations tried on the model in each pass
	passes     = 3
	newcomers  = 64 // the best of those by the model
	strangers  = 20 // new configurations drawn from the whole space
)

// A proposer chooses the configurations of one round.
type proposer struct {
	space    Space
	subjects []study.Subject
	rng      *rand.Rand
	// eligible says whether a configuration that was run may still win.
	eligible func(engine.Settings) bool
}

// drawValid returns a random configuration that can be run, or the reason why the last that it tried cannot.
func (p proposer) drawValid() (config engine.Settings, err error) {
	for range 1000 {
		config = p.space.draw(p.rng)
		err = study.Validate(p.subjects, config)
		if err == nil {
			break
		}
	}
	return config, err
}

// explore chooses n configurations at random, and different ones as far as it can.
func (p proposer) explore(n int) (configs []engine.Settings, err error) {
	const triesEach = 10
	seen := map[string]bool{}
	for try := 0; len(configs) < n; try++ {
		config, err := p.drawValid()
		if err != nil {
			return nil, err
		}
		key := study.Key(config)
		if !seen[key] || try > triesEach*n {
			seen[key] = true
			configs = append(configs, config)
		}
	}
	return configs, nil
}

// propose chooses n configurations by Thompson sampling: for each, it draws from the model one guess at all the
// costs in a pool, and takes the lowest. So each is run about as often as it is likely to be the best. Losers drop
// out, and what is still uncertain gets tried. progress is the share of the tuning's runs that come before these.
func (p proposer) propose(m *model, n int, progress float64) ([]engine.Settings, error) {
	racing := p.racing(m)
	fresh, err := p.newCandidates(m, racing)
	if err != nil {
		return nil, err
	}
	pool := slices.Concat(racing, fresh)
	if len(pool) == 0 {
		return p.explore(n)
	}
	var points []point
	var expected []float64
	for _, c := range pool {
		points = append(points, c.point)
		expected = append(expected, c.expected)
	}
	drawErrors := m.sampler(points)
	// The last rounds go to the leaders, so that the winner is one that has been run often.
	reruns := int(float64(n) * 1.4 * math.Pow(progress, 6))
	// The model is surer of itself than a rough surface warrants, so the early rounds exaggerate its doubt.
	boldness := 1.5 - progress
	picks := make([]int, n)
	for i := range picks {
		guess := slices.Clone(expected)
		if i < reruns && len(racing) > 0 {
			floats.AddScaled(guess, 1, drawErrors(p.rng))
			guess = guess[:len(racing)]
		} else {
			floats.AddScaled(guess, boldness, drawErrors(p.rng))
		}
		picks[i] = floats.MinIdx(guess)
	}
	slices.Sort(picks) // runs take the suites in turn, so those of one candidate are then on different suites
	var configs []engine.Settings
	for _, i := range picks {
		configs = append(configs, pool[i].config)
	}
	return configs, nil
}

// racing returns the best candidates that may be run again.
func (p proposer) racing(m *model) (racing []*candidate) {
	for _, c := range m.candidates {
		exhausted := study.Deterministic(c.config) && !slices.ContainsFunc(c.scores(len(p.subjects)), isEmpty)
		if len(racing) < leaders && !exhausted && p.eligible(c.config) {
			racing = append(racing, c)
		}
	}
	return racing
}

// newCandidates returns configurations that have not been run: some from anywhere, some that differ from a leader in
// one setting, and the best that the model finds by stepping from the leaders and then from the best of those steps.
func (p proposer) newCandidates(m *model, racing []*candidate) ([]*candidate, error) {
	seen := map[string]bool{}
	for _, c := range m.candidates {
		seen[study.Key(c.config)] = true
	}
	consider := func(list []*candidate, config engine.Settings) []*candidate {
		key := study.Key(config)
		if seen[key] || !p.space.Allows(config) || study.Validate(p.subjects, config) != nil {
			return list
		}
		seen[key] = true
		c := &candidate{config: config, point: newPoint(config)}
		c.expected = m.mean(&c.point)
		return append(list, c)
	}
	var pool []*candidate
	for range strangers {
		config, err := p.drawValid()
		if err != nil {
			return nil, err
		}
		pool = consider(pool, config)
	}
	if len(racing) == 0 {
		return pool, nil
	}
	// Small steps alone would never find out that a far end of a range is better.
	for _, config := range p.space.variations(racing[p.rng.IntN(min(3, len(racing)))].config) {
		pool = consider(pool, config)
	}
	var near []*candidate
	for range passes {
		parents := slices.Concat(racing, near[:min(len(near), leaders)])
		for i := range neighbours {
			near = consider(near, p.space.near(parents[i%len(parents)].config, p.rng))
		}
		sortByExpected(near)
	}
	// The very best are much alike, so taking every second keeps the pool varied.
	for i := 0; i < min(len(near), 2*newcomers); i += 2 {
		pool = append(pool, near[i])
	}
	return pool, nil
}

// scores returns the candidate's scores on each of some suites.
func (c *candidate) scores(suites int) [][]float64 {
	scores := make([][]float64, suites)
	for _, run := range c.runs {
		scores[run.Suite] = append(scores[run.Suite], run.Score)
	}
	return scores
}

func isEmpty(scores []float64) bool { return len(scores) == 0 }
