package local

import (
	"context"
	"fmt"

	"frontload/engine"
	"frontload/model"
)

// The settings of Climb.
var (
	Ascent = engine.Choice("ascent", "move to the first better neighbour, or to the best of all",
		"steepest", "first", "steepest")
	Neighbours = engine.Choice("neighbours", "which test is swapped with each of the others",
		"first", "first", "last")
)

// Climb is the four hill climbers of Conrad et al. (Figure 9), from a random order. A step is one swap.
var Climb = &engine.Method{
	Name: "climb", Title: "Hill climbing", Meaning: "swaps the first or last test with another until no swap helps",
	Settings: []*engine.Setting{Ascent, Neighbours}, AtomicSteps: true,
	New: func(_ context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
		rand := engine.NewRand(s.Int(engine.Seed))
		c := &climb{evaluator: newDeltaEvaluator(p, shuffled(p, &rand)), inspection: &ClimbInspection{Taken: -1}}
		return c, c.Adjust(p, s)
	},
}

type climb struct {
	engine.Progress
	evaluator          *deltaEvaluator
	steepest, swapLast bool
	last               neighbourhood
	inspection         *ClimbInspection
}

func (c *climb) Step(ctx context.Context) error {
	e := c.evaluator
	inspection := &ClimbInspection{Before: front(e.order), Loss: e.LossOf(e.area), Taken: -1, Steepest: c.steepest}
	n, err := e.ascend(ctx, ascent{c.steepest, c.swapLast, c.EvaluationsLeft(), inspection})
	if err != nil {
		return err
	}
	inspection.Unfinished = n.unfinished
	c.last, c.inspection = n, inspection
	c.Evaluations += int64(n.scored)
	c.Mean, c.Worst, c.Spread = e.LossOf(n.sum/float64(1+n.scored)), e.LossOf(n.worst), true
	e.offer(&c.Progress)
	if n.better == 0 && !n.unfinished {
		c.Stop = engine.StopConverged
	}
	return nil
}

func (c *climb) Adjust(p *model.Problem, s engine.Settings) error {
	c.steepest = s.Text(Ascent) == "steepest"
	c.swapLast = s.Text(Neighbours) == "last"
	c.evaluator.pin(p)
	c.evaluator.offer(&c.Progress)
	return nil
}

func (c *climb) Adopt(order model.Order) { c.evaluator.load(order) }

func (c *climb) Copy() engine.Algorithm {
	twin := *c
	twin.Progress = c.Progress.Copy()
	twin.evaluator = c.evaluator.clone()
	return &twin
}

func (c *climb) Bytes() int { return c.evaluator.bytes() + 24*len(c.inspection.Neighbours) }

func (c *climb) Gauges() []engine.Gauge {
	neighbours := max(len(c.evaluator.slots)-1, 0)
	gauge := func(label string, count int) engine.Gauge {
		return engine.Gauge{
			Label: label, Text: fmt.Sprintf("%d of %d", count, neighbours),
			Value: float64(count), Fill: min(1, float64(count)/float64(max(neighbours, 1))),
		}
	}
	return []engine.Gauge{gauge("swaps tried", c.last.scored), gauge("swaps better", c.last.better)}
}

// An ascent says how to take one step of a climb.
type ascent struct {
	steepest, swapLast bool
	most               int64            // swaps to score
	inspection         *ClimbInspection // to fill in, or nil
}

// A neighbourhood sums up the swaps scored in one step. Its areas include the order's own.
type neighbourhood struct {
	scored, better int
	sum, worst     float64
	best           move
	// unfinished says that there were more swaps than could be scored.
	unfinished bool
}

// ascend looks at the swaps of the first or last test with each other one, and makes the first
// or the best that lowers the loss, if any does. Fixed tests are passed over, and so are swaps
// that break a before pin. After an error the order is as it was.
func (e *deltaEvaluator) ascend(ctx context.Context, a ascent) (neighbourhood, error) {
	n := neighbourhood{sum: e.area, worst: e.area}
	if len(e.slots) < 2 {
		return n, nil
	}
	anchor, others := e.slots[0], e.slots[1:]
	if a.swapLast {
		anchor, others = e.slots[len(e.slots)-1], e.slots[:len(e.slots)-1]
	}
	var deltas []float64
	switch {
	case e.Risk && a.swapLast:
		deltas = e.swapsWithLast(anchor)
	case e.Risk:
		deltas = e.swapsWithFirst(anchor)
	}
	var bestDelta float64
	for k, other := range others {
		if k%256 == 255 && ctx.Err() != nil {
			return n, ctx.Err()
		}
		m := move{i: min(anchor, other), j: max(anchor, other), up: true, down: true}
		if !e.allows(m) {
			continue
		}
		if int64(n.scored) >= a.most {
			n.unfinished = true
			break
		}
		var delta float64
		if deltas != nil {
			delta = deltas[other]
		} else {
			delta = e.delta(m)
		}
		better := delta < -e.noise(m)
		best := better && delta < bestDelta
		if better {
			n.better++
		}
		if best {
			n.best, bestDelta = m, delta
		}
		n.scored++
		n.sum = n.sum + e.area + delta
		n.worst = max(n.worst, e.area+delta)
		if a.inspection != nil {
			i := a.inspection
			i.Anchor, i.AnchorPosition = e.order[anchor], anchor
			if best {
				i.Taken = len(i.Neighbours)
			}
			i.Neighbours = append(i.Neighbours, Neighbour{e.order[other], int32(other), e.LossOf(e.area + delta), better})
		}
		if better && !a.steepest {
			break
		}
	}
	if n.better > 0 {
		e.apply(n.best, bestDelta)
	}
	return n, nil
}

// A Climber takes orders to a local optimum by steepest ascent, swapping the first test.
// It keeps nothing between climbs but its tables.
type Climber struct{ evaluator *deltaEvaluator }

// NewClimber returns a climber for orders of p.
func NewClimber(p *model.Problem) *Climber {
	return &Climber{newDeltaEvaluator(p, model.Identity(p.Tests()))}
}

// A Swap is one step of a climb: Later took the place of First, and the order then had Loss.
type Swap struct {
	First, Later int32
	Loss         float64
}

// A ClimbResult is what a Climber did.
type ClimbResult struct {
	// StartLoss is the loss before the Swaps that were made. Scored counts all that were tried.
	StartLoss float64
	Swaps     []Swap
	Scored    int64
}

// Climb improves an order that obeys p's pins, in place, scoring no more than most swaps.
// Only in its pins may p differ from the climber's problem.
func (c *Climber) Climb(ctx context.Context, p *model.Problem, order model.Order, most int64) (ClimbResult, error) {
	e := c.evaluator
	e.pin(p)
	e.load(order)
	result := ClimbResult{StartLoss: e.LossOf(e.area)}
	for {
		n, err := e.ascend(ctx, ascent{steepest: true, most: most - result.Scored})
		result.Scored += int64(n.scored)
		if err != nil || n.better == 0 {
			copy(order, e.order)
			return result, err
		}
		result.Swaps = append(result.Swaps, Swap{e.order[n.best.j], e.order[n.best.i], e.LossOf(e.area)})
	}
}
