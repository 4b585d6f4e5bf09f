package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/live"
	"frontload/engine/project"
	"frontload/model/format"
	"frontload/samples"
	"frontload/ui"
	"frontload/ui/files"
)

const defaultOrderFile = "frontload-order.txt"

type exploreFlags struct {
	input  planFlags
	search searchFlags
	output string
	paused bool
	// algorithmChosen says that the flags name the algorithm, or a setting of the genetic one.
	algorithmChosen bool
	// uncollected is the project that the explorer was started in, if that has no suite yet.
	uncollected *project.Project
	// inputFlags holds the names and values of those that were given for input.
	inputFlags []string
}

func exploreCommand() *cobra.Command {
	f := exploreFlags{input: planFlags{pinsMayBeNew: true}}
	cmd := &cobra.Command{
		Use:   "frontload [SUITE]",
		Short: "Order a test suite so that it fails early",
		Long: `frontload orders a test suite so that it fails early.
With no command it opens the explorer, where you watch the search, steer it and pin tests.

SUITE is a file, a folder of per-test reports, sample:NAME, or a run saved from the explorer.
Without one it is ` + format.SuiteFile + ` in the current folder or, failing that, a sample.`,
		Example: `  frontload                            # the explorer
  frontload sample:go-stdlib --selection TOU4 --population 150
  frontload order sample:go-json       # the best order, with no screen
  frontload collect && frontload run   # in a Go or pytest project
  frontload lesson                     # learn how a genetic algorithm works`,
		Args:                       cobra.MaximumNArgs(1),
		SuggestionsMinimumDistance: 2,
		RunE:                       f.run,
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", defaultOrderFile, "the `FILE` to which w writes the order")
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
		if around, err := project.Find("."); err == nil {
			f.uncollected = around
		}
	}
	_, err = os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && !strings.HasPrefix(path, samplePrefix) {
		near := cmd.SuggestionsFor(path)
		if len(near) > 0 {
			return fmt.Errorf("%s: no such file or command; did you mean %s?", path, near[0])
		}
		return fmt.Errorf("%s: no such file or command", path)
	}
	f.noteInputFlags(cmd)
	f.algorithmChosen = cmd.Flags().Changed(catalog.Algorithm.Name) ||
		slices.ContainsFunc(genetic.Method.Settings, func(s *engine.Setting) bool { return cmd.Flags().Changed(s.Name) })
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

func (f *exploreFlags) read(
	ctx context.Context, path string, settings engine.Settings, progress func(float64),
) (*ui.Input, error) {
	p, err := f.input.read(ctx, path, settings, progress)
	if err != nil {
		return nil, err
	}
	in := &ui.Input{
		Plan: p.Plan, Notes: p.notes, Paused: f.paused, Changed: f.input.changed, History: f.input.history,
		Files: files.Paths{Suite: path, Flags: f.inputFlags, Pins: p.pinsPath, Stored: p.stored, Order: f.output},
	}
	offer := func(dir, path string) {
		in.Project = &ui.Project{Dir: dir, Load: func(ctx context.Context, progress func(float64)) (*ui.Input, error) {
			return f.read(ctx, path, settings, progress)
		}}
	}
	if strings.HasPrefix(path, samplePrefix) {
		if f.uncollected != nil {
			offer(f.uncollected.Root, f.uncollected.SuitePath())
		}
		return in, nil
	}
	in.Dir = suiteFolder(path)
	if p.Suite.Project == nil {
		return in, nil
	}
	if dir, err := filepath.Abs(in.Dir); err == nil && filepath.Base(path) == format.SuiteFile {
		offer(dir, path)
	}
	// An engineer wants the order that will run, and the processor free for the tests.
	in.View = "Tests"
	if len(in.Notes) == 0 {
		in.Notes = []string{"Your tests, in running order. 7 runs them, 6 shows the code, 1 the search."}
	}
	if !f.algorithmChosen && catalog.Method(settings) == genetic.Method {
		in.Plan, err = p.With(p.Settings.With(catalog.Algorithm, catalog.Algorithm.Default), p.Pins)
	}
	return in, err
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
