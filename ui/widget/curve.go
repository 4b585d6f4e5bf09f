package widget

import (
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A Curve shows how much an order has covered, or how much risk it has cleared, as time goes by. It is Figure 2 of
// Conrad et al.: the score is the share of the chart that lies under the curve. Its cursor is the budget.
type Curve struct {
	// flipped says that the person has chosen the other time scale.
	flipped bool
}

// logarithmic is the default for all but a small suite, whose good orders would otherwise all look like a Γ.
func (c *Curve) logarithmic(s view.State) bool { return len(s.Suite.Tests) > 30 != c.flipped }

// Keys returns the keys for the budget and the scale.
func (c *Curve) Keys(s view.State) []view.Binding {
	return append(BudgetKeys(s), view.Binding{Keys: "Z", Help: "time on a log scale, or a linear one",
		Do: func(int) view.Command {
			c.flipped = !c.flipped
			return nil
		}})
}

// Slide returns the curve of an order, beside the original's.
func (c *Curve) Slide(s view.State, order *view.Known) chart.Slide {
	slide := chart.Slide{Title: "Coverage", X: "time", Y: "covered"}
	if s.Plan.Metric() == plan.Risk {
		slide.Title, slide.Y = "Risk cleared", "cleared"
	}
	x, ended := chart.Axis{To: s.Original.Seconds(), Label: chart.SecondsLabel}, (*live.Listing).Within
	if s.Timed {
		slide.Title += " over time"
	} else {
		slide.Title += " by test"
		slide.X = "tests"
		x = chart.Axis{To: float64(len(order.Order)), Label: chart.CountLabel}
		ended = func(l *live.Listing, tests float64) int { return min(int(tests+1e-9), len(l.Order)) }
	}
	if c.logarithmic(s) {
		x.Log, x.From = true, x.To/min(20*float64(len(order.Order)), 1e6)
		slide.X += ", log scale"
	}
	curve := func(name string, style theme.Style, l *live.Listing) chart.Series {
		return chart.Series{Name: name, Style: style, Func: func(x float64) float64 { return l.Share(ended(l, x)) }}
	}
	plot := chart.Plot{
		X: x, Y: chart.Axis{To: 1, Label: chart.PercentLabel},
		Series: []chart.Series{curve("original", theme.Plain, s.Original), curve("this order", theme.Best, order.Listing)},
	}
	plot.Series[1].Shaded = true
	if order.Cut != nil && s.Timed {
		plot.Rules = []chart.Mark{{Style: theme.Greedy, At: s.Plan.Duration(order.Kept)}}
		if s.Plan.Limit.Budget != nil {
			plot.Rules[0].At = *s.Plan.Limit.Budget
		}
	}
	slide.Figure = plot
	return slide
}

// Pane returns the curve of an order as a pane. A click sets the budget.
func (c *Curve) Pane(s view.State, r view.Rect, order *view.Known) view.Pane {
	slide := c.Slide(s, order)
	plot := slide.Figure.(chart.Plot)
	plot.Series[0].Name, plot.Series[1].Name = "", "" // the caption names them, in less room
	caption := []string{theme.Best.Paint("⣿ "+s.Metric()+" "+theme.Score(order.Loss)) + "  ─ original"}
	if len(plot.Rules) > 0 {
		at := plot.Rules[0].At
		caption = []string{
			theme.Greedy.Paint("In "+theme.Seconds(at)) + ": " + theme.Best.Paint(theme.Percent(order.Reach)) +
				" by " + theme.Plural(len(order.Kept), "test"),
			theme.Faint.Paint("original order: " + theme.Percent(s.Original.Share(s.Original.Within(at)))),
		}
	}
	about := "The sooner the curve rises, the better the order."
	if s.CountsTime() {
		about = s.Metric() + " is the shaded share of the chart" + view.If(plot.X.Log, " on a linear scale (Z)") + ". " + about
	}
	return view.Pane{
		Name: "curve", Rect: r, Title: slide.Title, Note: view.If(plot.X.Log, "log"), About: about,
		Draw: func(a view.Area) []string {
			height := a.H - len(caption)
			a.OnClick(func(x, _ int, _ tea.MouseButton) view.Command {
				if !s.Timed {
					return nil
				}
				return budget(engine.Number(strconv.FormatFloat(plot.XAt(x, a.W, height), 'e', 1, 64))) // two digits
			})
			return append(plot.Render(a.W, height), caption...)
		},
	}
}
