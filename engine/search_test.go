package engine

import (
	"context"
	"errors"
	"slices"
	"testing"

	"frontload/model"
	"frontload/model/modeltest"
)

// A countdown is an algorithm whose loss falls by a tenth in each of its first five steps.
// A step takes ten evaluations.
type countdown struct {
	Progress
	steps int
	// fault, if set, is what each step returns.
	fault error
	// adjusted and adopted count the calls of those methods.
	adjusted, adopted int
}

func (c *countdown) Step(ctx context.Context) error {
	if err := errors.Join(c.fault, ctx.Err()); err != nil {
		return err
	}
	c.steps++
	c.Evaluations += min(10, c.EvaluationsLeft())
	c.Offer(model.Identity(3), 1-0.1*float64(min(c.steps, 5)))
	return nil
}

func (c *countdown) Adjust(*model.Problem, Settings) error {
	c.adjusted++
	return c.fault
}

func (c *countdown) Adopt(model.Order) { c.adopted++ }

var countdownMethod = &Method{
	Name: "countdown", Settings: []*Setting{Stagnancy}, Steps: 100,
	New: func(context.Context, *model.Problem, Settings) (Algorithm, error) { return &countdown{}, nil },
}

func threeTests() *model.Suite {
	return modeltest.New([]float64{1, 2, 3}, []int{1}, []int{2}, []int{3})
}

func startCountdown(t *testing.T, settings Settings) (*Search, *countdown) {
	s, err := Start(t.Context(), countdownMethod, threeTests().CE(), settings)
	if err != nil {
		t.Fatal(err)
	}
	return s, s.Algorithm.(*countdown)
}

func TestStopRules(t *testing.T) {
	for _, c := range []struct {
		settings    Settings
		stop        Stop
		generation  int
		evaluations int64
	}{
		{nil, StopStagnancy, 45, 450},
		{Settings{"stagnancy": "0"}, StopGenerations, 100, 1000},
		{Settings{"generations": "7"}, StopGenerations, 7, 70},
		{Settings{"evaluations": "25"}, StopEvaluations, 3, 25},
		{Settings{"evaluations": "2000", "stagnancy": "0"}, StopEvaluations, 200, 2000},
		{Settings{"target": "0.3"}, StopTarget, 3, 30},
	} {
		s, _ := startCountdown(t, c.settings)
		err := s.Run(t.Context())
		if err != nil || s.Stop != c.stop || s.Generation != c.generation || s.Progress().Evaluations != c.evaluations {
			t.Errorf("%v: stopped by %s at generation %d after %d evaluations, with error %v",
				c.settings, s.Stop, s.Generation, s.Progress().Evaluations, err)
		}
	}
}

func TestATimeLimitAndAnInterruptAreNoErrors(t *testing.T) {
	s, _ := startCountdown(t, Settings{"time-limit": "1ms", "stagnancy": "0"})
	if err := s.Run(t.Context()); err != nil || s.Stop != StopTime {
		t.Errorf("stopped by %s, with error %v", s.Stop, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s, _ = startCountdown(t, nil)
	err := s.Run(ctx, func(*Search) { cancel() })
	if err != nil || s.Stop != StopInterrupted || s.Generation != 1 {
		t.Errorf("stopped by %s at generation %d, with error %v", s.Stop, s.Generation, err)
	}
}

func TestRunReturnsAnAlgorithmsError(t *testing.T) {
	s, c := startCountdown(t, nil)
	c.fault = errors.New("broken")
	if err := s.Run(t.Context()); !errors.Is(err, c.fault) || s.Generation != 0 {
		t.Errorf("error %v at generation %d", err, s.Generation)
	}
}

func TestAChangeCountsTheLimitsAfresh(t *testing.T) {
	s, c := startCountdown(t, Settings{"evaluations": "25"})
	err := errors.Join(s.Run(t.Context()), s.Change(t.Context(), s.Method, s.Problem, s.Settings), s.Run(t.Context()))
	if err != nil || c.Evaluations != 50 || c.adjusted != 1 {
		t.Errorf("%d evaluations and %d adjustments, with error %v", c.Evaluations, c.adjusted, err)
	}
}

func TestARefusedChangeChangesNothing(t *testing.T) {
	s, c := startCountdown(t, Settings{"generations": "2"})
	if err := s.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	c.fault = errors.New("refused")
	pins, _, err := model.Pins{First: []string{"t3"}}.Resolve(threeTests())
	if err != nil {
		t.Fatal(err)
	}
	before := *s
	err = s.Change(t.Context(), s.Method, s.Problem.Pinned(pins), nil)
	if err == nil || s.Problem != before.Problem || s.Stop != before.Stop || !slices.Equal(c.Best, model.Identity(3)) {
		t.Errorf("error %v, stop %s, best %v", err, s.Stop, c.Best)
	}
}

func TestAnotherObjectiveStartsAnAdjusterAgainFromItsBestOrder(t *testing.T) {
	s, former := startCountdown(t, Settings{"generations": "2"})
	p := model.NewAPC(threeTests().Coverage())
	if err := errors.Join(s.Run(t.Context()), s.Change(t.Context(), s.Method, p, nil)); err != nil {
		t.Fatal(err)
	}
	c := s.Algorithm.(*countdown)
	if c == former || c.adopted != 1 || c.Loss != p.Loss(c.Best) || c.Evaluations != 20 || s.Stop != "" {
		t.Errorf("the algorithm is %+v, and the stop %q", c, s.Stop)
	}
}
