package view

import (
	"cmp"
	"slices"
	"strings"

	"frontload/model"
)

// An Index holds what lists need to know about the tests, whatever their order.
type Index struct {
	// Lower holds the tests' ids in lower case.
	Lower []string
	// LongestName is the length of the longest, in bytes.
	LongestName int
	// Shared says, by requirement, whether more than one test covers it.
	Shared []bool
	// Only counts, by test, the requirements that no other test covers.
	Only []int32
	// The tests, sorted: names ascending, and numbers descending.
	ByName, ByTime, ByCovers, ByOnly model.Order
}

// NewIndex takes a pass over a suite.
func NewIndex(suite *model.Suite) *Index {
	tests := suite.Tests
	x := &Index{Shared: make([]bool, len(suite.Requirements)), Only: make([]int32, len(tests))}
	covered := make([]bool, len(suite.Requirements))
	for _, test := range tests {
		x.Lower = append(x.Lower, strings.ToLower(test.ID))
		x.LongestName = max(x.LongestName, len(test.ID))
		for _, r := range test.Covers {
			x.Shared[r] = covered[r]
			covered[r] = true
		}
	}
	for t, test := range tests {
		for _, r := range test.Covers {
			if !x.Shared[r] {
				x.Only[t]++
			}
		}
	}
	sorted := func(compare func(a, b int32) int) model.Order {
		order := model.Identity(len(tests))
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(compare(a, b), cmp.Compare(a, b)) })
		return order
	}
	x.ByName = sorted(func(a, b int32) int { return CompareNames(x.Lower[a], x.Lower[b]) })
	x.ByTime = sorted(func(a, b int32) int { return cmp.Compare(tests[b].Seconds, tests[a].Seconds) })
	x.ByCovers = sorted(func(a, b int32) int { return cmp.Compare(len(tests[b].Covers), len(tests[a].Covers)) })
	x.ByOnly = sorted(func(a, b int32) int { return cmp.Compare(x.Only[b], x.Only[a]) })
	return x
}

// CompareNames puts t2 before t10.
func CompareNames(a, b string) int {
	const digits = "0123456789"
	stems := cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits))
	return cmp.Or(stems, cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
