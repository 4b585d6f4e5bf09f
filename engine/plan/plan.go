// Package plan is the one way from a suite, and all that is known about it, to the order handed out.
//
// Whatever shapes an order goes into the problem before the search: pins, the dependencies between
// tests, a person's weights, changes and past failures. Nothing rearranges the order afterwards. A
// budget or a confidence only leaves tests out of it.
//
//	p, err := plan.New(plan.Request{Suite: suite, Pins: pins, Evidence: evidence})
//	result, err := p.Solve(ctx)
//	ids := p.Suite.IDs(result.Kept)
package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/model"
)

// The two metrics that count time. The others are in catalog.Metric.
const (
	CE   = "ce"
	Risk = "risk"
)

// A Request holds everything that decides an order. Only Suite is required.
type Request struct {
	Suite *model.Suite
	// Faults says which tests find which faults. Only the metric apfd needs it.
	Faults *model.Coverage
	// Pins includes patterns and weights.
	Pins     model.Pins
	Evidence Evidence
	// Settings chooses the metric and the search. With no metric in it, DefaultMetric applies.
	Settings engine.Settings
	Limit    Limit
	// IgnoreDependencies leaves out what collect found about the order of tests. Runs that were
	// saved in version 1 searched without it, and need this to replay.
	IgnoreDependencies bool
}

// DefaultMetric is risk for a collected project and wherever there is evidence, and CE elsewhere.
func DefaultMetric(s *model.Suite, evidence Evidence) string {
	if s.Project != nil || !evidence.Empty() {
		return Risk
	}
	return CE
}

// A Plan is a request made ready for a search. It is immutable, so goroutines may share it.
type Plan struct {
	// Request is as it was given, but that its Settings always name the metric, and that its Suite
	// has a time for each new test.
	Request
	// Problem is what to search: the metric, under the pins and the dependencies.
	Problem *model.Problem
	// Pinned holds the person's pins alone, without the dependencies.
	Pinned *model.Constraints

	// Missing lists the pinned ids that the suite lacks. Their pins are ignored.
	Missing []string
	// Overridden lists the dependencies that the pins make impossible, each as a test and one that it should precede.
	Overridden [][2]string

	// Each part is built once, and shared by the plans that With derives for as long as it holds.
	*facts
	*objectives
	constraints *model.Constraints
	pinReasons  func() map[int32]string
}

// New makes a plan. It fails if the pins clash, or if the metric does not suit the request.
func New(r Request) (*Plan, error) {
	known := newFacts(r.Suite, r.Evidence)
	r.Suite = known.suite
	if _, named := r.Settings[catalog.Metric.Name]; !named {
		r.Settings = r.Settings.With(catalog.Metric, DefaultMetric(r.Suite, r.Evidence))
	}
	p := &Plan{Request: r, facts: known, objectives: known.objectivesFor(r.Pins.Weights)}
	if err := p.resolvePins(); err != nil {
		return nil, err
	}
	if err := p.poseProblem(); err != nil {
		return nil, err
	}
	return p, nil
}

// With returns the plan for other settings or pins, and does again only the work that they change.
// If neither the metric, the pins nor the weights differ, it has the same Problem, by pointer.
// Settings that name no metric keep this plan's.
func (p *Plan) With(settings engine.Settings, pins model.Pins) (*Plan, error) {
	q := *p
	q.Settings = settings
	q.Pins = pins
	if _, named := settings[catalog.Metric.Name]; !named {
		q.Settings = settings.With(catalog.Metric, p.Metric())
	}
	if q.Metric() == p.Metric() && pins.Equal(p.Pins) {
		return &q, nil
	}
	if !maps.Equal(pins.Weights, p.Pins.Weights) {
		q.objectives = p.objectivesFor(pins.Weights)
	}
	if !pins.SamePlaces(p.Pins) {
		if err := q.resolvePins(); err != nil {
			return nil, err
		}
	}
	if q.objectives == p.objectives && q.Metric() == p.Metric() {
		q.constrain(p.Problem)
		return &q, nil
	}
	if err := q.poseProblem(); err != nil {
		return nil, err
	}
	return &q, nil
}

// WithLimit returns the same plan under another budget or confidence.
func (p *Plan) WithLimit(limit Limit) *Plan {
	q := *p
	q.Limit = limit
	return &q
}

// Metric returns the name of what the plan maximises, as the flag spells it.
func (p *Plan) Metric() string { return p.Settings.Text(catalog.Metric) }

// Matches returns the tests that each of the plan's patterns pins.
func (p *Plan) Matches() []model.Order {
	matches, _ := p.matcher.Pinned(p.Pins) // the plan has compiled the patterns already
	return matches
}

// KeepsDependencies reports whether the dependencies between tests constrain the order.
func (p *Plan) KeepsDependencies() bool { return len(p.constraints.Pairs()) > len(p.Pinned.Pairs()) }

// A PinsError says why no order obeys a person's pins.
type PinsError struct{ error }

func (p *Plan) resolvePins() error {
	suite, given := p.Suite, p.Pins
	pins, err := p.matcher.Expand(given)
	if err != nil {
		return PinsError{err}
	}
	p.Pinned, p.Missing, err = pins.Resolve(suite)
	if err != nil {
		byID := given
		byID.Patterns = nil
		if _, ok := byID.Satisfiable(suite); ok {
			err = fmt.Errorf("%w; some of them come from a pattern", err)
		}
		return PinsError{err}
	}
	p.constraints, p.Overridden = nil, nil
	if !p.IgnoreDependencies {
		p.constraints, p.Overridden = addDependencies(suite, pins, dependencies(suite))
	}
	if p.constraints == nil {
		p.constraints = p.Pinned
	}
	p.pinReasons = sync.OnceValue(func() map[int32]string { return pinReasons(p.Matches(), given.Patterns) })
	return nil
}

func (p *Plan) poseProblem() error {
	objective, err := p.objective()
	if err != nil {
		return err
	}
	p.constrain(objective)
	return nil
}

// constrain sets the plan's problem to an objective under the pins, the dependencies and the groups.
func (p *Plan) constrain(objective *model.Problem) {
	p.Problem = objective.Pinned(p.constraints)
	if p.KeepsGroups() {
		p.Problem = objective.Pinned(p.placeGroups(p.Problem))
	}
}

// objective returns the problem that the metric poses, with no constraints.
func (p *Plan) objective() (*model.Problem, error) {
	metric := p.Metric()
	switch {
	case metric == "apfd" && p.Faults == nil:
		return nil, errors.New("--metric apfd needs --faults FILE")
	case metric == "apfd":
		return model.NewAPC(p.Faults), nil
	case p.HasCoverage() && slices.Max(p.Weights()) == 0:
		return nil, errors.New("the weights ignore all the code: give some of it a weight above 0")
	case metric == Risk:
		return p.Risk(), nil
	case !p.HasCoverage():
		return nil, fmt.Errorf("--metric %s needs coverage, and there is none: use --metric risk", metric)
	case metric == CE:
		return p.WeightedCE(), nil
	}
	return model.NewWeightedAPC(p.coverage(), model.Weighting{Requirements: p.Weights()}), nil
}
