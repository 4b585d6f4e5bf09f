package report

import (
	"fmt"

	"frontload/engine/study"
	"frontload/ui/theme"
)

// CheckTable has a heading, and a line each for the candidate and the defaults.
func CheckTable(o *study.Outcome, width int) []string {
	sides := []study.Side{o.Winner, o.Defaults}
	f := formatFor(max(o.Winner.Mean, o.Defaults.Mean), 4)
	return table([]column{
		{cells: []string{"", "candidate", "defaults"}},
		newColumn("mean "+unit(o.Rankings[0].Metric), 0, sides, func(s study.Side) string { return f.score(s.Mean) }),
		newColumn("95% CI", 0, sides, func(s study.Side) string { return f.margin(s.Estimate) }),
		newColumn("runs", 2, sides, func(s study.Side) string { return theme.Count(s.Runs) }),
		newColumn("evals", 2, sides, func(s study.Side) string { return short(s.Evaluations) }),
		newColumn("time", 3, sides, func(s study.Side) string { return seconds(s.Seconds) }),
	}, width)
}

// CheckVerdict says what a check found about a subject such as "The leader", and how to paint that.
func CheckVerdict(o *study.Outcome, subject string) (string, theme.Style) {
	evidence := pPhrase(o.P)
	if o.Exact {
		evidence = "both are deterministic"
	}
	switch {
	case study.Key(o.Winner.Config) == study.Key(o.Defaults.Config):
		return "Nothing did better than the defaults: keep them.", theme.Yellow
	case o.Verdict() == study.Better:
		saved := (o.Winner.Mean - o.Defaults.Mean) / (1 - o.Defaults.Mean)
		return fmt.Sprintf("%s beats the defaults on fresh seeds, with %s less loss (%s).",
			subject, theme.Percent(saved), evidence), theme.Best
	case o.Verdict() == study.Worse:
		return fmt.Sprintf("%s is worse than the defaults on fresh seeds (%s): keep them.", subject, evidence), theme.Yellow
	}
	return fmt.Sprintf("%s shows no detectable difference from the defaults on fresh seeds (%s): keep them.",
		subject, evidence), theme.Yellow
}
