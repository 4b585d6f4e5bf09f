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

type branch struct {
	*study.Node
	label string
}

// Render draws a line for each node, with its mean and its runs, and a star at the best leaf.
// Where height is short, the splits that explain least are folded away.
func (t Tree) Render(width, height int) []string {
	best, open := t.Root.Best(), t.open((height-1)/2)
	branches, runs := []branch{{t.Root, "all runs"}}, theme.Width(theme.Count(t.Root.Runs))
	figures := theme.Width(t.Score(best.Mean)) + runs + 5
	var descend func(n *study.Node, indent string)
	descend = func(n *study.Node, indent string) {
		if !open[n] {
			return
		}
		children := []*study.Node{n.Left, n.Right}
		for i, child := range children {
			style, rule := theme.Plain, child.Rule
			if theme.Width(indent+rule)+5 > width-figures && len(rule) > len(children[1-i].Rule)+len("the others") {
				rule = n.Factor.Setting.Name + ": the others"
			}
			if child.Best() == best {
				style = theme.Best
			}
			if child.Factor != nil && !open[child] {
				rule += " …"
			}
			branches = append(branches, branch{child, theme.Faint.Paint(indent+[]string{"├─ ", "└─ "}[i]) + style.Paint(rule)})
			descend(child, indent+[]string{"│  ", "   "}[i])
		}
	}
	descend(t.Root, "")

	labels, low := 0, best.Mean
	for _, b := range branches {
		labels, low = max(labels, theme.Width(b.label)), min(low, b.Mean)
	}
	labels = min(labels, width-figures)
	var lines []string
	for _, b := range branches {
		star, style := " ", theme.Plain
		if b.Node == best {
			star, style = "★", theme.Best
		}
		line := theme.Fit(b.label, labels) + style.Paint(" "+star+" "+t.Score(b.Mean)) + "  " + theme.Faint.Paint(theme.Right(theme.Count(b.Runs), runs))
		if bar := min(width-labels-figures-2, 24); bar >= 6 && b.Factor == nil && low < best.Mean {
			line += "  " + Meter(style, (b.Mean-low)/(best.Mean-low), bar)
		}
		lines = append(lines, theme.Fit(line, width))
	}
	return lines[:min(len(lines), max(0, height))]
}

// open chooses some splits to show: those on the way to the best leaf, then those that explain most.
func (t Tree) open(splits int) map[*study.Node]bool {
	best, open := t.Root.Best(), map[*study.Node]bool{}
	worth := func(n *study.Node) float64 {
		if n.Best() == best {
			return 2 * t.Root.Deviance
		}
		return n.Deviance - n.Left.Deviance - n.Right.Deviance
	}
	for edge := []*study.Node{t.Root}; len(open) < splits; {
		var next *study.Node
		for _, n := range edge {
			if n.Factor != nil && !open[n] && (next == nil || worth(n) > worth(next)) {
				next = n
			}
		}
		if next == nil {
			break
		}
		open[next], edge = true, append(edge, next.Left, next.Right)
	}
	return open
}
