// Package measure is what collect and the measurer of each test runner share: what is asked,
// what is found, and the search for tests whose outcome depends on others.
package measure

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"frontload/engine/project/runner"
	"frontload/model"
)

// A Func lists a project's tests, and measures those that the request does not know well enough.
type Func func(ctx context.Context, request *Request) (*Findings, error)

// A Request says what to measure.
type Request struct {
	runner.Config
	// Timeout is how long one test may take. Zero means no limit.
	Timeout time.Duration
	// Known holds the units of the last collect, by path, with their lines moved to where they are now.
	Known map[string]*Unit
	// Blocks numbers the requirements of known and new tests alike.
	Blocks   *Blocks
	Progress *Meter
}

// Findings are the units that the request's targets name.
type Findings struct {
	Units    []*Unit
	Problems []Problem
	// Shared lists the files that the runner loads before any test.
	Shared []string
	// Unstable lists tests whose ids differ from one listing to the next. They are in no unit.
	Unstable []string
}

// A Problem is a failure that is no single test's: a package that does not build,
// a file that pytest cannot collect, or set-up or tear-down that fails.
type Problem struct {
	// Name is the unit as its runner calls it, and Path is as in Unit.
	Name, Path string
	Output     string
}

// A Unit is a Go package or a pytest file. Its fields are as in model.TestUnit.
type Unit struct {
	Path, Prefix string
	Startup      float64
	Tests        []*Test
}

// A Need is how much of a test must be measured.
type Need int

// The needs, the least first.
const (
	// Nothing says that what is known of the test still holds.
	Nothing Need = iota
	// Retry says that it failed, for a reason that may lie outside the project. If it fails again, nothing changes.
	Retry
	// Coverage says that code which it runs has changed. If its outcome is the same, so are its time and traits.
	Coverage
	// Everything says that it is new, or that its own source or data has changed.
	Everything
)

// A Test is all that is known of one test.
type Test struct {
	ID string
	// File is where it is defined, and Lines are its first and last line there. Both may be unknown.
	File  string
	Lines [2]int32

	Seconds float64
	// Covers holds numbers from the request's Blocks.
	Covers []int32
	// Opens lists the files that it reads, and the folders, with a final slash, that it lists.
	Opens []string
	// Setup names the costliest set-up that it shares, and that would be repeated if its users were parted.
	Setup string
	Verdict

	// Need is set in a request's known tests, and Measured in a test that has just run.
	Need     Need
	Measured bool
}

// A Verdict is how a test behaves.
type Verdict struct {
	Traits model.Trait
	// Note tells a person what is wrong, if anything is.
	Note            string
	Needs, BrokenBy []string
}

// Expects reports whether a status is the one that the test had in its original order.
func (v Verdict) Expects(status runner.Status) bool {
	return v.Traits.Has(model.Failed) == status.Bad() && v.Traits.Has(model.Skipped) == isSkip(status)
}

func isSkip(status runner.Status) bool { return status == runner.Skipped || status == runner.XFailed }

// Round keeps three digits of a time, and no less than a microsecond. More would be noise.
func Round(seconds float64) float64 {
	microseconds := math.Max(1, math.Round(seconds*1e6))
	step := math.Pow(10, math.Max(0, math.Floor(math.Log10(microseconds))-2))
	return math.Round(microseconds/step) * step / 1e6
}

// Blocks gives each requirement a number. Goroutines may share it.
type Blocks struct {
	mutex   sync.Mutex
	numbers map[model.Requirement]int32
	all     []model.Requirement
}

// Number returns the number of a requirement, which it adds if it is new.
func (b *Blocks) Number(r model.Requirement) int32 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	number, ok := b.numbers[r]
	if !ok {
		if b.numbers == nil {
			b.numbers = map[model.Requirement]int32{}
		}
		number = int32(len(b.all))
		b.numbers[r] = number
		b.all = append(b.all, r)
	}
	return number
}

// All returns the requirements by number.
func (b *Blocks) All() []model.Requirement {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.all
}

// Watch returns a context that ends, with runner.ErrHung as its cause, once alive has not been
// called for the given time. With no timeout it never does.
func Watch(ctx context.Context, timeout time.Duration) (watched context.Context, alive, stop func()) {
	watched, cancel := context.WithCancelCause(ctx)
	if timeout == 0 {
		return watched, func() {}, func() { cancel(nil) }
	}
	// A tight limit on tests must not cut short the start of their process.
	start := max(timeout, min(10*timeout, 10*time.Minute))
	timer := time.AfterFunc(start, func() { cancel(fmt.Errorf("%w after %v", runner.ErrHung, timeout)) })
	alive = func() { timer.Reset(timeout) }
	stop = func() {
		timer.Stop()
		cancel(nil)
	}
	return watched, alive, stop
}
