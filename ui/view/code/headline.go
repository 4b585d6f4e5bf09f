package code

import (
	"fmt"
	"strings"

	"frontload/engine/plan"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// headline says in two lines when the selection is reached, and what the last weight or the limit has done.
func (v *View) headline(s view.State, width int) []string {
	second := theme.Faint.Paint("Press + on code that matters more, or - on code that matters less, and the order follows.")
	if theme.Width(second) >= width {
		second = theme.Faint.Paint("Press + on code that matters more, and the order follows.")
	}
	overview := v.overview()
	switch {
	case overview.before != nil:
		second = overview.describeWeight(width - 1)
	case overview.lost != nil:
		second = overview.describeLimit(width - 1)
	case s.Plan.Metric() == "apfd":
		second = theme.Faint.Paint("APFD counts faults and not code, so weights do not change this order.")
	}
	first := ""
	d := v.detail()
	if d != nil {
		first = d.describe(width - 1)
	}
	return []string{" " + first, " " + second}
}

// describe says how large the place is, and when it is reached.
func (d *detail) describe(width int) string {
	s, totals := d.overview, d.totals
	name := theme.Bold.Paint(spellPlace(d.place, width/2))
	if totals.count == 0 {
		return name + "  " + theme.Faint.Paint("no test covers this")
	}
	when := "reached after " + s.style(totals.mean()).Paint(s.say(totals.mean()))
	var all string
	if totals.latest > totals.mean()*1.001 {
		when += " on average"
		all = "all by " + s.style(totals.latest).Paint(s.say(totals.latest))
	}
	return theme.Fitting(width, name+"  "+when,
		view.If(totals.lost > 0, lostStyle.Paint(theme.Count(totals.lost)+" lost")),
		all,
		theme.Plural(totals.count, s.suite.Noun()),
		view.If(totals.changed > 0, changedStyle.Paint(theme.Count(totals.changed)+" changed")),
		theme.Plural(len(d.tests), "test"))
}

// describeWeight gives the gain and the cost of the last change of weight: "billing 8× sooner; the rest 4% later".
func (s *overview) describeWeight(width int) string {
	paint := func(change string) string {
		switch {
		case strings.HasSuffix(change, "sooner"):
			return theme.Green.With(theme.Bold).Paint(change)
		case strings.HasSuffix(change, "later"):
			return theme.Red.Paint(change)
		}
		return change
	}
	now, _ := s.known.Plan.Pins.Weights.Of(s.place)
	then, _ := s.before.known.Plan.Pins.Weights.Of(s.place)
	lead := theme.Pin.Paint(fmt.Sprintf("Weight %s → %s:", spellWeight(then), spellWeight(now))) + " "
	rest := " " + paint(s.gain) + view.If(s.price != "", "; the rest "+paint(s.price))
	if s.gain == unchanged && s.price == unchanged {
		rest = " is reached no sooner or later"
	}
	text := lead + spellPlace(s.place, max(12, width-theme.Width(lead+rest))) + rest
	var changesLead string
	if s.known.Plan.Metric() == plan.Risk && s.totals[root].changed > 0 {
		changesLead = theme.Faint.Paint("changes still go first")
	}
	var lost string
	if s.lost != nil {
		lost = lostStyle.Paint(theme.Plural(s.totals[root].lost, s.suite.Noun()) + " lost")
	}
	return theme.Fitting(width, text, lost, changesLead, theme.Faint.Paint("u undoes"))
}

// describeLimit says what the budget or the confidence keeps and loses.
func (s *overview) describeLimit(width int) string {
	all, kept := s.totals[root], s.known.Kept
	text := fmt.Sprintf("The cut keeps %s of %s", theme.Count(len(kept)), theme.Plural(len(s.known.Order), "test"))
	if s.timed {
		text += ", in " + theme.Seconds(s.known.Plan.Duration(kept))
	}
	loss := "no code is lost"
	if all.lost > 0 {
		share := theme.Percent(float64(all.lost) / float64(all.count))
		loss = lostStyle.Paint(fmt.Sprintf("%s lost (%s)", theme.Plural(all.lost, s.suite.Noun()), share))
	}
	return theme.Fitting(width, text, loss)
}
