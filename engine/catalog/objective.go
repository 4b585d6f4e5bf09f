package catalog

import (
	"errors"
	"strings"

	"frontload/engine"
	"frontload/model"
)

// Metric is the setting that names what a search maximises.
var Metric = engine.Choice("metric", "what to maximise: coverage by time (ce), coverage by test count (apbc, apdc, apsc) or faults by test count (apfd)",
	"ce", "ce", "apbc", "apdc", "apsc", "apfd")

// MetricName returns the metric's name as the papers write it.
func MetricName(s engine.Settings) string { return strings.ToUpper(s.Text(Metric)) }

// Objective returns the problem that the settings' metric poses, without pins.
// ce is the suite's CE problem, and faults may be nil.
func Objective(s engine.Settings, ce *model.Problem, faults *model.Coverage) (*model.Problem, error) {
	switch s.Text(Metric) {
	case "ce":
		return ce, nil
	case "apfd":
		if faults == nil {
			return nil, errors.New("--metric apfd needs --faults FILE")
		}
		return model.NewAPC(faults), nil
	}
	return model.NewAPC(ce.Coverage), nil
}
