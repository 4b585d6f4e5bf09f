package live

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
)

// A Repetition is the same branches run again under other seeds, to see whether their difference was luck.
// It is immutable.
type Repetition struct {
	Labels []string
	// Each branch ran to this generation or, where that is zero, to this many evaluations.
	Generation  int
	Evaluations int64
	// Seeds is how many were asked for. Losses holds, for each branch, its loss under each seed done so far.
	Seeds  int
	Losses [][]float64
}

// Repeat runs each branch of a snapshot again, with its changes, under the seeds that follow its own. Every
// branch gets the same budget: the generations of the one that has gone furthest or, with byEvaluations,
// the evaluations of the one that has spent most. Stop rules are ignored. progress is called after each
// seed, in order, and the result is the same on any number of cores.
func Repeat(
	ctx context.Context, snapshot *Snapshot, seeds int, byEvaluations bool, progress func(*Repetition),
) (*Repetition, error) {
	runs := snapshot.Runs()
	r := Repetition{Labels: Labels(runs), Seeds: seeds, Losses: make([][]float64, len(runs))}
	for _, b := range snapshot.Branches {
		end := slices.Concat(b.History, b.Future)
		if byEvaluations {
			r.Evaluations = max(r.Evaluations, end[len(end)-1].Evaluations)
		} else {
			r.Generation = max(r.Generation, b.Run.Generation)
		}
	}
	budget := r
	underSeed := func(ctx context.Context, i int) ([]float64, error) {
		var losses []float64
		for _, run := range runs {
			loss, err := budget.rerun(ctx, run, i+1)
			if err != nil {
				return nil, err
			}
			losses = append(losses, loss)
		}
		return losses, nil
	}
	_, err := study.InOrder(ctx, seeds, underSeed, func(losses []float64) error {
		r = r.with(losses)
		progress(new(r))
		return nil
	})
	return &r, cmp.Or(err, ctx.Err())
}

// with returns the repetition with one more seed's losses.
func (r Repetition) with(losses []float64) Repetition {
	r.Losses = slices.Clone(r.Losses)
	for b, loss := range losses {
		r.Losses[b] = append(slices.Clip(r.Losses[b]), loss)
	}
	return r
}

// rerun returns the loss that a run reaches within the budget, with its seed raised by offset.
func (r Repetition) rerun(ctx context.Context, run Run, offset int) (float64, error) {
	seed := strconv.Itoa((run.Start.Settings.Int(engine.Seed) + offset) & math.MaxInt)
	start := run.Start
	settings := start.Settings.With(engine.Seed, seed)
	search, err := engine.Start(ctx, catalog.Method(settings), start.problem, settings)
	changes := run.Changes
	for err == nil {
		progress := search.Progress()
		spent := search.Generation >= r.Generation && progress.Evaluations >= r.Evaluations
		ended := progress.Stop != ""
		switch {
		case len(changes) > 0 && (changes[0].Generation <= search.Generation || ended):
			c := changes[0]
			c.Settings, changes = c.Settings.With(engine.Seed, seed), changes[1:]
			err = c.apply(ctx, search)
		case spent || ended:
			return search.Problem.Loss(search.Order()), nil
		default:
			if r.Evaluations > 0 {
				search.LimitEvaluations(r.Evaluations)
			}
			err = cmp.Or(search.Step(ctx), ctx.Err())
		}
	}
	return 0, err
}

// Done returns how many seeds have been run.
func (r Repetition) Done() int { return len(r.Losses[0]) }

// Duel counts the seeds under which one branch beat another, and those under which it lost. p is the
// chance of so uneven a count if neither were better, by the two-sided sign test. It is multiplied by the
// number of pairs of branches, since any of them might have been the one to stand out.
func (r Repetition) Duel(branch, other int) (wins, losses int, p float64) {
	for seed, loss := range r.Losses[branch] {
		theirs := r.Losses[other][seed]
		switch {
		case engine.Better(loss, theirs):
			wins++
		case engine.Better(theirs, loss):
			losses++
		}
	}
	pairs := len(r.Losses) * (len(r.Losses) - 1) / 2
	return wins, losses, min(1, study.SignTest(wins, losses)*float64(pairs))
}

// Leader returns the branch that wins the most duels by seed, and whether it beats every other one by more
// than luck explains.
func (r Repetition) Leader() (branch int, significant bool) {
	lead := make([]int, len(r.Losses))
	for b := range r.Losses {
		for other := range r.Losses {
			wins, losses, _ := r.Duel(b, other)
			lead[b] += wins - losses
		}
	}
	branch = slices.Index(lead, slices.Max(lead))
	for other := range r.Losses {
		wins, losses, p := r.Duel(branch, other)
		if other != branch && (wins < losses || p >= study.Significance) {
			return branch, false
		}
	}
	return branch, len(r.Losses) > 1
}
