package steps

import (
	"context"
	"fmt"
	"math"
	"strings"

	"frontload/engine/grasp"
	"frontload/engine/greedy"
	"frontload/engine/live"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A graspPanel shows one iteration: each pick of the construction, the climb, and what has been learnt of alpha.
type graspPanel struct {
	inspection *grasp.Inspection
	// pick is the one that the person has stepped to. A later iteration may have fewer.
	pick   int
	choice view.Memo[graspPick, graspChoice]
}

type graspPick struct {
	inspection *grasp.Inspection
	index      int
}

type graspChoice struct {
	graspPick
	greedy.Choice
}

func (g *graspPanel) show(i *grasp.Inspection) view.Command {
	g.inspection = i
	if len(i.Picks) == 0 {
		return nil
	}
	pick := graspPick{i, min(g.pick, len(i.Picks)-1)}
	return g.choice.Want(pick, func(context.Context) graspChoice { return graspChoice{pick, i.Choice(pick.index)} })
}

func (g *graspPanel) keys() []view.Binding {
	picks := len(g.inspection.Picks)
	return []view.Binding{{
		Keys: "left right h l", Label: "←/→", Hint: "pick", Help: "the previous, the next pick of this order",
		Refusal: view.If(picks == 0, "No order is built yet."),
		Do: func(key int) view.Command {
			g.pick = max(0, min(min(g.pick, picks-1)+view.Sign(key), picks-1))
			return nil
		},
	}}
}

func (g *graspPanel) reactive() bool { return len(g.inspection.Alphas) > 1 }

func (g *graspPanel) panes(s view.State, r view.Rect) []view.Pane {
	left, right := r.SplitX(r.W * 3 / 5)
	climb, right := right.SplitY(max(7, r.H/5))
	var scores, alphas, records view.Rect
	switch {
	case !g.reactive():
		scores = right
	case r.H >= tall:
		alphas, scores = right.SplitY(right.H / 2)
		left, records = left.SplitY(left.H - min(len(g.inspection.Alphas)+3, left.H/3))
	default:
		alphas = right
	}
	panes := []view.Pane{g.constructionPane(s, left), {
		Name: "climb", Rect: climb, Title: "Climb",
		About: "The best swap of the first test with another is made, until none helps.",
		Draw:  func(a view.Area) []string { return g.drawClimb(s, a) },
	}}
	if g.reactive() {
		panes = append(panes,
			plotPane("alphas", alphas, g.alphaSlide(s),
				"Once every α has been tried, those that gave better orders are drawn more."),
			view.Pane{
				Name: "records", Rect: records, Title: "How each α has fared", Draw: g.drawRecords(s),
				About: "Each α's chance is in proportion to 1 ÷ the mean loss of its orders.",
			})
	}
	const about = "Each dot is one order, built and climbed."
	return append(panes, plotPane("scores", scores, scoresSlide(s, "each", '•'), about))
}

// table returns the latest pick that has been worked out, if there is one.
func (g *graspPanel) table() (table choiceTable, c graspChoice, ok bool) {
	c = g.choice.Value()
	if c.inspection == nil || len(g.inspection.Picks) == 0 {
		return table, c, false
	}
	pick := c.inspection.Picks[c.index]
	table = choiceTable{problem: c.inspection.Problem, rule: greedy.RatioRule, Choice: c.Choice, verdict: "drawn"}
	switch {
	case c.Pinned:
		table.verdict = "pinned"
	case pick.High == 0:
		table.verdict = "filler"
	default:
		const rounding = 1e-9
		for table.listed < len(c.Options) && c.Options[table.listed].Value >= pick.Threshold*(1-rounding) {
			table.listed++
		}
		table.listed = max(table.listed, c.Picked+1)
	}
	return table, c, true
}

func (g *graspPanel) constructionPane(s view.State, r view.Rect) view.Pane {
	table, c, ok := g.table()
	if !ok {
		return textPane("construction", r, "Construction", pressN)
	}
	return view.Pane{
		Name: "construction", Rect: r, Title: fmt.Sprintf("Construction: pick %d", c.index+1),
		Note:  fmt.Sprintf("%s on the list", theme.Count(table.listed)),
		About: "Tests above the threshold are the candidate list. One is drawn at random.",
		Draw: func(a view.Area) []string {
			lines := []string{drawPicks(s, c, a.W)}
			lines = append(lines, explainThreshold(table, c)...)
			table := table
			if table.listed > 0 {
				label := "threshold " + table.number(c.inspection.Picks[c.index].Threshold) + " "
				table.threshold = theme.Yellow.Paint(label + strings.Repeat("╌", max(0, a.W-len(label))))
			}
			return append(lines, table.draw(s, a.W, a.H-len(lines))...)
		},
	}
}

// drawPicks writes the order as it is built, with the present pick in brackets. Long names leave room for counts only.
func drawPicks(s view.State, c graspChoice, width int) string {
	const label = "order"
	if orderWidth(s)+len(label)+4 > width {
		return field(label, len(label)+1, theme.Plural(c.index, "test")+" placed so far")
	}
	words := make([]string, len(c.inspection.Picks))
	for k, pick := range c.inspection.Picks {
		words[k] = theme.Safe(id(s, pick.Test))
		switch {
		case k == c.index:
			words[k] = theme.Best.With(theme.Bold).Paint("[" + words[k] + "]")
		case k > c.index:
			words[k] = theme.Faint.Paint(words[k])
		}
	}
	return field(label, len(label)+1, strings.Join(words, " "))
}

func explainThreshold(table choiceTable, c graspChoice) []string {
	pick := c.inspection.Picks[c.index]
	switch {
	case c.Pinned:
		return []string{"A pin fixes this place.", ""}
	case pick.High == 0:
		return []string{"No test that the pins allow gains anything.", ""}
	case math.IsInf(pick.High, 1):
		return []string{"Tests that take no time come first.", ""}
	}
	high, low, threshold := table.number(pick.High), table.number(pick.Low), table.number(pick.Threshold)
	return []string{
		theme.Faint.Paint("threshold = max − α × (max − min)"),
		theme.Yellow.Paint(fmt.Sprintf("%9s = %s − %v × (%s − %s)", threshold, high, c.inspection.Alpha, high, low)),
		"",
	}
}

func (g *graspPanel) drawClimb(s view.State, a view.Area) []string {
	i := g.inspection
	if len(i.Picks) == 0 {
		return nil
	}
	scoreWidth := len(theme.Score(i.Loss)) + 1
	row := func(text string, style theme.Style, loss float64) string {
		return theme.Fit(text, a.W-scoreWidth) + style.Paint(theme.Right(theme.Score(loss), scoreWidth))
	}
	lines := []string{row("as built", theme.Plain, i.Climb.StartLoss)}
	swaps := i.Climb.Swaps
	room := max(a.H-3, 1)
	if len(swaps) > room {
		skipped := len(swaps) - room + 1
		lines = append(lines, row(theme.Plural(skipped, "swap"), theme.Green, swaps[skipped-1].Loss))
		swaps = swaps[skipped:]
	}
	nameWidth := (a.W - scoreWidth - len("swap , ")) / 2
	for _, swap := range swaps {
		text := fmt.Sprintf("swap %s, %s", name(s, swap.First, nameWidth), name(s, swap.Later, nameWidth))
		lines = append(lines, row(text, theme.Green, swap.Loss))
	}
	lines = append(lines, theme.Faint.Paint("no swap helps"))
	if i.NewBest {
		return append(lines, row("a new best", theme.Best.With(theme.Bold), i.Loss))
	}
	return append(lines, row("the best is still", theme.Plain, s.Snap.Best.Loss))
}

func (g *graspPanel) drawRecords(s view.State) func(view.Area) []string {
	return func(a view.Area) []string {
		lines := []string{theme.Faint.Paint(fmt.Sprintf("  %-6s%8s%12s%8s", "α", "orders", "mean "+s.Metric(), "chance"))}
		for k, record := range g.inspection.Alphas {
			mean := "-"
			if record.Orders > 0 {
				mean = theme.Score(record.MeanLoss)
			}
			pointer := "  "
			if record.Alpha == g.inspection.Alpha && len(g.inspection.Picks) > 0 {
				pointer = theme.Key.Paint("▸ ")
			}
			orders, chance := theme.Count(record.Orders), theme.Percent(record.Probability)
			text := fmt.Sprintf("%-6v%8s%12s%8s ", record.Alpha, orders, mean, chance)
			lines = append(lines, pointer+text+bar(theme.Series(k), record.Probability/g.highestChance(), a.W-len(text)-2))
		}
		return lines
	}
}

func (g *graspPanel) highestChance() (highest float64) {
	for _, record := range g.inspection.Alphas {
		highest = max(highest, record.Probability)
	}
	return highest
}

func (g *graspPanel) alphaSlide(s view.State) chart.Slide {
	plot := byGeneration(s)
	var lines [][]chart.Point
	for k, record := range g.inspection.Alphas {
		points := track(s, func(p live.Point) float64 { return gauge(p, grasp.GaugeLabel(record.Alpha)) })
		label := fmt.Sprint("α ", record.Alpha)
		plot.Series = append(plot.Series, chart.Series{Name: label, Style: theme.Series(k), Points: points})
		lines = append(lines, points)
	}
	low, high := extent(lines...)
	plot.Y = chart.Axis{From: math.Floor(20*low) / 20, To: math.Floor(20*high+1) / 20, Label: chart.PercentLabel}
	return chart.Slide{Figure: plot, Title: "The chance of each α", X: "generation", Y: "chance"}
}

func (g *graspPanel) slides(s view.State) map[string]chart.Slide {
	slides := map[string]chart.Slide{"scores": scoresSlide(s, "each", '•')}
	if table, c, ok := g.table(); ok {
		threshold := table.number(c.inspection.Picks[c.index].Threshold)
		title := fmt.Sprintf("Pick %d with α = %v: the threshold is %s", c.index+1, c.inspection.Alpha, threshold)
		slides["pick"] = table.slide(s, title)
	}
	if g.reactive() {
		slides["alphas"] = g.alphaSlide(s)
	}
	return slides
}
