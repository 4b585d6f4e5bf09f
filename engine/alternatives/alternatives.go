// Package alternatives finds orders of nearly equal worth that differ as much as possible.
package alternatives

import (
	"context"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/engine/local"
	"frontload/model"
)

// Find returns up to k distinct orders, the first of which is best. Each obeys the pins, as best must,
// and has a loss of at most 1+within times best's. It returns fewer if it finds no more, or if ctx is cancelled.
func Find(ctx context.Context, p *model.Problem, best model.Order, k int, within float64, seed int) []model.Order {
	if k <= 1 {
		return []model.Order{best}[:max(k, 0)]
	}
	rand := engine.NewRand(seed)
	f := &finder{
		problem: p,
		limit:   p.Loss(best) * (1 + within),
		head:    max(1, p.Head(best)),
		rand:    rand.Stream(0),
		orders:  []model.Order{best},
		places:  [][]int32{positions(best)},
	}
	f.diversifier = local.NewDiversifier(p, best, f.limit, rand.Stream(1))
	const allWork, leastWork, workPerTest = 300e6, 1e6, 100e3
	work := int64(max(min(allWork/float64(k), workPerTest*float64(p.Tests())), leastWork))
	for len(f.orders) < k && (f.addFar(ctx, work) || f.addAny(ctx)) {
		f.places = append(f.places, positions(f.orders[len(f.orders)-1]))
	}
	return f.orders
}

type finder struct {
	problem     *model.Problem
	limit       float64
	head        int // of the best order
	rand        engine.Rand
	diversifier local.Diversifier
	orders      []model.Order
	places      [][]int32 // by order and test: its position
}

// add keeps an order if it is new and good enough.
func (f *finder) add(order model.Order) bool {
	seen := slices.ContainsFunc(f.orders, func(o model.Order) bool { return slices.Equal(o, order) })
	if seen || f.problem.Loss(order) > f.limit {
		return false
	}
	f.orders = append(f.orders, order)
	return true
}

// addFar adds an order whose head is far from those so far, with a new tail.
func (f *finder) addFar(ctx context.Context, work int64) bool {
	order := f.diversifier.Diversify(ctx, f.orders[0], work, f.novelty)
	if ctx.Err() != nil {
		return false
	}
	return f.add(f.newTail(f.trimmed(order))) || f.add(f.newTail(order)) || f.add(f.newTail(f.orders[0]))
}

// novelty is how far a position is from the nearest that the test has had lately. The whole
// tail is one place. The square root stretches the front, where a change shows most and costs most.
func (f *finder) novelty(test int32, position int) float64 {
	const remembered = 8
	depth := func(position int) float64 { return math.Sqrt(float64(min(position, f.head)) / float64(f.head)) }
	here, nearest, sum := depth(position), 1.0, 0.0
	places := f.places[max(0, len(f.places)-remembered):]
	for _, place := range places {
		away := math.Abs(here - depth(int(place[test])))
		nearest = min(nearest, away)
		sum += away
	}
	return (nearest + sum/float64(len(places))) / 2
}

// trimmed moves the tests that add nothing behind those that do, as far as the pins allow.
func (f *finder) trimmed(order model.Order) model.Order {
	var useful, idle model.Order
	for i, gain := range f.problem.WeightGains(order) {
		t := order[i]
		if gain > 0 || f.problem.Constraints.Binds(t) {
			useful = append(useful, t)
		} else {
			idle = append(idle, t)
		}
	}
	return f.problem.Constraints.Repaired(append(useful, idle...))
}

// newTail orders the tail as greedy.Tail does, but sees each test's cost through random noise.
func (f *finder) newTail(order model.Order) model.Order {
	const doublings = 6
	blurred := *f.problem
	blurred.Cost = make([]float64, len(order))
	instant := 1e-6 * f.problem.Total / float64(len(order)) // so that tests that take no time vary too
	for t, cost := range f.problem.Cost {
		blurred.Cost[t] = math.Ldexp((cost+instant)*(1+f.rand.Float64()), f.rand.IntN(doublings))
	}
	return greedy.Tail(&blurred, order)
}

// addAny adds any new order. It is for tiny suites and tight pins, where few exist.
func (f *finder) addAny(ctx context.Context) bool {
	n, placer := f.problem.Tests(), f.problem.Constraints.NewPlacer()
	for tries := 20 + 200_000/n; tries > 0 && ctx.Err() == nil; tries-- {
		order := f.problem.Constraints.Free(nil, f.orders[f.rand.IntN(len(f.orders))])
		if len(order) < 2 {
			break
		}
		from := f.rand.IntN(len(order) - 1)
		f.rand.Shuffle(order[from : from+2+f.rand.IntN(len(order)-from-1)])
		order = f.problem.Constraints.Expand(make(model.Order, n), order)
		placer.Repair(order)
		if f.add(order) {
			return true
		}
	}
	return false
}
