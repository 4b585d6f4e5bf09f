package local

import "frontload/model"

// Coverers returns, for each class, those of the given tests that cover it, in the given order.
func Coverers(p *model.Problem, tests model.Order) [][]int32 {
	next := make([]int, len(p.Weight)+1)
	for _, t := range tests {
		for _, c := range p.Classes[t] {
			next[c+1]++
		}
	}
	for c := range p.Weight {
		next[c+1] += next[c]
	}
	slab, coverers := make([]int32, next[len(p.Weight)]), make([][]int32, len(p.Weight))
	for c := range coverers {
		coverers[c] = slab[next[c]:next[c+1]]
	}
	for _, t := range tests {
		for _, c := range p.Classes[t] {
			slab[next[c]] = t
			next[c]++
		}
	}
	return coverers
}
