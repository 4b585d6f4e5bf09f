package testlist

import (
	"fmt"
	"slices"

	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
)

func (l *List) pinKeys(s view.State) []view.Binding {
	var refusal string
	found, cursor := l.filter.matches(), l.Cursor(s)
	switch {
	case l.filter.pending():
		refusal = "still finding"
	case found != nil && !found.tests[cursor] && len(l.marked) == 0:
		refusal = "the cursor is not on a test that matches; esc clears the filter"
	}
	// act binds keys to something that is done to the chosen tests. It leaves the cursor on its test.
	act := func(keys, hint, help string, do func(tests []int32, key int) view.Command) view.Binding {
		return view.Binding{Keys: keys, Hint: hint, Help: help, Refusal: refusal, Do: func(key int) view.Command {
			return view.Batch{view.Select(cursor), do(l.chosen(s), key)}
		}}
	}
	repin := func(note string, edit func(model.Pins, []string) model.Pins) func([]int32, int) view.Command {
		return func(tests []int32, _ int) view.Command {
			l.marked = nil
			return changePins(s, edit(s.Plan.Pins, s.Suite.IDs(tests)), tests, fmt.Sprintf(note, s.Names(tests)))
		}
	}
	move := act("K J shift+up shift+down", "", "pin it one place up, down",
		func(tests []int32, key int) view.Command { return l.shift(s, tests, view.Sign(key)) })
	move.Label = "K/J"
	return []view.Binding{
		act("p", "pin", "pin the test here, or unpin it", func(tests []int32, _ int) view.Command {
			l.marked = nil
			return l.togglePin(s, tests)
		}),
		act("t", "top", "pin it to the top", repin("pinned %s to the top", model.Pins.WithFirst)),
		act("e", view.If(!l.Brief, "end"), "pin it to the end", repin("pinned %s to the end", model.Pins.WithLast)),
		move,
		act("b", "", "b on it, b on another test: run it before that", func(tests []int32, _ int) view.Command {
			return l.precede(s, tests)
		}),
		act("x", "", "drop every pin on it", repin("unpinned %s", model.Pins.Without)),
		{Keys: "/", Hint: "find", Help: "find by name, pattern or covered file",
			Do: func(int) view.Command { return l.ask(s) }},
		{Keys: "*", Hint: "all", Help: "choose all that match, or one again",
			Refusal: view.If(found == nil, "* chooses the tests that match a filter; / sets one"),
			Do: func(int) view.Command {
				l.all = !l.all
				return nil
			}},
		act("V", view.If(!l.Brief, "mark"), "mark a test, to pin several together", func([]int32, int) view.Command {
			return l.mark(s)
		}),
	}
}

// changePins returns the command that changes the pins, or says why the tests' pins stay as they are.
func changePins(s view.State, pins model.Pins, tests []int32, note string) view.Command {
	if pins.Equal(s.Plan.Pins) && len(pins.Patterns) > 0 && s.Plan.Pinned.Binds(tests[0]) {
		return view.Warn("a pattern pins " + s.Names(tests) + ": change it in the pins pane of view 2")
	}
	return view.Repin{Pins: pins, Note: note}
}

// chosen returns the tests that a pin key acts on, in the order of the list.
func (l *List) chosen(s view.State) []int32 {
	switch {
	case l.all && len(l.rows) > 0:
		return slices.Clone(l.rows)
	case len(l.marked) > 0:
		return slices.DeleteFunc(slices.Clone(l.order.Order), func(t int32) bool { return !l.marked[t] })
	}
	return []int32{l.Cursor(s)}
}

// mark marks all the matches if they are chosen. Otherwise it marks or unmarks one test, and moves down.
func (l *List) mark(s view.State) view.Command {
	if l.marked == nil {
		l.marked = map[int32]bool{}
	}
	cursor := l.Cursor(s)
	switch {
	case l.all:
		l.all = false
		for _, t := range l.rows {
			l.marked[t] = true
		}
		return nil
	case l.marked[cursor]:
		delete(l.marked, cursor)
	default:
		l.marked[cursor] = true
	}
	return l.move(s, 1)
}

// current returns the listed order under the current pins, which it may not have caught up with.
func (l *List) current(s view.State) model.Order { return s.Plan.Pinned.Repaired(l.order.Order) }

// togglePin pins the free ones of the tests where the list has them or, if none is free, frees them all.
func (l *List) togglePin(s view.State, tests []int32) view.Command {
	free := s.Plan.Pinned.Free(nil, tests)
	if len(free) == 0 {
		return changePins(s, s.Plan.Pins.Loosened(s.Suite.IDs(tests)), tests, "unpinned "+s.Names(tests))
	}
	where := make([]int, len(l.order.Order))
	for i, t := range l.current(s) {
		where[t] = i + 1
	}
	positions := make([]int, len(free))
	for i, t := range free {
		positions[i] = where[t]
	}
	note := "pinned " + s.Names(free) + " in place"
	if len(free) == 1 {
		note = fmt.Sprintf("pinned %s at %d", s.Names(free), positions[0])
	}
	return view.Repin{Pins: s.Plan.Pins.WithAt(s.Suite.IDs(free), positions), Note: note}
}

func (l *List) shift(s view.State, tests []int32, step int) view.Command {
	order := l.current(s)
	if l.listed == (listing{order: l.listed.order}) { // the rows are positions
		l.scrollTo(max(0, slices.Index(order, l.Cursor(s))+step))
	}
	note := "moved " + s.Names(tests) + " down"
	if step < 0 {
		note = "moved " + s.Names(tests) + " up"
	}
	return view.Repin{Pins: s.Plan.Pins.Moved(s.Suite, s.Plan.Pinned, order, tests, step), Note: note}
}

// precede takes the tests that go before on its first call, and the test that follows them on its second.
func (l *List) precede(s view.State, tests []int32) view.Command {
	held, cursor := l.held, l.Cursor(s)
	l.held, l.marked = nil, nil
	switch {
	case held == nil:
		l.held = tests
		return view.Tell(s.Names(tests) + " is to run before another test: go to that one and press b")
	case slices.Contains(held, cursor):
		return nil
	}
	then := s.Suite.Tests[cursor].ID
	return view.Repin{Pins: s.Plan.Pins.WithBefore(s.Suite.IDs(held), then), Note: "pinned " + s.Names(held) +
		" before " + then}
}

// pinMark is ◆ for a test fixed in place, and ◇ for one tied to another.
func (l *List) pinMark(s view.State, test int32) string {
	switch {
	case len(l.held) == 1 && l.held[0] == test:
		return theme.Pin.Paint("→")
	case s.Plan.Pinned.IsFixed(test):
		return theme.Pin.Paint("◆")
	case s.Plan.Pinned.Binds(test):
		return theme.Pin.Paint("◇")
	}
	return " "
}
