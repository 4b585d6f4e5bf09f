package engine

import (
	"math/bits"

	"frontload/model"
)

// Rand is a small random generator (wyrand) that inlines and can be copied or made anew
// for nothing. That lets each piece of parallel work have a stream of its own.
type Rand struct{ state uint64 }

// NewRand returns the generator for a seed.
func NewRand(seed int) Rand { return Rand{}.Stream(seed) }

// Stream returns the i-th generator derived from r, and leaves r as it is.
func (r Rand) Stream(i int) Rand {
	z := r.state + (uint64(i)+1)*0x9e3779b97f4a7c15 // SplitMix64
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return Rand{z ^ z>>31}
}

// Uint64 returns 64 random bits. It makes *Rand a source for math/rand/v2.
func (r *Rand) Uint64() uint64 {
	r.state += 0xa0761d6478bd642f
	high, low := bits.Mul64(r.state, r.state^0xe7037ed1a0b428db)
	return high ^ low
}

// IntN returns a number from 0 to n-1.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Float64 returns a number from 0 up to, but not including, 1.
func (r *Rand) Float64() float64 { return float64(r.Uint64()>>11) / (1 << 53) }

// Shuffle is the Fisher-Yates shuffle.
func (r *Rand) Shuffle(order model.Order) {
	for i := len(order) - 1; i > 0; i-- {
		j := r.IntN(i + 1)
		order[i], order[j] = order[j], order[i]
	}
}
