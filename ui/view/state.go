package view

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// State is what the explorer knows at one moment. Nothing that it refers to ever changes,
// so background work may keep a copy.
type State struct {
	*Facts
	// Plan holds the current settings, pins, weights, evidence and limit, and the problem that they pose.
	Plan *plan.Plan
	// Snap is the live search, which may be a moment behind the plan. It is never nil.
	Snap *live.Snapshot
	// Report is what the background solver knows about the plan's problem, or nil.
	Report *live.Report
	// Known is the best order known: the one that w writes. It is never nil.
	Known *Known
	// Own is the live search's best order. Its cut may be a moment behind. It is never nil.
	Own *Known
	// AwaitBest, for background work, returns the best order known under Plan. It gives the background solver
	// until ctx ends to finish.
	AwaitBest func(ctx context.Context) model.Order
	// Original is the suite's own order under the plan's metric. It is never nil.
	Original *live.Listing

	// Cursor is the test that the lists have selected, or -1 until the person chooses one.
	Cursor int32
	// Paused is what the person has asked for, and Current says that Snap has caught up with every command.
	Paused, Current bool
	// Unsaved says that the pins have changed since they were read or written.
	Unsaved bool
}

// Facts are what never changes about a suite.
type Facts struct {
	Suite *model.Suite
	// Dir is the folder that the suite's file names are relative to.
	// A sample and a saved run have no Dir.
	Dir string
	// Changed and History are the values of --changed and --history.
	Changed, History string
	// Timed says that the tests' times mean something.
	Timed bool
	*Index
}

// Known is the best order known for a plan.
type Known struct {
	*live.Listing
	// Plan is the one that the order is for. For a moment after a change it is not the State's.
	Plan *plan.Plan
	// Kept lists the tests that the plan's limit keeps, in order. With no limit it is the whole order.
	Kept model.Order
	// Cut says, by test, whether the limit leaves it out. It is nil if there is no limit.
	Cut []bool
	// Reach is the share of the metric's total that the kept tests reach. It is set if there is a limit.
	Reach float64
}

// NewKnown applies a plan's limit to an order. It may take a pass over the suite.
func NewKnown(p *plan.Plan, listing *live.Listing) *Known {
	k := &Known{Listing: listing, Plan: p, Kept: listing.Order}
	if p.Limit.None() {
		return k
	}
	k.Kept = p.Keep(listing.Order)
	k.Cut = slices.Repeat([]bool{true}, len(listing.Order))
	for _, t := range k.Kept {
		k.Cut[t] = false
	}
	// With the tests that are cut put last, the listing says how far the others get.
	rest := slices.DeleteFunc(slices.Clone(listing.Order), func(t int32) bool { return !k.Cut[t] })
	k.Reach = live.NewListing(p.Suite, p.Problem, slices.Concat(k.Kept, rest)).Share(len(k.Kept))
	return k
}

// Metric returns the metric's name as the papers write it, such as CE.
func (s State) Metric() string {
	return catalog.MetricName(s.Plan.Settings)
}

// Noun names one of the things that the metric counts.
func (s State) Noun() string {
	if s.Plan.Metric() == "apfd" {
		return "fault"
	}
	return s.Suite.Noun()
}

// Still reports whether the live search is paused or done.
func (s State) Still() bool { return s.Paused || s.Done() }

// Done reports whether every branch of the live search has met a stop rule.
func (s State) Done() bool {
	return !slices.ContainsFunc(s.Snap.Branches, func(b live.BranchState) bool { return b.Stop == "" })
}

// BestLoss returns the loss of the best order known, once the background solver has turned to the plan.
func (s State) BestLoss() (loss float64, ok bool) {
	if s.Report == nil {
		return 0, false
	}
	own := s.Snap.Best.Loss
	if s.Current && !s.Snap.Replaying && engine.Better(own, s.Report.Loss) {
		return own, true
	}
	return s.Report.Loss, true
}

// Floor returns the highest proven bound on the loss. There must be a Report.
func (s State) Floor() float64 {
	if !s.Current {
		return s.Report.Floor
	}
	return max(s.Report.Floor, s.Snap.Floor)
}

// PinsCost says how much the pins lower the best score known, and what that is in time.
func (s State) PinsCost() (string, bool) {
	loss, ok := s.BestLoss()
	if !ok || s.Plan.Pinned.Empty() {
		return "", false
	}
	extra := loss - s.Report.Unpinned
	switch {
	case extra < 1e-12:
		return "nothing", true
	case !s.CountsTime():
		return theme.Figure(extra), true
	}
	return fmt.Sprintf("%s (%s)", theme.Figure(extra), theme.Seconds(extra*s.Plan.Problem.Total)), true
}

// CountsTime reports whether a loss is a share of the suite's time, and not of its tests.
func (s State) CountsTime() bool {
	return s.Timed && (s.Plan.Metric() == plan.CE || s.Plan.Metric() == plan.Risk)
}

// Names names one test, or counts several.
func (s State) Names(tests []int32) string {
	if len(tests) == 1 {
		return s.Suite.Tests[tests[0]].ID
	}
	return theme.Plural(len(tests), "test")
}

// Marks returns the changes to the live search, for a chart by generation.
// Stepping through a setting's values in one generation makes one mark, from the first value to the last.
func (s State) Marks() (marks []chart.Mark) {
	for _, c := range s.Snap.Run.Changes {
		if c.Mark == "" || c.Generation > s.Snap.Generation {
			continue
		}
		mark := chart.Mark{Name: theme.Safe(c.Mark), Style: theme.Bold, At: float64(c.Generation)}
		last := len(marks) - 1
		if from, to, ok := strings.Cut(mark.Name, "→"); ok && last >= 0 && marks[last].At == mark.At {
			if first, ok := strings.CutSuffix(marks[last].Name, "→"+from); ok {
				marks, mark.Name = marks[:last], first+"→"+to
			}
		}
		marks = append(marks, mark)
	}
	return marks
}

// Cycle returns the command that takes a setting's next or previous choice, or number if it has no choices.
func (s State) Cycle(setting *engine.Setting, step int) Command {
	if len(setting.Choices) == 0 {
		return Set{setting, fmt.Sprint(s.Plan.Settings.Int(setting) + step)}
	}
	return Set{setting, setting.Next(s.Plan.Settings.Text(setting), step)}
}
