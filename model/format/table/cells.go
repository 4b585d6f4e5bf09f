package table

import (
	"regexp"
	"strings"
	"sync"

	"frontload/model/format/internal/number"
)

// isEmptyCell reports whether a cell has no value, or what a database, a spreadsheet or R writes for none.
func isEmptyCell[Text string | []byte](text Text) bool {
	switch string(text) {
	case "", "NULL", "[NULL]", "(null)", `\N`, "NA", "<NA>", "N/A", "n/a", "#N/A":
		return true
	}
	return false
}

// parseMark reads a cell that says yes or no.
func parseMark(text []byte) (yes, ok bool) {
	switch string(text) {
	case "", "0":
		return false, true
	case "1", "x":
		return true, true
	}
	switch strings.ToLower(string(text)) {
	case "0.0", "0,0", "0.00", "0,00", "-", "–", "false", "no", "n":
		return false, true
	case "1.0", "1,0", "1.00", "1,00", "x", "✓", "✔", "true", "yes", "y":
		return true, true
	// Spreadsheets write true and false in the user's language.
	case "falsch", "faux", "falso", "onwaar", "falskt", "fałsz", "ложь", "nein", "non", "nee":
		return false, true
	case "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant", "prawda", "истина", "ja", "oui", "sí":
		return true, true
	}
	return false, isEmptyCell(text)
}

// parseVerdict reads a word that says whether a test covered a requirement or found a fault.
// A test that fails has found the fault, but may have covered anything.
func parseVerdict(text string, purpose Purpose) (yes, ok bool) {
	switch squeeze(text) {
	case "covered", "hit", "executed", "killed", "detected", "found", "caught", "tested", "verified", "okkilled":
		return true, true
	case "uncovered", "notcovered", "nocoverage", "miss", "missed", "nothit", "notexecuted", "survived", "alive", "live",
		"lived", "notkilled", "undetected", "notdetected", "notfound", "equivalent", "nonviable", "notviable",
		"escaped", "nottested", "untested", "notverified", "unverified", "badsurvived":
		return false, true
	case "fail", "failed", "failure", "error", "timeout", "timedout", "memoryerror", "runerror", "badtimeout":
		return true, purpose == ForFaults
	case "pass", "passed", "ok", "success", "skip", "skipped", "notrun", "compileerror":
		return false, purpose == ForFaults
	}
	return false, false
}

// parseAnswer reads a mark or a verdict.
func (t *table) parseAnswer(text []byte) (yes, ok bool) {
	if yes, ok := parseMark(text); ok {
		return yes, true
	}
	return parseVerdict(string(text), t.hints.purpose)
}

// parseHits reads a mark, a verdict, a count or a percentage.
func (t *table) parseHits(text []byte) (yes, ok bool) {
	if number.IsDigits(text) && text[0] != '0' {
		return true, true
	}
	if yes, ok := t.parseAnswer(text); ok {
		return yes, true
	}
	if string(text) == "t" || string(text) == "f" { // PostgreSQL's true and false
		return text[0] == 't', true
	}
	count := strings.TrimSuffix(string(text), "%")
	if !isNumber(count) {
		return false, false
	}
	return strings.ContainsAny(count, "123456789"), true
}

func (t *table) isAnswer(text string) bool {
	_, ok := t.parseAnswer([]byte(text))
	return ok
}

func (t *table) isVerdict(text string) bool {
	_, ok := parseVerdict(text, t.hints.purpose)
	return ok
}

// isSureVerdict reports whether a word is a verdict in any table. "passed" is one only where there are faults.
func isSureVerdict(text string) bool {
	_, ok := parseVerdict(text, ForSuite)
	return ok
}

func isBit(text string) bool { return text == "0" || text == "1" }

// isNumber reports whether text is a number that is not negative, in some locale.
func isNumber(text string) bool {
	return hasDigit(text) && strings.Trim(text, "0123456789.,") == "" && number.IsTime(text)
}

// isQuantity reports whether text is a number, a time or a percentage.
func isQuantity(text string) bool {
	return number.IsTime(strings.TrimSuffix(strings.TrimPrefix(text, "-"), "%"))
}

func isUnit(text string) bool {
	_, ok := number.UnitNamed(text)
	return ok
}

var (
	testName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i:^tc?[-_ ]?\d+$|(^|[^a-z])test|[._]spec\.)|Tests?(\.\w+)?$`)
	})
	requirementName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(r|req|requirement|f|fault|bug|m|mut|mutant|l|line|s|stmt|b|block|branch)` +
			`[-_ ]?\d+$|^[^:]+\.\w+:\d+$`)
	})
)

// looksLikeTest reports whether a name is like T3, test_pay, TestPay, PayTest or pay.spec.js.
func looksLikeTest(name string) bool { return testName().MatchString(name) }

// looksLikeRequirement reports whether a name is like R3, F3, mutant 3 or pay.go:3.
func looksLikeRequirement(name string) bool { return requirementName().MatchString(name) }

// every reports whether there are texts, and all of them pass a test.
func every(texts []string, is func(string) bool) bool {
	for _, text := range texts {
		if !is(text) {
			return false
		}
	}
	return len(texts) > 0
}

// distinct returns how many different texts there are.
func distinct(texts []string) int {
	set := map[string]bool{}
	for _, text := range texts {
		set[text] = true
	}
	return len(set)
}

// seemSwapped reports whether what should be tests looks like requirements, or the reverse, and nothing says otherwise.
func seemSwapped(tests, requirements []string) bool {
	if every(tests, looksLikeTest) || every(requirements, looksLikeRequirement) {
		return false
	}
	return every(requirements, looksLikeTest) || every(tests, looksLikeRequirement)
}
