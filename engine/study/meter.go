package study

import (
	"sync"
	"time"

	"frontload/engine"
)

// Progress says how far some runs have come.
type Progress struct {
	Done, Total int
	// Left estimates the time to the end. It is 0 until there is something to go by.
	Left time.Duration
	// Best is the best score of the runs under way, so that there is a result before the first has ended. After
	// that it is 0.
	Best float64
}

// After returns the progress with some runs that came earlier counted in.
func (p Progress) After(earlier int) Progress {
	p.Done += earlier
	p.Total += earlier
	return p
}

// A Meter counts runs, and the parts of those under way, so that the time left is known before the first one ends.
// Any goroutine may use it.
type Meter struct {
	mutex       sync.Mutex
	done, total int
	began       time.Time
	// worked is the number of runs done since began, with fractions for those that are under way.
	worked   float64
	toDoThen int
	best     float64
}

// Reset sets the counts, and starts the clock.
func (m *Meter) Reset(done, total int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done = done
	m.total = total
	m.toDoThen = total - done
	m.worked = 0
	m.began = time.Now()
}

// Progress returns the counts and the time left.
func (m *Meter) Progress() Progress {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	p := Progress{Done: m.done, Total: m.total}
	if m.done == 0 {
		p.Best = m.best
	}
	if m.worked > 0 {
		p.Left = time.Duration(float64(time.Since(m.began)) * max(0, float64(m.toDoThen)/m.worked-1))
	}
	return p
}

// Follow returns a watcher for one search, and a function to call once the search has ended.
func (m *Meter) Follow() (watch func(*engine.Search), end func()) {
	const step = 0.02 // of a run; finer counts would only make the cores contend for the mutex
	var counted float64
	countUpTo := func(share, score float64) {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.worked += share - counted
		m.best = max(m.best, score)
		counted = share
	}
	budget := -1.0
	watch = func(s *engine.Search) {
		if budget < 0 {
			budget = s.Settings.Float(engine.Evaluations)
		}
		spent := float64(s.Progress().Evaluations)
		if budget > 0 && s.Progress().Best != nil && spent >= (counted+step)*budget {
			countUpTo(min(spent/budget, 1), 1-s.Progress().Loss)
		}
	}
	return watch, func() { countUpTo(1, 0) }
}

// Count adds a run to those done.
func (m *Meter) Count() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done++
}
