package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"frontload/engine/project"
	"frontload/engine/project/testrun"
)

// runOnSaves runs the tests, and again after each save, until a signal. A save cancels the run that is under way.
func (f *runFlags) runOnSaves(cmd *cobra.Command, options testrun.Options) error {
	ctx := cmd.Context()
	p, err := project.Open(ctx, ".")
	if err != nil {
		return err
	}
	watcher, err := p.Watch()
	if err != nil {
		return failed(err)
	}
	defer watcher.Close()

	for first := true; ; first = false {
		runCtx, cancel := context.WithCancel(ctx)
		finished := make(chan error, 1)
		watcher.SetRunning(true)
		go func() {
			err := f.runOnce(runCtx, cmd, options)
			watcher.SetRunning(false)
			finished <- err
		}()

		var saved []string
		select {
		case saved = <-watcher.Saves():
			cancel()
			<-finished
		case err := <-finished:
			cancel()
			usageError := first && err != nil && !errors.As(err, new(failure))
			if ctx.Err() == nil && (usageError || errors.Is(err, errOutputClosed)) {
				return err
			}
			saved = awaitSave(cmd, watcher.Saves(), err)
		}
		if ctx.Err() != nil {
			return nil // a signal is how a watch is meant to end
		}
		say(cmd, "saved: %s", listFew(saved))
	}
}

// awaitSave reports what kept a run from its end, if anything, and waits for a save or a signal.
func awaitSave(cmd *cobra.Command, saves <-chan []string, err error) []string {
	if cmd.Context().Err() != nil {
		return nil
	}
	if err != nil && !errors.As(err, new(exitStatus)) {
		say(cmd, "frontload: %v", err)
	}
	say(cmd, "waiting for a save; Ctrl+C ends")
	select {
	case saved := <-saves:
		return saved
	case <-cmd.Context().Done():
		return nil
	}
}
