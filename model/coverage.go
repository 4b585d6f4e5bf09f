package model

import (
	"math"
	"math/bits"
)

// Coverage is who covers what, laid out for scoring. Requirements that the same
// tests cover are merged into one class, weighted by how many they are.
type Coverage struct {
	// Weights holds the number of requirements in each class.
	Weights []int32
	// Classes holds, for each test, the classes it covers.
	Classes [][]int32
	// Requirements is the sum of Weights.
	Requirements int

	words   int
	chunks  [][]chunk
	stripes []stripe
}

// A chunk is one word of a test's bitset. All the bits of a word weigh the same,
// so that a weighted count is one population count and one product.
type chunk struct {
	mask   uint64
	word   int32
	weight int32
}

// A Set is the requirements covered so far. Clear it with the built-in clear.
type Set []uint64

// NewSet returns an empty set.
func (c *Coverage) NewSet() Set { return make(Set, (c.words+3)/4*4) } // whole stripes

// Gain returns the number of requirements that test would add to set.
func (c *Coverage) Gain(set Set, test int32) (gain int) {
	for _, k := range c.chunks[test] {
		gain += bits.OnesCount64(k.mask&^set[k.word]) * int(k.weight)
	}
	return gain
}

// Add puts what test covers into set, and returns the number of new requirements.
func (c *Coverage) Add(set Set, test int32) (gain int) {
	for _, k := range c.chunks[test] {
		had := set[k.word]
		set[k.word] = had | k.mask
		gain += bits.OnesCount64(k.mask&^had) * int(k.weight)
	}
	return gain
}

// NewCoverage merges requirements into classes. covers holds each test's
// requirements, numbered below n, without repeats. Those in no test do not count.
func NewCoverage(covers [][]int32, n int) *Coverage {
	c := &Coverage{Classes: make([][]int32, len(covers))}
	group, size := partition(covers, n)
	// The first requirement of each group stands for it, so classes keep the
	// requirements' order and neighbours in the code share words.
	class := make([]int32, n)
	for r, g := range group {
		class[r] = -1
		if g != uncovered && size[g] > 0 {
			class[r] = int32(len(c.Weights))
			c.Weights = append(c.Weights, size[g])
			c.Requirements += int(size[g])
			size[g] = 0
		}
	}
	var scratch []int32
	for t, requirements := range covers {
		scratch = append(scratch[:0], requirements...)
		kept := 0
		for _, r := range requirements {
			scratch[kept] = class[r]
			kept += int(uint32(^class[r]) >> 31)
		}
		c.Classes[t] = append([]int32(nil), scratch[:kept]...)
	}
	c.pack()
	c.makeStripes()
	return c
}

// Covers returns lists from which NewCoverage makes the same coverage.
func (c *Coverage) Covers() [][]int32 {
	first := make([]int32, len(c.Weights)+1)
	for class, weight := range c.Weights {
		first[class+1] = first[class] + weight
	}
	covers := make([][]int32, len(c.Classes))
	for t, classes := range c.Classes {
		for _, class := range classes {
			for r := first[class]; r < first[class+1]; r++ {
				covers[t] = append(covers[t], r)
			}
		}
	}
	return covers
}

const uncovered = 0

// partition groups requirements by the set of tests that cover them: each test
// splits every group that it touches.
func partition(covers [][]int32, n int) (group, size []int32) {
	type split struct{ by, into int32 }
	group, size = make([]int32, n), []int32{uncovered: int32(n) + 1}
	splits := []split{{by: -1}}
	var spare []int32
	for t, requirements := range covers {
		for _, r := range requirements {
			g := group[r]
			if splits[g].by != int32(t) {
				if len(spare) == 0 {
					spare = append(spare, int32(len(size)))
					size, splits = append(size, 0), append(splits, split{by: -1})
				}
				splits[g] = split{int32(t), spare[len(spare)-1]}
				spare = spare[:len(spare)-1]
			}
			group[r] = splits[g].into
			size[group[r]]++
			if size[g]--; size[g] == 0 {
				spare = append(spare, g)
			}
		}
	}
	return group, size
}

// pack lays classes out as bits. A weight is paid in coins, one bit a coin, and
// each word holds coins of one value.
func (c *Coverage) pack() {
	var wordWeight []int32
	place := make([][]chunk, len(c.Weights))
	owed := append([]int32(nil), c.Weights...)
	for _, coin := range coins(c.Weights) {
		bit := 0
		for class := range owed {
			for ; owed[class] >= coin; owed[class] -= coin {
				if bit%64 == 0 {
					wordWeight = append(wordWeight, coin)
				}
				word := int32(len(wordWeight) - 1)
				if p := place[class]; len(p) == 0 || p[len(p)-1].word != word {
					place[class] = append(p, chunk{word: word})
				}
				place[class][len(place[class])-1].mask |= 1 << (bit % 64)
				bit++
			}
		}
	}
	c.words, c.chunks = len(wordWeight), make([][]chunk, len(c.Classes))

	row := c.NewSet()
	var touched []int32
	var slab []chunk
	for t, classes := range c.Classes {
		touched = touched[:0]
		for _, class := range classes {
			for _, k := range place[class] {
				if row[k.word] == 0 {
					touched = append(touched, k.word)
				}
				row[k.word] |= k.mask
			}
		}
		if cap(slab)-len(slab) < len(touched) {
			slab = make([]chunk, 0, max(len(touched), min(1<<16, c.words*len(c.Classes))))
		}
		for _, word := range touched {
			slab = append(slab, chunk{row[word], word, wordWeight[word]})
			row[word] = 0
		}
		c.chunks[t], slab = slab, slab[len(slab):]
	}
}

// coins returns the powers of one base, largest first, that pay the weights in the fewest words.
func coins(weights []int32) (best []int32) {
	count, heaviest := map[int32]int{}, int32(1)
	for _, w := range weights {
		count[w]++
		heaviest = max(heaviest, w)
	}
	fewest := math.MaxInt
	for base := int64(2); base <= 16; base++ {
		var powers []int32
		for top := int64(1); top <= int64(heaviest); top *= base {
			powers = append([]int32{int32(top)}, powers...)
			used := make([]int, len(powers))
			for w, classes := range count {
				for i, coin := range powers {
					used[i] += int(w/coin) * classes
					w %= coin
				}
			}
			words := 0
			for _, n := range used {
				words += (n + 63) / 64
			}
			if words < fewest {
				fewest, best = words, powers
			}
		}
	}
	return best
}
