package tune

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/study"
)

// A Bin is one value of a setting or, where its ends differ, every number from Low to High.
type Bin struct {
	Low  string `json:"low"`
	High string `json:"high"`
	// Banned keeps the tuner away from it.
	Banned bool `json:"banned,omitempty"`
}

// String spells the bin as ParseDomain reads it.
func (b Bin) String() string {
	if b.Low == b.High {
		return b.Low
	}
	return b.Low + ".." + b.High
}

func (b Bin) holds(value string) bool {
	if b.Low == b.High {
		return value == b.Low
	}
	v := engine.Number(value)
	return engine.Number(b.Low) <= v && v <= engine.Number(b.High)
}

// A Domain is the values that a setting may take. A range is cut into bins, so that a person can see which part of
// it the tuner favours, and ban a part. Treat it as immutable. At least one bin is not banned.
type Domain struct {
	Setting *engine.Setting
	Bins    []Bin
}

// Listed returns the domain of some canonical values.
func Listed(setting *engine.Setting, values ...string) Domain {
	d := Domain{Setting: setting}
	for _, value := range values {
		d.Bins = append(d.Bins, Bin{Low: value, High: value})
	}
	return d
}

// Usual returns the domain over which a setting is tuned when none is given.
func Usual(setting *engine.Setting) Domain {
	if !setting.Numeric {
		return Listed(setting, setting.Choices...)
	}
	s := scales[setting]
	return Domain{setting, s.divide(s.low, s.high)}
}

// ParseDomain reads lists of values, as a study takes them, in which an item may also be a range such as "10..500",
// or "any" for the usual domain.
func ParseDomain(setting *engine.Setting, lists ...string) (Domain, error) {
	d := Domain{Setting: setting}
	for _, list := range lists {
		for _, item := range study.SplitValues(setting, list) {
			bins, err := parseItem(setting, strings.TrimSpace(item))
			if err != nil {
				return Domain{}, err
			}
			for _, bin := range bins {
				if !slices.Contains(d.Bins, bin) {
					d.Bins = append(d.Bins, bin)
				}
			}
		}
	}
	return d, nil
}

func parseItem(setting *engine.Setting, item string) ([]Bin, error) {
	if strings.EqualFold(item, "any") {
		return Usual(setting).Bins, nil
	}
	lowText, highText, isRange := strings.Cut(item, "..")
	if !isRange || !setting.Numeric {
		value, err := setting.Parse(item)
		if err != nil && setting.Numeric {
			return nil, fmt.Errorf("%w; write a range as LOW..HIGH", err)
		}
		return Listed(setting, value).Bins, err
	}
	low, err := setting.Parse(lowText)
	if err != nil {
		return nil, err
	}
	high, err := setting.Parse(highText)
	switch {
	case err != nil:
		return nil, err
	case engine.Number(low) > engine.Number(high):
		return nil, fmt.Errorf("%s must have the lower number first, not %q", setting.Name, item)
	case low == high:
		return Listed(setting, low).Bins, nil
	}
	return scales[setting].divide(engine.Number(low), engine.Number(high)), nil
}

// String spells the values that are not banned, as ParseDomain reads them.
func (d Domain) String() string {
	var joined []Bin
	previous := -2
	for i, bin := range d.Bins {
		if bin.Banned {
			continue
		}
		if previous == i-1 && d.adjoin(d.Bins[previous], bin) {
			joined[len(joined)-1].High = bin.High
		} else {
			joined = append(joined, bin)
		}
		previous = i
	}
	var items []string
	for _, bin := range joined {
		items = append(items, bin.String())
	}
	return strings.Join(items, ",")
}

// adjoin reports whether no value lies between two bins.
func (d Domain) adjoin(a, b Bin) bool {
	gap := engine.Number(b.Low) - engine.Number(a.High)
	return d.Setting.Numeric && (gap == 0 || gap == 1 && scales[d.Setting].whole)
}

// Toggled returns the domain with a bin banned, or allowed again. It reports false if nothing would be left.
func (d Domain) Toggled(bin int) (Domain, bool) {
	d.Bins = slices.Clone(d.Bins)
	d.Bins[bin].Banned = !d.Bins[bin].Banned
	return d, len(d.allowed()) > 0
}

// Fixed returns the domain with every other bin banned or, if they are already, with none banned.
func (d Domain) Fixed(bin int) Domain {
	release := len(d.allowed()) == 1 && !d.Bins[bin].Banned
	d.Bins = slices.Clone(d.Bins)
	for i := range d.Bins {
		d.Bins[i].Banned = !release && i != bin
	}
	return d
}

// Varies reports whether the domain allows more than one value.
func (d Domain) Varies() bool {
	allowed := 0
	for _, bin := range d.Bins {
		if !bin.Banned {
			allowed++
			if bin.Low != bin.High {
				return true
			}
		}
	}
	return allowed > 1
}

// landmarks returns every allowed name or, for numbers, the two ends and a few in between.
func (d Domain) landmarks() []string {
	const most = 12
	values := d.Values()
	steps := min(len(values), most) - 1
	if d.Setting.Numeric {
		steps = min(steps, 3)
	}
	marks := []string{values[0]}
	for i := 1; i <= steps; i++ {
		marks = append(marks, values[i*(len(values)-1)/steps])
	}
	return marks
}

func (d Domain) allowed() []Bin {
	return slices.DeleteFunc(slices.Clone(d.Bins), func(b Bin) bool { return b.Banned })
}

// Values lists the allowed values, with the two ends standing for each range.
func (d Domain) Values() (values []string) {
	for _, bin := range d.allowed() {
		values = append(values, bin.Low, bin.High)
	}
	return slices.Compact(values)
}

func (d Domain) allows(value string) bool {
	return slices.ContainsFunc(d.Bins, func(b Bin) bool { return !b.Banned && b.holds(value) })
}

// BinOf returns the index of the bin that holds a value, or -1. On a border, an allowed bin has it.
func (d Domain) BinOf(value string) int {
	allowed := d.allows(value)
	return slices.IndexFunc(d.Bins, func(b Bin) bool { return b.holds(value) && b.Banned != allowed })
}

// middle returns a value that stands for a bin.
func (d Domain) middle(b Bin) string { return d.within(b, 0.5) }

// within returns the value that lies some share of the way through a bin.
func (d Domain) within(b Bin, share float64) string {
	if b.Low == b.High {
		return b.Low
	}
	s := scales[d.Setting]
	low, high := engine.Number(b.Low), engine.Number(b.High)
	width := s.position(high) - s.position(low)
	v := s.rounded(s.position(low)+share*width, width/16)
	return spell(min(max(v, low), high))
}

// draw returns an allowed value at random.
func (d Domain) draw(rng *rand.Rand) string {
	bins := d.allowed()
	return d.within(bins[rng.IntN(len(bins))], rng.Float64())
}

// near returns an allowed value at random. For a number, it is mostly a step or two of a bin's width from value.
// A step past the end of a range stops at the end, where the best value often lies.
func (d Domain) near(value string, rng *rand.Rand) string {
	const deviation = 1.5 // in bins
	from := d.BinOf(value)
	if !d.Setting.Numeric || from < 0 {
		return d.draw(rng)
	}
	place := float64(from) + rng.Float64() + deviation*rng.NormFloat64()
	nearest, distance := 0, math.Inf(1)
	for i, bin := range d.Bins {
		away := math.Abs(float64(i) + 0.5 - place)
		if !bin.Banned && away < distance {
			nearest, distance = i, away
		}
	}
	return d.within(d.Bins[nearest], min(max(place-float64(nearest), 0), 1))
}
