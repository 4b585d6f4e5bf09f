package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"frontload/engine"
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
	_, err := f.read(cmd, args)
	return cmp.Or(err, errors.New("collect is being rebuilt"))
}

// failureLines draws a failure, with its output below.
func failureLines(name, detail, output string) []string {
	lines := []string{theme.Alert.Paint("FAIL") + " " + theme.Safe(name) + theme.Faint.Paint(detail)}
	for line := range strings.Lines(strings.Trim(output, "\n")) {
		lines = append(lines, "    "+theme.Safe(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	return lines
}
