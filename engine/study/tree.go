package study

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"frontload/engine"
)

// The stopping rules are the defaults of R's tree package, which the paper used.
const (
	minChild = 5    // runs on either side of a split
	minGain  = 0.01 // of the root's deviance
)

// A Node is part of a regression tree, grown by binary recursive partitioning
// (Conrad et al., Equations 4 and 5).
type Node struct {
	// Rule says which of its parent's runs the node holds, such as "selection: TOU2 TOU3".
	// It is empty at the root.
	Rule string
	Runs int
	// Mean is the runs' mean score, and Deviance the sum of their squared differences from it.
	Mean, Deviance float64
	// Factor is the one that the node splits on. It and the children are nil in a leaf.
	Factor *Factor
	// Left holds the lower numbers or, for named levels, the lower scores.
	Left, Right *Node

	runs []Run
}

// A tally adds up scores, less their node's mean.
type tally struct {
	level int32
	n     int
	sum   float64
}

// explained is the deviance that goes away when these runs are given a mean of their own.
func (t tally) explained() float64 { return t.sum * t.sum / float64(t.n) }

func newNode(rule string, runs []Run) *Node {
	n := &Node{Rule: rule, Runs: len(runs), runs: runs}
	// Counting from the first score keeps the deviance of equal scores at exactly zero.
	first := settled(runs[0].Score)
	for i := range runs {
		n.Mean += settled(runs[i].Score) - first
	}
	n.Mean = first + n.Mean/float64(len(runs))
	for i := range runs {
		d := settled(runs[i].Score) - n.Mean
		n.Deviance += d * d
	}
	return n
}

// growTree explains the scores of some runs by the factors. It reorders the runs.
func growTree(runs []Run, factors []*Factor) *Node {
	root := newNode("", runs)
	root.grow(factors, minGain*root.Deviance)
	return root
}

func (n *Node) grow(factors []*Factor, least float64) {
	var levels []tally
	best, cut := least, 0
	for _, f := range factors {
		tallies := n.tallies(f)
		if !f.Setting.Numeric { // the best subset is a prefix of the levels sorted by mean (Breiman et al.)
			slices.SortStableFunc(tallies, func(a, b tally) int { return cmp.Compare(a.sum/float64(a.n), b.sum/float64(b.n)) })
		}
		left := tally{}
		for i, t := range tallies {
			left.n, left.sum = left.n+t.n, left.sum+t.sum
			right := tally{n: n.Runs - left.n, sum: -left.sum}
			if left.n < minChild || right.n < minChild {
				continue
			}
			if gain := left.explained() + right.explained(); gain > best {
				best, n.Factor, levels, cut = gain, f, tallies, i+1
			}
		}
	}
	if n.Factor == nil {
		return
	}
	goesLeft := make([]bool, len(n.Factor.Levels))
	for _, t := range levels[:cut] {
		goesLeft[t.level] = true
	}
	k := 0
	for i := range n.runs {
		if goesLeft[n.Factor.level[n.runs[i].Config]] {
			n.runs[i], n.runs[k] = n.runs[k], n.runs[i]
			k++
		}
	}
	left, right := n.Factor.rules(levels[:cut], levels[cut:])
	n.Left, n.Right = newNode(left, n.runs[:k]), newNode(right, n.runs[k:])
	n.Left.grow(factors, least)
	n.Right.grow(factors, least)
}

// tallies returns one for each level that the node's runs have, in the factor's order.
// It returns none if some run's algorithm does not take the setting.
func (n *Node) tallies(f *Factor) []tally {
	tallies := make([]tally, len(f.Levels))
	for i := range n.runs {
		level := f.level[n.runs[i].Config]
		if level < 0 {
			return nil
		}
		t := &tallies[level]
		t.level, t.n, t.sum = level, t.n+1, t.sum+settled(n.runs[i].Score)-n.Mean
	}
	return slices.DeleteFunc(tallies, func(t tally) bool { return t.n == 0 })
}

// rules words the two sides of a split.
func (f *Factor) rules(left, right []tally) (string, string) {
	name := f.Setting.Name
	if f.Setting.Numeric {
		middle := (engine.Number(f.Levels[left[len(left)-1].level]) + engine.Number(f.Levels[right[0].level])) / 2
		threshold := strconv.FormatFloat(middle, 'g', 12, 64)
		return name + " < " + threshold, name + " > " + threshold
	}
	list := func(side []tally) string {
		slices.SortFunc(side, func(a, b tally) int { return cmp.Compare(a.level, b.level) })
		var names []string
		for _, t := range side {
			names = append(names, f.Levels[t.level])
		}
		return name + ": " + strings.Join(names, " ")
	}
	return list(left), list(right)
}

// Best returns the leaf with the highest mean.
func (n *Node) Best() *Node {
	if n.Factor == nil {
		return n
	}
	left, right := n.Left.Best(), n.Right.Best()
	if left.Mean > right.Mean {
		return left
	}
	return right
}
