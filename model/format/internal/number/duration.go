package number

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"frontload/model/format/internal/input"
)

// UnitNamed returns the unit of time that a lower-case word names.
func UnitNamed(word string) (unit time.Duration, ok bool) {
	switch word {
	case "ns", "nsec", "nsecs", "nanos", "nanosecond", "nanoseconds":
		return time.Nanosecond, true
	case "us", "µs", "μs", "usec", "usecs", "micros", "microsecond", "microseconds":
		return time.Microsecond, true
	case "ms", "msec", "msecs", "milli", "millis", "millisec", "millisecs", "millisecond", "milliseconds",
		"millisekunden", "millisecondes", "milisegundos", "milissegundos", "millisecondi", "milliseconden",
		"мс", "毫秒", "ミリ秒":
		return time.Millisecond, true
	case "s", "sec", "secs", "second", "seconds", "sek", "sekunden", "secondes", "segundos":
		return time.Second, true
	case "m", "min", "mins", "minute", "minutes", "minuten", "minutos", "minuti", "мин", "分钟":
		return time.Minute, true
	case "h", "hr", "hrs", "hour", "hours", "stunden", "heures", "horas":
		return time.Hour, true
	}
	return 0, false
}

// UnitName returns the plural that a message uses for a unit.
func UnitName(unit time.Duration) string {
	return map[time.Duration]string{
		time.Nanosecond:  "nanoseconds",
		time.Microsecond: "microseconds",
		time.Millisecond: "milliseconds",
		time.Second:      "seconds",
		time.Minute:      "minutes",
		time.Hour:        "hours",
	}[unit]
}

// A Time is a run time as a file gives it.
type Time struct {
	Text   string
	Origin input.Place
	// Seconds is set by ParseTimes.
	Seconds float64
}

// ParseTimes sets the seconds of a column of times, such as 1.5, 20 ms, 1m30s or 0:01:30. A bare number is in unit.
// It takes the whole column because a value such as 1,234 is read as its neighbours suggest.
func ParseTimes(column []*Time, unit time.Duration) error {
	mark := columnMark(column)
	for _, t := range column {
		seconds, err := parseSeconds(t.Text, unit, mark)
		if err != nil {
			return t.Origin.Wrap(err)
		}
		t.Seconds = seconds
	}
	return nil
}

// IsTime reports whether text could be a time, in some locale.
func IsTime(text string) bool {
	_, err := parseSeconds(text, time.Second, point)
	return err == nil
}

// CheckPoints refuses a column in which a point may group thousands, as 1.200 does in German.
// That needs a column where no value shows its decimal mark, and a sign of such a locale:
// semicolons between cells, or whole numbers that a writer of decimals would not have put beside them.
func CheckPoints(column []*Time, semicolons bool) error {
	var doubtful *Time
	var padded, whole, largeWhole bool
	for _, t := range column {
		digits, _ := splitUnit(t.Text)
		switch {
		case markOf(digits) != unknownMark:
			return nil
		case strings.Contains(digits, "."):
			padded = padded || strings.HasSuffix(digits, "0")
			if doubtful == nil {
				doubtful = t
			}
		case IsDigits(digits) && digits != "0":
			whole = true
			largeWhole = largeWhole || len(digits) == 3
		}
	}
	if doubtful != nil && (semicolons || padded && whole || largeWhole) {
		digits, _ := splitUnit(doubtful.Text)
		return doubtful.Origin.Errorf("the time %w", ambiguous(digits))
	}
	return nil
}

// splitUnit cuts "1.5 ms" into its number and its letters.
func splitUnit(text string) (digits, unit string) {
	digits = strings.TrimRightFunc(text, unicode.IsLetter)
	return strings.TrimSpace(digits), strings.ToLower(text[len(digits):])
}

// columnMark returns the decimal mark that a column shows, unless it shows neither or both.
func columnMark(column []*Time) decimalMark {
	found := unknownMark
	for _, t := range column {
		digits, _ := splitUnit(t.Text)
		mark := markOf(digits)
		if mark == unknownMark {
			continue
		}
		if found != unknownMark && mark != found {
			return unknownMark
		}
		found = mark
	}
	return found
}

func parseSeconds(text string, unit time.Duration, mark decimalMark) (float64, error) {
	if text == "" {
		return 0, errors.New("the time is missing")
	}
	seconds, err := parseSigned(text, unit, mark)
	if err != nil {
		return 0, fmt.Errorf("the time %w", err)
	}
	if seconds < 0 {
		return 0, fmt.Errorf("the time %s is negative", input.Quote(text))
	}
	return max(seconds, 0), nil // which turns -0 into 0
}

func parseSigned(text string, unit time.Duration, mark decimalMark) (float64, error) {
	if strings.Contains(text, ":") {
		return parseClock(text)
	}
	digits, unitName := splitUnit(text)
	if named, ok := UnitNamed(unitName); ok {
		unit = named
	} else {
		digits = text
	}
	if strings.ContainsFunc(digits, unicode.IsLetter) { // as in 1m30s, but also 1e3
		compound, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		if err == nil {
			return compound.Seconds(), nil
		}
	}
	n, err := parse(digits, mark)
	// One division rounds only once, so that 326 ms is the very number that 0.326 s is.
	if unit < time.Second {
		return n / float64(time.Second/unit), err
	}
	return n * float64(unit/time.Second), err
}

// parseClock reads h:mm:ss, or m:ss.f. Without the fraction, 1:30 could be hours or minutes.
func parseClock(text string) (float64, error) {
	parts := strings.Split(strings.Replace(text, ",", ".", 1), ":")
	if len(parts) == 2 && IsDigits(parts[0]) && IsDigits(parts[1]) {
		return 0, fmt.Errorf("%s is ambiguous: write hours, minutes and seconds, as in 0:01:30", input.Quote(text))
	}
	if len(parts) == 2 {
		parts = slices.Insert(parts, 0, "0")
	}
	d, err := time.ParseDuration(parts[0] + "h" + parts[1] + "m" + strings.Join(parts[2:], ":") + "s")
	if err != nil {
		return 0, fmt.Errorf("%s is not a number", input.Quote(text))
	}
	return d.Seconds(), nil
}

// Median returns the middle of one or more values.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
