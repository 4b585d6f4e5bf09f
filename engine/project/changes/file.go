package changes

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"frontload/model/format"
)

// A file is a file of the project as it is now. A path that ends in a slash is a folder's list of files.
type file struct {
	path string
	// hashes has one for each line of a source file, and is a single digest for any other.
	// It is nil if the file is gone.
	hashes []byte
	// text is kept for source files only.
	text []byte

	// These are worked out when first needed.
	lineEnds     []int
	declarations []*declaration
	outlined     bool
}

func isGo(name string) bool     { return strings.HasSuffix(name, ".go") }
func isPython(name string) bool { return strings.HasSuffix(name, ".py") }
func isCode(name string) bool   { return isGo(name) || isPython(name) }

func isModuleFile(name string) bool {
	return slices.Contains([]string{"go.mod", "go.sum", "go.work"}, path.Base(name))
}

// isSource reports whether a file is compared line by line.
func isSource(name string) bool { return isCode(name) || isModuleFile(name) }

// isOwn reports whether frontload writes the file, which is then no change to the project.
func isOwn(name string) bool {
	return path.Base(name) == format.SuiteFile || path.Base(name) == format.PinsFile
}

func (f *file) exists() bool { return f.hashes != nil }

func readFile(root, name string, buffer *[]byte) *file {
	f := &file{path: name}
	full := filepath.Join(root, filepath.FromSlash(name))
	info, err := os.Stat(full)
	switch {
	case err != nil:
	case strings.HasSuffix(name, "/"):
		f.hashes = digestFolder(full)
	case !info.Mode().IsRegular():
	case isSource(name):
		f.text, err = os.ReadFile(full)
		if err == nil {
			f.hashes = hashLines(f.text)
		}
	default:
		f.hashes = digestData(full, info.Size(), buffer)
	}
	return f
}

const digestSize = 2 * hashSize

// sampleSize is how much of a data file is read: its first and last megabyte, so that large
// fixtures do not delay a run. Git sees the edits that this misses.
const sampleSize = 2 << 20

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// digest uses checksums that processors compute in hardware, since every run reads every data file.
func digest(data []byte) []byte {
	sums := binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(data))
	return binary.LittleEndian.AppendUint32(sums, crc32.Checksum(data, castagnoli))[:digestSize]
}

// digestData reads into a buffer, which it grows as it needs.
func digestData(name string, size int64, buffer *[]byte) []byte {
	f, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close() //nolint:errcheck // it was only read
	length := int(min(size, sampleSize))
	*buffer = slices.Grow((*buffer)[:0], length)
	data := (*buffer)[:length]
	_, _ = io.ReadFull(f, data) // a file that shrinks meanwhile has changed in any case
	if size > sampleSize {
		_, _ = f.ReadAt(data[sampleSize/2:], size-sampleSize/2)
		data = fmt.Append(data, size)
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // which depends on the checkout
	}
	return digest(data)
}

func digestFolder(name string) []byte {
	entries, err := os.ReadDir(name)
	if err != nil {
		return nil
	}
	var names []byte
	for _, entry := range entries {
		if !isOwn(entry.Name()) && !isForeignName(entry.Name()) {
			names = fmt.Appendln(names, entry.Name())
		}
	}
	return digest(names)
}

// lineAt returns the line that holds a byte of the text.
func (f *file) lineAt(offset int) span {
	f.indexLines()
	index, _ := slices.BinarySearch(f.lineEnds, offset+1)
	return span{index, index + 1}
}

// textOf returns the text of some lines.
func (f *file) textOf(s span) []byte {
	f.indexLines()
	end := func(line int) int {
		if line <= 0 || len(f.lineEnds) == 0 {
			return 0
		}
		return f.lineEnds[min(line, len(f.lineEnds))-1]
	}
	return f.text[end(s.from):end(s.to)]
}

func (f *file) indexLines() {
	if f.lineEnds != nil {
		return
	}
	end := 0
	for line := range bytes.Lines(f.text) {
		end += len(line)
		f.lineEnds = append(f.lineEnds, end)
	}
}

// mentions yields each offset at which a word stands whole, outside lines of comment.
func (f *file) mentions(word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for end := 0; ; {
			skipped := bytes.Index(f.text[end:], []byte(word))
			if skipped < 0 {
				return
			}
			start := end + skipped
			end = start + len(word)
			if start > 0 && isWordByte(f.text[start-1]) || end < len(f.text) && isWordByte(f.text[end]) {
				continue
			}
			if kindOf(f.textOf(f.lineAt(start))) != comment && !yield(start) {
				return
			}
		}
	}
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// words returns the identifiers and numbers in a text.
func words(text []byte) []string {
	return strings.FieldsFunc(string(text), func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
}
