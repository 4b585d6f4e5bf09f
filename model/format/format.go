// Package format reads and writes frontload's files, a format to a file.
//
// Every error is one line, "path:line: what is wrong", without the line where none applies.
package format

import (
	"context"
	"path/filepath"
	"strings"

	"frontload/model"
)

// The files that commands look for when none is named.
const (
	SuiteFile = "frontload-suite.json"
	PinsFile  = "frontload-pins.json"
)

// A reader knows one format by the start of a file, and adds that file to a draft.
type reader struct {
	match func(*input) bool
	read  func(*input, *draft) error
}

// readers are tried in order. What none of them matches is a table.
var readers = []reader{
	{isJSON, readSuite},
}

// Options adjust Load.
type Options struct {
	// Times lists files and folders that hold run times.
	Times []string
	// Progress, if set, is told the fraction read so far, from any goroutine.
	Progress func(fraction float64)
}

// Load reads a suite in any format. The notes are one-line remarks on what it assumed.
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

func (d *draft) load(ctx context.Context, opt Options) error {
	if err := withInput(ctx, d.path, opt.Progress, d.read); err != nil {
		return err
	}
	if len(opt.Times) == 0 {
		opt.Times = d.timeFiles
	}
	if err := d.checkCoverage(); err != nil {
		return err
	}
	if err := d.addTimes(ctx, opt.Times); err != nil {
		return err
	}
	return d.finish()
}

func (d *draft) read(in *input) error {
	for _, r := range readers {
		if r.match(in) {
			return r.read(in, d)
		}
	}
	return readAnyTable(in, d)
}

// readAnyTable tells the three kinds of table apart.
func readAnyTable(in *input, d *draft) error {
	t, err := newTable(in)
	if err != nil {
		return err
	}
	h := t.findHeader()
	switch {
	case h == nil && strings.EqualFold(filepath.Ext(in.path), ".txt"):
		return readLines(t, d)
	case isMatrix(t, h):
		return readMatrix(t, h, d)
	}
	return readPairs(t, h, d)
}
