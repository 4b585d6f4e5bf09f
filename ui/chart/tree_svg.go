package chart

import (
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"frontload/engine/study"
	"frontload/ui/theme"
)

// sketch draws the tree from the top down, as the paper's Figure 10 does.
func (t Tree) sketch(s *sheet) {
	type spot struct{ column, depth float64 }
	spots, leaves, deepest := map[*study.Node]spot{}, 0.0, 1.0
	var place func(n *study.Node, depth float64) float64
	place = func(n *study.Node, depth float64) float64 {
		column := leaves + 0.5
		if n.Factor == nil {
			leaves, deepest = leaves+1, max(deepest, depth)
		} else {
			column = (place(n.Left, depth+1) + place(n.Right, depth+1)) / 2
		}
		spots[n] = spot{column, depth}
		return column
	}
	place(t.Root, 0)
	s.HideAxes()
	s.width, s.height = max(s.width, vg.Length(110*leaves)), max(s.height, vg.Length(100+90*deepest))
	best, words := t.Root.Best(), s.Legend.TextStyle
	words.XAlign, words.YAlign = text.XCenter, text.YTop
	var paint func(c draw.Canvas, n *study.Node, from vg.Point)
	paint = func(c draw.Canvas, n *study.Node, from vg.Point) {
		here, style, label := at(c, spots[n].column/leaves, 1-spots[n].depth/deepest), theme.Plain, theme.Wrap(n.Rule, 16)
		if n.Best() == best {
			style = theme.Best
		}
		if words.Color = ink(style); n != t.Root {
			top := here.Y + words.Height(strings.Join(label, "\n")) + 6
			c.StrokeLines(pen(style, 1.25), []vg.Point{from, {X: here.X, Y: from.Y}, {X: here.X, Y: top + 2}})
			c.FillText(words, vg.Point{X: here.X, Y: top}, strings.Join(label, "\n"))
		}
		if n.Factor == nil {
			c.FillText(words, here, t.Score(n.Mean)+"\n"+theme.Plural(n.Runs, "run"))
			return
		}
		fork := vg.Point{X: here.X, Y: here.Y - 10}
		c.StrokeLines(pen(style, 1.25), []vg.Point{here, fork})
		paint(c, n.Left, fork)
		paint(c, n.Right, fork)
	}
	s.Add(painter(func(c draw.Canvas) { paint(draw.Crop(c, 0, 0, 30, 0), t.Root, vg.Point{}) }))
}
