// Package genetic is the genetic algorithm of Conrad, Roos and Kapfhammer (GECCO 2010).
//
// A chromosome holds only the free tests; those pinned to a position are put in when it is
// scored. Each pair of children draws on a random stream of its own, named by the generation
// and the pair. So the result is the same on any number of cores, a generation can be
// abandoned and begun again, and any mating can be replayed for inspection.
package genetic

import (
	"context"
	"math"
	"slices"

	"frontload/engine"
	"frontload/model"
)

type individual struct {
	genes model.Order
	loss  float64
	// head is the number of genes that decide the loss.
	head int
}

// GA is a run of the genetic algorithm.
type GA struct {
	engine.Progress
	config
	problem *model.Problem
	crew    *crew
	// rng names this generation's streams, and past those of the one before.
	rng, past engine.Rand

	// population is sorted best first. former is the generation before it: parents and
	// survivors are ranks there. replayable says that former and nursery are still whole.
	population, former []*individual
	parents, survivors []int32
	replayable         bool
	// born holds the last generation's children in order of birth. nursery holds the
	// individuals that they replaced, whose memory the next children take.
	born, nursery []*individual

	draw     draw
	keys     []uint64
	unsorted []*individual
	breedJob func(*workbench, int)
}

// The streams of a generation; those from 0 up belong to its pairs.
const (
	selectionStream = -2 - iota
	survivalStream
	nextStream
)

func newGA(ctx context.Context, p *model.Problem, s engine.Settings) (engine.Algorithm, error) {
	c, err := newConfig(s, p.Tests())
	if err != nil {
		return nil, err
	}
	g := &GA{config: c, problem: p, crew: newCrew(p, engine.Cores(ctx)), rng: engine.NewRand(s.Int(engine.Seed))}
	g.breedJob = func(w *workbench, pair int) { g.breed(w, g.rng, g.population, pair, g.nursery, nil) }
	return g, g.resize(ctx)
}

// resize drops the worst individuals or adds random ones, to match the settings.
func (g *GA) resize(ctx context.Context) error {
	free := g.problem.Layout.Free(nil, model.Identity(g.problem.Tests()))
	fresh := func(count int) []*individual {
		all, people := make([]individual, count), make([]*individual, count)
		for i := range all {
			all[i].genes, people[i] = make(model.Order, len(free), g.problem.Tests()), &all[i]
		}
		return people
	}
	g.replayable = false
	if missing := g.size - len(g.population); missing > 0 {
		newcomers := fresh(missing)
		err := g.crew.run(ctx, missing, func(w *workbench, i int) {
			copy(newcomers[i].genes, free)
			w.rng = g.rng.Stream(i)
			w.rng.Shuffle(newcomers[i].genes)
			g.score(w, newcomers[i])
		})
		if err != nil {
			return err
		}
		g.population, g.rng = append(g.population, newcomers...), g.rng.Stream(nextStream)
	}
	g.population = g.population[:g.size]
	g.nursery = append(g.nursery, fresh(max(0, g.children-len(g.nursery)))...)[:g.children]
	for _, child := range g.nursery {
		child.genes = child.genes[:len(free)]
	}
	g.rank()
	return nil
}

// Step selects parents, breeds children from consecutive pairs of them, and fills
// the population up with the elites and with survivors drawn at random.
func (g *GA) Step(ctx context.Context) error {
	g.replayable = false
	if left := g.EvaluationsLeft(); left < int64(g.children) {
		children, spare := g.children, slices.Clone(g.nursery[left:])
		g.children, g.nursery = int(left), g.nursery[:left]
		defer func() {
			g.children, g.nursery, g.replayable = children, append(g.nursery, spare...), false
		}()
	}
	pairs := (g.children + 1) / 2
	g.parents = slices.Grow(g.parents[:0], 2*pairs)[:2*pairs]
	g.choose(&g.draw, g.rng, g.population, g.parents)
	if err := g.crew.run(ctx, pairs, g.breedJob); err != nil {
		return err
	}

	g.survivors = g.survivors[:0]
	for rank := range int32(g.size) {
		g.survivors = append(g.survivors, rank)
	}
	rng, kept := g.rng.Stream(survivalStream), g.size-g.children
	for i := g.elites; i < kept; i++ {
		j := i + rng.IntN(g.size-i)
		g.survivors[i], g.survivors[j] = g.survivors[j], g.survivors[i]
	}
	g.born, g.nursery = g.nursery, g.born[:0]
	g.former, g.population = g.population, g.former[:0]
	g.population = append(g.population, g.born...)
	for i, rank := range g.survivors {
		if i < kept {
			g.population = append(g.population, g.former[rank])
		} else {
			g.nursery = append(g.nursery, g.former[rank])
		}
	}
	g.survivors = g.survivors[:kept]
	g.past, g.rng, g.replayable = g.rng, g.rng.Stream(nextStream), true
	g.rank()
	return nil
}

func (g *GA) choose(d *draw, rng engine.Rand, population []*individual, parents []int32) {
	d.rng, d.size, d.fitness = rng.Stream(selectionStream), g.selectionSize, d.fitness[:0]
	for _, x := range population {
		d.fitness = append(d.fitness, max(0, 1-x.loss))
	}
	g.selection.choose(d, parents)
}

// breed makes the children of one pair of parents in nursery, and tells record, if set, how.
func (g *GA) breed(w *workbench, rng engine.Rand, population []*individual, pair int, nursery []*individual, record *Mating) {
	w.rng = rng.Stream(pair)
	a, b := population[g.parents[2*pair]], population[g.parents[2*pair+1]]
	if len(a.genes) >= 2 {
		g.crossover.pick(w, a.genes, b.genes)
	}
	for _, child := range nursery[2*pair : min(2*pair+2, g.children)] {
		if len(a.genes) < 2 {
			copy(child.genes, a.genes)
		} else {
			record.picked(w)
			g.crossover.cross(w, child.genes, a.genes, b.genes)
			record.crossed(g.crossover, child.genes, a.genes, b.genes)
			if w.rng.Float64() < g.mutationRate {
				g.mutation.pick(w, len(child.genes))
				g.mutation.mutate(w, child.genes)
				record.mutated(w, g.mutation, child.genes)
			}
		}
		g.score(w, child, a, b)
		a, b = b, a
	}
}

// score makes x obey the pins and works out its loss, unless its head is a parent's.
func (g *GA) score(w *workbench, x *individual, parents ...*individual) {
	w.evaluations++
	w.placer.RepairFree(x.genes)
	for _, parent := range parents {
		if slices.Equal(x.genes[:parent.head], parent.genes[:parent.head]) {
			x.loss, x.head = parent.loss, parent.head
			return
		}
	}
	x.loss, x.head = g.crew.scorer.Score(w.set, g.problem.Layout.Expand(w.whole, x.genes))
	x.head = g.problem.Layout.FreeAmong(x.head)
}

// rank sorts the population and reports on it.
func (g *GA) rank() {
	// Losses are not negative, so their bits sort as they do. The lowest bits give way to the index.
	const indexMask = 1<<17 - 1
	var sum float64
	best := g.population[0]
	g.keys, g.unsorted = g.keys[:0], append(g.unsorted[:0], g.population...)
	for i, x := range g.population {
		g.keys = append(g.keys, math.Float64bits(x.loss)&^indexMask|uint64(i))
		if sum += x.loss; x.loss < best.loss {
			best = x
		}
	}
	slices.Sort(g.keys)
	for i, key := range g.keys {
		g.population[i] = g.unsorted[key&indexMask]
	}
	g.Mean, g.Worst, g.Spread = sum/float64(g.size), g.population[g.size-1].loss, true
	g.Evaluations += g.crew.evaluations()
	g.Offer(g.problem.Layout.Expand(g.crew.benches[0].whole, best.genes), best.loss)
}

// Adjust takes new settings and pins, and keeps the population.
func (g *GA) Adjust(p *model.Problem, s engine.Settings) error {
	c, err := newConfig(s, p.Tests())
	if err != nil {
		return err
	}
	if p != g.problem {
		former := g.problem.Layout
		g.problem, g.crew = p, newCrew(p, len(g.crew.benches))
		err = g.crew.run(context.Background(), g.size, func(w *workbench, i int) {
			x := g.population[i]
			x.genes = p.Layout.Free(x.genes[:0], former.Expand(w.whole, x.genes))
			g.score(w, x)
		})
		if err != nil {
			return err
		}
		g.rank()
	}
	g.config = c
	return g.resize(context.Background())
}

// Adopt puts order in the place of the worst individual.
func (g *GA) Adopt(order model.Order) {
	worst := g.population[g.size-1]
	worst.genes = g.problem.Layout.Free(worst.genes[:0], order)
	g.score(g.crew.benches[0], worst)
	g.replayable = false
	g.rank()
}

// Rescore keeps the population under another objective.
func (g *GA) Rescore(p *model.Problem, s engine.Settings) error { return g.Adjust(p, s) }
