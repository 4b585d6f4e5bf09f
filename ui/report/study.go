package report

import (
	"fmt"
	"strings"

	"frontload/engine"
	"frontload/engine/study"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// A Finding is one suite's part of a study, ready to draw by one factor, and by two in the heat map.
type Finding struct {
	Suite string
	// Unit names the score, and By the factor.
	Unit, By            string
	Tree                chart.Tree
	Scores, Generations *chart.Beans
	// Heat is nil unless there are two factors.
	Heat *Heat
	Cost Pareto
}

// A Heat is a heat map with the names of its two settings.
type Heat struct {
	chart.HeatMap
	Down, Across string
}

// Pair names the two settings.
func (h *Heat) Pair() string { return h.Down + " ↓ and " + h.Across + " →" }

func (h *Heat) slide(title string) chart.Slide {
	return chart.Slide{Figure: h.HeatMap, Title: title + " by " + h.Down + " and " + h.Across, X: h.Across, Y: h.Down}
}

// NewFinding works out the charts of a suite, with a bean for each level of a factor, and a heat map of that factor
// and a second. A nil factor gives one bean for all the runs.
func NewFinding(a *study.Analysis, f study.Finding, factor, second *study.Factor) *Finding {
	format := formatFor(f.Tree.Best().Mean, 3)
	finding := &Finding{Suite: f.Suite, Unit: unit(a.Metric), Tree: chart.Tree{Root: f.Tree, Score: format.score}}
	levels, groups := []string{"all runs"}, []study.Group{f.All}
	if factor != nil {
		levels, groups = factor.Levels, f.Groups[factor]
		finding.By = " by " + factor.Setting.Name
	}
	var scores, generations []chart.Bean
	for i, g := range groups {
		style := theme.Mean
		if factor != nil && factor.Worse[i] {
			style = theme.Faint
		} else if factor != nil && hasWorse(factor) {
			style = theme.Best
		}
		scores = append(scores, chart.Bean{Name: levels[i], Style: style, Values: losses(g.Scores)})
		generations = append(generations, chart.Bean{Name: levels[i], Style: style, Values: g.Generations})
	}
	finding.Scores = chart.NewBeans(scores, chart.LossAxis)
	finding.Generations = chart.NewBeans(generations, func(low, high float64) chart.Axis {
		return chart.Axis{From: max(low, 1), To: max(high, 1), Log: true, Label: chart.CountLabel}
	})
	if factor != nil && second != nil {
		cells := chart.HeatMap{Rows: factor.Levels, Columns: second.Levels, Scores: f.Cells(factor, second)}
		cells.Score = format.score
		finding.Heat = &Heat{cells, factor.Setting.Name, second.Setting.Name}
	}
	var options []option
	for _, s := range a.Summaries(f) {
		options = append(options, option{s.Config, s.Score, s.Seconds})
	}
	var settings []*engine.Setting
	for _, factor := range a.Factors {
		settings = append(settings, factor.Setting)
	}
	finding.Cost = newPareto(options, settings, finding.Unit)
	return finding
}

// Sheet returns the charts as slides.
func (f *Finding) Sheet() Sheet {
	title := f.Suite + ": "
	slides := map[string]chart.Slide{
		"tree":        {Figure: f.Tree, Title: title + "what decides " + f.Unit},
		"scores":      {Figure: f.Scores, Title: title + f.Unit + f.By, X: f.Unit},
		"generations": {Figure: f.Generations, Title: title + "generations" + f.By, X: "generations"},
		"cost":        {Figure: f.Cost.Plot, Title: title + f.Unit + " against time", X: "time a run", Y: f.Unit},
	}
	if f.Heat != nil {
		slides["heat"] = f.Heat.slide(title + "mean " + f.Unit)
	}
	return Sheet{f.Suite, slides}
}

// TreeLegend explains the marks that a tree has, if any.
func TreeLegend(root *study.Node) string {
	var doubtful func(n *study.Node) bool
	doubtful = func(n *study.Node) bool {
		return n.Factor != nil && (!n.Detected || doubtful(n.Left) || doubtful(n.Right))
	}
	if doubtful(root) {
		return "?: luck could explain this split."
	}
	return ""
}

func hasWorse(f *study.Factor) bool { return f.Contenders() < len(f.Levels) }

// Effect says how much a factor matters.
func Effect(f *study.Factor) string {
	if !f.Detected() {
		return fmt.Sprintf("%s: no detectable difference (%s)", f.Setting.Name, pPhrase(f.P))
	}
	return fmt.Sprintf("%s explains %s of the variance (%s)", f.Setting.Name, theme.Percent(f.Share), pPhrase(f.P))
}

// Effects has a heading, and a line for each factor with its share of the variance and its p.
func Effects(a *study.Analysis, width int) []string {
	const barWidth = 12
	style := func(f *study.Factor) theme.Style {
		if f.Detected() {
			return theme.Mean
		}
		return theme.Faint
	}
	return table([]column{
		newColumn("setting", 0, a.Factors, func(f *study.Factor) string { return f.Setting.Name }),
		newColumn("", 2, a.Factors, func(f *study.Factor) string { return chart.Meter(style(f), f.Share, barWidth) }),
		newColumn("share", 0, a.Factors, func(f *study.Factor) string { return theme.Percent(f.Share) }),
		newColumn("p", 0, a.Factors, func(f *study.Factor) string { return style(f).Paint(pValue(f.P)) }),
	}, width)
}

// Means is the paper's Figure 11 for any factor: a heading, then for each level the mean score on each suite and
// on all, and what a run spent. A star marks a level that is detectably better than every other. Where several
// are, but do not differ among themselves, each has ≈.
func Means(a *study.Analysis, factor *study.Factor, width int) []string {
	best := 0.0
	for _, f := range a.Findings {
		best = max(best, f.Tree.Mean)
	}
	format := formatFor(best, 3)
	if len(a.Findings) > 6 { // there is no room for more
		format = formatFor(best, 2)
	}
	levels := make([]int, len(factor.Levels))
	for i := range levels {
		levels[i] = i
	}
	columns := []column{{cells: append([]string{factor.Setting.Name}, factor.Levels...)}}
	for i := 0; len(a.Findings) > 1 && i < len(a.Findings); i++ {
		groups := a.Findings[i].Groups[factor]
		columns = append(columns, newColumn(theme.Name(a.Findings[i].Suite, 16), 0, groups, func(g study.Group) string {
			return format.score(study.Mean(g.Scores))
		}))
	}
	spent := func(heading string, spare int, of func(study.Group) []float64, write func(float64) string) column {
		return newColumn(heading, spare, levels, func(level int) string { return write(a.Overall(factor, level, of)) })
	}
	return table(append(columns,
		newColumn("mean "+unit(a.Metric), 0, levels, func(level int) string {
			text := format.score(a.Score(factor, level).Mean)
			switch {
			case !hasWorse(factor) || factor.Worse[level]:
				return text
			case factor.Contenders() == 1:
				return theme.Best.Paint("★ " + text)
			}
			return theme.Best.Paint("≈ " + text)
		}),
		newColumn("95% CI", 1, levels, func(level int) string { return format.margin(a.Score(factor, level)) }),
		spent("evals", 0, func(g study.Group) []float64 { return g.Evaluations }, short),
		spent("gens", 3, func(g study.Group) []float64 { return g.Generations }, short),
		spent("time", 2, func(g study.Group) []float64 { return g.Seconds }, seconds),
	), width)
}

// Findings says in a few sentences which settings matter, and whether the runs had equal budgets.
func Findings(a *study.Analysis) string {
	var detected, others []string
	tied := false
	for _, f := range a.Factors {
		if f.Detected() {
			detected = append(detected, f.Setting.Name)
		} else {
			others = append(others, f.Setting.Name)
		}
		tied = tied || hasWorse(f) && f.Contenders() > 1
	}
	var sentences []string
	if len(detected) > 0 {
		sentences = append(sentences, "The score depends on "+listed(detected, "and")+".")
	}
	if len(others) > 0 {
		sentences = append(sentences, "There is no detectable difference by "+listed(others, "or")+".")
	}
	if tied {
		sentences = append(sentences, "≈ marks the values that are not detectably worse than the highest.")
	}
	return strings.TrimSpace(strings.Join(append(sentences, unequalBudgets(a.Spending())), " "))
}
