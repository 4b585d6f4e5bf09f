package study

import (
	"math"
	"slices"
	"testing"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
)

// idleGrid varies only the mutation operator, at a rate at which nothing mutates.
func idleGrid(mutations ...string) Grid {
	return Grid{
		catalog.Algorithm: {"ga"}, genetic.Mutation: mutations, genetic.MutationRate: {"0"},
		genetic.Population: {"10"}, engine.Evaluations: {"40"}, engine.Stagnancy: {"0"},
	}
}

func analysed(t *testing.T, p *Plan) *Analysis {
	t.Helper()
	results := p.Results()
	results.Runs = perform(t, p)
	return results.Analyse()
}

func checked(t *testing.T, p *Plan, a *Analysis) *Outcome {
	t.Helper()
	check := must(p.Check(a.Leader(), a.CheckRuns()))
	if err := check.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return check.Outcome()
}

// It counts any claim as naming a winner: an effect, a star in the tree, or a recommendation.
func TestSettingsThatDoNothingRarelyWin(t *testing.T) {
	if testing.Short() {
		t.Skip("does hundreds of studies")
	}
	const studies = 200
	for _, grid := range []Grid{idleGrid(genetic.Mutation.Choices...), idleGrid("DM", "EM")} {
		named := 0
		for seed := range studies {
			p := must(NewPlan(subjects("a"), grid, 0, DefaultTrials, seed))
			a := analysed(t, p)
			if a.Factors[0].Detected() || a.Findings[0].Tree.Detected || checked(t, p, a).Verdict() == Better {
				named++
			}
		}
		t.Logf("%d operators: a winner in %d of %d studies", len(grid[genetic.Mutation]), named, studies)
		if named > studies/20 {
			t.Errorf("that is over 5%%")
		}
	}
}

// In a thin sample, one value of an idle setting may happen to go with the good values of others.
// More trials of the same combinations must not make that look like an effect.
func TestAnIdleSettingInASampledGridRarelyMatters(t *testing.T) {
	if testing.Short() {
		t.Skip("does hundreds of studies")
	}
	const studies = 200
	grid := PaperGrid()
	idle, found := 0, 0
	for seed := range studies {
		r := Results{Metric: "ce", Suites: []string{"a"}, Configs: must(grid.Sample(40, seed))}
		rng := engine.NewRand(seed)
		for i := range 5 * len(r.Configs) {
			config := r.Configs[i/5]
			score := config.Float(genetic.MutationRate) + config.Float(genetic.Population)/1000 + rng.Float64()/100
			r.Runs = append(r.Runs, Run{Config: int32(i / 5), Score: score})
		}
		for _, f := range r.Analyse().Factors {
			switch {
			case !f.Detected() || f.Setting == genetic.Population:
			case f.Setting == genetic.MutationRate:
				found++
			default:
				idle++
			}
		}
	}
	if idle > studies/20 || found < studies {
		t.Errorf("in %d studies, idle settings mattered %d times, and the real one %d", studies, idle, found)
	}
}

func TestARealEffectIsFoundAndItsLeaderWasRun(t *testing.T) {
	grid := Grid{
		catalog.Algorithm: {"ga"}, genetic.Population: {"8", "400"}, genetic.Elites: {"1", "2"},
		genetic.MutationRate: {"1"},
	}.WithBudget(500)
	p := must(NewPlan(subjects("a", "b"), grid, 0, 8, 1))
	a := analysed(t, p)
	population, leader := a.Factors[0], a.Leader()
	if population.Setting != genetic.Population || population.Best != 0 ||
		!slices.Equal(population.Worse, []bool{false, true}) {
		t.Errorf("got %+v", population)
	}
	fewest, most := a.Spending()
	if fewest != 500 || most != 500 {
		t.Errorf("runs spent from %v to %v", fewest, most)
	}
	wasRun := slices.ContainsFunc(p.configs, func(c engine.Settings) bool { return Key(c) == Key(leader) })
	if !wasRun || leader["population"] != "8" || a.Findings[0].Tree.Best().Rule != "population < 204" {
		t.Errorf("the leader is %v, in\n%s", leader, outline(a.Findings[0].Tree, ""))
	}
	o := checked(t, p, a)
	defaults := o.Defaults.Config
	if o.Verdict() != Better || defaults["population"] != "150" || defaults["mutation-rate"] != "1" ||
		o.Defaults.Evaluations != 500 {
		t.Errorf("the check gives %+v", o)
	}
}

func TestChecksUseFreshSeeds(t *testing.T) {
	p := must(NewPlan(subjects("a"), smallGrid(), 0, 3, 1))
	for _, run := range must(p.Check(p.configs[0], 5)).schedule {
		if run.Seed < SeedRange+MaxRuns {
			t.Errorf("a study could have the seed %d", run.Seed)
		}
	}
}

func TestRepeatsOfADeterministicRunAreNoEvidence(t *testing.T) {
	p := must(NewPlan(subjects("a"), Grid{catalog.Algorithm: {"ratio", "greedy"}}, 0, 20, 1))
	a := analysed(t, p)
	if a.Factors[0].Detected() || a.Findings[0].Tree.Detected || len(a.Findings[0].All.Scores) != 2 {
		t.Errorf("p is %v, from %v", a.Factors[0].P, a.Findings[0].All.Scores)
	}
}

func TestCellsAreMeansByTwoFactors(t *testing.T) {
	r := Results{Metric: "ce", Suites: []string{"a"}, Configs: []engine.Settings{
		{"population": "10", "elites": "0"}, {"population": "10", "elites": "1"}, {"population": "20", "elites": "1"},
	}}
	r.Runs = []Run{{Score: 0.25}, {Score: 0.75}, {Config: 1, Score: 0.125}, {Config: 2, Score: 1}}
	a := r.Analyse()
	cells := a.Findings[0].Cells(a.Factors[0], a.Factors[1])
	if a.Factors[0].Setting != genetic.Population || !slices.Equal(cells[0], []float64{0.5, 0.125}) ||
		!math.IsNaN(cells[1][0]) || cells[1][1] != 1 {
		t.Errorf("got %v", cells)
	}
}

func TestOnlyAGridWithNoStopRuleGetsTheBudget(t *testing.T) {
	for want, grid := range map[string]Grid{
		"777 0":  {},
		"777 0 ": {engine.Stagnancy: {"0"}},
		"50 0":   {engine.Evaluations: {"50"}},
		"50 9":   {engine.Evaluations: {"50"}, engine.Stagnancy: {"9"}},
		"0 40":   {engine.Generations: {"100"}},
		"0 40 ":  {engine.Evaluations: {"0"}},
		"0 20":   PaperGrid(),
	} {
		budgeted := grid.WithBudget(777)
		got := budgeted.Values(engine.Evaluations)[0] + " " + budgeted.Values(engine.Stagnancy)[0]
		if got != want && got+" " != want {
			t.Errorf("%v gives evaluations and stagnancy %s, want %s", grid, got, want)
		}
	}
}
