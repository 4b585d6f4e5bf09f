package ui

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/live"
	"frontload/model"
	"frontload/samples"
	"frontload/ui/theme"
)

// A person drives the app as Bubble Tea would, on the test's goroutine.
type person struct {
	*app
	tb   testing.TB
	left bool
}

// sample returns the input for a built-in suite, with its files in a folder of their own.
func sample(tb testing.TB, name string) *Input {
	suite, err := samples.Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	return inputOf(tb, suite)
}

func inputOf(tb testing.TB, suite *model.Suite) *Input {
	dir := tb.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		tb.Setenv(name, dir)
	}
	tb.Chdir(dir)
	return &Input{
		Suite: suite, Path: "suite.json", PinsPath: filepath.Join(dir, "pins.json"), OrderPath: "order.txt",
		Run: live.Run{Start: live.Setup{Settings: engine.Settings{"algorithm": "ga"}}},
	}
}

func explore(tb testing.TB, in *Input) *person {
	own := *in
	p := &person{tb: tb, app: newApp(tb.Context(), theme.Theme{}, func(context.Context, func(float64)) (*Input, error) { return &own, nil })}
	tb.Cleanup(p.close)
	p.send(tea.WindowSizeMsg{Width: 120, Height: 36})
	p.until("a first snapshot", func() bool { return p.snap != nil })
	return p
}

func (p *person) send(msg tea.Msg) {
	if _, delivered := msg.(delivery); delivered {
		msg.(delivery)()
	} else if _, cmd := p.Update(msg); cmd != nil {
		p.next = cmd
	}
	if p.next != nil {
		p.left, p.next = p.left || p.next() == tea.Quit(), nil
	}
	if p.err != nil {
		p.tb.Fatal(p.err)
	}
	p.View()
}

var keyTypes = func() map[string]tea.KeyType {
	types := map[string]tea.KeyType{"space": tea.KeySpace}
	for k := tea.KeyF20; k <= tea.KeyBackspace; k++ {
		types[k.String()] = k
	}
	return types
}()

// types presses keys by name, and types any other word.
func (p *person) types(keys ...string) {
	for _, key := range keys {
		if k, ok := keyTypes[key]; ok {
			p.send(tea.KeyMsg{Type: k})
		} else {
			p.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)})
		}
	}
}

func (p *person) until(what string, ok func() bool) {
	p.tb.Helper()
	for giveUp := time.After(2 * time.Minute); !ok(); {
		select {
		case do := <-p.inbox:
			p.send(delivery(do))
		case <-giveUp:
			p.tb.Fatalf("waited in vain for %s:\n%s", what, p.View())
		}
	}
}

func (p *person) sees(texts ...string) {
	p.tb.Helper()
	for _, text := range texts {
		p.until(text, func() bool { return strings.Contains(p.View(), text) })
	}
}

// settles waits until the search has taken every command.
func (p *person) settles() {
	p.tb.Helper()
	p.until("the search to catch up", func() bool { return p.session.Current(p.snap) && p.snap.Paused == p.paused && !p.snap.Replaying })
}

// clicks clicks on the first place where the screen shows text.
func (p *person) clicks(text string, button tea.MouseButton) {
	p.tb.Helper()
	for y, line := range strings.Split(p.View(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			p.send(tea.MouseMsg{X: theme.Width(before), Y: y, Button: button, Action: tea.MouseActionPress})
			return
		}
	}
	p.tb.Fatalf("no %q to click:\n%s", text, p.View())
}

func (p *person) hasPins(want model.Pins) {
	p.tb.Helper()
	if !p.setup.Pins.Equal(want) {
		p.tb.Fatalf("pins %v, want %v", p.setup.Pins, want)
	}
}
