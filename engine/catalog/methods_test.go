package catalog

import (
	"context"
	"math"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

// eachMethod checks a property of every method, on a random suite and random values of its own settings.
func eachMethod(t *testing.T, check func(*rapid.T, *engine.Method, *model.Suite, engine.Settings)) {
	for _, m := range Methods {
		t.Run(m.Name, rapid.MakeCheck(func(t *rapid.T) { check(t, m, modeltest.Suite(t, 12), drawSettings(t, m)) }))
	}
}

// drawSettings keeps to each setting's first choices, which are the quick ones.
func drawSettings(t *rapid.T, m *engine.Method) (s engine.Settings) {
	for _, setting := range m.Settings {
		s = s.With(setting, rapid.SampledFrom(setting.Choices[:min(3, len(setting.Choices))]).Draw(t, setting.Name))
	}
	return s
}

func TestEveryOrderObeysThePins(t *testing.T) {
	eachMethod(t, func(t *rapid.T, m *engine.Method, s *model.Suite, settings engine.Settings) {
		base := modeltest.Problem(t, s)
		search, err := engine.Start(t.Context(), m, base, settings)
		var pins model.Pins
		for range 3 {
			if err != nil {
				t.Fatal(err)
			}
			for range 3 {
				if err := search.Step(t.Context()); err != nil {
					t.Fatal(err)
				}
				checkProgress(t, search, s, pins)
			}
			pins = modeltest.Pins(t, s)
			err = search.Change(t.Context(), m, modeltest.Repinned(t, base, s, pins), drawSettings(t, m))
		}
	})
}

func checkProgress(t *rapid.T, search *engine.Search, s *model.Suite, pins model.Pins) {
	const rounding = 1e-12
	p, progress, order := search.Problem, search.Progress(), search.Order()
	if !modeltest.Obeys(s, pins, progress.Best) || !modeltest.Obeys(s, pins, order) {
		t.Fatalf("%v or %v breaks the pins", progress.Best, order)
	}
	if math.Abs(p.Loss(progress.Best)-progress.Loss) > rounding || p.Loss(order) > progress.Loss+rounding {
		t.Fatalf("%v is not the loss of %v and of %v", progress.Loss, progress.Best, order)
	}
	ordered := progress.Loss <= progress.Mean+rounding && progress.Mean <= progress.Worst+rounding
	if progress.Spread && !ordered {
		t.Fatalf("best, mean and worst are out of order: %+v", progress)
	}
	if gauger, ok := search.Algorithm.(engine.Gauger); ok {
		for _, g := range gauger.Gauges() {
			inRange := g.Fill >= 0 && g.Fill <= 1
			if !inRange {
				t.Fatalf("gauge out of range: %+v", g)
			}
		}
	}
}

// A fuse is a context that is cancelled once it has been asked a number of times.
type fuse struct {
	context.Context
	cancel context.CancelFunc
	left   atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		f.cancel()
	}
	return f.Context.Err()
}

func TestAStepCutShortChangesNothing(t *testing.T) {
	eachMethod(t, func(t *rapid.T, m *engine.Method, s *model.Suite, settings engine.Settings) {
		p := modeltest.MaybePinned(t, modeltest.Problem(t, s), s)
		run := func(patience int64) *engine.Progress {
			search, err := engine.Start(t.Context(), m, p, settings)
			for err == nil && search.Generation < 2 && search.Stop == "" {
				ctx, cancel := context.WithCancel(t.Context())
				f := &fuse{Context: ctx, cancel: cancel}
				f.left.Store(patience)
				if search.Step(f) != nil {
					err = search.Step(t.Context())
				}
				cancel()
			}
			if err != nil {
				t.Fatal(err)
			}
			return search.Progress()
		}
		a, b := run(math.MaxInt64), run(rapid.Int64Range(0, 5).Draw(t, "patience"))
		if !slices.Equal(a.Best, b.Best) || a.Mean != b.Mean || a.Evaluations != b.Evaluations {
			t.Fatalf("%+v became %+v", a, b)
		}
	})
}

// unstructured returns problems that keep every method busy for many steps.
func unstructured(t *testing.T) map[string]*model.Problem {
	s := modeltest.Unstructured(45)
	pins := model.Pins{First: []string{"t9"}, At: map[int]string{7: "t3"}, Before: [][2]string{{"t30", "t5"}}}
	risk := model.NewRisk(s.Coverage(), s.Costs(), model.Weighting{})
	return map[string]*model.Problem{
		"ce": s.CE(), "risk": risk,
		"pinned ce": modeltest.Pinned(t, s, pins), "pinned risk": modeltest.Repinned(t, risk, s, pins),
	}
}

func TestACopyGoesOnExactlyAndLookingChangesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for name, p := range unstructured(t) {
		for _, m := range Methods {
			t.Run(name+"/"+m.Name, func(t *testing.T) {
				plain, err := engine.Start(t.Context(), m, p, nil)
				if err != nil {
					t.Fatal(err)
				}
				copied := plain.Copy()
				if copied == nil {
					t.Skip("it is rewound by running it again")
				}
				for plain.Generation < 8 && plain.Stop == "" {
					// The source of each copy goes on too, and so spoils anything that the two share.
					source := copied
					source.Algorithm.(engine.Inspector).Inspect(true)
					copied = source.Copy()
					for _, s := range []*engine.Search{source, source, plain, copied} {
						if err := s.Step(t.Context()); err != nil {
							t.Fatal(err)
						}
					}
					if !reflect.DeepEqual(plain.Progress(), copied.Progress()) {
						t.Fatalf("generation %d: %+v became %+v", plain.Generation, plain.Progress(), copied.Progress())
					}
				}
			})
		}
	}
}

func TestNoMethodExceedsItsEvaluations(t *testing.T) {
	for name, p := range unstructured(t) {
		for _, m := range Methods {
			s, err := engine.Solve(t.Context(), m, p, engine.Settings{engine.Evaluations.Name: "333"})
			if err != nil {
				t.Fatal(err)
			}
			got := s.Progress().Evaluations
			if got > 333 || got < 333 && s.Stop == engine.StopEvaluations {
				t.Errorf("%s, %s: stopped as %q after %d evaluations", name, m.Name, s.Stop, got)
			}
		}
	}
}
