// Package view is the contract between the explorer and its numbered screens, which live in the packages below.
//
//	State, a read-only copy ──▶ a view's Update, Keys and Panes
//	the explorer            ◀── Commands, which it carries out at once and in order
//
// A view owns only what is its own, such as a scroll position, and changes that in Update, in a key's Do,
// in a pane's Resize or in a mouse handler. Drawing changes nothing. Everything here runs on Bubble Tea's
// goroutine and must be quick: slow work goes in a Work command or a Memo.
package view

import (
	"io"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/chart"
)

// A View is a numbered screen, or a dialog over one.
type View interface {
	// Update gets a Refresh after every event, and every message that any Work sends.
	Update(s State, msg tea.Msg) Command
	// Keys lists the view's keys, most useful first. They take precedence over the explorer's.
	Keys(s State) []Binding
	// Panes divides r among panes that do not overlap. The first has the focus at the start.
	Panes(s State, r Rect) []Pane
}

// An Illustrator is a view with charts that f saves.
type Illustrator interface {
	Figures(s State) Figures
}

// Figures are files for a new folder. They are written in the background, so they must not change.
type Figures struct {
	// Slides become NAME.svg and NAME.csv.
	Slides map[string]chart.Slide
	// Files holds any others, by name.
	Files map[string]func(io.Writer) error
}

// A Worker is a view with work that quitting would lose.
type Worker interface {
	// Busy says what would be lost, such as "A study is running", or returns "".
	Busy() string
}

// A Reporter is a view that is not about the live search, and has a status line of its own.
type Reporter interface {
	// Status returns at most width cells, or "" to leave the line to the search.
	Status(s State, width int) string
}

// Refresh tells a view that the state may have changed.
type Refresh struct {
	// Visible says that the view is the one on the screen.
	Visible bool
}

// ListTests asks the Tests view to list only some tests.
type ListTests struct {
	// Caption says which they are, such as "that cover json/decode.go:12".
	Caption string
	Tests   []int32
}

// ShowCoverage asks the Code view to show what a test covers.
type ShowCoverage struct{ Test int32 }
