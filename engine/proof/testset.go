package proof

import (
	"iter"
	"math/bits"
)

// A testSet has a bit for each test.
type testSet []uint64

func newTestSet(tests int) testSet { return make(testSet, (tests+63)/64) }
func (s testSet) has(t int32) bool { return s[t>>6]>>(t&63)&1 != 0 }
func (s testSet) add(t int32)      { s[t>>6] |= 1 << (t & 63) }
func (s testSet) remove(t int32)   { s[t>>6] &^= 1 << (t & 63) }

// all yields the tests in rising order. The test just yielded may be removed.
func (s testSet) all() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(int32(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
