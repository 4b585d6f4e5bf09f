package genetic

import (
	"context"
	"slices"
	"sync/atomic"

	"frontload/engine"
	"frontload/model"
)

const (
	// worthACore is the least work, in nanoseconds, that repays starting a goroutine on another core.
	worthACore = 100_000
	// batchWork is about how much work a goroutine takes at a time.
	batchWork = 10_000
)

// scoringCost estimates the nanoseconds that it takes to breed and score a pair of orders.
func scoringCost(p *model.Problem) int {
	const perGene, classesPerNanosecond = 8, 32
	if p.Risk {
		return perGene*p.Tests() + 2*int(p.Pairs())
	}
	return perGene*p.Tests() + int(p.Pairs())/classesPerNanosecond
}

// An evaluator scores the orders of one problem, on as many cores as that repays.
type evaluator struct {
	problem *model.Problem
	// scorer gives the same losses as problem for orders that obey the pins, and sooner.
	scorer *model.Problem
	cost   int
	// scratches has an entry for each core, which is nil until that core is first used.
	scratches []*scratch
}

func newEvaluator(p *model.Problem, cores int) *evaluator {
	return &evaluator{problem: p, scorer: p.Settled(), cost: scoringCost(p), scratches: make([]*scratch, cores)}
}

// copy returns an evaluator with working memory of its own.
func (e *evaluator) copy() *evaluator {
	twin := *e
	twin.scratches = make([]*scratch, len(e.scratches))
	return &twin
}

func (e *evaluator) scratch(core int) *scratch {
	if e.scratches[core] == nil {
		e.scratches[core] = newScratch(e.problem)
	}
	return e.scratches[core]
}

// score makes x obey the pins and works out its loss. An order whose head is a parent's has that parent's loss.
func (e *evaluator) score(s *scratch, x *individual, parents ...*individual) {
	s.placer.RepairFree(x.genes)
	for _, parent := range parents {
		if sameGenes(x.genes[:parent.head], parent.genes[:parent.head]) {
			x.loss, x.head = parent.loss, parent.head
			return
		}
	}
	pins := e.problem.Constraints
	loss, head := e.scorer.Score(s.covered, pins.Expand(s.whole, x.genes))
	x.loss, x.head = loss, pins.FreeAmong(head)
}

// sameGenes is slices.Equal for orders of one length. It compares several genes at a time, because
// late in a run most children agree with a parent for a long way.
func sameGenes(a, b model.Order) bool {
	const several = 8
	for len(a) >= several {
		if [several]int32(a) != [several]int32(b) {
			return false
		}
		a, b = a[several:], b[several:]
	}
	return slices.Equal(a, b)
}

// forEach calls job for each i below jobs, in any order. If ctx is cancelled it stops early, and says so.
func (e *evaluator) forEach(ctx context.Context, jobs int, job func(s *scratch, i int)) error {
	batch := 1 + batchWork/e.cost
	cores := min(len(e.scratches), jobs, jobs*e.cost/worthACore)
	if cores > 1 {
		return e.inParallel(ctx, cores, jobs, batch, job)
	}
	s := e.scratch(0)
	for first := 0; first < jobs && ctx.Err() == nil; first += batch {
		for i := first; i < min(first+batch, jobs); i++ {
			job(s, i)
		}
	}
	return ctx.Err()
}

func (e *evaluator) inParallel(ctx context.Context, cores, jobs, batch int, job func(s *scratch, i int)) error {
	var taken atomic.Int64
	work := func(s *scratch) {
		for ctx.Err() == nil {
			first := int(taken.Add(int64(batch))) - batch
			if first >= jobs {
				return
			}
			for i := first; i < min(first+batch, jobs); i++ {
				job(s, i)
			}
		}
	}
	var helpers engine.PanicGroup
	for core := 1; core < cores; core++ {
		s := e.scratch(core)
		helpers.Go(func() { work(s) })
	}
	work(e.scratch(0))
	helpers.Wait()
	return ctx.Err()
}
