package plan_test

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/format"
	"frontload/model/modeltest"
)

// These benchmarks measure how soon orders find seeded faults. Run each once: -benchtime 1x.

// modules holds the suites in the faults folder. The risk model was chosen on the first five, and
// the others were measured afterwards.
var modules = map[string][]string{
	"tuned":    {"bitset", "cobra", "gjson", "kong", "stats"},
	"held-out": {"btree", "colorful", "decimal", "humanize", "pflag", "runewidth", "semver", "snappy", "toml", "uniseg"},
}

// A mutant is a seeded fault, and the tests that fail under it.
type mutant struct {
	place   model.Place
	failing []int32
}

func readMutants(b *testing.B, module string) (*model.Suite, []*mutant) {
	suite, _, err := format.Load(b.Context(), modeltest.Data(b, "faults/"+module+".json"), format.Options{})
	if err != nil {
		b.Fatal(err)
	}
	index := suite.Index()
	byName := map[string]*mutant{}
	var mutants []*mutant
	err = format.ReadTable(modeltest.Data(b, "faults/"+module+"-faults.tsv"), func(line int, cells []string) error {
		if line == 1 {
			return nil
		}
		if byName[cells[1]] == nil {
			where, _, _ := strings.Cut(cells[1], "#")
			place, err := model.ParsePlace(where)
			if err != nil {
				return err
			}
			byName[cells[1]] = &mutant{place: place}
			mutants = append(mutants, byName[cells[1]])
		}
		byName[cells[1]].failing = append(byName[cells[1]].failing, index[cells[0]])
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	return suite, mutants
}

// firstFailure returns the test time until the first test that fails under the mutant has ended.
func (m *mutant) firstFailure(s *model.Suite, order model.Order) (seconds float64, found bool) {
	for _, t := range order {
		seconds += s.Tests[t].Seconds
		if slices.Contains(m.failing, t) {
			return seconds, true
		}
	}
	return seconds, false
}

func totalWait(s *model.Suite, order model.Order, mutants ...*mutant) (total float64) {
	for _, m := range mutants {
		seconds, _ := m.firstFailure(s, order)
		total += seconds
	}
	return total
}

func bestOrder(b *testing.B, s *model.Suite, metric string) (*plan.Plan, model.Order) {
	p := mustPlan(b, plan.Request{Suite: s, Settings: engine.Settings{"metric": metric}})
	result, err := p.Solve(context.Background())
	if err != nil {
		b.Fatal(err)
	}
	return p, result.Order
}

// forEachModule reports a figure for each module, and then their geometric mean.
func forEachModule(b *testing.B, measure func(s *model.Suite, mutants []*mutant) float64) {
	for _, set := range []string{"tuned", "held-out"} {
		b.Run(set, func(b *testing.B) {
			product := 1.0
			for _, module := range modules[set] {
				figure := measure(readMutants(b, module))
				b.ReportMetric(figure, module)
				product *= figure
			}
			b.ReportMetric(math.Pow(product, 1/float64(len(modules[set]))), "geomean")
		})
	}
}

// BenchmarkFaultsAgainstCE says how many times sooner risk finds a mutant than the best CE order.
func BenchmarkFaultsAgainstCE(b *testing.B) {
	forEachModule(b, func(s *model.Suite, mutants []*mutant) float64 {
		_, byCE := bestOrder(b, s, plan.CE)
		_, byRisk := bestOrder(b, s, plan.Risk)
		return totalWait(s, byCE, mutants...) / totalWait(s, byRisk, mutants...)
	})
}

// BenchmarkFaultsKnown says how many times sooner than the best CE order one finds a mutant that was
// made knowing which tests fail. No order that is made without that can do better.
func BenchmarkFaultsKnown(b *testing.B) {
	forEachModule(b, func(s *model.Suite, mutants []*mutant) float64 {
		known := &model.Suite{Requirements: make([]model.Requirement, len(mutants))}
		for _, test := range s.Tests {
			known.Tests = append(known.Tests, model.Test{ID: test.ID, Seconds: test.Seconds})
		}
		for i, m := range mutants {
			for _, t := range m.failing {
				known.Tests[t].Covers = append(known.Tests[t].Covers, int32(i))
			}
		}
		_, byCE := bestOrder(b, s, plan.CE)
		_, best := bestOrder(b, known, plan.CE)
		return totalWait(s, byCE, mutants...) / totalWait(s, best, mutants...)
	})
}

// BenchmarkFaultsInAChange says how many times sooner risk finds a mutant than tiers do, when the
// mutant is part of a change.
func BenchmarkFaultsInAChange(b *testing.B) {
	forEachModule(b, func(s *model.Suite, mutants []*mutant) float64 {
		_, byCE := bestOrder(b, s, plan.CE)
		random := rand.New(rand.NewPCG(1, 1))
		var tiersWait, riskWait float64
		for _, m := range mutants {
			p := mustPlan(b, plan.Request{Suite: s, Evidence: changeAround(s, m, random)})
			tiersWait += totalWait(s, inTiers(p, byCE), m)
			byRisk, err := p.Order(b.Context())
			if err != nil {
				b.Fatal(err)
			}
			riskWait += totalWait(s, byRisk, m)
		}
		return tiersWait / riskWait
	})
}

// changeAround returns a change to the mutant's line and to ten blocks chosen at random.
func changeAround(s *model.Suite, m *mutant, random *rand.Rand) (e plan.Evidence) {
	e.Lines = append(e.Lines, plan.ChangedLines{File: m.place.Path, Line: m.place.Line})
	for range 10 {
		block := s.Requirements[random.IntN(len(s.Requirements))]
		e.Lines = append(e.Lines, plan.ChangedLines{File: block.File, Line: (block.Line + block.EndLine + 1) / 2})
	}
	return e
}

// inTiers is the rule of the first release: the tests that cover a change go first, each ranked by its
// time multiplied by its place among them in the CE order.
func inTiers(p *plan.Plan, byCE model.Order) model.Order {
	var touched, rest model.Order
	rank := map[int32]float64{}
	for _, t := range byCE {
		if p.Reasons()[t] == 0 {
			rest = append(rest, t)
			continue
		}
		touched = append(touched, t)
		rank[t] = float64(len(touched)) * p.Suite.Tests[t].Seconds
	}
	slices.SortStableFunc(touched, func(a, b int32) int { return cmp.Compare(rank[a], rank[b]) })
	return append(touched, rest...)
}

// BenchmarkFaultsAtConfidence95 gives the percentage of mutants that the tests kept find, and of the
// suite's time that they take.
func BenchmarkFaultsAtConfidence95(b *testing.B) {
	for _, module := range slices.Concat(modules["tuned"], modules["held-out"]) {
		b.Run(module, func(b *testing.B) {
			s, mutants := readMutants(b, module)
			p, order := bestOrder(b, s, plan.Risk)
			kept := p.WithLimit(plan.Limit{Confidence: 0.95}).Keep(order)
			found := 0
			for _, m := range mutants {
				if _, ok := m.firstFailure(s, kept); ok {
					found++
				}
			}
			b.ReportMetric(100*float64(found)/float64(len(mutants)), "%found")
			b.ReportMetric(100*p.Duration(kept)/s.Seconds(), "%time")
		})
	}
}
