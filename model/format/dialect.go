package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// A dialect is the bytes that end a cell and a row. Where sep is a space, a run of them is one.
//
// encoding/csv would do, but for speed: it takes ten times as long over short rows.
type dialect struct{ sep, eol byte }

// A block is whole rows, and the line on which they start. Its text has spare
// capacity of padding bytes, so that it can be searched a word at a time.
type block struct {
	text []byte
	line int
}

const (
	padding = 8
	// everyByte times a byte fills a word with it.
	everyByte = 0x0101010101010101
)

// A preamble is what a table holds that is not data.
type preamble struct {
	// skip is the last line of the title and the header.
	skip int
	// headings come again wherever files were joined end to end.
	headings []string
}

func (p *preamble) holds(line int, cells [][]byte) bool {
	return line <= p.skip || len(cells) == len(p.headings) && len(cells[0]) == len(p.headings[0]) &&
		slices.EqualFunc(cells, p.headings, func(c []byte, heading string) bool { return string(c) == heading })
}

// A rowFunc is given the cells of a row, less any empty everyByte at its end. They are valid during the call.
type rowFunc func(line int, cells [][]byte) error

// sniff picks the separator that reveals a header, or else splits the most rows.
// Spaces are the last resort, since names hold them.
func sniff(head []byte) dialect {
	best := dialect{' ', '\n'}
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0 {
		best.eol = '\r'
	}
	b := block{append(slices.Grow(slices.Clone(head), 1+padding), best.eol), 1}
	split := func(sep byte) (n int) {
		rows := dialect{sep, best.eol}.firstRows(b)
		for _, r := range rows {
			n += min(len(r.cells)-1, 1)
		}
		// Split at spaces, a title such as "Test time report" would pass for a header.
		if h := sureHeader(rows); h != nil && (sep != ' ' || len(h.cells) == 2) {
			n += 4 * sampleRows
		}
		return n
	}
	most := split(' ') / 3
	for _, sep := range []byte("\t;,|") {
		if bytes.IndexByte(head, sep) < 0 {
			continue
		}
		if n := split(sep); n > most {
			best.sep, most = sep, n
		}
	}
	return best
}

func (d dialect) firstRows(b block) (rows []row) {
	// A fault in these rows is reported when they are read in earnest.
	_, _ = d.scan(b, preamble{}, func(line int, cells [][]byte) error {
		if rows = append(rows, row{line, texts(cells, 0)}); len(rows) == sampleRows {
			return io.EOF
		}
		return nil
	})
	return rows
}

// scan visits the rows of b that are neither empty nor in the preamble. With an error, it returns the line.
func (d dialect) scan(b block, p preamble, visit rowFunc) (int, error) {
	text, line, breaks := b.text, b.line, 0
	cells := make([][]byte, 0, len(p.headings))
	for start := 0; start < len(text); {
		end := d.cellEnd(text, start)
		c := text[start:end]
		if len(c) > 0 && (!plain(c[0]) || !plain(c[len(c)-1])) {
			if c, end = d.untidyCell(text, start, end); end < 0 {
				return line, errors.New("a quote is never closed")
			}
			breaks += bytes.Count(c, []byte{d.eol})
		}
		if len(c) > 0 || d.sep != ' ' {
			cells = append(cells, c)
		}
		if start = end + 1; text[end] != d.eol {
			continue
		}
		for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 && !p.holds(line, cells) {
			if err := visit(line, cells); err != nil {
				return line, err
			}
		}
		cells, line, breaks = cells[:0], line+1+breaks, 0
	}
	return 0, nil
}

// plain reports whether c is surely neither a quote nor part of a space.
func plain(c byte) bool { return c > '"' && c < utf8.RuneSelf }

// cellEnd returns the index of the next separator or end of line, looking at eight bytes at a time.
func (d dialect) cellEnd(text []byte, i int) int {
	for ; ; i += 8 {
		word := binary.LittleEndian.Uint64(text[i : i+8])
		a, b := word^(everyByte*uint64(d.sep)), word^(everyByte*uint64(d.eol))
		if zeros := ((a-everyByte)&^a | (b-everyByte)&^b) & (everyByte << 7); zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
}

// untidyCell returns the cell at start without its spaces and quotes, and where it really ends.
func (d dialect) untidyCell(text []byte, start, end int) ([]byte, int) {
	c := bytes.TrimSpace(text[start:end])
	if len(c) == 0 || c[0] != '"' {
		return c, end
	}
	open := start + bytes.IndexByte(text[start:], '"')
	switch closing, after := d.quoted(text, open); {
	case closing < 0, after < 0 && bytes.IndexByte(text[open:closing], d.eol) >= 0:
		return nil, -1
	case after >= 0:
		if c, end = text[open+1:closing], after; bytes.IndexByte(c, '"') >= 0 {
			c = bytes.ReplaceAll(c, []byte(`""`), []byte(`"`))
		}
	}
	return c, end
}

// quoted returns the quote that closes the one at open, and the end of its cell; or -1 for either.
// If more text follows the closing quote, the quotes are only part of a name, and there is no end.
func (d dialect) quoted(text []byte, open int) (closing, end int) {
	for closing = open + 1; ; closing += 2 {
		n := bytes.IndexByte(text[closing:], '"')
		if n < 0 || closing+n+1 == len(text) {
			return -1, -1
		}
		if closing += n; text[closing+1] != '"' {
			break
		}
	}
	for end = closing + 1; end < len(text); end++ {
		if c := text[end]; c == d.sep || c == d.eol {
			return closing, end
		} else if c > ' ' {
			return closing, -1
		}
	}
	return -1, -1
}

// wholeRows returns the length of the rows that text holds in full. A line break in quotes ends no row.
func (d dialect) wholeRows(text []byte) (length int) {
	for from := 0; ; {
		open := len(text)
		if n := bytes.IndexByte(text[from:], '"'); n >= 0 {
			open = from + n
		}
		if n := bytes.LastIndexByte(text[from:open], d.eol); n >= 0 {
			length = from + n + 1
		}
		if open == len(text) {
			return length
		}
		start := open
		for start > 0 && text[start-1] != d.sep && text[start-1] != d.eol && text[start-1] != '"' {
			start--
		}
		if from = open + 1; start > 0 && text[start-1] == '"' || len(bytes.TrimSpace(text[start:open])) > 0 {
			continue // a quote inside a cell is text
		}
		closing, end := d.quoted(text, open)
		if closing < 0 {
			return length
		}
		from = max(from, end)
	}
}
