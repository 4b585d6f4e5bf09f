package study

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"frontload/engine"
	"frontload/engine/catalog"
)

// A Factor is a setting that a study varies.
type Factor struct {
	Setting *engine.Setting
	// Levels lists its values: numbers by size, names in the order of the setting's choices.
	Levels []string
	// Share is the part of a suite's deviance that the factor explains alone, averaged over
	// the suites where scores vary.
	Share float64

	level []int32 // by configuration, or -1 where the algorithm does not take the setting
}

// A Group is the runs of a suite at one level of a factor.
type Group struct {
	Scores, Generations, Seconds []float64
}

func (g *Group) add(run Run) {
	g.Scores, g.Generations = append(g.Scores, settled(run.Score)), append(g.Generations, float64(run.Generations))
	g.Seconds = append(g.Seconds, run.Seconds)
}

// A Finding is the analysis of one suite's runs.
type Finding struct {
	Suite string
	Tree  *Node
	All   Group
	// Groups has a group for each level of each factor. Some may be empty.
	Groups map[*Factor][]Group
	// Best is the configuration to use: of each factor, the best level within the tree's best leaf.
	Best engine.Settings
}

// An Analysis is the paper's account of a study.
type Analysis struct {
	Metric string
	Runs   int
	// Factors are listed by Share, highest first.
	Factors []*Factor
	// Findings has one entry for each suite with runs.
	Findings []Finding
}

// Analyse explains the scores by the settings. It leaves the results as they are.
func (r Results) Analyse() *Analysis {
	a := &Analysis{Metric: r.Metric, Runs: len(r.Runs), Factors: r.Factors()}
	bySuite := make([][]Run, len(r.Suites))
	for _, run := range r.Runs {
		bySuite[run.Suite] = append(bySuite[run.Suite], run)
	}
	for suite, runs := range bySuite {
		if len(runs) == 0 {
			continue
		}
		f := Finding{Suite: r.Suites[suite], Tree: growTree(runs, a.Factors), Groups: map[*Factor][]Group{}}
		for _, run := range runs {
			f.All.add(run)
		}
		f.Best = r.bestOf(f.Tree.Best(), a.Factors)
		for _, factor := range a.Factors {
			f.Groups[factor] = factor.groups(runs)
		}
		a.Findings = append(a.Findings, f)
	}
	for _, factor := range a.Factors {
		factor.Share = a.share(factor)
	}
	slices.SortStableFunc(a.Factors, func(x, y *Factor) int { return cmp.Compare(y.Share, x.Share) })
	return a
}

// Factors returns the settings that vary, with no Share yet.
func (r Results) Factors() (factors []*Factor) {
	for _, setting := range catalog.Settings() {
		index := map[string]int32{}
		for _, config := range r.Configs {
			if value := config[setting.Name]; value != "" {
				index[value] = 0
			}
		}
		if len(index) < 2 {
			continue
		}
		f := &Factor{Setting: setting, level: make([]int32, len(r.Configs))}
		f.Levels = slices.SortedFunc(maps.Keys(index), func(a, b string) int {
			choice := cmp.Compare(uint(slices.Index(setting.Choices, a)), uint(slices.Index(setting.Choices, b))) // -1 comes last
			return cmp.Or(cmp.Compare(engine.Number(a), engine.Number(b)), choice, cmp.Compare(a, b))
		})
		for i, value := range f.Levels {
			index[value] = int32(i) + 1
		}
		for i, config := range r.Configs {
			f.level[i] = index[config[setting.Name]] - 1
		}
		factors = append(factors, f)
	}
	return factors
}

func (f *Factor) groups(runs []Run) []Group {
	groups := make([]Group, len(f.Levels))
	for _, run := range runs {
		if level := f.level[run.Config]; level >= 0 {
			groups[level].add(run)
		}
	}
	return groups
}

func (a *Analysis) share(factor *Factor) float64 {
	var sum, suites float64
	for _, f := range a.Findings {
		if f.Tree.Deviance == 0 {
			continue
		}
		var all tally
		var between float64
		for _, g := range f.Groups[factor] {
			t := tally{n: len(g.Scores)}
			for _, score := range g.Scores {
				t.sum += score - f.Tree.Mean
			}
			if t.n > 0 {
				between, all.n, all.sum = between+t.explained(), all.n+t.n, all.sum+t.sum
			}
		}
		if suites++; all.n > 0 {
			sum += max(0, between-all.explained()) / f.Tree.Deviance
		}
	}
	return sum / max(suites, 1)
}

// bestOf picks each factor's best level among a leaf's runs. Means over many runs are
// steadier than the single best run, which was mostly lucky. Equal levels go to the shortest runs.
func (r Results) bestOf(leaf *Node, factors []*Factor) engine.Settings {
	runs := slices.Clone(leaf.runs)
	best := engine.Settings{}
	for _, f := range factors {
		level, score, steps := -1, math.Inf(-1), 0.0
		for i, g := range f.groups(runs) {
			if m := settled(Mean(g.Scores)); m > score || m == score && Mean(g.Generations) < steps {
				level, score, steps = i, m, Mean(g.Generations)
			}
		}
		if level < 0 {
			continue
		}
		best[f.Setting.Name] = f.Levels[level]
		if f.Setting == catalog.Algorithm { // it comes first, and decides which other factors apply
			runs = slices.DeleteFunc(runs, func(run Run) bool { return int(f.level[run.Config]) != level })
		}
	}
	config := maps.Clone(r.Configs[runs[0].Config])
	maps.Copy(config, best)
	return config
}

// Mean returns the mean of some values, or NaN if there are none.
func Mean(values []float64) float64 { return stat.Mean(values, nil) }

// Overall returns the mean over the suites of their means at one level of a factor.
// It is NaN until every suite has a run there, since suites differ more than levels do.
func (a *Analysis) Overall(factor *Factor, level int, of func(Group) []float64) (mean float64) {
	for _, f := range a.Findings {
		mean += Mean(of(f.Groups[factor][level]))
	}
	return mean / float64(len(a.Findings))
}
