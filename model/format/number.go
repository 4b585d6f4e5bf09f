package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ParseNumber reads a finite number with a decimal point or comma, and perhaps grouped
// digits. It refuses a value such as 1,234, which reads two ways.
func ParseNumber(text string) (float64, error) { return parseNumber(text, 0) }

// decimalMark returns the mark, '.' or ',', that a number shows to be its decimal one, or else 0.
func decimalMark(text string) byte {
	last := strings.LastIndexAny(text, ".,")
	if last < 0 {
		return 0
	}
	mark, whole, fraction := text[last], strings.TrimLeft(text[:last], "+-"), text[last+1:]
	if strings.IndexByte(whole, mark) >= 0 {
		return otherMark(mark)
	}
	if len(fraction) == 3 && isDigits(fraction) && len(whole) <= 3 && isDigits(whole) && whole[0] != '0' {
		return 0
	}
	return mark
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// parseNumber is ParseNumber for a number whose neighbours show the decimal mark usual, or 0 if they do not.
func parseNumber(text string, usual byte) (float64, error) {
	number := strings.Replace(strings.TrimSpace(text), "−", "-", 1)
	mark := decimalMark(number)
	if mark == 0 {
		comma, point := strings.Contains(number, ","), strings.Contains(number, ".")
		if comma && usual == 0 || point && usual == ',' {
			return 0, fmt.Errorf("%s is ambiguous: write %s for the whole number or %s0 for the decimal",
				quote(text), strings.NewReplacer(",", "", ".", "").Replace(number), number)
		}
		if mark = usual; mark == 0 {
			mark = '.'
		}
	}
	whole, fraction, decimal := strings.Cut(number, string(mark))
	if number = ungroup(whole); decimal {
		number += "." + fraction
	}
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || strings.ContainsAny(number, "xX_") {
		return 0, fmt.Errorf("%s is not a number", quote(text))
	}
	return value, nil
}

// ungroup removes the marks between groups of three digits. It leaves any other text as it is.
func ungroup(whole string) string {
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
