package steps

import (
	"math"
	"slices"
	"strconv"
	"strings"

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
	if math.IsInf(o.Value, 1) {
		return 1
	}
	if o.Value == 0 {
		return 0
	}
	i := slices.IndexFunc(c.Options, func(o greedy.Option) bool { return !math.IsInf(o.Value, 1) })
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

// A column is one of the table's columns of figures.
type column struct {
	heading string
	text    func(greedy.Option) string
}

const columnWidth = 8

// columns lists the figures, of which the last is the one that the rule compares.
func (c choiceTable) columns(s view.State) []column {
	columns := []column{{c.gainHeading(), func(o greedy.Option) string { return c.number(o.Gain) }}}
	if !c.perSecond(s) {
		return columns
	}
	return append(columns,
		column{"time", func(o greedy.Option) string { return theme.Seconds(c.problem.Cost[o.Test]) }},
		column{"per sec", func(o greedy.Option) string { return c.number(o.Value) }})
}

func (c choiceTable) draw(s view.State, width, height int) []string {
	const enoughName = 20
	rows := height - 1
	if c.threshold != "" {
		rows--
	}
	if len(c.Options) > rows {
		rows-- // for the line that counts the rest
	}
	options, columns := c.shown(rows), c.columns(s)

	nameWidth := len("test")
	for _, i := range options {
		nameWidth = max(nameWidth, theme.Width(name(s, c.Options[i].Test, width)))
	}
	room := width - 1 - theme.Width(" ◂ "+c.verdict)
	if room-columnWidth*len(columns) < min(nameWidth, enoughName)+4 {
		columns = columns[len(columns)-1:]
	}
	room -= columnWidth * len(columns)
	nameWidth = min(nameWidth, room-room/5)

	heading := theme.Fit("test", nameWidth)
	for _, column := range columns {
		heading += theme.Right(column.heading, columnWidth)
	}
	lines := []string{theme.Faint.Paint(heading)}
	thresholdDrawn := c.threshold == ""
	for _, i := range options {
		if i >= c.listed && !thresholdDrawn {
			lines = append(lines, c.threshold)
			thresholdDrawn = true
		}
		lines = append(lines, c.drawOption(s, i, columns, nameWidth, room-nameWidth))
	}
	if len(c.Options) > len(options) {
		lines = append(lines, theme.Faint.Paint("and "+theme.Count(len(c.Options)-len(options))+" more"))
	}
	if !thresholdDrawn {
		lines = append(lines, c.threshold)
	}
	return lines
}

func (c choiceTable) drawOption(s view.State, i int, columns []column, nameWidth, barWidth int) string {
	o, style := c.Options[i], c.style(i)
	text := theme.Fit(name(s, o.Test, nameWidth), nameWidth)
	for _, column := range columns {
		text += theme.Right(column.text(o), columnWidth)
	}
	meter := " " + bar(style, c.share(o), barWidth)
	if i != c.Picked {
		return text + meter
	}
	return style.With(theme.Bold).Paint(text) + meter + style.Paint(" ◂ "+c.verdict)
}

// bar draws a share of some cells. Unlike a meter it has no track, and rows of bars stay apart.
func bar(style theme.Style, share float64, width int) string {
	cells := int(math.Ceil(min(1, share) * float64(max(width, 0))))
	return theme.Fit(style.Paint(strings.Repeat("■", max(cells, 0))), width)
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
		b := chart.Bar{Name: id(s, o.Test), Note: c.number(o.Value), Style: c.style(i)}
		b.Value = min(c.scaled(o.Value), bars.X.To)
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
