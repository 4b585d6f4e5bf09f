package format

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"frontload/model"
)

// A collectedFile is a version 2 suite file. docs/collect.md describes it.
//
// It has an entry for each file of the project and each unit of tests. Collect rewrites only the
// entries of what has changed, so two branches that touch different packages never edit the same
// lines. An edit changes the coverage of other packages' tests too; their new coverage is filed
// under the edited file, and supersedes the old without removing it.
type collectedFile struct {
	collectedHead
	Entries []*entry `json:"entries"`
}

type collectedHead struct {
	Version int      `json:"version"`
	Name    string   `json:"name,omitempty"`
	Unit    string   `json:"unit,omitempty"`
	Runner  string   `json:"runner"`
	Targets []string `json:"targets,omitempty"`
	Flags   []string `json:"flags,omitempty"`

	RootOnPath bool `json:"root_on_path,omitempty"`
}

// An entry is a file, a unit of tests, or both. One that has only a Part is a divider.
type entry struct {
	entryHead
	Hashes   []byte            `json:"hashes,omitzero"`
	Tests    []entryTest       `json:"tests,omitempty"`
	Coverage []*coverageRecord `json:"coverage,omitempty"`
}

type entryHead struct {
	Part    int     `json:"part,omitempty"`
	Path    string  `json:"path,omitempty"`
	Shared  bool    `json:"shared,omitempty"`
	Prefix  string  `json:"prefix,omitempty"`
	Startup float64 `json:"startup,omitempty"`
}

type entryTest struct {
	// Name is the id without the entry's prefix.
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	// File is where the test is defined, if that is known and is not the entry's path.
	File     string   `json:"file,omitempty"`
	Lines    [2]int32 `json:"lines,omitzero"`
	Setup    string   `json:"setup,omitempty"`
	Note     string   `json:"note,omitempty"`
	Traits   []string `json:"traits,omitempty"`
	Needs    []string `json:"needs,omitempty"`
	BrokenBy []string `json:"broken_by,omitempty"`
}

// traitNames has a name for each bit of a model.Trait, the lowest first.
var traitNames = []string{"failed", "skipped", "fails_alone", "fails_repeated", "stale"}

// A coverageRecord says what the tests of one unit cover of one file.
type coverageRecord struct {
	// Unit and File are paths. Either is left out where it is that of the entry that holds the record.
	Unit string `json:"unit,omitempty"`
	File string `json:"file,omitempty"`
	// Stamp is the checksums of the unit's list of tests and of the file's text, when this was measured.
	Stamp string `json:"stamp"`
	// Revision decides between records of the same unit and file. The highest holds.
	Revision int `json:"revision,omitempty"`
	// Blocks is unsigned varints, three for each block: its line less the last one's, its length, and its column.
	Blocks []byte `json:"blocks,omitempty"`
	// Covers is unsigned varints. Each test that covers anything has the number of tests skipped to reach
	// it, and then n. If n is odd, it covers the same as the test that gave list number n/2.
	// Otherwise a new list follows, of n/2 bytes, packed as suiteTest.Covers is.
	Covers []byte `json:"covers,omitempty"`
	// Opens lists the tests that open the file, packed as suiteTest.Covers is.
	Opens []byte `json:"opens,omitempty"`
}

type recordKey struct{ unit, file string }

func (r *coverageRecord) keyIn(holder *entry) recordKey {
	return recordKey{cmp.Or(r.Unit, holder.Path), cmp.Or(r.File, holder.Path)}
}

func (r *coverageRecord) hasSameContents(other *coverageRecord) bool {
	return slices.Equal(r.Blocks, other.Blocks) && slices.Equal(r.Covers, other.Covers) && slices.Equal(r.Opens, other.Opens)
}

// stamps holds the halves of coverageRecord.Stamp, by path.
type stamps struct{ tests, text map[string]string }

const halfStamp = 8

func stampsOf(entries []*entry) stamps {
	s := stamps{map[string]string{}, map[string]string{}}
	for _, e := range entries {
		if e.Hashes != nil {
			s.text[e.Path] = fmt.Sprintf("%08x", crc32.ChecksumIEEE(e.Hashes))
		}
		if len(e.Tests) > 0 {
			var names []byte
			for _, test := range e.Tests {
				names = append(append(names, test.Name...), '\n')
			}
			s.tests[e.Path] = fmt.Sprintf("%08x", crc32.ChecksumIEEE(names))
		}
	}
	return s
}

func (s stamps) of(key recordKey) string { return s.tests[key.unit] + s.text[key.file] }

// A choice is the record that holds for a unit and a file.
type choice struct {
	*coverageRecord
	// isCurrent says that it was measured on the file's present text. After a merge there may be no such record.
	isCurrent bool
	// isDisputed says that a merge has brought another, as good and different.
	isDisputed bool
}

func (c choice) isStale() bool { return !c.isCurrent || c.isDisputed }

// chooseRecords returns the record that holds for each unit and file. Those of an earlier list of tests are void.
func chooseRecords(entries []*entry, s stamps) map[recordKey]choice {
	chosen := map[recordKey]choice{}
	for _, e := range entries {
		for _, r := range e.Coverage {
			key := r.keyIn(e)
			if !s.fitsTests(r, key) || s.text[key.file] == "" {
				continue
			}
			candidate := choice{coverageRecord: r, isCurrent: r.Stamp[halfStamp:] == s.text[key.file]}
			best, exists := chosen[key]
			switch {
			case !exists || candidate.isCurrent && !best.isCurrent:
				best = candidate
			case candidate.isCurrent != best.isCurrent:
			case r.Revision > best.Revision:
				best = candidate
			case r.Revision == best.Revision && !r.hasSameContents(best.coverageRecord):
				best.isDisputed = true
			}
			chosen[key] = best
		}
	}
	return chosen
}

func (s stamps) fitsTests(r *coverageRecord, key recordKey) bool {
	return len(r.Stamp) == 2*halfStamp && r.Stamp[:halfStamp] == s.tests[key.unit]
}

// An extent is where a block or line is in its file.
type extent struct{ line, column, endLine int32 }

func compareExtents(a, b extent) int {
	return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column), cmp.Compare(a.endLine, b.endLine))
}

func extentOf(r model.Requirement) extent { return extent{r.Line, r.Column, max(r.Line, r.EndLine)} }

// packBlocks takes blocks in order.
func packBlocks(blocks []extent) (packed []byte) {
	var line int32
	for _, b := range blocks {
		for _, n := range []int32{b.line - line, b.endLine - b.line, b.column} {
			packed = binary.AppendUvarint(packed, uint64(n))
		}
		line = b.line
	}
	return packed
}

// unpackBlocks reports whether packed is whole, and in order without repeats.
func unpackBlocks(packed []byte) (blocks []extent, ok bool) {
	const limit = math.MaxInt32 / 2
	reader := varints{rest: packed}
	blocks = make([]extent, 0, len(packed)/3)
	for line := 0; len(reader.rest) > 0; {
		line += reader.next(limit - line)
		b := extent{line: int32(line), endLine: int32(line + reader.next(limit))}
		b.column = int32(reader.next(limit))
		if reader.failed || len(blocks) > 0 && compareExtents(blocks[len(blocks)-1], b) >= 0 {
			return nil, false
		}
		blocks = append(blocks, b)
	}
	return blocks, true
}

// varints reads unsigned varints. After a failure it gives zeros.
type varints struct {
	rest   []byte
	failed bool
}

func (v *varints) next(most int) int {
	n, size := binary.Uvarint(v.rest)
	if size <= 0 || most < 0 || n > uint64(most) {
		v.rest, v.failed = nil, true
		return 0
	}
	v.rest = v.rest[size:]
	return int(n)
}

// eachCoveringTest reads coverageRecord.Covers, for a unit of so many tests. It reports whether that is whole.
func eachCoveringTest(covers []byte, tests int, visit func(test int, list []byte)) (ok bool) {
	reader := varints{rest: covers}
	lists := make([][]byte, 0, 16)
	for test := 0; len(reader.rest) > 0; test++ {
		test += reader.next(tests - test - 1)
		n := reader.next(math.MaxInt32)
		list := n / 2
		if n%2 == 0 && n/2 <= len(reader.rest) {
			list = len(lists)
			lists = append(lists, reader.rest[:n/2])
			reader.rest = reader.rest[n/2:]
		} else if n%2 == 0 || list >= len(lists) {
			return false
		}
		if reader.failed {
			return false
		}
		visit(test, lists[list])
	}
	return true
}
