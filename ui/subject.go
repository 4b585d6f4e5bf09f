package ui

import (
	"cmp"
	"context"

	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/words"
)

// A subject is a suite, and the three orders of it that views show: the best known, the run's own and the original.
// It works them out in the background.
type subject struct {
	*view.Facts
	known         view.Memo[knownKey, *view.Known]
	ownCut        view.Memo[cutKey, *view.Known]
	original      view.Memo[*model.Problem, *live.Listing]
	firstOriginal *live.Listing
	// objective is the problem that original is wanted for. It stays while only the pins change.
	objective *model.Problem
}

type knownKey struct {
	problem *model.Problem
	limit   plan.Limit
	// found says that the solver has an order, and final that it has ended.
	found, final bool
	// The list follows the gains that show in the score, and then the final loss.
	score string
	loss  float64
}

type cutKey struct {
	plan    *plan.Plan
	listing *live.Listing
}

// newSubject takes a pass over a plan's suite, unless the facts are about it already. If not, it keeps their paths.
func newSubject(p *plan.Plan, facts *view.Facts) *subject {
	if facts.Suite != p.Suite {
		facts = new(*facts)
		facts.Suite, facts.Timed, facts.Index = p.Suite, words.Timed(p.Suite), view.NewIndex(p.Suite)
	}
	p.Reasons() // the first call is slow, and lists need it
	return &subject{Facts: facts, firstOriginal: originalListing(p)}
}

func originalListing(p *plan.Plan) *live.Listing {
	return live.NewListing(p.Suite, p.Problem.Pinned(nil), model.Identity(len(p.Suite.Tests)))
}

// fill gives a state the latest of each order.
func (o *subject) fill(s *view.State) {
	s.Own = &view.Known{Listing: s.Snap.Best, Plan: s.Plan, Kept: s.Snap.Best.Order}
	cut := o.ownCut.Value()
	if cut != nil && !s.Plan.Limit.None() {
		s.Own.Kept, s.Own.Cut, s.Own.Reach = cut.Kept, cut.Cut, cut.Reach
	}
	s.Known = cmp.Or(o.known.Value(), s.Own)
	s.Original = cmp.Or(o.original.Value(), o.firstOriginal)
}

// refresh returns the work that brings them up to date.
func (o *subject) refresh(s view.State) view.Command {
	work := view.Batch{o.wantKnown(s)}
	if !s.Plan.Limit.None() {
		work = append(work, o.ownCut.Want(cutKey{s.Plan, s.Snap.Best}, func(context.Context) *view.Known {
			return view.NewKnown(s.Plan, s.Snap.Best)
		}))
	}
	if o.objective == nil || !o.objective.SameObjective(s.Plan.Problem) {
		o.objective = s.Plan.Problem
	}
	return append(work, o.original.Want(o.objective, func(context.Context) *live.Listing { return originalListing(s.Plan) }))
}

// wantKnown asks for the best order known. Until the solver has turned to a new plan, that is the last one
// with the new pins applied or, for new weights, greedy's.
func (o *subject) wantKnown(s view.State) view.Command {
	loss, found := s.BestLoss()
	key := knownKey{problem: s.Plan.Problem, limit: s.Plan.Limit, found: found, score: theme.Score(loss)}
	key.final = found && s.Report.Done
	if key.final {
		key.loss = loss
	}
	return o.known.Want(key, func(ctx context.Context) *view.Known {
		var order model.Order
		if found || !s.Known.Plan.Problem.SameObjective(s.Plan.Problem) {
			now, cancel := context.WithTimeout(ctx, 0)
			defer cancel()
			order = s.AwaitBest(now)
		} else {
			order = s.Plan.Problem.Constraints.Repaired(s.Known.Order)
		}
		return view.NewKnown(s.Plan, live.NewListing(s.Suite, s.Plan.Problem, order))
	})
}
