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

// A Race is a ranking, ready to draw.
type Race struct {
	study.Ranking
	// Chosen is the Index of the standing to highlight, or -1 to tell them apart by colour.
	Chosen int
	// Target is the score that the Reach chart is about.
	Target float64

	beans *chart.Beans
}

// NewRace works out the charts of a ranking. Its target is the median of the runs' last scores.
func NewRace(r study.Ranking) Race {
	var beans []chart.Bean
	for _, s := range r.Standings {
		beans = append(beans, chart.Bean{Name: s.Label, Values: losses(s.Scores)})
	}
	return Race{Ranking: r, Chosen: -1, Target: r.Milestone(0.5), beans: chart.NewBeans(beans, chart.LossAxis)}
}

// colours are for the first standings, one each. There are too few to go round, so the others are dim.
var colours = []theme.Style{theme.Green, theme.Cyan, theme.Yellow, theme.Magenta, theme.Blue, theme.Red}

// style returns how the standing at some place is drawn.
func (r Race) style(place int) theme.Style {
	switch {
	case r.Standings[place].Index == r.Chosen:
		return theme.Yellow.With(theme.Bold)
	case place == 0:
		return theme.Best
	case r.Chosen >= 0:
		return theme.Faint
	}
	stochastic := 0 // they have curves to follow, and so more need of a colour
	for _, s := range r.Standings[1 : place+1] {
		if !study.Deterministic(s.Config) {
			stochastic++
		}
	}
	if study.Deterministic(r.Standings[place].Config) || stochastic >= len(colours) {
		return theme.Faint
	}
	return colours[stochastic]
}

// drawingOrder lists the places so that the chosen one is drawn last, on top, and the leader just before it.
func (r Race) drawingOrder() (places []int) {
	var chosen []int
	for place, s := range slices.Backward(r.Standings) {
		if s.Index == r.Chosen {
			chosen = append(chosen, place)
		} else {
			places = append(places, place)
		}
	}
	return append(places, chosen...)
}

// Unit names the score.
func (r Race) Unit() string { return unit(r.Metric) }

func (r Race) format() scoreFormat {
	if len(r.Standings) == 0 {
		return formatFor(r.Ceiling, 4)
	}
	return formatFor(r.Standings[0].Mean, 4)
}

// CeilingText says what the gaps are measured from.
func (r Race) CeilingText() string {
	if r.Ceiling == 1 {
		return "no ceiling yet"
	}
	return "ceiling " + r.format().score(r.Ceiling)
}

// Table has a heading, and a line for each standing.
func (r Race) Table(width int) []string {
	if len(r.Standings) == 0 {
		return nil
	}
	f := r.format()
	names := column{cells: []string{"algorithm"}}
	for place, s := range r.Standings {
		style := r.style(place)
		style.Faint = false
		names.cells = append(names.cells, style.Paint(s.Label))
	}
	add := func(heading string, spare int, cell func(study.Standing) string) column {
		return newColumn(heading, spare, r.Standings, cell)
	}
	return table([]column{
		names,
		add("mean "+r.Unit(), 0, func(s study.Standing) string { return f.score(s.Mean) }),
		add("95% CI", 0, func(s study.Standing) string {
			return oneValueOr(s, f.margin(s.Estimate))
		}),
		add("sd", 6, func(s study.Standing) string { return severalOr(s, f.score(s.SD)) }),
		add("worst", 7, func(s study.Standing) string { return severalOr(s, f.score(slices.Min(s.Scores))) }),
		add("best", 5, func(s study.Standing) string { return severalOr(s, f.score(slices.Max(s.Scores))) }),
		add("gap", 4, r.gap),
		add("evals", 0, func(s study.Standing) string { return short(s.Evaluations) }),
		add("time", 1, timeSpent),
		add("A12", 3, func(s study.Standing) string { return r.tested(s, fmt.Sprintf("%.2f", s.A12)) }),
		add("p", 1, func(s study.Standing) string { return r.tested(s, pValue(s.P)) }),
		add("vs leader", 0, r.verdictCell),
	}, width)
}

func oneValueOr(s study.Standing, text string) string {
	if study.Deterministic(s.Config) {
		return theme.Faint.Paint("one value")
	}
	return text
}

// severalOr returns text if the standing has several scores, and otherwise a dash.
func severalOr(s study.Standing, text string) string {
	if len(s.Scores) < 2 {
		return "-"
	}
	return text
}

// tested returns text if the standing was tested against the leader, and otherwise a dash.
func (r Race) tested(s study.Standing, text string) string {
	if s.Index == r.Standings[0].Index || s.Exact {
		return "-"
	}
	return text
}

func (r Race) gap(s study.Standing) string {
	if r.Ceiling == 1 {
		return "-"
	}
	return r.format().score(r.Gap(s.Mean))
}

func timeSpent(s study.Standing) string {
	if s.Cut {
		return "cut " + theme.Seconds(s.Seconds)
	}
	return theme.Seconds(s.Seconds)
}

func (r Race) verdictCell(s study.Standing) string {
	switch {
	case s.Index == r.Standings[0].Index:
		return "-"
	case s.Verdict() == study.Worse:
		return "worse"
	case s.Exact:
		return theme.Best.Paint("equal")
	}
	return theme.Best.Paint("≈")
}

// Verdict says in a sentence or two what the race has shown.
func (r Race) Verdict() string {
	if len(r.Standings) < 2 {
		return ""
	}
	leader := r.Standings[0].Label
	var rivals []string
	for _, s := range r.Rivals() {
		rivals = append(rivals, s.Label)
	}
	text := leader + " beats every other entry."
	if len(rivals) > 0 {
		text = "There is no detectable difference between " + leader + " and " + listed(rivals, "or") + "."
	}
	return strings.TrimSpace(text + " " + r.budgetWarning())
}

// budgetWarning is about stop rules of the user's own. An entry that had the same budget and ended early is no matter.
func (r Race) budgetWarning() string {
	fewest, most := math.Inf(1), 0.0
	for _, s := range r.Standings {
		if !study.Deterministic(s.Config) {
			allowed := cmp.Or(s.Config.Float(engine.Evaluations), s.Evaluations)
			fewest = min(fewest, allowed)
			most = max(most, allowed)
		}
	}
	return unequalBudgets(fewest, most)
}

// Legend explains the tables of some rankings.
func Legend(rankings ...study.Ranking) string {
	text := fmt.Sprintf("≈: no detectable difference from the leader (p of %v or more). "+
		"p: rank test, with Holm's correction. A12: the chance that a run beats one of the leader's. "+
		"gap: ceiling minus mean.", study.Significance)
	for _, r := range rankings {
		if slices.ContainsFunc(r.Standings, func(s study.Standing) bool { return s.Cut }) {
			return text + " cut: stopped after " + study.Patience.String() +
				" while still searching; set evaluations, generations or time-limit to allow more."
		}
	}
	return text
}
