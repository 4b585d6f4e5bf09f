package chart

import (
	"strconv"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"frontload/engine/study"
	"frontload/model/format"
	"frontload/ui/theme"
)

// A treeLayout gives each leaf a column, and puts each other node midway above its children.
type treeLayout struct {
	Tree
	// spots holds each node's column as X and its depth as Y.
	spots           map[*study.Node]Point
	leaves, deepest float64
	words           text.Style
}

func (l *treeLayout) place(n *study.Node, depth float64) (column float64) {
	if n.Factor == nil {
		column = l.leaves + 0.5
		l.leaves++
		l.deepest = max(l.deepest, depth)
	} else {
		column = (l.place(n.Left, depth+1) + l.place(n.Right, depth+1)) / 2
	}
	l.spots[n] = Point{column, depth}
	return column
}

func (l *treeLayout) point(c draw.Canvas, n *study.Node) vg.Point {
	return at(c, l.spots[n].X/l.leaves, 1-l.spots[n].Y/l.deepest)
}

// paint draws what lies below a node.
func (l *treeLayout) paint(c draw.Canvas, n *study.Node, style theme.Style) {
	here := l.point(c, n)
	words := l.words
	if n.Factor == nil {
		words.Color = ink(style)
		c.FillText(words, here, l.Score(n.Mean)+"\n"+theme.Plural(n.Runs, "run"))
		return
	}
	fork := vg.Point{X: here.X, Y: here.Y - 10}
	c.StrokeLines(pen(style, 1.25), []vg.Point{here, fork})
	for _, child := range []*study.Node{n.Left, n.Right} {
		mark, style := l.look(n, child)
		label := strings.Join(theme.Wrap(mark+child.Rule, 16), "\n")
		top := l.point(c, child)
		top.Y += words.Height(label) + 6
		c.StrokeLines(pen(style, 1.25), []vg.Point{fork, {X: top.X, Y: fork.Y}, {X: top.X, Y: top.Y + 2}})
		words.Color = ink(style)
		c.FillText(words, top, label)
		l.paint(c, child, style)
	}
}

// sketch draws the tree from the top down, as the paper's Figure 10 does.
func (t Tree) sketch(s *sheet) {
	l := &treeLayout{Tree: t, spots: map[*study.Node]Point{}, deepest: 1, words: s.Legend.TextStyle}
	l.words.XAlign, l.words.YAlign = text.XCenter, text.YTop
	l.place(t.Root, 0)
	s.HideAxes()
	s.width = max(s.width, vg.Length(135*l.leaves))
	s.height = max(s.height, vg.Length(100+90*l.deepest))
	s.Add(painter(func(c draw.Canvas) { l.paint(draw.Crop(c, 0, 0, 30, 0), t.Root, theme.Plain) }))
}

// records gives a row to each node, numbered as R does: the children of k are 2k and 2k + 1.
func (t Tree) records(Slide) [][]string {
	rows := [][]string{{"node", "rule", "runs", "mean", "deviance", "split_detected"}}
	var add func(n *study.Node, k int)
	add = func(n *study.Node, k int) {
		rows = append(rows, []string{
			strconv.Itoa(k), format.TextCell(n.Rule), strconv.Itoa(n.Runs), number(n.Mean), number(n.Deviance),
			strconv.FormatBool(n.Detected),
		})
		if n.Factor != nil {
			add(n.Left, 2*k)
			add(n.Right, 2*k+1)
		}
	}
	add(t.Root, 1)
	return rows
}
