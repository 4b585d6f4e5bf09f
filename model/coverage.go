package model

// Coverage says which tests cover which requirements. Requirements that exactly the same
// tests cover are merged into one class, which makes real suites several times smaller.
type Coverage struct {
	// Sizes holds the number of requirements in each class.
	Sizes []int32
	// Classes holds, for each test, the classes that it covers.
	Classes [][]int32
	// Requirements is the number of requirements that some test covers.
	Requirements int

	classOf []int32 // by requirement: its class, or noClass
	bitsets *bitsets
}

// noClass is the class of a requirement that no test covers.
const noClass = -1

// Coverage merges the suite's requirements into classes.
func (s *Suite) Coverage() *Coverage {
	covers := make([][]int32, len(s.Tests))
	for t := range s.Tests {
		covers[t] = s.Tests[t].Covers
	}
	return NewCoverage(covers, len(s.Requirements))
}

// NewCoverage merges requirements into classes. covers holds each test's
// requirements, numbered below n, without repeats. Those in no test do not count.
func NewCoverage(covers [][]int32, n int) *Coverage {
	c := &Coverage{classOf: make([]int32, n)}
	group, size := partition(covers, n)
	// The first requirement of each group stands for it. Classes so keep the order of
	// the requirements, and neighbours in the code share a word of the bitsets.
	standsFor := make([]int32, n)
	classOfGroup := make([]int32, len(size))
	classOfGroup[uncoveredGroup] = noClass
	for r, g := range group {
		standsFor[r] = noClass
		if g != uncoveredGroup && size[g] > 0 {
			standsFor[r] = int32(len(c.Sizes))
			classOfGroup[g] = standsFor[r]
			c.Sizes = append(c.Sizes, size[g])
			c.Requirements += int(size[g])
			size[g] = 0
		}
		c.classOf[r] = classOfGroup[g]
	}
	c.Classes = renumber(covers, standsFor)
	c.bitsets = newBitsets(c.Classes, c.Sizes)
	return c
}

// renumber returns a copy of lists with each entry i replaced by to[i], or left out if that is noClass.
func renumber(lists [][]int32, to []int32) [][]int32 {
	result := make([][]int32, len(lists))
	var scratch []int32
	for t, list := range lists {
		scratch = append(scratch[:0], list...)
		kept := 0
		for _, i := range list {
			// This counts the entry unless its sign bit is set. A branch would be mispredicted too often.
			scratch[kept] = to[i]
			kept += int(uint32(^to[i]) >> 31)
		}
		result[t] = append([]int32(nil), scratch[:kept]...)
	}
	return result
}

// Covers returns lists from which NewCoverage makes the same coverage.
func (c *Coverage) Covers() [][]int32 {
	first := make([]int32, len(c.Sizes)+1)
	for class, size := range c.Sizes {
		first[class+1] = first[class] + size
	}
	covers := make([][]int32, len(c.Classes))
	for t, classes := range c.Classes {
		for _, class := range classes {
			for r := first[class]; r < first[class+1]; r++ {
				covers[t] = append(covers[t], r)
			}
		}
	}
	return covers
}

// Gains returns the number of requirements that each test of an order is the first to cover.
// It knows nothing of weights or risk: see Problem.Shares for those.
func (c *Coverage) Gains(order Order) []int32 {
	set := c.bitsets.newSet()
	gains := make([]int32, len(order))
	for i, left := 0, c.Requirements; i < len(order) && left > 0; i++ {
		gains[i] = int32(c.bitsets.add(set, order[i]))
		left -= int(gains[i])
	}
	return gains
}

// uncoveredGroup is the group in which every requirement starts.
const uncoveredGroup = 0

// partition groups requirements by the set of tests that cover them, and returns each requirement's
// group and each group's size. This is partition refinement: each test splits every group that it touches.
func partition(covers [][]int32, n int) (group, size []int32) {
	// A split says which test last split a group, and into which group its requirements went.
	type split struct{ by, into int32 }
	group = make([]int32, n)
	size = []int32{uncoveredGroup: int32(n) + 1} // one too many, so that this group is never reused
	splits := []split{{by: -1}}
	var empty []int32 // groups that may be reused
	for t, requirements := range covers {
		for _, r := range requirements {
			g := group[r]
			if splits[g].by != int32(t) {
				if len(empty) == 0 {
					empty = append(empty, int32(len(size)))
					size = append(size, 0)
					splits = append(splits, split{by: -1})
				}
				splits[g] = split{int32(t), empty[len(empty)-1]}
				empty = empty[:len(empty)-1]
			}
			group[r] = splits[g].into
			size[group[r]]++
			size[g]--
			if size[g] == 0 {
				empty = append(empty, g)
			}
		}
	}
	return group, size
}
