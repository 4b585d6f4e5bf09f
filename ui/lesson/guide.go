package lesson

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/view"
)

// A Guide leads a student through a lesson. It lets a key reach the explorer only when the search stands still,
// and holds back those typed sooner, so the numbers on the screen do not depend on how fast anyone types.
type Guide struct {
	lesson Lesson
	// script lists the keys of all the steps.
	script []keystroke
	// typed counts those that the student has pressed, and done those that the explorer has had.
	typed, done int
	// step is the one on the screen.
	step int
	// idle says that the explorer has finished with the last key. resending says that a held key is on its way.
	idle, resending bool
	// begun says that the first screen is up, and left that the student has put the lesson away.
	begun, left bool
}

// A keystroke is one press of a key that a step asks for.
type keystroke struct {
	key tea.KeyMsg
	// step and span say where in the lesson's text it is.
	step, span int
	// own says that the key only turns to the next step, and is not for the explorer.
	own bool
}

// leaveKey puts the lesson away and leaves the explorer as it is.
const leaveKey = "X"

var namedKeys = map[string]tea.KeyType{
	"space": tea.KeySpace, "enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab,
	"→": tea.KeyRight, "←": tea.KeyLeft, "↑": tea.KeyUp, "↓": tea.KeyDown,
}

// keysOf returns a named key, or a key for each letter of other text.
func keysOf(text string) []tea.KeyMsg {
	if named, ok := namedKeys[text]; ok {
		return []tea.KeyMsg{{Type: named}}
	}
	var keys []tea.KeyMsg
	for _, letter := range text {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{letter}})
	}
	return keys
}

// Keys returns the keys that end a step. One that names none ends with enter.
func (s Step) Keys() []tea.KeyMsg {
	var keys []tea.KeyMsg
	for _, k := range s.keystrokes(0) {
		keys = append(keys, k.key)
	}
	return keys
}

func (s Step) keystrokes(step int) []keystroke {
	var script []keystroke
	for i, span := range s.Text {
		if span.Kind != Key {
			continue
		}
		for _, key := range keysOf(span.Text) {
			script = append(script, keystroke{key: key, step: step, span: i})
		}
	}
	if script == nil {
		return []keystroke{{key: tea.KeyMsg{Type: tea.KeyEnter}, step: step, span: -1, own: true}}
	}
	return script
}

// NewGuide returns a guide at a lesson's first step.
func NewGuide(l Lesson) *Guide {
	g := &Guide{lesson: l}
	for i, step := range l.Steps {
		g.script = append(g.script, step.keystrokes(i)...)
	}
	return g
}

// Active reports whether the lesson still rules the keys.
func (g *Guide) Active() bool { return !g.left }

// Filter implements ui.Guide.
func (g *Guide) Filter(_ view.State, pressed tea.KeyMsg) (pass bool, c view.Command) {
	name := pressed.String()
	is := func(i int) bool { return i < len(g.script) && g.script[i].key.String() == name }
	switch {
	case g.left:
		return true, nil
	case g.resending && is(g.done):
		g.resending = false
		return g.advance(), nil
	case is(g.typed):
		g.typed++
		return g.idle && g.typed == g.done+1 && g.advance(), nil
	case name == "q" || name == "ctrl+c":
		return false, view.Quit{}
	case name == leaveKey:
		g.left = true
		return false, view.Tell("The explorer is yours: ? lists the keys")
	case slices.Contains(strings.Fields("+ = - f ctrl+z"), name) && !g.midStep():
		return true, nil
	}
	return false, view.Tell(fmt.Sprintf("The lesson waits for %s. %s leaves it, and frees every key.", g.awaited(), leaveKey))
}

// advance takes the next key of the script, and reports whether it is for the explorer.
func (g *Guide) advance() bool {
	taken := g.script[g.done]
	g.done++
	g.idle, g.left = false, g.done == len(g.script)
	return !taken.own
}

// midStep reports whether the explorer has had only some of a step's keys. It may then be reading a number.
func (g *Guide) midStep() bool {
	return g.done > 0 && g.script[g.done-1].step == g.script[g.done].step
}

// awaited names the key that the student is to press next.
func (g *Guide) awaited() string {
	key := g.script[min(g.typed, len(g.script)-1)].key
	switch key.Type {
	case tea.KeySpace:
		return "space"
	case tea.KeyLeft, tea.KeyRight, tea.KeyUp, tea.KeyDown:
		return key.String() + " arrow" // in ASCII, its sign would look like another key
	}
	return key.String()
}

// Idle implements ui.Guide. It turns to the next step, and sends a key that was held back.
func (g *Guide) Idle(s view.State) view.Command {
	if g.left || g.resending {
		return nil
	}
	if !g.begun {
		g.begun = true
		return view.Batch{view.Close{}, g.Idle(s)} // an offer to recover pins can wait for another start
	}
	g.step = g.script[g.done].step
	g.idle = g.typed == g.done
	if g.idle {
		return nil
	}
	g.resending = true
	key := g.script[g.done].key
	return view.Go(func(context.Context) tea.Msg { return key })
}
