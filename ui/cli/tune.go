package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
	"frontload/engine/study/tune"
	"frontload/ui/report"
	"frontload/ui/theme"
)

type tuneFlags struct {
	trialFlags
	lists   settingLists
	options tune.Options
	output  string
	asJSON  bool
}

func tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune [SUITE...]",
		Short: "Search for the best settings, and check them against the defaults",
		Long: "Tune looks for the settings with which an algorithm does best within a budget of evaluations. It learns\n" +
			"from each run where to try next, and then checks the winner against the defaults on fresh seeds.\n\n" +
			"It tunes every setting that you do not fix with a value. To tune only some, give each of those a list\n" +
			"such as OX2,PMX, a range such as 10..500, or the word any. After Ctrl+C or a kill, the same command\n" +
			"goes on where it stopped.",
		Example: `  frontload tune sample:go-json
  frontload tune sample:go-json sample:go-stdlib --runs 600 --evaluations 20000 --json
  frontload tune sample:go-json --population 10..500 --crossover OX2,PMX,POS --mutation any
  frontload tune sample:go-json --algorithm anneal -o runs.csv`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&f.options.Runs, "runs", tune.DefaultRuns, "search in at most `N` runs")
	flags.IntVar(&f.options.CheckRuns, "check", study.CheckRuns, "check the winner against the defaults on `N` fresh seeds")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	flags.StringVarP(&f.output, "output", "o", "",
		"add a row for each run to the CSV `FILE`, and go on from the runs that it has")
	f.declare(cmd)
	f.lists = declareLists(cmd)
	return cmd
}

// readSpace returns the space that the flags describe, and their single settings.
func (f *tuneFlags) readSpace(cmd *cobra.Command) (tune.Space, engine.Settings, error) {
	space := tune.Space{}
	chosen := false // whether the flags say which settings to tune
	for _, s := range f.lists.given() {
		d, err := tune.ParseDomain(s, *f.lists[s]...)
		if err != nil {
			return nil, nil, fmt.Errorf("--%w", err)
		}
		space[s] = d
		chosen = chosen || d.Varies() && s != catalog.Algorithm && !slices.Contains(study.StopRules, s)
		*f.search.given[s] = d.Bins[0].Low
	}
	settings, err := f.search.settings(cmd)
	if _, named := space[catalog.Algorithm]; !named {
		space[catalog.Algorithm] = tune.Listed(catalog.Algorithm, settings.Text(catalog.Algorithm))
	}
	if !chosen {
		space = space.Widened()
	}
	return space, settings, err
}

func (f *tuneFlags) tuner(cmd *cobra.Command, args []string) (*tune.Tuner, error) {
	if err := errors.Join(atLeast("runs", f.options.Runs, 1), atLeast("check", f.options.CheckRuns, 1)); err != nil {
		return nil, err
	}
	space, settings, err := f.readSpace(cmd)
	if err != nil {
		return nil, err
	}
	subjects, err := f.subjects(cmd, args, settings)
	if err != nil {
		return nil, err
	}
	f.options.Seed = settings.Int(engine.Seed)
	tuner, err := tune.New(subjects, space, f.options)
	switch {
	case err != nil:
		return nil, err
	case f.output != "":
		return tuner, fileFailure(tuner.Keep(f.output))
	}
	tuner.KeepInCache("tune")
	return tuner, nil
}

func (f *tuneFlags) run(cmd *cobra.Command, args []string) error {
	tuner, err := f.tuner(cmd, args)
	if err != nil {
		return err
	}
	say(cmd, "tuning in %s: %s", theme.Plural(f.options.Runs, "run"), describeSpace(tuner.Space()))
	had := tuner.Progress().Done
	if had > 0 {
		say(cmd, "going on from %s", theme.Plural(had, "run"))
	}
	err = watch(cmd, tuner.Progress, func() error { return tuner.Run(cmd.Context()) })
	if err := errors.Join(err, failed(tuner.Close())); err != nil {
		return err
	}
	t := report.NewTuning(tuner.Snapshot())
	if len(t.Leaderboard) == 0 || t.Outcome == nil && f.asJSON {
		return cmd.Context().Err()
	}
	var heat *report.Heat
	if len(t.Tunable) > 1 {
		heat = t.Heat(t.Tunable[0], t.Tunable[1])
	}
	if f.asJSON {
		err = printJSON(cmd, f.tuned(t))
	} else {
		err = showTrimmed(cmd, f.lines(t, heat))
	}
	if err != nil {
		return err
	}
	return f.saveSVG(t.Sheets(heat))
}

// describeSpace gives the settings that vary, and the stop rules that are on.
func describeSpace(space tune.Space) string {
	var parts []string
	for _, s := range space.Settings() {
		d := space.Domain(s)
		if s == catalog.Algorithm || d.String() != s.Default {
			parts = append(parts, "--"+s.Name+" "+d.String())
		}
	}
	return strings.Join(parts, " ")
}

func (f *tuneFlags) lines(t *report.Tuning, heat *report.Heat) []string {
	const boardRows, chartHeight = 8, 16
	width := terminalWidth(os.Stdout)
	distributions := t.Distributions(t.Space.Steerable())
	lines := section("Where the last runs went", distributions.Render(width, 2*len(distributions.Rows))...)
	if heat != nil {
		lines = append(lines, heatLines("Predicted "+t.Unit, heat, width)...)
	}
	lines = slices.Concat(lines,
		section("Predicted "+t.Unit+" against time a run, and the Pareto front (log scales)",
			t.Cost.Render(width, chartHeight)...),
		section("Leaderboard after "+theme.Plural(len(t.Results.Runs), "run"), t.Board(width, boardRows)...))
	if t.Outcome == nil {
		return append(lines, "The leader has not been checked: run the same command again to go on.")
	}
	return append(lines, f.checkLines(t.Outcome, "The leader", width)...)
}

// tuned is what tune prints as JSON. Its figures are from the check, on fresh seeds.
type tuned struct {
	Flags           []string        `json:"flags"`
	Settings        engine.Settings `json:"settings"`
	Suites          []string        `json:"suites"`
	Metric          string          `json:"metric"`
	Runs            int             `json:"runs"`
	CheckRuns       int             `json:"check_runs"`
	Evaluations     float64         `json:"evaluations"`
	Mean            float64         `json:"mean"`
	Interval        []float64       `json:"interval"`
	DefaultMean     float64         `json:"default_mean"`
	DefaultInterval []float64       `json:"default_interval"`
	P               float64         `json:"p"`
	A12             float64         `json:"a12"`
	Verdict         study.Verdict   `json:"verdict"`
}

func (f *tuneFlags) tuned(t *report.Tuning) tuned {
	o := t.Outcome
	return tuned{
		Flags:           f.orderArguments(o.Winner.Config, t.Results.Metric),
		Settings:        o.Winner.Config,
		Suites:          t.Results.Suites,
		Metric:          t.Results.Metric,
		Runs:            len(t.Results.Runs),
		CheckRuns:       o.Winner.Runs + o.Defaults.Runs,
		Evaluations:     o.Winner.Evaluations,
		Mean:            o.Winner.Mean,
		Interval:        interval(o.Winner.Estimate),
		DefaultMean:     o.Defaults.Mean,
		DefaultInterval: interval(o.Defaults.Estimate),
		P:               o.P,
		A12:             o.A12,
		Verdict:         o.Verdict(),
	}
}
