package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
	"frontload/ui/words"
)

type scoreFlags struct {
	input         planFlags
	order, metric string
	asJSON        bool
}

// scoreJSON is what score prints with --json. docs/commands.md defines its fields.
type scoreJSON struct {
	Tests        int     `json:"tests"`
	Requirements int     `json:"requirements"`
	TotalSeconds float64 `json:"total_seconds"`
	plan.Scores
	// Metric and Score are what order would maximise with the same flags.
	Metric string  `json:"metric"`
	Score  float64 `json:"score"`
}

func scoreCommand() *cobra.Command {
	f := scoreFlags{input: planFlags{weightsOnly: true}}
	cmd := &cobra.Command{
		Use:   "score [SUITE]",
		Short: "Score the suite's own order, or one from a file",
		Example: `  frontload score sample:paper
  frontload score sample:go-json --metric risk --json
  frontload score coverage.csv --times times.csv --order order.txt --faults faults.csv`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&f.order, "order", "", "a `FILE` of test ids, one a line")
	cmd.Flags().StringVar(&f.metric, catalog.Metric.Name, "", "also give the score under this `METRIC`, such as risk")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	f.input.declare(cmd)
	return cmd
}

func (f *scoreFlags) run(cmd *cobra.Command, args []string) error {
	var settings engine.Settings
	if f.metric != "" {
		metric, err := catalog.Metric.Parse(f.metric)
		if err != nil {
			return fmt.Errorf("--%w", err)
		}
		settings = settings.With(catalog.Metric, metric)
	}
	path, err := f.input.path(args)
	if err != nil {
		return err
	}
	p, err := f.input.load(cmd, path, settings)
	if err != nil {
		return err
	}
	order, err := wholeOrder(f.order, p.Suite)
	if err != nil {
		return err
	}
	scores := p.Scores(order)
	if !f.asJSON {
		return show(cmd, scoreLines(p, scores)...)
	}
	return printJSON(cmd, scoreJSON{
		Tests:        len(order),
		Requirements: len(p.Suite.Requirements),
		TotalSeconds: p.Suite.Seconds(),
		Scores:       scores,
		Metric:       p.Metric(),
		Score:        1 - p.Evaluate(order).Loss,
	})
}

// wholeOrder reads an order that must hold every test. With no path it is the suite's own.
func wholeOrder(path string, s *model.Suite) (model.Order, error) {
	if path == "" {
		return model.Identity(len(s.Tests)), nil
	}
	order, err := format.ReadOrder(path, s)
	if err != nil || len(order) == len(s.Tests) {
		return order, err
	}
	listed := make([]bool, len(s.Tests))
	for _, t := range order {
		listed[t] = true
	}
	return nil, fmt.Errorf("%s: lists %d of the %d tests; the first one missing is %q",
		path, len(order), len(s.Tests), s.Tests[slices.Index(listed, false)].ID)
}

func scoreLines(p *plan.Plan, s plan.Scores) []string {
	lines := []string{describe(p.Suite)}
	row := func(name string, value *float64, meaning string) {
		if value != nil {
			lines = append(lines, fmt.Sprintf("%-11s  %s  %s", name, theme.Bold.Paint(fmt.Sprintf("%.4f", *value)), meaning))
		}
	}
	if s.Risk != nil {
		row("Risk", s.Risk, describeRiskLoss(p, 1-*s.Risk))
	}
	if s.CE != nil {
		row("CE", s.CE, words.Reached(p.Suite, 1-*s.CE, p.Suite.Seconds()))
	}
	row("Weighted CE", s.WeightedCE, "with the weights "+theme.Safe(listFew(spellWeights(p.Pins.Weights))))
	row("Reverse CE", s.ReverseCE, "the same order, backwards")
	row("APC", s.APC, "coverage by test count, ignoring time (APBC, APDC or APSC)")
	row("APFD", s.APFD, "faults found by test count")
	row("APFDc", s.APFDc, "faults found by time")
	return lines
}
