package input

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HeadSize is how much of a file's start is looked at to tell its format.
const HeadSize = 64 << 10

// A File is an open file, read as text. Reading fails once Context ends.
type File struct {
	io.Reader
	Context context.Context
	Path    string
	// Head is the start of the text, for telling formats apart. The first Read overwrites it.
	Head []byte
	// Size is in bytes, and is 0 for a pipe.
	Size int64
}

// Read opens a file and returns what read makes of it. Every error names the file.
// progress, unless it is nil, is told the fraction read so far.
func Read[T any](ctx context.Context, path string, progress func(float64), read func(*File) (T, error)) (T, error) {
	var none T
	whole := Place{Path: path}
	raw, err := os.Open(path)
	if err != nil {
		return none, whole.Wrap(err)
	}
	defer raw.Close()                                          //nolint:errcheck // it is only read
	stop := context.AfterFunc(ctx, func() { _ = raw.Close() }) // which ends a wait on a pipe
	defer stop()

	info, err := raw.Stat()
	if err != nil {
		return none, whole.Wrap(err)
	}
	metered := bufio.NewReaderSize(&meter{Reader: raw, ctx: ctx, size: info.Size(), progress: progress}, HeadSize)
	text := bufio.NewReaderSize(transform.NewReader(metered, unicode.BOMOverride(transform.Nop)), HeadSize)
	head, err := text.Peek(HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return none, whole.Wrap(err)
	}
	value, err := read(&File{Reader: text, Context: ctx, Path: path, Head: head, Size: info.Size()})
	return value, whole.Wrap(err)
}

// ReadAll returns the whole text.
func (f *File) ReadAll() ([]byte, error) {
	tooLarge := fmt.Errorf("over the limit of %d MiB for a file of this kind", maxDocument>>20)
	if f.Size > maxDocument {
		return nil, tooLarge
	}
	text := bytes.NewBuffer(make([]byte, 0, f.Size+bytes.MinRead))
	_, err := text.ReadFrom(io.LimitReader(f, maxDocument+1))
	if err != nil {
		return nil, err
	}
	if text.Len() > maxDocument {
		return nil, tooLarge
	}
	return text.Bytes(), nil
}

// At returns the place of one of the file's lines.
func (f *File) At(line int) Place { return Place{f.Path, line} }

// A meter reports each hundredth of a file as it is read, and fails once ctx ends.
type meter struct {
	io.Reader
	ctx        context.Context
	size, done int64
	progress   func(float64)
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.Reader.Read(p)
	before := m.done
	m.done += int64(n)
	if m.progress != nil && n > 0 && m.done <= m.size && m.done*100/m.size > before*100/m.size {
		m.progress(float64(m.done) / float64(m.size))
	}
	return n, err
}

// CheckMerged refuses text, which starts at the given place, if version control has left a merge conflict in it.
func CheckMerged(start Place, text []byte) error {
	marker := []byte("<<<<<<< ")
	offset := bytes.Index(text, marker)
	if offset < 0 || offset > 0 && text[offset-1] != '\n' {
		return nil
	}
	start.Line += bytes.Count(text[:offset], []byte("\n"))
	return start.Errorf("a merge conflict starts here; resolve it, or take either side's file and write it again")
}

// CutSuffix is strings.CutSuffix for a file name in any letter case.
func CutSuffix(name, suffix string) (string, bool) {
	n := len(name) - len(suffix)
	if n >= 0 && strings.EqualFold(name[n:], suffix) {
		return name[:n], true
	}
	return name, false
}
