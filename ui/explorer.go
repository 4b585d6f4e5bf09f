// Package ui is the root of the explorer, a Bubble Tea program. It holds the state that the views in ui/view read,
// and carries out their commands.
//
//	keys, mouse, size ─────────────▶ Update ──▶ views ──▶ commands ──▶ live search, background work
//	snapshots, reports, results ──▶ Update ──▶ one frame, which View returns
package ui

import (
	"context"
	"errors"
	"runtime"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/model"
	"frontload/ui/files"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/view/collecting"
	"frontload/ui/widget"
)

// A Crash is a fault in frontload itself. Its text is a stack trace.
type Crash struct{ error }

// Run shows the explorer until the person quits or ctx ends. The terminal is restored when it returns.
func Run(ctx context.Context, look theme.Theme, load Loader) error {
	m := New(ctx, look, load)
	// Go makes a goroutine wait 10 ms or more for a busy thread. With threads to spare, the system's
	// scheduler lets a key in at once. Work is sized by engine.Cores, which this does not change.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2*engine.Cores(m.work.whole) + 4))

	options := []tea.ProgramOption{
		tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithAltScreen(), tea.WithMouseCellMotion(),
		tea.WithFPS(framesPerSecond),
	}
	resting := &restingModel{Model: m}
	resting.program = tea.NewProgram(resting, append(options, terminalOptions()...)...)
	_, err := resting.program.Run()
	m.Close()
	switch {
	case m.err != nil:
		return m.err
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, tea.ErrProgramPanic):
		return Crash{err}
	}
	return err
}

// A Model is the explorer, as a tea.Model.
type Model struct {
	look theme.Theme
	work *workers
	// effects are what Update is to return, such as tea.Quit.
	effects []tea.Cmd
	err     error

	screen screen
	// loaded is the share of the suite that has been read.
	loaded float64

	// The rest is set once the suite has loaded.
	input  *opened
	search *steering
	files  *files.Files
	tabs   []*tab
	tab    *tab
	// dialog and prompt are nil unless open.
	dialog view.View
	prompt *widget.Prompt
	cursor int32
}

// New returns an explorer that starts to load at once. Close ends its work.
func New(ctx context.Context, look theme.Theme, load Loader) *Model {
	m := &Model{look: look, work: newWorkers(ctx), screen: screen{width: 80, height: 24}}
	m.open(load, nil)
	m.draw()
	return m
}

// open leaves whatever is shown, and starts to load an input.
func (m *Model) open(load Loader, then view.Command) {
	m.work.restart()
	*m = Model{look: m.look, work: m.work, effects: m.effects, screen: screen{width: m.screen.width, height: m.screen.height}}
	m.work.start(loading(load, then))
}

// Close ends the background work, and waits for any that must finish.
func (m *Model) Close() { m.work.close() }

// Err returns what ended the explorer, if anything has.
func (m *Model) Err() error { return m.err }

// Ready reports whether there is a search to show. Until then there is no State.
func (m *Model) Ready() bool { return m.search != nil && m.search.snap != nil }

// State returns what the views see.
func (m *Model) State() view.State {
	s := m.search.state()
	s.Cursor = m.cursor
	s.Unsaved = m.files.Unsaved()
	return s
}

// Idle reports whether the screen will stay as it is until the next key, open-ended work aside.
func (m *Model) Idle() bool { return m.Ready() && m.work.pending == 0 && m.search.idle() }

// Init implements tea.Model.
func (m *Model) Init() tea.Cmd { return m.work.receive }

// View implements tea.Model. Update has drawn the frame, together with its mouse regions.
func (m *Model) View() string { return m.screen.frame }

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case delivery:
		m.effects = append(m.effects, m.work.receive)
		if !m.take(m.work.unwrap(msg)) {
			return m, m.flushEffects()
		}
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 { // some terminals do not know their size
			m.screen.width, m.screen.height = msg.Width, msg.Height
		}
	case tea.ResumeMsg:
		m.effects = append(m.effects, tea.EnableMouseCellMotion)
	case programEnded:
		m.effects = append(m.effects, tea.EnableMouseCellMotion)
		m.do(view.Fail(msg.err))
	case tea.MouseMsg:
		if msg.Action != tea.MouseActionPress {
			return m, nil
		}
		m.point(msg)
	default:
		m.take(msg)
	}
	m.refresh()
	m.draw()
	return m, m.flushEffects()
}

func (m *Model) flushEffects() tea.Cmd {
	effects := m.effects
	m.effects = nil
	return tea.Batch(effects...)
}

// take handles a key or a message from the background, and reports whether the screen may have changed.
func (m *Model) take(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case nil:
		return m.input != nil && m.input.Guide != nil && m.Idle()
	case tea.KeyMsg:
		m.pressAll(msg)
	case failure:
		m.err = msg.err
		m.effects = append(m.effects, tea.Quit)
	case loadProgress:
		m.loaded = max(m.loaded, float64(msg))
	case *opened:
		m.begin(msg)
	case searchNews:
		m.hear(msg)
	case collecting.Done:
		m.do(m.collected(msg))
	case view.Result:
		msg.Store()
	case view.Command:
		m.do(msg)
	default:
		m.broadcast(msg)
	}
	return true
}

func (m *Model) hear(news searchNews) {
	first, suite := !m.Ready(), m.search.subject.Suite
	command := m.search.hear(news)
	m.search.follow()
	m.do(command)
	now := m.search.subject.Suite
	if now != suite && m.cursor >= 0 {
		id := suite.Tests[m.cursor].ID
		m.cursor = int32(slices.IndexFunc(now.Tests, func(t model.Test) bool { return t.ID == id }))
	}
	if first && m.Ready() {
		m.welcome()
	}
}

// broadcast hands a message to everything that may be waiting for it.
func (m *Model) broadcast(msg tea.Msg) {
	if !m.Ready() {
		return
	}
	m.do(m.files.Update(m.State(), msg))
	if m.dialog != nil {
		m.do(m.dialog.Update(m.State(), msg))
	}
	for _, t := range m.tabs {
		if _, ok := msg.(view.Refresh); ok {
			msg = view.Refresh{Visible: t == m.tab}
		}
		m.do(t.view.Update(m.State(), msg))
	}
}

// refresh lets everything catch up with the state.
func (m *Model) refresh() {
	if !m.Ready() {
		return
	}
	m.search.follow()
	m.do(m.search.refresh())
	m.broadcast(view.Refresh{Visible: true})
	if m.input.Guide != nil && m.Idle() {
		m.do(m.input.Guide.Idle(m.State()))
	}
}
