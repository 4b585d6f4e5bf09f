package format

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"frontload/model"
)

// A report is one file that a coverage tool or a test runner wrote.
type report struct {
	path string
	// format names a coverage format, and advice says how to get one report per test from its tools.
	format, advice string
	// id is what the file's place in a folder calls its test. It is empty for a file given alone.
	id string
	// alias is a name that may, or may not, be that of the test.
	alias string
	// records are in the order that the tests ran, where the report tells.
	records []*record
	// contexts says that the records' names are exact, and that a test which covers nothing has no record.
	contexts bool
	// unshared says that no line belongs to two contexts.
	unshared bool
	cases    []junitCase
	started  string
}

// A record is the lines that one test covers. test is empty if the report does not name it.
type record struct {
	test  string
	line  int
	files []fileLines
}

type fileLines struct {
	file  string
	lines []int32
}

// cover adds a line of a source file. Tools write 0 or less for what has no line.
func (r *record) cover(file string, line int32) {
	if line <= 0 {
		return
	}
	if len(r.files) == 0 || r.files[len(r.files)-1].file != file {
		r.files = append(r.files, fileLines{file: file})
	}
	f := &r.files[len(r.files)-1]
	f.lines = append(f.lines, line)
}

// addReports fills an empty draft from reports.
func (d *draft) addReports(reports []*report) error {
	for _, r := range reports {
		d.cases = append(d.cases, r.cases...)
	}
	reports = slices.DeleteFunc(reports, func(r *report) bool { return r.format == "" })
	if len(reports) == 0 {
		return errors.New("JUnit XML holds times but no coverage; give it with --times, beside a coverage report")
	}
	d.Unit = "line"
	if slices.ContainsFunc(reports, func(r *report) bool { return r.contexts }) {
		// Any other report beside a database of contexts was made from it.
		reports = slices.DeleteFunc(reports, func(r *report) bool { return !r.contexts })
		if !slices.ContainsFunc(reports, func(r *report) bool { return !r.unshared }) {
			d.unshared = reports[0].path
		}
	} else if err := d.nameRecords(reports); err != nil {
		return err
	}
	var (
		index   = map[string]int{}
		formats []string
		files   [][]fileLines
	)
	for _, r := range reports {
		for _, rec := range r.records {
			t, ok := index[rec.test]
			if !ok {
				t, index[rec.test] = len(d.Tests), len(d.Tests)
				formats, files = append(formats, r.format), append(files, nil)
				if err := d.addTest(model.Test{ID: rec.test}, place{r.path, rec.line}); err != nil {
					return err
				}
			}
			// The same run saved in a second format adds nothing, and may spell its paths another way.
			if formats[t] == r.format {
				files[t] = append(files[t], rec.files...)
			}
		}
	}
	return d.numberLines(files)
}

// nameRecords gives every record its test's id. A report of one test has two candidates, the name
// inside it and its path. The one that is not taken remains as an alias, to match times by.
func (d *draft) nameRecords(reports []*report) error {
	d.listsAll, d.aliases = true, map[string]string{}
	owner, distinct := map[string]string{}, true
	for _, r := range reports {
		if len(r.records) == 1 && r.records[0].test != "" {
			name := r.records[0].test
			distinct = distinct && cmp.Or(owner[name], r.id) == r.id
			owner[name] = r.id
		}
	}
	for _, r := range reports {
		if len(r.records) > 1 {
			d.squashed = true
			r.records = slices.DeleteFunc(r.records, func(rec *record) bool { return rec.test == "" })
			continue
		}
		rec := r.records[0]
		switch {
		case r.id == "" || len(reports) == 1:
			return place{path: r.path}.errorf("this %s report has no per-test breakdown; %s", r.format, r.advice)
		case rec.test != "" && distinct && rec.test != squash(r.id):
			d.aliases[rec.test], d.squashed = r.id, true
		default:
			d.aliases[r.id], rec.test = cmp.Or(rec.test, r.alias, d.aliases[r.id]), r.id
		}
	}
	return nil
}

// numberLines makes a requirement of each covered line, in order of file and line.
func (d *draft) numberLines(covered [][]fileLines) error {
	// A page numbers neighbouring lines of a file, which spares a hash for each line.
	const pageSize = 256
	type pageKey struct {
		file string
		page int32
	}
	pages := map[pageKey]*[pageSize]int32{}
	eachLine := func(visit func(test int, number *int32)) {
		for t, files := range covered {
			for _, f := range files {
				key := pageKey{f.file, -1}
				var page *[pageSize]int32
				for _, line := range f.lines {
					if line/pageSize != key.page {
						key.page = line / pageSize
						if page = pages[key]; page == nil {
							page = new([pageSize]int32)
							pages[key] = page
						}
					}
					visit(t, &page[line%pageSize])
				}
			}
		}
	}
	size, pairs := make([]int, len(covered)), 0
	eachLine(func(test int, number *int32) { *number, size[test], pairs = 1, size[test]+1, pairs+1 })
	for _, key := range slices.SortedFunc(maps.Keys(pages), func(a, b pageKey) int {
		return cmp.Or(strings.Compare(a.file, b.file), cmp.Compare(a.page, b.page))
	}) {
		page := pages[key]
		for i, marked := range page {
			if line := key.page*pageSize + int32(i); marked == 1 {
				page[i] = int32(len(d.Requirements))
				d.Requirements = append(d.Requirements, model.Requirement{File: key.file, Line: line, EndLine: line})
			}
		}
	}
	if err := checkSize(0, len(d.Requirements), pairs); err != nil {
		return err
	}
	for t := range d.Tests {
		d.Tests[t].Covers = make([]int32, 0, size[t])
	}
	eachLine(func(test int, number *int32) { d.Tests[test].Covers = append(d.Tests[test].Covers, *number) })
	d.dropRepeatedPairs()
	return nil
}

// coverIfHit adds a line, given as a report spells it and its count of hits.
func (r *record) coverIfHit(file string, line, hits []byte) error {
	if string(hits) == "0" {
		return nil
	}
	if !isDigits(string(hits)) {
		// Counters overflow, and some tools then write them with an exponent or a sign.
		if n, err := strconv.ParseFloat(string(hits), 64); err != nil {
			return fmt.Errorf("%s is not a count of hits", quote(string(hits)))
		} else if n <= 0 {
			return nil
		}
	}
	n, err := strconv.ParseInt(string(line), 10, 32)
	if err != nil {
		return fmt.Errorf("%s is not a line number", quote(line))
	}
	if file == "" {
		return errors.New("a line of no source file")
	}
	r.cover(file, int32(n))
	return nil
}
