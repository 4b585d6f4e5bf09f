// Package changes finds the lines of a collected project that have changed.
//
// A suite carries a hash of each line of its files. Comparing those with the files as
// they are now maps lines across edits and renames, and needs no history: it works in a
// shallow clone, after a rebase and outside git. Git adds what changed before collection.
package changes

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"frontload/model"
)

// An Edit replaced the lines after From, up to and including To, of the collected text.
// If the two are equal, it put lines in after From.
type Edit struct {
	From, To int32
	// Kind is that of the first line of code that it removed or added.
	Kind Kind
}

// Since returns the edits to each file since a git revision or, if base is empty, since the
// collected commit. Files go by their collected names. Those that the suite does not know
// are listed without edits.
func Since(ctx context.Context, dir string, p *model.Project, base string) (map[string][]Edit, error) {
	var past history
	var err error
	if base != "" {
		if past, err = diffSince(ctx, dir, base); err != nil {
			return nil, fmt.Errorf("cannot compare with %q: %w", base, err)
		}
	} else if p.Commit != "" {
		past, _ = diffSince(ctx, dir, p.Commit) // without that commit, the hashes serve alone
	}
	edits, known := map[string][]Edit{}, map[string]bool{}
	for name, file := range locate(dir, p.Files) {
		known[name], known[file.path] = true, true
		drift := compare(p.Files[name], file.hashes)
		earlier, hunks := past.hunks[file.path], []hunk(nil)
		// Git has no hunks to offer for a file that is gone, or was moved and not added.
		_, differs := past.hunks[name]
		if base == "" || differs && file.path != name && len(earlier) == 0 {
			hunks = drift
		}
		if file.path == name && past.untracked[name] {
			earlier = []hunk{{now: span{0, len(file.hashes) / hashSize}}}
		}
		for _, h := range earlier {
			hunks = append(hunks, hunk{then: h.now.before(drift), kind: h.kind})
		}
		for _, h := range hunks {
			edits[name] = append(edits[name], Edit{int32(h.then.from), int32(h.then.to), h.kind})
		}
	}
	for name := range past.hunks {
		if !known[name] {
			edits[name] = nil
		}
	}
	return edits, ctx.Err()
}

// Record notes the commit, and hashes those of the files that can be read.
func Record(ctx context.Context, dir string, files []string, p *model.Project) {
	p.Commit, p.Files = head(ctx, dir), map[string][]byte{}
	for _, name := range files {
		if f := read(dir, name); f.path != "" {
			p.Files[name] = f.hashes
		}
	}
}

// A file is a source file as it is now. Its path is empty if it is gone.
type file struct {
	path   string
	hashes []byte
}

func read(dir, name string) file {
	path := filepath.Join(dir, filepath.FromSlash(name))
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return file{}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return file{}
	}
	f := file{path: name}
	for line := range bytes.Lines(text) {
		f.hashes = appendHash(f.hashes, line)
	}
	return f
}
