// Command runbench times frontload run against the stock test runner, on any Go or pytest project.
//
//	go build -o /tmp/frontload .
//	go run ./engine/bench/runbench -frontload /tmp/frontload -work /tmp/runbench PROJECT...
//
// It copies each project and collects it. Then it finds faults that some test detects: real ones, by
// reverting the source changes of commits that fixed something, and seeded ones, by changing an
// operator on a covered line. For each fault it times three whole commands, each in a process session
// of its own and on a source file that no cache has seen. It also times passing runs.
//
// The work folder keeps what has been found and measured, so a second call goes on where the first ended.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"time"
)

var (
	frontload = flag.String("frontload", "frontload", "the `PROGRAM` to time")
	work      = flag.String("work", filepath.Join(os.TempDir(), "runbench"), "the `FOLDER` for copies and results")
	seeded    = flag.Int("seeded", 8, "how many seeded faults to find in each project")
	reverted  = flag.Int("real", 4, "how many real faults to find in each project")
	edits     = flag.Int("edits", 2, "how many harmless edits to time")
	findOnly  = flag.Bool("find", false, "find the faults, and time nothing")
	again     = flag.Bool("again", false, "forget the times of frontload, but not those of the stock runner")
	limit     = flag.Duration("for", 0, "start no new measurement after this long (0: no limit)")
)

var began = time.Now()

func outOfTime() bool { return *limit > 0 && time.Since(began) > *limit }

func main() {
	log.SetFlags(0)
	flag.Parse()
	var subjects []*subject
	for _, source := range flag.Args() {
		s := open(source)
		s.findFaults()
		if !*findOnly {
			s.measure()
		}
		subjects = append(subjects, s)
	}
	printTables(subjects)
}

// A subject is a copy of a project, with what has been found and measured on it.
type subject struct {
	Name string
	// Faults are changes that a test detects, and Edits are changes that none does.
	Faults, Edits []*change
	// TriedCommits and TriedMutants count the candidates that have been looked at.
	TriedCommits, TriedMutants int
	// Versions counts the versions of the source that have been made, so that each can be unique.
	Versions int
	// Unedited has the times of a run with no edit since the last pass.
	Unedited times

	folder string
}

// A change replaces the text of some files.
type change struct {
	Name string
	Real bool
	// Files goes by the path in the project.
	Files map[string]string
	// Test is the id of a test that detects it, and Unit is the test's package or file.
	Test, Unit string
	times
}

// times are in seconds. Zero is not measured yet.
type times struct{ Frontload, Stock, ByName float64 }

func (s *subject) path(names ...string) string {
	return filepath.Join(append([]string{s.folder}, names...)...)
}

// open returns a project's subject. The first time, it copies the project, collects it and runs its tests.
func open(source string) *subject {
	source = must(filepath.Abs(source))
	s := &subject{Name: filepath.Base(source)}
	s.folder = must(filepath.Abs(filepath.Join(*work, s.Name)))
	text, err := os.ReadFile(s.path("results.json"))
	if !errors.Is(err, fs.ErrNotExist) {
		check(err)
		check(json.Unmarshal(text, s))
		s.command("git", "checkout", "--", ".") // after an interrupt, a change may be in place
		return s
	}
	check(os.RemoveAll(s.folder))
	check(os.MkdirAll(s.path("project"), 0o700))
	s.command("git", "clone", source, ".")
	s.command(*frontload, "collect")
	s.command(*frontload, "run")
	check(os.CopyFS(s.path("passed"), os.DirFS(s.path("cache"))))
	s.save()
	return s
}

func (s *subject) save() { check(os.WriteFile(s.path("results.json"), must(json.Marshal(s)), 0o600)) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
