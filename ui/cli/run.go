package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/catalog"
	"frontload/engine/greedy"
	"frontload/engine/project"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
)

type runFlags struct {
	projectFlags
	pins                      pinFlags
	search                    searchFlags
	budget                    budgetFlag
	changed, junit            string
	dryRun, failFast, verbose bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PACKAGES | PATHS] [-- RUNNER FLAGS]",
		Short: "Run the collected project's tests, likely failures first",
		Long: "Run runs every test that exists now. After the pins come new tests and those that failed\n" +
			"last time, then tests that cover changed lines, then the rest in the best order found.",
		Example: `  frontload run
  frontload run --fail-fast --changed origin/main --junit report.xml
  frontload run --dry-run --budget 90s
  frontload run ./server/... -- -race`,
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the order, with a reason for each test, and run nothing")
	cmd.Flags().BoolVar(&f.failFast, "fail-fast", false, "stop at the first failure")
	cmd.Flags().Var(&f.budget, "budget", "run only the tests that end within this much test time, such as 90s")
	cmd.Flags().StringVar(&f.changed, "changed", "", "count changes from the git revision `REF` (default: the collected commit)")
	cmd.Flags().StringVar(&f.junit, "junit", "", "write a JUnit XML report to `FILE`")
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "print a line for every test")
	f.declare(cmd, "10m")
	f.pins.declare(cmd)
	f.search.declare(cmd, auto.Method)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	opt, err := f.read(cmd, args)
	if err != nil {
		return err
	}
	settings, err := f.search.settings(cmd)
	if err != nil {
		return err
	}
	path, err := suitePath(nil)
	if err != nil {
		return fmt.Errorf("no %s here: run frontload collect first", format.SuiteFile)
	}
	if err := checkOutput("report", f.junit, []string{path, f.pins.path(path)}); err != nil {
		return err
	}
	in, err := new(suiteFlags).load(cmd, path)
	if err != nil {
		return err
	}
	stored, err := f.pins.read(path)
	if err != nil {
		return err
	}

	// The tests are listed, and start to build, while the search runs.
	ce := in.suite.CE()
	var plan *project.Plan
	listed := make(chan error)
	go func() {
		var err error
		plan, err = project.NewPlan(cmd.Context(), ".", in.suite, f.changed, opt)
		if err == nil && !f.dryRun {
			guess, _ := plan.Order(greedy.ByRatio(ce), stored) // pins that clash are reported below
			plan.Prepare(guess)
		}
		listed <- err
	}()
	base, searchErr := f.baseOrder(cmd, in.suite, ce, stored, settings)
	if err := <-listed; err != nil {
		return cmp.Or(cmd.Context().Err(), err)
	}
	defer plan.Close()
	if err := cmp.Or(cmd.Context().Err(), searchErr); err != nil {
		return err
	}
	pins, layout, err := f.currentPins(cmd, stored, plan.Suite)
	if err != nil {
		return err
	}
	order, err := plan.Order(base, pins)
	switch {
	case err != nil:
		return err
	case len(order) == 0 && len(plan.Problems()) == 0:
		return errors.New("found no tests to run")
	}
	sayPlan(cmd, plan)
	if f.dryRun {
		return f.showOrder(cmd, plan, order, layout)
	}
	return f.execute(cmd, plan, order)
}

// baseOrder searches the collected suite, as order does.
func (f *runFlags) baseOrder(cmd *cobra.Command, s *model.Suite, ce *model.Problem, stored model.Pins, settings engine.Settings) (model.Order, error) {
	objective, err := catalog.Objective(settings, ce, nil)
	if err != nil {
		return nil, err
	}
	// Pins are judged against the tests that exist now. Any that this suite cannot take only cost the search its hint.
	pins, layout, _, _ := f.pins.add(stored, format.SuiteFile, s)
	return project.Cached(".", s, []any{version(), pins, settings}, func() (model.Order, error) {
		search, err := solve(cmd, objective.Pinned(layout), settings)
		if err != nil {
			return nil, err
		}
		return search.Order(), cmd.Context().Err()
	})
}

// currentPins resolves the pins against the tests that exist now, which may be too few for a position.
func (f *runFlags) currentPins(cmd *cobra.Command, stored model.Pins, s *model.Suite) (model.Pins, *model.Layout, error) {
	for _, position := range slices.Sorted(maps.Keys(stored.At)) {
		if position > len(s.Tests) {
			say(cmd, "ignoring the pin of %s at %d: there are only %s", stored.At[position], position, theme.Plural(len(s.Tests), "test"))
			delete(stored.At, position)
		}
	}
	pins, layout, note, err := f.pins.add(stored, format.SuiteFile, s)
	if note != "" {
		say(cmd, "%s", note)
	}
	return pins, layout, err
}

func (f *runFlags) execute(cmd *cobra.Command, plan *project.Plan, order model.Order) error {
	w := &runWatcher{cmd: cmd, line: startTicker(cmd, "building the tests"), total: len(order), verbose: f.verbose}
	opt := project.RunOptions{FailFast: f.failFast, Starting: w.starting, Ended: w.ended, Problem: w.problem}
	if f.budget.set {
		opt.Budget = &f.budget.seconds
	}
	report := plan.Run(cmd.Context(), order, opt)
	w.line.stop()
	if report.Unsaved != nil {
		say(cmd, "the failures will not go first next time: %v", report.Unsaved)
	}
	err := show(cmd, f.summary(report, w)...)
	if f.junit != "" {
		err = cmp.Or(failed(format.WriteFile(f.junit, func(w io.Writer) error { return report.WriteJUnit(w, plan.Suite.Name) })), err)
	}
	if err = cmp.Or(err, cmd.Context().Err()); err == nil && report.Failed {
		return failed(errors.New("the tests failed"))
	}
	return err
}
