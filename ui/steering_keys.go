package ui

import (
	"slices"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/engine/live"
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
	return []view.Binding{
		st.pauseKey(s),
		{Keys: "n", Hint: "step", Help: "pause and take one step", Do: view.Send(view.Step{})},
		{Keys: "- + _ =", Label: "+/-", Hint: "speed", Help: "faster, slower", Do: st.changeSpeed},
		cycle("s S", genetic.Selection),
		cycle("c C", genetic.Crossover),
		cycle("m M", genetic.Mutation),
		cycle("a A", catalog.Algorithm),
		{Keys: "r", Help: "restart with the next seed", Do: view.Send(s.Cycle(engine.Seed, 1))},
		{Keys: "g", Help: "give the search the best order known", Do: func(int) view.Command { return st.adoptBest(s) }},
	}
}

func (st *steering) undoKeys() []view.Binding {
	return []view.Binding{
		{Keys: "u", Hint: "undo", Help: "undo", Do: func(int) view.Command { return st.undo() }},
		{Keys: "U ctrl+r", Label: "U", Help: "redo", Do: func(int) view.Command { return st.redo() }},
		{Keys: "L", Help: "the log of changes", Do: func(int) view.Command {
			return view.Open{Dialog: &widget.Reader{Title: "Changes, newest first", Text: widget.Log}}
		}},
	}
}

func (st *steering) pauseKey(s view.State) view.Binding {
	key := view.Binding{Keys: "space", Hint: "pause", Help: "pause, resume, or go on when done", Do: view.Send(view.Pause(!s.Paused))}
	switch {
	case s.Paused:
		key.Hint = "resume"
	case s.Snap.Stop != "" && s.Current:
		key.Hint = "go on"
		key.Do = func(int) view.Command {
			st.session.Change(live.Change{Setup: st.setup()}) // any change wakes a finished run
			return nil
		}
	}
	return key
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
	return st.change(live.Change{Note: "seeded with the best order known", Mark: "seeded", Setup: st.setup(), Adopt: s.Report.Best})
}
