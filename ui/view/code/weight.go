package code

import (
	"slices"
	"strconv"
	"strings"

	"frontload/model"
	"frontload/ui/view"
)

// weightSteps are the weights that + and - go through.
var weightSteps = []float64{0, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000}

// stepWeight returns the next step above a weight, or below it if direction is negative.
func stepWeight(weight float64, direction int) float64 {
	above, isStep := slices.BinarySearch(weightSteps, weight)
	switch {
	case direction < 0:
		return weightSteps[max(0, above-1)]
	case isStep:
		above++
	}
	if above == len(weightSteps) {
		return weight
	}
	return weightSteps[above]
}

func spellWeight(weight float64) string {
	if weight == 0 {
		return "off"
	}
	return "×" + strconv.FormatFloat(weight, 'g', 6, 64)
}

func (v *View) weightKeys(s view.State) []view.Binding {
	weights := s.Plan.Pins.Weights
	current := func() float64 {
		weight, _ := weights.Of(v.weighable(weights))
		return weight
	}
	return []view.Binding{
		{Keys: "- +", Label: "+/-", Hint: "weight", Help: "make this matter more, or less", Do: func(key int) view.Command {
			return v.reweigh(s, stepWeight(current(), view.Sign(key)))
		}},
		{Keys: "=", Help: "type its weight; nothing takes its weight away", Do: func(int) view.Command {
			label := "Weight of " + spellPlace(v.weighable(weights), 40)
			return view.Ask{Label: label, Done: func(text string) view.Command { return v.typedWeight(s, text) }}
		}},
		{Keys: "x", Help: "ignore this, or stop ignoring it", Do: func(int) view.Command {
			if current() == 0 {
				return v.reweigh(s, 1)
			}
			return v.reweigh(s, 0)
		}},
	}
}

// weighable returns the place that a weight would go on: the selection or, for a single line within
// lines that have a weight already, those.
func (v *View) weighable(weights model.Weights) model.Place {
	place := v.selection()
	_, from := weights.Of(place)
	onOneLine := place.Line > 0 && place.Line == place.EndLine && v.source.anchor == noAnchor
	if onOneLine && from.Line > 0 {
		return from
	}
	return place
}

func (v *View) typedWeight(s view.State, text string) view.Command {
	text = strings.TrimLeft(strings.TrimSpace(text), "x×")
	if text == "" {
		place := v.weighable(s.Plan.Pins.Weights)
		inherited, _ := s.Plan.Pins.WithoutWeight(place).Weights.Of(place)
		return v.reweigh(s, inherited)
	}
	weight, err := model.ParseWeight(text)
	if err != nil {
		return view.Fail(err)
	}
	return v.reweigh(s, weight)
}

// reweigh gives the selection a weight. One that it would inherit anyway is not written down.
func (v *View) reweigh(s view.State, weight float64) view.Command {
	place := v.weighable(s.Plan.Pins.Weights)
	overview := v.overview()
	changedFile := place.Line == 0 && overview.totals[overview.byPath[place.Path]].changed > 0
	if len(overview.within(place)) == 0 && !changedFile {
		return view.Warn("No test covers " + place.String() + ", so a weight would change nothing")
	}
	pins := s.Plan.Pins.WithoutWeight(place)
	inherited, _ := pins.Weights.Of(place)
	if weight != inherited {
		pins = pins.WithWeight(place, weight)
	}
	if pins.Equal(s.Plan.Pins) {
		return nil
	}
	return view.Repin{Pins: pins, Note: "weight of " + place.String() + " " + spellWeight(weight)}
}
