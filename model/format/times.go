package format

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"frontload/model"
)

// A timing is one test's time, and where it was read.
type timing struct {
	id      string
	seconds float64
	origin  place
}

// addTimes gives the tests their times, from the files and folders in paths or else from those found with the suite.
func (d *draft) addTimes(ctx context.Context, paths []string) error {
	if len(paths) > 0 {
		d.cases = nil
	} else {
		paths = d.timeFiles
	}
	var listed []timing
	for _, path := range paths {
		timings, cases, err := readTimes(ctx, path)
		if err != nil {
			return err
		}
		if len(timings)+len(cases) == 0 {
			return place{path: path}.errorf("no times; expected JUnit XML, or a table of test and time")
		}
		if listed, d.cases = append(listed, timings...), append(d.cases, cases...); len(listed) > 0 && len(d.cases) > 0 {
			return place{path: path}.errorf("times come from tables or from JUnit XML, not from both")
		}
	}
	if len(listed) > 0 {
		return d.applyTimeTable(listed, strings.Join(paths, ", "))
	}
	if len(d.cases) > 0 {
		return d.applyJUnit()
	}
	return nil
}

// readTimes reads a time table or a JUnit report. Of a folder it reads the JUnit reports, or failing those the tables.
func readTimes(ctx context.Context, path string) (listed []timing, cases []junitCase, err error) {
	files := []string{path}
	if isFolder(path) {
		if files, err = listFolder(path); err != nil {
			return nil, nil, err
		}
		reports, err := readReports(ctx, path, files, isJUnit, nil)
		for _, r := range reports {
			cases = append(cases, r.cases...)
		}
		if err != nil || len(cases) > 0 {
			return nil, cases, err
		}
		files = slices.DeleteFunc(files, func(file string) bool {
			_, dat := cutSuffix(file, timeSuffix)
			return !dat && !slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(file)))
		})
	}
	for _, file := range files {
		err := withInput(ctx, file, nil, func(in *input) error {
			if !isXML(in) {
				timings, err := readTimeTable(in)
				listed = append(listed, timings...)
				return err
			}
			r, err := readJUnit(in)
			cases = r.cases
			return err
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return listed, cases, nil
}

// The names of a pair of tables that belong together, in lower case. The times are in milliseconds.
const (
	coverageSuffix = "coverage.dat"
	timeSuffix     = "time.dat"
)

// cutSuffix is strings.CutSuffix for a name in any letter case.
func cutSuffix(name, suffix string) (string, bool) {
	if n := len(name) - len(suffix); n >= 0 && strings.EqualFold(name[n:], suffix) {
		return name[:n], true
	}
	return name, false
}

// findTimeTable lets NAMECoverage.dat find NAMETime.dat.
func (d *draft) findTimeTable() {
	folder, file := filepath.Split(d.path)
	name, ok := cutSuffix(file, coverageSuffix)
	if !ok {
		return
	}
	if name != "" {
		d.Name = name
	}
	entries, _ := os.ReadDir(filepath.Dir(d.path)) // a folder that cannot be listed offers no times
	for _, e := range entries {
		if e.Name() == name+"Time.dat" || d.timeFiles == nil && strings.EqualFold(e.Name(), name+timeSuffix) {
			d.timeFiles = []string{folder + e.Name()}
		}
	}
}

func readTimeTable(in *input) ([]timing, error) {
	t, err := newTable(in)
	if err != nil {
		return nil, err
	}
	h := t.findHeader()
	if h == nil {
		h = t.guessHeader()
	}
	column := timeCells{unit: second}
	if _, ok := cutSuffix(in.path, timeSuffix); ok {
		column.unit = millisecond
	}
	test, time, width := 0, 1, 2
	if h != nil {
		if test, time, width = h.test, h.column(timeColumn), len(h.cells); time < 0 {
			if time = 1 - test; width > 2 || h.roles[time] == requirementColumn {
				return nil, t.at(h.line).errorf(`no column of times; head one "time"`)
			}
		}
		column.unit = headingUnit(h.cells[time], column.unit)
	}
	err = t.each(func(line int, cells [][]byte) error {
		column.add(string(cell(cells, test)), string(cell(cells, time)), t.at(line))
		return checkWidth(cells, width)
	})
	if err != nil {
		return nil, err
	}
	return column.parse()
}

// timeCells gathers a column of times, since only the whole column shows what its commas mean.
type timeCells struct {
	unit    unit
	texts   []string
	timings []timing
}

func (c *timeCells) add(id, text string, origin place) {
	c.texts, c.timings = append(c.texts, text), append(c.timings, timing{id: id, origin: origin})
}

func (c *timeCells) parse() (_ []timing, err error) {
	mark := columnMark(c.texts)
	for i, text := range c.texts {
		if c.timings[i].seconds, err = parseSeconds(text, c.unit, mark); err != nil {
			return nil, c.timings[i].origin.wrap(err)
		}
	}
	return c.timings, nil
}

// applyTimeTable puts the tests in the order of the table, which must list them all and may add more.
func (d *draft) applyTimeTable(listed []timing, name string) error {
	if err := d.adoptNames(listed); err != nil {
		return err
	}
	index, old, origins := d.Index(), d.Tests, d.origins
	d.Tests, d.origins, d.Untimed = make([]model.Test, 0, len(listed)), make([]place, 0, len(listed)), false
	timed := make([]bool, len(old))
	var sum float64
	for _, row := range listed {
		test := model.Test{ID: row.id}
		if i, ok := index[row.id]; ok {
			test, timed[i] = old[i], true
		} else if isTotalLabel(row.id) && math.Abs(row.seconds-sum) <= sum/100 {
			sum = 0
			continue
		}
		test.Seconds = row.seconds
		sum += row.seconds
		if err := d.addTest(test, row.origin); err != nil {
			return err
		}
	}
	if err := d.checkRepeats(); err != nil {
		return err
	}
	if i := slices.Index(timed, false); i >= 0 {
		return origins[i].errorf("the test %s has no time in %s", quote(old[i].ID), name)
	}
	return nil
}

func isTotalLabel(id string) bool { return id == "" || roleOf(id) == totalColumn }
