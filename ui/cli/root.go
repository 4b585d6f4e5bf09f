// Package cli holds the commands, a file each.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"frontload/ui/theme"
)

func newRoot() *cobra.Command {
	root := exploreCommand()
	root.AddCommand(
		orderCommand(),
		scoreCommand(),
		compareCommand(),
		studyCommand(),
		tuneCommand(),
		collectCommand(),
		runCommand(),
		adapterCommand(),
		lessonCommand(),
		samplesCommand(),
	)
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().Bool("ascii", false, "draw with ASCII characters only")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// A failure is an error that is not the fault of the usage or the input.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// failed gives an error exit status 1. Any other error has status 2.
func failed(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

// Main runs the command line and returns the exit status. The first signal cancels
// the command's context, and a second ends the process.
func Main() int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	context.AfterFunc(ctx, stop)
	err := newRoot().ExecuteContext(ctx)
	if errors.Is(err, context.Canceled) {
		err = failed(errors.New("interrupted"))
	}
	if err == nil {
		return 0
	}
	if status, reported := errors.AsType[exitStatus](err); reported {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "frontload:", theme.Safe(err.Error()))
	if errors.As(err, &failure{}) {
		return 1
	}
	return 2
}
