package cli

import (
	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model"
)

// orderJSON is what order prints with --json. docs/commands.md defines its fields.
type orderJSON struct {
	Order     []string `json:"order"`
	Objective string   `json:"objective"`
	CE        *float64 `json:"ce,omitempty"`
	Ceiling   *float64 `json:"ceiling,omitempty"`

	// These stand in for Ceiling when the search maximised anything but the paper's CE.
	Metric       string             `json:"metric,omitempty"`
	Weights      map[string]float64 `json:"weights,omitempty"`
	Score        *float64           `json:"score,omitempty"`
	ScoreCeiling *float64           `json:"score_ceiling,omitempty"`

	Optimal     bool        `json:"optimal"`
	Algorithm   string      `json:"algorithm"`
	Seed        int         `json:"seed"`
	Generations int         `json:"generations"`
	Evaluations int64       `json:"evaluations"`
	Stop        engine.Stop `json:"stop"`
	Seconds     float64     `json:"seconds"`

	Kept    *keptJSON         `json:"kept,omitempty"`
	Reasons map[string]string `json:"reasons,omitempty"`
	// Alternatives begins with the order above.
	Alternatives []alternativeJSON `json:"alternatives,omitempty"`
}

// keptJSON says what a budget or a confidence has kept.
type keptJSON struct {
	Tests       int     `json:"tests"`
	LeftOut     int     `json:"left_out"`
	Seconds     float64 `json:"seconds"`
	RiskCleared float64 `json:"risk_cleared"`
}

type alternativeJSON struct {
	Order []string `json:"order"`
	CE    *float64 `json:"ce,omitempty"`
	Score *float64 `json:"score,omitempty"`
}

func newOrderJSON(p *plan.Plan, results []*plan.Result, withAlternatives bool) orderJSON {
	best := results[0]
	first := newAlternativeJSON(p, best)
	out := orderJSON{
		Order:       first.Order,
		Objective:   describeObjective(p),
		CE:          first.CE,
		Score:       first.Score,
		Optimal:     best.Optimal,
		Algorithm:   best.Search.Method.Name,
		Seed:        p.Settings.Int(engine.Seed),
		Generations: best.Search.Generation,
		Evaluations: best.Search.Progress().Evaluations,
		Stop:        best.Search.Stop,
		Seconds:     best.Search.Elapsed.Seconds(),
		Reasons:     reasonsByID(p, best.Kept),
	}
	var ceiling *float64
	if best.Bounded {
		ceiling = new(1 - best.Floor)
	}
	if p.PlainCE() {
		out.Ceiling = ceiling
	} else {
		out.Metric = p.Metric()
		out.Weights = weightsByName(p.Pins.Weights)
		out.ScoreCeiling = ceiling
	}
	if !p.Limit.None() {
		out.Kept = &keptJSON{len(best.Kept), len(best.Order) - len(best.Kept), p.Duration(best.Kept), p.ClearedBy(best.Kept)}
	}
	if withAlternatives {
		for _, result := range results {
			out.Alternatives = append(out.Alternatives, newAlternativeJSON(p, result))
		}
	}
	return out
}

func newAlternativeJSON(p *plan.Plan, result *plan.Result) alternativeJSON {
	out := alternativeJSON{Order: p.Suite.IDs(result.Kept)}
	if p.HasCoverage() {
		out.CE = new(1 - p.CELoss(result))
	}
	if !p.PlainCE() {
		out.Score = new(1 - result.Loss)
	}
	return out
}

func reasonsByID(p *plan.Plan, tests model.Order) map[string]string {
	reasons := map[string]string{}
	for _, t := range tests {
		why := p.Why(t)
		if why != "" {
			reasons[p.Suite.Tests[t].ID] = why
		}
	}
	return reasons
}

func weightsByName(weights model.Weights) map[string]float64 {
	byName := map[string]float64{}
	for place, weight := range weights {
		byName[place.String()] = weight
	}
	return byName
}
