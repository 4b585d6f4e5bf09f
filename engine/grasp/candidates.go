package grasp

import (
	"math"
	"math/bits"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// candidates is the set C of Figure 3, as a tournament tree,
// so that no pick has to look at every test.
type candidates struct {
	// Node i spans the values of nodes 2i and 2i+1. Test t is node leaves+t.
	nodes  []span
	leaves int32
	list   model.Order
}

// A span is the lowest and the highest value of some tests.
type span struct{ low, high float64 }

var absent = span{math.Inf(1), -1}

func newCandidates(tests int) *candidates {
	leaves := 1 << bits.Len(uint(tests-1))
	return &candidates{nodes: slices.Repeat([]span{absent}, 2*leaves), leaves: int32(leaves)}
}

func (c *candidates) has(test int32) bool { return c.nodes[c.leaves+test].high >= 0 }

func (c *candidates) remove(test int32) { c.set(test, absent) }

func (c *candidates) set(test int32, s span) {
	for i := c.leaves + test; i > 0 && c.nodes[i] != s; i /= 2 {
		c.nodes[i] = s
		sibling := c.nodes[i^1]
		s = span{min(s.low, sibling.low), max(s.high, sibling.high)}
	}
}

// extremes returns the lowest and highest values, and a test that has the highest.
func (c *candidates) extremes() (low, high float64, best int32) {
	root, i := c.nodes[1], int32(1)
	for i < c.leaves {
		i *= 2
		if c.nodes[i].high != root.high {
			i++
		}
	}
	return root.low, root.high, i - c.leaves
}

// draw returns any of the tests whose value reaches threshold, with equal chance. Where they
// are many, a few guesses find one. Where they are few, listing them is quick.
func (c *candidates) draw(threshold float64, rand *engine.Rand) int32 {
	for range 1 << (bits.Len32(uint32(c.leaves)) / 2) {
		test := int32(rand.IntN(int(c.leaves)))
		if c.nodes[c.leaves+test].high >= threshold {
			return test
		}
	}
	c.list = c.list[:0]
	c.gather(1, threshold)
	return c.list[rand.IntN(len(c.list))]
}

func (c *candidates) gather(node int32, threshold float64) {
	switch {
	case c.nodes[node].high < threshold:
	case node >= c.leaves:
		c.list = append(c.list, node-c.leaves)
	default:
		c.gather(2*node, threshold)
		c.gather(2*node+1, threshold)
	}
}
