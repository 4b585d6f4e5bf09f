package format

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"

	"frontload/model"
)

// A Collected is the suite file of a project, opened so that collect can bring it up to date.
type Collected struct {
	// Suite is what the file holds, or nil if there is no file or it was set aside.
	Suite *model.Suite
	// HadConflicts says that git's conflict markers were in it. The first side of each conflict was taken.
	HadConflicts bool

	path    string
	text    []byte
	entries []*entry
}

// OpenCollected reads the suite file at path, if there is one. With setAside its contents are
// ignored, and Save replaces them all. A file from a newer frontload is refused either way.
func OpenCollected(path string, setAside bool) (*Collected, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return newCollected(path, text, setAside)
}

func newCollected(path string, whole []byte, setAside bool) (c *Collected, err error) {
	c = &Collected{path: path, text: whole}
	text, hadConflicts := takeFirstSides(bytes.TrimPrefix(c.text, []byte("\ufeff")))
	version := versionOf(text)
	if version <= collectedVersion && (setAside || len(bytes.TrimSpace(text)) == 0) {
		return c, nil
	}
	c.HadConflicts = hadConflicts
	if version <= flatVersion {
		c.Suite, err = ParseSuite(path, text)
	} else {
		var file *collectedFile
		file, err = decodeCollected(path, text)
		if err == nil {
			c.Suite, err = file.suite(path, text)
		}
		c.entries = file.Entries
	}
	if err != nil && version <= collectedVersion {
		err = fmt.Errorf("%w; frontload collect --fresh replaces it", err)
	}
	return c, err
}

// takeFirstSides resolves each of git's conflicts as its first side. The records' stamps show what that leaves stale.
func takeFirstSides(text []byte) (resolved []byte, hadConflicts bool) {
	if !bytes.Contains(text, []byte("<<<<<<< ")) {
		return text, false
	}
	keep := true
	for line := range bytes.Lines(text) {
		switch string(line[:min(len(line), 7)]) {
		case "<<<<<<<":
			hadConflicts = true
		case "|||||||", "=======":
			keep = false
		case ">>>>>>>":
			keep = true
		default:
			if keep {
				resolved = append(resolved, line...)
			}
		}
	}
	return resolved, hadConflicts
}

// Save writes a suite as a version 2 file, and reports whether that changed the file. The entries of
// files and units that are as they were keep every byte.
//
// The suite's requirements must be ordered by file, line, column and last line, and its units must hold its tests.
func (c *Collected) Save(s *model.Suite) (changed bool, err error) {
	text, err := c.updatedText(s)
	if err != nil || bytes.Equal(text, bytes.ReplaceAll(c.text, []byte("\r\n"), []byte("\n"))) {
		return false, err
	}
	return true, WriteFile(c.path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

func (c *Collected) updatedText(s *model.Suite) ([]byte, error) {
	entries, p := entriesOf(s), s.Project
	fileRecords(entries, c.entries, recordsOf(s))
	head := collectedHead{collectedVersion, s.Name, s.Unit, p.Runner, p.Targets, p.Flags, p.RootOnPath}
	return encodeCollected(head, entries)
}

// entriesOf returns a suite's entries without their coverage, by path.
func entriesOf(s *model.Suite) []*entry {
	p, byPath := s.Project, map[string]*entry{}
	at := func(path string) *entry {
		if byPath[path] == nil {
			byPath[path] = &entry{entryHead: entryHead{Path: path}}
		}
		return byPath[path]
	}
	for name, hashes := range p.Files {
		at(name).Hashes = hashes
	}
	for _, name := range p.Shared {
		at(name).Shared = true
	}
	definedIn := map[string]string{}
	for file, sources := range p.Sources {
		for id := range sources {
			definedIn[id] = file
		}
	}
	index := s.Index()
	for _, unit := range p.Units {
		e := at(unit.Path)
		e.Prefix, e.Startup = unit.Prefix, unit.Startup
		for _, id := range unit.Tests {
			test, file := s.Tests[index[id]], definedIn[id]
			t := entryTest{
				Name: strings.TrimPrefix(id, unit.Prefix), Seconds: test.Seconds, Note: test.Note,
				Lines: p.Sources[file][id], Setup: p.Setups[id], Needs: p.Needs[id], BrokenBy: p.BrokenBy[id],
			}
			if file != unit.Path {
				t.File = file
			}
			for bit, name := range traitNames {
				if p.Traits[id].Has(1 << bit) {
					t.Traits = append(t.Traits, name)
				}
			}
			e.Tests = append(e.Tests, t)
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *entry) int { return ComparePaths(a.Path, b.Path) })
}

// A coverageList is the requirements of one file that a test of a unit covers.
type coverageList struct {
	test         int
	requirements []int32
}

// recordsOf returns the contents of a suite's records.
func recordsOf(s *model.Suite) map[recordKey]*coverageRecord {
	records, index := map[recordKey]*coverageRecord{}, s.Index()
	type position struct {
		unit string
		test int32
	}
	positions := make(map[string]position, len(s.Tests))
	for _, unit := range s.Project.Units {
		byFile := map[string][]coverageList{}
		for i, id := range unit.Tests {
			positions[id] = position{unit.Path, int32(i)}
			covers := slices.Sorted(slices.Values(s.Tests[index[id]].Covers))
			for len(covers) > 0 {
				file, n := s.Requirements[covers[0]].File, 1
				for n < len(covers) && s.Requirements[covers[n]].File == file {
					n++
				}
				byFile[file] = append(byFile[file], coverageList{i, covers[:n]})
				covers = covers[n:]
			}
		}
		for file, lists := range byFile {
			records[recordKey{unit.Path, file}] = packRecord(s, lists)
		}
	}
	for file, ids := range s.Project.Opens {
		openers := map[recordKey][]int32{}
		for _, id := range ids {
			key := recordKey{positions[id].unit, file}
			openers[key] = append(openers[key], positions[id].test)
		}
		for key, tests := range openers {
			if records[key] == nil {
				records[key] = &coverageRecord{}
			}
			records[key].Opens = packCovers(tests)
		}
	}
	return records
}

func packRecord(s *model.Suite, lists []coverageList) *coverageRecord {
	var used []int32
	for _, list := range lists {
		used = append(used, list.requirements...)
	}
	slices.Sort(used)
	used = slices.Compact(used)
	blocks := make([]extent, len(used))
	for i, requirement := range used {
		blocks[i] = extentOf(s.Requirements[requirement])
	}

	r, numberOf, nextTest := &coverageRecord{Blocks: packBlocks(blocks)}, map[string]int{}, 0
	for _, list := range lists {
		local, at := make([]int32, len(list.requirements)), 0
		for i, requirement := range list.requirements {
			for used[at] != requirement {
				at++
			}
			local[i] = int32(at)
		}
		r.Covers = binary.AppendUvarint(r.Covers, uint64(list.test-nextTest))
		nextTest = list.test + 1
		packed := packCovers(local)
		if number, ok := numberOf[string(packed)]; ok {
			r.Covers = binary.AppendUvarint(r.Covers, uint64(2*number+1))
		} else {
			numberOf[string(packed)] = len(numberOf)
			r.Covers = append(binary.AppendUvarint(r.Covers, uint64(2*len(packed))), packed...)
		}
	}
	return r
}

// fileRecords gives the entries their coverage. An entry that is otherwise as it was keeps its old
// records. Wherever those do not give the wanted coverage, a new record goes into an entry that has changed.
func fileRecords(entries, old []*entry, wanted map[recordKey]*coverageRecord) {
	byPath, changed := map[string]*entry{}, map[string]*entry{}
	for _, e := range entries {
		byPath[e.Path], changed[e.Path] = e, e
	}
	nextRevision := map[recordKey]int{}
	for _, was := range old {
		if was == nil || byPath[was.Path] == nil {
			continue
		}
		e := byPath[was.Path]
		if e.entryHead == was.entryHead && bytes.Equal(e.Hashes, was.Hashes) && reflect.DeepEqual(e.Tests, was.Tests) {
			e.Coverage = slices.Clone(was.Coverage)
			delete(changed, e.Path)
		}
	}
	s := stampsOf(entries)
	for _, e := range entries {
		// An entry whose own records are void comes from a merge, and is rewritten.
		misfits := func(r *coverageRecord) bool { return r.Unit == "" && !s.fitsTests(r, r.keyIn(e)) }
		if slices.ContainsFunc(e.Coverage, misfits) {
			e.Coverage, changed[e.Path] = nil, e
		}
		for _, r := range e.Coverage {
			nextRevision[r.keyIn(e)] = max(nextRevision[r.keyIn(e)], r.Revision+1)
		}
	}
	var anyChanged *entry
	if len(changed) > 0 {
		anyChanged = changed[slices.Min(slices.Collect(maps.Keys(changed)))]
	}

	kept := chooseRecords(entries, s)
	for key := range kept {
		if wanted[key] == nil {
			wanted[key] = &coverageRecord{} // to say that the unit no longer uses the file
		}
	}
	compareKeys := func(a, b recordKey) int { return cmp.Or(cmp.Compare(a.unit, b.unit), cmp.Compare(a.file, b.file)) }
	for _, key := range slices.SortedFunc(maps.Keys(wanted), compareKeys) {
		r := wanted[key]
		if c, ok := kept[key]; ok && !c.isStale() && c.hasSameContents(r) || s.text[key.file] == "" {
			continue
		}
		holder := cmp.Or(changed[key.unit], changed[key.file], anyChanged, byPath[key.unit])
		r.Stamp, r.Revision = s.of(key), nextRevision[key]
		if key.unit != holder.Path {
			r.Unit = key.unit
		}
		if key.file != holder.Path {
			r.File = key.file
		}
		isSuperseded := func(other *coverageRecord) bool { return other.keyIn(holder) == key }
		holder.Coverage = append(slices.DeleteFunc(holder.Coverage, isSuperseded), r)
	}
}

// parts is the number of dividers in a file. A folder's entries go before the one that its name hashes to.
// Git cannot merge two insertions at one place, and in plain alphabetical order new packages would often be that.
const parts = 64

func (e *entry) part() int {
	folder := path.Dir(e.Path)
	if e.Hashes == nil {
		folder = e.Path // a Go package
	}
	return int(crc32.ChecksumIEEE([]byte(folder)) % parts)
}

// encodeCollected gives each entry a first and a last line that seldom change, so that edits to
// neighbouring entries are never on neighbouring lines.
func encodeCollected(head collectedHead, entries []*entry) ([]byte, error) {
	var byPart [parts][]*entry
	for _, e := range entries {
		byPart[e.part()] = append(byPart[e.part()], e)
	}
	var text bytes.Buffer
	var errs []error
	writeOpen := func(object any) {
		encoded, err := json.Marshal(object)
		errs = append(errs, err)
		text.Write(bytes.TrimSuffix(encoded, []byte("}")))
	}
	writeOpen(head)
	text.WriteString(",\n\"entries\":[\n")
	for part, entries := range byPart {
		for _, e := range entries {
			writeOpen(e.entryHead)
			if e.Hashes != nil {
				encoded, _ := json.Marshal(e.Hashes) // bytes always marshal
				fmt.Fprintf(&text, ",\n\"hashes\":%s", encoded)
			}
			if len(e.Tests) > 0 {
				errs = append(errs, writeList(&text, "tests", e.Tests))
			}
			if len(e.Coverage) > 0 {
				errs = append(errs, writeList(&text, "coverage", e.Coverage))
			}
			text.WriteString("\n},\n")
		}
		fmt.Fprintf(&text, "{\"part\":%d}", part+1)
		if part+1 < parts {
			text.WriteString(",")
		}
		text.WriteString("\n")
	}
	text.WriteString("]}\n")
	return text.Bytes(), errors.Join(errs...)
}
