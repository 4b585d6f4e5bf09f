package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"
)

// A scanner splits text into rows and cells, with CSV's quotes. Where the separator is a space,
// a run of spaces is one separator.
//
// It stands in for encoding/csv because it is several times faster: see BenchmarkScanner.
type scanner struct {
	separator, lineEnd byte
	// skipThrough is the last line of the title and the header.
	skipThrough int
	// headings are skipped wherever they come again, as they do in files joined end to end.
	headings []string
}

// A block is whole rows, and the line on which they start. Its text has padding bytes
// of spare capacity, so that it can be searched eight bytes at a time.
type block struct {
	text []byte
	line int
}

const (
	padding = 8
	// everyByte times a byte fills a 64-bit word with that byte.
	everyByte = 0x0101010101010101
)

// A rowFunc is given the cells of a row, less any empty ones at its end. They are valid during the call.
type rowFunc func(line int, cells [][]byte) error

// scan visits the rows of a block that hold data. With an error, it returns the line.
func (s scanner) scan(b block, visit rowFunc) (int, error) {
	text, line := b.text, b.line
	quotedLineEnds := 0
	cells := make([][]byte, 0, len(s.headings))
	for start := 0; start < len(text); {
		end := s.cellEnd(text, start)
		cell := text[start:end]
		if len(cell) > 0 && (!isPlain(cell[0]) || !isPlain(cell[len(cell)-1])) {
			cell, end = s.trimCell(text, start, end)
			if end < 0 {
				return line, errors.New("a quote is never closed")
			}
			quotedLineEnds += bytes.Count(cell, []byte{s.lineEnd})
		}
		if len(cell) > 0 || s.separator != ' ' {
			cells = append(cells, cell)
		}
		start = end + 1
		if text[end] != s.lineEnd {
			continue
		}
		for len(cells) > 0 && len(cells[len(cells)-1]) == 0 {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 && line > s.skipThrough && !isHeader(cells, s.headings) && !s.isRowCount(cells) {
			if err := visit(line, cells); err != nil {
				return line, err
			}
		}
		cells = cells[:0]
		line += 1 + quotedLineEnds
		quotedLineEnds = 0
	}
	return 0, nil
}

func isHeader(cells [][]byte, headings []string) bool {
	return len(cells) == len(headings) && len(cells[0]) == len(headings[0]) && equalCells(cells, headings)
}

// isRowCount reports whether spaces have split a database's footer, such as "(3 rows affected)", into cells.
func (s *scanner) isRowCount(cells [][]byte) bool {
	return s.separator == ' ' && len(cells) > 1 && bytes.HasPrefix(cells[1], []byte("row")) &&
		rowCountFooter().Match(bytes.Join(cells, []byte(" ")))
}

var rowCountFooter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\(\d+ rows?( affected)?\)|\d+ rows? (selected\.|in set.*))$`)
})

func equalCells(cells [][]byte, texts []string) bool {
	return slices.EqualFunc(cells, texts, func(cell []byte, text string) bool { return string(cell) == text })
}

// isPlain reports whether a byte is surely neither a quote nor part of a space.
func isPlain(c byte) bool { return c > '"' && c < utf8.RuneSelf }

// cellEnd returns the index of the next separator or line end.
func (s *scanner) cellEnd(text []byte, i int) int {
	for ; ; i += 8 {
		// XOR turns the bytes sought into zeros, and (x-1) &^ x has its top bit set where x is zero.
		word := binary.LittleEndian.Uint64(text[i : i+8])
		a := word ^ (everyByte * uint64(s.separator))
		b := word ^ (everyByte * uint64(s.lineEnd))
		zeros := ((a-everyByte)&^a | (b-everyByte)&^b) & (everyByte << 7)
		if zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
}

// trimCell returns the cell at start without its spaces and quotes, and where it really ends,
// which is -1 if its quote is never closed.
func (s *scanner) trimCell(text []byte, start, end int) ([]byte, int) {
	cell := bytes.TrimSpace(text[start:end])
	if len(cell) == 0 || cell[0] != '"' {
		return cell, end
	}
	opening := start + bytes.IndexByte(text[start:], '"')
	closing, quotedEnd := s.closingQuote(text, opening)
	switch {
	case closing < 0, quotedEnd < 0 && bytes.IndexByte(text[opening:closing], s.lineEnd) >= 0:
		return nil, -1
	case quotedEnd < 0:
		return cell, end
	}
	cell = text[opening+1 : closing]
	if bytes.IndexByte(cell, '"') >= 0 {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell, quotedEnd
}

// closingQuote returns the quote that closes the one at opening, and the end of its cell; or -1 for either.
// If more text follows the closing quote, the quotes are only part of a name, and there is no end.
func (s *scanner) closingQuote(text []byte, opening int) (closing, end int) {
	for closing = opening + 1; ; closing += len(`""`) {
		n := bytes.IndexByte(text[closing:], '"')
		if n < 0 || closing+n+1 == len(text) {
			return -1, -1
		}
		closing += n
		if text[closing+1] != '"' {
			break
		}
	}
	for end = closing + 1; end < len(text); end++ {
		if text[end] == s.separator || text[end] == s.lineEnd {
			return closing, end
		}
		if text[end] > ' ' {
			return closing, -1
		}
	}
	return -1, -1
}

// wholeRows returns the length of the rows that text holds in full. A line break in quotes ends no row.
func (s *scanner) wholeRows(text []byte) (length int) {
	for from := 0; ; {
		opening := len(text)
		n := bytes.IndexByte(text[from:], '"')
		if n >= 0 {
			opening = from + n
		}
		n = bytes.LastIndexByte(text[from:opening], s.lineEnd)
		if n >= 0 {
			length = from + n + 1
		}
		if opening == len(text) {
			return length
		}
		from = opening + 1
		if !s.startsCell(text, opening) {
			continue // a quote inside a cell is text
		}
		closing, end := s.closingQuote(text, opening)
		if closing < 0 {
			return length
		}
		from = max(from, end)
	}
}

// startsCell reports whether only spaces come before the quote in its cell.
func (s *scanner) startsCell(text []byte, quote int) bool {
	start := quote
	for start > 0 && text[start-1] != s.separator && text[start-1] != s.lineEnd {
		if text[start-1] == '"' {
			return false
		}
		start--
	}
	return len(bytes.TrimSpace(text[start:quote])) == 0
}
