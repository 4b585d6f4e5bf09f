package view

import (
	"strings"

	"frontload/engine"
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
	// Path is the SUITE argument, and Dir the folder that the suite's file names are relative to.
	Path, Dir string
	// Timed says that the tests' times mean something.
	Timed bool
	*Index
}

// Known is the best order known for a plan.
type Known struct {
	*live.Listing
	// Plan is the one that the order is for. For a moment after a change it is not the State's.
	Plan *plan.Plan
	// Final says that the background solver has ended, so the order changes only if the live search beats it.
	Final bool
	// Kept lists the tests that the plan's limit keeps, in order. With no limit it is the whole order.
	Kept model.Order
	// Cut says, by test, whether the limit leaves it out. It is nil if there is no limit.
	Cut []bool
}

// Metric returns the metric's name as the papers write it, such as CE.
func (s State) Metric() string {
	if s.Plan.Metric() == plan.Risk {
		return "risk"
	}
	return strings.ToUpper(s.Plan.Metric())
}

// Noun names one of the things that the metric counts.
func (s State) Noun() string {
	if s.Plan.Metric() == "apfd" {
		return "fault"
	}
	return s.Suite.Noun()
}

// Still reports whether the live search is paused or done.
func (s State) Still() bool { return s.Paused || s.Snap.Stop != "" }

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

// Names names one test, or counts several.
func (s State) Names(tests []int32) string {
	if len(tests) == 1 {
		return s.Suite.Tests[tests[0]].ID
	}
	return theme.Plural(len(tests), "test")
}

// Marks returns the changes to the live search, for a chart by generation.
func (s State) Marks() (marks []chart.Mark) {
	for _, c := range s.Snap.Run.Changes {
		if c.Mark != "" && c.Generation <= s.Snap.Generation {
			marks = append(marks, chart.Mark{Name: theme.Safe(c.Mark), Style: theme.Bold, At: float64(c.Generation)})
		}
	}
	return marks
}
