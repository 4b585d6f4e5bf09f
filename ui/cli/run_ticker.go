package cli

import (
	"sync"
	"time"

	"github.com/spf13/cobra"

	"frontload/ui/theme"
)

// A ticker is a progress line that keeps time through long waits, such as a build or a slow test.
type ticker struct {
	mu    sync.Mutex
	line  *progress
	began time.Time
	// text is empty once the ticker has stopped.
	text string
}

func startTicker(cmd *cobra.Command, text string) *ticker {
	t := &ticker{line: newProgress(cmd), began: time.Now(), text: text}
	go func() {
		for t.line.enabled && t.draw() {
			time.Sleep(110 * time.Millisecond)
		}
	}()
	return t
}

func (t *ticker) draw() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text != "" {
		t.line.update(func() string {
			return theme.Faint.Paint(time.Since(t.began).Truncate(time.Second).String()) + " " + t.text
		})
	}
	return t.text != ""
}

func (t *ticker) set(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = text
}

// aside wipes the line while something else is printed.
func (t *ticker) aside(write func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.line.clear()
	write()
}

func (t *ticker) stop() { t.aside(func() { t.text = "" }) }
