// Package number reads numbers and times as people and tools in any locale write them.
package number

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"frontload/model/format/internal/input"
)

// A decimalMark is what separates a number's whole part from its fraction.
type decimalMark byte

const (
	unknownMark decimalMark = 0
	point       decimalMark = '.'
	comma       decimalMark = ','
)

// Parse reads a finite number with a decimal point or comma, and perhaps grouped digits.
// It refuses a value such as 1,234, which reads two ways.
func Parse(text string) (float64, error) { return parse(text, unknownMark) }

// IsDigits reports whether text is one or more of the digits 0 to 9.
func IsDigits[Text string | []byte](text Text) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return len(text) > 0
}

// markOf returns the decimal mark that a number shows itself to use. 1,234 and 1.234 show none.
func markOf(text string) decimalMark {
	last := strings.LastIndexAny(text, ".,")
	if last < 0 {
		return unknownMark
	}
	mark := decimalMark(text[last])
	whole, fraction := strings.TrimLeft(text[:last], "+-"), text[last+1:]
	repeated := strings.IndexByte(whole, byte(mark)) >= 0
	switch {
	case repeated && mark == point:
		return comma
	case repeated:
		return point
	case len(fraction) == 3 && IsDigits(fraction) && len(whole) <= 3 && IsDigits(whole) && whole[0] != '0':
		return unknownMark
	}
	return mark
}

// parse reads a number whose neighbours use the decimal mark usual.
func parse(text string, usual decimalMark) (float64, error) {
	plain := strings.Replace(strings.TrimSpace(text), "−", "-", 1)
	mark := markOf(plain)
	if mark == unknownMark {
		if strings.Contains(plain, ",") && usual == unknownMark || strings.Contains(plain, ".") && usual == comma {
			return 0, ambiguous(plain)
		}
		mark = point
		if usual == comma {
			mark = comma
		}
	}
	whole, fraction, hasFraction := strings.Cut(plain, string(mark))
	plain = ungroup(whole)
	if hasFraction {
		plain += "." + fraction
	}
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || strings.ContainsAny(plain, "xX_") {
		return 0, fmt.Errorf("%s is not a number", input.Quote(text))
	}
	return value, nil
}

func ambiguous(text string) error {
	whole := strings.NewReplacer(",", "", ".", "").Replace(text)
	return fmt.Errorf("%s is ambiguous: write %s for the whole number or %s0 for the decimal",
		input.Quote(text), whole, text)
}

// ungroup removes the marks between groups of three digits. It leaves any other text as it is.
func ungroup(whole string) string {
	if IsDigits(whole) {
		return whole
	}
	groups := strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune(".,'’ \u00a0\u202f", r) })
	joined := strings.Join(groups, "")
	if len(groups) < 2 || utf8.RuneCountInString(whole) != len(joined)+len(groups)-1 {
		return whole
	}
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return whole
		}
	}
	return joined
}
