package runner

import "hash/crc32"

// A Shard is one of several parts of a project's units.
type Shard struct {
	// Index counts from 0, up to Count.
	Index int `json:"index"`
	Count int `json:"count"`
	// Assigned gives the shard of each unit whose time is known.
	Assigned map[string]int `json:"assigned"`
}

// Holds reports whether a unit belongs to the shard. A nil shard holds all. Units that were not
// assigned are spread by a checksum of their names, which the pytest plugin computes in the same way.
func (s *Shard) Holds(unit string) bool {
	if s == nil {
		return true
	}
	if index, ok := s.Assigned[unit]; ok {
		return index == s.Index
	}
	return int(crc32.ChecksumIEEE([]byte(unit))%uint32(s.Count)) == s.Index
}
