package model

import "math/bits"

// A stripe is four words of every test's bitset. Scoring a stripe keeps what is
// uncovered in registers, which is several times faster per word than Add.
type stripe struct {
	rows    [][4]uint64 // by test
	all     [4]uint64
	weights [4]int
}

// makeStripes copies the bitsets into stripes, unless they are so sparse that Add is faster.
func (c *Coverage) makeStripes() {
	// Costs are in the time that Add takes for one chunk.
	const callCost, stripeCost, mostRows = 4, 3, 1 << 15
	count, sparse := (c.words+3)/4, 0
	for _, chunks := range c.chunks {
		sparse += callCost + len(chunks)
	}
	if rows := count * len(c.chunks); rows > mostRows || rows*stripeCost > sparse {
		return
	}
	c.stripes = make([]stripe, count)
	for i := range c.stripes {
		c.stripes[i].rows = make([][4]uint64, len(c.chunks))
	}
	for t, chunks := range c.chunks {
		for _, k := range chunks {
			s, i := &c.stripes[k.word/4], k.word%4
			s.rows[t][i], s.all[i], s.weights[i] = k.mask, s.all[i]|k.mask, int(k.weight)
		}
	}
}

// score returns the area and the head of an order, for the stripe's unsettled requirements alone.
func (s *stripe) score(settled *[4]uint64, order Order, cost []float64) (area float64, head int) {
	a, b, c, d := s.all[0]&^settled[0], s.all[1]&^settled[1], s.all[2]&^settled[2], s.all[3]&^settled[3]
	rows := s.rows[:len(cost)]
	for i, t := range order {
		left := bits.OnesCount64(a)*s.weights[0] + bits.OnesCount64(b)*s.weights[1]
		if c|d != 0 {
			left += bits.OnesCount64(c)*s.weights[2] + bits.OnesCount64(d)*s.weights[3]
		}
		area += float64(float64(left) * cost[t])
		row := &rows[t]
		if a, b, c, d = a&^row[0], b&^row[1], c&^row[2], d&^row[3]; a|b|c|d == 0 {
			return area, i + 1
		}
	}
	return area, len(order)
}
