package live

import (
	"context"
	"errors"
	"testing"
	"time"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/model"
)

// reach brings a branch to a generation, and returns its state there.
func reach(tb testing.TB, b *branch, generation int) BranchState {
	b.moveTo(generation)
	for !b.arrived() || b.owesChange() {
		if err := b.catchUp(engine.Watched(tb.Context())); err != nil {
			tb.Fatal(err)
		}
	}
	return b.state()
}

func newBranch(tb testing.TB, name string, settings ...string) *branch {
	return &branch{run: Run{Start: setupOf(planFor(tb, sample(tb, name), settings...))}}
}

func TestEveryAlgorithmGoesOnFromACheckpointAsItDid(t *testing.T) {
	skipIfShort(t)
	for _, method := range catalog.Methods {
		b := newBranch(t, "go-json", "algorithm", method.Name, "moves", "300")
		var states []BranchState
		for generation := range 8 {
			b.checkpoints.work = time.Duration(generation%3/2) * time.Hour // one is due at 2 and at 5
			states = append(states, reach(t, b, generation))
		}
		if len(b.checkpoints.list) == 0 && b.run.Generation >= 2 {
			t.Errorf("%s cannot be copied", method.Name)
		}
		for _, generation := range []int{3, 7, 2, 6, 5, 0, 4} {
			mustEqual(t, reach(t, b, generation), states[generation])
		}
	}
}

func TestCheckpointsStayWithinTheirMemory(t *testing.T) {
	skipIfShort(t)
	b := newBranch(t, "go-json", "population", "10000", "child-density", "0.01")
	for generation := range 40 {
		b.checkpoints.work = time.Hour
		reach(t, b, generation)
		bytes := b.checkpoints.bytes()
		if bytes == 0 || bytes > mostCheckpointBytes {
			t.Fatalf("%d bytes at generation %d", bytes, generation)
		}
	}
	if b.checkpoints.spacing <= leastSpacing {
		t.Error("the checkpoints were never thinned")
	}
}

// An impatient context ends after it has been asked some number of times.
type impatient struct {
	context.Context
	patience *int
}

func (c impatient) Err() error {
	*c.patience--
	if *c.patience < 0 {
		return context.Canceled
	}
	return nil
}

func TestAStepThatIsCutShortLeavesNoTraceOnALaterChange(t *testing.T) {
	skipIfShort(t)
	for _, name := range []string{"ga", "anneal", "rgrasp", "auto"} {
		var states [2]BranchState
		for cut := range states {
			b := newBranch(t, "go-json", "algorithm", name)
			reach(t, b, 1)
			if cut == 1 && !errors.Is(b.step(engine.Serial(impatient{t.Context(), new(1)})), context.Canceled) {
				continue // the step does not watch its context that closely
			}
			pins := model.Pins{Last: []string{"TestMarshal"}}
			setup, err := b.setup().derive(Setup{Settings: b.setup().Settings, Pins: pins})
			must(t, err)
			b.record(Change{Setup: setup})
			states[cut] = reach(t, b, 3)
		}
		if states[1].Best != nil {
			mustEqual(t, states[1], states[0])
		} else if name == "anneal" {
			t.Error("annealing was not cut short")
		}
	}
}

func TestManyChangesAtOneGenerationLeaveTheHistoryItsDetail(t *testing.T) {
	var h history
	for change := range 5 * mostPoints {
		h.add(Point{changes: change})
	}
	if len(h.points) > mostPoints || !h.onStride(1) {
		t.Errorf("%d points, with a stride of %d", len(h.points), h.stride)
	}
}
