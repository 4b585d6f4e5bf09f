package steps

import (
	"fmt"

	"frontload/engine/greedy"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A greedyPanel shows what the latest pick chose from, and the order and its curve so far.
type greedyPanel struct {
	inspection *greedy.Inspection
}

func (g *greedyPanel) table() (table choiceTable, title string) {
	i := g.inspection
	table = choiceTable{problem: i.Problem, rule: i.Rule, Choice: i.Choice, verdict: "picked"}
	title = fmt.Sprintf("Pick %s", theme.Count(i.Picks))
	if i.Picks == 0 {
		table.verdict, title = "next", "The first pick"
	}
	if i.Choice.Pinned {
		table.verdict = "pinned"
	}
	return table, title
}

func (g *greedyPanel) panes(s view.State, r view.Rect) []view.Pane {
	left, right := r.SplitX(r.W * 3 / 5)
	curve, picks := right.SplitY(right.H * 11 / 20)
	table, title := g.table()
	return []view.Pane{
		{
			Name: "choice", Rect: left, Title: title, Note: theme.Plural(len(table.Options), "candidate"),
			About: "Greedy " + s.Snap.Method.Meaning + ".",
			Draw:  func(a view.Area) []string { return table.draw(s, a.W, a.H) },
		},
		plotPane("curve", curve, g.curve(s), "The score is the area under this curve."),
		{
			Name: "picks", Rect: picks, Title: "The order so far",
			About: "Each pick, with the share of the whole reached after it.",
			Draw:  func(a view.Area) []string { return g.drawPicks(s, a) },
		},
	}
}

func (g *greedyPanel) drawPicks(s view.State, a view.Area) (lines []string) {
	i := g.inspection
	if i.Picks == 0 {
		return theme.Wrap(pressN, a.W)
	}
	digits := len(theme.Count(i.Picks))
	nameWidth := a.W - digits - 8
	for k := max(0, i.Picks-a.H); k < i.Picks; k++ {
		text := theme.Fit(name(s, i.Order[k], nameWidth), nameWidth) + theme.Right(theme.Percent(i.Cleared[k]), 7)
		if k == i.Picks-1 {
			text = theme.Best.With(theme.Bold).Paint(text)
		}
		lines = append(lines, theme.Faint.Paint(theme.Right(theme.Count(k+1), digits))+" "+text)
	}
	return lines
}

// curve draws the share gained against cost, as far as the picks go. Its axis has room for the whole
// head if that is short. A long head ends with its slowest tests, so the axis grows with the picks instead.
func (g *greedyPanel) curve(s view.State) chart.Slide {
	const fewPicks, mostSteps = 20, 500
	i := g.inspection
	points := []chart.Point{{}}
	var spent, level float64
	for k, cleared := range i.Cleared {
		spent += i.Problem.Cost[i.Order[k]]
		if k < i.Picks && (k%(1+i.Picks/mostSteps) == 0 || k == i.Picks-1) {
			points = append(points, chart.Point{X: spent, Y: level}, chart.Point{X: spent, Y: cleared})
			level = cleared
		}
	}
	if len(i.Cleared) > fewPicks && i.Picks > 0 {
		spent = min(spent, 1.5*points[len(points)-1].X)
	}
	title, x := "Covered", "tests"
	if i.Problem.Risk {
		title = "Risk cleared"
	}
	plot := chart.Plot{
		X:      chart.Axis{To: spent, Label: chart.CountLabel},
		Y:      chart.Axis{To: 1, Label: chart.PercentLabel},
		Series: []chart.Series{{Style: theme.Greedy, Points: points, Shaded: true}},
	}
	if s.CountsTime() {
		plot.X.Label, x = chart.SecondsLabel, "time"
	}
	return chart.Slide{Figure: plot, Title: title + " by " + x, X: x, Y: title}
}

func (g *greedyPanel) slides(s view.State) map[string]chart.Slide {
	table, title := g.table()
	return map[string]chart.Slide{"pick": table.slide(s, title), "curve": g.curve(s)}
}
