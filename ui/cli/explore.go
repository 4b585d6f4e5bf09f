package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"frontload/engine"
	"frontload/engine/genetic"
	"frontload/engine/live"
	"frontload/engine/project"
	"frontload/model/format"
	"frontload/samples"
	"frontload/ui"
)

type exploreFlags struct {
	suite           suiteFlags
	pins            pinFlags
	search          searchFlags
	output, changed string
}

func exploreCommand() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use:   "frontload [SUITE]",
		Short: "Reorder a test suite so that it covers the most code in the least time",
		Long: `frontload reorders a test suite so that it covers the most code in the least time.
With no command it opens the explorer, where you watch the search, steer it and pin tests.

SUITE is a file, a folder of per-test reports, sample:NAME, or a run saved from the explorer.
Without one it is ` + format.SuiteFile + ` in the current folder or, failing that, a sample.`,
		Example: `  frontload                            # the explorer
  frontload sample:go-stdlib --selection TOU4 --population 150
  frontload order sample:go-json       # the best order, with no screen
  frontload collect && frontload run   # in a Go or pytest project`,
		Args:                       cobra.MaximumNArgs(1),
		SuggestionsMinimumDistance: 2,
		RunE:                       f.run,
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", "frontload-order.txt", "the `FILE` to which w writes the order")
	cmd.Flags().StringVar(&f.changed, "changed", "", "mark the tests that cover lines changed since `REF` (default: the commit that was collected)")
	f.suite.declare(cmd)
	f.pins.declare(cmd)
	f.search.declare(cmd, genetic.Method)
	return cmd
}

func (f *exploreFlags) run(cmd *cobra.Command, args []string) error {
	settings, err := f.search.settings(cmd)
	if err != nil {
		return err
	}
	path, err := suitePath(args)
	if err != nil {
		path = samplePrefix + samples.Default
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && !strings.HasPrefix(path, samplePrefix) {
		if near := cmd.SuggestionsFor(path); len(near) > 0 {
			return fmt.Errorf("%s: no such file or command; did you mean %s?", path, near[0])
		}
		return fmt.Errorf("%s: no such file or command", path)
	}
	if !isTerminal(os.Stdout) || os.Getenv("TERM") == "dumb" {
		return errors.New("the explorer needs a terminal: use frontload order to print an order")
	}
	load := func(ctx context.Context, progress func(float64)) (*ui.Input, error) {
		return f.read(ctx, path, settings, progress)
	}
	if live.IsSaved(path) {
		var extra string
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if flag.Name != "ascii" && flag.Name != "output" && flag.Name != "pins" {
				extra = flag.Name
			}
		})
		if extra != "" {
			return fmt.Errorf("%s is a saved run, which has its own suite and settings: leave out --%s", path, extra)
		}
		load = func(context.Context, func(float64)) (*ui.Input, error) { return f.readRun(path) }
	}
	err = ui.Run(cmd.Context(), themeOf(cmd), load)
	if errors.As(err, &ui.Crash{}) {
		fmt.Fprintln(cmd.ErrOrStderr(), err)
		return failed(errors.New("the explorer crashed; the next start offers back any unsaved pins"))
	}
	return err
}

func (f *exploreFlags) read(ctx context.Context, path string, settings engine.Settings, progress func(float64)) (*ui.Input, error) {
	stored, err := f.pins.read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // w creates it
		return nil, err
	}
	in, err := f.suite.read(ctx, path, progress)
	if err != nil {
		return nil, err
	}
	pins, _, note, err := f.pins.add(stored, path, in.suite)
	if err != nil {
		return nil, err
	}
	out := &ui.Input{
		Suite: in.suite, Faults: in.faults, Run: live.Run{Start: live.Setup{Settings: settings, Pins: pins}},
		Path: path, Stored: stored, PinsPath: f.pins.path(path), OrderPath: f.output, Notes: in.notes,
	}
	if note != "" {
		out.Notes = append([]string{note}, out.Notes...)
	}
	for _, times := range f.suite.times {
		out.Flags = append(out.Flags, "--times", times)
	}
	if f.suite.faults != "" {
		out.Flags = append(out.Flags, "--faults", f.suite.faults)
	}
	if in.suite.Project != nil || f.changed != "" {
		out.Reasons, err = project.Urgency(ctx, filepath.Dir(path), in.suite, f.changed)
	}
	return out, err
}

func (f *exploreFlags) readRun(path string) (*ui.Input, error) {
	saved, err := live.ReadSaved(path)
	if err != nil {
		return nil, err
	}
	return &ui.Input{
		Suite: saved.Suite, Faults: saved.Faults, Run: saved.Run, SavedLoss: &saved.Loss,
		Path: path, PinsPath: f.pins.path(path), OrderPath: f.output,
	}, nil
}
