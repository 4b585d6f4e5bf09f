package proof

import (
	"cmp"
	"context"
	"math"
	"slices"

	"frontload/model"
)

// A PinBound gives a floor, under any metric, that takes account of pins in the middle of an order:
// tests fixed at a position, and tests that others wait for. The other floors ignore both.
//
// It picks the few such tests that cost most, the milestones. At any moment of an order, each milestone has
// ended or it has not. In each of those cases the pins say that some tests have run, that some cannot have, and
// how many there can be, so a knapsack bounds the gain that is left. Whichever case holds, the gain left is at
// least the lowest of those bounds. That is worked out on a grid of times, and added up.
type PinBound struct {
	parts
	settled float64
	gain    float64   // of the middle
	times   []float64 // rising, from the end of the opening
	least   []float64 // by time: the lowest bound of the cases done
	cases   []pinCase // those still to do
}

// A pinCase is what is known if certain milestones have ended and the others have not.
type pinCase struct {
	// ran and barred say, by test, which of the middle's tests have ended and which have gained nothing yet.
	ran, barred testSet
	// At least fewest of the middle's tests have ended, and no more than most can have gained anything.
	fewest, most int
}

// NewPinBound takes a good order that obeys the pins. It returns nil if the middle has no pins.
func NewPinBound(p *model.Problem, order model.Order) *PinBound {
	if p.Constraints.Empty() {
		return nil
	}
	b := &PinBound{parts: split(p, order)}
	before, after := b.precedence(order)
	milestones := b.milestones(order, after)
	if len(milestones) == 0 {
		return nil
	}
	b.settled = b.settledArea() + b.leastHalfCosts(milestones)
	b.gain = newKnapsack(p, b.opening, b.middle, p.Cost).gain
	b.times = b.grid()
	b.least = slices.Repeat([]float64{math.Inf(1)}, len(b.times))
	for ended := range 1 << len(milestones) {
		c, possible := b.newCase(milestones, ended, before, after)
		if possible {
			b.cases = append(b.cases, c)
		}
	}
	return b
}

// precedence returns, by test of the middle, those of the middle that the pins put directly before it and after it.
func (b *PinBound) precedence(order model.Order) (before, after map[int32]model.Order) {
	inMiddle := newTestSet(b.Tests())
	pairs := slices.Clone(b.Constraints.Pairs())
	lastFixed := int32(-1)
	for _, t := range order[len(b.opening):][:len(b.middle)] {
		inMiddle.add(t)
		if !b.Constraints.IsFixed(t) {
			continue
		}
		if lastFixed >= 0 {
			pairs = append(pairs, [2]int32{lastFixed, t})
		}
		lastFixed = t
	}
	before, after = map[int32]model.Order{}, map[int32]model.Order{}
	for _, pair := range pairs {
		if inMiddle.has(pair[0]) && inMiddle.has(pair[1]) {
			after[pair[0]] = append(after[pair[0]], pair[1])
			before[pair[1]] = append(before[pair[1]], pair[0])
		}
	}
	return before, after
}

// milestones ranks pinned tests by a guess at the area that they cost in a good order:
// by making the gain that is left wait for them, and by holding back their own gain or that of those after them.
func (b *PinBound) milestones(order model.Order, after map[int32]model.Order) (tests model.Order) {
	most := 3
	if b.Pairs() > 300_000 { // each one more doubles the work
		most = 1
	}
	nothing, cost := b.NewSet(), map[int32]float64{}
	left, elapsed := b.TotalGain, 0.0
	for i, gain := range b.WeightGains(order)[:len(order)-len(b.closing)] {
		t := order[i]
		elapsed += b.Cost[t]
		if i >= len(b.opening) && (b.Constraints.IsFixed(t) || len(after[t]) > 0) {
			var held float64
			if b.Constraints.IsFixed(t) {
				held = b.Gain(nothing, t)
			}
			for _, later := range after[t] {
				held = max(held, b.Gain(nothing, later))
			}
			cost[t] = b.Cost[t]*left + held*elapsed
			tests = append(tests, t)
		}
		left -= gain
	}
	slices.SortStableFunc(tests, func(s, t int32) int { return cmp.Compare(cost[t], cost[s]) })
	return tests[:min(most, len(tests))]
}

// grid returns times that rise by a small share each, up to the middle's whole cost.
func (b *PinBound) grid() (times []float64) {
	const growth, count = 1.002, 8000
	time := 0.0
	for _, t := range b.middle {
		time += b.Cost[t]
	}
	for range count {
		times = append(times, time)
		time /= growth
	}
	slices.Reverse(times)
	return times
}

// newCase takes a bit for each milestone, which is set if it has ended.
func (b *PinBound) newCase(milestones model.Order, ended int, before, after map[int32]model.Order) (pinCase, bool) {
	c := pinCase{ran: newTestSet(b.Tests()), barred: newTestSet(b.Tests()), most: len(b.middle)}
	for i, t := range milestones {
		position, fixed := b.Constraints.Position(t)
		ahead := position - len(b.opening)
		hasEnded := ended>>i&1 == 1
		if hasEnded {
			addReachable(c.ran, t, before)
		} else {
			addReachable(c.barred, t, after)
		}
		switch {
		case fixed && hasEnded:
			c.fewest = max(c.fewest, ahead+1)
		case fixed:
			c.most = min(c.most, ahead)
		}
	}
	ran := 0
	for t := range c.ran.all() {
		if c.barred.has(t) {
			return c, false
		}
		ran++
	}
	return c, max(ran, c.fewest) <= c.most
}

// addReachable adds a test to a set, with all that can be reached from it.
func addReachable(set testSet, test int32, next map[int32]model.Order) {
	for stack := []int32{test}; len(stack) > 0; {
		t := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !set.has(t) {
			set.add(t)
			stack = append(stack, next[t]...)
		}
	}
}

// Clone returns a bound that goes on exactly as this one would, or nil for nil.
func (b *PinBound) Clone() *PinBound {
	if b == nil {
		return nil
	}
	twin := *b
	twin.least = slices.Clone(b.least)
	return &twin
}

// Bytes estimates the memory that a clone takes.
func (b *PinBound) Bytes() int {
	if b == nil {
		return 0
	}
	return 8 * len(b.least)
}

// Done reports whether every case has been worked out.
func (b *PinBound) Done() bool { return len(b.cases) == 0 }

// Floor returns a loss that no order under the pins goes below. It is of no use until the bound is done.
func (b *PinBound) Floor() float64 {
	area := b.settled
	if b.Done() {
		from := 0.0
		for i, time := range b.times {
			area += b.least[i] * (time - from) // the gain left only falls, so it was no less before
			from = time
		}
	}
	return b.LossOf(area * (1 - 100*rounding))
}

// Finish works out the cases that are left. If ctx is cancelled it returns early, and a later call goes on.
func (b *PinBound) Finish(ctx context.Context) {
	for !b.Done() && ctx.Err() == nil {
		b.nextCase(ctx)
	}
}

func (b *PinBound) nextCase(ctx context.Context) {
	c := b.cases[0]
	var ran, free model.Order
	var start float64
	for _, t := range b.middle {
		switch {
		case c.ran.has(t):
			ran = append(ran, t)
			start += b.Cost[t]
		case !c.barred.has(t):
			free = append(free, t)
		}
	}
	earliest := start
	for _, t := range free[:max(0, min(c.fewest-len(ran), len(free)))] {
		earliest += b.Cost[t]
	}
	// Allow for rounding in the sums of costs, and in what only the barred tests can gain.
	first, _ := slices.BinarySearch(b.times, earliest*(1-1000*rounding))
	spans := make([]float64, len(b.times)-first)
	for i := range spans {
		spans[i] = max(0, b.times[first+i]*(1+1000*rounding)-start)
	}
	reachable := newKnapsack(b.Problem, b.opening, slices.Concat(ran, free), b.Cost).gain
	barred := b.gain*(1-rounding) - reachable

	done := slices.Concat(b.opening, ran)
	left := newKnapsack(b.Problem, done, free, b.Cost).leastLeft(ctx, spans)
	leftByCount := 0.0
	if c.most < len(ran)+len(free) {
		byCount := newKnapsack(b.Problem, done, free, slices.Repeat([]float64{1}, b.Tests()))
		leftByCount = byCount.leastLeft(ctx, []float64{float64(c.most - len(ran))})[0]
	}
	if ctx.Err() != nil {
		return
	}
	for i := range left {
		b.least[first+i] = min(b.least[first+i], max(0, barred+max(left[i], leftByCount)))
	}
	b.cases = b.cases[1:]
}
