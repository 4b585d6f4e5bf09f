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
	"frontload/engine/project"
	"frontload/model"
	"frontload/model/format"
	"frontload/samples"
	"frontload/ui/theme"
	"frontload/ui/words"
)

const samplePrefix = "sample:"

// suiteFlags are the flags that go with a SUITE argument.
type suiteFlags struct {
	times, columns []string
	faults         string
}

func (f *suiteFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.times, "times", nil, "a file or folder of run times at `PATH` (repeatable)")
	cmd.Flags().StringVar(&f.faults, "faults", "", "a `FILE` with a table of test and fault")
	cmd.Flags().StringArrayVar(&f.columns, "columns", nil, "what a table's columns hold, as `COLUMN=ROLE`,... "+
		"(test, requirement, list, hits, time, ms, unit, ignore; times: or faults: before COLUMN for those tables)")
	cmd.ValidArgsFunction = func(_ *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
		for _, s := range samples.All {
			if strings.HasPrefix(typed, "sample") {
				names = append(names, cobra.CompletionWithDesc(samplePrefix+s.Name, s.About))
			}
		}
		return names, cobra.ShellCompDirectiveDefault
	}
}

// suitePath returns the SUITE argument or, without one, the suite file of the current folder or of the
// project that it is in.
func suitePath(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	if _, err := os.Stat(format.SuiteFile); !errors.Is(err, fs.ErrNotExist) {
		return format.SuiteFile, nil
	}
	if p, err := project.Find("."); err == nil {
		if _, err := os.Stat(p.SuitePath()); err == nil {
			return filepath.Rel(p.Dir, p.SuitePath())
		}
	}
	return "", fmt.Errorf("no %s here: run frontload collect, or name a suite such as %s",
		format.SuiteFile, samplePrefix+samples.Default)
}

// suiteFolder returns the folder that a suite belongs to: the one that holds its file or its folder of
// reports. A folder that holds a suite file stands for that file.
func suiteFolder(path string) string {
	if _, err := os.Stat(filepath.Join(path, format.SuiteFile)); err == nil {
		return path
	}
	return filepath.Dir(filepath.Clean(path))
}

// files lists the files that reading a suite may touch, and any others.
func (f *suiteFlags) files(path string, others ...string) []string {
	timeFile := strings.TrimSuffix(path, "Coverage.dat") + "Time.dat"
	return slices.Concat([]string{path, filepath.Join(path, format.SuiteFile), timeFile, f.faults}, f.times, others)
}

// An input is a suite as the flags describe it.
type input struct {
	suite *model.Suite
	// faults is nil without --faults.
	faults   *model.Coverage
	notes    []string
	savedRun bool
}

// read reads the suite at path, and its faults. The options need not name the times or the columns.
func (f *suiteFlags) read(ctx context.Context, path string, options format.Options) (in input, err error) {
	name, sample := strings.CutPrefix(path, samplePrefix)
	switch {
	case !sample && !live.IsSaved(path):
		options.Times = f.times
		options.Columns = f.columns
		in.suite, in.notes, err = format.Load(ctx, path, options)
	case len(f.times) > 0:
		err = fmt.Errorf("%s has its own times: leave out --times", path)
	case sample:
		in.suite, err = samples.Load(name)
	default:
		in, err = readSavedSuite(path)
	}
	if err != nil {
		return input{}, err
	}
	return f.withFaults(ctx, in)
}

func readSavedSuite(path string) (input, error) {
	saved, err := live.ReadSaved(path)
	if err != nil {
		return input{}, err
	}
	p := saved.Plan()
	return input{suite: p.Suite, faults: p.Faults, savedRun: true}, nil
}

func (f *suiteFlags) withFaults(ctx context.Context, in input) (input, error) {
	if f.faults == "" {
		return in, nil
	}
	faults, notes, err := format.LoadFaults(ctx, f.faults, in.suite, f.columns)
	in.faults = faults
	in.notes = append(in.notes, notes...)
	return in, err
}

// describe says in one line what a suite holds.
func describe(s *model.Suite) string {
	time := theme.Seconds(s.Seconds()) + " in all"
	if !words.Timed(s) {
		time = "no times, so every test costs the same"
	}
	coverage := theme.Plural(len(s.Requirements), s.Noun())
	if len(s.Requirements) == 0 {
		coverage = "no coverage"
	}
	return fmt.Sprintf("%s: %s, %s, %s", theme.Safe(s.Name), theme.Plural(len(s.Tests), "test"), coverage, time)
}
