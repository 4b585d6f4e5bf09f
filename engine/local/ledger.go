package local

import "math"

// levels is how finely a ledger tells ratios apart.
const levels = 1 << 12

// A ledger keeps the area of a set of tests, each with a gain and a cost, that run in order
// of gain per cost. That order is the best one for given gains (Smith's rule). Ratios are
// graded into levels, so that a Fenwick tree can add or remove a test in logarithmic time.
type ledger struct {
	tree, at   [levels + 1]totals
	cost       float64
	low, shift uint64
}

type totals struct{ gain, cost float64 }

// An entry is one test. At level 0 it does not run, and the ledger ignores it.
type entry struct {
	level int32
	totals
}

// newLedger grades the ratios from low to high.
func newLedger(low, high float64) *ledger {
	l := &ledger{low: math.Float64bits(low)}
	for (math.Float64bits(high)-l.low)>>l.shift > levels-2 {
		l.shift++
	}
	return l
}

// level grades a ratio from 1 to levels, which is for those above high.
// The bits of a float are close to its logarithm.
func (l *ledger) level(ratio float64) int32 {
	return int32(min(1+(max(math.Float64bits(ratio), l.low)-l.low)>>l.shift, levels))
}

func (l *ledger) clear() { *l = ledger{low: l.low, shift: l.shift} }

// price returns what an entry would add to the area: its gain waits for the tests above its
// level and for itself, and the gain below waits for it. Tests of its own level count half.
func (l *ledger) price(e entry) float64 {
	if e.level == 0 {
		return 0
	}
	var below totals
	for i := e.level - 1; i > 0; i &= i - 1 {
		below.gain += l.tree[i].gain
		below.cost += l.tree[i].cost
	}
	same := l.at[e.level]
	return float64(e.gain*(l.cost-below.cost-same.cost/2+e.cost)) + float64(e.cost*(below.gain+same.gain/2))
}

func (l *ledger) add(e entry) {
	if e.level == 0 {
		return
	}
	l.cost += e.cost
	l.at[e.level].gain += e.gain
	l.at[e.level].cost += e.cost
	for i := e.level; i <= levels; i += i & -i {
		l.tree[i].gain += e.gain
		l.tree[i].cost += e.cost
	}
}

func (l *ledger) remove(e entry) { l.add(entry{e.level, totals{-e.gain, -e.cost}}) }
