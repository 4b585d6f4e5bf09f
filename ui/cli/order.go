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
	"frontload/engine/project"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
)

type orderFlags struct {
	suite        suiteFlags
	pins         pinFlags
	search       searchFlags
	budget       budgetFlag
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
		Long:  "Order prints test ids, one a line, and a summary on standard error.\nCtrl+C still gives the best order so far.",
		Example: `  frontload order sample:go-json
  frontload order sample:go-stdlib --budget 50ms -o order.txt
  frontload order sample:go-json --algorithm ga --selection TOU4 --crossover PMX --json
  frontload order .coverage --times junit.xml --first tests/test_smoke.py::test_start`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write the order to `FILE`")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	cmd.Flags().Var(&f.budget, "budget", "keep only the tests that end within this time, such as 90s")
	cmd.Flags().IntVar(&f.alternatives, "alternatives", 1, "give `K` different orders of near-equal worth")
	cmd.Flags().StringVar(&f.within, catalog.Within.Name, catalog.Within.Default, "how much more loss than the best an alternative may have, in `PERCENT`")
	f.suite.declare(cmd)
	f.pins.declare(cmd)
	f.search.declare(cmd, auto.Method)
	return cmd
}

// An ordering is what order prints as JSON.
type ordering struct {
	Order   []string `json:"order"`
	CE      float64  `json:"ce"`
	Ceiling *float64 `json:"ceiling,omitempty"`
	// Under another metric than CE, these give its name, value and ceiling.
	Metric       string      `json:"metric,omitempty"`
	Score        *float64    `json:"score,omitempty"`
	ScoreCeiling *float64    `json:"score_ceiling,omitempty"`
	Optimal      bool        `json:"optimal"`
	Algorithm    string      `json:"algorithm"`
	Seed         int         `json:"seed"`
	Generations  int         `json:"generations"`
	Evaluations  int64       `json:"evaluations"`
	Stop         engine.Stop `json:"stop"`
	Seconds      float64     `json:"seconds"`
	// Alternatives begins with the order above.
	Alternatives []alternative `json:"alternatives,omitempty"`
}

type alternative struct {
	Order []string `json:"order"`
	CE    float64  `json:"ce"`
}

const mostAlternatives = 100

func (f *orderFlags) run(cmd *cobra.Command, args []string) error {
	settings, err := f.search.settings(cmd)
	if err != nil {
		return err
	}
	if f.within, err = catalog.Within.Parse(f.within); err != nil {
		return fmt.Errorf("--%w", err)
	}
	if f.alternatives < 1 || f.alternatives > mostAlternatives {
		return fmt.Errorf("--alternatives must be from 1 to %d", mostAlternatives)
	}
	path, err := suitePath(args)
	if err != nil {
		return err
	}
	for _, output := range f.outputs() {
		if err := checkOutput("order", output, f.suite.files(path, f.pins.path(path))); err != nil {
			return err
		}
	}
	in, err := f.suite.load(cmd, path)
	if err != nil {
		return err
	}
	if f.budget.set && in.suite.Untimed {
		return errors.New("--budget needs run times: give --times")
	}
	pins, layout, err := f.pins.load(cmd, path, in.suite)
	if err != nil {
		return err
	}
	ce := in.suite.CE()
	objective, err := catalog.Objective(settings, ce, in.faults)
	if err != nil {
		return err
	}
	search, err := solve(cmd, objective.Pinned(layout), settings)
	if err != nil {
		return err
	}
	orders, err := f.orders(cmd, in.suite, search, pins)
	if err != nil {
		return err
	}
	found := newOutcome(search, ce, orders)
	result := found.ordering()
	for i, order := range orders {
		result.Alternatives = append(result.Alternatives, alternative{in.suite.IDs(f.budget.keep(in.suite, order)), 1 - found.losses[i]})
	}
	if err := f.write(cmd, result); err != nil {
		return failed(err)
	}
	f.summarise(cmd, in.suite, found)
	f.summariseAlternatives(cmd, found)
	return nil
}

// orders returns the search's order and any alternatives. In a collected suite they keep
// each test clear of what collect saw make it fail.
func (f *orderFlags) orders(cmd *cobra.Command, s *model.Suite, search *engine.Search, pins model.Pins) (orders []model.Order, err error) {
	orders = []model.Order{search.Order()}
	if f.alternatives > 1 {
		orders = alternatives.Find(cmd.Context(), search.Problem, orders[0], f.alternatives, catalog.WithinShare(f.within), search.Settings.Int(engine.Seed))
	}
	for i := 0; i < len(orders) && s.Project != nil && err == nil; i++ {
		orders[i], err = project.Arrange(s, orders[i], make([]project.Reason, len(s.Tests)), pins)
	}
	return orders, err
}

// An outcome is a search and the orders that come of it, each scored once.
type outcome struct {
	search *engine.Search
	ce     *model.Problem
	orders []model.Order
	// losses are the orders' under CE, and loss is the first one's under the search's metric.
	losses []float64
	loss   float64
	// optimal says that no order under the pins beats the first.
	optimal bool
}

func newOutcome(search *engine.Search, ce *model.Problem, orders []model.Order) outcome {
	o, progress := outcome{search: search, ce: ce, orders: orders, loss: search.Problem.Loss(orders[0])}, search.Progress()
	o.optimal = progress.Stop == engine.StopOptimal && o.loss <= progress.Loss*(1+1e-9)
	for _, order := range orders {
		o.losses = append(o.losses, ce.Loss(order))
	}
	return o
}

// checkOutput refuses to write over a file that the command reads.
func checkOutput(what, output string, inputs []string) error {
	written, err := os.Stat(output)
	for _, input := range inputs {
		if read, _ := os.Stat(input); err == nil && written.Mode().IsRegular() && os.SameFile(written, read) {
			return fmt.Errorf("%s is an input, and the %s would replace it", output, what)
		}
	}
	return nil
}

// outputs returns a file's name for each order: order.txt, order-2.txt and so on.
func (f *orderFlags) outputs() []string {
	names, extension := []string{f.output}, filepath.Ext(f.output)
	for i := 2; i <= f.alternatives && f.output != ""; i++ {
		names = append(names, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(f.output, extension), i, extension))
	}
	return names
}

func (o outcome) ordering() ordering {
	search, progress := o.search, o.search.Progress()
	result := ordering{
		CE: 1 - o.losses[0], Optimal: o.optimal, Algorithm: search.Method.Name, Seed: search.Settings.Int(engine.Seed),
		Generations: search.Generation, Evaluations: progress.Evaluations, Stop: search.Stop, Seconds: search.Elapsed.Seconds(),
	}
	if progress.Bounded {
		result.Ceiling = new(1 - min(progress.Floor, o.loss))
	}
	if metric := search.Settings.Text(catalog.Metric); metric != catalog.Metric.Default {
		result.Metric, result.Score, result.ScoreCeiling, result.Ceiling = metric, new(1-o.loss), result.Ceiling, nil
	}
	return result
}

// write puts each order in its file, or prints them with an empty line between.
func (f *orderFlags) write(cmd *cobra.Command, result ordering) error {
	onScreen := isTerminal(os.Stdout)
	for i, alternative := range result.Alternatives {
		var err error
		switch ids := alternative.Order; {
		case f.output != "":
			err = format.WriteFile(f.outputs()[i], func(w io.Writer) error { return format.WriteOrder(w, ids) })
		case !f.asJSON:
			if i > 0 {
				fmt.Fprintln(cmd.OutOrStdout())
			}
			for j := 0; j < len(ids) && onScreen; j++ {
				ids[j] = theme.Safe(ids[j])
			}
			err = format.WriteOrder(cmd.OutOrStdout(), ids)
		}
		if err != nil {
			return err
		}
	}
	if result.Order = result.Alternatives[0].Order; !cmd.Flags().Changed("alternatives") {
		result.Alternatives = nil
	}
	if f.asJSON {
		return printJSON(cmd, result)
	}
	return nil
}
