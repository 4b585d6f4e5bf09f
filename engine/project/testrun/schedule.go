package testrun

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"frontload/engine/plan"
	"frontload/engine/project/changes"
	"frontload/engine/project/runner"
	"frontload/model"
)

// A schedule is a plan for the tests that exist now.
type schedule struct {
	*listing
	plan *plan.Plan
	// tests goes with the plan's suite, and index gives a test's place in both, by id.
	tests []*runner.Test
	index map[string]int32
	gone  int

	// order, chosen, excluded and fullSeconds are as in the Planned event.
	order, chosen model.Order
	excluded      map[int32]string
	fullSeconds   float64
	// earlySeconds is how long the early pass may take.
	earlySeconds float64
	// suspect says, of each test, whether anything points at it that no pass has cleared yet.
	suspect []bool
	// nearest is the unit that the early pass builds first, if that is not simply the first test's.
	nearest string
	// startup is how long a process takes to start, by unit, where collect has measured that.
	startup map[string]float64
	// sharedStartup is the least of those, once processSeconds has found it.
	sharedStartup float64
}

// planFrom plans the order of the listed tests, and chooses those that frontload will run itself.
func (r *run) planFrom(ctx context.Context, listed *listing) (err error) {
	s := &schedule{listing: listed}
	suite, evidence := r.currentSuite(s)
	if r.project.Suite == nil {
		if err := r.traceChanges(ctx, s, suite, &evidence); err != nil {
			return err
		}
	}
	s.index = suite.Index()
	s.startup = r.startups(s)
	if r.schedule != nil && r.plan.Suite == suite {
		s.plan, s.order = r.plan, r.order
	} else {
		request := plan.Request{
			Suite: suite, Pins: r.fitPins(r.Pins, s), Evidence: evidence, Settings: r.Settings, Limit: r.Limit,
		}
		s.plan, err = plan.New(request)
		if err != nil {
			return err
		}
	}
	r.schedule = s
	if s.order == nil {
		s.order, err = r.findOrder(ctx)
		if err != nil {
			return err
		}
	}
	s.suspect = r.findSuspects()
	r.choose()
	return ctx.Err()
}

// currentSuite returns the collected suite without the tests that are gone, and with the new ones
// at its end. It sets the schedule's tests to match.
func (r *run) currentSuite(s *schedule) (*model.Suite, plan.Evidence) {
	evidence, collected := r.evidence.Evidence, r.project.Suite
	if collected == nil {
		collected = &model.Suite{Name: filepath.Base(r.project.Root), Project: &model.Project{Runner: r.project.Kind.Name}}
	}
	suite, known := *collected, map[string]bool{}
	suite.Tests = nil
	for _, test := range collected.Tests {
		known[test.ID] = true
		if s.has(test.ID) {
			suite.Tests, s.tests = append(suite.Tests, test), append(s.tests, s.original[s.position[test.ID]])
		}
	}
	s.gone = len(collected.Tests) - len(suite.Tests)
	for _, test := range s.original {
		if known[test.ID] {
			continue
		}
		added := model.Test{ID: test.ID}
		if r.project.Suite == nil && evidence.History[test.ID].Seconds == 0 {
			added.Seconds = unknownSeconds
		}
		suite.Tests, s.tests = append(suite.Tests, added), append(s.tests, test)
		evidence.New = append(evidence.New, test.ID)
	}
	if s.gone == 0 && len(evidence.New) == 0 {
		return collected, evidence
	}
	return &suite, evidence
}

// traceChanges is for a project that has not been collected. It finds the tests that changes may
// concern from the text alone: by where the tests are defined, and by what their files name and import.
func (r *run) traceChanges(ctx context.Context, s *schedule, suite *model.Suite, evidence *plan.Evidence) error {
	found := r.evidence.Changes
	if len(found.Files) == 0 || len(s.tests) == 0 {
		return nil
	}
	sources := map[string]map[string][2]int32{}
	for _, test := range s.tests {
		if sources[test.File] == nil {
			sources[test.File] = map[string][2]int32{}
		}
		sources[test.File][test.ID] = test.Lines
		if test.Lines[0] == 0 && slices.Contains(found.SincePass, test.File) {
			evidence.Edited = append(evidence.Edited, plan.EditedTest{ID: test.ID})
		}
	}
	suite.Project.Sources = sources
	options := changes.Options{Base: r.Changed, LastPass: r.evidence.Past.LastPass}
	traced, err := changes.Find(ctx, r.project.Root, suite, options)
	if err != nil {
		return err
	}
	evidence.Files = traced.Evidence.Files
	evidence.Edited = append(evidence.Edited, traced.Evidence.Edited...)
	return nil
}

// unknownSeconds is what a test is taken to cost when no test has been measured.
const unknownSeconds = 0.1

// startups returns the collected start-up time of each listed unit.
func (r *run) startups(s *schedule) map[string]float64 {
	seconds := map[string]float64{}
	for _, unit := range r.collected().Units {
		seconds[unitName(unit)] = unit.Startup
	}
	maps.DeleteFunc(seconds, func(name string, _ float64) bool { return s.inUnit[name] == nil })
	return seconds
}

// unitName returns the runner's name for a collected unit.
func unitName(unit model.TestUnit) string {
	return strings.TrimSuffix(strings.TrimSuffix(unit.Prefix, "."), "::")
}

// fitPins drops the pins at positions that there are too few tests for.
func (r *run) fitPins(pins model.Pins, s *schedule) model.Pins {
	pins = pins.Clone()
	for _, position := range slices.Sorted(maps.Keys(pins.At)) {
		if position > len(s.tests) {
			r.notice("ignoring the pin of %s at %d: there are too few tests", pins.At[position], position)
			delete(pins.At, position)
		}
	}
	return pins
}

// findOrder returns the order that was given, or else the plan's.
func (r *run) findOrder(ctx context.Context) (model.Order, error) {
	switch {
	case len(r.tests) == 0:
		return model.Order{}, nil
	case r.Order != nil:
		return r.givenOrder(), nil
	}
	return r.plan.Order(ctx)
}

// givenOrder completes Options.Order. The tests that it lacks are new, and go as early as the pins allow.
func (r *run) givenOrder() model.Order {
	var given, lacking model.Order
	placed := make([]bool, len(r.tests))
	for _, id := range r.Order {
		if t, listed := r.index[id]; listed && !placed[t] {
			given, placed[t] = append(given, t), true
		}
	}
	for t := range r.tests {
		if !placed[t] {
			lacking = append(lacking, int32(t))
		}
	}
	return r.plan.Problem.Constraints.Repaired(append(lacking, given...))
}

// choose sets the tests that frontload runs itself.
func (r *run) choose() {
	switch {
	case r.hasFullPass():
		r.chooseEarly()
	case r.Only != nil:
		r.chosen = slices.DeleteFunc(slices.Clone(r.order), func(t int32) bool {
			return !slices.ContainsFunc(r.Only, func(id string) bool { return related(id, r.tests[t].ID) })
		})
	default:
		r.chosen = r.plan.Keep(r.order)
	}
}

// related reports whether two ids are those of one test, or of a test and a subtest of it.
func related(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	rest, found := strings.CutPrefix(b, a)
	return found && (rest == "" || rest[0] == '/' || rest[0] == ' ')
}

// followReordering applies the latest call of Reorder, and reports whether there was one.
func (r *run) followReordering() bool {
	change := r.reordering.Swap(nil)
	if change == nil {
		return false
	}
	changed, err := r.plan.With(r.Settings, r.fitPins(change.pins, r.schedule))
	if err != nil {
		r.notice("the order stays as it was: %v", err)
		return false
	}
	r.plan, r.Order = changed, change.order
	r.order = r.givenOrder()
	r.choose()
	r.sendPlan()
	return true
}

// seconds returns how long some listed tests are expected to take.
func (s *schedule) seconds(tests ...*runner.Test) (total float64) {
	for _, test := range tests {
		total += s.plan.Seconds(s.index[test.ID])
	}
	return total
}

// reason returns why a listed test is likely to fail, if it is.
func (s *schedule) reason(test *runner.Test) plan.Reason { return s.plan.Reasons()[s.index[test.ID]] }
