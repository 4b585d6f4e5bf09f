package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/study"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// A Finding is one suite's part of a study, ready to draw by one factor.
type Finding struct {
	study.Finding
	// Unit names the score, and By the factor.
	Unit, By            string
	Chart               chart.Tree
	Scores, Generations *chart.Beans
}

// NewFinding works out the charts of a suite, with a bean for each level of a factor.
// A nil factor gives one bean for all the runs.
func NewFinding(a *study.Analysis, f study.Finding, factor *study.Factor) *Finding {
	levels, groups, by := []string{"all runs"}, []study.Group{f.All}, ""
	if factor != nil {
		levels, groups, by = factor.Levels, f.Groups[factor], " by "+factor.Setting.Name
	}
	var scores, generations []chart.Bean
	for i, g := range groups {
		scores = append(scores, chart.Bean{Name: levels[i], Style: theme.Series(i), Values: losses(g.Scores)})
		generations = append(generations, chart.Bean{Name: levels[i], Style: theme.Series(i), Values: g.Generations})
	}
	return &Finding{
		Finding: f, Unit: strings.ToUpper(theme.Safe(a.Metric)), By: by,
		Chart:  chart.Tree{Root: f.Tree, Score: scoreFormat(f.Tree.Best().Mean, 3)},
		Scores: chart.NewBeans(scores, chart.LossAxis),
		Generations: chart.NewBeans(generations, func(low, high float64) chart.Axis {
			return chart.Axis{From: low, To: high, Log: true, Origin: -1, Label: func(v, _ float64) string { return short(v) }}
		}),
	}
}

// Sheet returns the charts as slides.
func (f *Finding) Sheet() Sheet {
	return Sheet{f.Suite, map[string]chart.Slide{
		"tree":        {Figure: f.Chart, Title: f.Suite + ": what decides " + f.Unit},
		"scores":      {Figure: f.Scores, Title: f.Suite + ": " + f.Unit + f.By, X: f.Unit},
		"generations": {Figure: f.Generations, Title: f.Suite + ": generations" + f.By, X: "generations"},
	}}
}

// Chosen lists the factors' values in a configuration, such as "population 150".
func Chosen(a *study.Analysis, config engine.Settings) (values []string) {
	for _, f := range a.Factors {
		if value := config[f.Setting.Name]; value != "" {
			values = append(values, f.Setting.Name+" "+value)
		}
	}
	return values
}

// Share says how much a factor matters.
func Share(f *study.Factor) string {
	return fmt.Sprintf("%s explains %s of the variance", f.Setting.Name, theme.Percent(f.Share))
}

// Means is the paper's Figure 11 for any factor: a heading, then for each level the mean score
// on each suite and on all, and the mean generations and time. A star marks the best overall.
func Means(a *study.Analysis, factor *study.Factor, width int) []string {
	best := 0.0
	for _, f := range a.Findings {
		best = max(best, f.Tree.Mean)
	}
	score := scoreFormat(best, 3)
	if len(a.Findings) > 6 { // there is no room for more
		score = scoreFormat(best, 2)
	}
	values := func(of func(level int) float64) (values []float64) {
		for level := range factor.Levels {
			values = append(values, of(level))
		}
		return values
	}
	overall := func(of func(study.Group) []float64) []float64 {
		return values(func(level int) float64 { return a.Overall(factor, level, of) })
	}
	add := func(heading string, spare int, values []float64, write func(float64) string) column {
		c := column{[]string{heading}, spare}
		for _, v := range values {
			if c.cells = append(c.cells, "-"); !math.IsNaN(v) {
				c.cells[len(c.cells)-1] = write(v)
			}
		}
		return c
	}
	columns := []column{{cells: append([]string{factor.Setting.Name}, factor.Levels...)}}
	for i := 0; len(a.Findings) > 1 && i < len(a.Findings); i++ {
		means := values(func(level int) float64 { return study.Mean(a.Findings[i].Groups[factor][level].Scores) })
		columns = append(columns, add(theme.Name(a.Findings[i].Suite, 16), 0, means, score))
	}
	means := overall(func(g study.Group) []float64 { return g.Scores })
	top := slices.MaxFunc(means, cmp.Compare)
	columns = append(columns,
		add("mean "+strings.ToUpper(theme.Safe(a.Metric)), 0, means, func(v float64) string {
			if v == top {
				return theme.Best.Paint("★ " + score(v))
			}
			return score(v)
		}),
		add("gens", 1, overall(func(g study.Group) []float64 { return g.Generations }), short),
		add("time", 1, overall(func(g study.Group) []float64 { return g.Seconds }), theme.Seconds))
	return table(columns, width)
}
