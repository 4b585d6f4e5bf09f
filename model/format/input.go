package format

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"frontload/model/format/internal/input"
)

type place struct {
	path string
	line int
}

func (p place) String() string { return input.Place{Path: p.path, Line: p.line}.String() }

func (p place) errorf(format string, args ...any) error { return p.wrap(fmt.Errorf(format, args...)) }

func (p place) wrap(err error) error { return input.Place{Path: p.path, Line: p.line}.Wrap(err) }

// quote shows a user's text in a message: escaped, and cut short if it is long.
func quote[Text string | []byte](text Text) string {
	const most = 200
	if len(text) > most {
		return strconv.Quote(string(text[:most])) + "..."
	}
	return strconv.Quote(string(text))
}

const headSize = 64 << 10

// An input is an open file, as text.
type source struct {
	io.Reader
	ctx  context.Context
	path string
	// id is what the place of the file in a folder of reports calls its test.
	id string
	// head is the start of the text, for telling formats apart. The first Read spoils it.
	head []byte
	size int64
}

// readAll returns the whole text, with room for one more byte.
func (in *source) readAll() ([]byte, error) {
	if in.size <= maxDocument {
		text := bytes.NewBuffer(make([]byte, 0, in.size+bytes.MinRead))
		if _, err := text.ReadFrom(io.LimitReader(in, maxDocument+1)); err != nil || text.Len() <= maxDocument {
			return text.Bytes(), err
		}
	}
	return nil, fmt.Errorf("over the limit of %d MiB for a file of this kind", maxDocument>>20)
}

func (in *source) at(line int) place { return place{in.path, line} }

// withInput opens path for read. Reading fails once ctx ends. progress may be nil.
func withInput(ctx context.Context, path string, progress func(float64), read func(*source) error) error {
	in := &source{ctx: ctx, path: path}
	return in.at(0).wrap(in.use(progress, read))
}

func (in *source) use(progress func(float64), read func(*source) error) error {
	f, err := os.Open(in.path)
	if err != nil {
		return err
	}
	defer f.Close()                                             //nolint:errcheck // it is only read
	defer context.AfterFunc(in.ctx, func() { _ = f.Close() })() // ends a wait on a pipe
	info, err := f.Stat()
	if err != nil {
		return err
	}
	in.size = info.Size()
	raw := bufio.NewReaderSize(&meter{Reader: f, ctx: in.ctx, size: in.size, report: progress}, headSize)
	text := bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), headSize)
	if in.head, err = text.Peek(headSize); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	in.Reader = text
	return read(in)
}

// A meter reports each hundredth of a file as it is read, and fails once ctx ends.
type meter struct {
	io.Reader
	ctx        context.Context
	size, done int64
	report     func(float64)
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.Reader.Read(p)
	before := m.done
	if m.done += int64(n); m.report != nil && m.done <= m.size && n > 0 && m.done*100/m.size > before*100/m.size {
		m.report(float64(m.done) / float64(m.size))
	}
	return n, err
}

// A document is the whole text of a file.
type document struct {
	path string
	text []byte
	// There are this many line ends before counted.
	lines, counted int
}

// at returns the place of an offset. Offsets must not decrease from call to call.
func (d *document) at(offset int) place {
	offset = min(offset, len(d.text))
	d.lines, d.counted = d.lines+bytes.Count(d.text[d.counted:offset], []byte("\n")), offset
	return place{d.path, d.lines + 1}
}
