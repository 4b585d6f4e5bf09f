package lesson

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"frontload/ui/theme"
	"frontload/ui/view"
)

// stripLines is how many lines of text the strip keeps room for at 80 columns. It is the same for every step,
// so that the charts above it stay where they are.
const stripLines = 3

// widestText keeps lines short enough to read on a wide screen.
const widestText = 118

var accent = theme.Yellow

// Strip implements ui.Guide: a heading that says which key is next, and the step's text.
func (g *Guide) Strip(_ view.State, width int) []string {
	if g.left {
		return nil
	}
	lines := []string{g.heading(width)}
	text := strings.Split(ansi.Wordwrap(g.paintedText(), min(width-3, widestText), ""), "\n")
	for i := range max(len(text), stripLines) {
		line := accent.Paint("▌ ")
		if i < len(text) {
			line += text[i]
		}
		lines = append(lines, line)
	}
	return lines
}

func (g *Guide) heading(width int) string {
	title := accent.With(theme.Bold).Paint(fmt.Sprintf("Lesson %d: %s", g.lesson.Number, g.lesson.Title)) +
		theme.Faint.Paint(fmt.Sprintf("  %d of %d", g.step+1, len(g.lesson.Steps)))
	next := theme.Faint.Paint("running…")
	if g.script[g.done].step == g.step {
		next = theme.Faint.Paint(leaveKey+" leaves · press ") + theme.Key.With(theme.Cursor).Paint(" "+g.awaited()+" ")
	}
	return accent.Paint("▌ ") + title + theme.Right(next, max(0, min(width-1, widestText+2)-2-theme.Width(title)))
}

// paintedText returns the step's text. Each word is painted by itself, so that a line may break anywhere.
func (g *Guide) paintedText() string {
	var text strings.Builder
	next := g.script[min(g.typed, len(g.script)-1)]
	for i, span := range g.lesson.Steps[g.step].Text {
		style := theme.Plain
		switch {
		case span.Kind == Reading:
			style = theme.Bold
		case span.Kind == Key && next.step == g.step && i >= next.span:
			style = theme.Key
		case span.Kind == Key:
			style = theme.Faint
		}
		words := strings.Split(span.Text, " ")
		for w := range words {
			words[w] = style.Paint(words[w])
		}
		text.WriteString(strings.Join(words, " "))
	}
	return text.String()
}
