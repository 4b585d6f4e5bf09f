package code

import (
	"maps"
	"math"
	"slices"

	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A comparison names the two orders whose difference shows what a weight gains and costs.
type comparison struct {
	now *view.Known
	// before is the order from before the weight of place changed, or nil. It stays the same while
	// that one weight is changed again, so that three steps up are compared with none.
	before *view.Known
	place  model.Place
}

// next returns the comparison once another order is known.
func (c comparison) next(known *view.Known) comparison {
	if c.now == nil || !sameButForWeights(c.now, known) {
		return comparison{now: known}
	}
	changed := differingPlaces(c.now.Plan.Pins.Weights, known.Plan.Pins.Weights)
	switch {
	case len(changed) == 0:
		return comparison{now: known, before: c.before, place: c.place}
	case len(changed) > 1:
		return comparison{now: known}
	case c.before == nil || changed[0] != c.place:
		return comparison{now: known, before: c.now, place: changed[0]}
	case maps.Equal(c.before.Plan.Pins.Weights, known.Plan.Pins.Weights):
		return comparison{now: known}
	}
	return comparison{now: known, before: c.before, place: c.place}
}

func sameButForWeights(a, b *view.Known) bool {
	return a.Plan.Suite == b.Plan.Suite && a.Plan.Metric() == b.Plan.Metric() && a.Plan.Pins.SamePlaces(b.Plan.Pins)
}

func differingPlaces(a, b model.Weights) []model.Place {
	both := model.Weights{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return slices.DeleteFunc(both.Places(), func(place model.Place) bool {
		inA, isInA := a[place]
		inB, isInB := b[place]
		return inA == inB && isInA == isInB
	})
}

// An overview is all that the view draws of the whole tree. It is worked out in the background, and is immutable.
type overview struct {
	// reach is that of the best order known.
	*reach
	otherFiles []string

	// The rest is set only after a weight has changed.
	before *reach
	place  model.Place
	// gain compares the place with how it was before, as in "8× sooner", and price does so for all other code.
	gain, price string
}

// newOverview reuses what it can of the former overview, which may be nil.
func newOverview(c comparison, former *overview) *overview {
	s := &overview{otherFiles: otherFiles(c.now.Plan)}
	var t *tree
	var reusable []*reach
	if former != nil && former.suite == c.now.Plan.Suite && slices.Equal(former.otherFiles, s.otherFiles) {
		t = former.tree
		reusable = []*reach{former.reach, former.before}
	} else {
		t = newTree(c.now.Plan.Suite, s.otherFiles)
	}
	reachOf := func(known *view.Known) *reach {
		for _, r := range reusable {
			if r != nil && r.known == known {
				return r
			}
		}
		return newReach(t, known)
	}
	s.reach = reachOf(c.now)
	if c.before == nil {
		return s
	}

	s.before = reachOf(c.before)
	s.place = c.place
	inside := t.within(c.place)
	now, then := s.totalsOf(inside...).sum, s.before.totalsOf(inside...).sum
	s.gain = compareTimes(now, then)
	if len(inside) < len(t.requirements) {
		s.price = compareTimes(s.totals[root].sum-now, s.before.totals[root].sum-then)
	}
	return s
}

const unchanged = "unchanged"

// compareTimes says how a time differs from what it was, as in "8× sooner" or "4% later".
func compareTimes(now, then float64) string {
	switch {
	case math.Abs(now-then) <= 0.005*then:
		return unchanged
	case now == 0:
		return "far sooner"
	case then == 0:
		return "far later"
	case now >= 2*then:
		return theme.Figure(now/then) + "× later"
	case now > then:
		return theme.Percent(now/then-1) + " later"
	case then >= 1.5*now:
		return theme.Figure(then/now) + "× sooner"
	}
	return theme.Percent(1-now/then) + " sooner"
}
