package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"frontload/engine/project/collect/measure"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

const (
	// In a log, the first line of progress comes after firstLogLine. The waits then double, up to longestLogWait.
	firstLogLine   = time.Second
	longestLogWait = 15 * time.Second
)

// A collectMeter shows collect's progress: on a terminal as one line that rewrites itself,
// and in a log as a line now and then, even while a single test or build takes long.
type collectMeter struct {
	cmd   *cobra.Command
	line  *progress
	began time.Time

	mutex sync.Mutex
	now   measure.Progress

	stopping chan struct{}
	drawing  sync.WaitGroup
}

func startCollectMeter(cmd *cobra.Command) *collectMeter {
	m := &collectMeter{cmd: cmd, line: newProgress(cmd), began: time.Now(), stopping: make(chan struct{})}
	m.now.Stage = measure.Listing
	m.drawing.Go(func() {
		for wait := firstLogLine; ; wait = min(2*wait, longestLogWait) {
			if m.line.enabled {
				wait = 110 * time.Millisecond
			}
			select {
			case <-m.stopping:
				return
			case <-time.After(wait):
				m.draw()
			}
		}
	})
	return m
}

func (m *collectMeter) set(now measure.Progress) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.now = now
}

func (m *collectMeter) draw() {
	m.mutex.Lock()
	now := m.now
	m.mutex.Unlock()

	elapsed := time.Since(m.began).Truncate(time.Second).String()
	if !m.line.enabled {
		say(m.cmd, "%s %s%s", elapsed, now.Stage, describeCount(now))
		return
	}
	m.line.update(func() string {
		bar := ""
		if now.Total > 0 {
			bar = " " + chart.Meter(theme.Best, float64(now.Done)/float64(now.Total), 24)
		}
		return theme.Faint.Paint(elapsed) + " " + string(now.Stage) + bar + describeCount(now)
	})
}

func describeCount(p measure.Progress) string {
	switch {
	case p.Total > 0:
		return fmt.Sprintf(" %s of %s (%d%%)", theme.Count(p.Done), theme.Plural(p.Total, "test"), 100*p.Done/p.Total)
	case p.Done > 0:
		return " in " + theme.Plural(p.Done, "file")
	}
	return ""
}

func (m *collectMeter) stop() {
	close(m.stopping)
	m.drawing.Wait()
	m.line.clear()
}
