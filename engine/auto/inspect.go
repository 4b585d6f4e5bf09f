package auto

import (
	"fmt"
	"math"
	"strconv"

	"frontload/engine"
	"frontload/engine/proof"
)

// An Inspection shows the gap between the best order and the floor closing.
type Inspection struct {
	// The best loss has fallen from GreedyLoss to Loss. No order under the pins goes below Floor.
	GreedyLoss, Loss, Floor float64
	// Improving and Proving say in a few words what each side is doing, or are empty if it rests.
	Improving, Proving string
	Search             proof.Size
	Stop               engine.Stop
}

func newInspection(p *engine.Progress, greedyLoss float64, size proof.Size) *Inspection {
	return &Inspection{GreedyLoss: greedyLoss, Loss: p.Loss, Floor: max(p.Floor, 0), Search: size, Stop: p.Stop}
}

// Gap returns the share of the loss that is not proven unavoidable.
func (i *Inspection) Gap() float64 {
	if i.Loss <= 0 {
		return 0
	}
	return max(0, 1-i.Floor/i.Loss)
}

// Headline says how close to optimal the order is.
func (i *Inspection) Headline() string {
	switch {
	case i.Stop == engine.StopOptimal || i.Gap() == 0:
		return "The gap is closed: no order is better."
	case i.Floor == 0:
		return "Nothing is proven yet."
	}
	return fmt.Sprintf("No order has a loss more than %.3g%% below this one's.", 100*i.Gap())
}

// GapGauge is the label of the gauge whose value is Gap.
const GapGauge = "gap"

// gauges shows the gap, and how full the search's memory is.
func (i *Inspection) gauges() []engine.Gauge {
	gap, states := i.Gap(), i.Search.States
	// The bar is logarithmic, from a millionth to all of it, so that the last of the gap shows.
	bar := max(0, 1+math.Log10(gap)/6)
	return []engine.Gauge{
		{Label: GapGauge, Text: fmt.Sprintf("%.3f%%", 100*gap), Value: gap, Fill: bar},
		{Label: "states", Text: strconv.Itoa(states), Value: float64(states), Fill: i.Search.Fullness()},
	}
}
