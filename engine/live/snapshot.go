package live

import (
	"slices"
	"time"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/plan"
)

// A Snapshot is a session at one moment. Nothing that it refers to ever changes.
type Snapshot struct {
	// Fatal, if set, is why the session has ended. The rest is then empty.
	Fatal error
	// Refused is why the last command had no effect, if it had none.
	Refused error

	// Branches holds every branch, and Branch is the index of the current one.
	// The embedded state is the current one's.
	Branches []BranchState
	Branch   int
	BranchState

	Paused bool
	// Replaying says that the search is still on its way to the generation that was asked for.
	Replaying bool
	// Rate is the generations a second, of late.
	Rate float64
	Log  []Entry
	// Inspection looks inside the current branch's algorithm. It is nil unless that was asked for.
	Inspection engine.Inspection

	// reflects counts the commands and nudges that have had their whole effect.
	reflects int
}

// A BranchState is one branch at the moment of a snapshot.
type BranchState struct {
	// Label says what sets the branch apart from the others. It is empty if there are none.
	Label string
	// Run is the whole of the branch. After a rewind its Generation, and perhaps some changes, lie ahead.
	Run Run
	// Plan is the one that holds at this generation.
	Plan   *plan.Plan
	Method *engine.Method

	Generation, Stagnant int
	Evaluations          int64
	// Stop is why the branch would not go on from here, if it would not.
	Stop engine.Stop
	// Best is the best order so far or, until there is one, the original order under the pins.
	Best *Listing
	// Floor is the loss below which the algorithm has proven that no order goes, or zero.
	Floor float64
	// Adopts says that the algorithm can continue from another order.
	Adopts bool
	Gauges []engine.Gauge
	// History ends with the present. Future holds the points that a rewind has left ahead.
	History, Future []Point
}

// Runs returns the run of each branch.
func (s *Snapshot) Runs() []Run {
	runs := make([]Run, len(s.Branches))
	for i, b := range s.Branches {
		runs[i] = b.Run
	}
	return runs
}

// state describes the branch as it stands.
func (b *branch) state() BranchState {
	setup := b.setup()
	state := BranchState{Run: b.run, Plan: setup.plan, Method: catalog.Method(setup.Settings), Best: b.best()}
	if b.search == nil {
		start := emptyPoint()
		start.Best = state.Best.Loss
		state.History = []Point{start}
		return state
	}
	now := measure(b.search, b.applied)
	state.Generation, state.Stagnant, state.Evaluations = now.Generation, b.search.Stagnant, now.Evaluations
	state.History, state.Future = b.history.split(now)
	if b.owesChange() {
		return state
	}
	state.Floor, state.Gauges = b.search.Progress().Floor, now.Gauges
	_, state.Adopts = b.search.Algorithm.(engine.Adopter)
	if b.arrived() && !b.runnable() {
		state.Stop = b.search.Stop
	}
	return state
}

func (w *worker) publish() {
	next := &Snapshot{
		Refused: w.refused, Branch: w.current, Paused: w.paused, Replaying: w.unfinished() != nil,
		Log: slices.Clip(w.log), reflects: w.seen,
	}
	if next.Replaying || w.starting() != nil {
		next.reflects = -1
	}
	for _, b := range w.branches {
		next.Branches = append(next.Branches, b.state())
	}
	for i, label := range Labels(next.Runs()) {
		next.Branches[i].Label = label
	}
	next.BranchState = next.Branches[w.current]
	b := w.branch()
	if w.inspecting && b.arrived() && !b.owesChange() {
		still := next.Paused || next.Stop != ""
		if inspector, ok := b.search.Algorithm.(engine.Inspector); ok {
			next.Inspection = inspector.Inspect(still)
		}
	}
	now := time.Now()
	if w.published == nil || w.published.reflects != next.reflects {
		w.rate.restart(next.Generation, now)
	}
	next.Rate = w.rate.read(next.Generation, now)
	w.published, w.publishedAt, w.stale = next, now, false
	w.session.confirm(next)
	w.session.Snapshots.Put(next)
}

// A rateMeter measures generations a second, over half a second at least.
type rateMeter struct {
	generation int
	since      time.Time
	rate       float64
}

func (m *rateMeter) restart(generation int, now time.Time) { m.generation, m.since = generation, now }

func (m *rateMeter) read(generation int, now time.Time) float64 {
	elapsed := now.Sub(m.since)
	if elapsed >= time.Second/2 && generation > m.generation {
		m.rate = float64(generation-m.generation) / elapsed.Seconds()
		m.restart(generation, now)
	}
	return m.rate
}
