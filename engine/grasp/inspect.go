package grasp

import (
	"fmt"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/engine/local"
	"frontload/model"
)

// shownPicks is how many picks of an iteration are kept to show.
const shownPicks = 40

// A Pick is one draw from the restricted candidate list. The list held the tests whose value reached
// Threshold, which lies between the values Low and High. All three are 0 where there was no draw.
type Pick struct {
	Test                 int32
	Low, High, Threshold float64
}

// An iteration is what one step did.
type iteration struct {
	alpha   float64
	picks   []Pick
	climb   local.ClimbResult
	loss    float64
	newBest bool
}

// An Inspection shows the last iteration of GRASP.
type Inspection struct {
	Problem *model.Problem
	Alpha   float64
	// Picks holds the first picks of the construction. It is empty before the first iteration.
	Picks []Pick
	Climb local.ClimbResult
	// Loss is that of the order after the climb.
	Loss    float64
	NewBest bool
	// Alphas has one entry for plain GRASP.
	Alphas []AlphaRecord
}

// An AlphaRecord is one value of alpha, and how its orders have fared.
type AlphaRecord struct {
	Alpha, Probability float64
	Orders             int
	MeanLoss           float64
}

// Headline says what the iteration did.
func (i *Inspection) Headline() string {
	if len(i.Picks) == 0 {
		return "No order is built yet."
	}
	result := "It does not beat the best."
	if i.NewBest {
		result = "It is the best so far."
	}
	return fmt.Sprintf("With α = %v, an order was built and then climbed. %s", i.Alpha, result)
}

// Choice works out the tests that a pick chose from, with their values. It takes a pass over the suite.
func (i *Inspection) Choice(pick int) greedy.Choice {
	order := make(model.Order, pick+1)
	for k := range order {
		order[k] = i.Picks[k].Test
	}
	return greedy.ChoiceAt(i.Problem, greedy.RatioRule, order, pick)
}

func (g *search) Inspect(bool) engine.Inspection {
	last := g.last
	i := &Inspection{
		Problem: g.problem, Alpha: last.alpha, Picks: slices.Clone(last.picks),
		Climb: last.climb, Loss: last.loss, NewBest: last.newBest,
	}
	for _, c := range g.choices {
		i.Alphas = append(i.Alphas, AlphaRecord{c.alpha, c.probability, int(c.orders), c.losses / max(c.orders, 1)})
	}
	return i
}

// GaugeLabel names the gauge whose value is the probability of an alpha.
func GaugeLabel(alpha float64) string { return fmt.Sprint("alpha ", alpha) }

func (g *search) Gauges() (gauges []engine.Gauge) {
	for _, c := range g.choices {
		gauges = append(gauges, engine.Gauge{
			Label: GaugeLabel(c.alpha), Text: fmt.Sprintf("%.0f%%", 100*c.probability),
			Value: c.probability, Fill: c.probability,
		})
	}
	return gauges
}

// Summary gives the loss of the last iteration's order.
func (g *search) Summary() engine.Summary {
	if len(g.last.picks) == 0 {
		return local.SummaryOf(math.NaN())
	}
	return local.SummaryOf(g.last.loss)
}
