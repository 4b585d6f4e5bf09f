package tune

import (
	"cmp"
	"slices"

	"frontload/engine"
	"frontload/engine/study"
)

// mostObservations bounds the observations that the process is fitted to, as its work grows with their cube.
const mostObservations = 320

// A candidate is a configuration, with what is known of it.
type candidate struct {
	config engine.Settings
	point  point
	runs   []study.Run
	// expected is its mean cost according to the model.
	expected float64
}

// A model is what some runs say about the whole space.
type model struct {
	*process
	// scales has one for each suite that has runs.
	scales map[int32]costScale
	// candidates holds every configuration that was run, best first.
	candidates []*candidate
}

// newModel fits a model to at least one run.
func newModel(results study.Results) *model {
	scores := map[int32][]float64{}
	byConfig := make([]*candidate, len(results.Configs))
	m := &model{scales: map[int32]costScale{}}
	for _, run := range results.Runs {
		scores[run.Suite] = append(scores[run.Suite], run.Score)
		if byConfig[run.Config] == nil {
			config := results.Configs[run.Config]
			byConfig[run.Config] = &candidate{config: config, point: newPoint(config)}
			m.candidates = append(m.candidates, byConfig[run.Config])
		}
		byConfig[run.Config].runs = append(byConfig[run.Config].runs, run)
	}
	for suite := range scores {
		m.scales[suite] = newCostScale(scores[suite])
	}
	m.process = fit(m.observations(len(results.Suites)), len(results.Suites))
	for _, c := range m.candidates {
		c.expected = m.mean(&c.point)
	}
	sortByExpected(m.candidates)
	return m
}

func sortByExpected(candidates []*candidate) {
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(a.expected, b.expected) })
}

// observations returns one for each candidate on each suite where it has run. If there are too many, it keeps
// those with the most runs, and an even spread of the others from first to last.
func (m *model) observations(suites int) []observation {
	var all []observation
	for _, c := range m.candidates {
		for suite, scores := range c.scores(suites) {
			o := observation{point: c.point, suite: int32(suite), runs: len(scores)}
			for _, score := range scores {
				o.cost += m.scales[o.suite].cost(score) / float64(o.runs)
			}
			if o.runs > 0 {
				all = append(all, o)
			}
		}
	}
	if len(all) <= mostObservations {
		return all
	}
	slices.SortStableFunc(all, func(a, b observation) int { return b.runs - a.runs })
	const half = mostObservations / 2
	kept, others := slices.Clone(all[:half]), all[half:]
	for i := range half {
		kept = append(kept, others[i*len(others)/half])
	}
	return kept
}

// score turns a cost into the mean score over the suites.
func (m *model) score(cost float64) float64 {
	var scores []float64
	for _, scale := range m.scales {
		scores = append(scores, scale.score(cost))
	}
	slices.Sort(scores) // a sum in the map's order would differ in its last bits
	return study.Mean(scores)
}
