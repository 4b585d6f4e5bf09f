package tune

import (
	"context"
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/study"
	"frontload/engine/study/tune"
	"frontload/ui/job"
	"frontload/ui/report"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A tuning is a tuner with its results at one moment.
type tuning struct {
	*report.Tuning
	tuner *tune.Tuner
}

// tunerMode runs the adaptive tuner, and lets a person steer it.
type tunerMode struct {
	setup   setup
	editing bool
	job     job.Job[tuning]
	// begun is the setup's revision when the tuning began.
	begun  int
	pages  job.Pages
	cursor cursor
	// partner says which of the other settings runs across the heat map.
	partner int
	heat    view.Memo[heatKey, *report.Heat]
}

// A heatKey names a heat map.
type heatKey struct {
	*report.Tuning
	down, across *engine.Setting
}

func (m *tunerMode) Update(s view.State, msg tea.Msg) view.Command {
	if m.setup.space == nil {
		m.setup = newTunerSetup(defaultBudget(s))
	}
	if refresh, ok := msg.(view.Refresh); ok && refresh.Visible && m.hasResults() {
		key := m.heatKey()
		return m.heat.Want(key, func(context.Context) *report.Heat { return key.draw() })
	}
	command, fresh := m.job.Update(msg)
	if fresh {
		m.editing = false
	}
	if fresh && m.job.Progress.Done > 0 {
		return view.Tell("Going on from " + theme.Plural(m.job.Progress.Done, "run") + " of the same tuning.")
	}
	return command
}

// heatKey has the setting at the cursor running down, if it can.
func (m *tunerMode) heatKey() heatKey {
	key := heatKey{Tuning: m.job.Latest.Tuning}
	if len(key.Tunable) < 2 {
		return key
	}
	down := max(0, slices.Index(key.Tunable, m.cursor.setting))
	others := slices.Delete(slices.Clone(key.Tunable), down, down+1)
	key.down, key.across = key.Tunable[down], others[m.partner%len(others)]
	return key
}

func (key heatKey) draw() *report.Heat {
	if key.down == nil {
		return nil
	}
	return key.Heat(key.down, key.across)
}

func (m *tunerMode) hasResults() bool { return m.job.Started() && len(m.job.Latest.Leaderboard) > 0 }

func (m *tunerMode) Busy() string { return view.If(m.job.Running(), "A tuning is running") }

func (m *tunerMode) Figures(view.State) view.Figures {
	if !m.hasResults() {
		return view.Figures{}
	}
	t := m.job.Latest
	return figures(t.tuner.Table(), t.Results, t.Sheets(m.heatKey().draw())...)
}

func (m *tunerMode) Keys(s view.State) []view.Binding {
	word := "start"
	if m.continues(s) {
		word = "go on"
	}
	enter, edit := m.job.Bindings(&m.editing, word, func() view.Command { return m.start(s) })
	if m.editing {
		return slices.Concat([]view.Binding{enter}, m.setup.keys(), []view.Binding{edit})
	}
	apply := view.Binding{
		Keys: "b", Hint: "use best", Help: "give the live search the leader's settings",
		Refusal: view.If(!m.hasResults(), "No run has ended yet."),
		Do:      func(int) view.Command { return handOver(s, m.job.Latest.Leaderboard[0].Config, m.job.Latest.Outcome) },
	}
	pair := view.Binding{Keys: "p", Help: "another setting across the heat map", Do: func(int) view.Command {
		m.partner++
		return nil
	}}
	return slices.Concat([]view.Binding{enter, m.pages.Key(), apply}, m.steeringKeys(s), []view.Binding{pair, edit})
}

// domains has a row for each setting that the tuning could vary when it began, or can now.
func (m *tunerMode) domains() (domains []tune.Domain) {
	space := m.job.Latest.tuner.Space()
	for _, setting := range space.Settings() {
		if !slices.Contains(study.StopRules, setting) {
			domains = append(domains, space.Domain(setting))
		}
	}
	return domains
}

func (m *tunerMode) steeringKeys(s view.State) []view.Binding {
	tuner := m.job.Latest.tuner
	domains := m.domains()
	row, bin := m.cursor.at(domains)
	d := domains[row]
	typed := func(text string) view.Command {
		d, err := tune.ParseDomain(d.Setting, text)
		if err != nil {
			return view.Fail(err)
		}
		return m.steered(tuner.SetDomain(d))
	}
	return append([]view.Binding{
		{Keys: "x", Hint: "ban", Help: "ban this value, or allow it again", Do: func(int) view.Command {
			toggled, anyLeft := d.Toggled(bin)
			if !anyLeft {
				return view.Warn(d.Setting.Name + " needs one value at least.")
			}
			return m.steered(tuner.SetDomain(toggled))
		}},
		{Keys: "X", Hint: "fix", Help: "fix the setting at this value, or free it", Do: func(int) view.Command {
			return m.steered(tuner.SetDomain(d.Fixed(bin)))
		}},
		{Keys: "v", Help: "type the setting's values", Do: view.Send(ask(d.Setting, true, typed))},
		{Keys: "i", Hint: "add live", Help: "add the live search's settings as a candidate", Do: func(int) view.Command {
			return m.steered(tuner.Add(s.Plan.Settings))
		}},
		{Keys: "I", Help: "type a candidate to add", Do: view.Send(view.Ask{
			Label: "add, such as ga:selection=TOU2,population=30", Done: m.addTyped,
		})},
	}, m.cursor.keys(domains)...)
}

func (m *tunerMode) addTyped(text string) view.Command {
	if text == "" {
		return nil
	}
	entries, err := study.ParseEntries(text, nil)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = m.job.Latest.tuner.Add(entries[i].Settings())
	}
	return m.steered(err)
}

// steered shows the effect of a change. A tuning that had ended goes on, to run what was added and to check its
// leader anew. One that the person has paused stays paused.
func (m *tunerMode) steered(err error) view.Command {
	switch {
	case err != nil || m.job.Running():
		return view.Fail(err)
	case m.job.Unfinished():
		return m.job.Refresh()
	}
	return m.job.Resume()
}

// continues reports whether enter goes on with the tuning that there is.
func (m *tunerMode) continues(s view.State) bool {
	return m.job.Started() && m.job.Current(s) && (!m.editing || m.job.Unfinished() && m.begun == m.setup.revision)
}

// start begins a tuning, goes on with one that was paused, or gives one that has ended as many runs again.
func (m *tunerMode) start(s view.State) view.Command {
	former := m.job.Latest.tuner
	runs := m.setup.size(runsSetting)
	if m.continues(s) {
		if !m.job.Unfinished() {
			former.Extend(runs)
		}
		m.editing = false
		return m.job.Resume()
	}
	m.begun = m.setup.revision
	space := m.setup.space.With(tune.Listed(engine.Evaluations, m.setup.space.Domain(budgetSetting).Values()...))
	return m.job.Start(s, func(subjects []study.Subject, seed int) (job.Task[tuning], error) {
		tuner, err := tune.New(subjects, space, tune.Options{Runs: runs, CheckRuns: study.CheckRuns, Seed: seed})
		if err == nil && former != nil {
			err = former.Close()
		}
		if err != nil {
			return job.Task[tuning]{}, err
		}
		tuner.KeepInCache("explorer")
		return tuningTask(tuner), nil
	})
}

func tuningTask(tuner *tune.Tuner) job.Task[tuning] {
	return job.Task[tuning]{
		Run: func(ctx context.Context) error {
			err := tuner.Run(ctx)
			if ctx.Err() != nil { // it is paused, and will add to its file again
				return err
			}
			return errors.Join(err, tuner.Close())
		},
		Progress: tuner.Progress,
		Digest:   func() tuning { return tuning{report.NewTuning(tuner.Snapshot()), tuner} },
	}
}
