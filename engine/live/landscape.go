package live

import (
	"slices"

	"frontload/engine"
	"frontload/model"
)

// Landscape returns the sorted losses of every order of a small suite, and of
// random orders of a larger one. It ignores pins.
func Landscape(p *model.Problem) (losses []float64, complete bool) {
	const mostComplete, fewestSamples, mostSamples = 8, 50, 5000
	const mostGenes = 5_000_000 // in all the samples together
	set, n := p.NewSet(), p.Tests()
	score := func(order model.Order) {
		loss, _ := p.Score(set, order)
		losses = append(losses, loss)
	}
	complete = n <= mostComplete
	if complete {
		for order := range model.Permutations(n) {
			score(order)
		}
	} else {
		rng, order := engine.NewRand(1), model.Identity(n)
		for range min(max(mostGenes/n, fewestSamples), mostSamples) {
			rng.Shuffle(order)
			score(order)
		}
	}
	slices.Sort(losses)
	return losses, complete
}
