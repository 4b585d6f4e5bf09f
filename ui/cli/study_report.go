package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"frontload/engine/study"
	"frontload/ui/report"
	"frontload/ui/theme"
)

// factors returns the two to draw by: those that --by names, and then the first of the others. Either may be nil.
func (f *studyFlags) factors(all []*study.Factor) (first, second *study.Factor, err error) {
	if len(f.by) > 2 {
		return nil, nil, errors.New("--by takes one setting or two")
	}
	var chosen []*study.Factor
	for _, name := range f.by {
		i := slices.IndexFunc(all, func(factor *study.Factor) bool {
			return factor.Setting.Name == strings.ReplaceAll(name, "_", "-")
		})
		if i < 0 {
			return nil, nil, fmt.Errorf("--by must name a setting that the study varies, not %q", name)
		}
		chosen = append(chosen, all[i])
	}
	others := slices.DeleteFunc(slices.Clone(all), func(f *study.Factor) bool { return slices.Contains(chosen, f) })
	chosen = slices.Concat(slices.Compact(chosen), others, []*study.Factor{nil, nil})
	return chosen[0], chosen[1], nil
}

// report prints the analysis, and the outcome of the check if there was one.
func (f *studyFlags) report(cmd *cobra.Command, a *study.Analysis, outcome *study.Outcome) error {
	by, second, err := f.factors(a.Factors)
	if err != nil {
		return err
	}
	var lines []string
	var sheets []report.Sheet
	width := terminalWidth(os.Stdout)
	for _, finding := range a.Findings {
		r := report.NewFinding(a, finding, by, second)
		lines = append(lines, findingLines(r, width)...)
		sheets = append(sheets, r.Sheet())
	}
	for _, factor := range a.Factors {
		lines = append(lines, section(report.Effect(factor), report.Means(a, factor, width)...)...)
	}
	lines = append(lines, prose(theme.Plain, report.Findings(a), width)...)
	switch {
	case outcome != nil:
		lines = append(append(lines, ""), f.checkLines(outcome, "The leading combination", width)...)
	case slices.ContainsFunc(a.Factors, (*study.Factor).Detected) && a.Leader() != nil:
		lines = append(lines, "leading, but not checked on fresh seeds: "+
			commandLine(f.orderArguments(a.Leader(), a.Metric)))
	}
	if err := showTrimmed(cmd, lines); err != nil {
		return err
	}
	if by == nil {
		say(cmd, "no setting varies: list values, as in --selection TRU40,TOU2, or give --grid paper")
	}
	return f.saveSVG(sheets)
}

func findingLines(r *report.Finding, width int) []string {
	const costHeight = 18
	title := r.Suite + ": "
	tree := r.Tree.Render(width, r.Tree.Root.Runs) // more lines than it can need
	tree = append(tree, prose(theme.Faint, report.TreeLegend(r.Tree.Root), width)...)
	lines := section(title+"regression tree, with mean "+r.Unit+" and runs", tree...)
	if r.Tree.Root.Deviance == 0 {
		return append(lines, "Every run on this suite has the same score.", "")
	}
	lines = slices.Concat(lines,
		section(title+r.Unit+r.By, r.Scores.Render(width, r.Scores.Height(2))...),
		section(title+"generations"+r.By, r.Generations.Render(width, r.Generations.Height(2))...),
	)
	if r.Heat != nil {
		lines = append(lines, heatLines(title+"mean "+r.Unit, r.Heat, width)...)
	}
	if r.By != "" {
		lines = append(lines, section(title+"mean "+r.Unit+" against time a run, and the Pareto front (log scales)",
			r.Cost.Render(width, costHeight)...)...)
	}
	return lines
}

func heatLines(title string, heat *report.Heat, width int) []string {
	const widestCell = 16
	width = min(width, widestCell*(len(heat.Columns)+1))
	return section(title+" by "+heat.Pair(), heat.Render(width, heat.Height(1))...)
}
