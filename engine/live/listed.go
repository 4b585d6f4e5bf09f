package live

import (
	"encoding/binary"
	"errors"
	"slices"

	"frontload/model"
)

// A suite file sorts each test's requirements, but a table may list them in any order. That order decides
// how sums round and which moves some algorithms try, so a saved run keeps it beside its suite.

// packListed returns, by test, the requirements in their order, for each test whose order is not the sorted one.
// A list is pairs of signed varints: how far a stretch of consecutive requirements starts from the end of the
// last, and its length.
func packListed(s *model.Suite) map[int][]byte {
	listed := map[int][]byte{}
	for t, test := range s.Tests {
		if slices.IsSorted(test.Covers) {
			continue
		}
		var packed []byte
		var end int32
		for rest := test.Covers; len(rest) > 0; {
			length := 1
			for length < len(rest) && rest[length] == rest[length-1]+1 {
				length++
			}
			packed = binary.AppendVarint(packed, int64(rest[0]-end))
			packed = binary.AppendVarint(packed, int64(length))
			end, rest = rest[length-1]+1, rest[length:]
		}
		listed[t] = packed
	}
	return listed
}

var errListedDamaged = errors.New(`its "listed" requirements are not those of its suite`)

// restoreListed puts the requirements of a suite that was just read back in the order that packListed found.
func restoreListed(s *model.Suite, listed map[int][]byte) error {
	for t, packed := range listed {
		if t < 0 || t >= len(s.Tests) {
			return errListedDamaged
		}
		sorted := s.Tests[t].Covers
		covers := unpackListed(packed, len(sorted))
		if !slices.Equal(slices.Sorted(slices.Values(covers)), sorted) {
			return errListedDamaged
		}
		s.Tests[t].Covers = covers
	}
	return nil
}

// unpackListed returns at most some requirements, or nil if the list is damaged or has more.
func unpackListed(packed []byte, most int) (covers []int32) {
	var next int32
	for len(packed) > 0 {
		var pair [2]int64
		for i := range pair {
			value, size := binary.Varint(packed)
			if size <= 0 {
				return nil
			}
			pair[i], packed = value, packed[size:]
		}
		skip, length := pair[0], pair[1]
		if length > int64(most-len(covers)) {
			return nil
		}
		next += int32(skip)
		for range length {
			covers = append(covers, next)
			next++
		}
	}
	return covers
}
