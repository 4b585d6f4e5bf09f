package plan

import (
	"slices"

	"frontload/model"
)

// Scores are an order's values under each metric that applies. The others are nil.
type Scores struct {
	// CE, ReverseCE and APC are as the papers define them, whatever the weights. They need coverage.
	CE        *float64 `json:"ce,omitempty"`
	ReverseCE *float64 `json:"reverse_ce,omitempty"`
	APC       *float64 `json:"apc,omitempty"`
	// WeightedCE needs a person's weights.
	WeightedCE *float64 `json:"weighted_ce,omitempty"`
	// Risk is given when it is the plan's metric.
	Risk *float64 `json:"risk,omitempty"`
	// APFD and APFDc need faults.
	APFD  *float64 `json:"apfd,omitempty"`
	APFDc *float64 `json:"apfdc,omitempty"`
}

// Scores scores an order of every test.
func (p *Plan) Scores(order model.Order) (s Scores) {
	if p.HasCoverage() {
		reverse := slices.Clone(order)
		slices.Reverse(reverse)
		s.CE = new(1 - p.CE().Loss(order))
		s.ReverseCE = new(1 - p.CE().Loss(reverse))
		s.APC = new(1 - model.NewAPC(p.CE().Coverage).Loss(order))
	}
	if len(p.Pins.Weights) > 0 && p.WeightedCE() != nil {
		s.WeightedCE = new(1 - p.WeightedCE().Loss(order))
	}
	if p.Metric() == Risk {
		s.Risk = new(1 - p.Risk().Loss(order))
	}
	if p.Faults != nil {
		s.APFD = new(1 - model.NewAPC(p.Faults).Loss(order))
		s.APFDc = new(model.NewCE(p.Faults, p.Suite.Costs()).APFDc(order))
	}
	return s
}

// PlainCE reports whether the plan maximises CE exactly as the paper has it, with no weights.
func (p *Plan) PlainCE() bool { return p.Metric() == CE && len(p.Pins.Weights) == 0 }

// CELoss returns a result's loss under the paper's CE, whatever the plan's metric. It needs coverage.
func (p *Plan) CELoss(result *Result) float64 {
	if p.PlainCE() {
		return result.Loss
	}
	return p.CE().Loss(result.Order)
}

// CoveredBy returns the share of the requirements that some tests cover. It needs coverage.
func (p *Plan) CoveredBy(tests model.Order) float64 {
	covered := make([]bool, len(p.Suite.Requirements))
	count := 0
	for _, t := range tests {
		for _, r := range p.Suite.Tests[t].Covers {
			if !covered[r] {
				covered[r] = true
				count++
			}
		}
	}
	return float64(count) / float64(len(covered))
}

// ClearedBy returns the share of the risk that some tests clear.
func (p *Plan) ClearedBy(tests model.Order) float64 {
	if len(tests) == 0 {
		return 0
	}
	return p.Cleared(tests)[len(tests)-1]
}

// A Tally counts the evidence that bears on a suite.
type Tally struct {
	ChangedRequirements, ChangedFiles int
	// New, Edited and Failed count tests. Failed is those that have failed lately.
	New, Edited, Failed int
}

// Tally counts the plan's evidence.
func (f *facts) Tally() (tally Tally) {
	for _, change := range f.changes() {
		if change != unchanged {
			tally.ChangedRequirements++
		}
	}
	files := map[string]bool{}
	for _, change := range f.evidence.Files {
		if len(f.tests(change.Tests)) > 0 {
			files[change.File] = true
		}
	}
	tally.ChangedFiles = len(files)
	for _, reason := range f.Reasons() {
		if reason&NewTest != 0 {
			tally.New++
		}
		if reason&Edited != 0 {
			tally.Edited++
		}
		if reason&(FailedBefore|FailedLastTime) != 0 {
			tally.Failed++
		}
	}
	return tally
}
