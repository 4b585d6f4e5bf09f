package engine

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Setting is declared once. Flags, the settings panel, study grids and help all come from it.
type Setting struct {
	// Name is the flag's name, such as "mutation-rate".
	Name    string
	Meaning string
	Default string
	// Range says in words which values are valid.
	Range string
	// Choices are the values that the explorer steps through, in order.
	Choices []string
	// Numeric says that values are numbers, which a regression tree splits by size.
	Numeric bool
	// Canonical returns the one spelling of a value, and whether it is valid.
	Canonical func(text string) (string, bool)
	// Explain says what a value means. It may be nil.
	Explain func(value string) string
}

// Parse validates a value and returns its canonical spelling.
func (s *Setting) Parse(text string) (string, error) {
	value, ok := s.Canonical(strings.TrimSpace(text))
	if !ok {
		return "", fmt.Errorf("%s must be %s, not %q", s.Name, s.Range, text)
	}
	return value, nil
}

// Next returns the choice after value, or the one before it if direction is negative, wrapping round.
func (s *Setting) Next(value string, direction int) string {
	i := slices.Index(s.Choices, value)
	if i < 0 { // a value from a flag lies between two choices
		i = max(0, slices.IndexFunc(s.Choices, func(c string) bool { return Number(c) > Number(value) }))
		direction = min(direction, 0)
	}
	return s.Choices[(i+direction+len(s.Choices))%len(s.Choices)]
}

// Number returns the number that a canonical value spells. A name counts as zero.
func Number(text string) float64 {
	v, _ := strconv.ParseFloat(text, 64)
	return v
}

func spell(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// Int declares a whole number from low to high.
func Int(name, meaning string, preset, low, high int64, choices ...int64) *Setting {
	s := &Setting{
		Name: name, Meaning: meaning, Default: strconv.FormatInt(preset, 10), Numeric: true,
		Range: fmt.Sprintf("a whole number from %d to %d", low, high),
		Canonical: func(text string) (string, bool) {
			v, err := strconv.ParseInt(text, 10, 64)
			return strconv.FormatInt(v, 10), err == nil && v >= low && v <= high
		},
	}
	for _, c := range choices {
		s.Choices = append(s.Choices, strconv.FormatInt(c, 10))
	}
	return s
}

// Float declares a number from low to high.
func Float(name, meaning string, preset, low, high float64, choices ...float64) *Setting {
	s := &Setting{
		Name: name, Meaning: meaning, Default: spell(preset), Numeric: true,
		Range: fmt.Sprintf("a number from %s to %s", spell(low), spell(high)),
		Canonical: func(text string) (string, bool) {
			v, err := strconv.ParseFloat(text, 64)
			return spell(v), err == nil && v >= low && v <= high
		},
	}
	for _, c := range choices {
		s.Choices = append(s.Choices, spell(c))
	}
	return s
}

// Choice declares one of some names, in any letter case.
func Choice(name, meaning, preset string, choices ...string) *Setting {
	return &Setting{
		Name: name, Meaning: meaning, Default: preset, Choices: choices,
		Range: "one of " + strings.Join(choices, ", "),
		Canonical: func(text string) (string, bool) {
			i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, text) })
			return choices[max(i, 0)], i >= 0
		},
	}
}

// ParseDuration reads a length of time such as "90s" or "1m30s". A bare number is seconds.
func ParseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%q is not a length of time such as 90s or 5m", text)
	}
	return d, nil
}

// SpellSeconds writes seconds as ParseDuration reads them, in ASCII.
func SpellSeconds(seconds float64) string { return spell(math.Round(seconds*1e9)/1e9) + "s" }

// Settings maps names to canonical values. A setting that is absent has its default,
// so nil is valid. Treat it as immutable: With returns a copy.
type Settings map[string]string

// With returns a copy in which a setting has the given canonical value.
func (s Settings) With(setting *Setting, value string) Settings {
	out := make(Settings, len(s)+1)
	maps.Copy(out, s)
	out[setting.Name] = value
	return out
}

// Text returns a setting's value.
func (s Settings) Text(setting *Setting) string {
	if value, ok := s[setting.Name]; ok {
		return value
	}
	return setting.Default
}

// Int returns the value of a setting declared with Int.
func (s Settings) Int(setting *Setting) int {
	v, _ := strconv.Atoi(s.Text(setting)) // values are canonical
	return v
}

// Float returns the value of a setting declared with Float.
func (s Settings) Float(setting *Setting) float64 { return Number(s.Text(setting)) }

// Duration returns the value of a setting such as TimeLimit.
func (s Settings) Duration(setting *Setting) time.Duration {
	d, _ := time.ParseDuration(s.Text(setting)) // values are canonical
	return d
}

// Budgeted reports whether the settings limit a search's generations, evaluations or time.
// Such a limit takes the place of the method's own allowance.
func (s Settings) Budgeted() bool {
	return s.Int(Generations) > 0 || s.Int(Evaluations) > 0 || s.Duration(TimeLimit) > 0
}

// The settings of every search.
var (
	Seed        = Int("seed", "the same seed gives the same run", 1, 0, math.MaxInt64)
	Generations = Int("generations", "stop after this many steps (0: the algorithm decides)",
		0, 0, 1e15, 0, 50, 100, 200, 400, 1000, 10_000)
	Evaluations = Int("evaluations", "stop after this many orders bred or moves tried (0: off)",
		0, 0, 1e15, 0, 1000, 3000, 10_000, 30_000, 100_000, 1_000_000)
	Target = Float("target", "stop once the score reaches this (0: off)",
		0, 0, 1, 0, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999)
	TimeLimit = &Setting{
		Name: "time-limit", Meaning: "stop after searching this long (0s: off)", Default: "0s",
		Range: "a length of time such as 500ms or 2m", Choices: []string{"0s", "100ms", "1s", "10s", "1m0s"},
		Canonical: func(text string) (string, bool) {
			d, err := ParseDuration(text)
			return d.String(), err == nil
		},
	}
	// Stagnancy applies to the methods that list it.
	Stagnancy = Int("stagnancy", "stop after this many generations with no new best (0: off)",
		40, 0, 1e15, 0, 10, 20, 30, 40, 100, 300, 1000)

	// Common lists the settings that apply to every method.
	Common = []*Setting{Generations, Evaluations, TimeLimit, Target, Seed}
)
