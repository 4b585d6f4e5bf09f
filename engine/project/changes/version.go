package changes

import (
	"bytes"
	"maps"
	"path"
	"slices"
)

// A version holds the hashes that some files had at an earlier time. A file that did not exist has nil.
type version map[string][]byte

// A difference is how one file differs from an earlier version.
type difference struct {
	// was is its name then.
	was string
	// hunks has one for each run of changed lines. A changed data file has a single one.
	hunks []hunk
}

// differences compares the files of a version, which must have been read, with what they are now.
// The result has a key for each file that has changed or moved: its name now or, if it is gone, then.
func (t *Tree) differences(then version) map[string]difference {
	moves := t.findMoves(then)
	differences := map[string]difference{}
	for name, hashes := range then {
		now := t.files[name]
		switch {
		case isOwn(name) || moves[name] != "" || bytes.Equal(hashes, now.hashes):
		case isSource(name):
			differences[name] = difference{name, compare(hashes, now.hashes)}
		default:
			differences[name] = difference{name, []hunk{{span{0, 1}, span{0, 1}, topLevel}}}
		}
	}
	for from, to := range moves {
		differences[to] = difference{from, compare(then[from], t.files[to].hashes)}
	}
	return differences
}

// findMoves maps each source file that is gone to the new file that is most like it,
// if they share more than half their lines.
func (t *Tree) findMoves(then version) map[string]string {
	var added []string
	goneWith := map[[hashSize]byte][]string{}
	size := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(then)) {
		switch {
		case !isCode(name):
		case then[name] == nil:
			added = append(added, name)
		case !t.files[name].exists():
			for hash := range distinctLines(then[name]) {
				goneWith[hash] = append(goneWith[hash], name)
				size[name]++
			}
		}
	}
	if len(size) == 0 {
		return nil
	}
	moves, best := map[string]string{}, map[string]float64{}
	for _, candidate := range added {
		lines := distinctLines(t.files[candidate].hashes)
		shared := map[string]int{}
		for hash := range lines {
			for _, name := range goneWith[hash] {
				shared[name]++
			}
		}
		source, likeness := "", 0.5
		for _, name := range slices.Sorted(maps.Keys(shared)) {
			share := float64(shared[name]) / float64(max(size[name], len(lines)))
			if share > max(likeness, best[name]) && path.Ext(name) == path.Ext(candidate) {
				source, likeness = name, share
			}
		}
		if source != "" {
			moves[source], best[source] = candidate, likeness
		}
	}
	return moves
}

func distinctLines(hashes []byte) map[[hashSize]byte]bool {
	set := map[[hashSize]byte]bool{}
	for ; len(hashes) >= hashSize; hashes = hashes[hashSize:] {
		set[[hashSize]byte(hashes)] = true
	}
	return set
}

// versionOf completes a record of all the project's code: what has been read and is not in it did not exist.
func (t *Tree) versionOf(hashes map[string][]byte) version {
	then := make(version, len(t.files))
	for name, f := range t.files {
		if recorded, ok := hashes[name]; ok {
			then[name] = append([]byte{}, recorded...) // an empty file is not a missing one
		} else if f.exists() && t.isBuildInput(name) {
			then[name] = nil
		}
	}
	for _, name := range t.own {
		if _, ok := then[name]; !ok && t.files[name].exists() {
			then[name] = nil // it is embedded
		}
	}
	return then
}
