package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/engine/project"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
)

// planFlags are the flags that say what to order and what is known about it. Every command that
// orders a SUITE gets its plan from them.
type planFlags struct {
	suite            suiteFlags
	pins             pinFlags
	history, changed string
	// pinsMayBeNew lets --pins name a file that does not exist yet, for the explorer to write.
	pinsMayBeNew bool
	// weightsOnly ignores the pins, for a command that is given its order.
	weightsOnly bool
}

func (f *planFlags) declare(cmd *cobra.Command) {
	f.suite.declare(cmd)
	cmd.Flags().StringVar(&f.history, "history", "",
		"a folder of past JUnit XML reports at `PATH`; with no SUITE, their tests are the suite")
	cmd.Flags().StringVar(&f.changed, "changed", "", "count changes from the git revision `REF` (default: from the collect)")
	if f.weightsOnly {
		f.pins.declareWeights(cmd)
	} else {
		f.pins.declare(cmd)
	}
}

// path returns the SUITE argument. Without one it is the suite file in the current folder or,
// failing that, the folder of --history.
func (f *planFlags) path(args []string) (string, error) {
	path, err := suitePath(args)
	if err != nil && f.history != "" {
		return f.history, nil
	}
	return path, err
}

// files lists the files that making a plan may read.
func (f *planFlags) files(path string) []string {
	return f.suite.files(path, f.pins.path(path), f.history)
}

// A planned is a plan with what the explorer needs to know of how it was made.
type planned struct {
	*plan.Plan
	// stored is what the pins file holds, without the flags' pins and weights.
	stored   model.Pins
	pinsPath string
	// notes are one-line remarks for the user.
	notes []string
}

// read makes the plan for the suite at path. It prints nothing, and progress may be nil.
func (f *planFlags) read(
	ctx context.Context, path string, settings engine.Settings, progress func(float64),
) (*planned, error) {
	stored, err := f.readPins(path)
	if err != nil {
		return nil, err
	}
	request, notes, err := f.readSuiteAndEvidence(ctx, path, progress)
	if err != nil {
		return nil, err
	}
	request.Pins = stored
	request.Settings = settings
	p, pinNotes, err := f.pins.plan(request, f.pinsBeside(path))
	if err != nil {
		return nil, err
	}
	notes = append(pinNotes, notes...)
	unreached := p.Unreached()
	if len(unreached) > 0 && p.Metric() == plan.Risk {
		notes = append(notes, "changed, but no test is known to use: "+listFew(unreached))
	}
	return &planned{Plan: p, stored: stored, pinsPath: f.pins.path(f.pinsBeside(path)), notes: notes}, nil
}

// pinsBeside returns the path beside which the pins are. Reports have theirs in the current folder.
func (f *planFlags) pinsBeside(path string) string {
	if path == f.history {
		return "the history"
	}
	return path
}

func (f *planFlags) readPins(path string) (model.Pins, error) {
	pins, err := f.pins.read(f.pinsBeside(path))
	switch {
	case f.pinsMayBeNew && errors.Is(err, fs.ErrNotExist):
		return model.Pins{}, nil
	case f.weightsOnly:
		return model.Pins{Weights: pins.Weights}, err
	}
	return pins, err
}

// readSuiteAndEvidence returns a request without its pins and settings, and notes on how its files were read.
func (f *planFlags) readSuiteAndEvidence(
	ctx context.Context, path string, progress func(float64),
) (request plan.Request, notes []string, err error) {
	var in input
	switch {
	case path != f.history:
		in, err = f.suite.read(ctx, path, format.Options{CoverageOptional: f.history != "", Progress: progress})
	case len(f.suite.times) > 0:
		err = errors.New("the reports of --history have their own times: leave out --times, or name a SUITE")
	}
	if err != nil {
		return request, nil, err
	}
	evidence, err := f.projectEvidence(ctx, path, in)
	if err != nil {
		return request, nil, err
	}
	if f.history != "" {
		reports, err := format.ReadHistory(ctx, f.history, in.suite)
		if err != nil {
			return request, nil, err
		}
		evidence = evidence.WithReports(reports)
		in.suite = reports.Suite
		in.notes = append(in.notes, reports.Notes...)
	}
	if path == f.history {
		in, err = f.suite.withFaults(ctx, in)
	}
	return plan.Request{Suite: in.suite, Faults: in.faults, Evidence: evidence}, in.notes, err
}

// projectEvidence returns the changes and the history of the project that a suite was collected from.
// A suite file that was copied away from its project has none.
func (f *planFlags) projectEvidence(ctx context.Context, path string, in input) (plan.Evidence, error) {
	root := suiteFolder(path)
	if in.suite == nil || in.savedRun || !holdsProject(root, in.suite.Project) {
		if f.changed != "" {
			return plan.Evidence{}, fmt.Errorf(
				"--changed needs a suite from frontload collect, in its project; %s is not one", path)
		}
		return plan.Evidence{}, nil
	}
	evidence, err := (&project.Project{Root: root, Suite: in.suite}).Evidence(ctx, f.changed)
	if err != nil {
		return plan.Evidence{}, err
	}
	return evidence.Evidence, nil
}

// holdsProject reports whether any of a project's files is in a folder.
func holdsProject(folder string, p *model.Project) bool {
	if p == nil {
		return false
	}
	for file := range p.Files {
		if _, err := os.Stat(filepath.Join(folder, file)); err == nil {
			return true
		}
	}
	return false
}

// load is read for a command with no screen: it shows progress, and the notes, on standard error.
func (f *planFlags) load(cmd *cobra.Command, path string, settings engine.Settings) (*plan.Plan, error) {
	line := newProgress(cmd)
	p, err := f.read(cmd.Context(), path, settings, func(share float64) {
		line.update(func() string { return "reading " + theme.Safe(path) + " " + theme.Percent(share) })
	})
	line.clear()
	if err != nil {
		return nil, err
	}
	for _, note := range p.notes {
		say(cmd, "%s", note)
	}
	return p.Plan, nil
}
