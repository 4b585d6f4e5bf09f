// Package ui is the explorer: a Bubble Tea app with a file for each view.
//
// Everything here runs on Bubble Tea's goroutine and must be quick. The search, the scout
// and any slow work run elsewhere, and reach the app as functions through one inbox.
package ui

import (
	"context"
	"errors"
	"runtime"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/live"
	"frontload/engine/project"
	"frontload/model"
	"frontload/ui/theme"
)

// A Loader reads what the explorer is to show, and reports the share read so far.
type Loader func(ctx context.Context, progress func(share float64)) (*Input, error)

// Input is a suite, and what the command line says about it.
type Input struct {
	Suite *model.Suite
	// Faults may be nil.
	Faults *model.Coverage
	// Reasons says, by test, why run would put it early. It is nil unless the suite was collected.
	Reasons []project.Reason
	// Run is the start of a new run, or a saved run to replay. SavedLoss is set for the second.
	Run       live.Run
	SavedLoss *float64
	// Path is the SUITE argument, and Flags the names and values with which order would read the same.
	Path  string
	Flags []string
	// Stored is what PinsPath holds.
	Stored              model.Pins
	PinsPath, OrderPath string
	Notes               []string
}

// A Crash is a fault in frontload itself. Its text is a stack trace.
type Crash struct{ error }

// Run shows the explorer until the person quits or ctx ends. The terminal is restored when it returns.
func Run(ctx context.Context, look theme.Theme, load Loader) error {
	a := newApp(ctx, look, load)
	_, err := tea.NewProgram(a, tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithAltScreen(), tea.WithMouseCellMotion()).Run()
	a.close()
	switch {
	case a.err != nil:
		return a.err
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, tea.ErrProgramPanic):
		return Crash{err}
	}
	return err
}

type app struct {
	// ctx ends when the explorer closes.
	ctx    context.Context
	cancel context.CancelFunc
	look   theme.Theme
	inbox  chan func()
	// saving counts the writes that must end before the process does.
	saving sync.WaitGroup
	// next is what Update returns, such as tea.Quit.
	next tea.Cmd
	err  error

	width, height int
	loaded        float64
	views         []view
	current       int
	dialog        dialog
	prompt        *prompt
	notice        string
	regions       []region

	// The rest is set once the suite has loaded. Views are drawn once there is a snapshot too.
	*subject
	session *live.Session
	scout   *live.Scout
	snap    *live.Snapshot
	// report is nil at first.
	report *live.Report
	// setup is what the person has chosen, and problem the objective under its pins.
	setup   live.Setup
	problem *model.Problem
	undone  []edit
	edits   []edit
	speed   int
	paused  bool

	cursor int32
	// held is the tests that are to run before the one chosen next.
	held   []int32
	budget float64
	known  memo[knownKey, *live.Listing]

	// savedPins is what the person need not be asked about: the pins at the start, or as last written.
	savedPins model.Pins
	// writing counts the writes under way, which take turns. afterWriting runs if they all succeed.
	writing      int
	oneWrite     sync.Mutex
	afterWriting func()
}

func newApp(ctx context.Context, look theme.Theme, load Loader) *app {
	a := &app{look: look, inbox: make(chan func(), 64), speed: firstSpeed}
	a.ctx, a.cancel = context.WithCancel(engine.WithCores(ctx, engine.Cores(ctx)))
	a.background(func() func() {
		in, err := load(a.ctx, func(share float64) {
			if len(a.inbox) == 0 {
				a.post(func() { a.loaded = max(a.loaded, share) })
			}
		})
		var s *subject
		if err == nil {
			s, err = newSubject(in)
		}
		if err != nil {
			return func() { a.fail(err) }
		}
		return func() { a.begin(s) }
	})
	return a
}

func (a *app) begin(s *subject) {
	// Go makes a goroutine wait 10 ms or more for a busy thread. With threads to spare
	// beyond the searches', the system's scheduler lets a key in at once.
	runtime.GOMAXPROCS(2*engine.Cores(a.ctx) + 4)
	a.subject, a.setup, a.problem, a.paused = s, s.Run.Setup(), s.pinned, s.SavedLoss != nil
	a.cursor = s.quickest()
	a.views = []view{
		newSearchView(a),
		newTestsView(a),
		newPopulationView(a),
		newCompareView(a),
		newTuneView(a),
	}
	a.session = live.Start(a.ctx, s.Suite, s.objective, s.Run, speeds[a.speed], a.paused)
	a.scout = live.StartScout(a.ctx, a.problem, a.setup.Settings)
	forward(a, a.session.Snapshots, a.see)
	forward(a, a.scout.Reports, func(r *live.Report) {
		if a.report = r; r.Fatal != nil {
			a.fail(Crash{r.Fatal})
		}
	})
	a.tell(s.Notes...)
	a.savedPins = a.setup.Pins
	a.offerRecovery()
}

// forward hands the app each value that it is ready for. The mailbox drops the others.
func forward[T any](a *app, mailbox live.Mailbox[T], take func(T)) {
	go func() {
		for taken := make(chan struct{}, 1); ; {
			select {
			case v := <-mailbox:
				a.post(func() { take(v); taken <- struct{}{} })
			case <-a.ctx.Done():
				return
			}
			select {
			case <-taken:
			case <-a.ctx.Done():
			}
		}
	}()
}

func (a *app) see(snap *live.Snapshot) {
	if snap.Fatal != nil {
		a.fail(Crash{snap.Fatal})
		return
	}
	if snap.Refused != nil && a.session.Current(snap) && (a.snap == nil || !errors.Is(snap.Refused, a.snap.Refused)) {
		a.warn(snap.Refused)
	}
	if a.snap = snap; a.SavedLoss != nil && !snap.Replaying && a.session.Current(snap) {
		if loss := snap.Best.Loss; len(a.edits) > 0 || !engine.Better(loss, *a.SavedLoss) && !engine.Better(*a.SavedLoss, loss) {
			a.tell("Replayed to generation " + theme.Count(snap.Generation) + ". L lists its changes, and space goes on.")
		} else {
			a.warn(errors.New("the replay differs from the saved run, which reached " + theme.Score(*a.SavedLoss)))
		}
		a.SavedLoss = nil
	}
}

func (a *app) fail(err error) { a.err, a.next = err, tea.Quit }

func (a *app) close() {
	a.cancel()
	a.saving.Wait()
	runtime.GOMAXPROCS(engine.Cores(a.ctx))
}

// post runs do on the app's goroutine. Any other goroutine may call it.
func (a *app) post(do func()) {
	select {
	case a.inbox <- do:
	case <-a.ctx.Done():
	}
}

// background runs work on a goroutine of its own, where it must not touch the app,
// and then runs the function that it returns on the app's.
func (a *app) background(work func() (then func())) {
	go func() {
		defer engine.Recover(func(err error) { a.post(func() { a.fail(Crash{err}) }) })
		a.post(work())
	}()
}

type delivery func()

func (a *app) receive() tea.Msg {
	select {
	case do := <-a.inbox:
		return delivery(do)
	case <-a.ctx.Done():
		return nil
	}
}

// Init implements tea.Model.
func (a *app) Init() tea.Cmd { return a.receive }

// Update implements tea.Model.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var again tea.Cmd
	switch msg := msg.(type) {
	case delivery:
		msg()
		again = a.receive
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
	case tea.ResumeMsg:
		again = tea.EnableMouseCellMotion
	case tea.MouseMsg:
		a.point(msg)
	case tea.KeyMsg:
		if msg.Type != tea.KeyRunes || msg.Paste {
			a.press(msg)
			break
		}
		for _, r := range msg.Runes { // keys typed fast arrive together
			a.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: msg.Alt})
		}
	}
	next := a.next
	a.next = nil
	return a, tea.Batch(again, next)
}
