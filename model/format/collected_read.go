package format

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"frontload/model"
	"frontload/model/format/internal/input"
)

// ComparePaths orders the units of a collected suite: as their runners list them, folder by folder.
func ComparePaths(a, b string) int {
	return strings.Compare(strings.ReplaceAll(a, "/", "\x00"), strings.ReplaceAll(b, "/", "\x00"))
}

func parseCollected(name string, text []byte) (*model.Suite, error) {
	var file collectedFile
	if err := decodeJSON(name, text, "suite file", collectedVersion, &file); err != nil {
		return nil, err
	}
	return file.suite(name, text)
}

// A collectedReader makes a suite of a file's entries.
type collectedReader struct {
	input.Listing
	// units is by path.
	units map[string]unitRange
	// places says where each entry is, by path.
	places map[string]input.Place
}

// A unitRange is where a unit's tests are in the suite.
type unitRange struct{ first, count int }

func (f *collectedFile) suite(name string, text []byte) (*model.Suite, error) {
	r := &collectedReader{units: map[string]unitRange{}, places: map[string]input.Place{}}
	r.Name, r.Unit = f.Name, f.Unit
	r.Project = &model.Project{
		Runner: f.Runner, Targets: f.Targets, Flags: f.Flags,
		Files: map[string][]byte{}, Sources: map[string]map[string][2]int32{}, Opens: map[string][]string{},
		Needs: map[string][]string{}, BrokenBy: map[string][]string{}, Traits: map[string]model.Trait{},
	}
	// The decoder tells no lines, so each entry is found by its key.
	doc, offset := input.Document{Path: name, Text: text}, 0
	var entries []*entry
	for _, e := range f.Entries {
		if e == nil || e.Path == "" {
			continue
		}
		offset += bytes.Index(text[offset:], []byte(`"path":`)) + 1
		if first, ok := r.places[e.Path]; ok {
			return nil, doc.At(offset).Errorf("%s has two entries, the first on line %d", input.Quote(e.Path), first.Line)
		}
		r.places[e.Path] = doc.At(offset)
		e.Coverage = slices.DeleteFunc(e.Coverage, func(r *coverageRecord) bool { return r == nil })
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b *entry) int { return ComparePaths(a.Path, b.Path) })

	stamps := stampsOf(entries)
	for _, e := range entries {
		if err := r.addEntry(e, stamps); err != nil {
			return nil, err
		}
	}
	if err := r.addCoverage(chooseRecords(entries, stamps)); err != nil {
		return nil, input.Place{Path: name}.Wrap(err)
	}
	r.DropUncovered()
	if err := cmp.Or(r.CheckRepeats(), r.Check(name)); err != nil {
		return nil, err
	}
	return &r.Suite, nil
}

func (r *collectedReader) addEntry(e *entry, s stamps) error {
	p, place := r.Project, r.places[e.Path]
	if e.Hashes != nil {
		p.Files[e.Path] = e.Hashes
	}
	if e.Shared {
		p.Shared = append(p.Shared, e.Path)
	}
	if len(e.Tests) == 0 {
		return nil
	}
	// A merge of two edits to one unit's tests leaves a list that neither side measured.
	var unitTraits model.Trait
	if slices.ContainsFunc(e.Coverage, func(r *coverageRecord) bool { return r.Unit == "" && !s.fitsTests(r, r.keyIn(e)) }) {
		unitTraits = model.Stale
	}
	r.units[e.Path] = unitRange{len(r.Tests), len(e.Tests)}
	unit := model.TestUnit{Path: e.Path, Prefix: e.Prefix, Startup: e.Startup}
	for _, t := range e.Tests {
		id := e.Prefix + t.Name
		unit.Tests = append(unit.Tests, id)
		if t.Seconds < 0 {
			return place.Errorf("the time of the test %s is negative", input.Quote(id))
		}
		if err := r.Add(model.Test{ID: id, Seconds: t.Seconds, Note: t.Note}, place); err != nil {
			return err
		}
		traits := unitTraits
		for _, name := range t.Traits {
			bit := slices.Index(traitNames, name)
			if bit < 0 {
				return place.Errorf("the test %s has the unknown trait %s", input.Quote(id), input.Quote(name))
			}
			traits |= 1 << bit
		}
		if traits != 0 {
			p.Traits[id] = traits
		}
		if len(t.Needs) > 0 {
			p.Needs[id] = t.Needs
		}
		if len(t.BrokenBy) > 0 {
			p.BrokenBy[id] = t.BrokenBy
		}
		if t.Lines != [2]int32{} {
			file := cmp.Or(t.File, e.Path)
			if p.Sources[file] == nil {
				p.Sources[file] = map[string][2]int32{}
			}
			p.Sources[file][id] = t.Lines
		}
	}
	p.Units = append(p.Units, unit)
	return nil
}

// A coverageList is the requirements of one file that a test covers. Tests that cover the same share one.
type coverageList struct {
	test         int
	requirements []int32
}

// addCoverage makes the requirements, file by file, and gives each test its own.
func (r *collectedReader) addCoverage(chosen map[recordKey]choice) error {
	byFile := map[string][]recordKey{}
	for key := range chosen {
		byFile[key.file] = append(byFile[key.file], key)
	}
	var lists []coverageList
	sizes, pairs := make([]int, len(r.Tests)), 0
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		keys := byFile[file]
		slices.SortFunc(keys, func(a, b recordKey) int { return cmp.Compare(r.units[a.unit].first, r.units[b.unit].first) })
		numbers, ok := r.addRequirements(file, keys, chosen)
		before := len(lists)
		for i := 0; ok && i < len(keys); i++ {
			lists, ok = r.appendLists(lists, keys[i], chosen[keys[i]], numbers[i])
		}
		if !ok {
			return r.places[file].Errorf("the coverage of %s is damaged", input.Quote(file))
		}
		for _, list := range lists[before:] {
			sizes[list.test] += len(list.requirements)
			pairs += len(list.requirements)
		}
		if err := input.CheckSize(0, len(r.Requirements), pairs); err != nil {
			return err
		}
	}
	covers := make([]int32, pairs)
	for t, size := range sizes {
		r.Tests[t].Covers, covers = covers[:0:size], covers[size:]
	}
	for _, list := range lists {
		test := &r.Tests[list.test]
		test.Covers = append(test.Covers, list.requirements...)
	}
	return nil
}

// addRequirements adds the blocks of a file's records, each once, and returns the numbers of each record's.
func (r *collectedReader) addRequirements(file string, keys []recordKey, chosen map[recordKey]choice) ([][]int32, bool) {
	blocks := make([][]extent, len(keys))
	var all []extent
	for i, key := range keys {
		var ok bool
		blocks[i], ok = unpackBlocks(chosen[key].Blocks)
		if !ok {
			return nil, false
		}
		all = uniteBlocks(all, blocks[i])
	}
	numbers := make([][]int32, len(keys))
	for i := range keys {
		numbers[i] = make([]int32, len(blocks[i]))
		at := 0
		for j, b := range blocks[i] {
			for all[at] != b {
				at++
			}
			numbers[i][j] = int32(len(r.Requirements) + at)
		}
	}
	for _, b := range all {
		r.Requirements = append(r.Requirements, model.Requirement{File: file, Line: b.line, EndLine: b.endLine, Column: b.column})
	}
	return numbers, true
}

// uniteBlocks merges two ordered lists. It may reuse the first.
func uniteBlocks(all, more []extent) []extent {
	known, at := len(all), 0
	for _, b := range more {
		for at < known && all[at] != b && compareExtents(all[at], b) < 0 {
			at++
		}
		if at == known || all[at] != b {
			all = append(all, b)
		}
	}
	if len(all) > known {
		slices.SortFunc(all, compareExtents)
	}
	return all
}

// appendLists reads one record, whose blocks have the given numbers. It reports whether that is whole.
func (r *collectedReader) appendLists(lists []coverageList, key recordKey, c choice, numbers []int32) ([]coverageList, bool) {
	unit := r.units[key.unit]
	noteUse := func(test int) string {
		id := r.Tests[unit.first+test].ID
		if c.isStale() {
			r.Project.Traits[id] |= model.Stale
		}
		return id
	}
	var distinct [][]int32
	listsAreWhole := true
	isWhole := eachCoveringTest(c.Covers, unit.count, func(test, list int, packed []byte) {
		if list == len(distinct) {
			size := 0
			listsAreWhole = eachStretch(packed, len(numbers), func(from, to int32) { size += int(to - from) }) && listsAreWhole
			requirements := make([]int32, 0, size)
			eachStretch(packed, len(numbers), func(from, to int32) { requirements = append(requirements, numbers[from:to]...) })
			distinct = append(distinct, requirements)
		}
		noteUse(test)
		lists = append(lists, coverageList{unit.first + test, distinct[list]})
	})
	opensAreWhole := eachStretch(c.Opens, unit.count, func(from, to int32) {
		openers := r.Project.Opens[key.file]
		for test := from; test < to; test++ {
			openers = append(openers, noteUse(int(test)))
		}
		r.Project.Opens[key.file] = openers
	})
	return lists, isWhole && listsAreWhole && opensAreWhole
}
