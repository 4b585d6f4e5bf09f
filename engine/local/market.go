package local

import (
	"cmp"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/model"
)

// A market searches over which test owns each class, and lets the order follow: owners run
// by gain per cost. One trade can so bring a test in, drop the tests it makes useless and
// move all those it weakens, where a walk would have to climb through each of these in turn.
type market struct {
	*model.Problem
	rand    engine.Rand
	ledger  *ledger
	tests   model.Order // the contenders
	rivals  [][]int32   // by class: the contenders that cover it
	open    []int32     // the classes that can change hands
	from    model.Order // the order last loaded
	typical float64     // the mean price of a test of its head

	owner []int32 // by class
	gain  []int32 // by test
	level []int32 // by test: its place in the ledger, or 0 if it is idle
	held  []int32 // by test: the level at which pins hold it, or 0

	// The trade under way, kept so that it can be undone.
	sales   []sale
	parties []party
	joined  []bool // by test

	work, trades int64
}

const barred = -1 // in held: pins keep the test out of the head

func newMarket(p *model.Problem, rand engine.Rand) *market {
	n := p.Tests()
	m := &market{
		Problem: p, rand: rand, tests: contenders(p), owner: make([]int32, len(p.Weights)),
		gain: make([]int32, n), level: make([]int32, n), held: make([]int32, n), joined: make([]bool, n),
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
	head := greedy.Head(m.Problem, order)
	m.typical = 2 * m.AreaOf(m.Loss(order)) / float64(max(head, 1))
	m.hold(order, head)
	m.ledger.clear()
	for _, t := range order {
		m.level[t] = m.grade(t, m.gain[t])
		m.ledger.add(m.entry(t))
	}
	m.open = m.open[:0]
	for c, rivals := range m.rivals {
		if (len(rivals) > 1 || rivals[0] != m.owner[c]) && m.level[m.owner[c]] < levels {
			m.open = append(m.open, int32(c))
		}
	}
}

// hold keeps each pinned test at the level of the free tests after it, and those pinned first above all.
func (m *market) hold(order model.Order, head int) {
	if m.Layout.Empty() {
		return
	}
	level := int32(1)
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

// entry returns a test as the ledger should have it.
func (m *market) entry(test int32) entry {
	return entry{m.level[test], totals{float64(m.gain[test]), m.Cost[test]}}
}

// grade returns the level of a test with the given gain.
func (m *market) grade(test, gain int32) int32 {
	if m.held[test] != 0 || gain == 0 {
		return max(m.held[test], 0)
	}
	return m.ledger.level(float64(gain) / m.Cost[test])
}

// result returns the owners by ratio and then the rest, mended to obey the pins.
// The rest come cheapest first, in case they have to fill the places before a fixed test.
func (m *market) result() model.Order {
	order := slices.Clone(m.from)
	slices.SortStableFunc(order, func(s, t int32) int {
		switch {
		case m.level[s] != m.level[t]:
			return int(m.level[t] - m.level[s])
		case m.level[s] == 0:
			return cmp.Compare(m.Cost[s], m.Cost[t])
		case m.held[s] != 0 || m.held[t] != 0:
			return int(m.held[t] - m.held[s])
		}
		return cmp.Compare(float64(m.gain[t])/m.Cost[t], float64(m.gain[s])/m.Cost[s])
	})
	m.work += 200 * int64(len(order))
	m.Layout.NewPlacer().Repair(order)
	return order
}

func (m *market) meter() (work, evaluations int64) { return m.work, m.trades }

func (m *market) stir(temperature float64, _ *engine.Progress) {
	if len(m.open) == 0 {
		m.work += stirring
		return
	}
	for end := m.work + stirring; m.work < end; {
		m.try(temperature)
	}
}
