// Package steps shows the last step of each algorithm but the genetic one, from the algorithm's own inspection.
// There is a file for each family of algorithms.
package steps

import (
	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/grasp"
	"frontload/engine/greedy"
	"frontload/engine/local"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// Panels is a view of whichever algorithm is running.
type Panels struct {
	// The inspection stays while the search replays and has none to give, so that the screen does not flicker.
	method     *engine.Method
	inspection engine.Inspection
	current    panel

	greedy greedyPanel
	grasp  graspPanel
	anneal annealPanel
	climb  climbPanel
}

// A panel draws one kind of inspection.
type panel interface {
	// panes divides the room under the headline.
	panes(s view.State, r view.Rect) []view.Pane
	// slides returns the figures that f saves, by file name.
	slides(s view.State) map[string]chart.Slide
}

// New returns panels that have seen no step yet.
func New() *Panels { return &Panels{} }

// Update turns to the latest inspection.
func (p *Panels) Update(s view.State, msg tea.Msg) view.Command {
	refresh, ok := msg.(view.Refresh)
	if !ok || !refresh.Visible {
		return nil
	}
	if s.Snap.Inspection != nil || s.Snap.Method != p.method {
		p.method, p.inspection = s.Snap.Method, s.Snap.Inspection
	}
	switch i := p.inspection.(type) {
	case *greedy.Inspection:
		p.current = &p.greedy
		p.greedy.inspection = i
	case *grasp.Inspection:
		p.current = &p.grasp
		return p.grasp.show(i)
	case *local.AnnealInspection:
		p.current = &p.anneal
		p.anneal.inspection = i
	case *local.ClimbInspection:
		p.current = &p.climb
		p.climb.show(i)
	case *local.RandomInspection:
		p.current = randomPanel{i}
	case *auto.Inspection:
		p.current = gapPanel{i}
	default:
		p.current = nil
	}
	return nil
}

// Keys lists the keys that work whichever pane has the focus.
func (p *Panels) Keys(view.State) []view.Binding {
	if p.current == &p.grasp {
		return p.grasp.keys()
	}
	return nil
}

// Panes puts the step's headline above the algorithm's own panes.
func (p *Panels) Panes(s view.State, r view.Rect) []view.Pane {
	if p.current == nil {
		return []view.Pane{{Name: "waiting", Rect: r, Title: s.Snap.Method.Title, Draw: widget.Text("Looking inside…")}}
	}
	top, rest := r.SplitY(1)
	headline := view.Pane{Name: "headline", Rect: top, Bare: true, Draw: func(view.Area) []string {
		return []string{" " + theme.Bold.Paint(p.inspection.Headline())}
	}}
	return append(p.current.panes(s, rest), headline)
}

// Figures returns the algorithm's charts.
func (p *Panels) Figures(s view.State) view.Figures {
	if p.current == nil {
		return view.Figures{}
	}
	return view.Figures{Slides: p.current.slides(s)}
}
