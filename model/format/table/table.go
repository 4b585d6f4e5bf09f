// Package table reads delimited text as spreadsheets, scripts and people save it: coverage as pairs, a matrix
// or lines; faults; and times.
//
// It reads in two steps. The header and a sample of the first rows decide the layout and each column's role.
// Then all the rows are read, and checked against those roles. No column is ignored if it could change the result:
// the table is refused instead, and the message gives the Hints that would settle it.
package table

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"frontload/model/format/internal/input"
)

const (
	blockSize  = 256 << 10
	sampleRows = 100
)

// ReadCoverage reads which tests cover which requirements, or find which faults, in any of the three layouts.
func ReadCoverage(f *input.File, hints Hints) (*input.Listing, error) {
	t, err := open(f, hints)
	if err != nil {
		return nil, err
	}
	return t.readCoverage(t.findHeader())
}

// ReadTests is ReadCoverage, but also takes a table of times or a list of ids for tests that cover nothing.
func ReadTests(f *input.File, hints Hints) (*input.Listing, error) {
	t, err := open(f, hints)
	if err != nil {
		return nil, err
	}
	h := t.findHeader()
	switch {
	case h == nil && t.isList():
		return t.readList()
	case h == nil || !h.has(timeRole) || h.has(requirementRole, listRole) || t.hasMarks(h):
		return t.readCoverage(h)
	}
	timings, note, err := t.readTimes(h, time.Second)
	if err != nil {
		return nil, err
	}
	l := &input.Listing{Complete: true, Notes: []string{note}}
	return l, ApplyTimes(l, timings, t.Path)
}

// readCoverage chooses the layout. h is nil if no row has known headings.
func (t *table) readCoverage(h *header) (*input.Listing, error) {
	if h == nil {
		h = t.findMatrixHeader()
	}
	if h != nil && t.hints.purpose == ForFaults {
		h.takeMutantIDs()
	}
	switch {
	case h != nil && t.isMatrix(h):
		return t.readMatrix(h)
	case h != nil:
		return t.readPairs(h)
	case t.isBareMatrix():
		return t.readBareMatrix()
	case t.isTextFile():
		return t.readLines()
	}
	return t.readPairs(t.guessHeader())
}

// ReadRows calls visit for each row, header included. It skips a title and empty rows, and pads
// each row to the width of the first.
func ReadRows(f *input.File, visit func(line int, cells []string) error) error {
	t, err := open(f, Hints{})
	if err != nil {
		return err
	}
	t.skipTitle()
	width := 0
	return t.eachRow(func(line int, cells [][]byte) error {
		if width == 0 {
			width = len(cells)
		}
		return visit(line, texts(cells, width))
	})
}

// A table is an open file of delimited text. It is read in blocks of whole rows, so that cores can share the work.
type table struct {
	*input.File
	scanner
	hints Hints
	// title holds the rows above the header, and sample the first rows below it that are not empty.
	title, sample []row

	first    block  // read for the sample, and not yet handed out
	rest     []byte // the unfinished row after the last block
	restLine int
	ended    bool
}

type row struct {
	line  int
	cells []string
}

// cell returns cells[i], or nothing where the row or the table has no such column.
func cell[T any](cells []T, i int) (c T) {
	if i >= 0 && i < len(cells) {
		c = cells[i]
	}
	return c
}

// texts copies a row's cells, and pads them to a width.
func texts(cells [][]byte, width int) []string {
	texts := make([]string, max(width, len(cells)))
	for i, c := range cells {
		texts[i] = string(c)
	}
	return texts
}

func open(f *input.File, hints Hints) (*table, error) {
	if bytes.IndexByte(f.Head, 0) >= 0 {
		return nil, errors.New("not text, or UTF-16 with no byte-order mark; save a spreadsheet as CSV in UTF-8")
	}
	t := &table{File: f, scanner: chooseScanner(f.Head, hints), hints: hints, restLine: 1}
	return t, t.readSample()
}

func (t *table) readSample() error {
	first, err := t.nextBlock(nil)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	t.first = first
	t.sample = t.firstRows(first)
	return nil
}

func (t *table) isTextFile() bool { return strings.EqualFold(filepath.Ext(t.Path), ".txt") }

// chooseScanner picks the separator that reveals a header, or else the one that splits the most rows.
// Spaces are the last resort, since names hold them.
func chooseScanner(head []byte, hints Hints) scanner {
	best := scanner{separator: ' ', lineEnd: '\n'}
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0 {
		best.lineEnd = '\r'
	}
	start := block{text: append(slices.Grow(slices.Clone(head), 1+padding), best.lineEnd), line: 1}
	score := func(separator byte) (n int) {
		rows := scanner{separator: separator, lineEnd: best.lineEnd}.firstRows(start)
		for _, r := range rows {
			if len(r.cells) > 1 {
				n++
			}
		}
		// Split at spaces, a title such as "Test time report" would pass for a header.
		h := certainHeader(rows, hints)
		if h != nil && (separator != ' ' || len(h.columns) == 2) {
			n += 4 * sampleRows
		}
		return n
	}
	bestScore := score(' ') / 3
	for _, separator := range []byte("\t;,|") {
		if bytes.IndexByte(head, separator) < 0 {
			continue
		}
		n := score(separator)
		if n > bestScore {
			best.separator, bestScore = separator, n
		}
	}
	return best
}

// firstRows returns a sample of rows. A fault in them is reported later, when the whole table is read.
func (s scanner) firstRows(b block) (rows []row) {
	_, _ = s.scan(b, func(line int, cells [][]byte) error {
		rows = append(rows, row{line, texts(cells, 0)})
		if len(rows) == sampleRows {
			return io.EOF
		}
		return nil
	})
	return rows
}

// skipTitle skips the rows of one cell above the first row of several.
func (t *table) skipTitle() {
	top := slices.IndexFunc(t.sample, func(r row) bool { return len(r.cells) > 1 })
	if top > 0 {
		t.title = t.sample[:top]
		t.skipRows(top)
	}
}

// skipRows leaves the first n rows of the sample out of the data.
func (t *table) skipRows(n int) {
	t.skipThrough = t.sample[n-1].line
	t.sample = t.sample[n:]
}

// eachRow visits the rows below the header, in order.
func (t *table) eachRow(visit rowFunc) error {
	var buffer []byte
	for {
		b, err := t.nextBlock(buffer)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := t.scanBlock(b, visit); err != nil {
			return err
		}
		buffer = b.text
	}
}

// scanBlock visits the rows of one block. Goroutines may call it at once.
func (t *table) scanBlock(b block, visit rowFunc) error {
	line, err := t.scan(b, visit)
	return t.At(line).Wrap(err)
}

// nextBlock returns the next block, in buffer if it fits, or io.EOF.
func (t *table) nextBlock(buffer []byte) (block, error) {
	if t.first.text != nil {
		first := t.first
		t.first = block{}
		return first, nil
	}
	buffer = append(buffer[:0], t.rest...)
	for !t.ended {
		if len(buffer) >= input.MaxRow {
			return block{}, t.At(t.restLine).Errorf("a row is over the limit of %d MiB, or a quote is never closed",
				input.MaxRow>>20)
		}
		size := max(blockSize, 2*len(buffer))
		buffer = slices.Grow(buffer, size-len(buffer)+1+padding)
		n, err := io.ReadFull(t, buffer[len(buffer):size])
		buffer = buffer[:len(buffer)+n]
		var end int
		switch {
		case err == nil:
			end = t.wholeRows(buffer)
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			buffer = append(buffer, t.lineEnd)
			end = len(buffer)
			t.ended = true
		default:
			return block{}, err
		}
		if end > 0 {
			b := block{text: buffer[:end], line: t.restLine}
			t.rest = append(t.rest[:0], buffer[end:]...)
			t.restLine += bytes.Count(b.text, []byte{t.lineEnd})
			return b, input.CheckMerged(t.At(b.line), b.text)
		}
	}
	return block{}, io.EOF
}
