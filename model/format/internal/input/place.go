// Package input is what the readers of all formats share: opening a file as text, saying where
// in it something is wrong, and the checks that every suite must pass.
package input

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
)

// A Place is a line of a file, or the whole file if Line is 0.
type Place struct {
	Path string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// Errorf returns an error that starts with the place.
func (p Place) Errorf(format string, args ...any) error {
	return p.Wrap(fmt.Errorf(format, args...))
}

// Wrap puts the place before err, unless err is nil or has a place already.
func (p Place) Wrap(err error) error {
	if err == nil {
		return nil
	}
	if _, ok := errors.AsType[*placedError](err); ok {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // so that the path is not given twice
	}
	return &placedError{p, err}
}

type placedError struct {
	place Place
	err   error
}

func (e *placedError) Error() string { return fmt.Sprintf("%s: %v", e.place, e.err) }
func (e *placedError) Unwrap() error { return e.err }

// A Document is the whole text of a file.
type Document struct {
	Path string
	Text []byte
	// The text before the offset counted holds this many line ends.
	lineEnds, counted int
}

// At returns the place of a byte offset. It is quickest when offsets grow from call to call.
func (d *Document) At(offset int) Place {
	offset = max(0, min(offset, len(d.Text)))
	if offset < d.counted {
		d.lineEnds, d.counted = 0, 0
	}
	d.lineEnds += bytes.Count(d.Text[d.counted:offset], []byte("\n"))
	d.counted = offset
	return Place{d.Path, d.lineEnds + 1}
}

// Quote shows a user's text in a message: escaped, and cut short if it is long.
func Quote[Text string | []byte](text Text) string {
	const longest = 200
	if len(text) > longest {
		return strconv.Quote(string(text[:longest])) + "..."
	}
	return strconv.Quote(string(text))
}

// Count writes "1 test" or "2 tests".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
