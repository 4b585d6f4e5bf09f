package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// keys steer the live search, from any view.
func (st *steering) keys() []view.Binding {
	s := st.state()
	method := catalog.Method(s.Plan.Settings)
	cycle := func(keys string, setting *engine.Setting) view.Binding {
		lacks := setting != catalog.Algorithm && !slices.Contains(method.Settings, setting)
		return view.Binding{
			Keys: keys, Help: "next, previous " + setting.Name,
			Refusal: view.If(lacks, method.Name+" has no "+setting.Name+"; a switches algorithm"),
			Do:      func(key int) view.Command { return s.Cycle(setting, -view.Sign(key)) },
		}
	}
	branches, _ := st.session.Branches()
	unforked := view.If(branches == 1, "there is only one branch; F forks")
	return []view.Binding{
		st.pauseKey(s),
		{Keys: "n", Hint: "step", Help: "pause and take one step", Do: view.Send(view.Step{})},
		{Keys: "N", Hint: view.If(s.Paused && s.Snap.Generation > 0, "back"), Help: "pause and go one step back", Do: st.back},
		{Keys: "F", Hint: view.If(s.Still(), "fork"), Help: "fork here: a branch to try a change on", Do: st.fork},
		{Keys: "{ }", Label: "{/}", Hint: "branch", Help: "previous, next branch", Refusal: unforked, Do: st.switchBranch},
		{Keys: "D", Help: "drop this branch", Refusal: unforked,
			Do: func(int) view.Command { return view.Fail(st.session.Drop()) }},
		{Keys: "G", Help: "go to a generation", Do: view.Send(view.Ask{Label: "Go to generation", Done: goTo})},
		{Keys: "- + _ =", Label: "+/-", Hint: "speed", Help: "faster, slower", Do: st.changeSpeed},
		cycle("s S", genetic.Selection),
		cycle("c C", genetic.Crossover),
		cycle("m M", genetic.Mutation),
		cycle("a A", catalog.Algorithm),
		{Keys: "O", Help: "switch the metric: CE or risk", Do: view.Send(otherMetric(s))},
		{Keys: "r", Help: "restart with the next seed", Do: view.Send(s.Cycle(engine.Seed, 1))},
		{Keys: "g", Help: "give the search the best order known", Do: func(int) view.Command { return st.adoptBest(s) }},
	}
}

func (st *steering) undoKeys() []view.Binding {
	return []view.Binding{
		{Keys: "u", Hint: "undo", Help: "undo", Do: func(int) view.Command {
			return view.Tell(cmp.Or(st.session.Undo(), "There is nothing to undo."))
		}},
		{Keys: "U ctrl+r", Label: "U", Help: "redo", Do: func(int) view.Command {
			return view.Tell(cmp.Or(st.session.Redo(), "There is nothing to redo."))
		}},
		{Keys: "L", Help: "the log of changes", Do: func(int) view.Command {
			return view.Open{Dialog: &widget.Reader{Title: "Changes, newest first", Text: widget.Log}}
		}},
	}
}

func (st *steering) pauseKey(s view.State) view.Binding {
	key := view.Binding{Keys: "space", Hint: "pause", Help: "pause, resume, or go on when done",
		Do: view.Send(view.Pause(!s.Paused))}
	switch {
	case s.Snap.Replaying:
		key.Hint, key.Do = "stop here", view.Send(view.Pause(true))
	case s.Paused:
		key.Hint = "resume"
	case s.Done() && s.Current:
		key.Hint = "go on"
		key.Do = func(int) view.Command { return st.change(live.Change{Setup: st.setup()}) } // any change wakes a finished run
	}
	return key
}

func (st *steering) setup() live.Setup {
	return live.Setup{Settings: st.plan.Settings, Pins: st.plan.Pins}
}

func (st *steering) back(int) view.Command {
	st.paused = true
	st.session.Back()
	return nil
}

func goTo(text string) view.Command {
	text = strings.ReplaceAll(strings.TrimSpace(text), ",", "")
	generation, err := strconv.Atoi(text)
	switch {
	case text == "":
		return nil
	case err != nil || generation < 0:
		return view.Warn("a generation is a whole number, from 0")
	}
	return view.GoTo(generation)
}

// fork pauses too, so that the change which is to set the new branch apart comes at the fork.
func (st *steering) fork(int) view.Command {
	st.do(view.Pause(true))
	if err := st.session.Fork(); err != nil {
		return view.Fail(err)
	}
	branches, _ := st.session.Branches()
	return view.Tell(fmt.Sprintf("Forked branch %d. Change a setting, then press space to run them all.", branches))
}

func (st *steering) switchBranch(key int) view.Command {
	branches, current := st.session.Branches()
	st.session.Switch((current + view.Sign(key) + branches) % branches)
	return nil
}

func otherMetric(s view.State) view.Command {
	if s.Plan.Metric() == plan.CE {
		return view.Set{Setting: catalog.Metric, Text: plan.Risk}
	}
	return view.Set{Setting: catalog.Metric, Text: plan.CE}
}

func (st *steering) changeSpeed(key int) view.Command {
	st.speed = min(max(st.speed+view.Sign(key), 0), len(speeds)-1)
	st.session.Pace(speeds[st.speed])
	return nil
}

func (st *steering) adoptBest(s view.State) view.Command {
	switch {
	case s.Report == nil:
		return view.Warn("the best order is not known yet")
	case !s.Snap.Adopts:
		return view.Warn(s.Snap.Method.Name + " builds its order from nothing")
	case !engine.Better(s.Report.Loss, s.Snap.Best.Loss):
		return view.Warn("this run already has the best order known")
	}
	return st.change(live.Change{Note: "seeded with the best order known", Mark: "seeded", Setup: st.setup(),
		Adopt: s.Report.Best})
}
