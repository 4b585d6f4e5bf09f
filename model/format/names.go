package format

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
)

// names numbers distinct names from 0, in the order that they first come.
//
// Reading pairs is mostly this. It is three times as quick as a map: it holds no pointers,
// compares short names as one word, and seldom needs a hash at all.
type names struct {
	// Name i is text[bounds[i]:bounds[i+1]].
	text    []byte
	bounds  []int
	entries []nameEntry
	// slots is an open hash table, at most half full.
	slots  []nameSlot
	hashed int
	seed   maphash.Seed
	// byValue stands in for slots where names are small numbers, and keeps neighbours together in the cache.
	byValue []int32
	// last is the number most recently returned.
	last int32
}

// byValueLimit bounds the memory that a few large numbers can take.
const byValueLimit = 1 << 21

type nameEntry struct {
	// prefix is the first eight bytes.
	prefix uint64
	size   int32
	// follows is the name that came next the last time. Code runs in stretches, so it is tried first.
	follows int32
}

type nameSlot struct {
	hash uint32
	// ordinal is the number plus 1, or 0 in an empty slot.
	ordinal int32
}

func newNames() *names {
	return &names{bounds: []int{0}, slots: make([]nameSlot, 64), seed: maphash.MakeSeed()}
}

func (n *names) count() int { return len(n.entries) }

func (n *names) name(number int32) []byte { return n.text[n.bounds[number]:n.bounds[number+1]] }

// prefixOf returns the first eight bytes of a name, which needs capacity for eight.
func prefixOf(name []byte) uint64 {
	return binary.LittleEndian.Uint64(name[:8]) & (1<<(8*uint(len(name))) - 1)
}

func (n *names) is(number int32, prefix uint64, name []byte) bool {
	e := &n.entries[number]
	return e.prefix == prefix && int(e.size) == len(name) &&
		(len(name) <= 8 || string(n.text[n.bounds[number]:][:len(name)]) == string(name))
}

// isLast reports whether name is the one most recently numbered.
func (n *names) isLast(name []byte) bool {
	return len(n.entries) > 0 && cap(name) >= 8 && n.is(n.last, prefixOf(name), name)
}

func (n *names) number(name []byte) int32 {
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
		if guess := n.entries[n.last].follows; n.is(guess, prefix, name) {
			n.last = guess
			return guess
		}
	}
	number := n.lookUp(prefix, name)
	n.entries[n.last].follows, n.last = number, number
	return number
}

// smallNumber reads a name of up to seven digits with no leading zero, all digits at once.
func smallNumber(prefix uint64, size int) (value int, ok bool) {
	if size == 0 || size > 7 || byte(prefix) == '0' {
		return 0, false
	}
	digits := (prefix ^ '0'*everyByte) << (64 - 8*uint(size))
	if (digits|(digits+6*everyByte))&(0xf0*everyByte) != 0 {
		return 0, false
	}
	twos := (digits*10 + digits>>8) & 0x00ff00ff00ff00ff
	fours := (twos*100 + twos>>16) & 0x0000ffff0000ffff
	return int(uint32(fours*10000 + fours>>32)), true
}

func (n *names) add(prefix uint64, name []byte) int32 {
	number := int32(len(n.entries))
	if len(n.entries) == cap(n.entries) { // append alone grows by a quarter, and touches five times the memory
		n.entries, n.bounds, n.text = slices.Grow(n.entries, len(n.entries)), slices.Grow(n.bounds, len(n.bounds)), slices.Grow(n.text, len(n.text))
	}
	n.text = append(n.text, name...)
	n.bounds, n.entries = append(n.bounds, len(n.text)), append(n.entries, nameEntry{prefix, int32(len(name)), number})
	return number
}

func (n *names) lookUp(prefix uint64, name []byte) int32 {
	const golden = 0x9e3779b97f4a7c15
	hash := uint32((prefix ^ prefix>>29 + uint64(len(name))) * golden >> 32)
	if len(name) > 8 {
		hash = uint32(maphash.Bytes(n.seed, name))
	}
	i := n.home(hash)
	for ; n.slots[i].ordinal != 0; i = (i + 1) & (len(n.slots) - 1) {
		if s := n.slots[i]; s.hash == hash && n.is(s.ordinal-1, prefix, name) {
			return s.ordinal - 1
		}
	}
	number := n.add(prefix, name)
	n.slots[i] = nameSlot{hash, number + 1}
	if n.hashed++; 2*n.hashed > len(n.slots) {
		n.grow()
	}
	return number
}

func (n *names) home(hash uint32) int { return int(uint64(hash) * uint64(len(n.slots)) >> 32) }

func (n *names) grow() {
	old := n.slots
	n.slots = make([]nameSlot, 2*len(old))
	for _, s := range old {
		if s.ordinal != 0 {
			i := n.home(s.hash)
			for n.slots[i].ordinal != 0 {
				i = (i + 1) & (len(n.slots) - 1)
			}
			n.slots[i] = s
		}
	}
}
