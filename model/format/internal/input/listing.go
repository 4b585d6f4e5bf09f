package input

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"frontload/model"
)

// Limits on the size of an input.
const (
	maxTests        = 5_000_000
	maxRequirements = 20_000_000
	maxPairs        = 1_000_000_000
	maxDocument     = 1 << 30 // bytes of a file that is read whole: JSON, XML or an order

	// MaxRow is the most bytes in a row of a table or a line of a report.
	MaxRow = 256 << 20
)

// A Listing is a suite as an input lists it, so that an error can say where a test came from.
type Listing struct {
	model.Suite
	// Origins says where each test was first named.
	Origins []Place
	// Complete says that the input names even the tests that cover nothing.
	Complete bool
	// Notes are one-line remarks on how the input was read.
	Notes []string
}

// Notef adds a note.
func (l *Listing) Notef(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

// Add appends a test.
func (l *Listing) Add(test model.Test, origin Place) error {
	if err := CheckSize(len(l.Tests)+1, 0, 0); err != nil {
		return origin.Wrap(err)
	}
	l.Tests = append(l.Tests, test)
	l.Origins = append(l.Origins, origin)
	return origin.Wrap(CheckID(test.ID))
}

// CheckID refuses an id that would not survive an order file or a JSON file.
func CheckID(id string) error {
	switch {
	case strings.TrimSpace(id) == "":
		return errors.New("the test has no id")
	case !utf8.ValidString(id):
		return fmt.Errorf("the test %s is not UTF-8 text; save the file as UTF-8", Quote(id))
	case strings.ContainsAny(id, "\r\n\x00"):
		return fmt.Errorf("the test %s has a line break or a zero byte in its id", Quote(id))
	}
	return nil
}

// CheckSize refuses counts that are over the limits.
func CheckSize(tests, requirements, pairs int) error {
	switch {
	case tests > maxTests:
		return fmt.Errorf("over the limit of %d tests", maxTests)
	case requirements > maxRequirements:
		return fmt.Errorf("over the limit of %d requirements", maxRequirements)
	case pairs > maxPairs:
		return fmt.Errorf("over the limit of %d pairs of test and requirement", maxPairs)
	}
	return nil
}

// Check refuses a suite that cannot be put in order. path is the input that it came from.
func (l *Listing) Check(path string) error {
	switch {
	case len(l.Tests) == 0:
		return Place{Path: path}.Errorf("no tests, so nothing is covered")
	case len(l.Requirements) == 0:
		return l.Origins[0].Errorf("nothing is covered, by this test or any other")
	}
	return l.CheckTimes(path)
}

// CheckTimes refuses times so large that scores would overflow.
func (l *Listing) CheckTimes(path string) error {
	if math.IsInf(l.Seconds()*float64(len(l.Requirements)+len(l.Tests)), 0) {
		return Place{Path: path}.Errorf("the times are too large to add up")
	}
	return nil
}

// CheckRepeats refuses a test that is listed twice.
func (l *Listing) CheckRepeats() error {
	seen := make(map[string]int, len(l.Tests))
	for i, test := range l.Tests {
		if first, ok := seen[test.ID]; ok {
			return ListedTwice(test.ID, l.Origins[first], l.Origins[i])
		}
		seen[test.ID] = i
	}
	return nil
}

// ListedTwice is the error of a test that is listed again.
func ListedTwice(id string, first, again Place) error {
	switch {
	case first.Path != again.Path:
		return again.Errorf("the test %s is listed twice, first at %s", Quote(id), first)
	case first.Line != again.Line:
		return again.Errorf("the test %s is listed twice, first on line %d", Quote(id), first.Line)
	}
	return again.Errorf("the test %s is listed twice", Quote(id))
}

// DropUncovered removes the requirements that no test covers, and returns how many there were.
func (l *Listing) DropUncovered() int {
	covered := make([]bool, len(l.Requirements))
	for _, test := range l.Tests {
		for _, r := range test.Covers {
			covered[r] = true
		}
	}
	if !slices.Contains(covered, false) {
		return 0
	}
	newIndex := make([]int32, len(l.Requirements))
	kept := l.Requirements[:0]
	for r, requirement := range l.Requirements {
		if covered[r] {
			newIndex[r] = int32(len(kept))
			kept = append(kept, requirement)
		}
	}
	l.Requirements = kept
	for _, test := range l.Tests {
		for i, r := range test.Covers {
			test.Covers[i] = newIndex[r]
		}
	}
	return len(covered) - len(kept)
}

// DropRepeatedPairs leaves each test with each of its requirements once.
func (l *Listing) DropRepeatedPairs() {
	lastTest := slices.Repeat([]int32{-1}, len(l.Requirements))
	for t := range l.Tests {
		kept := l.Tests[t].Covers[:0]
		for _, r := range l.Tests[t].Covers {
			if lastTest[r] != int32(t) {
				lastTest[r] = int32(t)
				kept = append(kept, r)
			}
		}
		l.Tests[t].Covers = kept
	}
}

// A TestIndex finds the test that another file names.
type TestIndex map[string]int32

// Find lets é be one code point or two, since macOS writes it one way and most other systems the other.
func (index TestIndex) Find(id string) (test int32, ok bool) {
	if test, ok := index[id]; ok {
		return test, true
	}
	if test, ok := index[norm.NFC.String(id)]; ok {
		return test, true
	}
	test, ok = index[norm.NFD.String(id)]
	return test, ok
}
