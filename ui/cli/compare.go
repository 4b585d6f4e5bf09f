package cli

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
	"frontload/ui/report"
	"frontload/ui/theme"
)

type compareFlags struct {
	trialFlags
	entries listFlag
	trials  int
	reach   float64
	asJSON  bool
}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare [SUITE...]",
		Short: "Race algorithms over several seeds",
		Long: "Compare runs every algorithm, or those listed, with consecutive seeds on all cores. Each has the same\n" +
			"budget of evaluations, unless you set a stop rule. It prints charts, and a table that says which\n" +
			"differences are more than luck. Ctrl+C still reports the runs that have ended.",
		Example: `  frontload compare sample:go-json
  frontload compare sample:go-json --algorithm ratio,ga,ga:selection=TOU2,population=30 --trials 30
  frontload compare sample:go-json sample:go-stdlib --algorithm ga,random --evaluations 50000 --json`,
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON: a row for each suite and algorithm")
	cmd.Flags().IntVar(&f.trials, "trials", study.RaceTrials, "run each with `N` seeds")
	cmd.Flags().Float64Var(&f.reach, "reach", 0,
		"chart how soon runs reach this `SCORE` (default: --target, or else the median of the runs' last scores)")
	f.declare(cmd)
	flag := f.entries.replace(cmd, catalog.Algorithm)
	flag.DefValue = ""
	flag.Usage = "what to race, each as NAME or NAME:SETTING=VALUE,… (default: " +
		strings.Join(catalog.Algorithm.Choices, ",") + ")"
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, args []string) error {
	if err := atLeast("trials", f.trials, 1); err != nil {
		return err
	}
	if math.IsNaN(f.reach) || f.reach < 0 || f.reach > 1 {
		return fmt.Errorf("--reach must be a score from 0 to 1, not %v", f.reach)
	}
	settings, err := f.search.settings(cmd)
	if err != nil {
		return err
	}
	if f.reach == 0 {
		f.reach = settings.Float(engine.Target)
	}
	entries, err := study.ParseEntries(strings.Join(f.entries, ","), settings)
	if err != nil {
		return err
	}
	subjects, err := f.subjects(cmd, args, settings)
	if err != nil {
		return err
	}
	race, err := study.NewRace(subjects, entries, study.DefaultBudget(subjects), f.trials, settings.Int(engine.Seed))
	if err != nil {
		return err
	}
	if err := watch(cmd, race.Progress, func() error { return race.Run(cmd.Context()) }); err != nil {
		return err
	}
	rankings := slices.DeleteFunc(race.Rankings(), func(r study.Ranking) bool { return len(r.Standings) == 0 })
	if len(rankings) == 0 {
		return cmd.Context().Err()
	}
	return f.report(cmd, rankings)
}

func (f *compareFlags) report(cmd *cobra.Command, rankings []study.Ranking) (err error) {
	var lines []string
	var sheets []report.Sheet
	width := terminalWidth(os.Stdout)
	for _, ranking := range rankings {
		r := report.NewRace(ranking)
		if f.reach > 0 {
			r.Target = f.reach
		}
		lines = append(lines, raceLines(r, width)...)
		sheets = append(sheets, r.Sheet())
	}
	if f.asJSON {
		err = printJSON(cmd, comparisons(rankings))
	} else {
		err = showTrimmed(cmd, append(lines, prose(theme.Faint, report.Legend(rankings...), width)...))
	}
	if err != nil {
		return err
	}
	return f.saveSVG(sheets)
}

func raceLines(r report.Race, width int) []string {
	const chartHeight = 14
	title := r.Suite + ": "
	var lines []string
	if len(r.Reach().Series) > 0 { // some entry is stochastic
		beans := r.Beans()
		lines = slices.Concat(
			section(title+"mean best "+r.Unit()+" by evaluations (log scales)", r.Curves().Render(width, chartHeight)...),
			section(title+"runs that reach "+r.TargetText()+", by evaluations", r.Reach().Render(width, chartHeight)...),
			section(title+r.Unit()+" of each run", beans.Render(width, beans.Height(2))...),
		)
	}
	return slices.Concat(lines,
		section(title+"mean "+r.Unit()+" against time a run (log scales)", r.Cost().Render(width, chartHeight)...),
		section(title+r.CeilingText(), append(r.Table(width), prose(theme.Plain, r.Verdict(), width)...)...),
	)
}

// A comparison is what compare prints as JSON for one suite and algorithm.
type comparison struct {
	Suite         string          `json:"suite"`
	Algorithm     string          `json:"algorithm"`
	Settings      engine.Settings `json:"settings"`
	Deterministic bool            `json:"deterministic"`
	Trials        int             `json:"trials"`
	CE            float64         `json:"ce"`
	// From here to Verdict, all is in terms of the metric.
	Metric      string        `json:"metric"`
	Mean        float64       `json:"mean"`
	Interval    []float64     `json:"interval"`
	SD          float64       `json:"sd"`
	Worst       float64       `json:"worst"`
	Best        float64       `json:"best"`
	Scores      []float64     `json:"scores"`
	Ceiling     float64       `json:"ceiling"`
	Gap         float64       `json:"gap"`
	Leader      string        `json:"leader"`
	P           float64       `json:"p"`
	Uncorrected float64       `json:"p_uncorrected"`
	A12         float64       `json:"a12"`
	Verdict     study.Verdict `json:"verdict"`
	Generations float64       `json:"generations"`
	Evaluations float64       `json:"evaluations"`
	Seconds     float64       `json:"seconds"`
	Cut         bool          `json:"cut"`
}

// interval returns the ends of a confidence interval, or nil if it is not known.
func interval(e study.Estimate) []float64 {
	if math.IsNaN(e.Margin) {
		return nil
	}
	return []float64{e.Mean - e.Margin, e.Mean + e.Margin}
}

func comparisons(rankings []study.Ranking) (rows []comparison) {
	for _, r := range rankings {
		for _, s := range r.Standings {
			rows = append(rows, comparison{
				Suite:         r.Suite,
				Algorithm:     s.Label,
				Settings:      s.Config,
				Deterministic: study.Deterministic(s.Config),
				Trials:        len(s.Scores),
				CE:            s.CE,
				Metric:        r.Metric,
				Mean:          s.Mean,
				Interval:      interval(s.Estimate),
				SD:            s.SD,
				Worst:         slices.Min(s.Scores),
				Best:          slices.Max(s.Scores),
				Scores:        s.Scores,
				Ceiling:       r.Ceiling,
				Gap:           r.Gap(s.Mean),
				Leader:        r.Standings[0].Label,
				P:             s.P,
				Uncorrected:   s.Uncorrected,
				A12:           s.A12,
				Verdict:       s.Verdict(),
				Generations:   s.Generations,
				Evaluations:   s.Evaluations,
				Seconds:       s.Seconds,
				Cut:           s.Cut,
			})
		}
	}
	return rows
}
