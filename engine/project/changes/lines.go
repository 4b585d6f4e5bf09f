package changes

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	anchored "github.com/rogpeppe/go-internal/diff"
	"github.com/sourcegraph/go-diff/diff"
)

// A Kind is a rough class of line, the same in Go and Python.
type Kind byte

// The kinds of line.
const (
	Comment  Kind = iota // or blank
	TopLevel             // not indented
	Nested
)

func kindOf(line []byte) Kind {
	switch text := bytes.TrimSpace(line); {
	case len(text) == 0 || text[0] == '#' || bytes.HasPrefix(text, []byte("//")):
		return Comment
	case text[0] == line[0]:
		return TopLevel
	}
	return Nested
}

// hashSize is the number of bytes that stand for a line. The lowest two bits are its kind.
const hashSize = 3

// standIn returns a line of text that is as distinct as a hash, and of its kind.
func standIn(hash []byte) string {
	return [4]string{Comment: "#", Nested: " "}[hash[0]&3] + hex.EncodeToString(hash) + "\n"
}

// appendHash ignores the line's ending, which depends on the checkout.
func appendHash(hashes, line []byte) []byte {
	sum := crc32.ChecksumIEEE(bytes.TrimRight(line, "\r\n"))
	return append(hashes, byte(sum)&^3|byte(kindOf(line)), byte(sum>>8), byte(sum>>16))
}

// A span is the lines after from, up to and including to.
type span struct{ from, to int }

// A hunk says that some lines took the place of others.
type hunk struct {
	then, now span
	kind      Kind
}

// before returns the lines that s was before the hunks were applied.
// An end that lies inside a hunk moves out to the hunk's edge.
func (s span) before(hunks []hunk) span {
	was := s
	for _, h := range hunks {
		if s.from > h.now.from {
			if was.from = h.then.from; s.from >= h.now.to {
				was.from = h.then.to + s.from - h.now.to
			}
		}
		if s.to > h.now.from || s.to == h.now.to {
			was.to = h.then.to + max(0, s.to-h.now.to)
		}
	}
	return was
}

// compare diffs two files by their hashes.
func compare(then, now []byte) []hunk {
	if bytes.Equal(then, now) {
		return nil
	}
	spell := func(hashes []byte) (text []byte) {
		for hash := range slices.Chunk(hashes, hashSize) {
			text = append(text, standIn(hash)...)
		}
		return text
	}
	_, unified, _ := bytes.Cut(anchored.Diff("then", spell(then), "now", spell(now)), []byte("+++ now\n"))
	parsed, _ := diff.ParseHunks(unified) // it is well formed
	return withoutContext(parsed)
}

// withoutContext splits the hunks of a unified diff into their runs of changed lines.
func withoutContext(unified []*diff.Hunk) (hunks []hunk) {
	for _, u := range unified {
		// An empty side names the line before it.
		then, now := int(u.OrigStartLine-min(1, u.OrigLines)), int(u.NewStartLine-min(1, u.NewLines))
		open := false
		for line := range bytes.Lines(u.Body) {
			changed := line[0] == '-' || line[0] == '+'
			if changed && !open {
				hunks = append(hunks, hunk{then: span{from: then}, now: span{from: now}})
			}
			if line[0] != '+' {
				then++
			}
			if line[0] != '-' {
				now++
			}
			if open = changed; open {
				h := &hunks[len(hunks)-1]
				h.then.to, h.now.to, h.kind = then, now, cmp.Or(h.kind, kindOf(line[1:]))
			}
		}
	}
	return hunks
}

// locate reads each collected file where it is now. One that is gone is taken to be
// the unknown file that is most like it, if they share more than half their lines.
func locate(dir string, collected map[string][]byte) map[string]file {
	files, gone := make(map[string]file, len(collected)), map[string]bool{}
	owners := map[[hashSize]byte][]string{}
	for _, name := range slices.Sorted(maps.Keys(collected)) {
		if files[name] = read(dir, name); files[name].path == "" {
			gone[path.Ext(name)] = true
			for hash := range distinct(collected[name]) {
				owners[hash] = append(owners[hash], name)
			}
		}
	}
	if len(gone) == 0 {
		return files
	}
	size, best := map[string]int{}, map[string]float64{}
	for _, names := range owners {
		for _, name := range names {
			size[name]++
		}
	}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(candidate string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && candidate != "." && foreign(filepath.Join(dir, candidate)) {
			return fs.SkipDir
		}
		if _, known := collected[candidate]; known || !gone[path.Ext(candidate)] {
			return nil
		}
		f, shared := read(dir, candidate), map[string]int{}
		hashes := distinct(f.hashes)
		for hash := range hashes {
			for _, name := range owners[hash] {
				shared[name]++
			}
		}
		for name, n := range shared {
			if likeness := float64(n) / float64(max(size[name], len(hashes))); likeness > max(0.5, best[name]) {
				files[name], best[name] = f, likeness
			}
		}
		return nil
	})
	return files
}

func distinct(hashes []byte) map[[hashSize]byte]bool {
	set := map[[hashSize]byte]bool{}
	for ; len(hashes) >= hashSize; hashes = hashes[hashSize:] {
		set[[hashSize]byte(hashes)] = true
	}
	return set
}

// foreign reports whether a folder holds something other than the project's own code.
func foreign(dir string) bool {
	name := filepath.Base(dir)
	_, err := os.Stat(filepath.Join(dir, "pyvenv.cfg"))
	return err == nil || strings.HasPrefix(name, ".") || name == "vendor" || name == "node_modules"
}
