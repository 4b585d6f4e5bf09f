package live

import (
	"context"

	"frontload/engine/plan"
	"frontload/model"
)

// Scout is the former name of BackgroundSolver.
type Scout = BackgroundSolver

// StartScout is the former name of StartSolver.
var StartScout = StartSolver

// Repin is the former name of Solve.
func (s *BackgroundSolver) Repin(p *model.Problem) { s.Solve(p) }

// Start is the former way to Open or Replay.
func Start(ctx context.Context, suite *model.Suite, _ *model.Problem, run Run, speed int, paused bool) *Session {
	if run.Start.plan == nil {
		p, err := plan.New(plan.Request{Suite: suite, Settings: run.Start.Settings, Pins: run.Start.Pins})
		if err != nil {
			panic(err)
		}
		run.Start = setupOf(p)
	}
	return Replay(ctx, &Saved{Branches: []Run{run}}, Options{speed, paused})
}

// Rewind is the former way to Undo a restart.
func (s *Session) Rewind(string) {
	for len(s.done) > 0 && s.done[len(s.done)-1].plain {
		s.done = s.done[:len(s.done)-1]
	}
	s.Undo()
}
