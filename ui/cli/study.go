package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
	"frontload/ui/report"
	"frontload/ui/theme"
)

type studyFlags struct {
	trialFlags
	lists                   map[*engine.Setting]*listFlag
	grid, shard, output, by string
	sample                  int
	from                    []string
}

func studyCommand() *cobra.Command {
	f := studyFlags{lists: map[*engine.Setting]*listFlag{}}
	cmd := &cobra.Command{
		Use:   "study [SUITE...]",
		Short: "Run a grid of settings, and find out which matter",
		Long: "Study runs every combination of the values listed, on all cores. It prints a regression tree and\n" +
			"beanplots for each suite, and means by setting. Ctrl+C still reports the runs that have ended.",
		Example: `  frontload study sample:go-json --selection ROU,TRU40,TOU2 --population 75,150
  frontload study sample:go-json --grid paper --sample 300 --trials 1 -o runs.csv --svg charts
  frontload study sample:go-json --grid paper --sample 100 --trials 1 --shard 1/2 -o part1.csv
  frontload study --from runs.csv part1.csv --by crossover`,
		RunE: f.run,
	}
	cmd.Flags().StringVar(&f.grid, "grid", "", "start from the grid `NAME`: paper has the 34,020 combinations of Conrad et al.")
	cmd.Flags().IntVar(&f.sample, "sample", 0, "run only `N` of the combinations, drawn at random")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "add a row for each run to the CSV `FILE`, and skip the runs that it has")
	cmd.Flags().StringVar(&f.shard, "shard", "", "run only part I of N, written `I/N`")
	cmd.Flags().StringArrayVar(&f.from, "from", nil, "run nothing, and analyse the results in `FILE` and the files after it")
	cmd.Flags().StringVar(&f.by, "by", "", "draw a bean for each value of `SETTING` (default: the one that matters most)")
	f.declare(cmd)
	for _, s := range catalog.Settings() {
		if s != engine.Seed {
			f.lists[s] = new(listFlag)
			f.lists[s].replace(cmd, s)
		}
	}
	return cmd
}

func (f *studyFlags) run(cmd *cobra.Command, args []string) error {
	var results study.Results
	var err error
	if len(f.from) == 0 {
		results, err = f.conduct(cmd, args)
	} else {
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if !slices.Contains([]string{"from", "by", "svg", "ascii"}, flag.Name) {
				err = fmt.Errorf("--from runs nothing: leave out --%s", flag.Name)
			}
		})
		if err == nil {
			results, err = study.Read(append(f.from, args...)...)
		}
	}
	switch {
	case err != nil:
		return err
	case len(results.Runs) == 0: // an interrupt, or more shards than runs
		return cmd.Context().Err()
	}
	return f.report(cmd, results.Analyse())
}

// readGrid returns the grid that the flags describe, and their single settings.
func (f *studyFlags) readGrid(cmd *cobra.Command) (study.Grid, engine.Settings, error) {
	grid, listed := study.Grid{}, study.Grid{}
	if strings.EqualFold(f.grid, "paper") {
		grid = study.PaperGrid()
	} else if f.grid != "" {
		return nil, nil, fmt.Errorf("--grid must be paper, not %q", f.grid)
	}
	for _, s := range catalog.Settings() {
		for i := 0; s != engine.Seed && i < len(*f.lists[s]); i++ {
			if err := listed.Add(s, (*f.lists[s])[i]); err != nil {
				return nil, nil, fmt.Errorf("--%w", err)
			}
			*f.search.given[s] = listed[s][0]
		}
	}
	settings, err := f.settings(cmd)
	if grid[catalog.Algorithm] == nil {
		grid[catalog.Algorithm] = []string{settings.Text(catalog.Algorithm)}
	}
	maps.Copy(grid, listed)
	return grid, settings, err
}

func parseShard(text string) (part, parts int, err error) {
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
	grid, settings, err := f.readGrid(cmd)
	if err != nil {
		return nil, err
	}
	part, parts, err := parseShard(f.shard)
	if err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("sample") && f.sample < 1 {
		return nil, fmt.Errorf("--sample must be at least 1, not %d", f.sample)
	}
	subjects, err := f.subjects(cmd, args, settings)
	if err != nil {
		return nil, err
	}
	plan, err := study.NewPlan(subjects, grid, f.sample, f.trials, settings.Int(engine.Seed))
	if err != nil {
		return nil, err
	}
	plan.Shard(part, parts)
	if f.by != "" {
		_, err = f.factor(plan.Results().Factors())
	}
	return plan, err
}

// conduct runs what the output file lacks, and returns those runs with the file's.
func (f *studyFlags) conduct(cmd *cobra.Command, args []string) (results study.Results, err error) {
	plan, err := f.plan(cmd, args)
	if err != nil {
		return results, err
	}
	results = plan.Results()
	keep := func(study.Run) error { return nil }
	if f.output != "" {
		file, fault := os.OpenFile(f.output, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
		if fault != nil {
			return results, failed(fault)
		}
		defer func() { err = errors.Join(err, failed(file.Close())) }()
		var table *study.Table
		if table, results.Runs, err = plan.Resume(file); err != nil {
			return results, err
		}
		keep = table.Append
	}
	pending, had := plan.Pending(results.Runs), len(results.Runs)
	if had > 0 {
		say(cmd, "%s has %s already", f.output, theme.Plural(had, "run"))
	}
	say(cmd, "%s × %s × %s: %s to do", theme.Plural(len(results.Suites), "suite"), theme.Plural(len(results.Configs), "combination"),
		theme.Plural(f.trials, "trial"), theme.Plural(len(pending), "run"))
	var done atomic.Int64
	err = watch(cmd, func() (int, int) { return had + int(done.Load()), had + len(pending) }, func() error {
		return plan.Run(cmd.Context(), pending, func(r study.Run) error {
			results.Runs = append(results.Runs, r)
			done.Add(1)
			return keep(r)
		})
	})
	return results, err
}

// factor returns the factor that --by names or, without it, the first. There may be none.
func (f *studyFlags) factor(factors []*study.Factor) (*study.Factor, error) {
	for _, factor := range factors {
		if f.by == "" || factor.Setting.Name == strings.ReplaceAll(f.by, "_", "-") {
			return factor, nil
		}
	}
	if f.by != "" {
		return nil, fmt.Errorf("--by must name a setting that the study varies, not %q", f.by)
	}
	return nil, nil
}

func (f *studyFlags) report(cmd *cobra.Command, a *study.Analysis) error {
	by, err := f.factor(a.Factors)
	if err != nil {
		return err
	}
	var lines []string
	var sheets []report.Sheet
	width := terminalWidth(os.Stdout)
	for _, finding := range a.Findings {
		r := report.NewFinding(a, finding, by)
		tree := r.Chart.Render(width, r.Tree.Runs) // more lines than it can need
		if by != nil {
			tree = append(tree, "best: --"+strings.Join(report.Chosen(a, r.Best), " --"))
		}
		lines, sheets = slices.Concat(lines,
			section(r.Suite+": regression tree, with mean "+r.Unit+" and runs", tree),
			section(r.Suite+": "+r.Unit+r.By, r.Scores.Render(width, r.Scores.Height(2))),
			section(r.Suite+": generations"+r.By, r.Generations.Render(width, r.Generations.Height(2))),
		), append(sheets, r.Sheet())
	}
	for _, factor := range a.Factors {
		lines = append(lines, section(report.Share(factor), report.Means(a, factor, width))...)
	}
	if err := showTrimmed(cmd, lines[:len(lines)-1]); err != nil {
		return err
	}
	if by == nil {
		say(cmd, "no setting varies: list values, as in --selection TRU40,TOU2, or give --grid paper")
	}
	return f.saveSVG(sheets)
}
