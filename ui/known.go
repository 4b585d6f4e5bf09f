package ui

import (
	"context"
	"fmt"

	"frontload/engine"
	"frontload/engine/live"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/words"
)

// bestLoss returns the loss of the best order known under the current pins, once the scout has turned to them.
func (a *app) bestLoss() (loss float64, ok bool) {
	if a.report == nil || a.report.Problem != a.problem {
		return 0, false
	}
	// This run's order counts only once it obeys the current pins.
	if own := a.snap.Best.Loss; engine.Better(own, a.report.Loss) && !a.snap.Replaying && a.session.Current(a.snap) {
		return own, true
	}
	return a.report.Loss, true
}

// floor returns the highest proven bound on the loss. There must be a report.
func (a *app) floor() float64 { return max(a.report.Floor, a.snap.Floor) }

// pinsCost says how much the pins lower the best score known, and what that is in time.
func (a *app) pinsCost() (string, bool) {
	loss, ok := a.bestLoss()
	if !ok || a.problem.Layout.Empty() {
		return "", false
	}
	extra := loss - a.report.Unpinned
	switch {
	case extra < 1e-12:
		return "nothing", true
	case a.metric != "CE" || !a.timed:
		return theme.Figure(extra), true
	}
	return fmt.Sprintf("%s (%s)", theme.Figure(extra), theme.Seconds(extra*a.objective.Total)), true
}

// knownLine says what w would write, and how good that is.
func (a *app) knownLine() string {
	loss, ok := a.bestLoss()
	if !ok {
		return "Looking for the best order…"
	}
	line := fmt.Sprintf("Best known: %s %s", a.metric, theme.Score(loss))
	if a.report.Optimal {
		line += ", optimal"
	}
	parts := []string{words.Reached(a.Suite, loss, a.objective.Total), words.Gap(loss, a.floor())}
	if a.metric != "CE" {
		parts[0] = ""
	}
	if a.report.Optimal || !a.report.Done {
		parts[1] = ""
	}
	for _, part := range parts {
		if part != "" && theme.Width(line+part)+4 <= a.width {
			line += " · " + part
		}
	}
	return line
}

// bestKnown returns a function, for the background, that gives the order that w writes.
// It waits for the scout to finish, until ctx ends.
func (a *app) bestKnown() func(ctx context.Context) model.Order {
	scout, problem, rival, arrange := a.scout, a.problem, a.snap.Best.Order, a.arranger()
	return func(ctx context.Context) model.Order { return arrange(scout.Best(ctx, problem, rival)) }
}

type knownKey struct {
	problem *model.Problem
	// found says that the scout has an order. loss is zero until it is final: the list does not follow each small gain.
	found bool
	loss  float64
}

// knownListing returns the best order known. While that is being worked out for new pins,
// it is the last one with the pins applied; at first it is this run's.
func (a *app) knownListing() *live.Listing {
	key, last := knownKey{problem: a.problem}, a.known.value
	if last == nil {
		last = a.snap.Best
	}
	loss, found := a.bestLoss()
	if key.found = found; found && a.report.Done {
		key.loss = loss
	}
	best, suite := a.bestKnown(), a.Suite
	a.known.get(a, key, func() *live.Listing {
		if !key.found {
			return live.NewListing(suite, key.problem, key.problem.Layout.Repaired(last.Order))
		}
		now, cancel := context.WithTimeout(context.Background(), 0)
		defer cancel()
		return live.NewListing(suite, key.problem, best(now))
	})
	return last
}
