package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// A Binding is one row of a key table, from which the keys, the footer and the help all come.
type Binding struct {
	// Keys holds Bubble Tea's names for the keys, with spaces between. The space bar is "space".
	Keys string
	// Label is how the keys are shown, if not as Keys spells them.
	Label string
	// Hint is a word for the footer, and Help a phrase for the list of keys. Either may be empty.
	Hint, Help string
	// Refusal, if not empty, says why the keys do nothing now.
	Refusal string
	// Do is told which of the keys was pressed, counted from 0.
	Do func(key int) Command
}

// Sign turns the index of a key into a direction: -1 for even, 1 for odd.
func Sign(key int) int { return 2*(key%2) - 1 }

// Cycle brings an index into a list of n items whose ends are joined, so that -1 is the last and n the first.
func Cycle(i, n int) int { return (i%n + n) % n }

// Send returns a Do that always gives the same command.
func Send(c Command) func(int) Command { return func(int) Command { return c } }

// If returns text if the condition holds, and otherwise "". It suits a Refusal.
func If(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Bubble returns the binding as bubbles' help takes it, with a description.
func (b Binding) Bubble(description string) key.Binding {
	return key.NewBinding(key.WithKeys(strings.Fields(b.Keys)...), key.WithHelp(cmp.Or(b.Label, b.Keys), description))
}

// Match returns which of the binding's keys was pressed, or -1.
func (b Binding) Match(pressed tea.KeyMsg) int {
	name := pressed.String()
	if name == " " {
		name = "space"
	}
	return slices.Index(strings.Fields(b.Keys), name)
}

// Press returns what one of the binding's keys does now.
func (b Binding) Press(key int) Command {
	if b.Refusal != "" {
		return Warn(b.Refusal)
	}
	return b.Do(key)
}
