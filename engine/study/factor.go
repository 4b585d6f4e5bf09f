package study

import (
	"cmp"
	"maps"
	"slices"

	"frontload/engine"
	"frontload/engine/catalog"
)

// A Factor is a setting that a study varies.
type Factor struct {
	Setting *engine.Setting
	// Levels lists its values: numbers by size, names in the order of the setting's choices.
	// Where there are very many numbers, each level is a range of them, such as "6..12".
	Levels []string
	// Share is the part of a suite's deviance that the factor explains alone, averaged over
	// the suites where scores vary.
	Share float64
	// P is the chance that its levels would differ so much by luck, with Holm's correction over the factors.
	P float64
	// Best is the level with the highest mean, or -1 until some level has runs on every suite.
	Best int
	// Worse says which levels are detectably worse than Best.
	Worse []bool

	// level holds each configuration's level, or -1 where its algorithm does not take the setting.
	level []int32
	// stratum gives the same number to configurations that differ in this factor alone.
	stratum []int32
	// lowest and highest hold the ends of each level, for numbers.
	lowest, highest []float64
}

// Detected reports whether the factor makes a difference that luck does not explain.
func (f *Factor) Detected() bool { return f.P < Significance }

// Contenders counts the levels that are not detectably worse than the best, which is one of them.
func (f *Factor) Contenders() (count int) {
	for _, worse := range f.Worse {
		if !worse {
			count++
		}
	}
	return count
}

// A numeric factor with more than mostLevels values, as a tuning has, is cut into rangeLevels ranges.
const (
	mostLevels  = 24
	rangeLevels = 8
)

// Factors returns the settings that vary, with only their levels filled in.
func (r Results) Factors() (factors []*Factor) {
	for _, setting := range catalog.Settings() {
		seen := map[string]bool{}
		for _, config := range r.Configs {
			seen[config[setting.Name]] = true
		}
		delete(seen, "")
		if len(seen) > 1 {
			values := slices.Collect(maps.Keys(seen))
			SortValues(setting, values)
			factors = append(factors, newFactor(setting, values, r.Configs))
		}
	}
	return factors
}

// SortValues sorts numbers by size, and names in the order of the setting's choices, with other names last.
func SortValues(setting *engine.Setting, values []string) {
	place := func(value string) int {
		if !slices.Contains(setting.Choices, value) {
			return len(setting.Choices)
		}
		return slices.Index(setting.Choices, value)
	}
	slices.SortFunc(values, func(a, b string) int {
		return cmp.Or(cmp.Compare(engine.Number(a), engine.Number(b)), place(a)-place(b), cmp.Compare(a, b))
	})
}

func newFactor(setting *engine.Setting, values []string, configs []engine.Settings) *Factor {
	f := &Factor{Setting: setting, P: 1, Best: -1}
	valuesPerLevel := 1
	if setting.Numeric && len(values) > mostLevels {
		valuesPerLevel = (len(values) + rangeLevels - 1) / rangeLevels
	}
	levelOf := map[string]int32{"": -1}
	for group := range slices.Chunk(values, valuesPerLevel) {
		for _, value := range group {
			levelOf[value] = int32(len(f.Levels))
		}
		first, last := group[0], group[len(group)-1]
		label := first
		if last != first {
			label += ".." + last
		}
		f.Levels = append(f.Levels, label)
		f.lowest = append(f.lowest, engine.Number(first))
		f.highest = append(f.highest, engine.Number(last))
	}
	f.Worse = make([]bool, len(f.Levels))
	for _, config := range configs {
		f.level = append(f.level, levelOf[config[setting.Name]])
	}
	return f
}

// A Group is some runs of one suite.
type Group struct {
	Scores, Generations, Evaluations, Seconds []float64
}

func (g *Group) add(run Run) {
	g.Scores = append(g.Scores, settled(run.Score))
	g.Generations = append(g.Generations, float64(run.Generations))
	g.Evaluations = append(g.Evaluations, float64(run.Evaluations))
	g.Seconds = append(g.Seconds, run.Seconds)
}

// groups splits some runs by the factor's levels.
func (f *Factor) groups(runs []Run) []Group {
	groups := make([]Group, len(f.Levels))
	for _, run := range runs {
		level := f.level[run.Config]
		if level >= 0 {
			groups[level].add(run)
		}
	}
	return groups
}
