package ui

import (
	"reflect"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	framesPerSecond = 120
	// After restAfter with no message, the screen is checked only every restingFrame.
	restAfter, restingFrame = 250 * time.Millisecond, time.Second
)

// A restingModel slows Bubble Tea's frame timer while nothing happens. At full rate that timer alone takes about 1% of
// a core, in a window that stays open all day.
type restingModel struct {
	tea.Model
	program *tea.Program
	ticker  *time.Ticker

	mu sync.Mutex
	// drawn is when the last frame was made, and rest slows the timer some time after that.
	drawn   time.Time
	rest    *time.Timer
	resting bool
}

func (r *restingModel) Init() tea.Cmd {
	r.ticker = tickerOf(r.program)
	r.rest = time.AfterFunc(restAfter, r.slowDown)
	return r.Model.Init()
}

func (r *restingModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, cmd := r.Model.Update(msg)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.resting {
		r.ticker.Reset(time.Second / framesPerSecond)
	}
	r.drawn, r.resting = time.Now(), false
	r.rest.Reset(restAfter)
	return r, cmd
}

func (r *restingModel) slowDown() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ticker != nil && time.Since(r.drawn) >= restAfter {
		r.ticker.Reset(restingFrame)
		r.resting = true
	}
}

// tickerOf returns the frame timer of a running program. Bubble Tea has no call for that, so this looks inside it.
// If a later version is laid out otherwise it returns nil, the timer keeps its rate, and a test says so.
func tickerOf(program *tea.Program) *time.Ticker {
	renderer := reflect.ValueOf(program).Elem().FieldByName("renderer")
	for renderer.Kind() == reflect.Interface || renderer.Kind() == reflect.Pointer {
		renderer = renderer.Elem()
	}
	if renderer.Kind() != reflect.Struct {
		return nil
	}
	ticker := renderer.FieldByName("ticker")
	if !ticker.IsValid() || ticker.Type() != reflect.TypeFor[*time.Ticker]() {
		return nil
	}
	return (*time.Ticker)(ticker.UnsafePointer())
}
