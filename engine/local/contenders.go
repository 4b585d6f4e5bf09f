package local

import (
	"cmp"
	"slices"

	"frontload/model"
)

// contenders returns the tests that a head may need, cheapest first. It leaves out a test that covers
// nothing, and one that another covers fully at no more cost, unless a pin binds either.
func contenders(p *model.Problem) model.Order {
	const mostRivals = 200 // keeps the search linear; a dominated test that slips through does no harm
	n, set := p.Tests(), p.NewSet()
	size, popularity := make([]int, n), make([]int32, len(p.Weights))
	for t, classes := range p.Classes {
		size[t] = int(p.Gain(set, int32(t)))
		for _, c := range classes {
			popularity[c]++
		}
	}
	tests := model.Identity(n)
	slices.SortFunc(tests, func(s, t int32) int {
		return cmp.Or(cmp.Compare(p.Cost[s], p.Cost[t]), size[t]-size[s], int(s-t))
	})
	coverers := Coverers(p, tests)
	dominated := func(t int32) bool {
		rarest := slices.MinFunc(p.Classes[t], func(a, b int32) int { return int(popularity[a] - popularity[b]) })
		clear(set)
		p.Add(set, t)
		for _, u := range coverers[rarest][:min(len(coverers[rarest]), mostRivals)] {
			if u == t {
				break
			}
			if size[u] >= size[t] && !p.Layout.Binds(u) && size[u]-int(p.Gain(set, u)) == size[t] {
				return true
			}
		}
		return false
	}
	return slices.DeleteFunc(tests, func(t int32) bool { return size[t] == 0 || !p.Layout.Binds(t) && dominated(t) })
}
