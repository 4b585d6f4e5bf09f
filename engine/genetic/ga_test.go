package genetic

import (
	"context"
	"math"
	"runtime"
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

func start(t rapid.TB, p *model.Problem, s engine.Settings) (*engine.Search, *GA) {
	search, err := engine.Start(context.Background(), Method, p, s)
	if err != nil {
		t.Fatal(err)
	}
	return search, search.Algorithm.(*GA)
}

func step(t rapid.TB, s *engine.Search) {
	if err := s.Step(context.Background()); err != nil {
		t.Fatal(err)
	}
}

func TestEveryIndividualObeysThePinsThroughChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		suite, pins := modeltest.Suite(t, 14), model.Pins{}
		search, g := start(t, suite.CE(), drawSettings(t))
		for range 3 {
			for range 3 {
				step(t, search)
				for _, x := range g.population {
					whole := g.problem.Layout.Expand(make(model.Order, len(suite.Tests)), x.genes)
					if !modeltest.Obeys(suite, pins, whole) || math.Abs(1-x.loss-modeltest.CE(suite, whole)) > 1e-12 {
						t.Fatalf("individual %v with loss %v", whole, x.loss)
					}
				}
				if !modeltest.Obeys(suite, pins, g.Best) || math.Abs(g.Loss-g.problem.Loss(g.Best)) > 1e-14 || len(g.population) != search.Settings.Int(Population) {
					t.Fatalf("best %v with loss %v among %d", g.Best, g.Loss, len(g.population))
				}
			}
			pins = modeltest.Pins(t, suite)
			if err := search.Change(context.Background(), Method, modeltest.Pinned(t, suite, pins), drawSettings(t)); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestTraceIsWhatHappenedAndChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, settings := modeltest.Suite(t, 14).CE(), drawSettings(t)
		watched, g := start(t, p, settings)
		alone, unwatched := start(t, p, settings)
		for range 4 {
			step(t, watched)
			step(t, alone)
			g.Portrait(5, 5)
			trace := g.Trace()
			for pair, m := range trace.Matings {
				for i, c := range m.Children {
					if c.Mutated == nil {
						c.Mutated = c.Crossed
					}
					if born := g.born[2*pair+i].genes; !slices.Equal(c.Mutated, born) {
						t.Fatalf("traced %v, born %v", c.Mutated, born)
					}
				}
			}
			if !slices.Equal(trace.Parents, g.parents) || !slices.Equal(losses(g.population), losses(unwatched.population)) || g.Evaluations != unwatched.Evaluations {
				t.Fatal("watching changed the run")
			}
		}
	})
}

func wide(tests int) *model.Problem {
	rng, seconds, covers := engine.NewRand(1), make([]float64, tests), make([][]int, tests)
	for i := range covers {
		seconds[i], covers[i] = rng.Float64(), []int{rng.IntN(300), 300 + rng.IntN(50)}
	}
	return modeltest.New(seconds, covers...).CE()
}

func TestSameResultOnAnyNumberOfCoresAndAfterAnAbandonedStep(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	var want engine.Progress
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		search, g := start(t, wide(1000), engine.Settings{"population": "150"})
		for range 10 {
			if cores > 1 && search.Step(cancelled) == nil {
				t.Fatal("a cancelled step succeeded")
			}
			step(t, search)
		}
		if cores == 1 {
			want = g.Progress
		} else if g.crew.benches[1] == nil || !slices.Equal(g.Best, want.Best) || g.Evaluations != want.Evaluations {
			t.Errorf("%d cores: loss %v after %d evaluations, want %v after %d", cores, g.Loss, g.Evaluations, want.Loss, want.Evaluations)
		}
	}
}

func TestAHelpersPanicReachesTheCaller(t *testing.T) {
	c, helped := newCrew(wide(1000), 2), make(chan struct{})
	defer func() {
		if err, _ := recover().(error); err == nil || !strings.Contains(err.Error(), "oh no") {
			t.Errorf("recovered %v", err)
		}
	}()
	_ = c.run(t.Context(), 100, func(w *workbench, _ int) {
		if w != c.benches[0] {
			close(helped)
			panic("oh no")
		}
		<-helped
	})
}

func TestGenerationsDoNotAllocate(t *testing.T) {
	for i, crossover := range Crossover.Choices {
		search, _ := start(t, wide(100), engine.Settings{"crossover": crossover, "selection": Selection.Choices[i], "mutation": Mutation.Choices[i%6]})
		step(t, search)
		step(t, search)
		if allocations := testing.AllocsPerRun(20, func() { _ = search.Step(t.Context()) }); allocations > 0 {
			t.Errorf("%s: %v allocations a generation", crossover, allocations)
		}
	}
}

func TestElitesKeepTheBestInThePopulation(t *testing.T) {
	search, g := start(t, wide(60), engine.Settings{"elites": "1", "selection": "ROU", "crossover": "VR", "child-density": "1"})
	for range 30 {
		if step(t, search); g.population[0].loss != g.Loss {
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
