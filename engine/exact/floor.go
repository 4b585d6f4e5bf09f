// Package exact proves how good an order can be, and searches for one that is that good.
package exact

import (
	"math"
	"slices"

	"frontload/model"
)

// Floor returns a loss that no order goes below: each requirement waits for its cheapest test at least.
func Floor(p *model.Problem) float64 {
	cheapest := slices.Repeat([]float64{math.Inf(1)}, len(p.Weights))
	for t, classes := range p.Classes {
		for _, c := range classes {
			cheapest[c] = min(cheapest[c], p.Cost[t])
		}
	}
	var area float64
	for c, w := range p.Weights {
		area += float64(w) * cheapest[c]
	}
	return p.LossOf(area * (1 - 1e-9))
}
