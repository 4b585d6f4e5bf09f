package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/alternatives"
	"frontload/engine/auto"
	"frontload/engine/catalog"
	"frontload/engine/plan"
	"frontload/model/format"
	"frontload/ui/theme"
)

const mostAlternatives = 100

type orderFlags struct {
	input        planFlags
	limit        limitFlags
	search       searchFlags
	output       string
	alternatives int
	within       string
	asJSON       bool
}

func orderCommand() *cobra.Command {
	var f orderFlags
	cmd := &cobra.Command{
		Use:   "order [SUITE]",
		Short: "Print the best order that can be found",
		Long: "Order prints test ids, one a line, and a summary on standard error.\n" +
			"Ctrl+C still gives the best order so far.",
		Example: `  frontload order sample:go-json
  frontload order sample:go-stdlib --budget 50ms -o order.txt
  frontload order sample:go-stdlib --metric risk --weight encoding/json=10 --confidence 95
  frontload order --history reports/
  frontload order sample:go-json --algorithm ga --selection TOU4 --crossover PMX --json
  frontload order .coverage --times junit.xml --first tests/test_smoke.py::test_start`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write the order to `FILE`")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	f.limit.declare(cmd, "keep")
	flags.IntVar(&f.alternatives, "alternatives", 1, "give `K` different orders of near-equal worth")
	flags.StringVar(&f.within, catalog.Within.Name, catalog.Within.Default,
		"how much more loss than the best an alternative may have, in `PERCENT`")
	f.input.declare(cmd)
	f.search.declare(cmd, auto.Method)
	return cmd
}

func (f *orderFlags) run(cmd *cobra.Command, args []string) error {
	p, err := f.plan(cmd, args)
	if err != nil {
		return err
	}
	best, err := solvePlan(cmd, p)
	if err != nil {
		return err
	}
	results := f.withAlternatives(cmd, p, best)
	if err := f.write(cmd, p, results); err != nil {
		return failed(err)
	}
	summarise(cmd, p, best)
	f.summariseAlternatives(cmd, p, results)
	if len(best.Kept) == 0 {
		say(cmd, "no test fits in the budget")
	}
	return nil
}

// plan checks the flags, and makes the plan that they describe.
func (f *orderFlags) plan(cmd *cobra.Command, args []string) (*plan.Plan, error) {
	settings, err := f.search.settings(cmd)
	if err != nil {
		return nil, err
	}
	f.within, err = catalog.Within.Parse(f.within)
	if err != nil {
		return nil, fmt.Errorf("--%w", err)
	}
	if f.alternatives < 1 || f.alternatives > mostAlternatives {
		return nil, fmt.Errorf("--alternatives must be from 1 to %d", mostAlternatives)
	}
	path, err := f.input.path(args)
	if err != nil {
		return nil, err
	}
	for _, output := range f.outputs() {
		if err := checkOutput("order", output, f.input.files(path)); err != nil {
			return nil, err
		}
	}
	p, err := f.input.load(cmd, path, settings)
	if err != nil {
		return nil, err
	}
	if f.limit.budget.set && p.Suite.Untimed {
		return nil, errors.New("--budget needs run times: give --times")
	}
	return p.WithLimit(f.limit.limit()), nil
}

// withAlternatives returns the best result, and then as many others as were asked for and found.
func (f *orderFlags) withAlternatives(cmd *cobra.Command, p *plan.Plan, best *plan.Result) []*plan.Result {
	results := []*plan.Result{best}
	if f.alternatives == 1 {
		return results
	}
	within, seed := catalog.WithinShare(f.within), p.Settings.Int(engine.Seed)
	for _, order := range alternatives.Find(cmd.Context(), p.Problem, best.Order, f.alternatives, within, seed)[1:] {
		results = append(results, p.Evaluate(order))
	}
	return results
}

// outputs returns a file's name for each order: order.txt, order-2.txt and so on.
func (f *orderFlags) outputs() []string {
	if f.output == "" {
		return nil
	}
	names := []string{f.output}
	extension := filepath.Ext(f.output)
	for i := 2; i <= f.alternatives; i++ {
		names = append(names, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(f.output, extension), i, extension))
	}
	return names
}

// write puts each order in its file, or prints them with an empty line between, or as JSON.
func (f *orderFlags) write(cmd *cobra.Command, p *plan.Plan, results []*plan.Result) error {
	for i, result := range results {
		ids := p.Suite.IDs(result.Kept)
		var err error
		switch {
		case f.output != "":
			err = format.WriteFile(f.outputs()[i], func(w io.Writer) error { return format.WriteOrder(w, ids) })
		case !f.asJSON:
			if i > 0 {
				fmt.Fprintln(cmd.OutOrStdout())
			}
			err = printOrder(cmd, ids)
		}
		if err != nil {
			return err
		}
	}
	if !f.asJSON {
		return nil
	}
	return printJSON(cmd, newOrderJSON(p, results, cmd.Flags().Changed("alternatives")))
}

// printOrder prints ids as they are into a pipe, and with their control characters escaped on a terminal.
func printOrder(cmd *cobra.Command, ids []string) error {
	if isTerminal(os.Stdout) {
		for i, id := range ids {
			ids[i] = theme.Safe(id)
		}
	}
	return format.WriteOrder(cmd.OutOrStdout(), ids)
}
