package study

import (
	"cmp"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/catalog"
)

// A Finding is the analysis of one suite's runs.
type Finding struct {
	Suite string
	Tree  *Node
	All   Group
	// Groups has a group for each level of each factor. Some may be empty.
	Groups map[*Factor][]Group

	runs []Run
}

// An Analysis is the paper's account of a study, with tests of what in it is more than luck.
type Analysis struct {
	Metric string
	Runs   int
	// Factors are listed by Share, highest first.
	Factors []*Factor
	// Findings has one entry for each suite with runs.
	Findings []Finding

	configs []engine.Settings
	// independent holds the runs, without the repeats of those that are deterministic.
	independent []Run
}

// Analyse explains the scores by the settings. It leaves the results as they are.
func (r Results) Analyse() *Analysis {
	a := &Analysis{Metric: r.Metric, Runs: len(r.Runs), Factors: r.Factors(), configs: r.Configs}
	a.independent = a.withoutRepeats(r.Runs)
	stratify(a.Factors)
	for _, runs := range bySuite(r.Runs) {
		f := Finding{Suite: r.Suites[runs[0].Suite], Groups: map[*Factor][]Group{}, runs: a.withoutRepeats(runs)}
		for _, run := range f.runs {
			f.All.add(run)
		}
		for _, factor := range a.Factors {
			f.Groups[factor] = factor.groups(f.runs)
		}
		f.Tree = growTree(runs, a.Factors)
		a.Findings = append(a.Findings, f)
	}
	for _, factor := range a.Factors {
		factor.Share = a.share(factor)
	}
	slices.SortStableFunc(a.Factors, func(x, y *Factor) int { return cmp.Compare(y.Share, x.Share) })
	a.testFactors()
	for _, f := range a.Findings {
		a.testSplits(f.Tree)
	}
	return a
}

// bySuite returns a copy of the runs of each suite that has any.
func bySuite(runs []Run) (groups [][]Run) {
	for _, run := range runs {
		for int(run.Suite) >= len(groups) {
			groups = append(groups, nil)
		}
		groups[run.Suite] = append(groups[run.Suite], run)
	}
	return slices.DeleteFunc(groups, func(runs []Run) bool { return len(runs) == 0 })
}

// deterministic reports whether a configuration's runs are all alike. A table may have lost its algorithm column.
func (a *Analysis) deterministic(config int32) bool {
	return a.configs[config][catalog.Algorithm.Name] != "" && Deterministic(a.configs[config])
}

// withoutRepeats returns a copy of some runs with only one of each deterministic configuration on each suite.
func (a *Analysis) withoutRepeats(runs []Run) []Run {
	seen := map[Run]bool{}
	return slices.DeleteFunc(slices.Clone(runs), func(run Run) bool {
		id := Run{Suite: run.Suite, Config: run.Config}
		repeat := seen[id]
		if a.deterministic(run.Config) {
			seen[id] = true
		}
		return repeat
	})
}

// share is the factor's sum of squares in a one-way analysis of variance, over the total.
func (a *Analysis) share(factor *Factor) float64 {
	var sum, suites float64
	for _, f := range a.Findings {
		all := newNode("", f.runs)
		if all.Deviance == 0 {
			continue
		}
		suites++
		var total tally
		var between float64
		for _, g := range f.Groups[factor] {
			var level tally
			for _, score := range g.Scores {
				level.add(tally{n: 1, sum: score - all.Mean})
			}
			between += level.explained()
			total.add(level)
		}
		sum += max(0, between-total.explained()) / all.Deviance
	}
	return sum / max(suites, 1)
}

// Score estimates the mean score at one level of a factor, weighing the suites equally.
// It is NaN until every suite has a run there, since suites differ more than levels do.
func (a *Analysis) Score(factor *Factor, level int) Estimate {
	var samples [][]float64
	for _, f := range a.Findings {
		samples = append(samples, f.Groups[factor][level].Scores)
	}
	return EstimateMean(samples...)
}

// Overall is like Score, for the mean of any other figure of the runs.
func (a *Analysis) Overall(factor *Factor, level int, of func(Group) []float64) (mean float64) {
	for _, f := range a.Findings {
		mean += Mean(of(f.Groups[factor][level]))
	}
	return mean / float64(len(a.Findings))
}

// Cells returns the mean score for each level of rows and each level of columns, or NaN where there is no run.
func (f Finding) Cells(rows, columns *Factor) [][]float64 {
	byRow := make([][]Run, len(rows.Levels))
	for _, run := range f.runs {
		row := rows.level[run.Config]
		if row >= 0 {
			byRow[row] = append(byRow[row], run)
		}
	}
	cells := make([][]float64, len(byRow))
	for row, runs := range byRow {
		for _, g := range columns.groups(runs) {
			cells[row] = append(cells[row], Mean(g.Scores))
		}
	}
	return cells
}

// A Summary is the means of one configuration's runs.
type Summary struct {
	Config         engine.Settings
	Score, Seconds float64
}

// Summaries returns one for each configuration that has runs on the finding's suite.
func (a *Analysis) Summaries(f Finding) (summaries []Summary) {
	for config, g := range a.byConfig(f) {
		if len(g.Scores) > 0 {
			summaries = append(summaries, Summary{a.configs[config], Mean(g.Scores), Mean(g.Seconds)})
		}
	}
	return summaries
}

func (a *Analysis) byConfig(f Finding) []Group {
	groups := make([]Group, len(a.configs))
	for _, run := range f.runs {
		groups[run.Config].add(run)
	}
	return groups
}

// Spending returns the fewest and the most evaluations that a stochastic configuration was allowed: its budget or,
// with none, what its runs spent on average. Both are 0 if there is no such configuration.
func (a *Analysis) Spending() (fewest, most float64) {
	sums := make([]float64, len(a.configs))
	counts := make([]float64, len(a.configs))
	for _, run := range a.independent {
		sums[run.Config] += float64(run.Evaluations)
		counts[run.Config]++
	}
	fewest = math.Inf(1)
	for config, count := range counts {
		if count > 0 && !a.deterministic(int32(config)) {
			allowed := cmp.Or(a.configs[config].Float(engine.Evaluations), sums[config]/count)
			fewest = min(fewest, allowed)
			most = max(most, allowed)
		}
	}
	return min(fewest, most), most
}
