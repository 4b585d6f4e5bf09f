package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"frontload/engine/study"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// A Race is a ranking, ready to draw.
type Race struct {
	study.Ranking
	Beans *chart.Beans
	// Curves plots the mean best score by evaluations.
	Curves chart.Plot
}

// NewRace works out the charts of a ranking.
func NewRace(r study.Ranking) *Race {
	var beans []chart.Bean
	for _, s := range r.Standings {
		beans = append(beans, chart.Bean{Name: s.Label, Style: theme.Series(s.Index), Values: losses(s.Scores)})
	}
	return &Race{r, chart.NewBeans(beans, chart.LossAxis), curves(r)}
}

func curves(r study.Ranking) (p chart.Plot) {
	from, to, best, worst := math.Inf(1), 10.0, 1.0, 0.0
	for _, s := range r.Standings {
		first, last := s.Curve[0], s.Curve[len(s.Curve)-1]
		if best, worst = min(best, last.Loss), max(worst, first.Loss); len(s.Curve) > 1 {
			from, to = min(from, first.Evaluations), max(to, last.Evaluations)
		}
	}
	p.X = chart.Axis{From: min(from, to/10), To: to, Log: true, Label: func(v, _ float64) string { return short(v) }}
	if p.Y = chart.LossAxis(best, worst); r.Ceiling < 1 {
		floor := min(best, 1-r.Ceiling) // the origin moves with it, so that a loose ceiling takes little room
		p.Y.To, p.Y.Origin = floor, floor-max(best-p.Y.Origin, best-floor)
		p.Levels = []chart.Mark{{Name: "ceiling", Style: theme.Plain, At: floor}}
	}
	for _, s := range slices.Backward(r.Standings) { // the leader is drawn last, on top
		series, last := chart.Series{Name: s.Label, Style: theme.Series(s.Index)}, s.Curve[len(s.Curve)-1]
		if last.Evaluations == 1 { // it builds one order
			p.Levels = append(p.Levels, chart.Mark{Name: s.Label, Style: series.Style, At: last.Loss})
			continue
		}
		for _, point := range s.Curve {
			series.Points = append(series.Points, chart.Point{X: point.Evaluations, Y: point.Loss})
		}
		series.Points = append(series.Points, chart.Point{X: to, Y: last.Loss})
		p.Series = append(p.Series, series)
	}
	return p
}

// short writes a count in a few cells: 75, 2.3k, 14M.
func short(v float64) string {
	unit := 0
	for ; v >= 999.5 && unit < 4; unit++ {
		v /= 1000
	}
	if unit == 0 {
		v = math.Round(v)
	}
	return theme.Figure(v) + []string{"", "k", "M", "G", "T"}[unit]
}

// Unit names the score.
func (r *Race) Unit() string { return strings.ToUpper(r.Metric) }

// CeilingText says what the gaps are measured from.
func (r *Race) CeilingText() string {
	if r.Ceiling == 1 {
		return "no ceiling yet"
	}
	return "ceiling " + scoreFormat(r.Ceiling, 4)(r.Ceiling)
}

// Table has a heading, and a line for each standing.
func (r *Race) Table(width int) []string {
	if len(r.Standings) == 0 {
		return nil
	}
	score := scoreFormat(r.Standings[0].Mean, 4)
	add := func(heading string, spare int, cell func(place int, s study.Standing) string) column {
		c := column{[]string{heading}, spare}
		for place, s := range r.Standings {
			c.cells = append(c.cells, cell(place, s))
		}
		return c
	}
	return table([]column{
		add("algorithm", 0, func(_ int, s study.Standing) string { return theme.Series(s.Index).Paint(s.Label) }),
		add("mean "+r.Unit(), 0, func(_ int, s study.Standing) string { return score(s.Mean) }),
		add("sd", 1, func(_ int, s study.Standing) string {
			if len(s.Scores) < 2 {
				return "-"
			}
			return score(s.SD)
		}),
		add("worst", 4, func(_ int, s study.Standing) string { return score(slices.Min(s.Scores)) }),
		add("best", 3, func(_ int, s study.Standing) string { return score(slices.Max(s.Scores)) }),
		add("gap", 1, func(_ int, s study.Standing) string {
			if r.Ceiling == 1 {
				return "-"
			}
			return score(r.Gap(s.Mean))
		}),
		add("time", 0, func(_ int, s study.Standing) string {
			if s.Cut {
				return "cut " + theme.Seconds(s.Seconds)
			}
			return theme.Seconds(s.Seconds)
		}),
		add("evals", 2, func(_ int, s study.Standing) string { return short(s.Evaluations) }),
		add("p", 0, func(place int, s study.Standing) string {
			switch {
			case place == 0:
				return "leader"
			case s.P < 0.001:
				return "<0.001"
			}
			return fmt.Sprintf("%.3f", s.P)
		}),
		add("A12", 0, func(place int, s study.Standing) string {
			if place == 0 {
				return "-"
			}
			return fmt.Sprintf("%.2f", s.A12)
		}),
	}, width)
}

// Legend explains the tables of some rankings.
func Legend(rankings ...study.Ranking) string {
	text := "gap: ceiling minus mean. p: Mann-Whitney test against the leader. A12: the chance that a run beats one of the leader's (0.5: even)."
	for _, r := range rankings {
		if slices.ContainsFunc(r.Standings, func(s study.Standing) bool { return s.Cut }) {
			return text + " cut: stopped after " + study.Patience.String() + " while still searching; set generations or time-limit to allow more."
		}
	}
	return text
}

// Sheet returns the charts as slides.
func (r *Race) Sheet() Sheet {
	return Sheet{r.Suite, map[string]chart.Slide{
		"beans":  {Figure: r.Beans, Title: r.Suite + ": " + r.Unit() + " by algorithm", X: r.Unit()},
		"curves": {Figure: r.Curves, Title: r.Suite + ": convergence", X: "evaluations", Y: "mean best " + r.Unit()},
	}}
}
