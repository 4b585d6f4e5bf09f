package genetic

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"frontload/engine"
	"frontload/model"
)

// A crew shares jobs out among the cores, without allocating. Waking a core takes
// a good part of a generation, so helpers linger for a moment in case another follows.
type crew struct {
	scorer  *model.Problem
	benches []*workbench
	helpers []*helper
	team    engine.Team
	// cost estimates the nanoseconds that one job takes.
	cost int

	// A goroutine may read these once it has claimed a batch.
	ctx         context.Context
	job         func(w *workbench, i int)
	jobs, batch int
	// These count batches.
	unclaimed, unfinished atomic.Int64
	crashed               atomic.Bool
}

type helper struct {
	start func()
	awake atomic.Bool
}

const (
	// worthACore is the least work, in nanoseconds, that repays sharing it with another core.
	worthACore = 60_000
	linger     = 100 * time.Microsecond
)

func newCrew(p *model.Problem, cores int) *crew {
	c := &crew{scorer: p.Settled(), cost: 8 * p.Tests(), benches: make([]*workbench, cores)}
	for _, classes := range p.Classes {
		c.cost += len(classes) / 32
	}
	c.batch, c.benches[0] = 1+10_000/c.cost, newWorkbench(p)
	for i := 1; i < cores; i++ {
		h := new(helper)
		h.start, c.helpers = c.team.Member(func() { c.help(h, c.benches[i]) }), append(c.helpers, h)
	}
	return c
}

// run calls job for each i below jobs. If ctx is cancelled it stops early and the work counts for nothing.
func (c *crew) run(ctx context.Context, jobs int, job func(w *workbench, i int)) error {
	c.ctx, c.job, c.jobs = ctx, job, jobs
	batches := int64((jobs + c.batch - 1) / c.batch)
	c.unfinished.Store(batches)
	c.unclaimed.Store(batches)
	for i := 1; i < min(len(c.benches), jobs, jobs*c.cost/worthACore); i++ {
		if h := c.helpers[i-1]; !h.awake.Swap(true) {
			if c.benches[i] == nil {
				c.benches[i] = newWorkbench(c.scorer)
			}
			h.start()
		}
	}
	c.work(c.benches[0])
	for began := time.Now(); c.unfinished.Load() > 0; {
		if c.crashed.Load() {
			c.team.Wait() // panics as the helper did
		} else if time.Since(began) > linger {
			runtime.Gosched()
		}
	}
	err := ctx.Err()
	if err != nil {
		c.evaluations()
	}
	return err
}

func (c *crew) help(h *helper, w *workbench) {
	crashed := true
	defer func() {
		c.crashed.CompareAndSwap(false, crashed)
		h.awake.Store(false)
	}()
	for idle := time.Now(); c.unclaimed.Load() > 0 || time.Since(idle) < linger; {
		if c.work(w) {
			idle = time.Now()
		}
	}
	crashed = false
}

// work does batches until none is left, and reports whether there were any.
func (c *crew) work(w *workbench) (worked bool) {
	for c.unclaimed.Load() > 0 {
		from := int(c.unclaimed.Add(-1)) * c.batch
		if from < 0 {
			break
		}
		if c.ctx.Err() == nil {
			for i := from; i < min(from+c.batch, c.jobs); i++ {
				c.job(w, i)
			}
		}
		c.unfinished.Add(-1)
		worked = true
	}
	return worked
}

// evaluations returns how many orders were scored since it was last called.
func (c *crew) evaluations() (n int64) {
	for _, w := range c.benches {
		if w != nil {
			n, w.evaluations = n+w.evaluations, 0
		}
	}
	return n
}
