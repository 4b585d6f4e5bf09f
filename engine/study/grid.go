package study

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
)

// The limits on the size of a study.
const (
	// MaxGrid bounds the combinations in a grid that is sampled.
	MaxGrid = 1_000_000_000_000
	// MaxConfigs bounds the combinations that are run.
	MaxConfigs = 500_000
	// MaxRuns bounds suites times combinations times trials.
	MaxRuns = 5_000_000
)

// DefaultTrials is how many seeds a study gives each combination: the fewest runs that a tree gives a leaf.
const DefaultTrials = minChild

// A Grid lists the values to try for each setting. One that it leaves out has its
// default. Each algorithm is crossed only with the settings that it takes.
type Grid map[*engine.Setting][]string

// PaperGrid returns the 34,020 configurations of Conrad et al. (Figures 5 and 6), which stop on stagnancy.
func PaperGrid() Grid {
	return Grid{
		catalog.Algorithm:    {genetic.Method.Name},
		genetic.Selection:    {"ROU", "ROUE", "ROUL", "TRU40", "TRU50", "TRU60", "TOU2", "TOU3", "TOU4", "TOU5"},
		genetic.Crossover:    {"CX", "MPX", "OX1", "OX2", "PMX", "POS", "VR"},
		genetic.Mutation:     {"DM", "EM", "ISM", "IVM", "SIM", "SM"},
		genetic.MutationRate: {"0.1", "0.33", "0.67"},
		genetic.ChildDensity: {"0.5", "0.75", "1"},
		genetic.Population:   {"75", "150", "225"},
		genetic.Elites:       {"0"},
		engine.Stagnancy:     {"20", "30", "40"},
	}
}

// SplitValues splits a list such as "75,150" at its commas.
// Text that is valid as a whole is one value, since some values are lists themselves.
func SplitValues(setting *engine.Setting, list string) []string {
	if _, err := setting.Parse(list); err == nil {
		return []string{list}
	}
	return strings.Split(list, ",")
}

// Add parses a list and adds its values to a setting's.
func (g Grid) Add(setting *engine.Setting, list string) error {
	for _, text := range SplitValues(setting, list) {
		value, err := setting.Parse(text)
		if err != nil {
			return err
		}
		if !slices.Contains(g[setting], value) {
			g[setting] = append(g[setting], value)
		}
	}
	return nil
}

// Values returns the values that a setting takes.
func (g Grid) Values(setting *engine.Setting) []string {
	if len(g[setting]) > 0 {
		return g[setting]
	}
	return []string{setting.Default}
}

// WithBudget returns a grid in which every run has the same number of evaluations, unless g lists a stop rule.
// Without that, a study favours whichever settings spend most.
func (g Grid) WithBudget(evaluations int) Grid {
	budgeted := maps.Clone(g)
	rules := budgetRules(func(s *engine.Setting) []string { return g[s] }, evaluations)
	for _, s := range StopRules {
		if value, ok := rules[s.Name]; ok {
			budgeted[s] = []string{value}
		}
	}
	return budgeted
}

// Continuing returns a grid in which the settings that g leaves out have the values of some earlier runs, where
// those agree. A study so goes on as it began, though the defaults or the default budget have changed since.
func (g Grid) Continuing(earlier Results) Grid {
	continued := maps.Clone(g)
	for _, s := range g.Settings() {
		values := map[string]bool{}
		for _, config := range earlier.Configs {
			if slices.Contains(SettingsOf(catalog.Method(config)), s) {
				values[config.Text(s)] = true
			}
		}
		if g[s] == nil && len(values) == 1 {
			continued[s] = slices.Collect(maps.Keys(values))
		}
	}
	return continued
}

// Defaults returns the configuration that a winner has to beat: the first algorithm, with the default for each
// setting that the grid varies. It keeps the settings that the grid fixes, and the first value of each stop rule.
func (g Grid) Defaults() engine.Settings {
	name := g.Values(catalog.Algorithm)[0]
	config := engine.Settings{catalog.Algorithm.Name: name}
	for _, s := range SettingsOf(MethodNamed(name)) {
		config[s.Name] = s.Default
		values := g.Values(s)
		if len(values) == 1 || slices.Contains(StopRules, s) {
			config[s.Name] = values[0]
		}
	}
	return config
}

// Settings lists the algorithm, and each setting that one of the grid's algorithms takes.
func (g Grid) Settings() []*engine.Setting {
	taken := []*engine.Setting{catalog.Algorithm}
	for _, name := range g.Values(catalog.Algorithm) {
		taken = append(taken, SettingsOf(MethodNamed(name))...)
	}
	return slices.DeleteFunc(catalog.Settings(), func(s *engine.Setting) bool { return !slices.Contains(taken, s) })
}

// Size returns the number of combinations, or some number above MaxGrid.
func (g Grid) Size() (size int) {
	for _, name := range g.Values(catalog.Algorithm) {
		size += g.sizeOf(MethodNamed(name))
	}
	return size
}

func (g Grid) sizeOf(m *engine.Method) int {
	size := 1.0
	for _, setting := range SettingsOf(m) {
		size *= float64(len(g.Values(setting)))
	}
	return int(min(size, MaxGrid+1))
}

// at returns the i-th combination, with every setting of its method spelt out.
func (g Grid) at(i int, methods []*engine.Method, sizes []int) engine.Settings {
	k := 0
	for ; i >= sizes[k]; k++ {
		i -= sizes[k]
	}
	config := engine.Settings{catalog.Algorithm.Name: methods[k].Name}
	for _, setting := range SettingsOf(methods[k]) {
		values := g.Values(setting)
		config[setting.Name] = values[i%len(values)]
		i /= len(values)
	}
	return config
}

// Sample returns n different combinations in a random order, or all of them if n is 0.
// A smaller sample is a prefix of a larger one, so a study can be enlarged, and one
// that is cut short is still a fair sample.
func (g Grid) Sample(n, seed int) ([]engine.Settings, error) {
	size := g.Size()
	if n == 0 || n > size {
		n = size
	}
	switch {
	case size > MaxGrid:
		return nil, fmt.Errorf("the grid has more than %d combinations; list fewer values", MaxGrid)
	case n > MaxConfigs:
		return nil, fmt.Errorf("%d combinations are more than the %d that a study can run; take a sample of them",
			n, MaxConfigs)
	}
	var methods []*engine.Method
	var sizes []int
	for _, name := range g.Values(catalog.Algorithm) {
		methods = append(methods, MethodNamed(name))
		sizes = append(sizes, g.sizeOf(MethodNamed(name)))
	}
	// A Fisher-Yates shuffle that stores only how far each moved entry is from its place.
	rng := engine.NewRand(seed)
	moved := map[int]int{}
	configs := make([]engine.Settings, n)
	for i := range configs {
		j := i + rng.IntN(size-i)
		configs[i] = g.at(j+moved[j], methods, sizes)
		moved[j] = i + moved[i] - j
	}
	return configs, nil
}
