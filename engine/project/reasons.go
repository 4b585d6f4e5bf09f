package project

import (
	"context"

	"frontload/model"
)

// A Reason is why a test goes early. A test may have several; the zero value is none.
type Reason uint8

// The reasons, the weakest first.
const (
	// Near is for changes that no test covers, such as to a constant, a helper or test
	// data. It marks the tests that use the file.
	Near Reason = 1 << iota
	CoversChange
	Edited
	FailedLastTime
	New
)

// String gives the strongest reason in a few words.
func (r Reason) String() string {
	switch {
	case r >= New:
		return "new"
	case r >= FailedLastTime:
		return "failed last time"
	case r >= Edited:
		return "test changed"
	case r >= CoversChange:
		return "covers changed lines"
	case r >= Near:
		return "uses a changed file"
	}
	return ""
}

// Urgency gives no reasons.
//
// Deprecated: use Project.Evidence and plan.Plan.Reasons.
func Urgency(_ context.Context, _ string, s *model.Suite, _ string) ([]Reason, error) {
	return make([]Reason, len(s.Tests)), nil
}
