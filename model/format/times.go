package format

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"frontload/model/format/internal/input"
	"frontload/model/format/report"
	"frontload/model/format/table"
)

// The names of a pair of tables that belong together. The times are in milliseconds.
const (
	coverageSuffix = "Coverage.dat"
	timeSuffix     = "Time.dat"
)

// times are run times as they were read, from tables or from JUnit reports.
type times struct {
	timings []table.Timing
	// tables lists the files of the timings, and notes says how each was read.
	tables, notes []string
	reports       []*report.Report
}

func (t *times) add(more times) {
	t.timings = append(t.timings, more.timings...)
	t.tables = append(t.tables, more.tables...)
	t.notes = append(t.notes, more.notes...)
	t.reports = append(t.reports, more.reports...)
}

// addTimes gives a suite the times that the user named, or else those that were found with it. aliases may be nil.
func (ld loader) addTimes(l *input.Listing, path string, aliases *report.Aliases, found times) error {
	if err := ld.check(l, path); err != nil {
		return err
	}
	if len(ld.Times) > 0 {
		named, err := ld.readNamedTimes()
		if err != nil {
			return err
		}
		found = named
	}
	if len(found.timings) > 0 {
		return applyTimings(l, aliases, found)
	}
	hints, err := table.ParseHints(ld.Columns, table.ForTimes)
	if err != nil {
		return err
	}
	if err := hints.CheckNone(); err != nil || !report.HasCases(found.reports) {
		return err
	}
	return report.ApplyTimes(l, aliases, found.reports)
}

func applyTimings(l *input.Listing, aliases *report.Aliases, t times) error {
	l.Notes = append(l.Notes, t.notes...)
	if aliases != nil {
		ids := make([]string, len(t.timings))
		for i, timing := range t.timings {
			ids[i] = timing.ID
		}
		if err := aliases.Adopt(l, ids); err != nil {
			return err
		}
	}
	return table.ApplyTimes(l, t.timings, strings.Join(t.tables, ", "))
}

func (ld loader) readNamedTimes() (all times, err error) {
	for _, path := range ld.Times {
		read := ld.readTimeFile
		if isFolder(path) {
			read = ld.readTimeFolder
		}
		t, err := read(path)
		if err != nil {
			return all, err
		}
		if len(t.timings) == 0 && !report.HasCases(t.reports) {
			return all, input.Place{Path: path}.Errorf("no times; expected JUnit XML, or a table of test and time")
		}
		all.add(t)
		if len(all.timings) > 0 && len(all.reports) > 0 {
			return all, input.Place{Path: path}.Errorf("times come from tables or from JUnit XML, not from both")
		}
	}
	return all, nil
}

// readTimeFolder reads a folder's JUnit reports or, failing those, its tables.
func (ld loader) readTimeFolder(folder string) (all times, err error) {
	reports, err := report.ReadFolder(ld.ctx, folder, report.IsJUnit, nil)
	if err != nil || report.HasCases(reports) {
		return times{reports: reports}, err
	}
	files, err := report.List(folder)
	if err != nil {
		return all, err
	}
	for _, file := range files {
		_, isTimeTable := input.CutSuffix(file, timeSuffix)
		if !isTimeTable && !slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(file))) {
			continue
		}
		t, err := ld.readTimeFile(file)
		if err != nil {
			return all, err
		}
		all.add(t)
	}
	return all, nil
}

// readTimeFile reads a time table or a JUnit report.
func (ld loader) readTimeFile(path string) (times, error) {
	// The capital tells RPTime.dat from runtime.dat.
	if strings.HasSuffix(path, timeSuffix) {
		return ld.readTimes(path, time.Millisecond)
	}
	return ld.readTimes(path, time.Second)
}

func (ld loader) readTimes(path string, usualUnit time.Duration) (times, error) {
	hints, err := table.ParseHints(ld.Columns, table.ForTimes)
	if err != nil {
		return times{}, err
	}
	return input.Read(ld.ctx, path, nil, func(f *input.File) (times, error) {
		if report.IsXML(f) {
			r, err := report.Read(f)
			return times{reports: []*report.Report{r}}, err
		}
		timings, note, err := table.ReadTimes(f, hints, usualUnit)
		return times{timings: timings, tables: []string{path}, notes: []string{note}}, err
	})
}

// readTimesBeside lets NAMECoverage.dat find NAMETime.dat, in any letter case.
func (ld loader) readTimesBeside(path string) (times, error) {
	folder, file := filepath.Split(path)
	name, ok := input.CutSuffix(file, coverageSuffix)
	if !ok {
		return times{}, nil
	}
	found := ""
	entries, _ := os.ReadDir(filepath.Dir(path)) // a folder that cannot be listed offers no times
	for _, e := range entries {
		if e.Name() == name+timeSuffix || found == "" && strings.EqualFold(e.Name(), name+timeSuffix) {
			found = folder + e.Name()
		}
	}
	if found == "" {
		return times{}, nil
	}
	t, err := ld.readTimes(found, time.Millisecond)
	if err == nil && len(t.timings) == 0 {
		err = input.Place{Path: found}.Errorf("no times; expected a table of test and time")
	}
	return t, err
}
