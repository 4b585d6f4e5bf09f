package ui

import (
	"context"
	"fmt"
	"maps"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// do carries out a command about the search, and may return another.
func (st *steering) do(command view.Command) view.Command {
	st.replaying = nil
	switch c := command.(type) {
	case view.Pause:
		st.paused = bool(c)
		st.session.Pause(st.paused)
	case view.Step:
		st.paused = true
		st.session.Step()
	case view.GoTo:
		st.paused = true
		st.session.GoTo(int(c))
	case view.SetLimit:
		st.limit = plan.Limit(c)
		st.plan = st.plan.WithLimit(st.limit)
	case view.Set:
		return st.set(c)
	case view.Configure:
		return st.change(live.Change{Note: c.Note, Mark: c.Mark, Setup: live.Setup{Settings: c.Settings, Pins: st.plan.Pins}})
	case view.Repin:
		return st.repin(c)
	case view.Replan:
		return st.replan(c)
	}
	return nil
}

func (st *steering) set(c view.Set) view.Command {
	value, err := c.Setting.Parse(c.Text)
	was := st.plan.Settings.Text(c.Setting)
	if err != nil || value == was {
		return view.Fail(err)
	}
	name := c.Setting.Name
	configure := view.Configure{
		Settings: st.plan.Settings.With(c.Setting, value), Note: fmt.Sprintf("%s %s → %s", name, was, value),
		Mark: was + "→" + value,
	}
	if c.Setting.Numeric {
		configure.Mark = name + " " + value
	}
	outcome := st.do(configure)
	if _, made := outcome.(view.Tell); !made {
		return outcome
	}
	return view.Tell(fmt.Sprintf("%s %s · %s", name, value, widget.Meaning(c.Setting, value)))
}

func (st *steering) repin(c view.Repin) view.Command {
	before, mark := st.plan.Pins, "pin"
	switch {
	case c.Pins.Equal(before):
		return nil
	case !maps.Equal(c.Pins.Weights, before.Weights):
		mark = "weight"
	case c.Pins.Len() < before.Len():
		mark = "unpin"
	}
	return st.change(live.Change{Note: c.Note, Mark: mark, Setup: live.Setup{Settings: st.plan.Settings, Pins: c.Pins}})
}

// change makes a change. On a large suite, new weights or another metric take longer than a frame to work out,
// so that is done in the background first, and the change waits for it or for the next key.
func (st *steering) change(c live.Change) view.Command {
	before := st.plan
	sameObjective := maps.Equal(c.Pins.Weights, before.Pins.Weights) && c.Settings.Text(catalog.Metric) == before.Metric()
	if sameObjective || len(before.Suite.Tests) < live.Large {
		return st.commit(c)
	}
	st.waiting = &c
	return view.Batch{view.Tell(c.Note + "…"), view.Go(func(context.Context) tea.Msg {
		_, _ = before.With(c.Settings, c.Pins) // the plan keeps the work, and commit reports any error
		return searchNews{prepared: &c}
	})}
}

// settle makes the change that is waiting, if there is one.
func (st *steering) settle() view.Command {
	c := st.waiting
	if c == nil {
		return nil
	}
	st.waiting = nil
	defer st.follow()
	return st.commit(*c)
}

// commit makes a change now, or says why not and leaves things as they are. A new seed restarts the run.
func (st *steering) commit(c live.Change) view.Command {
	var err error
	if c.Settings.Text(engine.Seed) != st.plan.Settings.Text(engine.Seed) {
		err = st.session.Restart(c.Setup, c.Note)
	} else {
		err = st.session.Change(c)
	}
	if err != nil {
		return view.Fail(err)
	}
	return view.Tell(c.Note)
}

func (st *steering) replan(c view.Replan) view.Command {
	st.replans++
	request, facts, number := st.unlimited.Request, st.subject.Facts, st.replans
	request.Evidence = c.Evidence
	if c.Suite != nil && c.Suite != request.Suite {
		request.Suite, request.Faults = c.Suite, nil
	}
	return view.Go(func(context.Context) tea.Msg {
		p, err := plan.New(request)
		if err != nil {
			return view.Fail(err)
		}
		return searchNews{replanned: &replanned{p, newSubject(p, facts), number}}
	})
}
