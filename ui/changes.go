package ui

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/live"
	"frontload/ui/theme"
)

// speeds are in generations a second. Zero is unlimited.
var speeds = []int{1, 2, 5, 10, 20, 50, 100, 500, 2000, 0}

const firstSpeed = 4

func (a *app) changeSpeed(step int) {
	a.speed = min(max(a.speed+step, 0), len(speeds)-1)
	a.session.Pace(speeds[a.speed])
}

func (a *app) togglePause() {
	if !a.paused && a.snap.Stop != "" && a.session.Current(a.snap) {
		a.session.Change(live.Change{Setup: a.setup}) // any change wakes a finished run
		return
	}
	a.paused = !a.paused
	a.session.Pause(a.paused)
}

func (a *app) step() {
	a.paused = true
	a.session.Step()
}

// An edit is a change that can be undone.
type edit struct {
	live.Change
	before  live.Setup
	restart bool
}

// commit makes a change, or says why not and leaves things as they are.
func (a *app) commit(c live.Change, restart bool) bool {
	e := edit{c, a.setup, restart}
	if !a.perform(e, c.Note) {
		return false
	}
	a.edits, a.undone = append(a.edits, e), nil
	return true
}

func (a *app) perform(e edit, note string) bool {
	if !a.take(e.Setup) {
		return false
	}
	a.tell(note)
	if e.Note = note; e.restart {
		a.session.Restart(e.Setup, note)
	} else {
		a.session.Change(e.Change)
	}
	return true
}

// take makes a setup the current one, if it is valid.
func (a *app) take(setup live.Setup) bool {
	if err := catalog.Check(a.objective, setup.Settings); err != nil {
		a.warn(err)
		return false
	}
	if setup.Pins.Equal(a.setup.Pins) {
		a.setup = setup
		return true
	}
	layout, _, err := setup.Pins.Resolve(a.Suite)
	if err != nil {
		a.warn(err)
		return false
	}
	a.setup, a.problem = setup, a.objective.Pinned(layout)
	a.scout.Repin(a.problem)
	a.remember()
	return true
}

func (a *app) undo() {
	if len(a.edits) == 0 {
		a.tell("There is nothing to undo.")
		return
	}
	e := a.edits[len(a.edits)-1]
	a.edits, a.undone = a.edits[:len(a.edits)-1], append(a.undone, e)
	note := "undo: " + e.Note
	if e.restart || e.Adopt != nil {
		a.take(e.before)
		a.tell(note)
		a.session.Rewind(note)
	} else {
		a.perform(edit{Change: live.Change{Mark: "undo", Setup: e.before}}, note)
	}
}

func (a *app) redo() {
	if len(a.undone) == 0 {
		a.tell("There is nothing to redo.")
		return
	}
	e := a.undone[len(a.undone)-1]
	a.undone, a.edits = a.undone[:len(a.undone)-1], append(a.edits, e)
	a.perform(e, "redo: "+e.Note)
}

// configure changes any number of settings as one step that can be undone. A new seed restarts the run.
func (a *app) configure(settings engine.Settings, note, mark string) bool {
	restart := settings.Text(engine.Seed) != a.setup.Settings.Text(engine.Seed)
	return a.commit(live.Change{Note: note, Mark: mark, Setup: live.Setup{Settings: settings, Pins: a.setup.Pins}}, restart)
}

func (a *app) set(s *engine.Setting, text string) {
	value, err := s.Parse(text)
	if err != nil {
		a.warn(err)
		return
	}
	was := a.setup.Settings.Text(s)
	if value == was {
		return
	}
	mark := was + "→" + value
	if s.Numeric {
		mark = s.Name + " " + value
	}
	if a.configure(a.setup.Settings.With(s, value), fmt.Sprintf("%s %s → %s", s.Name, was, value), mark) {
		a.tell(fmt.Sprintf("%s %s · %s", s.Name, value, meaning(s, value)))
	}
}

func meaning(s *engine.Setting, value string) string {
	if s.Explain != nil {
		return s.Explain(value)
	}
	return s.Meaning
}

// cycle takes a setting's next or previous choice, or number if it has no choices.
func (a *app) cycle(s *engine.Setting, step int) {
	if len(s.Choices) == 0 {
		a.set(s, strconv.Itoa(a.setup.Settings.Int(s)+step))
	} else {
		a.set(s, s.Next(a.setup.Settings.Text(s), step))
	}
}

func (a *app) cannotSeed() string {
	if _, ok := a.bestLoss(); !ok {
		return "the best order is not known yet"
	}
	if !a.snap.Adopts {
		return a.snap.Method.Name + " builds its order from nothing"
	}
	return ""
}

func (a *app) seedSearch() {
	if !engine.Better(a.report.Loss, a.snap.Best.Loss) {
		a.warn(errors.New("this run already has the best order known"))
		return
	}
	a.commit(live.Change{Note: "seeded with the best order known", Mark: "seeded", Setup: a.setup, Adopt: a.report.Best}, false)
}

func (a *app) showLog() {
	a.dialog = &reader{app: a, title: "Changes, newest first", text: func(int) []string {
		if len(a.snap.Log) == 0 {
			return []string{"No changes yet."}
		}
		return logLines(a.snap.Log, len(a.snap.Log))
	}}
}

func logLines(log []live.Entry, most int) (lines []string) {
	for _, e := range slices.Backward(log[max(0, len(log)-most):]) {
		lines = append(lines, theme.Faint.Paint(theme.Right(strconv.Itoa(e.Generation), 6))+"  "+theme.Safe(e.Note))
	}
	return lines
}
