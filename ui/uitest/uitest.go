// Package uitest drives the explorer in tests as Bubble Tea would: every event goes through Update.
package uitest

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/samples"
	"frontload/ui"
	"frontload/ui/files"
	"frontload/ui/theme"
)

// patience only bounds how long a broken test takes.
const patience = 2 * time.Minute

// packageDir is where the test's testdata is. Input changes the current folder.
var packageDir, _ = os.Getwd()

// Sample returns the Input for a built-in suite.
func Sample(tb testing.TB, name string) *ui.Input {
	tb.Helper()
	suite, err := samples.Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	return Suite(tb, suite)
}

// Suite returns the Input for a suite.
func Suite(tb testing.TB, suite *model.Suite) *ui.Input {
	tb.Helper()
	return Input(tb, plan.Request{Suite: suite})
}

// Input returns an input that starts paused, with the genetic algorithm unless the request names another.
// It makes an empty folder the current one and the home, so the test cannot be parallel.
func Input(tb testing.TB, request plan.Request) *ui.Input {
	tb.Helper()
	dir := tb.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		tb.Setenv(name, dir)
	}
	tb.Chdir(dir)
	settings := engine.Settings{"algorithm": "ga"}
	maps.Copy(settings, request.Settings)
	request.Settings = settings
	p, err := plan.New(request)
	if err != nil {
		tb.Fatal(err)
	}
	paths := files.Paths{Suite: "suite.json", Pins: filepath.Join(dir, "pins.json"), Order: "order.txt"}
	return &ui.Input{Plan: p, Dir: dir, Files: paths, Paused: true}
}

// A Person uses the explorer, on the test's goroutine.
type Person struct {
	*ui.Model
	// Left says that the explorer has asked to quit.
	Left          bool
	Width, Height int

	tb       testing.TB
	messages chan tea.Msg
}

// Open starts the explorer at 120×36 without colour, and waits for its first screen.
func Open(tb testing.TB, in *ui.Input) *Person { return OpenWith(tb, in, theme.Theme{}) }

// OpenWith is Open with a theme.
func OpenWith(tb testing.TB, in *ui.Input, look theme.Theme) *Person {
	tb.Helper()
	own := *in
	load := func(context.Context, func(float64)) (*ui.Input, error) { return &own, nil }
	p := &Person{Model: ui.New(tb.Context(), look, load), tb: tb, messages: make(chan tea.Msg)}
	tb.Cleanup(p.Close)
	p.run(p.Init())
	p.Resize(120, 36)
	p.Until("the first screen", p.Ready)
	return p
}

func (p *Person) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		select {
		case p.messages <- cmd():
		case <-p.tb.Context().Done():
		}
	}()
}

// Send hands the explorer a message.
func (p *Person) Send(msg tea.Msg) {
	p.tb.Helper()
	switch msg := msg.(type) {
	case nil:
	case tea.QuitMsg:
		p.Left = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			p.run(cmd)
		}
	default:
		_, cmd := p.Update(msg)
		p.run(cmd)
	}
	if p.Err() != nil {
		p.tb.Fatal(p.Err())
	}
}

// Resize changes the size of the window.
func (p *Person) Resize(width, height int) {
	p.Width, p.Height = width, height
	p.Send(tea.WindowSizeMsg{Width: width, Height: height})
}

var keyTypes = func() map[string]tea.KeyType {
	types := map[string]tea.KeyType{"space": tea.KeySpace}
	for k := tea.KeyF20; k <= tea.KeyBackspace; k++ {
		types[k.String()] = k
	}
	return types
}()

// Types presses keys by Bubble Tea's names for them, or "space", and types any other word.
func (p *Person) Types(keys ...string) {
	p.tb.Helper()
	for _, key := range keys {
		if k, ok := keyTypes[key]; ok {
			p.Send(tea.KeyMsg{Type: k})
		} else {
			p.Send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)})
		}
	}
}

// Screen returns the text on the screen.
func (p *Person) Screen() string { return ansi.Strip(p.View()) }

// Until lets the explorer work until a condition holds.
func (p *Person) Until(what string, holds func() bool) {
	p.tb.Helper()
	for giveUp := time.After(patience); !holds(); {
		select {
		case msg := <-p.messages:
			p.Send(msg)
		case <-giveUp:
			p.tb.Fatalf("waited in vain for %s:\n%s", what, p.Screen())
		}
	}
}

// Drain hands the explorer the messages that are waiting now.
func (p *Person) Drain() {
	for {
		select {
		case msg := <-p.messages:
			p.Send(msg)
		default:
			return
		}
	}
}

// Idle waits until both searches stand still and all work that ends by itself has ended.
// On a real suite the background solver takes a second, and half a minute under the race detector,
// so -short skips the rest of the test.
func (p *Person) Idle() {
	p.tb.Helper()
	const quickSuite = 30
	if testing.Short() && p.Ready() && len(p.State().Suite.Tests) > quickSuite {
		p.tb.Skip("it waits for the background solver")
	}
	p.Until("the explorer to be idle", p.Model.Idle)
}

// Sees waits for each text to be on the screen.
func (p *Person) Sees(texts ...string) {
	p.tb.Helper()
	for _, text := range texts {
		p.Until(fmt.Sprintf("%q", text), func() bool { return strings.Contains(p.Screen(), text) })
	}
}

// Clicks clicks, or turns the wheel, on the first place where the screen shows text.
func (p *Person) Clicks(text string, button tea.MouseButton) {
	p.tb.Helper()
	for y, line := range strings.Split(p.Screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			p.Send(tea.MouseMsg{X: theme.Width(before), Y: y, Button: button, Action: tea.MouseActionPress})
			return
		}
	}
	p.tb.Fatalf("no %q to click:\n%s", text, p.Screen())
}

// Golden compares the idle screen, at 80×24 and 120×36, with files in the package's testdata.
// go test -update rewrites them. The header is left out, so that a new view changes no other view's files.
func (p *Person) Golden(name string) {
	t := p.tb.(*testing.T)
	t.Helper()
	p.Idle()
	for _, size := range [][2]int{{80, 24}, {120, 36}} {
		p.Resize(size[0], size[1])
		p.Idle()
		_, screen, _ := strings.Cut(p.Screen(), "\n")
		t.Run(fmt.Sprintf("%s-%dx%d", name, size[0], size[1]), func(t *testing.T) {
			t.Chdir(packageDir)
			golden.RequireEqual(t, []byte(screen+"\n"))
		})
	}
}
