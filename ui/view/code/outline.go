package code

import (
	"slices"
	"strings"

	"frontload/model"
	"frontload/ui/widget"
)

// An outline is the part of a tree that is unfolded, and the cursor in it.
type outline struct {
	widget.List
	tree *tree
	// open holds the paths of the unfolded folders, so that it outlasts a tree.
	open map[string]bool
	// rows lists the nodes in sight.
	rows   []int32
	height int

	// query, if set, leaves only the paths that hold it.
	query string
	// test, unless it is noTest, leaves only what that test covers. covered and coveredIn
	// then say which requirements those are, and how many are in each node.
	test      int32
	covered   map[int32]bool
	coveredIn map[int32]int
}

func newOutline() outline { return outline{open: map[string]bool{}, test: noTest} }

func (o *outline) selected() int32 { return o.rows[min(o.Cursor, len(o.rows)-1)] }

// follow turns to an overview's tree, if that is a new one. The first is unfolded to show its changes and weights.
func (o *outline) follow(s *overview, weights model.Weights) {
	if o.tree == s.tree {
		return
	}
	selected := "."
	if o.tree == nil {
		o.unfoldAtFirst(s, weights)
	} else {
		selected = o.tree.nodes[o.selected()].path
		if o.tree.suite != s.suite {
			o.test = noTest
		}
	}
	o.tree = s.tree
	o.countCoverage()
	o.list(s.byPath[selected])
	if selected == "." {
		o.list(o.mostTested())
	}
}

func (o *outline) unfoldAtFirst(s *overview, weights model.Weights) {
	// Whole levels are unfolded while they fit on a screen, and one more if that would leave it half empty.
	const halfScreen, screen, tooMany = 16, 40, 300
	var atDepth []int
	for _, n := range s.nodes {
		if n.depth == len(atDepth) {
			atDepth = append(atDepth, 0)
		}
		atDepth[n.depth]++
	}
	depth, rows := 0, 1
	for depth+1 < len(atDepth) {
		more := rows + atDepth[depth+1]
		if depth > 0 && more > screen && (rows >= halfScreen || more > tooMany) {
			break
		}
		depth, rows = depth+1, more
	}
	for i, n := range s.nodes {
		o.open[n.path] = n.folder && (n.depth < depth || s.totals[i].changed > 0)
	}
	for place := range weights {
		s.upward(s.nodes[s.byPath[place.Path]].parent, func(n int32) { o.open[s.nodes[n].path] = true })
	}
}

// filtered reports whether a query or a test narrows the outline. All that is left is then unfolded.
func (o *outline) filtered() bool { return o.query != "" || o.test != noTest }

func (o *outline) isOpen(n int32) bool { return o.filtered() || o.open[o.tree.nodes[n].path] }

// list finds the rows again, and puts the cursor on a node or on the nearest folder above it that is in sight.
func (o *outline) list(selected int32) {
	nodes := o.tree.nodes
	passes := o.filter()
	o.rows = o.rows[:0]
	for n := int32(root); int(n) < len(nodes); {
		shown := n == root || passes == nil || passes[n]
		if shown {
			o.rows = append(o.rows, n)
		}
		if shown && o.isOpen(n) {
			n++
		} else {
			n = nodes[n].end
		}
	}
	row, found := slices.BinarySearch(o.rows, selected)
	for !found {
		selected = nodes[selected].parent
		row, found = slices.BinarySearch(o.rows, selected)
	}
	o.Resize(len(o.rows), o.height)
	o.GoTo(row)
}

// filter says, by node, whether it passes the query and the test or holds one that does. It is nil with neither.
func (o *outline) filter() []bool {
	if !o.filtered() {
		return nil
	}
	query := strings.ToLower(o.query)
	passes := make([]bool, len(o.tree.nodes))
	for i, n := range slices.Backward(o.tree.nodes) {
		if !n.folder {
			passes[i] = (o.test == noTest || o.coveredIn[int32(i)] > 0) && strings.Contains(strings.ToLower(n.path), query)
		}
		if passes[i] && n.parent != noNode {
			passes[n.parent] = true
		}
	}
	return passes
}

// reveal unfolds the folders above a node, and selects it. If it has to scroll, it puts the node in the middle.
func (o *outline) reveal(n int32) {
	top := o.Top
	o.tree.upward(o.tree.nodes[n].parent, func(folder int32) { o.open[o.tree.nodes[folder].path] = true })
	o.list(n)
	if o.selected() != n {
		o.clearFilters()
		o.list(n)
	}
	if o.Top != top {
		o.Top = max(0, o.Cursor-o.height/2)
	}
}

func (o *outline) setOpen(n int32, open bool) {
	o.open[o.tree.nodes[n].path] = open
	o.list(n)
}

// find narrows the outline to the paths that hold a text, and selects the first.
func (o *outline) find(query string) {
	o.query = query
	o.list(o.selected())
	first := slices.IndexFunc(o.rows, func(n int32) bool {
		return strings.Contains(strings.ToLower(o.tree.nodes[n].path), strings.ToLower(query))
	})
	if query != "" && first >= 0 {
		o.GoTo(first)
	}
}

// showCoverage narrows the outline to what a test covers.
func (o *outline) showCoverage(test int32) {
	o.test = test
	o.query = ""
	if o.tree == nil {
		return
	}
	o.countCoverage()
	o.list(o.mostTested())
}

// mostTested returns the file that the chosen test is most likely about: the one in which it covers
// the most, when each requirement is shared out among its tests.
func (o *outline) mostTested() (best int32) {
	if o.test == noTest {
		return root
	}
	shares := map[int32]float64{}
	for _, r := range o.tree.suite.Tests[o.test].Covers {
		file := o.tree.fileOf[r]
		shares[file] += 1 / float64(o.tree.coverers[r])
		if shares[file] > shares[best] {
			best = file
		}
	}
	return best
}

func (o *outline) countCoverage() {
	o.covered, o.coveredIn = nil, nil
	if o.test == noTest || int(o.test) >= len(o.tree.suite.Tests) {
		o.test = noTest
		return
	}
	o.covered, o.coveredIn = map[int32]bool{}, map[int32]int{}
	for _, r := range o.tree.suite.Tests[o.test].Covers {
		o.covered[r] = true
		o.tree.upward(o.tree.fileOf[r], func(n int32) { o.coveredIn[n]++ })
	}
}

func (o *outline) clearFilters() {
	o.query = ""
	o.test = noTest
	o.countCoverage()
}
