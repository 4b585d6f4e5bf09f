package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/alternatives"
	"frontload/engine/catalog"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/words"
)

// summarise says on standard error what was optimised, and how good the order is.
func summarise(cmd *cobra.Command, p *plan.Plan, result *plan.Result) {
	original := model.Identity(len(result.Order))
	say(cmd, "%s", describe(p.Suite))
	if !p.PlainCE() {
		say(cmd, "ordered by %s", describeObjective(p))
		say(cmd, "%s", describeScore(p, result.Loss, p.Problem.Loss(original)))
		sayBound(cmd, p, result)
	}
	if p.HasCoverage() {
		loss, before := p.CELoss(result), p.CE().Loss(original)
		say(cmd, "CE %s: %s, %s the original order (CE %s)",
			theme.Score(loss), words.Reached(p.Suite, loss, p.CE().Total), words.Sooner(loss, before), theme.Score(before))
	}
	if p.PlainCE() {
		sayBound(cmd, p, result)
	}
	if !p.Limit.None() {
		say(cmd, "%s", describeKept(p, result))
	}
	search := result.Search
	say(cmd, "%s, seed %d: %s and %s in %s (stop: %s)", search.Method.Name, p.Settings.Int(engine.Seed),
		theme.Plural(search.Generation, "generation"), theme.Plural(search.Progress().Evaluations, "evaluation"),
		theme.Seconds(search.Elapsed.Seconds()), search.Stop)
}

// describeObjective says in words what a plan maximises, and from what.
func describeObjective(p *plan.Plan) string {
	var text string
	switch p.Metric() {
	case plan.CE:
		text = "coverage effectiveness"
	case plan.Risk:
		text = "risk, from " + strings.Join(describeEvidence(p), ", ")
	case "apfd":
		return "faults found by test count"
	default:
		text = "coverage by test count"
	}
	if len(p.Pins.Weights) > 0 {
		text += ", with the weights " + listFew(spellWeights(p.Pins.Weights))
	}
	return text
}

// describeEvidence lists what a plan's risk is made from.
func describeEvidence(p *plan.Plan) (parts []string) {
	if p.HasCoverage() {
		parts = append(parts, "coverage")
	}
	tally := p.Tally()
	for _, kind := range []struct {
		count int
		noun  string
	}{
		{tally.ChangedRequirements, "changed " + p.Suite.Noun()},
		{tally.ChangedFiles, "changed file"},
		{tally.New, "new test"},
		{tally.Edited, "edited test"},
	} {
		if kind.count > 0 {
			parts = append(parts, theme.Plural(kind.count, kind.noun))
		}
	}
	if tally.Failed > 0 {
		parts = append(parts, "the past failures of "+theme.Plural(tally.Failed, "test"))
	}
	if len(parts) == 0 {
		return []string{"the tests' times alone"}
	}
	return parts
}

// scoreName names the number that a plan maximises.
func scoreName(p *plan.Plan) string {
	switch {
	case p.Metric() == plan.Risk:
		return "risk score"
	case len(p.Pins.Weights) > 0 && p.Metric() != "apfd":
		return "weighted " + catalog.MetricName(p.Settings)
	}
	return catalog.MetricName(p.Settings)
}

// describeScore compares an order's loss under the plan's metric with that of the original order.
func describeScore(p *plan.Plan, loss, original float64) string {
	if p.Metric() != plan.Risk {
		return fmt.Sprintf("%s %s (the original order: %s)", scoreName(p), theme.Score(loss), theme.Score(original))
	}
	return fmt.Sprintf("risk score %s: %s, %s the original order (%s)",
		theme.Score(loss), describeRiskLoss(p, loss), words.Sooner(loss, original), theme.Score(original))
}

// describeRiskLoss says what a loss under risk means in plain time.
func describeRiskLoss(p *plan.Plan, loss float64) string {
	wait := theme.Figure(loss*float64(len(p.Suite.Tests))) + " tests"
	if words.Timed(p.Suite) {
		wait = theme.Seconds(loss * p.Risk().Total)
	}
	return "a fault is expected to show after " + wait
}

// sayBound says how much better any other order could be, if the search knows.
func sayBound(cmd *cobra.Command, p *plan.Plan, result *plan.Result) {
	var under string
	switch {
	case !p.Pinned.Empty() && p.KeepsDependencies():
		under = " under the pins and the dependencies between tests"
	case !p.Pinned.Empty():
		under = " under the pins"
	case p.KeepsDependencies():
		under = " under the dependencies between tests"
	}
	switch {
	case p.KeepsGroups():
		say(cmd, "tests that share a slow set-up are kept together, so there is no ceiling")
	case result.Optimal:
		say(cmd, "proven optimal%s", under)
	case result.Bounded:
		say(cmd, "ceiling %s%s: %s", theme.Score(result.Floor), under, words.Gap(result.Loss, result.Floor))
	}
}

// describeKept says what a budget or a confidence keeps, and what that achieves.
func describeKept(p *plan.Plan, result *plan.Result) string {
	var limits, effects []string
	if p.Limit.Budget != nil {
		limits = append(limits, "within "+theme.Seconds(*p.Limit.Budget))
	}
	if p.Limit.Confidence > 0 {
		limits = append(limits, fmt.Sprintf("for %.6g%% confidence", 100*p.Limit.Confidence))
	}
	if p.HasCoverage() {
		effects = append(effects, "covering "+theme.Percent(p.CoveredBy(result.Kept)))
	}
	if p.Metric() == plan.Risk || p.Limit.Confidence > 0 {
		effects = append(effects, "clearing "+theme.Percent(p.ClearedBy(result.Kept))+" of the risk")
	}
	kept := theme.Plural(len(result.Kept), "test")
	if words.Timed(p.Suite) {
		kept += " in " + theme.Seconds(p.Duration(result.Kept))
	}
	return fmt.Sprintf("%s: %s, %s; %s left out", strings.Join(limits, " and "), kept, strings.Join(effects, " and "),
		theme.Count(len(result.Order)-len(result.Kept)))
}

func (f *orderFlags) summariseAlternatives(cmd *cobra.Command, p *plan.Plan, results []*plan.Result) {
	for i, result := range results[1:] {
		d := alternatives.Compare(p.Problem, results[0].Order, result.Order)
		say(cmd, "alternative %d: %s %s; it differs from the first by %s in the part that covers, and %s overall",
			i+2, scoreName(p), theme.Score(result.Loss), theme.Percent(d.Head), theme.Percent(d.Overall))
	}
	if len(results) < f.alternatives {
		say(cmd, "found only %s within %s%% of the best loss; --within allows more",
			theme.Plural(len(results), "order"), f.within)
	}
}
