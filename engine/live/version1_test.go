package live

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// readVersion1 reads a run that the first release saved. To keep the files small, each names
// a sample in place of its suite, which is put back here.
func readVersion1(t *testing.T, path string) *Saved {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	named := regexp.MustCompile(`"suite":("(.*)")`).FindSubmatch(text)
	suite, err := os.ReadFile("../../samples/" + string(named[2]) + ".json")
	if err != nil {
		t.Fatal(err)
	}
	whole := filepath.Join(t.TempDir(), "run.json")
	if err := os.WriteFile(whole, bytes.Replace(text, named[1], suite, 1), 0o600); err != nil {
		t.Fatal(err)
	}
	saved, err := ReadSaved(whole)
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

// transcript lists the best and mean loss after each step and each change, and then a checksum of the best order.
func transcript(snap *Snapshot) []string {
	var lines []string
	for _, p := range snap.History {
		lines = append(lines, fmt.Sprintf("generation %d: best %.11g, mean %.11g", p.Generation, p.Best, p.Mean))
	}
	order := fmt.Sprintf("order %08x", crc32.ChecksumIEEE(fmt.Append(nil, snap.Best.Order)))
	return append(lines, order)
}

// The first release made these runs and their transcripts: one for each algorithm, with changes of settings and
// pins on the way. A change to an algorithm's random choices breaks them, and with them the runs that people saved.
func TestVersion1RunsOfEveryAlgorithmReplayExactly(t *testing.T) {
	skipIfShort(t)
	paths, err := filepath.Glob("testdata/v1/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatal("no runs found", err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(path, ".json")
		t.Run(filepath.Base(name), func(t *testing.T) {
			saved := readVersion1(t, path)
			snap := settle(t, Replay(t.Context(), saved, Options{Paused: true}))
			got := transcript(snap)
			text, err := os.ReadFile(name + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			for i, want := range strings.Split(strings.TrimSpace(string(text)), "\n") {
				if i >= len(got) || got[i] != want {
					t.Fatalf("line %d of %s.txt is %q, but the replay gives %q", i+1, name, want, got[min(i, len(got)-1)])
				}
			}
			if snap.Generation != saved.Branches[0].Generation || snap.Best.Loss != saved.Loss {
				t.Errorf("loss %v at generation %d, want %v at %d",
					snap.Best.Loss, snap.Generation, saved.Loss, saved.Branches[0].Generation)
			}
		})
	}
}
