package local

import (
	"cmp"
	"slices"

	"frontload/model"
)

// undominated returns the tests that a head may need under CE, cheapest first. It leaves out a test that
// covers nothing, and one that another covers fully at no more cost, unless a pin binds either.
func undominated(p *model.Problem) model.Order {
	const mostRivals = 200 // keeps the search linear; a dominated test that slips through does no harm
	n, set := p.Tests(), p.NewSet()
	size := make([]float64, n)
	for t := range int32(n) {
		size[t] = p.Gain(set, t)
	}
	tests := model.Identity(n)
	slices.SortFunc(tests, func(s, t int32) int {
		return cmp.Or(cmp.Compare(p.Cost[s], p.Cost[t]), cmp.Compare(size[t], size[s]), int(s-t))
	})
	coverers := Coverers(p, tests)
	dominated := func(t int32) bool {
		// A test that covers all that t does also covers t's rarest class.
		rarest := slices.MinFunc(p.Classes[t], func(a, b int32) int { return len(coverers[a]) - len(coverers[b]) })
		clear(set)
		p.Add(set, t)
		for _, u := range coverers[rarest][:min(len(coverers[rarest]), mostRivals)] {
			if u == t {
				break
			}
			if size[u] >= size[t] && !p.Constraints.Binds(u) && size[u]-p.Gain(set, u) == size[t] {
				return true
			}
		}
		return false
	}
	return slices.DeleteFunc(tests, func(t int32) bool { return size[t] == 0 || !p.Constraints.Binds(t) && dominated(t) })
}
