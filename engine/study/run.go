package study

import (
	"context"
	"fmt"
	"strconv"

	"frontload/engine"
	"frontload/engine/catalog"
)

// A Run is the outcome of one search.
type Run struct {
	// Suite and Config index the lists of the same names in Results.
	Suite, Config int32
	Seed          int
	// Score is the metric that the search maximised. CE is 0 for a suite with no coverage.
	Score, CE   float64
	Generations int
	Evaluations int64
	Seconds     float64
	Stop        engine.Stop
}

// Results are runs with what they refer to.
type Results struct {
	Metric  string
	Suites  []string
	Configs []engine.Settings
	Runs    []Run
}

// Perform searches with the run's seed on one core, and fills in the outcome. It calls any watchers at the start
// and after each step, and returns the search's last progress. It fails if ctx cuts the search short.
func (r *Run) Perform(
	ctx context.Context, subject Subject, config engine.Settings, watchers ...func(*engine.Search),
) (*engine.Progress, error) {
	ctx = engine.Serial(ctx)
	settings := config.With(engine.Seed, strconv.Itoa(r.Seed))
	search, err := engine.Start(ctx, catalog.Method(config), subject.Problem, settings)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", subject.Name, err)
	}
	for _, watch := range watchers {
		watch(search)
	}
	if err := search.Run(ctx, watchers...); err != nil {
		return nil, fmt.Errorf("%s: %w", subject.Name, err)
	}
	if search.Stop == engine.StopInterrupted {
		return nil, ctx.Err()
	}
	order := search.Order()
	r.Score = 1 - subject.Problem.Loss(order)
	if subject.CE != nil {
		r.CE = 1 - subject.CE.Loss(order)
	}
	r.Generations = search.Generation
	r.Evaluations = search.Progress().Evaluations
	r.Seconds = search.Elapsed.Seconds()
	r.Stop = search.Stop
	return search.Progress(), nil
}
