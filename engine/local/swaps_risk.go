package local

// Under risk, scoring one swap takes time for every test that it passes. A climber wants the swaps of
// one test, the anchor, with all the others, and a single sweep away from the anchor gives those.
//
// The area between the two swapped tests is the weight left, integrated over time. The sweep integrates it
// with only the anchor moved. For each class it also integrates what one more, or one fewer, of the class's
// tests would have changed: that is integral[class] + (the change now) × (the time swept).

// swapsWithFirst returns, for each later position, what swapping its test with the one at i adds to the area.
func (e *deltaEvaluator) swapsWithFirst(i int) []float64 {
	deltas := make([]float64, len(e.order))
	clears, ran := e.Clears(), e.countsBefore(i)
	integral := make([]float64, len(e.Weight))
	anchorCost := e.Cost[e.order[i]]
	left := e.left[i] // with the anchor not run
	formerArea := float64(anchorCost * left)
	var swept, sweptArea float64
	for j := i + 1; j < len(e.order); j++ {
		t := e.order[j]
		cost := e.Cost[t]
		var gain, saved float64
		for _, c := range e.Classes[t] {
			now, next := clears[ran[c]], clears[ran[c]+1]
			gain += float64(e.Weight[c] * now)
			saved += float64(e.Weight[c] * (integral[c] + float64(now*swept)))
			integral[c] += float64((now - next) * (swept + cost))
			ran[c]++
		}
		formerArea += float64(cost * e.left[j])
		deltas[j] = float64(cost*e.left[i]) + sweptArea - saved + float64(anchorCost*(left-gain)) - formerArea
		sweptArea += float64(cost * left)
		swept += cost
		left -= gain
	}
	return deltas
}

// swapsWithLast returns, for each earlier position, what swapping its test with the one at j adds to the area.
func (e *deltaEvaluator) swapsWithLast(j int) []float64 {
	deltas := make([]float64, len(e.order))
	clears, ran, all := e.Clears(), e.countsBefore(j+1), e.countsBefore(j+1)
	integral := make([]float64, len(e.Weight))
	anchorCost := e.Cost[e.order[j]]
	left := e.left[j+1] // with the anchor run
	formerArea := float64(anchorCost * e.left[j])
	var swept, sweptArea float64
	for i := j - 1; i >= 0; i-- {
		t := e.order[i]
		cost := e.Cost[t]
		var gain, lost, gainAtEnd float64
		for _, c := range e.Classes[t] {
			ran[c]--
			now, next := clears[ran[c]], clears[max(ran[c]-1, 0)]
			gain += float64(e.Weight[c] * now)
			gainAtEnd += float64(e.Weight[c] * clears[all[c]-1])
			lost += float64(e.Weight[c] * (integral[c] + float64(now*swept)))
			integral[c] += float64((now - next) * swept)
		}
		formerArea += float64(cost * e.left[i])
		deltas[i] = float64(anchorCost*e.left[i]) + sweptArea + lost + float64(cost*(e.left[j+1]+gainAtEnd)) - formerArea
		left += gain
		sweptArea += float64(cost * left)
		swept += cost
	}
	return deltas
}

// countsBefore returns how many of each class's tests run before a position.
func (e *deltaEvaluator) countsBefore(position int) []int32 {
	counts := make([]int32, len(e.coverers))
	for c, tests := range e.coverers {
		counts[c] = int32(e.rank(tests, position))
	}
	return counts
}
