package steps

import (
	"fmt"
	"math"

	"frontload/engine/live"
	"frontload/engine/local"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// An annealPanel shows the first moves of a generation, and how the run has cooled.
type annealPanel struct {
	inspection *local.AnnealInspection
	moves      widget.List
}

// explanationRows is the room under the moves for the selected one's chance.
const explanationRows = 1

func (p *annealPanel) panes(s view.State, r view.Rect) []view.Pane {
	top, bottom := r.SplitY(r.H * 11 / 20)
	var rule, scores view.Rect
	if r.W >= 110 {
		top, rule = top.SplitX(max(78, r.W*3/5))
		bottom, scores = bottom.SplitX(r.W * 2 / 3)
	}
	temperature, accepted := bottom.SplitX(bottom.W / 2)
	return []view.Pane{
		p.movesPane(s, top),
		plotPane("rule", rule, p.ruleSlide(s),
			"The chance of each worse move: ● was accepted, and × was not."),
		plotPane("temperature", temperature, temperatureSlide(s),
			"T is this temperature times the loss per test that adds something."),
		plotPane("accepted", accepted, acceptedSlide(s), "Hot, the search wanders. Cold, it only climbs."),
		plotPane("scores", scores, scoresSlide(s, "now", 0), "The order in hand, against the best so far."),
	}
}

func (p *annealPanel) movesPane(s view.State, r view.Rect) view.Pane {
	trials := p.inspection.Trials
	if len(trials) == 0 {
		return textPane("moves", r, "Moves", pressN)
	}
	pane := view.Pane{
		Name: "moves", Rect: r, Title: "Moves", Keys: p.moves.Keys(),
		About:  "A move that is no worse is always made. A worse one is accepted by chance.",
		Resize: func(_, height int) { p.moves.Resize(len(trials), height-1-explanationRows) },
		Draw:   func(a view.Area) []string { return p.drawMoves(s, a) },
	}
	if p.inspection.Moves > len(trials) {
		pane.Note = fmt.Sprintf("the first %d of %s", len(trials), theme.Count(p.inspection.Moves))
	}
	return pane
}

func (p *annealPanel) drawMoves(s view.State, a view.Area) []string {
	const figures = 2 + 9 + 8 + 10 // the pointer, the change, the chance and the fate
	trials := p.inspection.Trials
	moveWidth, withOrder := a.W-figures, orderWidth(s)+figures+18 <= a.W
	heading := "move"
	if withOrder {
		moveWidth -= orderWidth(s) + 2
		moveWidth = min(moveWidth, 24)
		heading = theme.Fit(heading, moveWidth) + theme.Fit("leads to", orderWidth(s)+2)
	} else {
		heading = theme.Fit(heading, moveWidth)
	}
	heading = "  " + heading + theme.Right(s.Metric(), 9) + theme.Right("chance", 8) + "  fate"

	row := func(k int) string {
		t := trials[k]
		text := theme.Fit(describeMove(s, t, moveWidth-1), moveWidth)
		if withOrder {
			moved := []int32{t.Test}
			if t.Swap {
				moved = append(moved, t.Other)
			}
			text += theme.Fit(orderLine(s, t.After, theme.Cyan, moved...), orderWidth(s)+2)
		}
		text += changeStyle(t.Rise).Paint(theme.Right(change(t.Rise), 9)) + theme.Right(chance(t), 8)
		return widget.Pointer(k == p.moves.Cursor) + text + "  " + fate(t)
	}
	rows := a.H - 1 - explanationRows
	lines := append([]string{theme.Faint.Paint(heading)}, p.moves.Draw(a.Part(0, 1, a.W, rows), row, nil)...)
	lines = theme.Block(lines, a.W, a.H-explanationRows)
	return append(lines, theme.Yellow.Paint(explainChance(trials[min(p.moves.Cursor, len(trials)-1)])))
}

func describeMove(s view.State, t local.Trial, width int) string {
	suffix := ""
	if t.Repaired {
		suffix = ", and pins"
	}
	if t.Swap {
		each := (width - len("swap , "+suffix)) / 2
		return fmt.Sprintf("swap %s, %s%s", name(s, t.Test, each), name(s, t.Other, each), suffix)
	}
	suffix = fmt.Sprintf(" from %d to %d%s", t.From+1, t.To+1, suffix)
	return name(s, t.Test, width-len(suffix)) + suffix
}

func chance(t local.Trial) string {
	if t.Chance() < 0.001 {
		return "<0.1%"
	}
	return theme.Percent(t.Chance())
}

func fate(t local.Trial) string {
	switch {
	case !t.Accepted:
		return theme.Faint.Paint("rejected")
	case t.Worse:
		return theme.Yellow.With(theme.Bold).Paint("accepted")
	}
	return theme.Green.Paint("made")
}

func explainChance(t local.Trial) string {
	if !t.Worse {
		return "This move is no worse, so it is always made."
	}
	return fmt.Sprintf("Its chance is exp(−drop ÷ T) = exp(−%.2g ÷ %.2g) = %s.", t.Rise, t.Temperature, chance(t))
}

// ruleSlide draws the Metropolis rule, with each worse move on it.
func (p *annealPanel) ruleSlide(s view.State) chart.Slide {
	const reach = 5 // temperatures: a greater drop has next to no chance
	var accepted, rejected []chart.Point
	for _, t := range p.inspection.Trials {
		point := chart.Point{X: min(t.Rise/t.Temperature, reach), Y: t.Chance()}
		switch {
		case t.Worse && t.Accepted:
			accepted = append(accepted, point)
		case t.Worse:
			rejected = append(rejected, point)
		}
	}
	inTemperatures := func(v, _ float64) string { return fmt.Sprintf("%gT", v) }
	plot := chart.Plot{
		X: chart.Axis{To: reach, Label: inTemperatures},
		Y: chart.Axis{To: 1, Label: chart.PercentLabel},
		Series: []chart.Series{
			{Style: theme.Faint, Func: func(x float64) float64 { return math.Exp(-x) }},
			{Name: "rejected", Style: theme.Red, Points: rejected, Sign: '×'},
			{Name: "accepted", Style: theme.Cyan, Points: accepted, Sign: '●'},
		},
	}
	return chart.Slide{Figure: plot, Title: "Chance by drop in " + s.Metric(), X: "drop, in temperatures", Y: "chance"}
}

func temperatureSlide(s view.State) chart.Slide {
	points := track(s, func(p live.Point) float64 { return gauge(p, local.TemperatureGauge) })
	low, high := extent(points)
	plot := byGeneration(s)
	plot.Y = chart.Axis{From: min(low, high/10), To: high, Log: true, Label: figureLabel}
	plot.Series = []chart.Series{{Style: theme.Red, Points: points}}
	return chart.Slide{Figure: plot, Title: "Temperature", X: "generation", Y: "temperature, log scale"}
}

func acceptedSlide(s view.State) chart.Slide {
	plot := byGeneration(s)
	plot.Y = chart.Axis{To: 1, Label: chart.PercentLabel}
	plot.Series = []chart.Series{{Style: theme.Yellow, Points: track(s, func(p live.Point) float64 {
		if p.Generation == 0 {
			return math.NaN()
		}
		return gauge(p, local.AcceptedGauge)
	})}}
	return chart.Slide{Figure: plot, Title: "Worse moves accepted", X: "generation", Y: "share of worse moves"}
}

func (p *annealPanel) slides(s view.State) map[string]chart.Slide {
	return map[string]chart.Slide{
		"rule":        p.ruleSlide(s),
		"temperature": temperatureSlide(s),
		"accepted":    acceptedSlide(s),
		"scores":      scoresSlide(s, "now", 0),
	}
}
