package ui

import (
	"math"
	"sort"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/live"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// The coverage curve is Figure 2 of Conrad et al.: CE is the share of the chart that lies under it.
// Its cursor is the app's budget, which is zero when there is none.
type coverageCurve struct {
	app *app
	log bool
}

func (c *coverageCurve) keys() []binding {
	untimed := func() string {
		if !c.app.timed {
			return "the suite has no times"
		}
		return ""
	}
	return []binding{
		{keys: "[ ]", label: "[/]", hint: "budget", help: "move the cursor on the coverage curve", unless: untimed, do: func(key int) { c.slide(sign(key)) }},
		{keys: "B", help: "type a time for it, such as 30s", unless: untimed, do: func(int) {
			c.app.ask("Budget, such as 30s", "", func(text string) {
				if d, err := engine.ParseDuration(text); err != nil {
					c.app.warn(err)
				} else {
					c.app.budget = d.Seconds()
				}
			})
		}},
		{keys: "Z", help: "time on a log scale", do: func(int) { c.log = !c.log }},
	}
}

func (c *coverageCurve) total() float64 { return c.app.original.Ends[len(c.app.original.Ends)-1] }

// slide moves the cursor to the next round time. Past either end it goes away.
func (c *coverageCurve) slide(step int) {
	var stops []float64
	for exponent := int(math.Floor(math.Log10(c.total()))) - 4; len(stops) == 0 || stops[len(stops)-1] < c.total(); exponent++ {
		for _, digit := range []float64{1, 2, 3, 5} {
			stops = append(stops, digit*math.Pow10(exponent))
		}
	}
	stops = stops[:sort.SearchFloat64s(stops, c.total())]
	at := c.app.budget
	if at == 0 {
		at = c.total() / 50
	}
	i := sort.SearchFloat64s(stops, at*(1+1e-9*float64(step))) + min(step, 0)
	if c.app.budget = 0; i >= 0 && i < len(stops) {
		c.app.budget = stops[i]
	}
}

func (c *coverageCurve) render(r rect, best *live.Listing) []string {
	a, in := c.app, r.inner()
	plot := chart.Plot{X: chart.Axis{To: c.total()}, Y: chart.Axis{To: 1, Label: percentLabel}}
	plot.X.Label = func(seconds, _ float64) string { return theme.Seconds(seconds) }
	tests := (*live.Listing).Within
	title := "Coverage over time"
	if !a.timed {
		title, plot.X = "Coverage by test", chart.Axis{To: float64(len(a.lower))}
		tests = func(l *live.Listing, x float64) int { return min(int(x+1e-9), len(l.Order)) }
	}
	if c.log {
		title, plot.X.Log, plot.X.From = title+", log", true, plot.X.To/1e4
	}
	curve := func(style theme.Style, l *live.Listing) chart.Series {
		return chart.Series{Style: style, Func: func(x float64) float64 { return l.Share(tests(l, x)) }}
	}
	plot.Series = []chart.Series{curve(theme.Faint, a.original), curve(theme.Best, best)}
	caption := []string{theme.Best.Paint("━ best") + "  " + theme.Faint.Paint("─ original")}
	if a.budget > 0 {
		plot.Rules = []chart.Mark{{Style: theme.Greedy, At: a.budget}}
		plot.Marks = plot.Rules
		n := best.Within(a.budget)
		caption = []string{
			theme.Greedy.Paint("In "+theme.Seconds(a.budget)) + ": " + theme.Best.Paint(theme.Percent(best.Share(n))) + " by " + theme.Plural(n, "test"),
			theme.Faint.Paint("original order: " + theme.Percent(a.original.Share(a.original.Within(a.budget)))),
		}
	}
	height := in.h - len(caption)
	a.mouse(region{rect: in, click: func(x, _ int, _ tea.MouseButton) {
		if a.timed {
			a.budget, _ = strconv.ParseFloat(strconv.FormatFloat(plot.XAt(x, in.w, height), 'e', 1, 64), 64) // two digits
		}
	}})
	return r.box(title, append(plot.Render(in.w, height), caption...))
}
