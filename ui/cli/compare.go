package cli

import (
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
	asJSON  bool
}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare [SUITE...]",
		Short: "Race algorithms over several seeds",
		Long: "Compare runs every algorithm, or those listed, with consecutive seeds on all cores. It prints\n" +
			"convergence curves, beanplots and a table. Ctrl+C still reports the runs that have ended.",
		Example: `  frontload compare sample:go-json
  frontload compare sample:go-json --algorithm ratio,ga,ga:selection=TOU2,population=150 --trials 30
  frontload compare sample:go-json sample:go-stdlib --algorithm ga,random --generations 200 --json`,
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON: a row for each suite and algorithm")
	f.declare(cmd)
	flag := f.entries.replace(cmd, catalog.Algorithm)
	flag.DefValue, flag.Usage = "", "what to race, each as NAME or NAME:SETTING=VALUE,… (default: "+strings.Join(catalog.Algorithm.Choices, ",")+")"
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, args []string) error {
	settings, err := f.settings(cmd)
	if err != nil {
		return err
	}
	entries, err := study.ParseEntries(strings.Join(f.entries, ","), settings)
	if err != nil {
		return err
	}
	subjects, err := f.subjects(cmd, args, settings)
	if err != nil {
		return err
	}
	race, err := study.NewRace(subjects, entries, f.trials, settings.Int(engine.Seed))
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
	var lines []string
	var sheets []report.Sheet
	width := terminalWidth(os.Stdout)
	for _, ranking := range rankings {
		r := report.NewRace(ranking)
		lines, sheets = append(lines, raceLines(r, width)...), append(sheets, r.Sheet())
	}
	if f.asJSON {
		err = printJSON(cmd, comparisons(rankings))
	} else {
		err = showTrimmed(cmd, append(lines, theme.Wrap(report.Legend(rankings...), width)...))
	}
	if err != nil {
		return err
	}
	return f.saveSVG(sheets)
}

func raceLines(r *report.Race, width int) []string {
	return slices.Concat(
		section(r.Suite+": mean best "+r.Unit()+" by evaluations", r.Curves.Render(width, 16)),
		section(r.Suite+": "+r.Unit()+" of each run", r.Beans.Render(width, r.Beans.Height(2))),
		section(r.Suite+": "+r.CeilingText(), r.Table(width)),
	)
}

// A comparison is what compare prints as JSON for one suite and algorithm.
type comparison struct {
	Suite     string          `json:"suite"`
	Algorithm string          `json:"algorithm"`
	Settings  engine.Settings `json:"settings"`
	Trials    int             `json:"trials"`
	CE        float64         `json:"ce"`
	// From here to A12, all is in terms of the metric.
	Metric      string    `json:"metric"`
	Mean        float64   `json:"mean"`
	SD          float64   `json:"sd"`
	Worst       float64   `json:"worst"`
	Best        float64   `json:"best"`
	Scores      []float64 `json:"scores"`
	Ceiling     float64   `json:"ceiling"`
	Gap         float64   `json:"gap"`
	Leader      string    `json:"leader"`
	P           float64   `json:"p"`
	A12         float64   `json:"a12"`
	Generations float64   `json:"generations"`
	Evaluations float64   `json:"evaluations"`
	Seconds     float64   `json:"seconds"`
	Cut         bool      `json:"cut"`
}

func comparisons(rankings []study.Ranking) (rows []comparison) {
	for _, r := range rankings {
		for _, s := range r.Standings {
			rows = append(rows, comparison{
				Suite: r.Suite, Algorithm: s.Label, Settings: s.Config, Trials: len(s.Scores), CE: s.CE, Metric: r.Metric,
				Mean: s.Mean, SD: s.SD, Worst: slices.Min(s.Scores), Best: slices.Max(s.Scores), Scores: s.Scores,
				Ceiling: r.Ceiling, Gap: r.Gap(s.Mean), Leader: r.Standings[0].Label, P: s.P, A12: s.A12,
				Generations: s.Generations, Evaluations: s.Evaluations, Seconds: s.Seconds, Cut: s.Cut,
			})
		}
	}
	return rows
}
