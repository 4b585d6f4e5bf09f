package population

import (
	"context"
	"fmt"
	"slices"

	"frontload/engine/genetic"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A trial is how each operator fared when it was tried on one generation's parents.
type trial struct{ crossovers, mutations []genetic.Tally }

func (v *View) wantTrial(sc scene) view.Command {
	if pages[v.page].name != successPage.name {
		return nil
	}
	trace := sc.Trace
	return v.trial.Want(trace, func(ctx context.Context) (t trial) {
		t.crossovers, t.mutations = trace.TryOperators(ctx)
		return t
	})
}

// tried returns the trial on the present parents. It is empty while the search runs.
func (sc scene) tried() trial {
	if sc.Trace == nil {
		return trial{}
	}
	return sc.trial.Value()
}

var successPage = page{
	name:  "success",
	about: "Mutated children count for the mutation, others for the crossover in use.",
	text: func(sc scene) string {
		tried := sc.tried().crossovers
		if tried == nil {
			return "How often a child beat its parents. Pause to try every operator."
		}
		return fmt.Sprintf("How often a child beats its parents, in %s tries each and in this run.", theme.Count(tried[0].Total()))
	},
	draw: scene.drawSuccess,
}

// share returns a count as a share of a tally's children.
func share(count int64, t genetic.Tally) float64 { return float64(count) / float64(max(1, t.Total())) }

func (sc scene) drawSuccess(a view.Area) (lines []string) {
	const nameWidth, numberWidth, runWidth = 10, 7, 22
	tried, highest := sc.tried(), 0.01
	for _, t := range slices.Concat(tried.crossovers, tried.mutations) {
		highest = max(highest, share(t.Better, t))
	}
	barWidth := min(a.W-nameWidth-3*numberWidth-runWidth, 60)
	row := func(name, bar, better, same, worse, run string) string {
		return theme.Fit(name, nameWidth) + theme.Fit(bar, barWidth) +
			theme.Right(better, numberWidth) + theme.Right(same, numberWidth) + theme.Right(worse, numberWidth) + "   " + run
	}
	table := func(kind, inUse string, tried, run []genetic.Tally) {
		lines = append(lines, theme.Faint.Paint(row(kind, "on these parents", "better", "same", "worse", "better in this run")))
		for i, own := range run {
			name, record := "  "+own.Operator, theme.Faint.Paint("not used")
			if own.Operator == inUse {
				name = theme.Key.Paint("▸ " + own.Operator)
			}
			if own.Total() > 0 {
				record = theme.Right(theme.Percent(share(own.Better, own)), 5) + theme.Faint.Paint(" of "+theme.Count(own.Total()))
			}
			if tried == nil {
				lines = append(lines, row(name, "", "", "", "", record))
				continue
			}
			t := tried[i]
			better, same, worse := share(t.Better, t), share(t.Same, t), share(t.Worse, t)
			lines = append(lines, row(name, chart.Meter(theme.Best, better/highest, barWidth),
				theme.Percent(better), theme.Faint.Paint(theme.Percent(same)), theme.Faint.Paint(theme.Percent(worse)), record))
		}
	}
	settings := sc.Snap.Plan.Settings
	table("crossover", settings.Text(genetic.Crossover), tried.crossovers, sc.Crossovers)
	if a.H > len(sc.Crossovers)+len(sc.Mutations)+2 {
		lines = append(lines, "")
	}
	table("mutation", settings.Text(genetic.Mutation), tried.mutations, sc.Mutations)
	return lines
}
