package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"frontload/model"
	"frontload/model/format/internal/input"
)

// Coverage is the suite that coverage reports describe together. It has no times yet.
type Coverage struct {
	input.Listing
	// Aliases is nil if the tests' ids are the runner's own.
	Aliases *Aliases
	doubt   error
}

// Aliases are for tests whose ids are only what their reports are called. Such a test takes
// the runner's name for it, once its time is found.
type Aliases struct {
	// byID holds a second name for some tests.
	byID map[string]string
	// squashed says that the ids are LCOV's test names, which keep only letters and digits.
	squashed bool
}

// Merge makes a suite of the coverage in reports. It returns nil if they hold only times.
func Merge(reports []*Report) (*Coverage, error) {
	reports = slices.DeleteFunc(slices.Clone(reports), func(r *Report) bool { return r.coverage == nil })
	if len(reports) == 0 {
		return nil, nil
	}
	c := &Coverage{Listing: input.Listing{Suite: model.Suite{Unit: "line", Untimed: true}}}
	if slices.ContainsFunc(reports, func(r *Report) bool { return r.coverage.exactNames }) {
		// Any other report beside a database that names its tests was made from it.
		reports = slices.DeleteFunc(reports, func(r *Report) bool { return !r.coverage.exactNames })
		if !slices.ContainsFunc(reports, func(r *Report) bool { return r.coverage.doubt == nil }) {
			c.doubt = input.Place{Path: reports[0].path}.Wrap(reports[0].coverage.doubt)
		}
	} else {
		aliases, err := nameRecords(reports)
		if err != nil {
			return nil, err
		}
		c.Aliases, c.Complete = aliases, true
	}
	var (
		index   = map[string]int{}
		formats []string
		covered [][]fileLines
	)
	for _, r := range reports {
		for _, rec := range r.coverage.records {
			t, known := index[rec.test]
			if !known {
				t = len(c.Tests)
				index[rec.test] = t
				formats, covered = append(formats, r.coverage.format), append(covered, nil)
				if err := c.Add(model.Test{ID: rec.test}, input.Place{Path: r.path, Line: rec.line}); err != nil {
					return nil, err
				}
			}
			// The same run saved in a second format adds nothing, and may spell its paths another way.
			if formats[t] == r.coverage.format {
				covered[t] = append(covered[t], rec.files...)
			}
		}
	}
	return c, numberLines(&c.Listing, covered)
}

// CheckPlausible refuses coverage that a tool has got wrong. Call it once the times have added
// the tests that cover nothing: a few small tests may really have nothing in common.
func (c *Coverage) CheckPlausible() error {
	const few = 3
	if len(c.Tests) <= few {
		return nil
	}
	return c.doubt
}

// nameRecords gives every record its test's id. A report of one test has two candidates, the name
// inside it and its path. The one that is not taken remains as an alias, to match times by.
func nameRecords(reports []*Report) (*Aliases, error) {
	// The names inside can serve as ids only if no two reports share one.
	reportOf, namesDiffer := map[string]string{}, true
	for _, r := range reports {
		records := r.coverage.records
		if len(records) == 1 && records[0].test != "" {
			name := records[0].test
			namesDiffer = namesDiffer && cmp.Or(reportOf[name], r.id) == r.id
			reportOf[name] = r.id
		}
	}
	aliases := &Aliases{byID: map[string]string{}}
	for _, r := range reports {
		c := r.coverage
		if len(c.records) > 1 {
			aliases.squashed = true
			c.records = slices.DeleteFunc(c.records, func(rec *record) bool { return rec.test == "" })
			continue
		}
		rec := c.records[0]
		switch {
		case r.id == "" || len(reports) == 1:
			return nil, input.Place{Path: r.path}.Errorf("this %s report has no per-test breakdown; %s", c.format, c.advice)
		case rec.test != "" && namesDiffer && rec.test != squash(r.id):
			aliases.byID[rec.test] = r.id
			aliases.squashed = true
		default:
			aliases.byID[r.id] = cmp.Or(rec.test, c.alias, aliases.byID[r.id])
			rec.test = r.id
		}
	}
	return aliases, nil
}

// A lineTable has a number for each line of each file. It keeps neighbouring lines
// together in pages, which spares a look in a map for each line.
type lineTable map[pageKey]*[pageSize]int32

const pageSize = 256

type pageKey struct {
	file string
	page int32
}

// each visits the number of every line in files.
func (table lineTable) each(files []fileLines, visit func(number *int32)) {
	for _, f := range files {
		key := pageKey{f.file, -1}
		var page *[pageSize]int32
		for _, line := range f.lines {
			if line/pageSize != key.page {
				key.page = line / pageSize
				page = table[key]
				if page == nil {
					page = new([pageSize]int32)
					table[key] = page
				}
			}
			visit(&page[line%pageSize])
		}
	}
}

// numberLines makes a requirement of each covered line, in order of file and line.
func numberLines(l *input.Listing, covered [][]fileLines) error {
	const marked = 1
	table := lineTable{}
	size, pairs := make([]int, len(covered)), 0
	for t, files := range covered {
		table.each(files, func(number *int32) {
			*number = marked
			size[t]++
		})
		pairs += size[t]
	}
	byPlace := func(a, b pageKey) int { return cmp.Or(strings.Compare(a.file, b.file), cmp.Compare(a.page, b.page)) }
	for _, key := range slices.SortedFunc(maps.Keys(table), byPlace) {
		page := table[key]
		for i := range page {
			if page[i] == marked {
				page[i] = int32(len(l.Requirements))
				line := key.page*pageSize + int32(i)
				l.Requirements = append(l.Requirements, model.Requirement{File: key.file, Line: line, EndLine: line})
			}
		}
	}
	if err := input.CheckSize(0, len(l.Requirements), pairs); err != nil {
		return err
	}
	for t, files := range covered {
		covers := make([]int32, 0, size[t])
		table.each(files, func(number *int32) { covers = append(covers, *number) })
		l.Tests[t].Covers = covers
	}
	l.DropRepeatedPairs()
	return nil
}
