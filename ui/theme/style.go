package theme

import (
	"cmp"
	"io"
	"strings"
	"sync"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// A Style is the part of a lipgloss style that frontload uses. Unlike a lipgloss style it can be compared,
// which lets a chart paint a run of cells at once.
type Style struct {
	// Colour is one of the terminal's own sixteen, which suit light and dark backgrounds alike.
	Colour               lipgloss.Color
	Bold, Faint, Reverse bool
}

// The styles, by look and then by role.
var (
	Plain   = Style{}
	Bold    = Style{Bold: true}
	Faint   = Style{Faint: true}
	Cursor  = Style{Reverse: true}
	Red     = Style{Colour: "9"}
	Green   = Style{Colour: "2"}
	Yellow  = Style{Colour: "3"}
	Blue    = Style{Colour: "12"}
	Magenta = Style{Colour: "13"}
	Cyan    = Style{Colour: "6"}

	Key     = Cyan.With(Bold)
	Alert   = Red.With(Bold)
	Best    = Green
	Mean    = Cyan
	Greedy  = Yellow
	Ceiling = Bold
	Pin     = Magenta
)

// Series returns the style of the i-th of several things to tell apart.
func Series(i int) Style { return [...]Style{Green, Magenta, Yellow, Blue, Red, Cyan}[i%6] }

// With returns both styles at once. If both have a colour, other's wins.
func (s Style) With(other Style) Style {
	return Style{cmp.Or(other.Colour, s.Colour), s.Bold || other.Bold, s.Faint || other.Faint, s.Reverse || other.Reverse}
}

// Paint returns text, which must not be painted already, in the style.
func (s Style) Paint(text string) string {
	if s == Plain || text == "" {
		return text
	}
	r := s.rendered()
	return r.before + text + r.after
}

// Lipgloss returns the style for use with bubbles and ntcharts.
func (s Style) Lipgloss() lipgloss.Style { return s.rendered().style }

// StyleOf is the inverse of Lipgloss.
func StyleOf(style lipgloss.Style) Style {
	colour, _ := style.GetForeground().(lipgloss.Color)
	return Style{colour, style.GetBold(), style.GetFaint(), style.GetReverse()}
}

// A rendering is a lipgloss style and the escape sequences that it puts round text.
// They are worked out once, because a frame paints thousands of strings.
type rendering struct {
	style         lipgloss.Style
	before, after string
}

var (
	renderings sync.Map // by Style
	// renderer always paints. Theme.Finish removes the paint where it is not wanted.
	renderer = func() *lipgloss.Renderer {
		r := lipgloss.NewRenderer(io.Discard)
		r.SetColorProfile(termenv.ANSI)
		r.SetHasDarkBackground(true)
		return r
	}()
)

func (s Style) rendered() *rendering {
	if r, ok := renderings.Load(s); ok {
		return r.(*rendering)
	}
	r := &rendering{style: renderer.NewStyle().Bold(s.Bold).Faint(s.Faint).Reverse(s.Reverse)}
	if s.Colour != "" {
		r.style = r.style.Foreground(s.Colour)
	}
	r.before, r.after, _ = strings.Cut(r.style.Render("x"), "x")
	renderings.Store(s, r)
	return r
}
