package tune

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/study"
	"frontload/ui/job"
	"frontload/ui/report"
	"frontload/ui/view"
)

// gridMode runs a grid of settings, and shows the paper's analysis of it.
type gridMode struct {
	setup   setup
	editing bool
	job     job.Job[*digest]
	// begun is the setup's revision when the study began.
	begun int
	pages job.Pages
	// by is the setting that the means and beans are by. Nil follows the one that matters most.
	by *engine.Setting
	// partner says which of the other settings runs across the heat map.
	partner int
	drawn   view.Memo[drawingKey, *drawing]
}

// A digest is a study at one moment.
type digest struct {
	table    study.Table
	results  study.Results
	analysis *study.Analysis
	leader   engine.Settings
	// outcome is nil until the leader has been checked, in the race that checks holds.
	outcome *study.Outcome
	checks  []report.Race
}

// A drawingKey says which charts to draw. The factors may be nil.
type drawingKey struct {
	*digest
	factor, second *study.Factor
}

type drawing struct {
	drawingKey
	*report.Finding
}

func (key drawingKey) draw() *drawing {
	return &drawing{key, report.NewFinding(key.analysis, key.analysis.Findings[0], key.factor, key.second)}
}

func (m *gridMode) drawingKey() drawingKey {
	key := drawingKey{digest: m.job.Latest}
	factors := key.analysis.Factors
	if len(factors) == 0 {
		return key
	}
	first := max(0, slices.IndexFunc(factors, func(f *study.Factor) bool { return f.Setting == m.by }))
	key.factor = factors[first]
	others := slices.Delete(slices.Clone(factors), first, first+1)
	if len(others) > 0 {
		key.second = others[view.Cycle(m.partner, len(others))]
	}
	return key
}

func (m *gridMode) hasResults() bool { return m.job.Started() && len(m.job.Latest.results.Runs) > 0 }

func (m *gridMode) Update(s view.State, msg tea.Msg) view.Command {
	if m.setup.space == nil {
		m.setup = newGridSetup(defaultBudget(s))
	}
	if refresh, ok := msg.(view.Refresh); ok && refresh.Visible && m.hasResults() {
		key := m.drawingKey()
		return m.drawn.Want(key, func(context.Context) *drawing { return key.draw() })
	}
	command, fresh := m.job.Update(msg)
	if fresh {
		m.editing = false
	}
	return command
}

func (m *gridMode) Busy() string {
	if m.job.Running() {
		return "A study is running"
	}
	return view.If(m.job.Unfinished() && m.hasResults(), "A study is paused")
}

func (m *gridMode) Figures(view.State) view.Figures {
	if !m.hasResults() {
		return view.Figures{}
	}
	d := m.drawingKey().draw()
	return figures(d.table, d.results, d.Sheet())
}

func (m *gridMode) Keys(s view.State) []view.Binding {
	word := "start"
	if m.resumable(s) {
		word = "go on"
	}
	enter, edit := m.job.Bindings(&m.editing, word, func() view.Command { return m.start(s) })
	if m.editing {
		return slices.Concat([]view.Binding{enter}, m.setup.keys(), []view.Binding{edit})
	}
	none := view.If(!m.hasResults(), "No run has ended yet.")
	return []view.Binding{
		enter,
		m.pages.Key(),
		{
			Keys: "b", Hint: "use best", Help: "give the live search the leading combination", Refusal: none,
			Do: func(int) view.Command { return handOver(s, m.job.Latest.leader, m.job.Latest.outcome) },
		},
		{Keys: "up down k j", Label: "↑/↓", Hint: "setting", Help: "charts by another setting", Refusal: none, Do: m.move},
		{Keys: "left right h l", Label: "←/→", Help: "another setting across the heat map", Do: func(key int) view.Command {
			m.partner += view.Sign(key)
			return nil
		}},
		edit,
	}
}

func (m *gridMode) move(key int) view.Command {
	factors := m.job.Latest.analysis.Factors
	if len(factors) > 0 {
		current := slices.Index(factors, m.drawingKey().factor)
		m.by = factors[view.Cycle(current+view.Sign(key), len(factors))].Setting
	}
	return nil
}

func (m *gridMode) resumable(s view.State) bool {
	return m.job.Unfinished() && m.job.Current(s) && m.begun == m.setup.revision
}

// start begins the study, or goes on with it if it was paused and nothing has changed.
func (m *gridMode) start(s view.State) view.Command {
	if m.resumable(s) {
		m.editing = false
		return m.job.Resume()
	}
	m.begun = m.setup.revision
	grid := m.setup.space.Grid()
	sample, trials := m.setup.size(sampleSetting), m.setup.size(trialsSetting)
	return m.job.Start(s, func(subjects []study.Subject, seed int) (job.Task[*digest], error) {
		plan, err := study.NewPlan(subjects, grid, sample, trials, seed)
		if err != nil {
			return job.Task[*digest]{}, err
		}
		plan.Reset(0, len(plan.Pending(nil)))
		w := &studyWork{plan: plan, table: plan.Table(), results: plan.Results()}
		return job.Task[*digest]{Run: w.run, Progress: w.progress, Digest: w.digest}, nil
	})
}
