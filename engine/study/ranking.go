package study

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"frontload/engine"
)

// A Ranking is the state of a race on one suite.
type Ranking struct {
	Suite, Metric string
	// Ceiling is a score that no order exceeds. It is 1 until a better one is proven.
	Ceiling float64
	// Standings lists the entries that have results, by mean score. The first is the leader.
	Standings []Standing
}

// A Standing sums up one entry's runs.
type Standing struct {
	Label  string
	Config engine.Settings
	// Index is the place of the entry in the list that was raced.
	Index int
	// Scores has one for each trial that has ended, in the order of their seeds.
	// A deterministic entry has one in all.
	Scores []float64
	// Estimate and SD are of the scores.
	Estimate
	SD float64
	// These are means over the trials.
	CE, Seconds, Generations, Evaluations float64
	// Comparison is with the leader. Its P has Holm's correction over all the pairs of entries.
	Comparison
	// Uncorrected is P before that correction.
	Uncorrected float64
	// Cut says that some run was stopped for outlasting Patience.
	Cut bool
	// Curve is the mean over the trials. A run that has stopped keeps its last loss.
	Curve Curve

	curves []Curve
}

func (s Standing) sample() sample { return sample{[][]float64{s.Scores}, Deterministic(s.Config)} }

// RunLengths returns how many evaluations each run took to reach a score, in rising order.
// It is +Inf for a run that never did.
func (s Standing) RunLengths(score float64) []float64 { return runLengths(s.curves, score) }

// Gap returns how far a score is below the ceiling.
func (r Ranking) Gap(score float64) float64 { return max(0, settled(r.Ceiling-score)) }

// Rivals returns the standings, other than the leader's, that are not detectably worse than it.
// The leader is the winner only if there are none.
func (r Ranking) Rivals() []Standing {
	others := slices.Clone(r.Standings[min(1, len(r.Standings)):])
	return slices.DeleteFunc(others, func(s Standing) bool { return s.Verdict() == Worse })
}

// Milestone returns a score that some share of the runs ended below, to serve as a target for RunLengths.
// Deterministic entries count only if there are no others.
func (r Ranking) Milestone(share float64) float64 {
	var stochastic, all []float64
	for _, s := range r.Standings {
		all = append(all, s.Scores...)
		if !Deterministic(s.Config) {
			stochastic = append(stochastic, s.Scores...)
		}
	}
	if len(stochastic) > 0 {
		all = stochastic
	}
	if len(all) == 0 {
		return 0
	}
	slices.Sort(all)
	return stat.Quantile(share, stat.Empirical, all, nil)
}

// Rankings returns the state of the race on each suite.
func (r *Race) Rankings() []Ranking {
	ended := slices.DeleteFunc(r.ended(), func(t *trial) bool { return t == nil })
	var rankings []Ranking
	for suite, subject := range r.subjects {
		ranking := Ranking{Suite: subject.Name, Metric: subject.Metric, Ceiling: 1}
		byEntry := make([][]*trial, len(r.contestants))
		for _, t := range ended {
			if int(t.Suite) != suite {
				continue
			}
			ranking.Ceiling = min(ranking.Ceiling, t.ceiling)
			if t.Config != boundRun {
				byEntry[t.Config] = append(byEntry[t.Config], t)
			}
		}
		for i, trials := range byEntry {
			if len(trials) > 0 {
				ranking.Standings = append(ranking.Standings, r.standing(i, trials))
			}
		}
		rank(ranking.Standings)
		rankings = append(rankings, ranking)
	}
	return rankings
}

func (r *Race) standing(entry int, trials []*trial) Standing {
	s := Standing{Label: r.contestants[entry].label, Config: r.contestants[entry].config, Index: entry}
	for _, t := range trials {
		s.Scores = append(s.Scores, settled(t.Score))
		s.curves = append(s.curves, t.curve)
		s.Cut = s.Cut || t.cut
		s.CE += t.CE
		s.Seconds += t.Seconds
		s.Generations += float64(t.Generations)
		s.Evaluations += float64(t.Evaluations)
	}
	n := float64(len(trials))
	s.CE = settled(s.CE / n)
	s.Seconds /= n
	s.Generations /= n
	s.Evaluations /= n
	s.Curve = meanCurve(s.curves)
	s.Estimate = s.sample().estimate()
	if n > 1 {
		s.SD = settled(stat.StdDev(s.Scores, nil))
	}
	return s
}

// rank sorts standings by their means, and compares each with the first.
func rank(standings []Standing) {
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Compare(b.Mean, a.Mean) })
	corrected := holmPairs(len(standings), 0, func(i, j int) float64 {
		return compare(standings[i].sample(), standings[j].sample()).P
	})
	for i := range standings {
		s := &standings[i]
		s.Comparison = compare(s.sample(), standings[0].sample())
		s.Uncorrected = s.P
		s.P = corrected[i]
	}
}

// ParetoFront reports, for each of some options, whether no other is at least as good and as cheap, and better in
// one of the two.
func ParetoFront(scores, costs []float64) []bool {
	byCost := make([]int, len(scores))
	for i := range byCost {
		byCost[i] = i
	}
	slices.SortFunc(byCost, func(a, b int) int {
		return cmp.Or(cmp.Compare(costs[a], costs[b]), cmp.Compare(scores[b], scores[a]))
	})
	onFront := make([]bool, len(scores))
	best := -1
	for _, i := range byCost {
		if best < 0 || scores[i] > scores[best] || scores[i] == scores[best] && costs[i] == costs[best] {
			onFront[i] = true
			best = i
		}
	}
	return onFront
}
