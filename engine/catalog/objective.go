package catalog

import (
	"strings"

	"frontload/engine"
	"frontload/model"
)

// Metric is the setting that names what a search maximises.
var Metric = engine.Choice("metric",
	"what to maximise: coverage by time (ce), risk cleared by time (risk), "+
		"coverage by test count (apbc, apdc, apsc) or faults by test count (apfd)",
	"ce", "ce", "risk", "apbc", "apdc", "apsc", "apfd")

// WithMetric lists Settings and then Metric: all that it takes to repeat a search.
func WithMetric() []*engine.Setting { return append(Settings(), Metric) }

// MetricName returns the metric's name as the papers write it.
func MetricName(s engine.Settings) string {
	if s.Text(Metric) == "risk" {
		return "Risk"
	}
	return strings.ToUpper(s.Text(Metric))
}

// Check says at once whether the settings' method would refuse them for p.
func Check(p *model.Problem, s engine.Settings) error {
	check := Method(s).Check
	if check == nil {
		return nil
	}
	return check(p, s)
}

// Within is how much worse than the best an alternative order may be.
var Within = func() *engine.Setting {
	s := engine.Float("within", "how much more loss than the best an alternative may have, in percent",
		2, 0, 1000, 0, 0.1, 0.5, 1, 2, 5, 10, 25)
	number := s.Canonical
	s.Canonical = func(text string) (string, bool) { return number(strings.TrimSuffix(text, "%")) }
	return s
}()

// WithinShare turns a value of Within into a share.
func WithinShare(value string) float64 {
	return engine.Settings{Within.Name: value}.Float(Within) / 100
}
