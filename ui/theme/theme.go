// Package theme is how everything looks: styles, alignment, and numbers in words.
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
		'-': "─┄╌–—−╴╶▃", '=': "━═▄▅≈", '|': "│┃┊╎▏▕║", '!': "┆", '+': "╭╮╰╯┌┐└┘├┤┬┴┼╋┿╂▒±┏┓┗┛",
		'#': "█▓▆▇▉▊▋▌▐■", '.': "░▍▎·", '_': "▁▂", '>': "▸▶→≥›", '<': "◂◀←≤‹", '^': "▲↑▴", 'v': "▼↓▾",
		'*': "◆●•★✓", 'o': "◇○□", 'x': "×✗", '~': "…", 'u': "µ", 'a': "α", '"': "▀“”", '/': "÷",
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
