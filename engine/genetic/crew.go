package genetic

import (
	"context"
	"sync/atomic"

	"frontload/engine"
	"frontload/model"
)

// A crew shares jobs out among the cores, without allocating.
type crew struct {
	scorer  *model.Problem
	benches []*workbench
	helpers []func()
	// cost estimates the nanoseconds that one job takes.
	cost int

	ctx  context.Context
	job  func(w *workbench, i int)
	jobs int64
	next atomic.Int64
	team engine.Team
}

// worthACore is the least work, in nanoseconds, that repays waking another core.
const worthACore = 60_000

func newCrew(p *model.Problem, cores int) *crew {
	c := &crew{scorer: p.Settled(), cost: 8 * p.Tests()}
	for _, classes := range p.Classes {
		c.cost += len(classes) / 32
	}
	for i := range cores {
		c.benches = append(c.benches, nil)
		c.helpers = append(c.helpers, c.team.Member(func() {
			if c.benches[i] == nil {
				c.benches[i] = newWorkbench(p)
			}
			c.work(c.benches[i])
		}))
	}
	c.benches[0] = newWorkbench(p)
	return c
}

// run calls job for each i below jobs. If ctx is cancelled it stops early and the work counts for nothing.
func (c *crew) run(ctx context.Context, jobs int, job func(w *workbench, i int)) error {
	c.ctx, c.job, c.jobs = ctx, job, int64(jobs)
	c.next.Store(0)
	cores := max(1, min(len(c.benches), jobs, jobs*c.cost/worthACore))
	for _, helper := range c.helpers[1:cores] {
		helper()
	}
	c.work(c.benches[0])
	c.team.Wait()
	err := ctx.Err()
	if err != nil {
		c.evaluations()
	}
	return err
}

func (c *crew) work(w *workbench) {
	batch := int64(1 + 10_000/c.cost)
	for c.ctx.Err() == nil {
		end := c.next.Add(batch)
		if end-batch >= c.jobs {
			return
		}
		for i := end - batch; i < min(end, c.jobs); i++ {
			c.job(w, int(i))
		}
	}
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
