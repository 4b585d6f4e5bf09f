package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"frontload/engine/auto"
	"frontload/engine/catalog"
	"frontload/engine/plan"
	"frontload/engine/project"
	"frontload/engine/project/testrun"
	"frontload/model/format"
)

type runFlags struct {
	projectFlags
	pins   pinFlags
	search searchFlags
	limit  limitFlags
	shard  shardFlag

	changed, history, junit string
	retries                 int

	dryRun, failFast, ordered, watch, json, verbose bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PACKAGES | PATHS] [-- RUNNER FLAGS]",
		Short: "Run a Go or pytest project's tests, likely failures first",
		Long: "Run starts with an early pass of the tests that are likeliest to fail, and shows a failure at once.\n" +
			"Then it runs go test or pytest itself, with the flags after --, and exits as that does.\n" +
			"The search flags of frontload order, such as --algorithm, work here too.",
		Example: `  frontload run --fail-fast
  frontload run --watch
  frontload run --changed origin/main --junit report.xml -- -race
  frontload run --dry-run --budget 90s`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.failFast, "fail-fast", false, "stop at the first real failure")
	flags.BoolVar(&f.watch, "watch", false, "run again on each save")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the order, with a reason for each test, and run nothing")
	flags.BoolVar(&f.ordered, "ordered", false, "run every test once, in exactly the order, with no full pass")
	f.limit.declare(cmd, "with no full pass, run")
	flags.Var(&f.shard, "shard", "run part I of N, split by Go package or pytest file and balanced by time")
	flags.IntVar(&f.retries, "retries", 0, "give a failed test `N` more tries; one that then passes is flaky, not failed")
	flags.StringVar(&f.changed, "changed", "", "count changes from the git revision `REF` (default: from the collect)")
	flags.StringVar(&f.history, "history", "", "also learn from a folder of past JUnit XML reports at `PATH`")
	flags.StringVar(&f.junit, "junit", "", "write a JUnit XML report to `FILE`")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON, and all else to standard error")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print a line for every test")
	f.declare(cmd, "0")
	flags.Lookup("timeout").DefValue = ""
	flags.Lookup("timeout").Usage = "stop a test, as hung, after this `TIME` (default: the runner's own limit)"
	f.pins.declare(cmd)
	f.search.declare(cmd, auto.Method)
	for setting := range f.search.given {
		flags.Lookup(setting.Name).Hidden = setting != catalog.Metric
	}
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	options, err := f.options(cmd, args)
	if err != nil {
		return err
	}
	// Without this, a closed pipe would end frontload before it had ended the tests.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)
	if f.watch {
		return f.runOnSaves(cmd, options)
	}
	options.Stdin = os.Stdin
	return f.runOnce(cmd.Context(), cmd, options)
}

// options returns all that the command line says, and nothing from the project's files.
func (f *runFlags) options(cmd *cobra.Command, args []string) (options testrun.Options, err error) {
	switch {
	case f.retries < 0:
		return options, errors.New("--retries must be 0 or more")
	case f.watch && f.dryRun:
		return options, errors.New("--watch runs the tests, and --dry-run does not: give one of them")
	}
	given, err := f.read(cmd, args)
	if err != nil {
		return options, err
	}
	options = testrun.Options{
		Targets: given.Targets, Flags: given.Flags, Timeout: given.Timeout, Changed: f.changed,
		Ordered: f.ordered, Limit: f.limit.limit(), Shard: f.shard.number, Shards: f.shard.count,
		FailFast: f.failFast, Retries: f.retries, DryRun: f.dryRun,
		EveryResult: f.junit != "" || f.json || f.verbose,
	}
	options.Settings, err = f.search.settings(cmd)
	return options, err
}

// open reads the project around the current folder, and adds its pins and past reports to the options.
func (f *runFlags) open(ctx context.Context, cmd *cobra.Command, options *testrun.Options) (*project.Project, error) {
	p, err := project.Open(ctx, ".")
	if err != nil {
		return nil, err
	}
	if err := checkOutput("report", f.junit, []string{p.SuitePath(), f.pins.path(p.SuitePath())}); err != nil {
		return nil, err
	}
	stored, err := f.pins.read(p.SuitePath())
	if err != nil {
		return nil, err
	}
	options.Pins = f.pins.with(stored)
	if f.shard.count == 0 { // every shard gets the same flags, and most lack the tests that those name
		options.Approve = func(made *plan.Plan) error { return f.pins.checkNames(made, "the project") }
	}
	if f.history == "" {
		return p, nil
	}
	options.Reports, err = format.ReadHistory(ctx, f.history, p.Suite)
	if err != nil {
		return nil, err
	}
	for _, note := range options.Reports.Notes {
		say(cmd, "%s", note)
	}
	return p, nil
}

func (f *runFlags) runOnce(ctx context.Context, cmd *cobra.Command, options testrun.Options) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	p, err := f.open(ctx, cmd, &options)
	if err != nil {
		return err
	}
	printer := newRunPrinter(cmd, f, p, cancel)
	options.Stdout, options.Stderr = printer.runnerStreams()
	report, err := testrun.Do(ctx, p, options, printer.handle)
	printer.ticker.stop()
	switch {
	case errors.Is(err, testrun.ErrNothingFits):
		err = failed(err)
	case errors.As(err, new(plan.PinsError)):
		return fmt.Errorf("%s: %w", f.pins.path(p.SuitePath()), err)
	case err != nil:
		return err
	case printer.planned == nil:
		return context.Cause(ctx)
	case f.dryRun:
		printer.showOrder()
		return cmp.Or(context.Cause(ctx), exitError(report))
	default:
		printer.summarise(report)
	}
	if f.junit != "" {
		_ = os.MkdirAll(filepath.Dir(f.junit), 0o777) //nolint:gosec // as pytest makes it; writing tells of a failure
		write := func(w io.Writer) error { return report.WriteJUnit(w, printer.planned.Plan.Suite.Name) }
		err = cmp.Or(failed(format.WriteFile(f.junit, write)), err)
	}
	return cmp.Or(err, context.Cause(ctx), exitError(report))
}

// An exitStatus is an error that has been reported already, and gives the exit status.
type exitStatus int

func (exitStatus) Error() string { return "the tests failed" }

func exitError(report *testrun.Report) error {
	if report.Exit == 0 {
		return nil
	}
	return failed(exitStatus(report.Exit))
}

// A shardFlag is --shard. Its number counts from 1.
type shardFlag struct{ number, count int }

func (s *shardFlag) Type() string { return "I/N" }

func (s *shardFlag) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.number, s.count)
}

func (s *shardFlag) Set(text string) error {
	const mostShards = 10000
	first, second, _ := strings.Cut(text, "/")
	number, numberErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if numberErr != nil || countErr != nil || number < 1 || number > count || count > mostShards {
		return errors.New("expected I/N with I from 1 to N, as in 2/4")
	}
	*s = shardFlag{number, count}
	return nil
}
