package local

import "math"

// buckets is how finely a ratioTree tells ratios apart.
const buckets = 1 << 12

// A ratioTree keeps the area of a set of tests, each with a gain and a cost, that run in order
// of gain per cost. That order is the best one for given gains (Smith's rule). Ratios are
// sorted into buckets, so that a Fenwick tree can add or remove a test in logarithmic time.
type ratioTree struct {
	fenwick, inBucket [buckets + 1]totals
	cost              float64
	// A ratio's bucket comes from its bits, which are close to its logarithm: less low, shifted right by shift.
	low, shift uint64
}

type totals struct{ gain, cost float64 }

// An entry is one test. In bucket 0 it does not run, and the tree ignores it.
type entry struct {
	bucket int32
	totals
}

// newRatioTree spreads the buckets over the ratios from low to high.
func newRatioTree(low, high float64) *ratioTree {
	r := &ratioTree{low: math.Float64bits(low)}
	for (math.Float64bits(high)-r.low)>>r.shift > buckets-2 {
		r.shift++
	}
	return r
}

// bucket returns a number from 1 to buckets, which is for the ratios above high.
func (r *ratioTree) bucket(ratio float64) int32 {
	return int32(min(1+(max(math.Float64bits(ratio), r.low)-r.low)>>r.shift, buckets))
}

func (r *ratioTree) clear() { *r = ratioTree{low: r.low, shift: r.shift} }

// marginalArea returns what an entry would add to the area: its gain waits for the tests in higher
// buckets and for itself, and the gain in lower buckets waits for it. Tests in its own bucket count half.
func (r *ratioTree) marginalArea(e entry) float64 {
	if e.bucket == 0 {
		return 0
	}
	var below totals
	for i := e.bucket - 1; i > 0; i &= i - 1 {
		below.gain += r.fenwick[i].gain
		below.cost += r.fenwick[i].cost
	}
	same := r.inBucket[e.bucket]
	return float64(e.gain*(r.cost-below.cost-same.cost/2+e.cost)) + float64(e.cost*(below.gain+same.gain/2))
}

func (r *ratioTree) add(e entry) {
	if e.bucket == 0 {
		return
	}
	r.cost += e.cost
	r.inBucket[e.bucket].gain += e.gain
	r.inBucket[e.bucket].cost += e.cost
	for i := e.bucket; i <= buckets; i += i & -i {
		r.fenwick[i].gain += e.gain
		r.fenwick[i].cost += e.cost
	}
}

func (r *ratioTree) remove(e entry) { r.add(entry{e.bucket, totals{-e.gain, -e.cost}}) }
