package local

import (
	"context"
	"fmt"

	"frontload/engine"
	"frontload/model"
)

// The settings of Climb.
var (
	Ascent     = engine.Choice("ascent", "move to the first better neighbour, or to the best of all", "steepest", "first", "steepest")
	Neighbours = engine.Choice("neighbours", "which test is swapped with each of the others", "first", "first", "last")
)

// Climb is the four hill climbers of Conrad et al. (Figure 9), from a random order. A step is one swap.
var Climb = &engine.Method{
	Name: "climb", Title: "Hill climbing", Meaning: "swaps the first or last test with another until no swap helps",
	Settings: []*engine.Setting{Ascent, Neighbours},
	New: func(_ context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
		rand := engine.NewRand(s.Int(engine.Seed))
		c := &climb{walk: newWalk(p, shuffled(p, &rand))}
		return c, c.Adjust(p, s)
	},
}

type climb struct {
	engine.Progress
	walk               *walk
	steepest, swapLast bool
	last               survey
}

func (c *climb) Step(ctx context.Context) error {
	s, err := c.walk.ascend(ctx, c.steepest, c.swapLast)
	if err != nil {
		return err
	}
	c.last = s
	c.Evaluations += int64(s.scored)
	c.Mean, c.Worst, c.Spread = c.walk.LossOf(s.sum/float64(1+s.scored)), c.walk.LossOf(s.worst), true
	if c.walk.offer(&c.Progress); s.better == 0 {
		c.Stop = engine.StopConverged
	}
	return nil
}

func (c *climb) Adjust(p *model.Problem, s engine.Settings) error {
	c.steepest, c.swapLast = s.Text(Ascent) == "steepest", s.Text(Neighbours) == "last"
	c.walk.pin(p)
	c.walk.offer(&c.Progress)
	return nil
}

func (c *climb) Adopt(order model.Order) { c.walk.load(order) }

func (c *climb) Gauges() []engine.Gauge {
	neighbours := max(len(c.walk.slots)-1, 0)
	gauge := func(label string, count int) engine.Gauge {
		return engine.Gauge{Label: label, Text: fmt.Sprintf("%d of %d", count, neighbours), Fill: min(1, float64(count)/float64(max(neighbours, 1)))}
	}
	return []engine.Gauge{gauge("swaps tried", c.last.scored), gauge("swaps better", c.last.better)}
}

// A survey sums up the neighbours scored in one step. Its areas include the order's own.
type survey struct {
	scored, better int
	sum, worst     float64
}

// ascend looks at the swaps of the first or last test with each other one, and makes the first
// or the best that lowers the loss, if any does. Fixed tests are passed over, and so are swaps
// that break a before pin. After an error the order is as it was.
func (w *walk) ascend(ctx context.Context, steepest, swapLast bool) (survey, error) {
	s := survey{sum: w.area, worst: w.area}
	var best move
	var bestDelta float64
	for k := 1; k < len(w.slots) && (steepest || s.better == 0); k++ {
		if k%256 == 0 && ctx.Err() != nil {
			return s, ctx.Err()
		}
		m := move{i: w.slots[0], j: w.slots[k], up: true, down: true}
		if swapLast {
			m.i, m.j = w.slots[k-1], w.slots[len(w.slots)-1]
		}
		if !w.allows(m) {
			continue
		}
		delta := w.delta(m)
		s.scored, s.sum, s.worst = s.scored+1, s.sum+w.area+delta, max(s.worst, w.area+delta)
		if delta < -w.noise(m) {
			if s.better++; delta < bestDelta {
				best, bestDelta = m, delta
			}
		}
	}
	if s.better > 0 {
		w.apply(best, bestDelta)
	}
	return s, nil
}

// A Climber takes orders to a local optimum by steepest ascent, swapping the first test.
type Climber struct{ walk *walk }

// NewClimber returns a climber for orders of p.
func NewClimber(p *model.Problem) Climber {
	return Climber{newWalk(p, p.Layout.Repaired(model.Identity(p.Tests())))}
}

// Climb improves an order that obeys p's pins, in place, and counts the swaps scored.
// Only in its pins may p differ from the climber's problem.
func (c Climber) Climb(ctx context.Context, p *model.Problem, order model.Order) (evaluations int, err error) {
	c.walk.pin(p)
	c.walk.load(order)
	for {
		s, err := c.walk.ascend(ctx, true, false)
		if evaluations += s.scored; err != nil || s.better == 0 {
			copy(order, c.walk.order)
			return evaluations, err
		}
	}
}
