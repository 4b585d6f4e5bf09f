package gocover

import (
	"context"
	"slices"

	"frontload/engine/project/collect/measure"
	"frontload/engine/project/runner"
	"frontload/model"
)

const (
	// slowTest is the seconds from which a test is split into its subtests.
	slowTest = 0.2
	// A process for each subtest repeats the package's start and the test's own set-up.
	// That may add so many times the test's time, and so many seconds.
	repeatFactor, repeatSeconds = 4, 1
)

// split returns the subtests that stand for a slow test, each measured alone, or else the test itself.
// p is the process in which it was measured.
func (j *packageJob) split(ctx context.Context, whole *measure.Test, p *process) []*measure.Test {
	unsplit := []*measure.Test{whole}
	if whole.Seconds < slowTest || p.status(whole.ID) != runner.Passed {
		return unsplit
	}
	subtests := slices.DeleteFunc(slices.Clone(p.started), func(id string) bool { return p.parentOf(id) != whole.ID })
	setup := p.results[whole.ID].Seconds
	for _, id := range subtests {
		setup = max(0, setup-p.results[id].Seconds)
	}
	repeated := float64(len(subtests)) * (setup + j.idle.seconds)
	if len(subtests) == 0 || repeated > repeatFactor*whole.Seconds+repeatSeconds {
		return unsplit
	}
	share := (setup + max(0, whole.Seconds-p.results[whole.ID].Seconds)) / float64(len(subtests))

	j.steps += len(subtests)
	j.Progress.Extend(len(subtests))
	var pieces []*measure.Test
	for _, id := range subtests {
		alone, inParent := j.cover(ctx, []string{id}), p.results[id]
		j.step()
		if alone.results[id].Status != inParent.Status || alone.status(whole.ID) != runner.Passed {
			return unsplit // its subtests depend on one another, or their names are not the same each time
		}
		piece := &measure.Test{ID: id, Seconds: share + min(inParent.Seconds, alone.results[id].Seconds)}
		if inParent.Status == runner.Skipped {
			piece.Traits = model.Skipped
		}
		j.record(piece, alone, j.idle)
		pieces = append(pieces, j.split(ctx, piece, alone)...)
	}
	if len(pieces) == 1 {
		return unsplit
	}
	return pieces
}
