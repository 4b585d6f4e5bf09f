package measure

import "sync"

// A Stage is what collect is busy with. It reads well after "collect is".
type Stage string

// The stages.
const (
	Listing   Stage = "listing the tests"
	Building  Stage = "building the tests"
	Reversing Stage = "running in reverse"
	Measuring Stage = "measuring"
	Checking  Stage = "checking which tests depend on others"
)

// Progress is how far collect has come.
type Progress struct {
	Stage Stage
	// Done and Total count the tests of the stage. Total is zero while it is unknown, and grows as tests are split.
	Done, Total int
}

// A Meter keeps the progress, and tells a listener of each step. Goroutines may share it.
type Meter struct {
	// Listener may be nil. It is called from one goroutine at a time.
	Listener func(Progress)

	mutex sync.Mutex
	now   Progress
}

// Begin starts a stage of so many tests.
func (m *Meter) Begin(stage Stage, total int) {
	m.update(func() { m.now = Progress{Stage: stage, Total: total} })
}

// Extend adds tests to the stage.
func (m *Meter) Extend(tests int) { m.update(func() { m.now.Total += tests }) }

// Advance counts tests as done. Once all are measured, what remains is to check them.
func (m *Meter) Advance(tests int) {
	m.update(func() {
		m.now.Done += tests
		if m.now.Stage == Measuring && m.now.Done == m.now.Total {
			m.now = Progress{Stage: Checking}
		}
	})
}

func (m *Meter) update(change func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	change()
	if m.Listener != nil {
		m.Listener(m.now)
	}
}
