// Package format reads and writes frontload's files. Package table below it reads delimited text,
// and package report what coverage tools and test runners write.
//
// Every error is one line, "path:line: what is wrong", without the line where none applies.
package format

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"frontload/model"
	"frontload/model/format/internal/input"
	"frontload/model/format/report"
	"frontload/model/format/table"
)

// The files that commands look for when none is named.
const (
	SuiteFile = "frontload-suite.json"
	PinsFile  = "frontload-pins.json"
)

// Options adjust Load.
type Options struct {
	// Times lists files and folders that hold run times.
	Times []string
	// Columns says what the columns of tables hold, as the flag --columns does.
	Columns []string
	// CoverageOptional lets a table of times, JUnit reports or a list of ids stand as a suite with no requirements.
	CoverageOptional bool
	// Progress, if set, is told the fraction read so far, from any goroutine.
	Progress func(fraction float64)
}

// Load reads a suite from a file in any format, or from a folder of reports.
// The notes are one-line remarks on how it was read. If ctx ends first, the error is ctx's.
func Load(ctx context.Context, path string, opt Options) (suite *model.Suite, notes []string, err error) {
	l, err := loader{ctx, opt}.load(path)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, nil, err
	}
	copied := l.Suite // so that the rest of the listing can be freed
	return &copied, l.Notes, nil
}

type loader struct {
	ctx context.Context
	Options
}

func (ld loader) load(path string) (*input.Listing, error) {
	if isFolder(path) && exists(filepath.Join(path, SuiteFile)) {
		path = filepath.Join(path, SuiteFile)
	}
	hints, err := table.ParseHints(ld.Columns, table.ForSuite)
	if err != nil {
		return nil, err
	}
	var l *input.Listing
	if isFolder(path) {
		l, err = ld.loadFolder(path, hints)
	} else {
		l, err = input.Read(ld.ctx, path, ld.Progress, func(f *input.File) (*input.Listing, error) {
			return ld.loadFile(f, hints)
		})
	}
	if err != nil {
		return nil, err
	}
	if l.Untimed {
		for i := range l.Tests {
			l.Tests[i].Seconds = 1
		}
	}
	return l, ld.check(l, path)
}

// check refuses a suite that cannot be put in order.
func (ld loader) check(l *input.Listing, path string) error {
	if ld.CoverageOptional && len(l.Tests) > 0 && len(l.Requirements) == 0 {
		return l.CheckTimes(path)
	}
	return l.Check(path)
}

// loadFile tells a file's format from its start. What is neither a report nor JSON is a table.
func (ld loader) loadFile(f *input.File, hints table.Hints) (*input.Listing, error) {
	isReport := report.Is(f)
	if !isReport && !isJSON(f) {
		return ld.loadTable(f, hints)
	}
	if err := hints.CheckNone(); err != nil {
		return nil, err
	}
	if !isReport {
		return ld.loadSuiteFile(f)
	}
	r, err := report.Read(f)
	if err != nil {
		return nil, err
	}
	return ld.loadReports(f.Path, []*report.Report{r})
}

func (ld loader) loadTable(f *input.File, hints table.Hints) (*input.Listing, error) {
	read := table.ReadCoverage
	if ld.CoverageOptional {
		read = table.ReadTests
	}
	l, err := read(f, hints)
	if err != nil {
		return nil, err
	}
	l.Name = suiteName(f.Path)
	var beside times
	if l.Untimed && len(ld.Times) == 0 && len(l.Requirements) > 0 {
		beside, err = ld.readTimesBeside(f.Path)
		if err != nil {
			return nil, err
		}
	}
	return l, ld.addTimes(l, f.Path, nil, beside)
}

func (ld loader) loadSuiteFile(f *input.File) (*input.Listing, error) {
	text, err := f.ReadAll()
	if err != nil {
		return nil, err
	}
	suite, err := ParseSuite(f.Path, text)
	if err != nil {
		return nil, err
	}
	l := wholeListing(suite, f.Path)
	return l, ld.addTimes(l, f.Path, nil, times{})
}

// wholeListing is for a suite that names all its tests, with no lines to say where.
func wholeListing(suite *model.Suite, path string) *input.Listing {
	origins := slices.Repeat([]input.Place{{Path: path}}, len(suite.Tests))
	return &input.Listing{Suite: *suite, Origins: origins, Complete: true}
}

func (ld loader) loadFolder(folder string, hints table.Hints) (*input.Listing, error) {
	whole := input.Place{Path: folder}
	reports, err := report.ReadFolder(ld.ctx, folder, func(*input.File) bool { return true }, ld.Progress)
	if err := cmp.Or(hints.CheckNone(), err); err != nil {
		return nil, whole.Wrap(err)
	}
	if len(reports) == 0 {
		return nil, whole.Errorf("no coverage.py, LCOV, JaCoCo or Cobertura reports in this folder")
	}
	l, err := ld.loadReports(folder, reports)
	return l, whole.Wrap(err)
}

// loadReports makes a suite of the reports in a file or a folder.
func (ld loader) loadReports(path string, reports []*report.Report) (*input.Listing, error) {
	coverage, err := report.Merge(reports)
	switch {
	case err != nil:
		return nil, err
	case coverage != nil:
		coverage.Name = suiteName(path)
		err := ld.addTimes(&coverage.Listing, path, coverage.Aliases, times{reports: reports})
		return &coverage.Listing, cmp.Or(err, coverage.CheckPlausible())
	case !ld.CoverageOptional:
		return nil, input.Place{Path: path}.Errorf(
			"JUnit XML holds times but no coverage; give it with --history, or with --times beside a coverage report")
	}
	suite, err := report.AsSuite(path, reports)
	if err != nil {
		return nil, err
	}
	suite.Name = suiteName(path)
	l := wholeListing(suite, path)
	return l, ld.addTimes(l, path, nil, times{})
}

// suiteName names a suite after its file or folder. NAMECoverage.dat gives NAME, and .coverage its folder's name.
func suiteName(path string) string {
	name := filepath.Base(path)
	if stem, ok := input.CutSuffix(name, coverageSuffix); ok && stem != "" {
		return stem
	}
	if !isFolder(path) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
		if name != "" {
			return name
		}
		path = filepath.Dir(path)
	}
	absolute, _ := filepath.Abs(path)
	return filepath.Base(cmp.Or(absolute, path))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
