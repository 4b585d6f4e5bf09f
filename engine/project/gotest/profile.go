package gotest

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A coverProfile joins the coverage profiles of batches into the one that -coverprofile asks for.
type coverProfile struct {
	// header is the line that names the mode. counts goes by the rest of a block's line.
	header string
	counts map[string]int
}

// profilePart returns where a batch writes its profile.
func (r *Runner) profilePart() string { return filepath.Join(r.Scratch, "profile") }

// profilePath returns where go test would write the profile.
func (r *Runner) profilePath() string {
	path := r.Flag("coverprofile")
	for _, base := range []string{r.Flag("outputdir"), r.WorkDir()} {
		if !filepath.IsAbs(path) {
			path = filepath.Join(base, path)
		}
	}
	return path
}

// add takes in a profile, and removes its file. A process that has crashed leaves none.
func (p *coverProfile) add(path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		return
	}
	_ = os.Remove(path) // at worst, its counts are added twice
	header, blocks, _ := strings.Cut(string(text), "\n")
	p.header = cmp.Or(p.header, header)
	if p.counts == nil {
		p.counts = map[string]int{}
	}
	for line := range strings.Lines(blocks) {
		last := strings.LastIndexByte(line, ' ') + 1
		count, _ := strconv.Atoi(strings.TrimSpace(line[last:]))
		p.counts[line[:last]] += count
	}
}

// write writes the joined profile, if there is one.
func (p *coverProfile) write(path string) error {
	if p.header == "" {
		return nil
	}
	text := []byte(p.header + "\n")
	for _, block := range slices.Sorted(maps.Keys(p.counts)) {
		count := p.counts[block]
		if p.header == "mode: set" {
			count = min(count, 1)
		}
		text = fmt.Appendf(text, "%s%d\n", block, count)
	}
	return os.WriteFile(path, text, 0o666)
}
