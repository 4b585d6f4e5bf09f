package run

import (
	"context"
	"testing"

	"frontload/engine/project"
	"frontload/engine/project/testrun"
	"frontload/model"
)

// A Script is a run whose events a test sends.
type Script struct {
	testrun.Options
	// Send takes the events. After a stop, the script finishes by itself.
	Send     chan testrun.Event
	Reorders chan []string
}

func (s *Script) Events() <-chan testrun.Event         { return s.Send }
func (s *Script) Reorder(order []string, _ model.Pins) { s.Reorders <- order }
func (s *Script) Close()                               {}

// Scripts replaces real runs, and gives each that is started.
func Scripts(tb testing.TB) <-chan *Script {
	scripts, before := make(chan *Script, 8), startRun
	tb.Cleanup(func() { startRun = before })
	startRun = func(ctx context.Context, _ *project.Project, options testrun.Options) testRun {
		s := &Script{Options: options, Send: make(chan testrun.Event, 256), Reorders: make(chan []string, 8)}
		context.AfterFunc(ctx, func() { s.Send <- testrun.Finished{Report: &testrun.Report{Stopped: true}} })
		scripts <- s
		return s
	}
	return scripts
}

var EditorCommand = editorCommand
