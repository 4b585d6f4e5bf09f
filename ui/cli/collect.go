package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/project"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
)

// projectFlags are what collect and run both take.
type projectFlags struct{ tags, timeout string }

func (f *projectFlags) declare(cmd *cobra.Command, timeout string) {
	cmd.Flags().StringVar(&f.tags, "tags", "", "Go build `TAGS`, short for -- -tags TAGS")
	cmd.Flags().StringVar(&f.timeout, "timeout", timeout, "stop a test, as hung, after this `TIME` (0: never)")
}

// read splits the arguments at "--", into targets and the runner's own flags.
func (f *projectFlags) read(cmd *cobra.Command, args []string) (opt project.Options, err error) {
	opt.Targets = args
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		opt.Targets, opt.Flags = args[:dash], args[dash:]
	}
	if f.tags != "" {
		opt.Flags = append([]string{"-tags=" + f.tags}, opt.Flags...)
	}
	if opt.Timeout, err = engine.ParseDuration(f.timeout); err != nil {
		return opt, fmt.Errorf("--timeout: %w", err)
	}
	return opt, nil
}

type collectFlags struct {
	projectFlags
	runner string
}

func collectCommand() *cobra.Command {
	var f collectFlags
	cmd := &cobra.Command{
		Use:   "collect [PACKAGES | PATHS] [-- RUNNER FLAGS]",
		Short: "Measure the Go or pytest project in this folder",
		Long: "Collect measures what each test covers and how long it takes, into " + format.SuiteFile + ".\n" +
			"Flags after -- go to go test or pytest, and run uses them again.",
		Example: `  frontload collect
  frontload collect ./server/... -- -tags integration -short
  frontload collect tests/unit -- -m "not slow"`,
		RunE: f.run,
	}
	f.declare(cmd, "2m")
	cmd.Flags().StringVar(&f.runner, "runner", "", "`go` or pytest, for a folder that holds both")
	return cmd
}

func (f *collectFlags) run(cmd *cobra.Command, args []string) error {
	opt, err := f.read(cmd, args)
	if err == nil && f.runner == "" {
		f.runner, err = project.Detect(".")
	}
	if err != nil {
		return err
	}
	began, line := time.Now(), startTicker(cmd, "building the tests")
	suite, problems, err := project.Collect(cmd.Context(), ".", f.runner, opt, func(done, total int) {
		share := float64(done) / float64(total)
		line.set("measuring " + theme.Bar(theme.Best, share, 24) + " " + theme.Percent(share))
	})
	line.stop()
	for _, p := range problems {
		fmt.Fprintln(cmd.ErrOrStderr(), themeOf(cmd).Finish(failureLines(p.Unit, "", p.Output)))
	}
	if err != nil && len(problems) > 0 {
		return failed(err)
	} else if err != nil {
		return err
	}
	if err := format.WriteSuite(format.SuiteFile, suite); err != nil {
		return failed(err)
	}
	sayNotes(cmd, suite)
	say(cmd, "%s", describe(suite))
	say(cmd, "wrote %s in %s: frontload explores it, and frontload run runs the tests in order", format.SuiteFile, theme.Seconds(time.Since(began).Seconds()))
	if len(problems) > 0 {
		return failed(fmt.Errorf("%s failed outside any test; run counts the tests that were not measured as new", problemNames(problems)))
	}
	return nil
}

func sayNotes(cmd *cobra.Command, s *model.Suite) {
	for _, test := range s.Tests {
		if test.Note != "" {
			say(cmd, "%s: %s (kept)", test.ID, test.Note)
		}
	}
}

func problemNames(problems []project.Problem) string {
	var names []string
	for _, p := range problems {
		names = append(names, p.Unit)
	}
	return project.Few(names)
}

// failureLines draws a failure, with its output below.
func failureLines(name, detail, output string) []string {
	lines := []string{theme.Alert.Paint("FAIL") + " " + theme.Safe(name) + theme.Faint.Paint(detail)}
	for line := range strings.Lines(strings.Trim(output, "\n")) {
		lines = append(lines, "    "+theme.Safe(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	return lines
}
