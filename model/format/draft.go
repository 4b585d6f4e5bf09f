package format

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"frontload/model"
)

// Limits on the size of an input.
const (
	maxTests        = 5_000_000
	maxRequirements = 20_000_000
	maxPairs        = 1_000_000_000
	maxRow          = 256 << 20 // bytes
	maxDocument     = 1 << 30   // bytes of a file that is read whole: JSON, XML or an order
)

// A draft is a suite while it is being read.
type draft struct {
	model.Suite
	path string
	// origins says where each test was first named.
	origins []place
	// aliases holds a second name for some tests, by id. It is nil unless ids are only what reports are called.
	aliases map[string]string
	// squashed says that ids are lcov's test names, which keep only letters and digits.
	squashed bool
	// timeFiles or cases hold the times, unless the user names others.
	timeFiles []string
	cases     []junitCase
	// listsAll says that the input names even the tests that cover nothing.
	listsAll bool
	// unshared is a coverage.py database in which no line has two contexts.
	unshared string
	notes    []string
}

func (d *draft) notef(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

func (d *draft) addTest(test model.Test, origin place) error {
	if len(d.Tests) == maxTests {
		return origin.wrap(checkSize(maxTests+1, 0, 0))
	}
	d.Tests, d.origins = append(d.Tests, test), append(d.origins, origin)
	return origin.wrap(checkID(test.ID))
}

// checkID refuses ids that would not survive an order file or a JSON file.
func checkID(id string) error {
	switch {
	case strings.TrimSpace(id) == "":
		return errors.New("the test has no id")
	case !utf8.ValidString(id):
		return fmt.Errorf("the test %s is not UTF-8 text; save the file as UTF-8", quote(id))
	case strings.ContainsAny(id, "\r\n\x00"):
		return fmt.Errorf("the test %s has a line break or a zero byte in its id", quote(id))
	}
	return nil
}

func checkSize(tests, requirements, pairs int) error {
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

func (d *draft) checkCoverage() error {
	if len(d.Tests) == 0 {
		return place{path: d.path}.errorf("no tests, so nothing is covered")
	}
	if len(d.Requirements) == 0 {
		return d.origins[0].errorf("nothing is covered, by this test or any other")
	}
	return nil
}

// checkRepeats refuses a test that is listed twice.
func (d *draft) checkRepeats() error {
	seen := make(map[string]int, len(d.Tests))
	for i, test := range d.Tests {
		if first, ok := seen[test.ID]; ok {
			return listedTwice(test.ID, d.origins[first], d.origins[i])
		}
		seen[test.ID] = i
	}
	return nil
}

func listedTwice(id string, first, again place) error {
	switch {
	case first.path != again.path:
		return again.errorf("the test %s is listed twice, first at %s", quote(id), first)
	case first.line != again.line:
		return again.errorf("the test %s is listed twice, first on line %d", quote(id), first.line)
	}
	return again.errorf("the test %s is listed twice", quote(id))
}

// dropUncovered removes the requirements that no test covers.
func (d *draft) dropUncovered() (dropped int) {
	number := make([]int32, len(d.Requirements))
	for _, test := range d.Tests {
		for _, r := range test.Covers {
			number[r] = 1
		}
	}
	kept := d.Requirements[:0]
	for r, covered := range number {
		if covered == 1 {
			number[r], kept = int32(len(kept)), append(kept, d.Requirements[r])
		}
	}
	if d.Requirements = kept; len(kept) < len(number) {
		for _, test := range d.Tests {
			for i, r := range test.Covers {
				test.Covers[i] = number[r]
			}
		}
	}
	return len(number) - len(kept)
}

func (d *draft) finish() error {
	if err := d.checkShared(); err != nil {
		return err
	}
	if d.Untimed {
		for i := range d.Tests {
			d.Tests[i].Seconds = 1
		}
	}
	if math.IsInf(d.Seconds()*float64(len(d.Requirements)), 0) {
		return place{path: d.path}.errorf("the times are too large to add up")
	}
	return nil
}

// count writes "1 test" or "2 tests".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
