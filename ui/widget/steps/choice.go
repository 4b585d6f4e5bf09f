package steps

import (
	"math"
	"slices"
	"strconv"

	"frontload/engine/greedy"
	"frontload/model"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A choiceTable shows the tests that one pick chose from, best first.
type choiceTable struct {
	problem *model.Problem
	rule    greedy.Rule
	greedy.Choice
	// listed is how many options are on the restricted candidate list, and threshold is the line drawn under them.
	listed    int
	threshold string
	// verdict is written beside the option that was picked.
	verdict string
}

// counts reports whether gains are numbers of requirements. Otherwise they are shown as percentages of the whole.
func (c choiceTable) counts() bool { return !c.problem.Risk && !c.problem.Weighted() }

// scaled turns a gain or a value into the unit in which it is shown.
func (c choiceTable) scaled(v float64) float64 {
	if c.counts() {
		return v
	}
	return 100 * v / c.problem.TotalGain
}

// number writes a gain or a value in at most seven cells, for most sizes.
func (c choiceTable) number(v float64) string {
	v = c.scaled(v)
	switch {
	case math.IsInf(v, 1):
		return "free"
	case v == 0:
		return "0"
	case v >= 1e5:
		return chart.CountLabel(math.Round(v), 1)
	case v >= 100 || v == math.Trunc(v):
		return strconv.FormatFloat(v, 'f', 0, 64)
	case v < 1e-3:
		return strconv.FormatFloat(v, 'e', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}

// perSecond reports whether a value differs from a gain.
func (c choiceTable) perSecond(s view.State) bool { return c.rule.PerCost && s.CountsTime() }

// gainHeading names the gain in a word or two.
func (c choiceTable) gainHeading() string {
	word := "adds"
	switch {
	case c.problem.Risk:
		word = "clears"
	case !c.rule.Additional:
		word = "covers"
	}
	if c.counts() {
		return word
	}
	return word + "%"
}

// share returns an option's value as a share of the highest that is finite.
func (c choiceTable) share(o greedy.Option) float64 {
	i := slices.IndexFunc(c.Options, func(o greedy.Option) bool { return !math.IsInf(o.Value, 1) })
	if math.IsInf(o.Value, 1) {
		return 1
	}
	if o.Value == 0 {
		return 0
	}
	return o.Value / c.Options[i].Value
}

func (c choiceTable) style(i int) theme.Style {
	switch {
	case i == c.Picked:
		return theme.Best
	case i < c.listed:
		return theme.Mean
	}
	return theme.Faint
}

// shown returns the options to show in some rows: the best ones and, however far down, the one picked.
func (c choiceTable) shown(rows int) []int {
	var options []int
	for i := range min(rows, len(c.Options)) {
		options = append(options, i)
	}
	if rows > 0 && c.Picked >= rows {
		options[rows-1] = c.Picked
	}
	return options
}

func (c choiceTable) draw(s view.State, width, height int) []string {
	const column = 8
	headings := []string{c.gainHeading()}
	if c.perSecond(s) {
		headings = append(headings, "time", "a second")
	}
	rows := height - 1
	if c.threshold != "" {
		rows--
	}
	if len(c.Options) > rows {
		rows-- // for the line that counts the rest
	}
	options := c.shown(rows)

	room := width - column*len(headings) - 1 - theme.Width(" ◂ "+c.verdict)
	nameWidth := len("test")
	for _, i := range options {
		nameWidth = max(nameWidth, theme.Width(name(s, c.Options[i].Test, room-room/4)))
	}
	barWidth := room - nameWidth - 1

	heading := theme.Fit("test", nameWidth)
	for _, h := range headings {
		heading += theme.Right(h, max(column, len(h)+1))
	}
	lines := []string{theme.Faint.Paint(heading)}
	lineDrawn := c.threshold == ""
	for _, i := range options {
		if i >= c.listed && !lineDrawn {
			lines = append(lines, c.threshold)
			lineDrawn = true
		}
		o, style := c.Options[i], c.style(i)
		text := theme.Fit(name(s, o.Test, nameWidth), nameWidth) + theme.Right(c.number(o.Gain), column)
		if c.perSecond(s) {
			text += theme.Right(theme.Seconds(c.problem.Cost[o.Test]), column) + theme.Right(c.number(o.Value), column+1)
		}
		if i == c.Picked {
			text = style.With(theme.Bold).Paint(text)
		}
		text += " " + bar(style, c.share(o), barWidth)
		if i == c.Picked {
			text += style.Paint(" ◂ " + c.verdict)
		}
		lines = append(lines, text)
	}
	if len(c.Options) > len(options) {
		lines = append(lines, theme.Faint.Paint("and "+theme.Count(len(c.Options)-len(options))+" more"))
	}
	if !lineDrawn {
		lines = append(lines, c.threshold)
	}
	return lines
}

// bar draws a share of some cells. Unlike a meter it has no track, and rows of bars stay apart.
func bar(style theme.Style, share float64, width int) string {
	cells := int(math.Ceil(min(1, share) * float64(max(width, 0))))
	return theme.Fit(style.Paint(string(slices.Repeat([]rune{'■'}, max(cells, 0)))), width)
}

// slide draws the best options as bars.
func (c choiceTable) slide(s view.State, title string) chart.Slide {
	const most = 16
	options := c.shown(most)
	highest := 0.0
	for _, i := range options {
		if !math.IsInf(c.Options[i].Value, 1) {
			highest = max(highest, c.scaled(c.Options[i].Value))
		}
	}
	bars := chart.Bars{X: chart.Axis{To: max(highest, 1e-9), Label: figureLabel}}
	for _, i := range options {
		o := c.Options[i]
		b := chart.Bar{Name: id(s, o.Test), Note: c.number(o.Value), Style: c.style(i), Value: min(c.scaled(o.Value), bars.X.To)}
		if i == c.Picked {
			b.Note += ", " + c.verdict
		}
		bars.Bars = append(bars.Bars, b)
	}
	unit := s.Noun() + "s"
	if !c.counts() {
		unit = "percent of the whole"
	}
	if c.perSecond(s) {
		unit += " a second"
	}
	return chart.Slide{Figure: bars, Title: title, X: unit}
}
