// Package report turns races, studies and tunings into the tables and charts that the commands print,
// the explorer shows, and both save as SVG.
package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"frontload/engine/plan"
	"frontload/engine/study"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// unit names a metric's score.
func unit(metric string) string {
	if metric == plan.Risk {
		return "risk score"
	}
	return strings.ToUpper(theme.Safe(metric))
}

// A scoreFormat writes scores with so many decimals.
type scoreFormat int

// formatFor returns the format that shows some significant digits of a score's loss.
func formatFor(best float64, significant int) scoreFormat {
	decimals := significant + 2
	if best < 1 {
		decimals = min(max(decimals, significant-1-int(math.Floor(math.Log10(1-best)))), 10)
	}
	return scoreFormat(decimals)
}

// score writes a score, or a dash for NaN.
func (f scoreFormat) score(v float64) string {
	if math.IsNaN(v) {
		return "-"
	}
	return strconv.FormatFloat(v, 'f', int(f), 64)
}

// margin writes half the width of a confidence interval, or a dash if it is not known.
func (f scoreFormat) margin(e study.Estimate) string {
	if math.IsNaN(e.Margin) {
		return "-"
	}
	unit := math.Pow10(-int(f))
	return "±" + f.score(math.Ceil(e.Margin/unit)*unit) // rounding down could make it look exact
}

func losses(scores []float64) []float64 {
	losses := make([]float64, len(scores))
	for i, score := range scores {
		losses[i] = 1 - score
	}
	return losses
}

// pValue writes a p for a table.
func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	if p < study.Significance { // rounding must not take it across the threshold
		p = min(p, study.Significance-0.001)
	}
	return fmt.Sprintf("%.3f", p)
}

// pPhrase writes a p for a sentence.
func pPhrase(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return "p = " + pValue(p)
}

// short writes a count in a few cells: 75, 2.3k, 14M.
func short(v float64) string {
	if math.IsNaN(v) {
		return "-"
	}
	thousands := 0
	for ; v >= 999.5 && thousands < 4; thousands++ {
		v /= 1000
	}
	if thousands == 0 {
		v = math.Round(v)
	}
	return theme.Figure(v) + []string{"", "k", "M", "G", "T"}[thousands]
}

// seconds writes a time, or a dash for NaN.
func seconds(v float64) string {
	if math.IsNaN(v) {
		return "-"
	}
	return theme.Seconds(v)
}

// listed joins some names with commas, and the last with a word such as "and".
func listed(names []string, conjunction string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

// Progress is a bar with the count of runs and the time left.
func Progress(p study.Progress, width int) string {
	text := fmt.Sprintf(" %s of %s", theme.Count(p.Done), theme.Plural(p.Total, "run"))
	if p.Left > 0 {
		text += " · " + theme.Seconds(math.Ceil(p.Left.Seconds())) + " left"
	}
	if p.Best > 0 {
		text += " · best " + theme.Score(1-p.Best)
	}
	return chart.Meter(theme.Best, float64(p.Done)/float64(max(1, p.Total)), min(width-theme.Width(text), 30)) + text
}

// unequalBudgets warns if some runs were allowed much more than others. Otherwise it returns "".
func unequalBudgets(fewest, most float64) string {
	if most <= 1.25*fewest {
		return ""
	}
	return fmt.Sprintf("Runs spent from %s to %s evaluations, which favours those that spent more.",
		short(fewest), short(most))
}
