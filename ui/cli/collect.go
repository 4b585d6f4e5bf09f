package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/project/collect"
	"frontload/engine/project/collect/measure"
	"frontload/model/format"
	"frontload/ui/theme"
)

// projectOptions say which tests to work on, and how long one may take.
type projectOptions struct {
	Targets, Flags []string
	Timeout        time.Duration
}

// projectFlags are what collect and run both take.
type projectFlags struct{ tags, timeout string }

func (f *projectFlags) declare(cmd *cobra.Command, timeout string) {
	cmd.Flags().StringVar(&f.tags, "tags", "", "Go build `TAGS`, short for -- -tags TAGS")
	cmd.Flags().StringVar(&f.timeout, "timeout", timeout, "stop a test, as hung, after this `TIME` (0: never)")
}

// read splits the arguments at "--", into targets and the runner's own flags.
func (f *projectFlags) read(cmd *cobra.Command, args []string) (opt projectOptions, err error) {
	opt.Targets = args
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		opt.Targets, opt.Flags = args[:dash], args[dash:]
	}
	if f.tags != "" {
		opt.Flags = append([]string{"-tags=" + f.tags}, opt.Flags...)
	}
	opt.Timeout, err = engine.ParseDuration(f.timeout)
	if err != nil {
		return opt, fmt.Errorf("--timeout: %w", err)
	}
	return opt, nil
}

type collectFlags struct {
	projectFlags
	runner string
	fresh  bool
}

func collectCommand() *cobra.Command {
	var f collectFlags
	cmd := &cobra.Command{
		Use:   "collect [PACKAGES | PATHS] [-- RUNNER FLAGS]",
		Short: "Measure the Go or pytest project in this folder",
		Long: "Collect measures what each test covers and how long it takes, into " + format.SuiteFile + ".\n" +
			"After the first time it measures only the tests that are new, or that an edit has touched.\n" +
			"Flags after -- go to go test or pytest. They are stored, for run and for the next collect.",
		Example: `  frontload collect
  frontload collect ./server/... -- -tags integration -short
  frontload collect tests/unit -- -m "not slow"`,
		RunE: f.run,
	}
	f.declare(cmd, "2m")
	cmd.Flags().StringVar(&f.runner, "runner", "", "`go` or pytest, for a folder that holds both")
	cmd.Flags().BoolVar(&f.fresh, "fresh", false, "start again: keep no measurement, package, path or flag")
	return cmd
}

func (f *collectFlags) run(cmd *cobra.Command, args []string) error {
	opt, err := f.read(cmd, args)
	if err != nil {
		return err
	}
	began, meter := time.Now(), startCollectMeter(cmd)
	result, err := collect.Run(cmd.Context(), ".", collect.Options{
		Runner: f.runner, Targets: opt.Targets, Flags: opt.Flags, Timeout: opt.Timeout, Fresh: f.fresh,
		Progress: meter.set,
	})
	meter.stop()
	var broken []string
	for _, p := range result.Problems {
		broken = append(broken, p.Name)
		fmt.Fprintln(cmd.ErrOrStderr(), themeOf(cmd).Finish(failureLines(p.Name, "", p.Output)))
	}
	if _, unwritten := errors.AsType[*collect.WriteError](err); unwritten || len(broken) > 0 && err != nil {
		return failed(err)
	}
	if err != nil {
		return err
	}
	sayCollected(cmd, result, time.Since(began))
	if len(broken) > 0 {
		return failed(fmt.Errorf("%s failed outside any test; the rest is written", measure.Few(broken)))
	}
	return nil
}

func sayCollected(cmd *cobra.Command, result *collect.Result, took time.Duration) {
	for _, note := range result.Notes {
		say(cmd, "%s", note)
	}
	for _, test := range result.Suite.Tests {
		if test.Note != "" {
			say(cmd, "%s: %s (kept)", test.ID, test.Note)
		}
	}
	say(cmd, "%s", describe(result.Suite))
	measured, kept := len(result.Measured), len(result.Suite.Tests)-len(result.Measured)
	if kept > 0 && measured > 0 {
		say(cmd, "measured %s, and kept the other %s", theme.Plural(measured, "new or touched test"), theme.Count(kept))
	}
	name := result.Path
	if here, err := os.Getwd(); err == nil {
		name, _ = filepath.Rel(here, name) // the file is in this folder or above it
	}
	if result.Changed {
		say(cmd, "wrote %s in %s: frontload explores it, and frontload run runs the tests", name, theme.Seconds(took.Seconds()))
	} else {
		say(cmd, "%s is up to date", name)
	}
}

// failureLines draws a failure, with its output below.
func failureLines(name, detail, output string) []string {
	lines := []string{theme.Alert.Paint("FAIL") + " " + theme.Safe(name) + theme.Faint.Paint(detail)}
	for line := range strings.Lines(strings.Trim(output, "\n")) {
		lines = append(lines, "    "+theme.Safe(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	return lines
}
