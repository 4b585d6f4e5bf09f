package ui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/catalog"
	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/ui/files"
	"frontload/ui/view"
	"frontload/ui/view/collecting"
)

// A Loader reads what the explorer is to show, and reports the share read so far.
type Loader func(ctx context.Context, progress func(share float64)) (*Input, error)

// Input is a suite, and what the command line says about it.
type Input struct {
	// Plan holds the suite, with the settings and pins to start from.
	Plan *plan.Plan
	// Saved, if set, is a run to replay.
	Saved *live.Saved
	// Dir is the folder that the suite's file names are relative to.
	Dir   string
	Files files.Paths
	// Changed and History are the values of --changed and --history.
	Changed, History string
	// Notes are shown at the start.
	Notes  []string
	Paused bool
	// View is the title of the view to open on. Empty is the first.
	View string
	// Project, if set, is one that T collects and then shows.
	Project *Project
	// Guide may be nil.
	Guide Guide
}

// A Project is the Go or pytest project that the explorer was started in.
type Project struct {
	Dir string
	// Load reads its suite, once it has been collected.
	Load Loader
}

// A Guide leads a person through the explorer, as a lesson does.
type Guide interface {
	// Active reports whether it still leads. While it does, the mouse only scrolls.
	Active() bool
	// Strip returns lines of at most width cells, to show under the view. It changes nothing.
	Strip(s view.State, width int) []string
	// Filter sees each key first, even one typed into a prompt. Unless it passes the key on, nothing else does.
	// Its command is carried out before the key.
	Filter(s view.State, key tea.KeyMsg) (pass bool, c view.Command)
	// Idle is called after each event that leaves nothing to wait for.
	Idle(s view.State) view.Command
}

// loadProgress is the share of the suite that has been read.
type loadProgress float64

// opened is an input, and all that is too slow to work out from it between frames.
type opened struct {
	*Input
	subject *subject
	// then is carried out on the first screen.
	then  view.Command
	files *files.Files
}

func loading(load Loader, then view.Command) view.Work {
	return view.Work{Do: func(ctx context.Context, send func(tea.Msg)) {
		reports := make(chan time.Time, 1) // holds when progress was last sent; readers report from many goroutines
		reports <- time.Time{}
		in, err := load(ctx, func(share float64) {
			last := <-reports
			if time.Since(last) > 50*time.Millisecond {
				send(loadProgress(share))
				last = time.Now()
			}
			reports <- last
		})
		if err == nil {
			err = catalog.Check(in.Plan.Problem, in.Plan.Settings)
		}
		if err != nil {
			send(failure{err})
			return
		}
		send(loadProgress(1))
		facts := &view.Facts{Dir: in.Dir, Changed: in.Changed, History: in.History}
		send(&opened{Input: in, subject: newSubject(in.Plan, facts), files: files.New(in.Files, in.Plan.Pins), then: then})
	}}
}

// begin starts the search. The views are shown once it has sent a snapshot.
func (m *Model) begin(in *opened) {
	m.input, m.files, m.cursor = in, in.files, -1
	m.search = startSteering(m.work, in)
	m.tabs = newTabs()
	m.tab = m.tabs[0]
}

// welcome sets up the first screen.
func (m *Model) welcome() {
	if m.input.View != "" {
		m.do(view.Show{Title: m.input.View})
	}
	for _, note := range m.input.Notes {
		m.screen.addNotice(note)
	}
	m.do(m.input.then)
	m.do(m.files.Start(m.State()))
}

// collected shows the suite that a collect has written: in the place of a sample, or as the same project brought
// up to date.
func (m *Model) collected(done collecting.Done) view.Command {
	load, then := m.input.Project.Load, view.Batch{view.Tell(done.Summary), view.Open{Dialog: done.Problems}}
	if m.input.Dir == "" {
		m.open(load, then)
		return nil
	}
	return view.Go(func(ctx context.Context) tea.Msg {
		in, err := load(ctx, func(float64) {})
		if err != nil {
			return view.Batch{view.Close{}, view.Fail(err)}
		}
		return append(then, view.Replan{Suite: in.Plan.Suite, Evidence: in.Plan.Evidence})
	})
}
