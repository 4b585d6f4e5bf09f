package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
	"frontload/ui/theme"
)

type studyFlags struct {
	trialFlags
	lists                 settingLists
	grid, shard, output   string
	trials, sample, check int
	by, from              []string
}

func studyCommand() *cobra.Command {
	var f studyFlags
	cmd := &cobra.Command{
		Use:   "study [SUITE...]",
		Short: "Run a grid of settings, and find out which matter",
		Long: "Study runs every combination of the values listed, on all cores. Each run has the same budget of\n" +
			"evaluations, unless you set a stop rule. It prints a regression tree, charts and means by setting, and\n" +
			"checks the best combination against the defaults. Ctrl+C still reports the runs that have ended.",
		Example: `  frontload study sample:go-json --selection ROU,TRU40,TOU2 --population 75,150
  frontload study sample:go-json --grid paper --sample 300 --trials 1 -o runs.csv --svg charts
  frontload study sample:go-json --grid paper --sample 100 --trials 1 --shard 1/2 -o part1.csv
  frontload study --from runs.csv part1.csv --by crossover,selection`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.grid, "grid", "", "start from the grid `NAME`: paper has the 34,020 combinations of Conrad et al.")
	flags.IntVar(&f.sample, "sample", 0, "run only `N` of the combinations, drawn at random")
	flags.IntVar(&f.trials, "trials", study.DefaultTrials, "run each with `N` seeds")
	flags.IntVar(&f.check, "check", 0,
		"check the best against the defaults on `N` fresh seeds; 0 skips that (default: 10 to 30, by the study's size)")
	flags.StringVarP(&f.output, "output", "o", "",
		"add a row for each run to the CSV `FILE`, and skip the runs that it has")
	flags.StringVar(&f.shard, "shard", "", "run only part I of N, written `I/N`")
	flags.StringArrayVar(&f.from, "from", nil, "run nothing, and analyse the results in `FILE` and the files after it")
	flags.StringSliceVar(&f.by, "by", nil,
		"draw the beans by `SETTING`, and the heat map by it and a second (default: those that matter most)")
	f.declare(cmd)
	f.lists = declareLists(cmd)
	return cmd
}

func (f *studyFlags) run(cmd *cobra.Command, args []string) error {
	if len(f.from) > 0 {
		return f.analyseFiles(cmd, append(f.from, args...))
	}
	plan, err := f.plan(cmd, args)
	if err != nil {
		return err
	}
	results, err := f.conduct(cmd, plan)
	if err != nil {
		return err
	}
	if len(results.Runs) == 0 { // an interrupt, or more shards than runs
		return cmd.Context().Err()
	}
	analysis := results.Analyse()
	outcome, err := f.checkLeader(cmd, plan, analysis)
	if err != nil {
		return err
	}
	return f.report(cmd, analysis, outcome)
}

func (f *studyFlags) analyseFiles(cmd *cobra.Command, paths []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"from", "by", "svg", "ascii"}, flag.Name) {
			err = fmt.Errorf("--from runs nothing: leave out --%s", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	results, err := study.Read(paths...)
	if err != nil {
		return err
	}
	return f.report(cmd, results.Analyse(), nil)
}

// readGrid returns the grid that the flags describe, and their single settings.
func (f *studyFlags) readGrid(cmd *cobra.Command) (study.Grid, engine.Settings, error) {
	grid := study.Grid{}
	if strings.EqualFold(f.grid, "paper") {
		grid = study.PaperGrid()
	} else if f.grid != "" {
		return nil, nil, fmt.Errorf("--grid must be paper, not %q", f.grid)
	}
	listed := study.Grid{}
	for _, s := range f.lists.given() {
		for _, list := range *f.lists[s] {
			if err := listed.Add(s, list); err != nil {
				return nil, nil, fmt.Errorf("--%w", err)
			}
		}
		*f.search.given[s] = listed[s][0]
	}
	settings, err := f.search.settings(cmd)
	if grid[catalog.Algorithm] == nil {
		grid[catalog.Algorithm] = []string{settings.Text(catalog.Algorithm)}
	}
	maps.Copy(grid, listed)
	return grid, settings, err
}

func parseStudyShard(text string) (part, parts int, err error) {
	if text == "" {
		return 1, 1, nil
	}
	first, second, _ := strings.Cut(text, "/")
	part, err1 := strconv.Atoi(first)
	parts, err2 := strconv.Atoi(second)
	if err1 != nil || err2 != nil || part < 1 || part > parts {
		return 0, 0, fmt.Errorf("--shard must be I/N with I from 1 to N, such as 2/8, not %q", text)
	}
	return part, parts, nil
}

func (f *studyFlags) plan(cmd *cobra.Command, args []string) (*study.Plan, error) {
	err := errors.Join(atLeast("trials", f.trials, 1), atLeast("check", f.check, 0))
	if err == nil && cmd.Flags().Changed("sample") {
		err = atLeast("sample", f.sample, 1)
	}
	if err != nil {
		return nil, err
	}
	grid, settings, err := f.readGrid(cmd)
	if err != nil {
		return nil, err
	}
	part, parts, err := parseStudyShard(f.shard)
	if err != nil {
		return nil, err
	}
	subjects, err := f.subjects(cmd, args, settings)
	if err != nil {
		return nil, err
	}
	grid = f.continuing(grid).WithBudget(study.DefaultBudget(subjects))
	plan, err := study.NewPlan(subjects, grid, f.sample, f.trials, settings.Int(engine.Seed))
	if err != nil {
		return nil, err
	}
	plan.Shard(part, parts)
	_, _, err = f.factors(plan.Results().Factors())
	return plan, err
}

// continuing takes the settings that the flags leave out from the runs in the output file, if it has any.
func (f *studyFlags) continuing(grid study.Grid) study.Grid {
	info, err := os.Stat(f.output)
	if err != nil || !info.Mode().IsRegular() {
		return grid
	}
	earlier, err := study.Read(f.output)
	if err != nil { // opening it for the study says what is wrong, if anything is
		return grid
	}
	return grid.Continuing(earlier)
}

// fileFailure gives an error of the file system exit status 1, and leaves one in a file's contents as it is.
func fileFailure(err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return failed(err)
	}
	return err
}

// conduct runs what the output file lacks, and returns those runs with the file's.
func (f *studyFlags) conduct(cmd *cobra.Command, plan *study.Plan) (results study.Results, err error) {
	results = plan.Results()
	var journal *study.Journal
	if f.output != "" {
		journal, results, err = plan.Open(f.output)
		if err != nil {
			return results, fileFailure(err)
		}
		defer func() { err = errors.Join(err, failed(journal.Close())) }()
	}
	had := results.Runs
	if len(had) > 0 {
		say(cmd, "%s has %s already", f.output, theme.Plural(len(had), "run"))
	}
	say(cmd, "%s × %s × %s: %s to do", theme.Plural(len(results.Suites), "suite"),
		theme.Plural(len(results.Configs), "combination"), theme.Plural(f.trials, "trial"),
		theme.Plural(len(plan.Pending(had)), "run"))
	record := func(r study.Run) error {
		results.Runs = append(results.Runs, r)
		if journal == nil {
			return nil
		}
		return journal.Append(r, results.Configs[r.Config])
	}
	err = watch(cmd, plan.Progress, func() error { return plan.Run(cmd.Context(), had, record) })
	return results, err
}

// checkLeader races the best combination against the defaults. It returns nil where there is no check: for a study
// in which nothing varies, for a part of a study, and after an interrupt.
func (f *studyFlags) checkLeader(cmd *cobra.Command, plan *study.Plan, a *study.Analysis) (*study.Outcome, error) {
	runs := a.CheckRuns()
	if cmd.Flags().Changed("check") {
		runs = f.check
	}
	leader := a.Leader()
	if runs == 0 || leader == nil || len(a.Factors) == 0 || f.shard != "" || cmd.Context().Err() != nil {
		return nil, nil
	}
	check, err := plan.Check(leader, runs)
	if err != nil {
		return nil, err
	}
	err = watch(cmd, check.Progress, func() error { return check.Run(cmd.Context()) })
	return check.Outcome(), err
}
