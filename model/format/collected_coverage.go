package format

import (
	"cmp"
	"maps"
	"slices"

	"frontload/model"
	"frontload/model/format/internal/input"
)

// An openRecord is a record that is being read.
type openRecord struct {
	choice
	recordKey
	// numbers has, for each of its blocks, the place among the file's. Those start at the requirement first.
	numbers []int32
	first   int32
}

// addCoverage makes the requirements, file by file, and then gives the tests theirs, unit by unit.
func (r *collectedReader) addCoverage(chosen map[recordKey]choice) error {
	byFile := map[string][]*openRecord{}
	for key, c := range chosen {
		byFile[key.file] = append(byFile[key.file], &openRecord{choice: c, recordKey: key})
	}
	files := slices.Sorted(maps.Keys(byFile))
	blocks := make([][]extent, len(files))
	err := inParallel(len(files), func(i int) (err error) {
		blocks[i], err = r.numberBlocks(byFile[files[i]])
		return err
	})
	if err != nil {
		return err
	}

	byUnit := map[string][]*openRecord{}
	for i, file := range files {
		for _, record := range byFile[file] {
			record.first = int32(len(r.Requirements))
			byUnit[record.unit] = append(byUnit[record.unit], record)
		}
		for _, b := range blocks[i] {
			requirement := model.Requirement{File: file, Line: b.line, EndLine: b.endLine, Column: b.column}
			r.Requirements = append(r.Requirements, requirement)
		}
	}
	units, sizes := r.Project.Units, make([]int, len(r.Tests))
	err = inParallel(len(units), func(i int) error { return r.countCovers(byUnit[units[i].Path], sizes) })
	pairs := 0
	for _, size := range sizes {
		pairs += size
	}
	if err := cmp.Or(err, input.CheckSize(0, len(r.Requirements), pairs)); err != nil {
		return err
	}
	covers := make([]int32, pairs)
	for t, size := range sizes {
		r.Tests[t].Covers, covers = covers[:0:size], covers[size:]
	}
	for _, unit := range units {
		if err := r.addOpens(byUnit[unit.Path]); err != nil {
			return err
		}
	}
	return inParallel(len(units), func(i int) error {
		r.fillCovers(byUnit[units[i].Path])
		return nil
	})
}

func (r *collectedReader) damaged(record *openRecord) error {
	return r.places[record.file].Errorf("the coverage of %s is damaged", input.Quote(record.file))
}

// numberBlocks returns the blocks of one file's records, each once and in order, and sets each record's numbers.
func (r *collectedReader) numberBlocks(records []*openRecord) ([]extent, error) {
	blocks := make([][]extent, len(records))
	var all, spare []extent
	for i, record := range records {
		var ok bool
		blocks[i], ok = unpackBlocks(record.Blocks)
		if !ok {
			return nil, r.damaged(record)
		}
		all, spare = appendUnion(spare[:0], all, blocks[i]), all
	}
	for i, record := range records {
		record.numbers = make([]int32, len(blocks[i]))
		at := 0
		for j, b := range blocks[i] {
			for all[at] != b {
				at++
			}
			record.numbers[j] = int32(at)
		}
	}
	return all, nil
}

// appendUnion merges two ordered lists.
func appendUnion(union, a, b []extent) []extent {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] == b[0]:
			b = b[1:]
		case a[0].line < b[0].line || a[0].line == b[0].line && compareExtents(a[0], b[0]) < 0:
			union, a = append(union, a[0]), a[1:]
		default:
			union, b = append(union, b[0]), b[1:]
		}
	}
	return append(append(union, a...), b...)
}

// countCovers checks a unit's records, and adds up how many requirements each of its tests covers.
func (r *collectedReader) countCovers(records []*openRecord, sizes []int) error {
	for _, record := range records {
		unit, listsAreWhole := r.units[record.unit], true
		isWhole := eachCoveringTest(record.Covers, unit.count, func(test int, list []byte) {
			size := &sizes[unit.first+test]
			if !eachStretch(list, len(record.numbers), func(from, to int32) { *size += int(to - from) }) {
				listsAreWhole = false
			}
		})
		if !isWhole || !listsAreWhole {
			return r.damaged(record)
		}
	}
	return nil
}

func (r *collectedReader) fillCovers(records []*openRecord) {
	for _, record := range records {
		unit := r.units[record.unit]
		eachCoveringTest(record.Covers, unit.count, func(test int, list []byte) {
			covers := r.Tests[unit.first+test].Covers
			eachStretch(list, len(record.numbers), func(from, to int32) {
				for _, number := range record.numbers[from:to] {
					covers = append(covers, record.first+number)
				}
			})
			r.Tests[unit.first+test].Covers = covers
		})
	}
}

// addOpens notes which tests of a unit open each file, and which are stale.
func (r *collectedReader) addOpens(records []*openRecord) error {
	p := r.Project
	for _, record := range records {
		unit := r.units[record.unit]
		tests := r.Tests[unit.first : unit.first+unit.count]
		if record.isStale() {
			eachCoveringTest(record.Covers, unit.count, func(test int, _ []byte) { p.Traits[tests[test].ID] |= model.Stale })
		}
		isWhole := eachStretch(record.Opens, unit.count, func(from, to int32) {
			for _, test := range tests[from:to] {
				p.Opens[record.file] = append(p.Opens[record.file], test.ID)
				if record.isStale() {
					p.Traits[test.ID] |= model.Stale
				}
			}
		})
		if !isWhole {
			return r.damaged(record)
		}
	}
	return nil
}
