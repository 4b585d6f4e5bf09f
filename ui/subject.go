package ui

import (
	"cmp"
	"slices"
	"strings"

	"frontload/engine/catalog"
	"frontload/engine/live"
	"frontload/model"
	"frontload/ui/words"
)

// A subject is the input and the facts about it that never change, worked out while loading.
type subject struct {
	*Input
	// objective is the problem without pins, and pinned the same under the first pins.
	objective, pinned *model.Problem
	metric            string
	// timed says that the tests' times mean something.
	timed    bool
	original *live.Listing
	// lower holds the tests' ids in lower case.
	lower []string
	// coverers counts each requirement's tests, up to two. only counts, by test, the requirements that no other covers.
	coverers []uint8
	only     []int32
	// The tests, sorted by what does not depend on the order.
	byName, byTime, byCovers, byOnly model.Order

	keeper *keeper
	// recovered is the pins that an earlier start left unsaved, or nil.
	recovered *model.Pins
}

func newSubject(in *Input) (*subject, error) {
	suite, setup := in.Suite, in.Run.Setup()
	objective, err := catalog.Objective(setup.Settings, suite.CE(), in.Faults)
	if err != nil {
		return nil, err
	}
	layout, _, err := setup.Pins.Resolve(suite)
	if err == nil {
		err = catalog.Check(objective, in.Run.Start.Settings)
	}
	if err != nil {
		return nil, err
	}
	tests := suite.Tests
	s := &subject{
		Input: in, objective: objective, pinned: objective.Pinned(layout), metric: catalog.MetricName(setup.Settings),
		timed: words.Timed(suite), original: live.NewListing(suite, objective, model.Identity(len(tests))),
		coverers: make([]uint8, len(suite.Requirements)), only: make([]int32, len(tests)),
	}
	for _, test := range tests {
		s.lower = append(s.lower, strings.ToLower(test.ID))
		for _, r := range test.Covers {
			s.coverers[r] = min(s.coverers[r]+1, 2)
		}
	}
	for t, test := range tests {
		for _, r := range test.Covers {
			s.only[t] += int32(s.coverers[r] & 1)
		}
	}
	sorted := func(compare func(a, b int32) int) model.Order {
		order := model.Identity(len(tests))
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(compare(a, b), cmp.Compare(a, b)) })
		return order
	}
	s.byName = sorted(func(a, b int32) int { return compareNames(s.lower[a], s.lower[b]) })
	s.byTime = sorted(func(a, b int32) int { return cmp.Compare(tests[b].Seconds, tests[a].Seconds) })
	s.byCovers = sorted(func(a, b int32) int { return cmp.Compare(len(tests[b].Covers), len(tests[a].Covers)) })
	s.byOnly = sorted(func(a, b int32) int { return cmp.Compare(s.only[b], s.only[a]) })
	if s.keeper, err = openKeeper(in.Path, in.PinsPath); err != nil {
		in.Notes = append(in.Notes, err.Error())
	} else if unsaved := s.keeper.memory.Unsaved; unsaved != nil {
		s.recovered = new(unsaved.Model())
	}
	return s, nil
}

// quickest returns the test that covers the most for its cost. The cursor starts there, as it will end near the top.
func (s *subject) quickest() int32 {
	rate := func(a, b int32) float64 { return float64(len(s.Suite.Tests[a].Covers)) * s.objective.Cost[b] }
	return slices.MaxFunc(s.byCovers, func(a, b int32) int { return cmp.Compare(rate(a, b), rate(b, a)) })
}

// compareNames puts t2 before t10.
func compareNames(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// noun names one of the things that the objective counts.
func (s *subject) noun() string {
	if s.metric == "APFD" {
		return "fault"
	}
	return s.Suite.Noun()
}
