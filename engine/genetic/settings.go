package genetic

import (
	"fmt"
	"math"
	"slices"

	"frontload/engine"
	"frontload/model"
)

// Method is the genetic algorithm.
var Method = &engine.Method{
	Name: "ga", Title: "Genetic algorithm",
	Meaning: "breeds a population of orders by selection, crossover and mutation",
	Settings: []*engine.Setting{
		Selection, Crossover, Mutation, MutationRate, ChildDensity, Population, Elites, engine.Stagnancy,
	},
	New: newGA, AtomicSteps: true,
	Check: func(p *model.Problem, s engine.Settings) error {
		_, err := newConfig(s, p.Tests())
		return err
	},
}

// The settings of the genetic algorithm.
var (
	Selection = &engine.Setting{
		Name: "selection", Meaning: "how parents are chosen", Default: "TRU40",
		Range:   "ROU, ROUE, ROUL, TRU1 to TRU100 or TOU1 to TOU10000",
		Choices: []string{"ROU", "ROUE", "ROUL", "TRU40", "TRU50", "TRU60", "TOU2", "TOU3", "TOU4", "TOU5"},
		Canonical: func(text string) (string, bool) {
			s, size, ok := parseSelection(text)
			if !ok {
				return "", false
			}
			return s.label(size), true
		},
		Explain: func(value string) string {
			s, size, _ := parseSelection(value)
			return s.explain(size)
		},
	}
	Crossover = operators("crossover", "how two parents make two children", "OX2", crossovers,
		func(c crossover) (string, string) { return c.name, c.meaning })
	Mutation = operators("mutation", "how a child is changed at random", "ISM", mutations,
		func(m mutation) (string, string) { return m.name, m.meaning })
	MutationRate = engine.Float("mutation-rate", "the chance that a child is mutated",
		0.33, 0, 1, 0, 0.1, 0.33, 0.67, 1)
	ChildDensity = engine.Float("child-density", "the share of the population that children replace each generation",
		0.5, 0, 1, 0.25, 0.5, 0.75, 1)
	Population = engine.Int("population", "how many orders breed",
		150, 2, 100_000, 10, 30, 75, 150, 225, 500, 1000)
	Elites = engine.Int("elites", "how many of the best orders always survive",
		1, 0, 100_000, 0, 1, 2, 5)
)

// operators declares the setting that chooses a row of a table of operators.
func operators[T any](name, meaning, preset string, table []T, describe func(T) (string, string)) *engine.Setting {
	names, meanings := make([]string, len(table)), make([]string, len(table))
	for i, row := range table {
		names[i], meanings[i] = describe(row)
	}
	s := engine.Choice(name, meaning, preset, names...)
	s.Explain = func(value string) string { return meanings[slices.Index(names, value)] }
	return s
}

// mostGenes bounds population times tests. Each gene takes up to 8 bytes.
const mostGenes = 250_000_000

// config is the settings, parsed.
type config struct {
	selection              *selection
	selectionSize          int
	crossover              *crossover
	mutation               *mutation
	mutationRate           float64
	size, children, elites int
}

func newConfig(s engine.Settings, tests int) (config, error) {
	c := config{
		crossover:    &crossovers[slices.Index(Crossover.Choices, s.Text(Crossover))],
		mutation:     &mutations[slices.Index(Mutation.Choices, s.Text(Mutation))],
		mutationRate: s.Float(MutationRate), size: s.Int(Population), elites: s.Int(Elites),
	}
	c.selection, c.selectionSize, _ = parseSelection(s.Text(Selection))
	budget := s.Int(engine.Evaluations)
	if budget > 0 {
		// Generation 0 is scored whole, so it must fit in the budget, as far as it can and still breed.
		c.size = min(c.size, max(budget, c.elites+1, 2))
	}
	children := int(math.Round(s.Float(ChildDensity) * float64(c.size)))
	c.children = min(max(1, children), c.size-c.elites)
	switch {
	case s.Float(ChildDensity) == 0:
		return c, fmt.Errorf("%s must be above 0, or there are no children", ChildDensity.Name)
	case c.elites >= c.size:
		return c, fmt.Errorf("%d elites leave no room for children in a population of %d", c.elites, c.size)
	case c.size > mostGenes/tests:
		return c, fmt.Errorf("a population of %d is too large for %d tests: the limit is %d",
			c.size, tests, mostGenes/tests)
	}
	return c, nil
}
