package ui

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/genetic"
	"frontload/ui/theme"
)

// A binding is one row of the key table, from which the keys, the footer and the help all come.
type binding struct {
	// keys holds Bubble Tea's names for the keys, with spaces between. The space bar is "space".
	keys string
	// label is how the keys are shown, if not as keys spells them.
	label string
	// hint is a word for the footer, or empty to leave the key out of it.
	hint string
	help string
	// do is told which of the keys was pressed, counted from 0.
	do func(key int)
	// unless, if set, says why the keys do nothing now, or returns "".
	unless func() string
}

// sign turns the index of a key into a direction: -1 for even, 1 for odd.
func sign(key int) int { return 2*(key%2) - 1 }

func (b binding) shown() string {
	if b.label != "" {
		return b.label
	}
	return b.keys
}

func (b binding) refusal() string {
	if b.unless == nil {
		return ""
	}
	return b.unless()
}

func (a *app) searchKeys() []binding {
	cycle := func(keys string, s *engine.Setting) binding {
		return binding{keys: keys, help: "next, previous " + s.Name, do: func(key int) { a.cycle(s, -sign(key)) }, unless: func() string {
			if m := catalog.Method(a.setup.Settings); s != catalog.Algorithm && !slices.Contains(m.Settings, s) {
				return m.Name + " has no " + s.Name + "; a switches algorithm"
			}
			return ""
		}}
	}
	return []binding{
		{keys: "space", hint: "pause", help: "pause, resume, or go on when done", do: func(int) { a.togglePause() }},
		{keys: "n", hint: "step", help: "pause and take one step", do: func(int) { a.step() }},
		{keys: "- + _ =", label: "+/-", hint: "speed", help: "faster, slower", do: func(key int) { a.changeSpeed(sign(key)) }},
		cycle("s S", genetic.Selection),
		cycle("c C", genetic.Crossover),
		cycle("m M", genetic.Mutation),
		cycle("a A", catalog.Algorithm),
		{keys: "r", help: "restart with a new seed", do: func(int) { a.cycle(engine.Seed, 1) }},
		{keys: "g", help: "give the search the best order known", do: func(int) { a.seedSearch() }, unless: a.cannotSeed},
	}
}

func (a *app) appKeys() []binding {
	return []binding{
		{keys: "u", hint: "undo", help: "undo", do: func(int) { a.undo() }},
		{keys: "U ctrl+r", label: "U", help: "redo", do: func(int) { a.redo() }},
		{keys: "L", help: "the log of changes", do: func(int) { a.showLog() }},
		{keys: "w", hint: "write", help: "write the best order known, and the pins", do: func(int) { a.writeOrder(a.OrderPath, a.bestKnown()) }},
		{keys: "W", help: "write something else, or save the run", do: func(int) { a.writeMenu() }},
		{keys: "o", help: "other orders of near-equal worth", do: func(int) { a.showAlternatives() }},
		{keys: ":", help: "the order command for these settings", do: func(int) { a.showCommand() }},
		{keys: strings.Join([]string{"1", "2", "3", "4", "5"}[:len(a.views)], " "), label: "1-" + strconv.Itoa(len(a.views)), help: "switch view", do: a.show},
		{keys: "ctrl+z", help: "suspend", do: func(int) { a.next = tea.Suspend }},
		{keys: "?", hint: "help", help: "this help", do: func(int) { a.showHelp() }},
		{keys: "q ctrl+c", label: "q", hint: "quit", help: "quit", do: func(int) { a.quit() }},
	}
}

// bindings returns the keys in force, the first match winning.
func (a *app) bindings() []binding {
	switch {
	case a.snap == nil:
		return []binding{{keys: "q ctrl+c", label: "q", hint: "quit", do: func(int) { a.next = tea.Quit }}}
	case a.dialog != nil:
		return append(a.dialog.keys(), binding{keys: "esc q ? ctrl+c", label: "esc", hint: "close", do: func(key int) {
			if a.dialog = nil; key == 3 {
				a.quit()
			}
		}})
	}
	return slices.Concat(a.views[a.current].keys(), a.searchKeys(), a.appKeys())
}

func (a *app) press(msg tea.KeyMsg) {
	if a.prompt != nil {
		a.prompt.press(a, msg)
		return
	}
	name := msg.String()
	if name == " " {
		name = "space"
	}
	for _, b := range a.bindings() {
		if key := slices.Index(strings.Fields(b.keys), name); key >= 0 {
			a.trigger(b, key)
			return
		}
	}
}

func (a *app) trigger(b binding, key int) {
	if a.snap != nil {
		a.notice = ""
	}
	if why := b.refusal(); why != "" {
		a.warn(errors.New(why))
	} else {
		b.do(key)
	}
}

// footer lists as many keys as fit, and always the last two. Each can be clicked.
func (a *app) footer(y int) string {
	bindings := a.bindings()
	if a.snap != nil && a.dialog == nil {
		bindings = slices.Concat(a.searchKeys(), a.views[a.current].keys(), a.appKeys())
	}
	bindings = slices.DeleteFunc(bindings, func(b binding) bool { return b.hint == "" || b.refusal() != "" })
	size := func(b binding) int { return theme.Width(b.shown()) + len(b.hint) + 3 }
	width := -1
	for _, b := range bindings {
		width += size(b)
	}
	// What gives way first is the end of the view's own list.
	for keep := 4; width > a.width && len(bindings) > 2; {
		drop := max(0, len(bindings)-keep-1)
		width -= size(bindings[drop])
		bindings = slices.Delete(bindings, drop, drop+1)
	}
	var items []string
	x := 1
	for _, b := range bindings {
		items = append(items, theme.Key.Paint(b.shown())+" "+b.hint)
		a.mouse(region{rect: rect{x, y, size(b) - 2, 1}, click: func(_, _ int, button tea.MouseButton) {
			a.trigger(b, min(len(strings.Fields(b.keys))-1, b.clicked(button)))
		}})
		x += size(b)
	}
	return " " + strings.Join(items, "  ")
}

// clicked returns the key that a click stands for. Where the label shows two, the right button gives the other.
func (b binding) clicked(button tea.MouseButton) int {
	if strings.Contains(b.shown(), "/") && len(b.shown()) > 1 && button != tea.MouseButtonRight {
		return 1
	}
	return 0
}

func (a *app) showHelp() {
	v := a.views[a.current]
	section := func(title string, bindings []binding) []string {
		lines := []string{theme.Bold.Paint(title)}
		for _, b := range bindings {
			lines = append(lines, theme.Key.Paint(theme.Fit(b.shown(), 9))+" "+b.help)
		}
		return append(lines, "")
	}
	search, own, everywhere := section("The search", a.searchKeys()), section(v.title()+" view", v.keys()), section("Everywhere", a.appKeys())
	a.dialog = &reader{app: a, title: "Keys", text: func(width int) []string {
		if width < 104 {
			return slices.Concat(search, own, everywhere)
		}
		rows := max(len(search)+len(everywhere), len(own)) - 1
		return theme.Beside(theme.Block(slices.Concat(search, everywhere), 52, rows), theme.Block(own, 52, rows))
	}}
}
