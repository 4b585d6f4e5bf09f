package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"frontload/ui/theme"
)

// An Axis maps values onto 0 to 1. From may be above To.
// The ticks are ours because ntcharts labels every so many cells, whatever value lies there.
type Axis struct {
	From, To float64
	// Log scales by the logarithm of the distance above Origin.
	Log    bool
	Origin float64
	// Losses says that the values are losses, which are shown and saved as scores.
	Losses bool
	// Label writes a value, given the least step between labels. An empty label leaves the tick out.
	Label func(value, step float64) string
}

// LossAxis is an axis for losses from best to worst, labelled as scores and rising towards
// the best. It is logarithmic in the distance from just past the best, so late gains stay visible.
func LossAxis(best, worst float64) Axis {
	worst = max(worst, best*1.001+1e-9)
	margin := max(min(best/60, (worst-best)/10), (worst-best)/5000)
	return Axis{From: worst, To: best, Log: true, Origin: best - margin, Losses: true, Label: ScoreLabel}
}

// ScoreLabel writes a loss as a score, with the digits that tell it from its neighbours.
func ScoreLabel(loss, step float64) string {
	return strconv.FormatFloat(1-loss, 'f', max(2, decimals(step)), 64)
}

// PercentLabel writes a share.
func PercentLabel(share, step float64) string {
	return strconv.FormatFloat(100*share, 'f', decimals(100*step), 64) + "%"
}

// SecondsLabel writes a length of time.
func SecondsLabel(seconds, _ float64) string { return theme.Seconds(seconds) }

// CountLabel writes a whole number in a few cells, such as 75, 2.5k or 14M, and leaves out fractions.
func CountLabel(count, _ float64) string {
	if math.Abs(count-math.Round(count)) > 1e-6 {
		return ""
	}
	unit := 0
	for count = math.Round(count); count >= 1000 && unit < 4; unit++ {
		count /= 1000
	}
	return strconv.FormatFloat(count, 'g', 7, 64) + []string{"", "k", "M", "G", "T"}[unit]
}

// decimals returns how many it takes to write multiples of a round step.
func decimals(step float64) int {
	digits := 0
	for step > 0 && digits < 10 && (step < 0.5 || math.Abs(step-math.Round(step)) > 1e-6) {
		step *= 10
		digits++
	}
	return digits
}

func (a Axis) scale(v float64) float64 {
	if a.Log {
		return math.Log(max(v-a.Origin, math.SmallestNonzeroFloat64))
	}
	return v
}

// Place returns where a value lies: 0 at From and 1 at To.
func (a Axis) Place(v float64) float64 {
	from, to := a.scale(a.From), a.scale(a.To)
	if from == to {
		return 0.5
	}
	return (a.scale(v) - from) / (to - from)
}

// Value is the inverse of Place.
func (a Axis) Value(place float64) float64 {
	v := a.scale(a.From)*(1-place) + a.scale(a.To)*place
	if a.Log {
		return math.Exp(v) + a.Origin
	}
	return v
}

// A tick is a labelled place on an axis.
type tick struct {
	place float64
	label string
}

// ticks returns about count labels at round values, from one end to the other.
func (a Axis) ticks(count int) []tick {
	count = max(count, 2)
	low, high := min(a.From, a.To), max(a.From, a.To)
	var values []float64
	var step float64
	switch {
	case !spans(a.From, a.To):
		values, step = []float64{low}, 1e-4
	case !a.Log:
		step = roundStep((high - low) / float64(count))
		values = multiples(step, low, high)
	case a.Origin == 0 && low > 0 && high/low >= 100:
		step = low
		from, to := math.Log10(low), math.Log10(high)
		for _, exponent := range multiples(math.Ceil((to-from)/float64(count+1)), from, to) {
			values = append(values, math.Pow(10, exponent))
		}
	default:
		values, step = a.roundestValues(count)
	}
	return a.labelled(values, step)
}

// spans reports whether two values are far enough apart, and near enough, to count round steps between them.
func spans(one, other float64) bool {
	span := math.Abs(other - one)
	return span > max(1e-12*math.Abs(other), 1e-100) && span < 1e100
}

func (a Axis) labelled(values []float64, step float64) (ticks []tick) {
	if a.From > a.To {
		slices.Reverse(values)
	}
	for _, v := range values {
		label := strconv.FormatFloat(v, 'g', 6, 64)
		if a.Label != nil {
			label = a.Label(v, step)
		}
		if label != "" && !math.IsNaN(v) {
			ticks = append(ticks, tick{a.Place(v), label})
		}
	}
	return ticks
}

// roundStep returns the least of 1, 2, 5, 10, 20… or their fractions that is at least step.
func roundStep(step float64) float64 {
	round := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{2, 2.5, 2} {
		if round < step*(1-1e-9) {
			round *= factor
		}
	}
	return round
}

func multiples(step, low, high float64) (values []float64) {
	for i := math.Ceil(low/step - 1e-6); i*step <= high+step/1e6; i++ {
		values = append(values, cmp.Or(i*step, 0)) // never -0
	}
	return values
}

// roundestValues cuts a logarithmic axis into stretches, and picks the roundest value near the middle of each.
func (a Axis) roundestValues(count int) (values []float64, leastStep float64) {
	leastStep = math.Inf(1)
	for i := range count {
		one, other := a.Value((float64(i)+0.2)/float64(count)), a.Value((float64(i)+0.8)/float64(count))
		low, high := min(one, other), max(one, other)
		if !spans(low, high) {
			continue
		}
		for step := roundStep(10 * (high - low)); ; step = roundStep(step / 2.6) {
			within := multiples(step, low, high)
			if len(within) > 0 {
				values, leastStep = append(values, within[0]), min(leastStep, step)
				break
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values), leastStep
}

// evenTicks returns ticks for a vertical axis of some rows. A linear axis comes back a little longer,
// so that its ticks lie the same number of rows apart.
func (a Axis) evenTicks(rows int) (Axis, []tick) {
	if a.Log || !spans(a.From, a.To) || rows < 3 {
		crowded := func(one, other tick) bool { return rows >= 10 && math.Abs(one.place-other.place)*float64(rows) < 1.5 }
		return a, slices.CompactFunc(a.ticks(min(rows, 2+rows/5)), crowded)
	}
	low, high := min(a.From, a.To), max(a.From, a.To)
	bestStep, bestStretch := 0.0, math.Inf(1)
	least := (high - low) / float64(min(rows/2, 3+rows/6))
	for _, factor := range []float64{1, 2, 2.5, 5, 10, 20, 25, 50, 100} {
		const mostRowsPerStep = 8
		step := factor * math.Pow(10, math.Floor(math.Log10(least)))
		rowsPerStep := math.Floor(float64(rows-1) * step / (high - low))
		if step < least*(1-1e-9) || step > high-low || rowsPerStep > mostRowsPerStep && bestStep > 0 {
			continue
		}
		stretch := float64(4*rows-1) * step / (4 * rowsPerStep) / (high - low)
		if stretch < bestStretch-0.08 { // fewer ticks must save a good deal of room
			bestStep, bestStretch = step, stretch
		}
	}
	if bestStep == 0 {
		return a, a.ticks(2)
	}
	span := (a.To - a.From) * bestStretch
	a.From -= span / float64(4*rows-1) // one dot more puts the ticks' values in the middle of their rows
	a.To = a.From + span
	return a, a.labelled(multiples(bestStep, low, high), bestStep)
}
