package engine

import "context"

// The interfaces in this file let a person look inside an algorithm. None of their methods may
// change what later steps give.

// A Gauger shows its inner state as a few numbers. A live search records them as it goes, so that
// they can be drawn over time.
type Gauger interface {
	Gauges() []Gauge
}

// A Gauge is one labelled reading.
type Gauge struct {
	Label, Text string
	// Value is the reading itself, and Fill is how much of a bar it fills, from 0 to 1.
	Value, Fill float64
}

// A Summarizer describes the orders of its last step.
type Summarizer interface {
	Summary() Summary
}

// A Summary describes the orders of one step. What an algorithm does not have is NaN.
type Summary struct {
	// Best is the lowest loss of this step alone, which may be above that of the best order so far.
	// The middle half of the step's losses lies between the quartiles.
	Best, LowerQuartile, UpperQuartile float64
	// Diversity is about 1 for random orders, and 0 when all are alike.
	Diversity float64
}

// An Inspector can show how it took its last step.
type Inspector interface {
	// Inspect is called for each frame while a person is looking. Where still is set, the search
	// stands still and there is time for detail, such as taking the last step again on a copy.
	Inspect(still bool) Inspection
}

// An Inspection is an immutable account of an algorithm's last step. Each algorithm has a type of
// its own, by which the explorer chooses how to draw it.
type Inspection interface {
	// Headline says in one plain sentence what the step did.
	Headline() string
}

type watchedKey struct{}

// Watched returns a context under which an algorithm that starts may keep records for Inspect, such as
// the ancestry of its orders. They cost time, and change no result.
func Watched(ctx context.Context) context.Context { return context.WithValue(ctx, watchedKey{}, true) }

// IsWatched reports whether ctx comes from Watched.
func IsWatched(ctx context.Context) bool { return ctx.Value(watchedKey{}) != nil }
