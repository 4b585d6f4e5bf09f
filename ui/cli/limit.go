package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/ui/theme"
)

// limitFlags are the flags that leave tests out.
type limitFlags struct {
	budget     budgetFlag
	confidence confidenceFlag
}

// declare adds the flags. verb says what the command does with the tests that stay: "keep" or "run".
func (f *limitFlags) declare(cmd *cobra.Command, verb string) {
	cmd.Flags().Var(&f.budget, "budget",
		verb+" the tests that fit in this much test time, such as 90s, passing over those that do not")
	cmd.Flags().Var(&f.confidence, "confidence", verb+" tests until this share of the risk is cleared, such as 95")
}

func (f *limitFlags) limit() plan.Limit {
	limit := plan.Limit{Confidence: float64(f.confidence) / 100}
	if f.budget.set {
		limit.Budget = &f.budget.seconds
	}
	return limit
}

// A budgetFlag is --budget.
type budgetFlag struct {
	seconds float64
	set     bool
}

func (b *budgetFlag) Type() string { return "TIME" }

func (b *budgetFlag) String() string {
	if !b.set {
		return ""
	}
	return theme.Seconds(b.seconds)
}

func (b *budgetFlag) Set(text string) error {
	duration, err := engine.ParseDuration(text)
	b.seconds = duration.Seconds()
	b.set = true
	return err
}

// A confidenceFlag is --confidence, in percent. Zero means that it was not given.
type confidenceFlag float64

func (c *confidenceFlag) Type() string { return "PERCENT" }

func (c *confidenceFlag) String() string {
	if *c == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(*c), 'f', -1, 64) + "%"
}

func (c *confidenceFlag) Set(text string) error {
	number, hasSign := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(number, 64)
	switch {
	case err != nil || !(percent > 0 && percent <= 100):
		return errors.New("expected a percentage above 0 and at most 100, such as 95")
	case percent < 1 && !hasSign: // 0.95 most likely means 95%, and would run almost nothing
		return errors.New("expected a percentage such as 95; for less than one percent, write " + number + "%")
	}
	*c = confidenceFlag(percent)
	return nil
}
