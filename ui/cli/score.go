package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
	"frontload/ui/words"
)

type scores struct {
	Tests        int      `json:"tests"`
	Requirements int      `json:"requirements"`
	TotalSeconds float64  `json:"total_seconds"`
	CE           float64  `json:"ce"`
	ReverseCE    float64  `json:"reverse_ce"`
	APC          float64  `json:"apc"`
	APFD         *float64 `json:"apfd,omitempty"`
	APFDc        *float64 `json:"apfdc,omitempty"`
}

func scoreCommand() *cobra.Command {
	var (
		suite     suiteFlags
		orderFile string
		asJSON    bool
	)
	cmd := &cobra.Command{
		Use:   "score [SUITE]",
		Short: "Score the suite's own order, or one from a file",
		Example: `  frontload score sample:paper
  frontload score sample:go-json --json
  frontload score coverage.csv --times times.csv --order order.txt --faults faults.csv`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := suitePath(args)
			if err != nil {
				return err
			}
			in, err := suite.load(cmd, path)
			if err != nil {
				return err
			}
			order, err := wholeOrder(orderFile, in.suite)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, score(in, order))
			}
			return show(cmd, score(in, order).lines(in.suite)...)
		},
	}
	suite.declare(cmd)
	cmd.Flags().StringVar(&orderFile, "order", "", "a `FILE` of test ids, one a line")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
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
	return nil, fmt.Errorf("%s: lists %d of the %d tests; the first one missing is %q", path, len(order), len(s.Tests), s.Tests[slices.Index(listed, false)].ID)
}

func score(in input, order model.Order) scores {
	ce, reverse := in.suite.CE(), slices.Clone(order)
	slices.Reverse(reverse)
	s := scores{
		Tests: len(order), Requirements: ce.Requirements, TotalSeconds: in.suite.Seconds(),
		CE: 1 - ce.Loss(order), ReverseCE: 1 - ce.Loss(reverse), APC: 1 - model.NewAPC(ce.Coverage).Loss(order),
	}
	if in.faults != nil {
		s.APFD, s.APFDc = new(1-model.NewAPC(in.faults).Loss(order)), new(model.NewCE(in.faults, ce.Cost).APFDc(order))
	}
	return s
}

func (s scores) lines(suite *model.Suite) []string {
	lines := []string{describe(suite)}
	row := func(name string, value float64, meaning string) {
		lines = append(lines, fmt.Sprintf("%-10s  %s  %s", name, theme.Bold.Paint(fmt.Sprintf("%.4f", value)), meaning))
	}
	row("CE", s.CE, words.Reached(suite, 1-s.CE, s.TotalSeconds))
	row("Reverse CE", s.ReverseCE, "the same order, backwards")
	row("APC", s.APC, "coverage by test count, ignoring time (APBC, APDC or APSC)")
	if s.APFD != nil {
		row("APFD", *s.APFD, "faults found by test count")
		row("APFDc", *s.APFDc, "faults found by time")
	}
	return lines
}
