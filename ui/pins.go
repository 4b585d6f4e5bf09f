package ui

import (
	"fmt"
	"slices"

	"frontload/engine/live"
	"frontload/model"
	"frontload/ui/theme"
)

func (l *testList) pinKeys() []binding {
	a := l.app
	act := func(keys, hint, help string, do func(tests []int32, key int)) binding {
		return binding{keys: keys, hint: hint, help: help, do: func(key int) { do(l.chosen(), key) }, unless: func() string {
			if l.shown.filter != "" && !l.matches[a.cursor] {
				return "the cursor is not on a test that matches; esc clears the filter"
			}
			return ""
		}}
	}
	move := act("K J shift+up shift+down", "", "pin one place up, down", func(tests []int32, key int) { l.shift(tests, sign(key)) })
	move.label = "K/J"
	if l.columns > briefColumns {
		move.hint = "move"
	}
	return []binding{
		act("p", "pin", "pin the test here, or unpin it", func(tests []int32, _ int) { a.togglePin(l.drawn.listing, tests) }),
		act("t", "top", "pin it to the top", func(tests []int32, _ int) {
			a.repin(a.setup.Pins.WithFirst(a.Suite.IDs(tests)), "pinned "+a.names(tests)+" to the top")
		}),
		{keys: "/", hint: "find", help: "find by name", do: func(int) { l.find() }},
		move,
		act("e", "end", "pin it to the end", func(tests []int32, _ int) {
			a.repin(a.setup.Pins.WithLast(a.Suite.IDs(tests)), "pinned "+a.names(tests)+" to the end")
		}),
		act("b", "before", "b on one test, b on another: run it before", func(tests []int32, _ int) { a.precede(tests) }),
		act("x", "", "drop every pin on it", func(tests []int32, _ int) {
			a.repin(a.setup.Pins.Without(a.Suite.IDs(tests)), "unpinned "+a.names(tests))
		}),
		{keys: "*", hint: "all", help: "act on all that match, or one again", do: func(int) { l.all = !l.all }, unless: func() string {
			if l.shown.filter == "" {
				return "* selects the tests that match a filter; / sets one"
			}
			return ""
		}},
	}
}

// chosen returns the tests that a pin key acts on, as they are listed.
func (l *testList) chosen() []int32 {
	if l.drawn.listing == nil {
		l.refresh()
	}
	if l.all {
		return slices.Clone(l.rows)
	}
	return []int32{l.app.cursor}
}

func (a *app) names(tests []int32) string {
	if len(tests) == 1 {
		return a.Suite.Tests[tests[0]].ID
	}
	return theme.Plural(len(tests), "test")
}

func (a *app) repin(pins model.Pins, note string) {
	mark := "pin"
	if pins.Len() < a.setup.Pins.Len() {
		mark = "unpin"
	}
	if !pins.Equal(a.setup.Pins) {
		a.commit(live.Change{Note: note, Mark: mark, Setup: live.Setup{Settings: a.setup.Settings, Pins: pins}}, false)
	}
}

// togglePin pins the free ones of the tests where the listing has them or, if none is free, frees them all.
func (a *app) togglePin(listing *live.Listing, tests []int32) {
	free := a.problem.Layout.Free(nil, tests)
	if len(free) == 0 {
		a.repin(a.setup.Pins.Loosened(a.Suite.IDs(tests)), "unpinned "+a.names(tests))
		return
	}
	// The listing may not have caught up with the last pin yet.
	where := make([]int32, len(listing.Order))
	for i, t := range a.problem.Layout.Repaired(listing.Order) {
		where[t] = int32(i)
	}
	positions := make([]int, len(free))
	for i, t := range free {
		positions[i] = int(where[t]) + 1
	}
	note := "pinned " + a.names(free) + " in place"
	if len(free) == 1 {
		note = fmt.Sprintf("pinned %s at %d", a.names(free), positions[0])
	}
	a.repin(a.setup.Pins.WithAt(a.Suite.IDs(free), positions), note)
}

func (l *testList) shift(tests []int32, step int) {
	a := l.app
	order := a.problem.Layout.Repaired(l.drawn.listing.Order)
	a.repin(a.setup.Pins.Moved(a.Suite, a.problem.Layout, order, tests, step), "moved "+a.names(tests)+map[int]string{-1: " up", 1: " down"}[step])
	if row, fixed := a.problem.Layout.Position(a.cursor); fixed && l.shown == (listState{listing: l.shown.listing}) {
		l.top = min(max(l.top, row-l.room+1), row)
	}
}

// precede takes the tests that go before on its first call, and the test that follows them on its second.
func (a *app) precede(tests []int32) {
	held := a.held
	switch a.held = nil; {
	case held == nil:
		a.held = tests
		a.tell(a.names(tests) + " is to run before another test: go to that one and press b")
	case !slices.Contains(held, a.cursor):
		then := a.Suite.Tests[a.cursor].ID
		a.repin(a.setup.Pins.WithBefore(a.Suite.IDs(held), then), "pinned "+a.names(held)+" before "+then)
	}
}

// pinMark is ◆ for a test fixed in place and ◇ for one tied to another.
func (a *app) pinMark(t int32) string {
	switch _, fixed := a.problem.Layout.Position(t); {
	case len(a.held) == 1 && a.held[0] == t:
		return theme.Pin.Paint("→")
	case fixed:
		return theme.Pin.Paint("◆")
	case a.problem.Layout.Binds(t):
		return theme.Pin.Paint("◇")
	}
	return " "
}
