package study

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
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
	// Detected says that luck explains neither this split nor any above it. The paper's rules split noise too.
	Detected bool

	runs []Run
}

// A tally adds up scores, less their node's mean.
type tally struct {
	level int32
	n     int
	sum   float64
}

func (t *tally) add(other tally) {
	t.n += other.n
	t.sum += other.sum
}

func (t tally) mean() float64 { return t.sum / float64(t.n) }

// explained is the deviance that goes away when these runs are given a mean of their own.
func (t tally) explained() float64 { return t.sum * t.sum / float64(max(t.n, 1)) }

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

// deviation returns the standard deviation of the node's scores.
func (n *Node) deviation() float64 { return math.Sqrt(n.Deviance / float64(n.Runs)) }

// growTree explains the scores of some runs by the factors. It reorders the runs.
func growTree(runs []Run, factors []*Factor) *Node {
	root := newNode("", runs)
	root.grow(factors, minGain*root.Deviance)
	return root
}

// A split divides a node's runs by the levels of a factor. gain is the deviance that it removes.
type split struct {
	factor      *Factor
	left, right []tally
	gain        float64
}

func (n *Node) grow(factors []*Factor, leastGain float64) {
	best := split{gain: leastGain}
	for _, f := range factors {
		s := n.bestSplit(f)
		if s.gain > best.gain {
			best = s
		}
	}
	if best.factor == nil {
		return
	}
	n.Factor = best.factor
	goesLeft := make([]bool, len(n.Factor.Levels))
	for _, t := range best.left {
		goesLeft[t.level] = true
	}
	onLeft := 0
	for i := range n.runs {
		if goesLeft[n.Factor.level[n.runs[i].Config]] {
			n.runs[i], n.runs[onLeft] = n.runs[onLeft], n.runs[i]
			onLeft++
		}
	}
	leftRule, rightRule := best.rules()
	n.Left = newNode(leftRule, n.runs[:onLeft])
	n.Right = newNode(rightRule, n.runs[onLeft:])
	n.Left.grow(factors, leastGain)
	n.Right.grow(factors, leastGain)
}

// bestSplit returns the split on one factor that gains most. Its gain is 0 if there is none.
func (n *Node) bestSplit(f *Factor) (best split) {
	tallies := n.tallies(f)
	if !f.Setting.Numeric { // the best subset is a prefix of the levels sorted by mean (Breiman et al.)
		slices.SortStableFunc(tallies, func(a, b tally) int { return cmp.Compare(a.mean(), b.mean()) })
	}
	var left tally
	for i, t := range tallies {
		left.add(t)
		right := tally{n: n.Runs - left.n, sum: -left.sum}
		gain := left.explained() + right.explained()
		if left.n >= minChild && right.n >= minChild && gain > best.gain {
			best = split{f, tallies[:i+1], tallies[i+1:], gain}
		}
	}
	return best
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
		tallies[level].level = level
		tallies[level].add(tally{n: 1, sum: settled(n.runs[i].Score) - n.Mean})
	}
	return slices.DeleteFunc(tallies, func(t tally) bool { return t.n == 0 })
}

// rules words the two sides of a split.
func (s split) rules() (left, right string) {
	f := s.factor
	name := f.Setting.Name
	if f.Setting.Numeric {
		middle := (f.highest[s.left[len(s.left)-1].level] + f.lowest[s.right[0].level]) / 2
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
	return list(s.left), list(s.right)
}

// testSplits marks the splits that are detected, from n down. The tree chose each split from all the factors and
// all their levels, so the test is of the whole factor, with Bonferroni's correction for the factors and the suites.
func (a *Analysis) testSplits(n *Node) {
	if n.Factor == nil {
		return
	}
	choices := float64(len(a.Factors) * len(a.Findings))
	n.Detected = n.Factor.p(n.Factor.blocks(a.withoutRepeats(n.runs)))*choices < Significance
	if n.Detected {
		a.testSplits(n.Left)
		a.testSplits(n.Right)
	}
}

// Best returns the node with the highest mean that detected splits lead to. It is n itself if there are none.
func (n *Node) Best() *Node {
	if !n.Detected {
		return n
	}
	left, right := n.Left.Best(), n.Right.Best()
	if left.Mean > right.Mean {
		return left
	}
	return right
}
