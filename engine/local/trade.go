package local

import (
	"math"
	"slices"
)

// A sale is a class that changed hands in a trade.
type sale struct{ class, from int32 }

// A party is a test as it was before a trade.
type party struct {
	test int32
	was  entry
}

// try proposes one trade round a class: a rival for it is promoted, its owner is evicted, or both.
// The temperature is relative to prices, partly the owner's, so that the dear front of the head
// and its cheap end cool together.
func (m *market) try(temperature float64) {
	const perParty = 110
	class := m.drawClass()
	owner, rival := m.owner[class], m.rivals[class][m.rand.IntN(len(m.rivals[class]))]
	switch {
	case m.rand.IntN(10) == 0:
		m.evict(owner)
	case rival != owner && m.promote(rival, m.level[owner]) && m.rand.IntN(3) == 0:
		m.evict(owner)
	}
	if len(m.parties) == 0 {
		return
	}
	m.settle()
	var delta, ownerPrice float64
	for _, p := range m.parties {
		m.ledger.remove(p.was)
		saved, now := m.ledger.price(p.was), m.entry(p.test)
		delta += m.ledger.price(now) - saved
		m.ledger.add(now)
		if m.joined[p.test] = false; p.test == owner {
			ownerPrice = max(saved, 0)
		}
	}
	if delta > tolerance(&m.rand, temperature*math.Sqrt(ownerPrice*m.typical)) {
		m.undo()
	}
	m.trades, m.work = m.trades+1, m.work+perParty*int64(len(m.parties))
	m.sales, m.parties = m.sales[:0], m.parties[:0]
}

// drawClass returns the latest covered of a few open classes. The first tests own most
// classes, but trades with them are slow and seldom pay.
func (m *market) drawClass() int32 {
	class, draws := m.open[m.rand.IntN(len(m.open))], 1<<m.rand.IntN(5)
	for range draws {
		if other := m.open[m.rand.IntN(len(m.open))]; m.level[m.owner[other]] < m.level[m.owner[class]] {
			class = other
		}
	}
	m.work += 30 + 5*int64(draws)
	return class
}

// promote gives a test all that it covers of what is owned at or below a level.
// It fails if the test would still be far too weak to run there.
func (m *market) promote(test, level int32) bool {
	if m.held[test] != 0 {
		return false
	}
	gain := m.gain[test]
	for _, c := range m.Classes[test] {
		if o := m.owner[c]; m.level[o] <= level && o != test {
			gain += m.Weights[c]
		}
	}
	m.work += int64(len(m.Classes[test]))
	if leeway := float64(6+m.rand.IntN(5)) / 10; m.ledger.level(float64(gain)/m.Cost[test]/leeway) < level {
		return false
	}
	m.take(test, level)
	return true
}

// evict sells all that a test owns: to the strongest rival in the head or, failing
// that, to a newcomer. Newcomers are drawn at random, the cheap more often.
func (m *market) evict(test int32) {
	if m.held[test] != 0 {
		return
	}
	m.join(test)
	m.level[test] = 0
	m.release(test)
	for _, c := range m.Classes[test] {
		if m.owner[c] != test {
			continue
		}
		rivals := m.rivals[c]
		if t := rivals[m.rand.IntN(m.rand.IntN(len(rivals))+1)]; t != test && m.held[t] == 0 {
			m.take(t, 0)
			m.take(t, m.level[t])
		}
	}
	m.work += int64(len(m.Classes[test]))
}

// settle follows a trade through. A party that has fallen far loses classes to the tests it fell
// behind, and one that has risen far takes from those it passed. Lesser shifts wait for later trades.
func (m *market) settle() {
	const far = 0.75
	m.regrade()
	for i := 0; i < len(m.parties); i++ { //nolint:intrange // sales add parties
		t, was := m.parties[i].test, m.parties[i].was
		m.level[t] = m.grade(t, m.gain[t])
		switch gain := float64(m.gain[t]); {
		case gain > 0 && gain < far*was.gain:
			m.release(t)
		case far*gain > was.gain:
			m.take(t, m.level[t]-1)
		}
	}
	m.regrade()
}

func (m *market) regrade() {
	for _, p := range m.parties {
		m.level[p.test] = m.grade(p.test, m.gain[p.test])
	}
}

// take sells to a test all that it covers of what is owned at or below a level.
func (m *market) take(test, level int32) {
	for _, c := range m.Classes[test] {
		if o := m.owner[c]; m.level[o] <= level && o != test {
			m.sell(c, test)
		}
	}
	m.level[test] = m.grade(test, m.gain[test])
	m.work += int64(len(m.Classes[test]))
}

// release sells each class of a test to its strongest rival, if that runs no later.
func (m *market) release(test int32) {
	for _, c := range m.Classes[test] {
		if m.owner[c] != test {
			continue
		}
		best, level := test, max(m.level[test]-1, 0)
		for _, t := range m.rivals[c] {
			if m.level[t] > level && t != test {
				best, level = t, m.level[t]
			}
		}
		if m.work += int64(len(m.rivals[c])) + 8; best != test {
			m.sell(c, best)
			m.level[test] = min(m.level[test], m.grade(test, m.gain[test]))
		}
	}
	m.work += int64(len(m.Classes[test]))
}

func (m *market) sell(class, to int32) {
	from := m.owner[class]
	m.join(to)
	m.join(from)
	m.sales = append(m.sales, sale{class, from})
	m.owner[class] = to
	m.gain[from] -= m.Weights[class]
	m.gain[to] += m.Weights[class]
	m.work += 8
}

func (m *market) join(test int32) {
	if !m.joined[test] {
		m.joined[test] = true
		m.parties = append(m.parties, party{test, m.entry(test)})
	}
}

func (m *market) undo() {
	for _, s := range slices.Backward(m.sales) {
		m.owner[s.class] = s.from
	}
	for _, p := range m.parties {
		m.ledger.remove(m.entry(p.test))
		m.ledger.add(p.was)
		m.gain[p.test], m.level[p.test] = int32(p.was.gain), p.was.level
	}
}
