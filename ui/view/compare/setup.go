package compare

import (
	"fmt"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
	"frontload/ui/job"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// The numbers that the setup steps through.
var (
	trialsSetting = engine.Int("trials", "", study.RaceTrials, 1, study.MaxRuns, 1, 2, 3, 5, 10, 20, 30, 100)
	budgetSetting = engine.Int("evaluations", "", 0, 1, 1e15, 1000, 2000, 5000, 10_000, 30_000, 100_000, 1_000_000)
)

// A setup says who races, how often and for how long.
type setup struct {
	entries  []study.Entry
	excluded map[string]bool // by label
	list     widget.List
	options  engine.Settings
	// revision counts the changes.
	revision int
}

func newSetup() setup {
	s := setup{excluded: map[string]bool{}}
	for _, name := range catalog.Algorithm.Choices {
		s.entries = append(s.entries, study.NewEntry(engine.Settings{catalog.Algorithm.Name: name}))
	}
	s.list.Resize(len(s.entries), len(s.entries))
	return s
}

func (s *setup) trials() int { return s.options.Int(trialsSetting) }

func (s *setup) budget(state view.State) int {
	if s.options.Int(budgetSetting) > 0 {
		return s.options.Int(budgetSetting)
	}
	return study.DefaultBudget([]study.Subject{{Problem: state.Plan.Problem}})
}

func (s *setup) racing() []study.Entry {
	return slices.DeleteFunc(slices.Clone(s.entries), func(e study.Entry) bool { return s.excluded[e.Label] })
}

func (s *setup) add(e study.Entry) {
	row := slices.IndexFunc(s.entries, func(other study.Entry) bool { return other.Label == e.Label })
	if row < 0 {
		row = len(s.entries)
		s.entries = append(s.entries, e)
	}
	s.list.Resize(len(s.entries), len(s.entries))
	s.list.GoTo(row)
	s.excluded[e.Label] = false
	s.revision++
}

func (s *setup) keys(state view.State) []view.Binding {
	step := func(setting *engine.Setting, value int) func(int) view.Command {
		return func(key int) view.Command {
			s.options = s.options.With(setting, setting.Next(strconv.Itoa(value), view.Sign(key)))
			s.revision++
			return nil
		}
	}
	return append([]view.Binding{
		{Keys: "x", Hint: "tick", Help: "race this one, or not", Do: func(int) view.Command { return s.tick() }},
		{Keys: "X", Help: "race this one alone, or all", Do: func(int) view.Command { return s.tickAlone() }},
		{
			Keys: "left right h l", Label: "←/→", Hint: "seeds", Help: "fewer or more seeds",
			Do: step(trialsSetting, s.trials()),
		},
		{
			Keys: "[ ]", Label: "[/]", Hint: "budget", Help: "fewer or more evaluations",
			Do: step(budgetSetting, s.budget(state)),
		},
	}, s.list.Keys()...)
}

func (s *setup) tick() view.Command {
	label := s.entries[s.list.Cursor].Label
	s.excluded[label] = !s.excluded[label]
	s.revision++
	return nil
}

func (s *setup) tickAlone() view.Command {
	racing := s.racing()
	alone := len(racing) == 1 && racing[0].Label == s.entries[s.list.Cursor].Label
	for i, e := range s.entries {
		s.excluded[e.Label] = !alone && i != s.list.Cursor
	}
	s.revision++
	return nil
}

// footerHeight is that of the summary under the list, with the blank line above it.
const footerHeight = 3

func (s *setup) pane(state view.State) view.Pane {
	return view.Pane{
		Name: "setup", Title: "Who races",
		About:  "Races algorithms on equal budgets, to see which differences are real.",
		Resize: func(_, height int) { s.list.Resize(len(s.entries), height-footerHeight) },
		Draw: func(a view.Area) []string {
			click := func(int, tea.MouseButton) view.Command { return s.tick() }
			rows := s.list.Draw(a.Part(0, 0, a.W, a.H-footerHeight), s.row, click)
			key, bold := theme.Key.Paint, theme.Bold.Paint
			return job.Footed(a, rows, []string{
				"",
				fmt.Sprintf("Race %d of these on %s seeds, with %s evaluations a run. %s starts.", len(s.racing()),
					bold(theme.Count(s.trials())), bold(theme.Count(s.budget(state))), key("enter")),
				key("i") + " adds the live search's settings, and " + key("v") + " settings that you type.",
			})
		},
	}
}

func (s *setup) row(i int) string {
	e := s.entries[i]
	row := "[x] " + theme.Bold.Paint(e.Label)
	if s.excluded[e.Label] {
		row = "[ ] " + e.Label
	}
	if e.Label == e.Method().Name {
		row = theme.Fit(row, 16) + theme.Faint.Paint(e.Method().Meaning)
	}
	return widget.Pointer(i == s.list.Cursor) + row
}
