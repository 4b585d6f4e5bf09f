package changes

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"hash/crc32"
	"slices"
	"sort"

	anchored "github.com/rogpeppe/go-internal/diff"
	"github.com/sourcegraph/go-diff/diff"
)

// A lineKind is a rough class of line, the same in Go and Python.
type lineKind byte

const (
	comment  lineKind = iota // or blank
	topLevel                 // not indented
	nested
)

func kindOf(line []byte) lineKind {
	text := bytes.TrimSpace(line)
	switch {
	case len(text) == 0 || text[0] == '#' || bytes.HasPrefix(text, []byte("//")):
		return comment
	case text[0] == line[0]:
		return topLevel
	}
	return nested
}

// hashSize is the number of bytes that stand for a line. The lowest two bits are its kind.
const hashSize = 3

// hashLines ignores the lines' endings, which depend on the checkout.
func hashLines(text []byte) []byte {
	hashes := make([]byte, 0, hashSize*(bytes.Count(text, []byte("\n"))+1))
	for line := range bytes.Lines(text) {
		sum := crc32.ChecksumIEEE(bytes.TrimRight(line, "\r\n"))
		hashes = append(hashes, byte(sum)&^3|byte(kindOf(line)), byte(sum>>8), byte(sum>>16))
	}
	return hashes
}

// A span is the lines after from, up to and including to. If the two are equal, it is the gap after line from.
type span struct{ from, to int }

func linesOf(first, last int32) span { return span{int(first) - 1, int(max(first, last))} }

func (s span) empty() bool { return s.from == s.to }

// overlaps reports whether two spans share a line, or one is a gap inside the other.
func (s span) overlaps(other span) bool { return s.from < other.to && other.from < s.to }

func (s span) contains(other span) bool { return s.from <= other.from && other.to <= s.to }

// widened adds a line at each end.
func (s span) widened() span { return span{s.from - 1, s.to + 1} }

// A hunk says that some lines took the place of others.
type hunk struct {
	then, now span
	// kind is that of the first line of code that it removed or added.
	kind lineKind
}

// before returns the lines that s was before the hunks were applied.
// An end that lies inside a hunk moves out to the hunk's edge.
func (s span) before(hunks []hunk) span {
	was := s
	started := sort.Search(len(hunks), func(i int) bool { return hunks[i].now.from >= s.from })
	if started > 0 {
		h := hunks[started-1]
		was.from = h.then.from
		if s.from >= h.now.to {
			was.from = h.then.to + s.from - h.now.to
		}
	}
	started = sort.Search(len(hunks), func(i int) bool { return hunks[i].now.from >= s.to && hunks[i].now.to != s.to })
	if started > 0 {
		h := hunks[started-1]
		was.to = h.then.to + max(0, s.to-h.now.to)
	}
	return was
}

// lineAfter returns where a line is once the hunks are applied. One that they replace goes to the
// same place in its replacement, or as near as there is room.
func lineAfter(line int32, hunks []hunk) int32 {
	started := sort.Search(len(hunks), func(i int) bool { return hunks[i].then.from >= int(line) })
	if started == 0 {
		return line
	}
	h := hunks[started-1]
	if int(line) > h.then.to {
		return line + int32(h.now.to-h.then.to)
	}
	return int32(max(1, min(h.now.to, int(line)+h.now.from-h.then.from)))
}

// compare diffs two files by the hashes of their lines.
func compare(then, now []byte) []hunk {
	if bytes.Equal(then, now) {
		return nil
	}
	_, unified, _ := bytes.Cut(anchored.Diff("then", asText(then), "now", asText(now)), []byte("+++ now\n"))
	parsed, _ := diff.ParseHunks(unified) // it is well formed
	var hunks []hunk
	for _, u := range parsed {
		hunks = appendChangedRuns(hunks, u)
	}
	return hunks
}

// asText writes each hash as a line of its kind, so that a text diff can compare them.
func asText(hashes []byte) (text []byte) {
	indents := [4]string{comment: "#", nested: " "}
	for hash := range slices.Chunk(hashes, hashSize) {
		text = append(text, indents[hash[0]&3]...)
		text = append(hex.AppendEncode(text, hash), '\n')
	}
	return text
}

// appendChangedRuns splits a hunk of a unified diff into its runs of changed lines.
func appendChangedRuns(hunks []hunk, u *diff.Hunk) []hunk {
	// An empty side names the line before it.
	then := int(u.OrigStartLine - min(1, u.OrigLines))
	now := int(u.NewStartLine - min(1, u.NewLines))
	inRun := false
	for line := range bytes.Lines(u.Body) {
		changed := line[0] == '-' || line[0] == '+'
		if changed && !inRun {
			hunks = append(hunks, hunk{then: span{from: then}, now: span{from: now}})
		}
		if line[0] != '+' {
			then++
		}
		if line[0] != '-' {
			now++
		}
		inRun = changed
		if changed {
			h := &hunks[len(hunks)-1]
			h.then.to, h.now.to = then, now
			h.kind = cmp.Or(h.kind, kindOf(line[1:]))
		}
	}
	return hunks
}

// CollectedLines returns, for each line of a file as it is now, the number that it had when the suite
// kept its hashes, and whether it has been edited since. An edited line has the number of the one
// that it replaced, or of the line before it.
func CollectedLines(hashes, text []byte) (numbers []int32, edited []bool) {
	now := hashLines(text)
	var undone []hunk
	edited = make([]bool, len(now)/hashSize)
	for _, h := range compare(hashes, now) {
		undone = append(undone, hunk{then: h.now, now: h.then})
		for line := h.now.from; line < h.now.to; line++ {
			edited[line] = true
		}
	}
	numbers = make([]int32, len(edited))
	for i := range numbers {
		numbers[i] = lineAfter(int32(i+1), undone)
	}
	return numbers, edited
}
