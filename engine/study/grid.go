// Package study runs searches many times over and analyses the results: races between
// algorithms, grids of settings, regression trees, densities and rank statistics.
package study

import (
	"fmt"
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

// DefaultTrials is the fewest runs that a tree gives a leaf. Five against five can reach p = 0.008.
const DefaultTrials = minChild

// A Grid lists the values to try for each setting. One that it leaves out has its
// default. Each algorithm is crossed only with the settings that it takes.
type Grid map[*engine.Setting][]string

// PaperGrid returns the 34,020 configurations of Conrad et al. (Figures 5 and 6).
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

// Add parses a list such as "75,150" and adds its values to a setting's.
// Text that is valid as a whole is one value, since some values are lists themselves.
func (g Grid) Add(setting *engine.Setting, list string) error {
	texts := []string{list}
	if _, err := setting.Parse(list); err != nil {
		texts = strings.Split(list, ",")
	}
	for _, text := range texts {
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
	if values := g[setting]; len(values) > 0 {
		return values
	}
	return []string{setting.Default}
}

// settingsOf lists the settings that make up a configuration of a method. The seed is not one.
func settingsOf(m *engine.Method) []*engine.Setting {
	return slices.DeleteFunc(slices.Concat(m.Settings, engine.Common), func(s *engine.Setting) bool { return s == engine.Seed })
}

// Settings lists the algorithm, and each setting that one of the grid's algorithms takes.
func (g Grid) Settings() []*engine.Setting {
	taken := []*engine.Setting{catalog.Algorithm}
	for _, name := range g.Values(catalog.Algorithm) {
		taken = append(taken, settingsOf(methodNamed(name))...)
	}
	return slices.DeleteFunc(catalog.Settings(), func(s *engine.Setting) bool { return !slices.Contains(taken, s) })
}

func methodNamed(name string) *engine.Method {
	return catalog.Method(engine.Settings{catalog.Algorithm.Name: name})
}

// Size returns the number of combinations, or some number above MaxGrid.
func (g Grid) Size() (size int) {
	for _, name := range g.Values(catalog.Algorithm) {
		size += g.sizeOf(methodNamed(name))
	}
	return size
}

func (g Grid) sizeOf(m *engine.Method) int {
	size := 1.0
	for _, setting := range settingsOf(m) {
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
	for _, setting := range settingsOf(methods[k]) {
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
		return nil, fmt.Errorf("%d combinations are more than the %d that a study can run; take a sample of them", n, MaxConfigs)
	}
	var methods []*engine.Method
	var sizes []int
	for _, name := range g.Values(catalog.Algorithm) {
		methods, sizes = append(methods, methodNamed(name)), append(sizes, g.sizeOf(methodNamed(name)))
	}
	// A Fisher-Yates shuffle that stores only how far each moved entry is from its place.
	rng, moved, configs := engine.NewRand(seed), map[int]int{}, make([]engine.Settings, n)
	for i := range configs {
		j := i + rng.IntN(size-i)
		configs[i] = g.at(j+moved[j], methods, sizes)
		moved[j] = i + moved[i] - j
	}
	return configs, nil
}
