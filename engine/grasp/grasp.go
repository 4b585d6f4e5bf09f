// Package grasp is the greedy randomized adaptive search procedure, plain and reactive,
// after Nalini Sri and Lakshmi, "Automated Test Case Prioritization using RGrasp".
package grasp

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/greedy"
	"frontload/engine/local"
	"frontload/model"
)

const (
	mostAlphas = 32
	// defaultAllowance ends a run with no limit of its own early on a huge suite, where a step is slow.
	defaultAllowance = 100e6
)

// The settings of Plain and of Reactive.
var (
	Alpha = engine.Float("alpha", "how far below the best a pick may be: 0 is greedy, 1 is random",
		0.1, 0, 1, 0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1)
	Alphas = &engine.Setting{
		Name: "alphas", Meaning: "the values of alpha to learn between: 0 is greedy, 1 is random",
		Default:   "0,0.02,0.05,0.1,0.2",
		Choices:   []string{"0,0.02,0.05,0.1,0.2", "0,0.05,0.1,0.3,0.6,1", "0,0.25,0.5,0.75,1", "0.1,0.9"},
		Range:     fmt.Sprintf("up to %d numbers from 0 to 1, such as 0,0.1,0.5", mostAlphas),
		Canonical: canonicalAlphas,
	}
)

func canonicalAlphas(text string) (string, bool) {
	var values []string
	for _, field := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		value, ok := Alpha.Canonical(field)
		if !ok {
			return "", false
		}
		values = append(values, value)
	}
	slices.Sort(values) // from 0 to 1, the spellings sort as the numbers do
	values = slices.Compact(values)
	return strings.Join(values, ","), len(values) > 0 && len(values) <= mostAlphas
}

// Plain is GRASP (section 4.1), and Reactive is RGRASP (section 4.2). The first is the second with one alpha.
var (
	Plain    = method("grasp", "GRASP", "builds orders from nearly greedy picks, and climbs from each", Alpha)
	Reactive = method("rgrasp", "Reactive GRASP", "GRASP that learns how greedy to be", Alphas)
)

func method(name, title, meaning string, alphas *engine.Setting) *engine.Method {
	return &engine.Method{
		Name: name, Title: title, Meaning: meaning,
		Settings: []*engine.Setting{alphas}, Steps: 200, Finish: greedy.Tail,
		New: func(_ context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
			g := &search{setting: alphas, rand: engine.NewRand(s.Int(engine.Seed)), constructor: newConstructor(p)}
			return g, g.Adjust(p, s)
		},
	}
}

// A search reports the mean and the worst of all its orders under the current pins and alphas.
type search struct {
	engine.Progress
	problem     *model.Problem
	setting     *engine.Setting
	alphas      string
	choices     []choice
	rand        engine.Rand
	constructor *constructor
	climber     *local.Climber // made when it is first needed
	last        iteration
	iterations  float64
	allowance   int64 // the pairs of test and class that it may still go through
}

// A choice is one alpha, and how its orders have fared.
type choice struct {
	alpha, probability float64
	orders, losses     float64
}

// Step is one iteration of Figure 1.
func (g *search) Step(ctx context.Context) error {
	rand := g.rand // a step cut short must leave the generator as it was
	chosen := g.choose(&rand)
	order, err := g.constructor.construct(ctx, chosen.alpha, &rand)
	if err != nil {
		return err
	}
	if g.climber == nil {
		g.climber = local.NewClimber(g.problem)
	}
	climb, err := g.climber.Climb(ctx, g.problem, order, g.EvaluationsLeft()-1)
	if err != nil {
		return err
	}
	g.rand = rand
	loss := g.problem.Loss(order)
	g.last = iteration{
		alpha:   chosen.alpha,
		picks:   append(g.last.picks[:0], g.constructor.picks...),
		climb:   climb,
		loss:    loss,
		newBest: g.Offer(order, loss),
	}
	chosen.orders++
	chosen.losses += loss
	g.react()

	g.iterations++
	g.Evaluations += 1 + climb.Scored
	g.Mean += (loss - g.Mean) / g.iterations
	g.Worst, g.Spread = max(g.Worst, loss), true
	g.allowance -= g.constructor.pairs
	if g.problem.Risk { // a pair is then gone through many times, if more quickly
		g.allowance -= g.constructor.work / 15
	}
	if g.allowance < 0 {
		g.Stop = engine.StopWork
	}
	return nil
}

// choose draws an alpha by its probability.
func (g *search) choose(rand *engine.Rand) *choice {
	i, u := 0, rand.Float64()
	for ; i < len(g.choices)-1 && u >= g.choices[i].probability; i++ {
		u -= g.choices[i].probability
	}
	return &g.choices[i]
}

// react is Equation 2, once every alpha has been tried. The paper's q = best / mean is for
// minimising, so it applies to the loss. The best is the same in every q and cancels out.
func (g *search) react() {
	const tiny = 1e-100 // keeps q finite where tests that take no time make the loss 0
	if slices.ContainsFunc(g.choices, func(c choice) bool { return c.orders == 0 }) {
		return
	}
	q := func(c choice) float64 { return 1 / (c.losses/c.orders + tiny) }
	var sum float64
	for _, c := range g.choices {
		sum += q(c)
	}
	for i, c := range g.choices {
		g.choices[i].probability = q(c) / sum
	}
}

// Adjust forgets what was learnt if the pins or the alphas have changed.
func (g *search) Adjust(p *model.Problem, s engine.Settings) error {
	g.allowance = math.MaxInt64
	if !s.Budgeted() {
		g.allowance = defaultAllowance
	}
	if p == g.problem && s.Text(g.setting) == g.alphas {
		return nil
	}
	g.problem, g.constructor.problem = p, p
	g.alphas, g.choices = s.Text(g.setting), nil
	values := strings.Split(g.alphas, ",")
	for _, value := range values {
		g.choices = append(g.choices, choice{alpha: engine.Number(value), probability: 1 / float64(len(values))})
	}
	g.iterations, g.last = 0, iteration{}
	g.Mean, g.Worst, g.Spread = 0, 0, false
	return nil
}

// Adopt has nothing to do: the order is the one to beat.
func (*search) Adopt(model.Order) {}

func (g *search) Copy() engine.Algorithm {
	twin := *g
	twin.Progress = g.Progress.Copy()
	twin.choices = slices.Clone(g.choices)
	twin.constructor = g.constructor.clone()
	twin.climber = nil
	twin.last.picks = slices.Clone(g.last.picks)
	return &twin
}

func (g *search) Bytes() int {
	return 4*len(g.Best) + 16*len(g.constructor.candidates.nodes) + 32*shownPicks
}
