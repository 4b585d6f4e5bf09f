package genetic

import (
	"maps"
	"path"
	"testing"

	"frontload/engine"
	"frontload/model"
	"frontload/model/format"
	"frontload/model/modeltest"
)

// textbook is the settings of the plain GA that speed is measured against.
var textbook = engine.Settings{
	"selection": "TRU40", "crossover": "OX2", "mutation": "ISM", "mutation-rate": "0.33", "population": "150",
	"child-density": "1", "elites": "0", "stagnancy": "0", "generations": "400",
}

func load(b *testing.B, name string) *model.Suite {
	suite, _, err := format.Load(b.Context(), modeltest.Data(b, name+"Coverage.dat"), format.Options{})
	if err != nil {
		b.Fatal(err)
	}
	return suite
}

func solve(b *testing.B, p *model.Problem, settings engine.Settings) {
	for b.Loop() {
		search, err := engine.Solve(b.Context(), Method, p, settings)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(1-search.Progress().Loss, "CE")
	}
}

// BenchmarkGA times 400 generations, without pins and with ten of all four kinds.
func BenchmarkGA(b *testing.B) {
	for _, name := range []string{"gelations/GB", "gelations/JD", "gelations/RP", "gelations/AD", "go/Json", "go/MultiA"} {
		suite := load(b, name)
		id := func(i int) string { return suite.Tests[i*len(suite.Tests)/14].ID }
		pins := model.Pins{
			First: []string{id(0), id(7)}, Last: []string{id(1), id(8)},
			At:     map[int]string{5: id(2), 20: id(9), 40: id(3)},
			Before: [][2]string{{id(10), id(4)}, {id(5), id(11)}, {id(12), id(6)}},
		}
		b.Run(path.Base(name), func(b *testing.B) { solve(b, suite.CE(), textbook) })
		b.Run(path.Base(name)+"+pins", func(b *testing.B) { solve(b, modeltest.Pinned(b, suite, pins), textbook) })
	}
}

// BenchmarkOperators times 100 generations with each operator in turn.
func BenchmarkOperators(b *testing.B) {
	for _, name := range []string{"go/Json", "go/MultiA"} {
		p := load(b, name).CE()
		for _, setting := range []*engine.Setting{Selection, Crossover, Mutation} {
			for _, value := range setting.Choices {
				settings := maps.Clone(textbook)
				settings["generations"], settings[setting.Name] = "100", value
				b.Run(path.Join(path.Base(name), setting.Name, value), func(b *testing.B) { solve(b, p, settings) })
			}
		}
	}
}
