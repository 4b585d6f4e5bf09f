// Package compare is the view that races algorithms, or sets of settings, over several seeds.
package compare

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/study"
	"frontload/ui/job"
	"frontload/ui/report"
	"frontload/ui/view"
)

// milestones are the targets that the arrows step through, as shares of the runs that end below them.
var milestones = []float64{0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1}

// View implements view.View.
type View struct {
	setup   setup
	editing bool
	job     job.Job[report.Race]
	// raced is the setup's revision when the race began.
	raced int
	pages job.Pages
	// chosen is the label of the entry to highlight, and milestone an index into milestones.
	chosen    string
	milestone int
}

// New returns the view, with every algorithm ready to race.
func New() *View {
	return &View{setup: newSetup(), editing: true, chosen: "ga", milestone: slices.Index(milestones, 0.5)}
}

// Update implements view.View.
func (v *View) Update(_ view.State, msg tea.Msg) view.Command {
	command, fresh := v.job.Update(msg)
	if fresh {
		v.editing = false
	}
	return command
}

// Busy implements view.Worker.
func (v *View) Busy() string { return view.If(v.job.Running(), "A comparison is running") }

// Figures implements view.Illustrator.
func (v *View) Figures(view.State) view.Figures {
	if !v.hasResults() {
		return view.Figures{}
	}
	race := v.race()
	race.Chosen = -1 // a slide has no cursor, so its entries go by colour
	return view.Figures{Slides: report.Named(race.Sheet())}
}

func (v *View) hasResults() bool { return len(v.job.Latest.Standings) > 0 }

// place returns where the chosen entry stands. It is the leader's if that entry has no result.
func (v *View) place() int {
	return max(0, slices.IndexFunc(v.job.Latest.Standings, func(s study.Standing) bool { return s.Label == v.chosen }))
}

// race returns the results, with the person's choices.
func (v *View) race() report.Race {
	race := v.job.Latest
	if v.hasResults() {
		race.Chosen = race.Standings[v.place()].Index
		race.Target = race.Milestone(milestones[v.milestone])
	}
	return race
}

// Keys implements view.View.
func (v *View) Keys(s view.State) []view.Binding {
	word := "start"
	if v.resumable(s) {
		word = "go on"
	}
	enter, edit := v.job.Bindings(&v.editing, word, func() view.Command { return v.start(s) })
	adding := []view.Binding{
		{Keys: "i", Hint: "add live", Help: "add the live search's settings", Do: func(int) view.Command {
			return v.add(study.NewEntry(s.Plan.Settings))
		}},
		{Keys: "v", Help: "type entries to add", Do: view.Send(view.Ask{
			Label: "add, such as ga:selection=TOU2,population=30", Done: v.addTyped,
		})},
	}
	if v.editing {
		return slices.Concat([]view.Binding{enter}, v.setup.keys(s), []view.Binding{edit}, adding)
	}
	none := view.If(!v.hasResults(), "No run has ended yet.")
	return append([]view.Binding{
		enter,
		v.pages.Key(),
		{Keys: "up down k j", Label: "↑/↓", Hint: "entry", Help: "highlight another entry", Refusal: none, Do: v.move},
		{Keys: "left right h l", Label: "←/→", Hint: "target", Help: "a lower or higher score to reach", Do: v.retarget},
		edit,
	}, adding...)
}

func (v *View) move(key int) view.Command {
	standings := v.job.Latest.Standings
	v.chosen = standings[view.Cycle(v.place()+view.Sign(key), len(standings))].Label
	return nil
}

func (v *View) retarget(key int) view.Command {
	v.milestone = min(max(v.milestone+view.Sign(key), 0), len(milestones)-1)
	return nil
}

func (v *View) add(e study.Entry) view.Command {
	v.setup.add(e)
	v.chosen = e.Label
	v.editing = true
	return view.Tell(e.Label + " is in the next race.")
}

func (v *View) addTyped(text string) view.Command {
	if text == "" {
		return nil
	}
	entries, err := study.ParseEntries(text, nil)
	command := view.Fail(err)
	for _, e := range entries {
		command = v.add(e)
	}
	return command
}

func (v *View) resumable(s view.State) bool {
	return v.job.Unfinished() && v.job.Current(s) && v.raced == v.setup.revision
}

// start begins the race, or goes on with it if it was paused and nothing has changed.
func (v *View) start(s view.State) view.Command {
	if v.resumable(s) {
		v.editing = false
		return v.job.Resume()
	}
	entries := v.setup.racing()
	if len(entries) == 0 {
		return view.Warn("There is nothing to race: x ticks an entry.")
	}
	v.raced = v.setup.revision
	budget, trials := v.setup.budget(s), v.setup.trials()
	return v.job.Start(s, func(subjects []study.Subject, seed int) (job.Task[report.Race], error) {
		race, err := study.NewRace(subjects, entries, budget, trials, seed)
		if err != nil {
			return job.Task[report.Race]{}, err
		}
		digest := func() report.Race { return report.NewRace(race.Rankings()[0]) }
		return job.Task[report.Race]{Run: race.Run, Progress: race.Progress, Digest: digest}, nil
	})
}
