package chart

import (
	"frontload/engine/study"
	"frontload/ui/theme"
)

// A Tree draws a regression tree of scores.
type Tree struct {
	Root *study.Node
	// Score writes a mean.
	Score func(float64) string
}

// A branch is a node with its line of the drawing.
type branch struct {
	*study.Node
	label string
	style theme.Style
}

// starred returns the best node that detected splits lead to, or nil if there is no such split.
func (t Tree) starred() *study.Node {
	if !t.Root.Detected {
		return nil
	}
	return t.Root.Best()
}

// look returns how a child's rule is marked and painted. A split that may be luck is dim, with a question mark.
func (t Tree) look(parent, child *study.Node) (mark string, style theme.Style) {
	switch {
	case !parent.Detected:
		return "? ", theme.Faint
	case child.Best() == t.starred():
		return "", theme.Best
	}
	return "", theme.Plain
}

// Render draws a line for each node, with its mean and its runs, and a star at the best if luck does not explain it.
// Where height is short, the splits that explain least are folded away.
func (t Tree) Render(width, height int) []string {
	runsWidth := theme.Width(theme.Count(t.Root.Runs))
	figuresWidth := theme.Width(t.Score(t.Root.Mean)) + runsWidth + 5
	branches := []branch{{Node: t.Root, label: "all runs"}}
	branches = t.appendChildren(branches, t.Root, "", t.open((height-1)/2), width-figuresWidth)

	labelWidth := 0
	low, high := t.Root.Mean, t.Root.Mean
	for _, b := range branches {
		labelWidth = min(max(labelWidth, theme.Width(b.label)), width-figuresWidth)
		low = min(low, b.Mean)
		high = max(high, b.Mean)
	}
	barWidth := min(width-labelWidth-figuresWidth-2, 24)
	var lines []string
	for _, b := range branches {
		star := "   "
		if b.Node == t.starred() {
			star = " ★ "
		}
		line := theme.Fit(b.label, labelWidth) + b.style.Paint(star+t.Score(b.Mean))
		line += "  " + theme.Faint.Paint(theme.Right(theme.Count(b.Runs), runsWidth))
		if barWidth >= 6 && b.Node != t.Root && t.Root.Detected {
			line += "  " + Meter(b.style, (b.Mean-low)/(high-low), barWidth)
		}
		lines = append(lines, theme.Fit(line, width))
	}
	return lines[:min(len(lines), max(0, height))]
}

// appendChildren adds the branches below n, whose labels have room cells.
func (t Tree) appendChildren(list []branch, n *study.Node, indent string, open map[*study.Node]bool, room int) []branch {
	if !open[n] {
		return list
	}
	const others = ": the others"
	children := []*study.Node{n.Left, n.Right}
	for i, child := range children {
		rule := child.Rule
		tooLong := theme.Width(indent+child.Rule)+7 > room
		if tooLong && len(child.Rule) > len(children[1-i].Rule+others) {
			rule = n.Factor.Setting.Name + others
		}
		mark, style := t.look(n, child)
		if child.Factor != nil && !open[child] {
			rule += " …"
		}
		label := theme.Faint.Paint(indent+[]string{"├─ ", "└─ "}[i]) + style.Paint(mark+rule)
		list = append(list, branch{child, label, style})
		list = t.appendChildren(list, child, indent+[]string{"│  ", "   "}[i], open, room)
	}
	return list
}

// open chooses some splits to show: those on the way to the star, then those that explain most.
func (t Tree) open(splits int) map[*study.Node]bool {
	worth := func(n *study.Node) float64 {
		if n.Detected && n.Best() == t.starred() {
			return 2 * t.Root.Deviance
		}
		return n.Deviance - n.Left.Deviance - n.Right.Deviance
	}
	open := map[*study.Node]bool{}
	for shown := []*study.Node{t.Root}; len(open) < splits; {
		var next *study.Node
		for _, n := range shown {
			if n.Factor != nil && !open[n] && (next == nil || worth(n) > worth(next)) {
				next = n
			}
		}
		if next == nil {
			break
		}
		open[next] = true
		shown = append(shown, next.Left, next.Right)
	}
	return open
}
