// Package tune is the view that searches for good settings. It has two modes: the adaptive tuner, and a study
// of a grid with the paper's analysis.
package tune

import (
	"cmp"
	"io"
	"maps"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
	"frontload/ui/report"
	"frontload/ui/view"
)

// A mode is one of the view's two screens. Each goes on working while the other is shown.
type mode interface {
	view.View
	view.Illustrator
	view.Worker
}

// View implements view.View.
type View struct {
	tuner *tunerMode
	grid  *gridMode
	shown mode
}

// New returns the view, at the tuner's setup.
func New() *View {
	v := &View{tuner: &tunerMode{editing: true}, grid: &gridMode{editing: true}}
	v.shown = v.tuner
	return v
}

// Update implements view.View.
func (v *View) Update(s view.State, msg tea.Msg) view.Command {
	return view.Batch{v.tuner.Update(s, msg), v.grid.Update(s, msg)}
}

// Keys implements view.View.
func (v *View) Keys(s view.State) []view.Binding {
	var other mode = v.grid
	hint := "grid study"
	if v.shown == v.grid {
		other, hint = v.tuner, "tuner"
	}
	return append(v.shown.Keys(s),
		view.Binding{Keys: "t", Hint: hint, Help: "switch between the tuner and a grid study", Do: func(int) view.Command {
			v.shown = other
			return nil
		}},
		view.Binding{Keys: "P", Help: "set up a study of the paper's grid", Do: func(int) view.Command {
			v.shown = v.grid
			v.grid.editing = true
			v.grid.setup.load(study.PaperGrid())
			return nil
		}},
	)
}

// Panes implements view.View.
func (v *View) Panes(s view.State, r view.Rect) []view.Pane { return v.shown.Panes(s, r) }

// Figures implements view.Illustrator.
func (v *View) Figures(s view.State) view.Figures { return v.shown.Figures(s) }

// Busy implements view.Worker.
func (v *View) Busy() string { return cmp.Or(v.grid.Busy(), v.tuner.Busy()) }

// figures returns some charts, and the runs behind them.
func figures(table study.Table, results study.Results, sheets ...report.Sheet) view.Figures {
	writeRuns := func(w io.Writer) error { return table.Write(w, results) }
	return view.Figures{Slides: report.Named(sheets...), Files: map[string]func(io.Writer) error{"runs.csv": writeRuns}}
}

func defaultBudget(s view.State) int {
	return study.DefaultBudget([]study.Subject{{Problem: s.Plan.Problem}})
}

// handOver gives the live search a configuration, with its stop rules, since it was tuned for those.
// outcome is that of its check, or nil.
func handOver(s view.State, config engine.Settings, outcome *study.Outcome) view.Command {
	settings := s.Plan.Settings.With(catalog.Algorithm, config.Text(catalog.Algorithm))
	maps.Copy(settings, config)
	verdict := "It has not been checked on fresh seeds."
	if outcome != nil {
		verdict, _ = report.CheckVerdict(outcome, "It")
	}
	return view.Batch{
		view.Configure{Settings: settings, Note: "tuned to " + study.NewEntry(settings).Label, Mark: "tuned"},
		view.Tell("The live search has the leader's settings; u undoes that. " + verdict),
	}
}
