package table

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"frontload/model/format/internal/number"
)

// A role is what a column holds.
type role int

const (
	unknownRole role = iota

	// Roles of columns that are used.
	testRole        // the test's id, or a part of it
	requirementRole // a requirement's name or a part of it; in a matrix, one requirement's marks
	listRole        // several requirements in each cell
	hitsRole        // whether the row's pair counts
	timeRole
	unitRole // the unit of the time beside it

	// Roles of columns that are not used.
	ignoredRole  // whatever it holds
	perTestRole  // provided that each test has one value, so that it tells no two tests apart
	constantRole // provided that all rows have one value

	// What a heading suggests, until the layout and the cells decide.
	idRole      // a test's id, or a row's number
	groupRole   // what a test belongs to, such as its suite
	outcomeRole // a test's result, or a mutant's
	totalRole
)

// headingPatterns match a heading in lower case, with all but its letters and digits removed.
var headingPatterns = sync.OnceValue(func() []headingPattern {
	const suffix = `s?(id|name|no|num|number|nr)?s?`
	patterns := []headingPattern{
		{role: testRole, text: `(test(case|method|function)?|case|tc|node)` + suffix +
			`|name(cd|ttd)|killedby|killingtests?|rowlabels`},
		{role: groupRole, text: `(test(file|class|path|package|module)|(test)?(suite|group))` + suffix},
		{role: idRole, text: `id|name|no|nr|index|row`},
		{role: requirementRole, text: `(covered|code|source|test)?(requirement|req|line|block|branche?|statement|stmt|` +
			`element|entity|function|method|classe?|file|path|filepath|target|goal|fault|mutant|bug|defect)` + suffix +
			`(covered)?|covers|coverage`},
		{role: hitsRole, text: `(is|was)?(covered|detected|killed|found|executed)|count|` +
			`(hit|execution|exec|call|visit)s?(count)?`},
		{role: unitRole, text: `(time)?units?`},
		{role: outcomeRole, text: `(test|mutant|mutation)?(status|result|outcome|verdict)|` +
			`pass(ed)?|fail(ed)?|flaky|skip(ped)?|enabled|disabled|automated`},
		{role: ignoredRole, text: `(note|remark|comment|description|owner|author|tester|tag|date|timestamp)s?|` +
			`category|priority`},
		{role: totalRole, text: `(grand|sub)?totals?|sum|summe|gesamt(ergebnis)?|anzahl|somme|suma|totale|totaal|итого`},
	}
	for i := range patterns {
		patterns[i].Regexp = regexp.MustCompile(`^(` + patterns[i].text + `)$`)
	}
	return patterns
})

type headingPattern struct {
	*regexp.Regexp
	role role
	text string
}

// roleOf returns the role that a heading suggests.
func roleOf(heading string) role {
	const longest = 60
	if len(heading) > longest || hasDigit(heading) {
		return unknownRole
	}
	if isTimeHeading(heading) {
		return timeRole
	}
	squeezed := squeeze(heading)
	for _, pattern := range headingPatterns() {
		if pattern.MatchString(squeezed) {
			return pattern.role
		}
	}
	return unknownRole
}

// timeHeading matches a squeezed heading of run times. Its last group is what may be a unit.
var timeHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:test|total|mean|average|avg|median|elapsed|execution|exec|running|run|wall|clock|cpu)*` +
		`(?:time|duration|cost|elapsed|timing)(?:taken|spent)?(?:in)?(.*)$`)
})

// isTimeHeading reports whether a heading names run times, as "Duration (ms)", "execTimeMs" and "seconds" do.
func isTimeHeading(heading string) bool {
	squeezed := squeeze(heading)
	if _, ok := number.UnitNamed(squeezed); ok {
		return len(squeezed) > 1 && squeezed != "min"
	}
	match := timeHeading().FindStringSubmatch(squeezed)
	if match == nil {
		return false
	}
	_, hasUnit := number.UnitNamed(match[1])
	return hasUnit || match[1] == ""
}

// mentionsTime reports whether any word of a heading is about time, as in "setup_ms".
func mentionsTime(heading string) bool {
	return slices.ContainsFunc(words(heading), func(word string) bool {
		return isTimeHeading(word) || word == "setup" || word == "teardown"
	})
}

// unitIn returns the unit of time that a heading names, or 0.
func unitIn(heading string) time.Duration {
	match := timeHeading().FindStringSubmatch(squeeze(heading))
	if match != nil {
		if unit, ok := number.UnitNamed(match[1]); ok {
			return unit
		}
	}
	// The whole word is tried as well, since a change of case splits "mSec" and "MilliSeconds".
	for _, candidates := range [][]string{strings.FieldsFunc(strings.ToLower(heading), isPunctuation), words(heading)} {
		for _, word := range slices.Backward(candidates) {
			if unit, ok := number.UnitNamed(word); ok {
				return unit
			}
		}
	}
	return 0
}

// hasUnknownUnit reports whether a heading names a unit that cannot be converted, as "time (ticks)" does.
func hasUnknownUnit(heading string) bool {
	return unitIn(heading) == 0 && slices.ContainsFunc(words(heading), func(word string) bool {
		return strings.HasSuffix(word, "seconds") || slices.Contains([]string{"cs", "ticks", "cycles", "days"}, word)
	})
}

// unitInTitle returns the unit that a title names, as in "Run times in ms" or "Times (ms)", or 0.
func unitInTitle(title []row) time.Duration {
	pattern := regexp.MustCompile(`(?:\bin |\bunits?\W+|[(\[])(\pL+)`)
	for _, r := range title {
		for _, match := range pattern.FindAllStringSubmatch(strings.ToLower(strings.Join(r.cells, " ")), -1) {
			if unit, ok := number.UnitNamed(match[1]); ok && len(match[1]) > 1 {
				return unit
			}
		}
	}
	return 0
}

// words returns the words of a heading in lower case. A word ends at punctuation, or before a capital as in camelCase.
func words(text string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range text {
		if afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		afterLower = unicode.IsLower(r)
	}
	return strings.FieldsFunc(spaced.String(), isPunctuation)
}

// squeeze returns only the letters and digits of text, in lower case.
func squeeze(text string) string { return strings.Join(words(text), "") }

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
