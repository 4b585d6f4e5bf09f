package model

import (
	"math"
	"math/bits"
	"slices"
)

// bitsets holds each test's classes as bits, for scoring under CE.
//
// All the bits of a word weigh the same, so the weight of a word is one population count and one
// product. A class is written in digits: with place values 100, 10 and 1, a class of weight 203
// has two bits in a word of weight 100, and three in a word of weight 1.
type bitsets struct {
	words  int
	sparse [][]sparseWord // by test: its words that are not zero
	dense  []denseBlock   // nil where the sparse form is faster
	// bitWeights is set where the weights are too large to write in digits. Bit i is then class i.
	bitWeights []float64
}

type sparseWord struct {
	mask   uint64
	index  int32
	weight int32 // of each bit
}

// newBitsets takes each test's classes and each class's weight.
func newBitsets(classes [][]int32, weights []int32) *bitsets {
	b := newSparseBitsets(classes, weights)
	b.makeDense()
	return b
}

func newSparseBitsets(classes [][]int32, weights []int32) *bitsets {
	bitsOf, wordWeights := assignBits(weights)
	b := &bitsets{words: len(wordWeights), sparse: make([][]sparseWord, len(classes))}
	row := b.newSet()
	var touched []int32
	var slab []sparseWord // many tests share one allocation
	for t := range classes {
		touched = touched[:0]
		for _, class := range classes[t] {
			for _, w := range bitsOf[class] {
				if row[w.index] == 0 {
					touched = append(touched, w.index)
				}
				row[w.index] |= w.mask
			}
		}
		if cap(slab) < len(touched) {
			slab = make([]sparseWord, 0, max(len(touched), min(1<<16, b.words*len(classes))))
		}
		for _, index := range touched {
			slab = append(slab, sparseWord{row[index], index, wordWeights[index]})
			row[index] = 0
		}
		b.sparse[t] = slab
		slab = slab[len(slab):]
	}
	return b
}

// newWeightedBitsets takes whole-number weights of any size, and their total.
func newWeightedBitsets(classes [][]int32, weights []float64, total float64) *bitsets {
	const mostInDigits = 1 << 30
	digits := slices.Repeat([]int32{1}, len(weights))
	if total > mostInDigits {
		b := newSparseBitsets(classes, digits)
		b.bitWeights = weights
		return b
	}
	for class, weight := range weights {
		digits[class] = int32(weight)
	}
	return newBitsets(classes, digits)
}

// assignBits returns the bits that stand for each class, and the weight of each word.
func assignBits(weights []int32) (bitsOf [][]sparseWord, wordWeights []int32) {
	bitsOf = make([][]sparseWord, len(weights))
	remainder := append([]int32(nil), weights...)
	for _, value := range placeValues(weights) {
		bit := 0
		for class := range remainder {
			for ; remainder[class] >= value; remainder[class] -= value {
				if bit%64 == 0 {
					wordWeights = append(wordWeights, value)
				}
				index := int32(len(wordWeights) - 1)
				words := bitsOf[class]
				if len(words) == 0 || words[len(words)-1].index != index {
					words = append(words, sparseWord{index: index})
				}
				words[len(words)-1].mask |= 1 << (bit % 64)
				bitsOf[class] = words
				bit++
			}
		}
	}
	return bitsOf, wordWeights
}

// placeValues returns the powers of one base, largest first, in which the weights take the fewest words.
func placeValues(weights []int32) (best []int32) {
	classesOfWeight := map[int32]int{}
	heaviest := int32(1)
	for _, w := range weights {
		classesOfWeight[w]++
		heaviest = max(heaviest, w)
	}
	fewest := math.MaxInt
	for base := int64(2); base <= 16; base++ {
		var powers []int32
		for top := int64(1); top <= int64(heaviest); top *= base {
			powers = append([]int32{int32(top)}, powers...)
			words := wordsNeeded(classesOfWeight, powers)
			if words < fewest {
				fewest, best = words, powers
			}
		}
	}
	return best
}

func wordsNeeded(classesOfWeight map[int32]int, powers []int32) (words int) {
	bitsUsed := make([]int, len(powers))
	for w, classes := range classesOfWeight {
		for i, power := range powers {
			bitsUsed[i] += int(w/power) * classes
			w %= power
		}
	}
	for _, n := range bitsUsed {
		words += (n + 63) / 64
	}
	return words
}

// newSet returns an empty set, with room for whole dense blocks.
func (b *bitsets) newSet() Set { return make(Set, (b.words+3)/4*4) }

// gain returns the weight that test would add to set.
func (b *bitsets) gain(set Set, test int32) (gain int) {
	for _, w := range b.sparse[test] {
		gain += bits.OnesCount64(w.mask&^set[w.index]) * int(w.weight)
	}
	return gain
}

// add puts what test covers into set, and returns the weight that is new.
func (b *bitsets) add(set Set, test int32) (gain int) {
	for _, w := range b.sparse[test] {
		had := set[w.index]
		set[w.index] = had | w.mask
		gain += bits.OnesCount64(w.mask&^had) * int(w.weight)
	}
	return gain
}

// gainByBit is gain for bitsets with bitWeights.
func (b *bitsets) gainByBit(set Set, test int32) (gain float64) {
	for _, w := range b.sparse[test] {
		for fresh := w.mask &^ set[w.index]; fresh != 0; fresh &= fresh - 1 {
			gain += b.bitWeights[int(w.index)*64+bits.TrailingZeros64(fresh)]
		}
	}
	return gain
}

// A denseBlock is four words of every test's bitset. Scoring one block at a time keeps what is
// uncovered in registers, which is several times faster for each word than add.
type denseBlock struct {
	rows    [][4]uint64 // by test
	all     [4]uint64
	weights [4]int
}

// makeDense copies the bitsets into dense blocks, unless they are so sparse that add is faster.
func (b *bitsets) makeDense() {
	const (
		callCost = 4 // the time of a call of add, in sparse words
		rowCost  = 3 // the time of a dense row, in sparse words
		mostRows = 1 << 15
	)
	sparseCost := 0
	for _, words := range b.sparse {
		sparseCost += callCost + len(words)
	}
	blocks := (b.words + 3) / 4
	rows := blocks * len(b.sparse)
	if rows > mostRows || rows*rowCost > sparseCost {
		return
	}
	b.dense = make([]denseBlock, blocks)
	for i := range b.dense {
		b.dense[i].rows = make([][4]uint64, len(b.sparse))
	}
	for t, words := range b.sparse {
		for _, w := range words {
			block, i := &b.dense[w.index/4], w.index%4
			block.rows[t][i] = w.mask
			block.all[i] |= w.mask
			block.weights[i] = int(w.weight)
		}
	}
}

// score returns the area and the head of an order, for those of the block's bits that are not settled.
func (k *denseBlock) score(settled *[4]uint64, order Order, cost []float64) (area float64, head int) {
	a, b, c, d := k.all[0]&^settled[0], k.all[1]&^settled[1], k.all[2]&^settled[2], k.all[3]&^settled[3]
	rows := k.rows[:len(cost)]
	for i, t := range order {
		left := bits.OnesCount64(a)*k.weights[0] + bits.OnesCount64(b)*k.weights[1]
		if c|d != 0 {
			left += bits.OnesCount64(c)*k.weights[2] + bits.OnesCount64(d)*k.weights[3]
		}
		area += float64(float64(left) * cost[t])
		row := &rows[t]
		a, b, c, d = a&^row[0], b&^row[1], c&^row[2], d&^row[3]
		if a|b|c|d == 0 {
			return area, i + 1
		}
	}
	return area, len(order)
}
