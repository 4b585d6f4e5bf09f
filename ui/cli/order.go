package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/catalog"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
	"frontload/ui/words"
)

type orderFlags struct {
	suite  suiteFlags
	pins   pinFlags
	search searchFlags
	budget budgetFlag
	output string
	asJSON bool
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
}

func (f *orderFlags) run(cmd *cobra.Command, args []string) error {
	settings, err := f.search.settings(cmd)
	if err != nil {
		return err
	}
	path, err := suitePath(args)
	if err != nil {
		return err
	}
	if err := checkOutput(f.output, append([]string{path, f.pins.path(path), f.suite.faults}, f.suite.times...)); err != nil {
		return err
	}
	in, err := f.suite.load(cmd, path)
	if err != nil {
		return err
	}
	if f.budget.set && in.suite.Untimed {
		return errors.New("--budget needs run times: give --times")
	}
	_, layout, err := f.pins.load(cmd, path, in.suite)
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
	order := search.Order()
	result := newOrdering(search, order, ce)
	result.Order = in.suite.IDs(f.budget.keep(in.suite, order))
	if err := f.write(cmd, result); err != nil {
		return failed(err)
	}
	f.summarise(cmd, in.suite, ce, search, order)
	return nil
}

// checkOutput refuses to write over a file that the command reads.
func checkOutput(output string, inputs []string) error {
	written, err := os.Stat(output)
	for _, input := range inputs {
		if read, _ := os.Stat(input); err == nil && written.Mode().IsRegular() && os.SameFile(written, read) {
			return fmt.Errorf("%s is an input, and the order would replace it", output)
		}
	}
	return nil
}

func newOrdering(search *engine.Search, order model.Order, ce *model.Problem) ordering {
	progress := search.Progress()
	result := ordering{
		CE: 1 - ce.Loss(order), Optimal: progress.Stop == engine.StopOptimal, Algorithm: search.Method.Name, Seed: search.Settings.Int(engine.Seed),
		Generations: search.Generation, Evaluations: progress.Evaluations, Stop: search.Stop, Seconds: search.Elapsed.Seconds(),
	}
	loss := search.Problem.Loss(order)
	if progress.Bounded {
		result.Ceiling = new(1 - min(progress.Floor, loss))
	}
	if metric := search.Settings.Text(catalog.Metric); metric != catalog.Metric.Default {
		result.Metric, result.Score, result.ScoreCeiling, result.Ceiling = metric, new(1-loss), result.Ceiling, nil
	}
	return result
}

func (f *orderFlags) write(cmd *cobra.Command, result ordering) error {
	if f.output != "" {
		if err := format.WriteFile(f.output, func(w io.Writer) error { return format.WriteOrder(w, result.Order) }); err != nil {
			return err
		}
	}
	switch {
	case f.asJSON:
		return printJSON(cmd, result)
	case f.output != "":
		return nil
	case isTerminal(os.Stdout):
		for i, id := range result.Order {
			result.Order[i] = theme.Safe(id)
		}
	}
	return format.WriteOrder(cmd.OutOrStdout(), result.Order)
}

func (f *orderFlags) summarise(cmd *cobra.Command, s *model.Suite, ce *model.Problem, search *engine.Search, order model.Order) {
	progress, original := search.Progress(), model.Identity(len(order))
	loss := ce.Loss(order)
	say(cmd, "%s", describe(s))
	say(cmd, "CE %s: %s, %s the original order (CE %s)", theme.Score(loss), words.Reached(s, loss), words.Sooner(loss, ce.Loss(original)), theme.Score(ce.Loss(original)))
	if metric := catalog.MetricName(search.Settings); metric != "CE" {
		loss = search.Problem.Loss(order)
		say(cmd, "%s %s (the original order: %s)", metric, theme.Score(loss), theme.Score(search.Problem.Loss(original)))
	}
	switch pinned := !search.Problem.Layout.Empty(); {
	case progress.Stop == engine.StopOptimal && pinned:
		say(cmd, "proven optimal under the pins")
	case progress.Stop == engine.StopOptimal:
		say(cmd, "proven optimal")
	case progress.Bounded && pinned:
		say(cmd, "ceiling %s: even without the pins, %s", theme.Score(progress.Floor), words.Gap(loss, progress.Floor))
	case progress.Bounded:
		say(cmd, "ceiling %s: %s", theme.Score(progress.Floor), words.Gap(loss, progress.Floor))
	}
	if kept := f.budget.keep(s, order); f.budget.set {
		covered := 0
		for _, gain := range ce.Gains(kept) {
			covered += int(gain)
		}
		say(cmd, "within %s: %s, covering %s; %s left out", &f.budget, theme.Plural(len(kept), "test"),
			theme.Percent(float64(covered)/float64(ce.Requirements)), theme.Count(len(order)-len(kept)))
	}
	say(cmd, "%s, seed %d: %s and %s in %s (stop: %s)", search.Method.Name, search.Settings.Int(engine.Seed), theme.Plural(search.Generation, "generation"),
		theme.Plural(progress.Evaluations, "evaluation"), theme.Seconds(search.Elapsed.Seconds()), search.Stop)
}
