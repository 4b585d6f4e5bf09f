package format

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A unit of time, as the nanoseconds in it.
type unit float64

const (
	second      = unit(time.Second)
	millisecond = unit(time.Millisecond)
)

// seconds rounds only once, so that 326 ms is the very number that 0.326 s is.
func (u unit) seconds(n float64) float64 {
	if u < second {
		return n / float64(second/u)
	}
	return n * float64(u/second)
}

func unitNamed(word string) (unit, bool) {
	switch word {
	case "ns", "nsec", "nanos", "nanosecond", "nanoseconds":
		return unit(time.Nanosecond), true
	case "us", "µs", "μs", "usec", "micros", "microsecond", "microseconds":
		return unit(time.Microsecond), true
	case "ms", "msec", "msecs", "millis", "millisec", "millisecs", "millisecond", "milliseconds":
		return millisecond, true
	case "s", "sec", "secs", "second", "seconds":
		return second, true
	case "m", "min", "mins", "minute", "minutes":
		return unit(time.Minute), true
	case "h", "hr", "hrs", "hour", "hours":
		return unit(time.Hour), true
	}
	return 0, false
}

// timeHeading reports whether a heading names run times, as "Duration (ms)" and "execTimeMs" do, and in which unit, if any.
func timeHeading(heading string) (u unit, ok bool) {
	name := strings.Join(words(heading), "")
	if u, ok := unitNamed(name); ok {
		return u, len(name) > 1 && name != "min"
	}
	for _, prefix := range []string{"test", "total", "mean", "average", "avg", "median", "elapsed", "execution", "exec", "running", "run", "wall", "clock", "cpu"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && name != "elapsed" {
			name = rest
		}
	}
	for _, noun := range []string{"time", "duration", "cost", "elapsed", "timing"} {
		if rest, ok := strings.CutPrefix(name, noun); ok {
			if rest = strings.TrimPrefix(strings.TrimPrefix(rest, "taken"), "in"); rest == "" {
				return 0, true
			}
			return unitNamed(rest)
		}
	}
	return 0, false
}

// headingUnit returns the unit that any heading of a time column names, or else usual.
func headingUnit(heading string, usual unit) unit {
	if u, _ := timeHeading(heading); u != 0 {
		return u
	}
	for _, word := range slices.Backward(words(heading)) {
		if u, ok := unitNamed(word); ok {
			return u
		}
	}
	return usual
}

// splitUnit cuts "1.5 ms" into its number and its letters.
func splitUnit(text string) (number, name string) {
	number = strings.TrimRightFunc(text, unicode.IsLetter)
	return strings.TrimSpace(number), strings.ToLower(text[len(number):])
}

// columnMark returns the decimal mark that a column of times shows, or 0 if it shows neither or both.
func columnMark(rows []timing) (mark byte) {
	for _, row := range rows {
		number, _ := splitUnit(row.text)
		if m := decimalMark(number); m != 0 && mark == 0 {
			mark = m
		} else if m != 0 && m != mark {
			return 0
		}
	}
	return mark
}

// parseSeconds reads a time: 1.5, 20 ms, 1m30s or 0:01:30. A bare number is in the unit u.
func parseSeconds(text string, u unit, mark byte) (seconds float64, err error) {
	if text == "" {
		return 0, errors.New("the time is missing")
	}
	number, name := splitUnit(text)
	named, known := unitNamed(name)
	if known {
		u = named
	} else {
		number = text
	}
	compound, notCompound := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	switch {
	case strings.Contains(text, ":"):
		seconds, err = parseClock(text)
	case notCompound == nil && strings.ContainsFunc(number, unicode.IsLetter):
		seconds = compound.Seconds()
	default:
		seconds, err = parseNumber(number, mark)
		seconds = u.seconds(seconds)
	}
	if err != nil {
		return 0, fmt.Errorf("the time %w", err)
	}
	if seconds < 0 {
		return 0, fmt.Errorf("the time %s is negative", quote(text))
	}
	return max(seconds, 0), nil // not -0
}

// parseClock reads h:mm:ss, or m:ss.f. Without the fraction, 1:30 could be hours or minutes.
func parseClock(text string) (float64, error) {
	parts := strings.Split(strings.Replace(text, ",", ".", 1), ":")
	if len(parts) == 2 && isDigits(parts[0]) && isDigits(parts[1]) {
		return 0, fmt.Errorf("%s is ambiguous: write hours, minutes and seconds, as in 0:01:30", quote(text))
	}
	if len(parts) == 2 {
		parts = slices.Insert(parts, 0, "0")
	}
	d, err := time.ParseDuration(parts[0] + "h" + parts[1] + "m" + strings.Join(parts[2:], ":") + "s")
	if err != nil {
		return 0, fmt.Errorf("%s is not a number", quote(text))
	}
	return d.Seconds(), nil
}
