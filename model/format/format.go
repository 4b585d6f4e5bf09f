// Package format reads and writes frontload's files, a format to a file.
//
// Every error is one line, "path:line: what is wrong", without the line where none applies.
package format

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"frontload/model"
)

// The files that commands look for when none is named.
const (
	SuiteFile = "frontload-suite.json"
	PinsFile  = "frontload-pins.json"
)

// A reader knows one format by the start of a file. It has one of the two ways to read.
type reader struct {
	match func(*source) bool
	// suite reads a file that holds a whole suite.
	suite func(*source, *draft) error
	// report reads a tool's report, which may be one of many in a folder.
	report func(*source) (*report, error)
}

// readers are tried in order. What none of them matches is a table.
var readers = []reader{
	{match: isSQLite, report: readCoveragePy},
	{match: isCoveragePyJSON, suite: refuseCoveragePyJSON},
	{match: isJSON, suite: readSuite},
	{match: isJaCoCo, report: readJaCoCo},
	{match: isCobertura, report: readCobertura},
	{match: isJUnit, report: readJUnit},
	{match: isXML, suite: refuseXML},
	{match: isLCOV, report: readLCOV},
	{match: isGoProfile, suite: refuseGoProfile},
}

func readerFor(in *source) reader {
	for _, r := range readers {
		if r.match(in) {
			return r
		}
	}
	return reader{suite: readAnyTable}
}

// Options adjust Load.
type Options struct {
	// Times lists files and folders that hold run times.
	Times []string
	// Progress, if set, is told the fraction read so far, from any goroutine.
	Progress func(fraction float64)
}

// Load reads a suite from a file in any format, or from a folder of reports.
// The notes are one-line remarks on what it assumed.
// If ctx ends first, the error is ctx's.
func Load(ctx context.Context, path string, opt Options) (suite *model.Suite, notes []string, err error) {
	d := &draft{path: path}
	d.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	d.Untimed = true
	if err = d.load(ctx, opt); ctx.Err() != nil {
		return nil, nil, ctx.Err()
	} else if err != nil {
		return nil, nil, err
	}
	suite = new(model.Suite)
	*suite = d.Suite // a copy, so that the rest of the draft can be freed
	return suite, d.notes, nil
}

func (d *draft) load(ctx context.Context, opt Options) (err error) {
	if isFolder(d.path) {
		err = d.readFolder(ctx, opt.Progress)
	} else {
		err = withInput(ctx, d.path, opt.Progress, d.readFile)
	}
	if err != nil {
		return err
	}
	if err := d.checkCoverage(); err != nil {
		return err
	}
	if err := d.addTimes(ctx, opt.Times); err != nil {
		return err
	}
	return d.finish()
}

func (d *draft) readFile(in *source) error {
	reader := readerFor(in)
	if reader.suite != nil {
		return reader.suite(in, d)
	}
	r, err := reader.report(in)
	if err != nil {
		return err
	}
	if d.Name == "" { // as for .coverage
		d.Name = folderName(filepath.Dir(d.path))
	}
	return d.addReports([]*report{r})
}

// readAnyTable tells the three kinds of table apart.
func readAnyTable(in *source, d *draft) error {
	t, err := newTable(in)
	if err != nil {
		return err
	}
	h := t.findHeader()
	if h == nil && strings.EqualFold(filepath.Ext(in.path), ".txt") {
		return readLines(t, d)
	}
	if h := matrixHeader(t, h); h != nil {
		return readMatrix(t, h, d)
	}
	return readPairs(t, h, d)
}

func isGoProfile(in *source) bool { return bytes.HasPrefix(in.head, []byte("mode: ")) }

func refuseGoProfile(*source, *draft) error {
	return errors.New("a Go cover profile has no per-test breakdown; run: frontload collect")
}

func readSuite(in *source, d *draft) error {
	text, err := in.readAll()
	if err != nil {
		return err
	}
	s, err := ParseSuite(d.path, text)
	if err != nil {
		return err
	}
	d.Suite, d.listsAll, d.origins = *s, true, slices.Repeat([]place{{path: d.path}}, len(s.Tests))
	return nil
}
