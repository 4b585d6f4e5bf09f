package study

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
	"sync"
	"time"

	"gonum.org/v1/gonum/stat"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/catalog"
)

// A Race runs each entry on each subject with consecutive seeds.
// Other goroutines may read its standings while it runs.
type Race struct {
	subjects []Subject
	entries  []Entry
	trials   int
	patience time.Duration
	heats    []Run // Config indexes entries, or is pacer

	mutex    sync.Mutex
	finishes []*finish // by heat; nil until it is run
	done     int
}

// Patience is how long a race lets a run go on, unless the run has a limit of its own.
// On thousands of tests, the genetic algorithm improves for hours before it stagnates.
const Patience = 10 * time.Second

// pacer marks a run of auto that is there only for its ceiling.
const pacer = -1

// A Point is the best loss found within some number of evaluations.
type Point struct{ Evaluations, Loss float64 }

type finish struct {
	Run
	curve   []Point
	ceiling float64
	cut     bool
}

// NewRace returns a race that has not started. An algorithm that ignores the seed
// runs once, and its result stands for every trial.
func NewRace(subjects []Subject, entries []Entry, trials, seed int) (*Race, error) {
	var configs []engine.Settings
	for _, e := range entries {
		configs = append(configs, e.Config)
	}
	if err := check(subjects, configs, trials); err != nil {
		return nil, err
	}
	r := &Race{subjects: subjects, entries: entries, trials: trials, patience: Patience}
	paced := slices.ContainsFunc(entries, func(e Entry) bool { return e.Label == auto.Method.Name })
	for trial := range trials {
		for suite := range int32(len(subjects)) {
			for i, e := range entries {
				if trial == 0 || !catalog.Method(e.Config).Deterministic {
					r.heats = append(r.heats, Run{Suite: suite, Config: int32(i), Seed: (seed + trial) & math.MaxInt})
				}
			}
			if trial == 0 && !paced {
				r.heats = append(r.heats, Run{Suite: suite, Config: pacer, Seed: seed})
			}
		}
	}
	// The greedy methods take no time, so they go first and there is something to show at once.
	slow := func(heat Run) int {
		if heat.Config != pacer && greedy(catalog.Method(configs[heat.Config])) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(r.heats, func(a, b Run) int { return slow(a) - slow(b) })
	r.finishes = make([]*finish, len(r.heats))
	return r, nil
}

// Run races on all cores. Cancelling ctx is no error, and keeps the runs that have ended.
func (r *Race) Run(ctx context.Context) error {
	return each(ctx, len(r.heats), func(ctx context.Context, i int) (*finish, error) {
		f, e := &finish{Run: r.heats[i], ceiling: 1}, Entry{Config: engine.Settings{catalog.Algorithm.Name: auto.Method.Name}}
		if f.Config != pacer {
			e = r.entries[f.Config]
		}
		end, err := f.perform(ctx, r.subjects[f.Suite], e.Config, func(s *engine.Search) {
			if f.note(s.Progress()); e.open && s.Stop == "" && s.Elapsed >= r.patience {
				s.Stop, f.cut = engine.StopTime, true
			}
		})
		if err != nil {
			return nil, err
		}
		f.curve = append(f.curve, Point{max(1, float64(f.Evaluations)), 1 - f.Score})
		if end.Bounded {
			f.ceiling = 1 - end.Floor
		}
		return f, nil
	}, func(i int, f *finish) error {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.finishes[i] = f
		r.done++
		return nil
	})
}

// note adds a new best to the curve, which keeps at most two points for each 2% more evaluations.
func (f *finish) note(p *engine.Progress) {
	n, point := len(f.curve), Point{max(1, float64(p.Evaluations)), p.Loss}
	switch {
	case p.Best == nil || n > 0 && p.Loss >= f.curve[n-1].Loss:
	case n > 1 && point.Evaluations < 1.02*f.curve[n-2].Evaluations:
		f.curve[n-1] = point
	default:
		f.curve = append(f.curve, point)
	}
}

// Progress returns how many runs have ended, and how many there are.
func (r *Race) Progress() (done, total int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.done, len(r.heats)
}

// A Ranking is the state of a race on one suite.
type Ranking struct {
	Suite, Metric string
	// Ceiling is a score that no order exceeds. It is 1 until a better one is proven.
	Ceiling float64
	// Standings lists the entries that have results, by mean score. The first is the leader.
	Standings []Standing
}

// A Standing sums up one entry's runs.
type Standing struct {
	Entry
	// Index is the place of the entry in the list that was raced.
	Index int
	// Scores has one for each trial that has ended, in the order of their seeds.
	Scores []float64
	// Mean and SD are of the scores. The others are means too.
	Mean, SD                              float64
	CE, Seconds, Generations, Evaluations float64
	// P and A12 compare the scores with the leader's; see MannWhitney. A12 is below 0.5 for the worse.
	P, A12 float64
	// Cut says that some run was stopped for outlasting Patience.
	Cut bool
	// Curve is the mean over the trials. A run that has stopped keeps its last loss.
	Curve []Point
}

// Gap returns how far a score is below the ceiling.
func (r Ranking) Gap(score float64) float64 { return max(0, settled(r.Ceiling-score)) }

// Rankings returns the state of the race on each suite.
func (r *Race) Rankings() []Ranking {
	rankings, runs := make([]Ranking, len(r.subjects)), make([][]*finish, len(r.subjects)*len(r.entries))
	for i, s := range r.subjects {
		rankings[i] = Ranking{Suite: s.Name, Metric: s.Metric, Ceiling: 1}
	}
	r.mutex.Lock()
	for _, f := range r.finishes {
		if f == nil {
			continue
		}
		rankings[f.Suite].Ceiling = min(rankings[f.Suite].Ceiling, f.ceiling)
		if i := int(f.Suite)*len(r.entries) + int(f.Config); f.Config != pacer {
			runs[i] = append(runs[i], f)
		}
	}
	r.mutex.Unlock()
	for i, finishes := range runs {
		if ranking := &rankings[i/len(r.entries)]; len(finishes) > 0 {
			ranking.Standings = append(ranking.Standings, r.standing(i%len(r.entries), finishes))
		}
	}
	for _, ranking := range rankings {
		standings := ranking.Standings
		slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Compare(b.Mean, a.Mean) })
		for i := range standings {
			standings[i].P, standings[i].A12 = MannWhitney(standings[i].Scores, standings[0].Scores)
		}
	}
	return rankings
}

func (r *Race) standing(entry int, finishes []*finish) Standing {
	s, n := Standing{Entry: r.entries[entry], Index: entry, Curve: meanCurve(finishes)}, float64(len(finishes))
	for _, f := range finishes {
		s.Scores, s.Cut = append(s.Scores, settled(f.Score)), s.Cut || f.cut
		s.CE, s.Seconds = s.CE+f.CE, s.Seconds+f.Seconds
		s.Generations, s.Evaluations = s.Generations+float64(f.Generations), s.Evaluations+float64(f.Evaluations)
	}
	s.CE, s.Seconds, s.Generations, s.Evaluations = settled(s.CE/n), s.Seconds/n, s.Generations/n, s.Evaluations/n
	if s.Mean = settled(Mean(s.Scores)); n > 1 {
		s.SD = settled(stat.StdDev(s.Scores, nil))
	}
	if catalog.Method(s.Config).Deterministic {
		s.Scores = slices.Repeat(s.Scores, r.trials)
	}
	return s
}

// meanCurve averages the runs at evaluations that grow by a constant factor, from
// the point at which every run has an order to the end of the longest.
func meanCurve(finishes []*finish) (curve []Point) {
	var from, to float64
	for _, f := range finishes {
		from, to = max(from, f.curve[0].Evaluations), max(to, f.curve[len(f.curve)-1].Evaluations)
	}
	for x := from; ; x = min(x*1.1, to) {
		var sum float64
		for _, f := range finishes {
			sum += f.curve[sort.Search(len(f.curve), func(i int) bool { return f.curve[i].Evaluations > x })-1].Loss
		}
		if curve = append(curve, Point{x, sum / float64(len(finishes))}); x == to {
			return curve
		}
	}
}
