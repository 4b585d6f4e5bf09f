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

	"frontload/engine/live"
	"frontload/model"
	"frontload/model/format"
	"frontload/samples"
	"frontload/ui/theme"
	"frontload/ui/words"
)

const samplePrefix = "sample:"

// suiteFlags are the flags that go with a SUITE argument.
type suiteFlags struct {
	times  []string
	faults string
}

func (f *suiteFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.times, "times", nil, "a file or folder of run times at `PATH` (repeatable)")
	cmd.Flags().StringVar(&f.faults, "faults", "", "a `FILE` with a table of test and fault")
	cmd.ValidArgsFunction = func(_ *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
		for _, s := range samples.All {
			if strings.HasPrefix(typed, "sample") {
				names = append(names, cobra.CompletionWithDesc(samplePrefix+s.Name, s.About))
			}
		}
		return names, cobra.ShellCompDirectiveDefault
	}
}

// suitePath returns the SUITE argument or, without one, the suite file in the current folder.
func suitePath(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	if _, err := os.Stat(format.SuiteFile); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("no %s here: run frontload collect, or name a suite such as %s%s", format.SuiteFile, samplePrefix, samples.Default)
	}
	return format.SuiteFile, nil
}

// files lists the files that reading a suite may touch, and any others.
func (f *suiteFlags) files(path string, others ...string) []string {
	return slices.Concat([]string{path, f.faults, strings.TrimSuffix(path, "Coverage.dat") + "Time.dat"}, f.times, others)
}

// An input is a suite as the flags describe it.
type input struct {
	suite *model.Suite
	// faults is nil without --faults.
	faults *model.Coverage
	notes  []string
}

func (f *suiteFlags) read(ctx context.Context, path string, progress func(float64)) (in input, err error) {
	switch name, sample := strings.CutPrefix(path, samplePrefix); {
	case !sample && !live.IsSaved(path):
		in.suite, in.notes, err = format.Load(ctx, path, format.Options{Times: f.times, Progress: progress})
	case len(f.times) > 0:
		err = fmt.Errorf("%s has its own times: leave out --times", path)
	case sample:
		in.suite, err = samples.Load(name)
	default:
		var saved *live.Saved
		if saved, err = live.ReadSaved(path); err == nil {
			in.suite, in.faults = saved.Suite, saved.Faults
		}
	}
	if err == nil && f.faults != "" {
		in.faults, err = format.ReadFaults(f.faults, in.suite)
	}
	return in, err
}

// load reads a suite, with progress and its notes on standard error.
func (f *suiteFlags) load(cmd *cobra.Command, path string) (input, error) {
	line := newProgress(cmd)
	in, err := f.read(cmd.Context(), path, func(share float64) {
		line.update(func() string { return "reading " + theme.Safe(path) + " " + theme.Percent(share) })
	})
	line.clear()
	for _, note := range in.notes {
		say(cmd, "%s", note)
	}
	return in, err
}

// describe says in one line what a suite holds.
func describe(s *model.Suite) string {
	time := theme.Seconds(s.Seconds()) + " in all"
	if !words.Timed(s) {
		time = "no times, so every test costs the same"
	}
	return fmt.Sprintf("%s: %s, %s, %s", theme.Safe(s.Name), theme.Plural(len(s.Tests), "test"), theme.Plural(len(s.Requirements), s.Noun()), time)
}

// pinFlags are the flags that pin tests.
type pinFlags struct {
	file        string
	first, last []string
}

func (f *pinFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "pins", "", "the pins `FILE` (default: "+format.PinsFile+" beside the suite)")
	cmd.Flags().StringArrayVar(&f.first, "first", nil, "run the test `ID` first (repeatable)")
	cmd.Flags().StringArrayVar(&f.last, "last", nil, "run the test `ID` last (repeatable)")
}

// path returns where the pins of a suite are kept. A sample's are in the current folder.
func (f *pinFlags) path(suitePath string) string {
	if f.file != "" {
		return f.file
	}
	return filepath.Join(filepath.Dir(filepath.Clean(suitePath)), format.PinsFile)
}

// read returns the file's pins. Only a file that was asked for has to exist.
func (f *pinFlags) read(suitePath string) (model.Pins, error) {
	pins, err := format.ReadPins(f.path(suitePath))
	if f.file == "" && errors.Is(err, fs.ErrNotExist) {
		return model.Pins{}, nil
	}
	return pins, err
}

// add puts the flags' pins outside those of the file. The note, if not empty,
// names pinned tests that the suite lacks.
func (f *pinFlags) add(stored model.Pins, suitePath string, s *model.Suite) (pins model.Pins, layout *model.Layout, note string, err error) {
	pins = stored.Clone()
	pins.First, pins.Last = slices.Concat(f.first, pins.First), slices.Concat(pins.Last, f.last)
	layout, missing, err := pins.Resolve(s)
	for _, id := range slices.Concat(f.first, f.last) {
		if slices.Contains(missing, id) {
			return pins, nil, "", fmt.Errorf("cannot pin %q: %s has no such test", id, suitePath)
		}
	}
	if err != nil && stored.Len() > 0 {
		err = fmt.Errorf("%s: %w", f.path(suitePath), err)
	}
	if len(missing) > 0 {
		note = fmt.Sprintf("%s: ignoring pins on %s that the suite lacks: %s", f.path(suitePath), theme.Plural(len(missing), "test"), strings.Join(missing[:min(len(missing), 10)], ", "))
	}
	return pins, layout, note, err
}

// load returns all the pins in force, and reports those ignored on standard error.
func (f *pinFlags) load(cmd *cobra.Command, suitePath string, s *model.Suite) (model.Pins, *model.Layout, error) {
	stored, err := f.read(suitePath)
	if err != nil {
		return stored, nil, err
	}
	pins, layout, note, err := f.add(stored, suitePath, s)
	if note != "" {
		say(cmd, "%s", note)
	}
	return pins, layout, err
}
