// Package report reads what coverage tools and test runners write: coverage.py's database, LCOV, JaCoCo,
// Cobertura and JUnit XML. It merges coverage reports into a suite, and matches JUnit's cases to the suite's tests.
package report

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"frontload/model/format/internal/input"
	"frontload/model/format/internal/number"
)

// A reader knows one format by the start of a file.
type reader struct {
	matches func(*input.File) bool
	read    func(*input.File) (*Report, error)
}

var readers = []reader{
	{isSQLite, readCoveragePy},
	{isJaCoCo, readJaCoCo},
	{isCobertura, readCobertura},
	{IsJUnit, readJUnit},
	{isLCOV, readLCOV},
}

func readerFor(f *input.File) *reader {
	for i := range readers {
		if readers[i].matches(f) {
			return &readers[i]
		}
	}
	return nil
}

// Is reports whether a file is a tool's report, whether or not it is one that can be used.
func Is(f *input.File) bool {
	return readerFor(f) != nil || IsXML(f) || isCoveragePyJSON(f) || isGoProfile(f)
}

// Read reads a file that Is accepts. For one that cannot be used, the error says how to make one that can.
func Read(f *input.File) (*Report, error) {
	r := readerFor(f)
	if r != nil {
		return r.read(f)
	}
	switch {
	case isCoveragePyJSON(f):
		return nil, errors.New("this is coverage.py's JSON; give its database instead, " +
			"the .coverage file from: " + pytestCommand)
	case isGoProfile(f):
		return nil, errors.New("a Go cover profile has no per-test breakdown; run: frontload collect")
	}
	return nil, walkXML(f, func(e *element) error {
		return fmt.Errorf("this XML starts with %s, and is not a JaCoCo, Cobertura or JUnit report", input.Quote(e.name))
	})
}

// A Report is one file that a coverage tool or a test runner wrote.
type Report struct {
	path string
	// id is what the file's place in a folder calls its test. It is empty for a file given alone.
	id string
	// One of these is set.
	coverage *coverage
	run      *junitRun
}

// coverage is what a coverage report holds.
type coverage struct {
	// format names the format, and advice says how to get one report for each test from its tools.
	format, advice string
	// records are in the order that the tests ran, where the report tells.
	records []*record
	// alias is a name that may, or may not, be that of the report's one test.
	alias string
	// exactNames says that the records have the runner's own names, and that a test which covers nothing has none.
	exactNames bool
	// doubt, if it is not nil, is a sign of bad data which only a suite of very few tests shows by chance.
	doubt error
}

// A record is the lines that one test covers. test is empty if the report does not name it.
type record struct {
	test string
	// line is where in the report the record starts, or 0.
	line  int
	files []fileLines
}

type fileLines struct {
	file  string
	lines []int32
}

// cover adds a line of a source file. Tools write 0 or less for what has no line.
func (r *record) cover(file string, line int32) {
	if line <= 0 {
		return
	}
	if len(r.files) == 0 || r.files[len(r.files)-1].file != file {
		r.files = append(r.files, fileLines{file: file})
	}
	f := &r.files[len(r.files)-1]
	f.lines = append(f.lines, line)
}

// coverIfHit adds a line, given its number and its count of hits as a report spells them.
func (r *record) coverIfHit(file string, line, hits []byte) error {
	if string(hits) == "0" {
		return nil
	}
	if !number.IsDigits(hits) {
		// Counters overflow, and some tools then write them with an exponent or a sign.
		n, err := strconv.ParseFloat(string(hits), 64)
		if err != nil {
			return fmt.Errorf("%s is not a count of hits", input.Quote(hits))
		}
		if n <= 0 {
			return nil
		}
	}
	n, err := strconv.ParseInt(string(line), 10, 32)
	if err != nil {
		return fmt.Errorf("%s is not a line number", input.Quote(line))
	}
	if file == "" {
		return errors.New("a line of no source file")
	}
	r.cover(file, int32(n))
	return nil
}

func isGoProfile(f *input.File) bool { return bytes.HasPrefix(f.Head, []byte("mode: ")) }

// slashes writes a path from any system with forward slashes.
func slashes(path string) string { return strings.ReplaceAll(path, `\`, "/") }
