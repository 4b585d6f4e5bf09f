package theme

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Safe makes users' text fit to show: characters that a terminal would obey are spelled out.
func Safe(text string) string {
	unsafe := func(r rune) bool {
		return unicode.IsControl(r) || r == utf8.RuneError ||
			r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Width returns the number of cells that text takes. Most of a frame is paint, ASCII and our own signs, which are
// counted here at several times the library's speed (BenchmarkWidth). Any other text goes to the library.
func Width(text string) int {
	width, inPaint := 0, false
	for _, r := range text {
		switch {
		case r == '\x1b':
			inPaint = true
		case inPaint && (r == '[' || r == ';' || r >= '0' && r <= '9'):
		case inPaint && r == 'm':
			inPaint = false
		case !inPaint && oneCell(r):
			width++
		default:
			return ansi.StringWidth(text)
		}
	}
	return width
}

// oneCell reports whether r is printable ASCII, a box or block element, braille, or another of the commonest signs.
func oneCell(r rune) bool {
	return r >= ' ' && r <= '~' || r >= '─' && r <= '▟' || r >= '⠀' && r <= '⣿' || r == '·' || r == '…' ||
		r == 'µ' || r == '▸'
}

// Fit pads or cuts text, painted or not, to exactly width cells.
func Fit(text string, width int) string {
	have := Width(text)
	if have > width {
		text = ansi.Truncate(text, max(0, width), "…")
		have = Width(text)
	}
	return text + strings.Repeat(" ", max(0, width-have))
}

// Right aligns text to the right of width cells.
func Right(text string, width int) string {
	return Fit(strings.Repeat(" ", max(0, width-Width(text)))+text, width)
}

// Name makes a test's or file's name safe, and at most width cells by cutting out its middle:
// the start says which package it is in, and the end tells it from its neighbours.
func Name(name string, width int) string {
	name = Safe(name)
	width = max(width, 1)
	have := Width(name)
	if have <= width {
		return name
	}
	head := ansi.Truncate(name, (width-1)*2/5, "")
	for cut := have - (width - 1 - Width(head)); ; cut++ { // a wide character may straddle the cut
		short := head + "…" + ansi.TruncateLeft(name, cut, "")
		if Width(short) <= width {
			return short
		}
	}
}

// Fitting joins the first part and as many of the others as fit in width cells. Empty parts are left out.
func Fitting(width int, first string, parts ...string) string {
	for _, part := range parts {
		longer := first + Faint.Paint(" · ") + part
		if part != "" && Width(longer) <= width {
			first = longer
		}
	}
	return first
}

// Wrap breaks text into lines of at most width cells.
func Wrap(text string, width int) []string {
	return strings.Split(ansi.Wrap(text, max(1, width), ""), "\n")
}

// Count writes a whole number with commas.
func Count[N int | int32 | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural writes a count of things: "1 test", "1,003 blocks".
func Plural[N int | int32 | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
		if strings.HasSuffix(noun, "chs") {
			noun = noun[:len(noun)-1] + "es"
		}
	}
	return Count(n) + " " + noun
}

// Figure writes a positive number to two or three significant digits, with no exponent.
func Figure(v float64) string {
	if v >= 9.95 {
		return Count(int64(math.Round(v)))
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', 1, 64), 64) // it was just formatted
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Seconds writes a length of time in at most six cells, for most lengths.
func Seconds(s float64) string {
	switch {
	case s == 0:
		return "0s"
	case s < 0.0001:
		return Figure(math.Round(s*1e8)/100) + "µs"
	case s < 0.9995:
		return Figure(s*1e3) + "ms"
	case s < 600:
		return Figure(s) + "s"
	case s < 36_000:
		return Figure(s/60) + "min"
	}
	return Figure(s/3600) + "h"
}

// Score writes 1 - loss with four decimals, or as many more as show two digits of the loss.
func Score(loss float64) string {
	digits := 4
	if loss > 0 {
		digits = min(10, max(digits, 1-int(math.Floor(math.Log10(loss)))))
	}
	return strconv.FormatFloat(1-loss, 'f', digits, 64)
}

// Percent writes a share, rounded so that only nothing is 0% and only all is 100%.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.0005:
		return "<0.1%"
	case share > 0 && share < 0.0095:
		return fmt.Sprintf("%.1f%%", 100*share)
	case share > 0.99 && share < 1:
		return fmt.Sprintf("%.1f%%", math.Floor(1000*share)/10)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
