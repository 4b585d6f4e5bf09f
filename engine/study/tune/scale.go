package tune

import (
	"math"
	"strconv"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/local"
)

// usualRanges holds the ranges to tune over, where they are not those of the setting's choices.
var usualRanges = map[*engine.Setting][2]float64{
	genetic.Population:   {6, 500},
	genetic.ChildDensity: {0.1, 1},
	local.Moves:          {10, 100_000}, // 0 is not a count, but leaves it to the algorithm
}

// A scale maps a setting's numbers to positions, so that equal distances make about as much difference anywhere.
// The usual range of the setting runs from position 0 to 1.
type scale struct {
	low, high float64
	// whole says that the setting takes only whole numbers.
	whole bool
	// forward and back convert a number to a measure that is linear in the position, and back.
	forward, back func(float64) float64
}

// scales has one for each setting that is a number.
var scales = func() map[*engine.Setting]scale {
	all := map[*engine.Setting]scale{}
	for _, setting := range catalog.Settings() {
		if setting.Numeric {
			all[setting] = newScale(setting)
		}
	}
	return all
}()

func newScale(setting *engine.Setting) scale {
	s := scale{low: math.Inf(1)}
	for _, choice := range setting.Choices {
		isOff := engine.Number(choice) == 0 && isStopRule(setting)
		if !isOff {
			s.low = min(s.low, engine.Number(choice))
			s.high = max(s.high, engine.Number(choice))
		}
	}
	if usual, ok := usualRanges[setting]; ok {
		s.low, s.high = usual[0], usual[1]
	}
	_, fractionRefused := setting.Parse(spell(s.low + 0.001))
	s.whole = fractionRefused != nil
	const tiny = 1e-9
	switch {
	case s.high >= 0.99 && s.high < 1: // a factor such as cooling, where the distance from 1 is what counts
		s.forward = func(v float64) float64 { return -math.Log(max(1-v, tiny)) }
		s.back = func(v float64) float64 { return 1 - math.Exp(-v) }
	case s.low > 0 && s.high >= 20*s.low:
		s.forward = func(v float64) float64 { return math.Log(max(v, tiny)) }
		s.back = math.Exp
	default:
		s.forward = func(v float64) float64 { return v }
		s.back = s.forward
	}
	return s
}

func (s scale) position(v float64) float64 {
	return (s.forward(v) - s.forward(s.low)) / (s.forward(s.high) - s.forward(s.low))
}

func (s scale) number(position float64) float64 {
	return s.back(s.forward(s.low) + position*(s.forward(s.high)-s.forward(s.low)))
}

// rounded returns the number at a position, with the fewest digits that keep it within tolerance of there.
func (s scale) rounded(position, tolerance float64) float64 {
	const mostDigits = 12
	v := s.number(position)
	if s.whole {
		v = math.Round(v)
	}
	for digits := 1; digits < mostDigits; digits++ {
		near := engine.Number(strconv.FormatFloat(v, 'g', digits, 64))
		if math.Abs(s.position(near)-position) <= tolerance {
			return near
		}
	}
	return v
}

func spell(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// divide cuts a range into bins with round ends, and of about equal width on the scale.
func (s scale) divide(low, high float64) (bins []Bin) {
	count := 10.0
	step := 0.0 // from the end of a bin to the start of the next
	if s.whole {
		count, step = 8, 1
	}
	from := s.position(low)
	width := (s.position(high) - from) / count
	starts := []float64{low}
	for i := 1.0; i < count; i++ {
		start := s.rounded(from+i*width, width/2)
		if start > starts[len(starts)-1] && start < high {
			starts = append(starts, start)
		}
	}
	if s.whole && high-low <= count { // each number has a bin of its own
		starts = nil
		for v := low; v <= high; v++ {
			starts = append(starts, v)
		}
	}
	for i, start := range starts {
		end := high
		if i+1 < len(starts) {
			end = starts[i+1] - step
		}
		bins = append(bins, Bin{Low: spell(start), High: spell(end)})
	}
	return bins
}
