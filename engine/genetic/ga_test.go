package genetic

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/model"
	"frontload/model/modeltest"
)

func drawSettings(t *rapid.T) engine.Settings {
	s := engine.Settings{"population": strconv.Itoa(rapid.IntRange(6, 15).Draw(t, "population"))}
	for _, setting := range []*engine.Setting{Selection, Crossover, Mutation, MutationRate, ChildDensity, Elites} {
		s[setting.Name] = rapid.SampledFrom(setting.Choices).Draw(t, setting.Name)
	}
	return s
}

func start(ctx context.Context, t rapid.TB, p *model.Problem, s engine.Settings) (*engine.Search, *GA) {
	search, err := engine.Start(ctx, Method, p, s)
	if err != nil {
		t.Fatal(err)
	}
	return search, search.Algorithm.(*GA)
}

func step(t rapid.TB, searches ...*engine.Search) {
	for _, s := range searches {
		if err := s.Step(context.Background()); err != nil {
			t.Fatal(err)
		}
	}
}

// census spells out a whole population, and the run's best order and evaluations.
func census(search *engine.Search) string {
	g := search.Algorithm.(*GA)
	text := fmt.Sprintln(g.Best, g.Loss, g.Evaluations)
	for _, x := range g.population {
		text += fmt.Sprintln(x.genes, x.loss)
	}
	return text
}

// drawProblem draws pins, and CE or risk under weights.
func drawProblem(t *rapid.T, suite *model.Suite) (*model.Problem, model.Pins) {
	pins, weighting := modeltest.Pins(t, suite), modeltest.Weighting(t, suite)
	pose := model.NewWeightedCE
	if rapid.Bool().Draw(t, "risk") {
		pose = model.NewRisk
	}
	constraints := modeltest.Pinned(t, suite, pins).Constraints
	return pose(suite.Coverage(), suite.Costs(), weighting).Pinned(constraints), pins
}

func TestEveryIndividualObeysThePinsAndHasItsLossThroughChanges(t *testing.T) {
	ctx := engine.Watched(t.Context())
	rapid.Check(t, func(t *rapid.T) {
		suite := modeltest.Suite(t, 14)
		p, pins := suite.CE(), model.Pins{}
		search, g := start(ctx, t, p, drawSettings(t))
		check := func(order model.Order, loss float64) {
			if !modeltest.Obeys(suite, pins, order) || math.Abs(loss-p.Loss(order)) > 1e-12 {
				t.Fatalf("order %v with loss %v", order, loss)
			}
		}
		for range 3 {
			for range 3 {
				step(t, search)
				for _, x := range g.population {
					check(g.whole(x), x.loss)
				}
				check(g.Best, g.Loss)
				if len(g.population) != search.Settings.Int(Population) || math.Abs(g.record.best.Loss-g.Loss) > 1e-12 {
					t.Fatalf("%d orders; the best has loss %v, and its ancestry %v", g.size, g.Loss, g.record.best.Loss)
				}
			}
			p, pins = drawProblem(t, suite)
			if err := search.Change(ctx, Method, p, drawSettings(t)); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestATraceIsWhatHappenedAndLookingChangesNothing(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		p, settings := modeltest.Suite(t, 14).CE(), drawSettings(t)
		watched, g := start(engine.Watched(ctx), t, p, settings)
		alone, _ := start(ctx, t, p, settings)
		foreseen := g.Inspect(true).(*Inspection).Trace
		for generation := range 4 {
			step(t, watched, alone)
			g.Summary()
			trace := g.Inspect(true).(*Inspection).Trace
			if !slices.Equal(trace.Parents, g.last.parents) ||
				generation == 0 && !slices.Equal(foreseen.Parents, trace.Parents) {
				t.Fatalf("traced the parents %v, not %v", trace.Parents, g.last.parents)
			}
			for pair, m := range trace.Matings {
				trace.MutateEachWay(pair)
				for i, c := range m.Children {
					genes := c.Genes
					if c.Mutant != nil {
						genes = c.Mutant.Genes
					}
					born := g.last.children[2*pair+i].genes
					if !slices.Equal(genes, born) {
						t.Fatalf("traced %v, born %v", genes, born)
					}
				}
				for _, c := range trace.CrossEachWay(pair) {
					if c.Operator == trace.Crossover && !slices.Equal(c.Genes, m.Children[0].Genes) {
						t.Fatalf("side by side %v, born %v", c.Genes, m.Children[0].Genes)
					}
				}
			}
			if census(watched) != census(alone) {
				t.Fatal("looking changed the run")
			}
		}
	})
}

func TestACopyHasTheSamePopulationsAndTrace(t *testing.T) {
	ctx := engine.Watched(t.Context())
	rapid.Check(t, func(t *rapid.T) {
		p, _ := drawProblem(t, modeltest.Suite(t, 14))
		search, g := start(ctx, t, p, drawSettings(t))
		step(t, search)
		twin, matings := search.Copy(), fmt.Sprint(g.trace().Matings[0].Parents)
		step(t, search, search, search)
		got := fmt.Sprint(twin.Algorithm.(*GA).trace().Matings[0].Parents)
		if got != matings {
			t.Fatalf("the copy traces %s, not %s", got, matings)
		}
		step(t, twin, twin, twin)
		if census(twin) != census(search) {
			t.Fatalf("the copy has\n%s, not\n%s", census(twin), census(search))
		}
	})
}

func TestTheRecordCountsEveryChildAndEachAncestorImproves(t *testing.T) {
	search, g := start(engine.Watched(t.Context()), t, wide(60), nil)
	for range 20 {
		step(t, search)
	}
	in := g.Inspect(true).(*Inspection)
	var children int64
	for _, tally := range slices.Concat(in.Crossovers, in.Mutations) {
		children += tally.Total()
	}
	if children != 20*75 {
		t.Errorf("%d children counted", children)
	}
	x := in.Ancestry
	for ; x.Previous != nil; x = x.Previous {
		if x.Loss >= x.Previous.Loss || x.Age <= x.Previous.Age || x.Crossover != "OX2" {
			t.Errorf("%+v follows %+v", x, x.Previous)
		}
	}
	if x.Arrival != Shuffled || !slices.Equal(in.Ancestry.Genes, g.Best[:excerptGenes]) {
		t.Errorf("the ancestry leads from %+v to %+v", x, in.Ancestry)
	}
	crossed, mutated := in.Trace.TryOperators(t.Context())
	for _, tally := range slices.Concat(crossed, mutated) {
		if tally.Total() != 1000 || tally.Worse == 0 {
			t.Errorf("tried %+v", tally)
		}
	}
}

func TestItStopsAtExactlyTheEvaluationsGiven(t *testing.T) {
	for _, budget := range []int64{2, 40, 150, 151, 1000} {
		settings := engine.Settings{"evaluations": fmt.Sprint(budget), "stagnancy": "0"}
		search, err := engine.Solve(t.Context(), Method, wide(30), settings)
		if err != nil || search.Stop != engine.StopEvaluations || search.Progress().Evaluations != budget {
			t.Fatalf("stopped by %s after %d of %d: %v", search.Stop, search.Progress().Evaluations, budget, err)
		}
		step(t, search, search) // the short generation has left the population whole
		g := search.Algorithm.(*GA)
		distinct := map[*individual]bool{}
		for _, x := range slices.Concat(g.population, g.offspring) {
			distinct[x] = true
		}
		if len(distinct) != g.size+g.children {
			t.Errorf("%d individuals for a population of %d", len(distinct), g.size)
		}
	}
}

func wide(tests int) *model.Problem {
	rng, seconds, covers := engine.NewRand(1), make([]float64, tests), make([][]int, tests)
	for i := range covers {
		seconds[i], covers[i] = rng.Float64(), []int{rng.IntN(300), 300 + rng.IntN(50)}
	}
	return modeltest.New(seconds, covers...).CE()
}

func TestSameResultOnAnyNumberOfCoresAndAfterAbandonedWork(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	var want string
	for _, cores := range []int{1, 2, 7} {
		p := wide(2000)
		search, g := start(engine.WithCores(t.Context(), cores), t, p, engine.Settings{"population": "100"})
		for range 5 {
			if cores > 1 && (search.Step(cancelled) == nil ||
				search.Change(cancelled, Method, p.Pinned(nil), nil) == nil) {
				t.Fatal("cancelled work succeeded")
			}
			step(t, search)
		}
		if cores == 1 {
			want = census(search)
		} else if g.evaluator.scratches[1] == nil || census(search) != want {
			t.Errorf("%d cores give another population, or were not used", cores)
		}
	}
}

func TestAPanicOnAnotherCoreReachesTheCaller(t *testing.T) {
	e, helped := newEvaluator(wide(1000), 2), make(chan struct{})
	defer func() {
		err, _ := recover().(error)
		if err == nil || !strings.Contains(err.Error(), "oh no") {
			t.Errorf("recovered %v", err)
		}
	}()
	first := e.scratch(0)
	_ = e.forEach(t.Context(), 100, func(s *scratch, _ int) {
		if s != first {
			close(helped)
			panic("oh no")
		}
		<-helped
	})
}

func TestGenerationsDoNotAllocate(t *testing.T) {
	for i, crossover := range Crossover.Choices {
		settings := engine.Settings{
			"crossover": crossover, "selection": Selection.Choices[i], "mutation": Mutation.Choices[i%6],
		}
		search, _ := start(t.Context(), t, wide(100), settings)
		step(t, search, search)
		allocations := testing.AllocsPerRun(20, func() { _ = search.Step(t.Context()) })
		if allocations > 0 {
			t.Errorf("%s: %v allocations a generation", crossover, allocations)
		}
	}
}

func TestElitesKeepTheBestInThePopulation(t *testing.T) {
	settings := engine.Settings{"elites": "1", "selection": "ROU", "crossover": "VR", "child-density": "1"}
	search, g := start(t.Context(), t, wide(60), settings)
	for range 30 {
		step(t, search)
		if g.population[0].loss != g.Loss {
			t.Fatalf("the population's best is %v, the run's %v", g.population[0].loss, g.Loss)
		}
	}
}

func TestFindsTheOrderThatFoolsGreedy(t *testing.T) {
	p := modeltest.New([]float64{1, 1, 2.45, 1}, []int{1}, []int{2}, []int{1, 2, 3}, []int{3}).CE()
	search, err := engine.Solve(t.Context(), Method, p, nil)
	if err != nil || search.Stop != engine.StopStagnancy || math.Abs(1-search.Progress().Loss-0.633) > 0.001 {
		t.Errorf("CE %v, stop %q, error %v", 1-search.Progress().Loss, search.Stop, err)
	}
}
