// Package words puts results into the sentences that the explorer and the commands share.
package words

import (
	"fmt"
	"math"
	"slices"

	"frontload/model"
	"frontload/ui/theme"
)

// Timed reports whether the suite's times mean anything.
func Timed(s *model.Suite) bool {
	return !s.Untimed && slices.ContainsFunc(s.Tests, func(t model.Test) bool { return t.Seconds > 0 })
}

// Reached says what a loss of CE means in plain time, given the suite's total.
func Reached(s *model.Suite, loss, seconds float64) string {
	wait := theme.Figure(loss*float64(len(s.Tests))) + " tests"
	if Timed(s) {
		wait = theme.Seconds(loss * seconds)
	}
	return fmt.Sprintf("a %s is reached after %s on average", s.Noun(), wait)
}

// Sooner compares how long two orders take to reach a requirement, given their losses.
func Sooner(loss, original float64) string {
	switch {
	case math.Abs(loss-original) <= 0.005*original:
		return "as soon as"
	case loss == 0:
		return "far sooner than"
	case original == 0:
		return "later than"
	case loss > original*1.1:
		return theme.Figure(loss/original) + "× later than"
	case loss > original:
		return theme.Percent(loss/original-1) + " later than"
	case original < loss*1.1:
		return theme.Percent(1-loss/original) + " sooner than"
	}
	return theme.Figure(original/loss) + "× sooner than"
}

// Gap says how much better than an order any other could be, given the floor under all losses.
func Gap(loss, floor float64) string {
	share := 0.0
	if loss > floor {
		share = math.Ceil(1000*(1-floor/loss)) / 10
	}
	return fmt.Sprintf("any order is at most %.1f%% sooner", share)
}
