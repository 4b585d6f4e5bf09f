package study

import (
	"cmp"
	"slices"

	"frontload/engine"
)

// A contender is a configuration that has runs on every suite.
type contender struct {
	config int32
	sample
	// merit is its mean score in standard deviations from each suite's mean, so that every suite counts alike.
	merit       float64
	evaluations float64
}

// Leader returns the configuration that did best among those run on every suite, or nil if there is none.
// It is only a candidate for a Check.
//
// The highest mean of a few runs is partly luck, and the means by level rest on many more. So it passes over
// configurations with a level that is detectably worse than its factor's best, unless their own runs show
// them to be better all the same.
func (a *Analysis) Leader() engine.Settings {
	contenders := a.contenders()
	if len(contenders) == 0 {
		return nil
	}
	highest := contenders[0]
	for _, f := range a.Factors {
		worse := func(c contender) bool { return f.level[c.config] >= 0 && f.Worse[f.level[c.config]] }
		kept := slices.DeleteFunc(slices.Clone(contenders), worse)
		if len(kept) > 0 {
			contenders = kept
		}
	}
	if compare(highest.sample, contenders[0].sample).Verdict() == Better {
		return a.configs[highest.config]
	}
	return a.configs[contenders[0].config]
}

// contenders lists them best first. Of equals, the one that spent least comes first.
func (a *Analysis) contenders() []contender {
	all := make([]contender, len(a.configs))
	for _, f := range a.Findings {
		deviation := f.Tree.deviation()
		for config, g := range a.byConfig(f) {
			if len(g.Scores) == 0 {
				continue
			}
			c := &all[config]
			c.config = int32(config)
			c.deterministic = a.deterministic(c.config)
			c.bySuite = append(c.bySuite, g.Scores)
			c.evaluations += Mean(g.Evaluations)
			if deviation > 0 {
				c.merit += settled(Mean(g.Scores)-f.Tree.Mean) / deviation
			}
		}
	}
	all = slices.DeleteFunc(all, func(c contender) bool { return len(c.bySuite) < max(1, len(a.Findings)) })
	slices.SortStableFunc(all, func(x, y contender) int {
		return cmp.Or(cmp.Compare(y.merit, x.merit), cmp.Compare(x.evaluations, y.evaluations))
	})
	return all
}

// CheckRuns returns how many fresh seeds suit a check of the leader, so that it takes no longer than the study did,
// if it can still tell something.
func (a *Analysis) CheckRuns() int {
	const fewest = 10
	return min(max(a.Runs/2, fewest), CheckRuns)
}
