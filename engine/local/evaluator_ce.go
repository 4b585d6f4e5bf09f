package local

import "frontload/model"

// Under CE, only the first test to cover a class counts. A move hands classes from one test to another.

// firstCoverers finds the first test of order to cover each class, and adds up
// each test's gain. It returns the number of entries read.
func firstCoverers(p *model.Problem, order model.Order, first []int32, gain []float64) (work int) {
	clear(gain)
	for c := range first {
		first[c] = -1
	}
	for i, left := 0, len(first); i < len(order) && left > 0; i++ {
		t := order[i]
		for _, c := range p.Classes[t] {
			if first[c] < 0 {
				first[c] = t
				gain[t] += p.Weight[c]
				left--
			}
		}
		work += len(p.Classes[t])
	}
	return work + len(first)
}

// secondPosition returns the position of the second test to cover a class, or the length of the order.
func (e *deltaEvaluator) secondPosition(class int32) int {
	cached := &e.second[class]
	if cached.version != e.version {
		second, first := int32(len(e.order)), e.first[class]
		for _, t := range e.coverers[class] {
			if t != first {
				second = min(second, e.position[t])
			}
		}
		e.work += int64(len(e.coverers[class]))
		*cached = cachedPosition{e.version, second}
	}
	return int(cached.position)
}

// deltaCE adds to delta the change in the time at which each class of the moved tests is first covered.
func (e *deltaEvaluator) deltaCE(m move, w window, delta float64) float64 {
	riser, sinker := e.order[m.j], e.order[m.i]
	newEnd := func(position int) float64 {
		if position >= w.from && position <= w.to {
			return e.start[position+1] + w.shift
		}
		return e.start[position+1]
	}
	if m.up {
		end := e.start[m.i] + e.Cost[riser]
		for _, c := range e.Classes[riser] {
			position := int(e.position[e.first[c]])
			if position >= m.i {
				e.risen[c] = e.evaluations
				delta += float64(e.Weight[c] * (end - newEnd(position)))
			}
		}
		e.work += int64(len(e.Classes[riser]))
	}
	if m.down && e.gain[sinker] > 0 {
		for _, c := range e.Classes[sinker] {
			if e.first[c] != sinker || e.risen[c] == e.evaluations {
				continue
			}
			end, second := e.start[m.j+1], e.secondPosition(c)
			if second <= w.to {
				end = newEnd(second)
			}
			delta += float64(e.Weight[c] * (end - e.start[m.i+1]))
		}
		e.work += int64(len(e.Classes[sinker]))
	}
	return delta
}

// applyCE hands classes over as a move requires, before the order changes.
func (e *deltaEvaluator) applyCE(m move) {
	riser, sinker := e.order[m.j], e.order[m.i]
	give := func(class, to int32) {
		e.gain[e.first[class]] -= e.Weight[class]
		e.gain[to] += e.Weight[class]
		e.first[class] = to
	}
	if m.down {
		for _, c := range e.Classes[sinker] {
			if e.first[c] == sinker && e.secondPosition(c) <= m.j {
				give(c, e.order[e.secondPosition(c)])
			}
		}
	}
	if m.up {
		for _, c := range e.Classes[riser] {
			if int(e.position[e.first[c]]) >= m.i {
				give(c, riser)
			}
		}
	}
	e.work += int64(len(e.Classes[riser]) + len(e.Classes[sinker]))
}
