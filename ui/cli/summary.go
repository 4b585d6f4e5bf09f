package cli

import (
	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/alternatives"
	"frontload/engine/catalog"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/words"
)

// summarise says on standard error how good an order is.
func (f *orderFlags) summarise(cmd *cobra.Command, s *model.Suite, o outcome) {
	search, ce, order := o.search, o.ce, o.orders[0]
	progress, original := search.Progress(), model.Identity(len(order))
	loss, before := o.losses[0], ce.Loss(original)
	say(cmd, "%s", describe(s))
	say(cmd, "CE %s: %s, %s the original order (CE %s)", theme.Score(loss), words.Reached(s, loss, ce.Total), words.Sooner(loss, before), theme.Score(before))
	if metric := catalog.MetricName(search.Settings); metric != "CE" {
		say(cmd, "%s %s (the original order: %s)", metric, theme.Score(o.loss), theme.Score(search.Problem.Loss(original)))
	}
	switch pinned := !search.Problem.Layout.Empty(); {
	case o.optimal && pinned:
		say(cmd, "proven optimal under the pins")
	case o.optimal:
		say(cmd, "proven optimal")
	case progress.Bounded && pinned:
		say(cmd, "ceiling %s: even without the pins, %s", theme.Score(progress.Floor), words.Gap(o.loss, progress.Floor))
	case progress.Bounded:
		say(cmd, "ceiling %s: %s", theme.Score(progress.Floor), words.Gap(o.loss, progress.Floor))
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

func (f *orderFlags) summariseAlternatives(cmd *cobra.Command, o outcome) {
	for i, order := range o.orders[1:] {
		d := alternatives.Compare(o.ce, o.orders[0], order)
		say(cmd, "alternative %d: CE %s; it differs from the first by %s in the part that covers, and %s overall",
			i+2, theme.Score(o.losses[i+1]), theme.Percent(d.Head), theme.Percent(d.Overall))
	}
	if len(o.orders) < f.alternatives {
		say(cmd, "found only %s within %s%% of the best loss; --within allows more", theme.Plural(len(o.orders), "order"), f.within)
	}
}
