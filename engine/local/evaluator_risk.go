package local

// Under risk, every test that covers a class gains a share of its weight, which depends on the test's
// rank: how many of the class's tests run before it. A moved test changes the rank of each test that it
// passes, in the classes that the two share.

// rankCost is the work of finding a test's rank in one class.
const rankCost = 20

func (e *deltaEvaluator) loadRisk() {
	clears := e.Clears()
	ranks := e.first // borrowed, and filled in at the end
	clear(ranks)
	for _, t := range e.order {
		gain := 0.0
		for _, c := range e.Classes[t] {
			gain += float64(e.Weight[c] * clears[ranks[c]])
			e.coverers[c][ranks[c]] = t
			ranks[c]++
		}
		e.gain[t] = gain
		e.work += 3 * int64(len(e.Classes[t]))
	}
	for c, tests := range e.coverers {
		e.first[c] = tests[0]
	}
}

// rank returns how many of a class's tests run before a position.
func (e *deltaEvaluator) rank(tests []int32, position int) int {
	low, high := 0, len(tests)
	for low < high {
		middle := (low + high) / 2
		if int(e.position[tests[middle]]) < position {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// deltaRisk adds to delta the change in the area of each class of the moved tests.
func (e *deltaEvaluator) deltaRisk(m move, w window, delta float64) float64 {
	riser, sinker := e.order[m.j], e.order[m.i]
	clears := e.Clears()
	front, back := e.start[m.i]+e.Cost[riser], e.start[m.j+1] // the new ends of the riser and the sinker
	passed := 0
	// In a swap, a class of both tests keeps its ranks. Such a class is marked first, and unmarked when met again.
	if m.up && m.down {
		for _, c := range e.Classes[riser] {
			e.risen[c] = e.evaluations
		}
	}
	if m.down {
		for _, c := range e.Classes[sinker] {
			tests := e.coverers[c]
			k := e.rank(tests, m.i)
			change := -float64(clears[k] * e.start[m.i+1])
			if e.risen[c] == e.evaluations {
				e.risen[c] = -e.evaluations
				delta += float64(e.Weight[c] * (change + float64(clears[k]*front)))
				continue
			}
			for ; k+1 < len(tests) && int(e.position[tests[k+1]]) <= w.to; k++ {
				end := e.start[e.position[tests[k+1]]+1] + w.shift
				change += float64((clears[k] - clears[k+1]) * end)
				passed++
			}
			delta += float64(e.Weight[c] * (change + float64(clears[k]*back)))
		}
		e.work += rankCost * int64(len(e.Classes[sinker]))
	}
	if m.up {
		for _, c := range e.Classes[riser] {
			if e.risen[c] == -e.evaluations {
				continue
			}
			tests := e.coverers[c]
			k := e.rank(tests, m.j)
			change := -float64(clears[k] * back)
			for ; k > 0 && int(e.position[tests[k-1]]) >= w.from; k-- {
				end := e.start[e.position[tests[k-1]]+1] + w.shift
				change += float64((clears[k] - clears[k-1]) * end)
				passed++
			}
			delta += float64(e.Weight[c] * (change + float64(clears[k]*front)))
		}
		e.work += rankCost * int64(len(e.Classes[riser]))
	}
	e.work += 2 * int64(passed)
	return delta
}

// applyRisk changes ranks and gains as a move requires, before the order changes.
// A swap is the sinker going down past the riser, and then the riser going up.
func (e *deltaEvaluator) applyRisk(m move) {
	riser, sinker := e.order[m.j], e.order[m.i]
	clears := e.Clears()
	passed := 0
	if m.down {
		gain := 0.0
		for _, c := range e.Classes[sinker] {
			tests, weight := e.coverers[c], e.Weight[c]
			k := e.rank(tests, m.i)
			for ; k+1 < len(tests) && int(e.position[tests[k+1]]) <= m.j; k++ {
				tests[k] = tests[k+1]
				e.gain[tests[k]] += float64(weight * (clears[k] - clears[k+1]))
				passed++
			}
			tests[k] = sinker
			e.first[c] = tests[0]
			gain += float64(weight * clears[k])
		}
		e.gain[sinker] = gain
		e.position[sinker] = int32(m.j) // so that the lists are still sorted by position
		e.work += rankCost * int64(len(e.Classes[sinker]))
	}
	if m.up {
		gain := 0.0
		for _, c := range e.Classes[riser] {
			tests, weight := e.coverers[c], e.Weight[c]
			k := e.rank(tests, m.j)
			for ; k > 0 && int(e.position[tests[k-1]]) >= m.i; k-- {
				tests[k] = tests[k-1]
				e.gain[tests[k]] += float64(weight * (clears[k] - clears[k-1]))
				passed++
			}
			tests[k] = riser
			e.first[c] = tests[0]
			gain += float64(weight * clears[k])
		}
		e.gain[riser] = gain
		e.work += rankCost * int64(len(e.Classes[riser]))
	}
	e.work += 3 * int64(passed)
}
