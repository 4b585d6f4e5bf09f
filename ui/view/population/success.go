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
		return fmt.Sprintf("How often a child beats its parents, in %s tries each and in this run.",
			theme.Count(tried[0].Total()))
	},
	draw: scene.drawSuccess,
}

// share returns a count as a share of a tally's children.
func share(count int64, t genetic.Tally) float64 { return float64(count) / float64(max(1, t.Total())) }

// A successTable lays out the operators' records, with bars on one scale.
type successTable struct {
	barWidth int
	// highest is the share that fills a bar.
	highest float64
}

const operatorWidth, shareWidth, recordWidth = 10, 7, 22

func (sc scene) drawSuccess(a view.Area) []string {
	tried, settings := sc.tried(), sc.Snap.Plan.Settings
	table := successTable{barWidth: min(a.W-operatorWidth-3*shareWidth-recordWidth, 60), highest: 0.01}
	for _, t := range slices.Concat(tried.crossovers, tried.mutations) {
		table.highest = max(table.highest, share(t.Better, t))
	}
	crossovers := table.section("crossover", settings.Text(genetic.Crossover), tried.crossovers, sc.Crossovers)
	mutations := table.section("mutation", settings.Text(genetic.Mutation), tried.mutations, sc.Mutations)
	if a.H > len(crossovers)+len(mutations) {
		crossovers = append(crossovers, "")
	}
	return append(crossovers, mutations...)
}

// section lists the operators of one kind. tried may be nil.
func (table successTable) section(kind, inUse string, tried, inRun []genetic.Tally) []string {
	heading := table.row(kind, "on these parents", [3]string{"better", "same", "worse"}, "better in this run")
	lines := []string{theme.Faint.Paint(heading)}
	for i, own := range inRun {
		name := "  " + own.Operator
		if own.Operator == inUse {
			name = theme.Key.Paint("▸ " + own.Operator)
		}
		record := theme.Faint.Paint("not used")
		if own.Total() > 0 {
			record = theme.Right(theme.Percent(share(own.Better, own)), 5) +
				theme.Faint.Paint(" of "+theme.Count(own.Total()))
		}
		var bar string
		var shares [3]string
		if tried != nil {
			t := tried[i]
			bar = chart.Meter(theme.Best, share(t.Better, t)/table.highest, table.barWidth)
			shares = [3]string{
				theme.Percent(share(t.Better, t)),
				theme.Faint.Paint(theme.Percent(share(t.Same, t))),
				theme.Faint.Paint(theme.Percent(share(t.Worse, t))),
			}
		}
		lines = append(lines, table.row(name, bar, shares, record))
	}
	return lines
}

func (table successTable) row(name, bar string, shares [3]string, record string) string {
	line := theme.Fit(name, operatorWidth) + theme.Fit(bar, table.barWidth)
	for _, text := range shares {
		line += theme.Right(text, shareWidth)
	}
	return line + "   " + record
}
