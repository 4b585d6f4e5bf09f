// Package theme is how everything looks: styles, boxes, and numbers in words.
//
// Drawing always uses colour and Unicode. Theme.Finish then takes away what the
// terminal or the person does not want, so no view has to know.
package theme

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

// Bubble Tea's init asks the terminal for its background colour, and waits five seconds
// if it never answers. Giving the answer first prevents that. It works because this package
// sorts before Bubble Tea and imports nothing that Bubble Tea does not; a test guards it.
func init() { lipgloss.SetHasDarkBackground(true) }

// A Style is a list of graphic parameters. Colours come from the terminal's own
// palette, so that they suit light and dark backgrounds alike.
type Style string

// The styles, by role.
const (
	Plain   Style = ""
	Bold    Style = "1"
	Faint   Style = "2"
	Cursor  Style = "7"
	Red     Style = "91"
	Green   Style = "32"
	Yellow  Style = "33"
	Magenta Style = "95"
	Cyan    Style = "36"

	Key     Style = "1;36"
	Alert   Style = "1;91"
	Best          = Green
	Mean          = Cyan
	Worst         = Faint
	Greedy        = Yellow
	Ceiling       = Bold
	Pin           = Magenta
)

// Series returns the style of the i-th of several things to tell apart.
func Series(i int) Style { return [...]Style{Green, Magenta, Yellow, Cyan, Red, Key}[i%6] }

// Paint returns text, which must not be painted already, in the style.
func (s Style) Paint(text string) string {
	if s == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// A Theme is what the output can show.
type Theme struct{ Colour, ASCII bool }

// Detect returns the theme for standard output: no colour in a pipe or under NO_COLOR.
func Detect(ascii bool) Theme {
	return Theme{Colour: lipgloss.ColorProfile() != termenv.Ascii, ASCII: ascii}
}

// Finish turns drawn lines into the text to print.
func (t Theme) Finish(lines []string) string {
	text := strings.Join(lines, "\n")
	if !t.Colour {
		text = ansi.Strip(text)
	}
	if t.ASCII {
		text = strings.Map(toASCII, arrowKeys.Replace(text))
	}
	return text
}

// arrowKeys names the letters that do the same.
var arrowKeys = strings.NewReplacer("←/→", "h/l", "↑/↓", "k/j")

// glyphs holds, for each ASCII character, the signs that it stands in for. All are one cell wide.
var glyphs = func() map[rune]rune {
	m := map[rune]rune{}
	for ascii, signs := range map[rune]string{
		'-': "─┄╌–—−╴╶▃", '=': "━═▄▅≈", '|': "│┃┊╎▏▕", '!': "┆", '+': "╭╮╰╯┌┐└┘├┤┬┴┼╋┿╂▒±", '#': "█▓▆▇▉▊▋▌■", '.': "░▍▎·", '_': "▁▂",
		'>': "▸▶→≥›", '<': "◂◀←≤‹", '^': "▲↑▴", 'v': "▼↓▾", '*': "◆●•★✓", 'o': "◇○", 'x': "×✗", '~': "…", 'u': "µ", 'a': "α", '"': "▀“”",
	} {
		for _, sign := range signs {
			m[sign] = ascii
		}
	}
	return m
}()

func toASCII(r rune) rune {
	const braille, upper, lower = 0x2800, 0x1b, 0xe4
	switch {
	case r < 0x80:
		return r
	case r&^0xff == braille:
		return rune(" '.:"[min(r&upper, 1)+2*min(r&lower, 1)])
	case glyphs[r] != 0:
		return glyphs[r]
	}
	return r
}
