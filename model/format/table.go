package format

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
)

const (
	blockSize  = 256 << 10
	sampleRows = 100
)

// A table is delimited text, read in blocks of whole rows so that cores can share the work.
type table struct {
	*source
	dialect
	// sample holds the first rows that are not empty.
	sample []row
	preamble

	first block  // read for the sample, and not yet handed out
	rest  []byte // the unfinished row after the last block
	line  int    // where rest starts
	ended bool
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

// ReadTable calls row for each row of a table as a spreadsheet or a person saves it, header
// included. It skips a title and empty rows, and pads each row to the width of the first.
// An error from row comes back with the file and line before it.
func ReadTable(path string, row func(line int, cells []string) error) error {
	return withInput(context.Background(), path, nil, func(in *source) error {
		t, err := newTable(in)
		if err != nil {
			return err
		}
		t.skipTitle()
		width := 0
		return t.each(func(line int, cells [][]byte) error {
			if width == 0 {
				width = len(cells)
			}
			return row(line, texts(cells, width))
		})
	})
}

func texts(cells [][]byte, width int) []string {
	texts := make([]string, max(width, len(cells)))
	for i, c := range cells {
		texts[i] = string(c)
	}
	return texts
}

func newTable(in *source) (*table, error) {
	if bytes.IndexByte(in.head, 0) >= 0 {
		return nil, errors.New("not text, or UTF-16 with no byte-order mark; save a spreadsheet as CSV in UTF-8")
	}
	t := &table{source: in, dialect: sniff(in.head), line: 1}
	var err error
	if t.first, err = t.next(nil); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	t.sample = t.firstRows(t.first)
	return t, nil
}

// skipTitle skips the rows of one cell above the first row of several.
func (t *table) skipTitle() {
	if i := slices.IndexFunc(t.sample, func(r row) bool { return len(r.cells) > 1 }); i > 0 {
		t.skipThrough(t.sample[i-1].line)
	}
}

func (t *table) skipThrough(line int) {
	t.skip = line
	for len(t.sample) > 0 && t.sample[0].line <= line {
		t.sample = t.sample[1:]
	}
}

// each visits the rows below the header, in order.
func (t *table) each(visit rowFunc) error {
	var b block
	for {
		var err error
		if b, err = t.next(b.text); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := t.rows(b, visit); err != nil {
			return err
		}
	}
}

// rows visits the rows of one block. Goroutines may call it at once.
func (t *table) rows(b block, visit rowFunc) error {
	line, err := t.scan(b, t.preamble, visit)
	return t.at(line).wrap(err)
}

// next returns the next block, in buf if it fits, or io.EOF.
func (t *table) next(buf []byte) (b block, err error) {
	if t.first.text != nil {
		b, t.first = t.first, block{}
		return b, nil
	}
	buf = append(buf[:0], t.rest...)
	for !t.ended {
		if len(buf) >= maxRow {
			return b, t.at(t.line).errorf("a row is over the limit of %d MiB, or a quote is never closed", maxRow>>20)
		}
		size := max(blockSize, 2*len(buf))
		buf = slices.Grow(buf, size-len(buf)+1+padding)
		n, err := io.ReadFull(t, buf[len(buf):size])
		buf = buf[:len(buf)+n]
		var end int
		switch {
		case err == nil:
			end = t.wholeRows(buf)
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			buf, t.ended = append(buf, t.eol), true
			end = len(buf)
		default:
			return b, err
		}
		if end > 0 {
			b = block{buf[:end], t.line}
			t.rest = append(t.rest[:0], buf[end:]...)
			t.line += bytes.Count(b.text, []byte{t.eol})
			return b, nil
		}
	}
	return b, io.EOF
}
