package live

import (
	"slices"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/plan"
	"frontload/model"
)

// A Setup is everything that a person controls. The pins include the weights. Treat it as immutable.
type Setup struct {
	Settings engine.Settings
	Pins     model.Pins

	// A session fills these in. problem is what the search works on: the plan's, unless ignoresDependencies.
	plan    *plan.Plan
	problem *model.Problem
	// ignoresDependencies is set in runs that were saved in version 1, which searched without them.
	ignoresDependencies bool
}

func setupOf(p *plan.Plan) Setup {
	return Setup{Settings: p.Settings, Pins: p.Pins, plan: p, problem: p.Problem}
}

// given returns the part of a setup that a person gives.
func (s Setup) given() Setup { return Setup{Settings: s.Settings, Pins: s.Pins} }

// patched returns what s becomes by the same change that leads from before to after.
func (s Setup) patched(before, after Setup) Setup {
	patched := s.given()
	for _, setting := range catalog.WithMetric() {
		value := after.Settings.Text(setting)
		if value != before.Settings.Text(setting) {
			patched.Settings = patched.Settings.With(setting, value)
		}
	}
	if !after.Pins.Equal(before.Pins) {
		patched.Pins = after.Pins
	}
	return patched
}

// derive plans the setup that follows s. The two have the same problem, by pointer, where nothing that
// shapes it differs: that is how an algorithm knows that it may keep what it has learnt.
func (s Setup) derive(next Setup) (Setup, error) {
	p, err := s.plan.With(next.Settings, next.Pins)
	if err != nil {
		return Setup{}, err
	}
	derived := setupOf(p)
	derived.ignoresDependencies = next.ignoresDependencies && p.KeepsDependencies()
	switch {
	case p.Problem == s.plan.Problem && derived.ignoresDependencies == s.ignoresDependencies:
		derived.problem = s.problem
	case derived.ignoresDependencies:
		derived.problem = p.Problem.Pinned(p.Pinned)
	}
	return derived, catalog.Check(derived.problem, derived.Settings)
}

// A Change is something that a person did to a search.
type Change struct {
	// Generation is filled in when the change takes effect: it is the number of steps before it.
	Generation int
	// Note says what happened, and Mark says it in a word for the chart.
	Note, Mark string
	// Setup is what holds from now on.
	Setup
	// Adopt, if set, is an order to continue from.
	Adopt model.Order

	// edit, if set, is the entry in the undo stack that made the change.
	edit *edit
}

// A Run is all that it takes to repeat one branch of a live search.
type Run struct {
	Start   Setup
	Changes []Change
	// Generation is the furthest that the run has got.
	Generation int
	// ForkedAt is the generation at which it left another branch. It is 0 for the first.
	ForkedAt int
}

// Setup returns what holds after the last change.
func (r Run) Setup() Setup { return r.setupAfter(len(r.Changes)) }

// setupAfter returns what holds after a number of changes.
func (r Run) setupAfter(changes int) Setup {
	if changes == 0 {
		return r.Start
	}
	return r.Changes[changes-1].Setup
}

// changesBy counts the changes that were made at or before a generation.
func (r Run) changesBy(generation int) int {
	later := slices.IndexFunc(r.Changes, func(c Change) bool { return c.Generation > generation })
	if later < 0 {
		return len(r.Changes)
	}
	return later
}

// setupAt returns what holds at a generation, once the changes made at it have taken effect.
func (r Run) setupAt(generation int) Setup { return r.setupAfter(r.changesBy(generation)) }

// A moment is a place in a run: so many steps taken, and so many changes made.
type moment struct{ generation, changes int }

// after reports whether m comes later in a run than other does.
func (m moment) after(other moment) bool {
	return m.generation > other.generation || m.changes > other.changes
}
