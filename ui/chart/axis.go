package chart

import (
	"math"
	"strconv"
	"strings"
)

// An Axis maps values onto 0 to 1. From may be above To.
type Axis struct {
	From, To float64
	// Log scales by the logarithm of the distance above Origin.
	Log    bool
	Origin float64
	// Label writes a value, given the distance to the next label.
	Label func(value, step float64) string
}

// LossAxis is an axis for losses from best to worst, labelled as scores and rising towards
// the best. It is logarithmic in the distance from just past the best, so late gains stay visible.
func LossAxis(best, worst float64) Axis {
	worst = max(worst, best*1.001+1e-9)
	margin := max(min(best/60, (worst-best)/10), (worst-best)/5000)
	return Axis{From: worst, To: best, Log: true, Origin: best - margin, Label: ScoreLabel}
}

// ScoreLabel writes a loss as a score, with the digits that tell it from its neighbours.
func ScoreLabel(loss, step float64) string {
	digits := 3
	if step > 0 {
		digits = min(max(digits, int(math.Ceil(0.3-math.Log10(step)))), 9)
	}
	return strings.TrimPrefix(strconv.FormatFloat(1-loss, 'f', digits, 64), "0")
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

// ticks returns about count labels from one end to the other: at round values
// on a linear axis if round is set, and otherwise evenly spaced.
func (a Axis) ticks(count int, round bool) []tick {
	count = max(count, 2)
	label := a.Label
	if label == nil {
		label = func(v, _ float64) string { return strconv.FormatFloat(v, 'g', 4, 64) }
	}
	var ticks []tick
	if span := a.To - a.From; round && !a.Log && span > 1e-9*math.Abs(a.To) && !math.IsInf(span, 0) {
		step := math.Pow(10, math.Floor(math.Log10(span/float64(count))))
		for _, factor := range []float64{2, 2.5, 2} {
			if span/step > float64(count) {
				step *= factor
			}
		}
		for i := math.Ceil(a.From / step); i*step <= a.To+step/1e6; i++ {
			ticks = append(ticks, tick{a.Place(i * step), label(i*step, step)})
		}
		return ticks
	}
	value := func(i int) float64 { return a.Value(float64(i) / float64(count-1)) }
	step := min(math.Abs(value(1)-value(0)), math.Abs(value(count-1)-value(count-2)))
	for i := range count {
		ticks = append(ticks, tick{float64(i) / float64(count-1), label(value(i), step)})
	}
	return ticks
}
