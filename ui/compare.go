package ui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
	"frontload/ui/report"
	"frontload/ui/theme"
)

// The Compare view races algorithms, or sets of settings, over several seeds.
type compareView struct {
	job
	entries  []study.Entry
	benched  map[string]bool // by label
	selected int
	options  engine.Settings
	race     *report.Race
}

func newCompareView(a *app) *compareView {
	v := &compareView{job: job{app: a, editing: true, pane: 3, panes: 3}, benched: map[string]bool{}}
	for _, name := range catalog.Algorithm.Choices {
		v.entries = append(v.entries, study.NewEntry(engine.Settings{catalog.Algorithm.Name: name}))
	}
	return v
}

func (*compareView) title() string { return "Compare" }

func (v *compareView) keys() []binding {
	keys := append(v.job.keys(v.begin, v.writer, "frontload-compare"),
		binding{keys: "i", hint: "add live", help: "add the live search's settings", do: func(int) { v.add(study.NewEntry(v.app.setup.Settings)) }},
		binding{keys: "v", help: "type entries to add", do: func(int) { v.app.ask("add, such as ga:selection=TOU2,population=150", "", v.addTyped) }},
	)
	if !v.editing {
		return keys
	}
	return slices.Insert(keys, 1,
		binding{keys: "x", hint: "tick", help: "race this one, or not", do: func(int) { v.tick(v.selected) }},
		binding{keys: "X", help: "race this one alone, or all", do: func(int) { v.tickAlone() }},
		binding{keys: "up down k j", label: "↑/↓", help: "choose an entry", do: func(key int) {
			v.selected = (v.selected + sign(key) + len(v.entries)) % len(v.entries)
		}},
		binding{keys: "left right h l", label: "←/→", hint: "trials", help: "fewer or more trials", do: func(key int) {
			v.options = v.options.With(trialsSetting, trialsSetting.Next(v.options.Text(trialsSetting), sign(key)))
		}},
	)
}

func (v *compareView) tick(i int) {
	v.selected = i
	v.benched[v.entries[i].Label] = !v.benched[v.entries[i].Label]
}

func (v *compareView) tickAlone() {
	racing := v.racing()
	alone := len(racing) == 1 && racing[0].Label == v.entries[v.selected].Label
	for i, e := range v.entries {
		v.benched[e.Label] = !alone && i != v.selected
	}
}

func (v *compareView) racing() []study.Entry {
	return slices.DeleteFunc(slices.Clone(v.entries), func(e study.Entry) bool { return v.benched[e.Label] })
}

func (v *compareView) add(e study.Entry) {
	if v.selected = slices.IndexFunc(v.entries, func(other study.Entry) bool { return other.Label == e.Label }); v.selected < 0 {
		v.selected, v.entries = len(v.entries), append(v.entries, e)
	}
	v.benched[e.Label], v.editing = false, true
	v.app.tell(e.Label + " is in the next race.")
}

func (v *compareView) addTyped(text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	entries, err := study.ParseEntries(text, nil)
	if err != nil {
		v.app.warn(err)
	}
	for _, e := range entries {
		v.add(e)
	}
}

func (v *compareView) begin() {
	entries, trials := v.racing(), v.options.Int(trialsSetting)
	if len(entries) == 0 {
		v.app.warn(errors.New("there is nothing to race: x ticks an entry"))
		return
	}
	v.start(func(subjects []study.Subject, seed int) (task, error) {
		race, err := study.NewRace(subjects, entries, trials, seed)
		return task{race.Run, func() (int, int, func()) {
			done, total := race.Progress()
			r := report.NewRace(race.Rankings()[0])
			return done, total, func() { v.race = r }
		}}, err
	})
}

func (v *compareView) writer() func(folder string) error {
	race := v.race
	return func(folder string) error { return report.SaveSVG(folder, race.Sheet()) }
}

func (v *compareView) render(r rect) []string {
	race := v.race
	if v.editing || race == nil {
		return v.setup(r)
	}
	table := pane{"table", "Standings, " + race.CeilingText(), func(width, height int) []string {
		lines := append(race.Table(width), "")
		for _, line := range theme.Wrap(report.Legend(race.Ranking), width) {
			lines = append(lines, theme.Faint.Paint(line))
		}
		if len(lines) > height {
			return lines[:slices.Index(lines, "")]
		}
		return lines
	}}
	curves := pane{"curves", "Mean best " + race.Unit() + " by evaluations", race.Curves.Render}
	beans := pane{"beans", race.Unit() + " of each run", race.Beans.Render}
	return v.job.render(r, []pane{table, curves, beans}, func(r rect) []string {
		charts, below := r.splitY(r.h - min(len(race.Standings)+6, max(r.h*2/5+2, r.h-24)))
		left, right := charts.splitX(r.w * 11 / 20)
		return append(theme.Beside(curves.box(left), beans.box(right)), table.box(below)...)
	})
}

func (v *compareView) setup(r rect) []string {
	var rows []string
	for i, e := range v.entries {
		row := "[x] " + theme.Bold.Paint(e.Label)
		if v.benched[e.Label] {
			row = "[ ] " + e.Label
		}
		if m := catalog.Method(e.Config); e.Label == m.Name {
			row = theme.Fit(row, 16) + theme.Faint.Paint(m.Meaning)
		}
		rows = append(rows, pointer(i == v.selected)+row)
	}
	key := theme.Key.Paint
	note := []string{
		fmt.Sprintf("Race %d of these with ◂%s▸ seeds each. %s ticks, %s starts.", len(v.racing()), theme.Bold.Paint(v.options.Text(trialsSetting)), key("x"), key("enter")),
		key("i") + " adds the live search's settings, and " + key("v") + " settings that you type.",
	}
	return v.form(r, "Who races", rows, v.selected, note, func(_, row int) { v.tick(row) })
}
