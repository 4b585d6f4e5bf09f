package local

import (
	"cmp"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
)

var kFilter, kFall, kEvict, kRise, kHot, kCold, kScale, kFirst, kWHot, kWCold = 0.5, 0.75, 0.1, 1.0, 0.015, 0.001, 1.0, 1.0, 0.05, 0.0005

// A market searches over which test owns each class, and lets the order follow: owners run
// by gain per cost. One trade can so bring a test in, drop the tests it makes useless and
// move all those it weakens, where a walk would have to climb through each of these in turn.
type market struct {
	*model.Problem
	rand   engine.Rand
	ledger *ledger
	tests  model.Order // the contenders
	rivals [][]int32   // by class: the contenders that cover it
	open   []int32     // the classes that can change hands
	from   model.Order // the order last loaded

	owner []int32 // by class
	gain  []int32 // by test
	level []int32 // by test: its place in the ledger, or 0 if it is idle
	held  []int32 // by test: the level at which pins hold it, or 0
	tally []int32 // by test: scratch

	// The trade under way, kept so that it can be undone.
	sales   []sale
	parties []party
	joined  []bool // by test

	work, trades int64
 mean float64
}

type sale struct{ class, from int32 }

// A party is a test as it was before the trade.
type party struct{ test, gain, level int32 }

const barred = -1 // in held: pins keep the test out of the head

func newMarket(p *model.Problem, rand engine.Rand) *market {
	n := p.Tests()
	m := &market{
		Problem: p, rand: rand, tests: contenders(p), owner: make([]int32, len(p.Weights)),
		gain: make([]int32, n), level: make([]int32, n), held: make([]int32, n), tally: make([]int32, n), joined: make([]bool, n),
	}
	m.rivals = Coverers(p, m.tests)
	dearest, cheapest := slices.Max(p.Cost), math.Inf(1)
	for _, cost := range p.Cost {
		if cost > 0 {
			cheapest = min(cheapest, cost)
		}
	}
	m.ledger = newLedger(1/dearest, float64(p.Requirements)/cheapest)
	return m
}

// load gives each class to the first test of order that covers it.
func (m *market) load(order model.Order) {
	m.from = append(m.from[:0], order...)
	m.work += int64(owners(m.Problem, order, m.owner, m.gain) + 40*len(order) + levels)
	m.hold(order)
	m.ledger.clear()
	for _, t := range order {
		m.level[t] = m.grade(t, m.gain[t])
		m.enter(t, m.gain[t], m.level[t], 1)
	}
	m.open = m.open[:0]
 m.mean = 2*m.AreaOf(m.Loss(order))/float64(max(1,greedy.Head(m.Problem,order)))
	for c, rivals := range m.rivals {
		if (len(rivals) > 1 || rivals[0] != m.owner[c]) && m.level[m.owner[c]] < levels {
			m.open = append(m.open, int32(c))
		}
	}
}

// hold keeps each pinned test at the level of the free tests round it.
func (m *market) hold(order model.Order) {
	if m.Layout.Empty() {
		return
	}
	head, level := greedy.Head(m.Problem, order), int32(1)
	for i, t := range slices.Backward(order) {
		switch {
		case i >= head && m.gain[t] == 0 && m.Layout.Binds(t):
			m.held[t] = barred
		case m.Layout.Binds(t):
			m.held[t] = level
		case m.gain[t] > 0:
			level = max(level, m.grade(t, m.gain[t]))
		}
	}
	for _, t := range order {
		if _, fixed := m.Layout.Position(t); !fixed {
			break
		}
		m.held[t] = levels
	}
}

// grade returns the level of a test with the given gain.
func (m *market) grade(test, gain int32) int32 {
	if m.held[test] != 0 || gain == 0 {
		return max(m.held[test], 0)
	}
	return m.ledger.level(float64(gain) / m.Cost[test])
}

// enter puts a test into the ledger, or takes it out if sign is -1. It returns the change in area.
func (m *market) enter(test, gain, level int32, sign float64) float64 {
	if level == 0 {
		return 0
	}
	g, cost := sign*float64(gain), sign*m.Cost[test]
	price := m.ledger.price(level, g, cost)
	m.ledger.add(level, g, cost)
	if sign < 0 { // the price counted the test as its own neighbour
		price -= float64(g * cost)
	}
	return price
}

// order returns the owners by ratio, then the rest in their former order, mended to obey the pins.
func (m *market) order() model.Order {
	order := slices.Clone(m.from)
	slices.SortStableFunc(order, func(s, t int32) int {
		if m.level[s] != m.level[t] || m.level[s] == 0 {
			return int(m.level[t] - m.level[s])
		}
		if m.held[s] != 0 || m.held[t] != 0 {
			return int(m.held[t] - m.held[s])
		}
		return cmp.Compare(float64(m.gain[t])/m.Cost[t], float64(m.gain[s])/m.Cost[s])
	})
	m.work += 200 * int64(len(order))
	m.Layout.NewPlacer().Repair(order)
	return order
}

// try proposes one trade, at a temperature relative to what the owner concerned adds to the area.
func (m *market) try(temperature float64) {
	const overhead, perParty = 30, 100
	m.work += overhead
	class := m.open[m.rand.IntN(len(m.open))]
	owner := m.owner[class]
	if m.rand.Float64() < kEvict {
		m.evict(owner)
	} else if rival := m.rivals[class][m.rand.IntN(len(m.rivals[class]))]; rival != owner && m.held[rival] == 0 {
		m.promote(rival, m.level[owner])
	}
	if len(m.parties) == 0 {
		return
	}
	m.trades++
	m.settle()
	m.work += perParty * int64(len(m.parties))
	var delta, scale float64
	for _, was := range m.parties {
		t := was.test
		out := m.enter(t, was.gain, was.level, -1)
		if t == owner {
			scale = -out
		}
		delta += out + m.enter(t, m.gain[t], m.level[t], 1)
		m.joined[t] = false
	}
	if delta > tolerance(&m.rand, temperature*math.Pow(scale,kScale)*math.Pow(m.mean,1-kScale)) {
		m.undo()
	}
	m.sales, m.parties = m.sales[:0], m.parties[:0]
}

func (m *market) undo() {
	for _, s := range slices.Backward(m.sales) {
		m.owner[s.class] = s.from
	}
	for _, was := range m.parties {
		t := was.test
		if m.level[t] > 0 {
			m.ledger.add(m.level[t], -float64(m.gain[t]), -m.Cost[t])
		}
		if m.gain[t], m.level[t] = was.gain, was.level; was.level > 0 {
			m.ledger.add(was.level, float64(was.gain), m.Cost[t])
		}
	}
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
		m.parties = append(m.parties, party{test, m.gain[test], m.level[test]})
	}
}

// promote gives a test all that it covers of what is owned at or below a level,
// unless it would still be far too weak to run there.
func (m *market) promote(test, level int32) {
	gain := m.gain[test]
	for _, c := range m.Classes[test] {
		if o := m.owner[c]; m.level[o] <= level && o != test {
			gain += m.Weights[c]
		}
	}
	m.work += int64(len(m.Classes[test]))
	if m.grade(test, int32(float64(gain)/kFilter)) >= level {
		m.take(test, level)
	}
}

func (m *market) take(test, level int32) {
	for _, c := range m.Classes[test] {
		if o := m.owner[c]; m.level[o] <= level && o != test {
			m.sell(c, test)
		}
	}
	m.work += int64(len(m.Classes[test]))
}

// evict sells all that a test owns: to the strongest rival in the head, or failing that to a newcomer.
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
			m.level[t] = m.grade(t, m.gain[t])
			m.take(t, m.level[t])
		}
	}
	m.work += int64(len(m.Classes[test]))
}

// release sells each class of a test to its strongest rival, where that now runs sooner.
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
		m.work += int64(len(m.rivals[c])) + 8
		if best != test {
			m.sell(c, best)
			m.level[test] = min(m.level[test], m.grade(test, m.gain[test]))
		}
	}
	m.work += int64(len(m.Classes[test]))
}

// settle regrades the parties to a trade. One that has fallen far loses classes to those it
// fell behind, and one that has risen far takes from those it passed.
func (m *market) settle() {
	for _, was := range m.parties {
		m.level[was.test] = m.grade(was.test, m.gain[was.test])
	}
	for i := 0; i < len(m.parties); i++ {
		was := m.parties[i]
		t := was.test
		m.level[t] = m.grade(t, m.gain[t])
		switch gain := float64(m.gain[t]); {
		case gain > 0 && gain < kFall*float64(was.gain):
			m.release(t)
		case kRise > 0 && gain*kFall > float64(was.gain):
			m.take(t, m.level[t]-1)
		}
	}
	for _, was := range m.parties {
		m.level[was.test] = m.grade(was.test, m.gain[was.test])
	}
}
