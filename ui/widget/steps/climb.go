package steps

import (
	"fmt"
	"slices"
	"sort"

	"frontload/engine/live"
	"frontload/engine/local"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// A climbPanel shows the neighbours that one step scored.
type climbPanel struct {
	inspection *local.ClimbInspection
	// listed indexes the neighbours: all of them in turn if they are few, and otherwise the best.
	listed []int
	list   widget.List
}

const (
	fewNeighbours = 30
	mostListed    = 200
)

func (c *climbPanel) show(i *local.ClimbInspection) {
	if i == c.inspection {
		return
	}
	c.inspection, c.listed = i, nil
	for k, n := range i.Neighbours {
		at := len(c.listed)
		if len(i.Neighbours) > fewNeighbours {
			at = sort.Search(at, func(j int) bool { return i.Neighbours[c.listed[j]].Loss > n.Loss })
		}
		if at < mostListed {
			c.listed = slices.Insert(c.listed[:min(len(c.listed), mostListed-1)], at, k)
		}
	}
}

func (c *climbPanel) panes(s view.State, r view.Rect) []view.Pane {
	left, right := r.SplitX(r.W * 3 / 5)
	landscape, scores := right.SplitY(right.H * 11 / 20)
	return []view.Pane{
		c.neighboursPane(s, left),
		plotPane("landscape", landscape, c.landscapeSlide(s),
			"The climb ends when no neighbour is above the line."),
		plotPane("scores", scores, climbSlide(s), "A climb never goes down, so it stops on the first hilltop."),
	}
}

func (c *climbPanel) neighboursPane(s view.State, r view.Rect) view.Pane {
	i := c.inspection
	if len(i.Neighbours) == 0 {
		return textPane("neighbours", r, "Neighbours", pressN)
	}
	return view.Pane{
		Name: "neighbours", Rect: r, Keys: c.list.Keys(),
		Title:  "Neighbours: swap " + name(s, i.Anchor, max(8, r.W-40)) + " with…",
		Note:   view.If(len(i.Neighbours) > fewNeighbours, "best first"),
		About:  fmt.Sprintf("A neighbour is the order with position %d swapped for another.", i.AnchorPosition+1),
		Resize: func(_, height int) { c.list.Resize(len(c.listed), height-2) },
		Draw:   func(a view.Area) []string { return c.drawNeighbours(s, a) },
	}
}

func (c *climbPanel) drawNeighbours(s view.State, a view.Area) []string {
	const verdict = " ◂ taken"
	i := c.inspection
	scoreWidth := len(theme.Score(i.Loss)) + 1
	room := a.W - scoreWidth - 9 - theme.Width(verdict)
	withOrder := orderWidth(s) <= room
	heading, now := "test", "the order before"
	if withOrder {
		room = orderWidth(s)
		heading, now = "order", orderLine(s, i.Before, theme.Cyan, i.Anchor)
	}
	row := func(k int) string {
		n := i.Neighbours[c.listed[k]]
		text := name(s, n.Test, room)
		if withOrder {
			order := slices.Clone(i.Before)
			order[i.AnchorPosition], order[n.Position] = n.Test, i.Anchor
			text = orderLine(s, order, theme.Cyan, i.Anchor, n.Test)
		}
		rise := n.Loss - i.Loss
		text = theme.Fit(text, room) + theme.Right(theme.Score(n.Loss), scoreWidth)
		text += changeStyle(rise).Paint(theme.Right(change(rise), 9))
		if c.listed[k] == i.Taken {
			text += theme.Best.With(theme.Bold).Paint(verdict)
		}
		return text
	}
	lines := []string{
		theme.Faint.Paint(theme.Fit(heading, room) + theme.Right(s.Metric(), scoreWidth) + theme.Right("change", 9)),
		theme.Fit(now, room) + theme.Bold.Paint(theme.Right(theme.Score(i.Loss), scoreWidth)),
	}
	return append(lines, c.list.Draw(a.Part(0, 2, a.W, a.H-2), row, nil)...)
}

func (c *climbPanel) landscapeSlide(s view.State) chart.Slide {
	const mostPoints = 1000
	i := c.inspection
	var others, better, taken []chart.Point
	for k, n := range i.Neighbours {
		point := chart.Point{X: float64(n.Position + 1), Y: n.Loss}
		switch {
		case k == i.Taken:
			taken = append(taken, point)
		case k%(1+len(i.Neighbours)/mostPoints) != 0:
		case n.Better:
			better = append(better, point)
		default:
			others = append(others, point)
		}
	}
	before := i.Loss
	if i.Before == nil {
		before = s.Snap.Best.Loss
	}
	plot := chart.Plot{
		X:      chart.Axis{From: 1, To: float64(max(2, len(s.Suite.Tests))), Label: chart.CountLabel},
		Y:      scoreAxis(extent(others, better, taken, []chart.Point{{Y: before}})),
		Levels: []chart.Mark{{Name: "before", Style: theme.Faint, At: before}},
		Series: []chart.Series{
			{Style: theme.Red, Points: others, Sign: '•'},
			{Style: theme.Green, Points: better, Sign: '•'},
			{Style: theme.Best.With(theme.Bold), Points: taken, Sign: '★'},
		},
	}
	return chart.Slide{Figure: plot, Title: "Neighbours by position", X: "position swapped", Y: s.Metric()}
}

func climbSlide(s view.State) chart.Slide {
	best := track(s, func(p live.Point) float64 { return p.Best })
	plot := byGeneration(s)
	plot.Series = []chart.Series{{Name: "climb", Style: theme.Best, Points: best}}
	low, high := extent(best)
	if known, ok := s.BestLoss(); ok {
		plot.Levels = []chart.Mark{{Name: "known", Style: theme.Pin, At: known}}
		low = min(low, known)
	}
	plot.Y = scoreAxis(low, high)
	return chart.Slide{Figure: plot, Title: s.Metric() + " by step", X: "step", Y: s.Metric()}
}

func (c *climbPanel) slides(s view.State) map[string]chart.Slide {
	return map[string]chart.Slide{"neighbours": c.landscapeSlide(s), "scores": climbSlide(s)}
}
