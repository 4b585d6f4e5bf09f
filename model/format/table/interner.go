package table

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
)

// An interner numbers distinct names from 0, in the order that they first come.
//
// Reading pairs is mostly this, so it has two short cuts in front of a map (see BenchmarkInterner): a name that
// is a small number indexes a slice, and any other is first compared with the one that came next the last time.
type interner struct {
	// Name i is text[bounds[i]:bounds[i+1]].
	text    strings.Builder
	bounds  []int
	entries []entry
	// byHash finds a name by its hash. With no pointers in it, it is quicker than a map of strings.
	byHash map[uint64]int32
	seed   maphash.Seed
	// byValue takes the place of byHash for names that are small numbers. It holds their number plus 1.
	byValue []int32
	// last is the number most recently returned.
	last    int32
	scratch []byte
}

// byValueLimit bounds the memory that a few large numbers can take.
const byValueLimit = 1 << 21

type entry struct {
	// prefix is the name's first eight bytes.
	prefix uint64
	size   int32
	// successor is the name that came next the last time. Tests cover the same stretches of code.
	successor int32
}

func newInterner() *interner {
	return &interner{bounds: []int{0}, byHash: map[uint64]int32{}, seed: maphash.MakeSeed()}
}

func (n *interner) count() int { return len(n.entries) }

func (n *interner) name(number int32) string {
	return n.text.String()[n.bounds[number]:n.bounds[number+1]]
}

// prefixOf returns the first eight bytes of a name, which needs capacity for eight.
func prefixOf(name []byte) uint64 {
	return binary.LittleEndian.Uint64(name[:8]) & (1<<(8*uint(len(name))) - 1)
}

// is reports whether name has the given number.
func (n *interner) is(number int32, prefix uint64, name []byte) bool {
	e := &n.entries[number]
	return e.prefix == prefix && int(e.size) == len(name) &&
		(len(name) <= 8 || n.name(number) == string(name))
}

// isLast reports whether name is the one most recently numbered.
func (n *interner) isLast(name []byte) bool {
	return len(n.entries) > 0 && cap(name) >= 8 && n.is(n.last, prefixOf(name), name)
}

// number returns a name's number, and gives it the next one if it is new.
func (n *interner) number(name []byte) int32 {
	if cap(name) < 8 {
		name = append(make([]byte, 0, 8), name...)
	}
	prefix := prefixOf(name)
	if value, ok := smallNumber(prefix, len(name)); ok && value < byValueLimit {
		if value >= len(n.byValue) {
			grown := make([]int32, 1<<bits.Len(uint(value)))
			copy(grown, n.byValue)
			n.byValue = grown
		}
		if n.byValue[value] == 0 {
			n.byValue[value] = n.add(prefix, name) + 1
		}
		n.last = n.byValue[value] - 1
		return n.last
	}
	if len(n.entries) > 0 {
		guess := n.entries[n.last].successor
		if n.is(guess, prefix, name) {
			n.last = guess
			return guess
		}
	}
	number := n.lookUp(prefix, name)
	n.entries[n.last].successor = number
	n.last = number
	return number
}

// lookUp finds or adds a name in the map. Of two names with one hash, the later takes the next key.
func (n *interner) lookUp(prefix uint64, name []byte) int32 {
	for key := maphash.Bytes(n.seed, name); ; key++ {
		number, ok := n.byHash[key]
		if !ok {
			number = n.add(prefix, name)
			n.byHash[key] = number
		}
		if n.is(number, prefix, name) {
			return number
		}
	}
}

// numberOf is number for a string.
func (n *interner) numberOf(name string) int32 {
	n.scratch = append(n.scratch[:0], name...)
	return n.number(n.scratch)
}

// smallNumber reads a name of up to seven digits with no leading zero. It converts all the
// digits at once: into pairs, then fours, then the whole.
func smallNumber(prefix uint64, size int) (value int, ok bool) {
	if size == 0 || size > 7 || byte(prefix) == '0' {
		return 0, false
	}
	digits := (prefix ^ '0'*everyByte) << (64 - 8*uint(size))
	if (digits|(digits+6*everyByte))&(0xf0*everyByte) != 0 { // some byte is above 9
		return 0, false
	}
	twos := (digits*10 + digits>>8) & 0x00ff00ff00ff00ff
	fours := (twos*100 + twos>>16) & 0x0000ffff0000ffff
	return int(uint32(fours*10000 + fours>>32)), true
}

func (n *interner) add(prefix uint64, name []byte) int32 {
	number := int32(len(n.entries))
	if len(n.entries) == cap(n.entries) {
		// Doubling touches a fifth of the memory that append's growth by quarters does.
		n.entries = slices.Grow(n.entries, len(n.entries))
		n.bounds = slices.Grow(n.bounds, len(n.bounds))
		n.text.Grow(n.text.Len())
	}
	n.text.Write(name)
	n.bounds = append(n.bounds, n.text.Len())
	n.entries = append(n.entries, entry{prefix: prefix, size: int32(len(name)), successor: number})
	return number
}
