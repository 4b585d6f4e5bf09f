package format

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"frontload/model"
)

// A timing is one test's time, how it was written, and where it was read.
type timing struct {
	id, text string
	seconds  float64
	origin   place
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
		timings, cases, err := d.readTimes(ctx, path)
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
func (d *draft) readTimes(ctx context.Context, path string) (listed []timing, cases []junitCase, err error) {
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
		err := withInput(ctx, file, nil, func(in *source) error {
			if !isXML(in) {
				timings, err := d.readTimeTable(in)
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

// The names of a pair of tables that belong together. The times are in milliseconds.
const (
	coverageSuffix = "Coverage.dat"
	timeSuffix     = "Time.dat"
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
		if e.Name() == name+timeSuffix || d.timeFiles == nil && strings.EqualFold(e.Name(), name+timeSuffix) {
			d.timeFiles = []string{folder + e.Name()}
		}
	}
}

func (d *draft) readTimeTable(in *source) ([]timing, error) {
	t, err := newTable(in)
	if err != nil {
		return nil, err
	}
	h := t.findHeader()
	if h == nil {
		h = cmp.Or(t.guessHeader(), newHeader(row{cells: []string{"test", "time"}}))
	}
	columns, usual := h.columns(timeColumn), second
	if len(h.cells) == 2 && columns == nil && h.column(requirementColumn) < 0 {
		columns = []int{1 - h.test}
	}
	if len(columns) == 0 || len(columns) > 1 && t.sep != ' ' {
		return nil, t.at(h.line).errorf(`expected one column of times, headed "time", but found %d`, len(columns))
	}
	if strings.HasSuffix(in.path, timeSuffix) || slices.Contains(d.timeFiles, in.path) {
		usual = millisecond
	}
	times := newTimeCells(t, h, columns[0], usual)
	err = t.each(func(line int, cells [][]byte) error {
		times.addRow(string(cell(cells, h.test)), cells, t.at(line))
		return cmp.Or(checkWidth(cells, len(h.cells)), checkSize(len(times.rows), 0, 0))
	})
	if err != nil {
		return nil, err
	}
	return times.parse()
}

// timeCells gathers a column of times, since only the whole column shows what its commas mean.
type timeCells struct {
	// column holds the times and unitColumn their units. Either may be -1.
	column, unitColumn int
	unit               unit
	rows               []timing
}

// newTimeCells is for times that are in the usual unit unless the table names another.
func newTimeCells(t *table, h *header, column int, usual unit) *timeCells {
	heading := cell(h.cells, column)
	if t.sep == ' ' && cell(h.roles, column+1) == timeColumn { // as in: time (ms)
		heading += h.cells[column+1]
	}
	return &timeCells{column: column, unitColumn: h.column(unitColumn), unit: headingUnit(heading, usual)}
}

func (c *timeCells) addRow(id string, cells [][]byte, origin place) {
	c.add(id, string(cell(cells, c.column))+string(cell(cells, c.unitColumn)), origin)
}

func (c *timeCells) add(id, text string, origin place) {
	c.rows = append(c.rows, timing{id: id, text: text, origin: origin})
}

func (c *timeCells) parse() (_ []timing, err error) {
	mark := columnMark(c.rows)
	for i, row := range c.rows {
		if c.rows[i].seconds, err = parseSeconds(row.text, c.unit, mark); err != nil {
			return nil, row.origin.wrap(err)
		}
	}
	return c.rows, nil
}

// applyTimeTable puts the tests in the order of the table, which must list them all and may add more.
func (d *draft) applyTimeTable(listed []timing, name string) error {
	if err := d.adoptNames(listed); err != nil {
		return err
	}
	index, old, origins := testIndex(d.Index()), d.Tests, d.origins
	d.Tests, d.origins, d.Untimed = make([]model.Test, 0, len(listed)), make([]place, 0, len(listed)), false
	timed := make([]bool, len(old))
	var sum float64
	for _, row := range listed {
		test := model.Test{ID: row.id}
		if i, ok := index.find(row.id); ok {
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
