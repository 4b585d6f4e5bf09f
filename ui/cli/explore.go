package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"frontload/engine"
	"frontload/engine/genetic"
	"frontload/engine/live"
	"frontload/model/format"
	"frontload/samples"
	"frontload/ui"
	"frontload/ui/files"
)

type exploreFlags struct {
	input  planFlags
	search searchFlags
	output string
	paused bool
	// inputFlags holds the names and values of those that were given for input.
	inputFlags []string
}

func exploreCommand() *cobra.Command {
	f := exploreFlags{input: planFlags{pinsMayBeNew: true}}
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
	cmd.Flags().BoolVar(&f.paused, "paused", false, "start paused, at generation 0")
	f.input.declare(cmd)
	f.search.declare(cmd, genetic.Method)
	return cmd
}

func (f *exploreFlags) run(cmd *cobra.Command, args []string) error {
	settings, err := f.search.settings(cmd)
	if err != nil {
		return err
	}
	path, err := f.input.path(args)
	if err != nil {
		path = samplePrefix + samples.Default
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && !strings.HasPrefix(path, samplePrefix) {
		if near := cmd.SuggestionsFor(path); len(near) > 0 {
			return fmt.Errorf("%s: no such file or command; did you mean %s?", path, near[0])
		}
		return fmt.Errorf("%s: no such file or command", path)
	}
	f.noteInputFlags(cmd)
	if !live.IsSaved(path) {
		return explore(cmd, func(ctx context.Context, progress func(float64)) (*ui.Input, error) {
			return f.read(ctx, path, settings, progress)
		})
	}
	var extra string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"ascii", "output", "pins", "paused"}, flag.Name) {
			extra = flag.Name
		}
	})
	if extra != "" {
		return fmt.Errorf("%s is a saved run, which has its own suite and settings: leave out --%s", path, extra)
	}
	return explore(cmd, func(context.Context, func(float64)) (*ui.Input, error) { return f.readRun(path) })
}

// explore shows the explorer on what load reads, until the person quits.
func explore(cmd *cobra.Command, load ui.Loader) error {
	if !isTerminal(os.Stdout) || os.Getenv("TERM") == "dumb" {
		return errors.New("the explorer needs a terminal: use frontload order to print an order")
	}
	err := ui.Run(cmd.Context(), themeOf(cmd), load)
	if errors.As(err, &ui.Crash{}) {
		fmt.Fprintln(cmd.ErrOrStderr(), err)
		return failed(errors.New("the explorer crashed; the next start offers back any unsaved pins"))
	}
	return err
}

func (f *exploreFlags) read(ctx context.Context, path string, settings engine.Settings, progress func(float64)) (*ui.Input, error) {
	p, err := f.input.read(ctx, path, settings, progress)
	if err != nil {
		return nil, err
	}
	dir := suiteFolder(path)
	if strings.HasPrefix(path, samplePrefix) {
		dir = ""
	}
	return &ui.Input{
		Plan: p.Plan, Dir: dir, Notes: p.notes, Paused: f.paused,
		Files: files.Paths{Suite: path, Flags: f.inputFlags, Pins: p.pinsPath, Stored: p.stored, Order: f.output},
	}, nil
}

// noteInputFlags keeps the flags that say how to read the suite, for the order command that the explorer shows.
func (f *exploreFlags) noteInputFlags(cmd *cobra.Command) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"times", "faults", "columns", "history", "changed"}, flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			f.inputFlags = append(f.inputFlags, "--"+flag.Name, value)
		}
	})
}

func (f *exploreFlags) readRun(path string) (*ui.Input, error) {
	saved, err := live.ReadSaved(path)
	if err != nil {
		return nil, err
	}
	paths := files.Paths{Suite: path, Pins: f.input.pins.path(path), Order: f.output}
	return &ui.Input{Plan: saved.Plan(), Saved: saved, Files: paths}, nil
}
