package live

import (
	"math"
	"slices"
	"time"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/model"
)

// A Snapshot is a session at one moment. Nothing that it refers to ever changes.
type Snapshot struct {
	// Fatal, if set, is why the session has ended. The rest is then empty.
	Fatal error
	// Refused is why the last change had no effect, if it had none.
	Refused error

	Method               *engine.Method
	Generation, Stagnant int
	Stop                 engine.Stop
	Paused, Replaying    bool
	Evaluations          int64
	// Rate is the generations a second, of late.
	Rate float64
	// Best is the run's best order or, until it has one, the original order under the pins.
	Best *Listing
	// Floor is the loss below which the algorithm has proven that no order goes, or zero.
	Floor float64
	// Adopts says that the algorithm can continue from another order.
	Adopts  bool
	Gauges  []engine.Gauge
	History []Point
	Run     Run
	Log     []Entry
	// While the genetic algorithm is inspected there is a Portrait, and a Trace if it stands still.
	Portrait *genetic.Portrait
	Trace    *genetic.Trace

	applied int
}

// The most individuals and positions that a portrait shows.
const portraitRows, portraitColumns = 128, 256

type publisher struct {
	published   Snapshot
	publishedAt time.Time
	// The rate is measured from this generation and time.
	lap   int
	lapAt time.Time
}

// Large is the number of tests from which a generation takes long enough to notice.
const Large = 5000

// preview publishes the original order of a large suite, to look at until generation 0 is ready.
func (s *Session) preview(run Run) {
	if p, err := s.pinned(run.Start.Pins); err == nil && p.Tests() >= Large {
		best, nan := NewListing(s.suite, p, p.Layout.Repaired(model.Identity(p.Tests()))), math.NaN()
		s.Snapshots.Put(&Snapshot{Method: catalog.Method(run.Start.Settings), Best: best, Run: run, History: []Point{{0, best.Loss, nan, nan, nan}}})
	}
}

// reflected counts the commands that have had their whole effect.
func (s *Session) reflected() int { return s.applied - s.steps }

func (s *Session) publish(now time.Time) {
	search, progress := s.search, s.search.Progress()
	next := Snapshot{
		Refused: s.refused, Method: search.Method, Generation: search.Generation, Stagnant: search.Stagnant, Stop: search.Stop,
		Paused: s.paused, Replaying: s.script != nil, Evaluations: progress.Evaluations,
		Best: s.published.Best, Floor: progress.Floor, Rate: s.published.Rate,
		History: slices.Concat(s.history.points, []Point{s.point()}), Run: s.record(), Log: slices.Clip(s.log), applied: s.reflected(),
	}
	best := progress.Best
	if best == nil {
		best = search.Problem.Layout.Repaired(model.Identity(len(s.suite.Tests)))
	}
	if next.Best == nil || !slices.Equal(best, next.Best.Order) {
		next.Best = NewListing(s.suite, s.objective, slices.Clone(best))
	}
	_, next.Adopts = search.Algorithm.(engine.Adopter)
	if gauger, ok := search.Algorithm.(engine.Gauger); ok {
		next.Gauges = gauger.Gauges()
	}
	if ga, ok := search.Algorithm.(*genetic.GA); ok && s.inspecting {
		next.Portrait = ga.Portrait(portraitRows, portraitColumns)
		if !next.Replaying && (next.Paused || next.Stop != "") {
			next.Trace = ga.Trace()
		}
	}
	if lap := now.Sub(s.lapAt); next.applied != s.published.applied {
		s.lap, s.lapAt = next.Generation, now
	} else if lap >= time.Second/2 && next.Generation > s.lap {
		next.Rate, s.lap, s.lapAt = float64(next.Generation-s.lap)/lap.Seconds(), next.Generation, now
	}
	s.published, s.publishedAt = next, now
	s.Snapshots.Put(&next)
}
