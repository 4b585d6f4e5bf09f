package run

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// output is the pane that shows what a failure printed, or the runner's whole log.
//
// It does not use bubbles' viewport, which measures every line of megabytes of text whenever more arrives.
// Its position is a byte offset, and only the lines in sight are ever cleaned and wrapped.
type output struct {
	// showsLog says that the person has asked for the log.
	showsLog bool
	// subject says whose text it is.
	subject subject
	text    string
	// top is where the first line in sight starts. A log that is scrolled to its end follows new text.
	top           int
	follows       bool
	width, height int

	query string
	// match is where the present match starts, or -1. matches counts them all, and ordinal those up to it.
	match, matches, ordinal int
}

type subject struct {
	run int
	// id is empty for the log.
	id string
}

// longestLine is the bytes at which a line is cut in two, so that no line costs much to draw.
const longestLine = 400

// showOutput gives the pane the text of the row under the cursor, or the log.
func (v *View) showOutput() {
	var about subject
	var text string
	selected := v.list.selected()
	switch {
	case v.session == nil:
	case v.output.showsLog:
		about, text = subject{run: v.session.number}, cmp.Or(v.session.log.String(), "The full pass has printed nothing.")
	case selected != nil && selected.notable():
		about, text = subject{v.session.number, selected.id}, cmp.Or(selected.text(), "It printed nothing.")
	}
	v.output.show(about, text)
}

func (o *output) show(about subject, text string) {
	o.text = strings.TrimRight(text, "\n")
	if about != o.subject {
		o.subject, o.top, o.follows = about, o.firstError(), about.id == ""
		o.query, o.match = "", -1
	}
	o.clamp()
}

// firstError returns where to start reading. pytest says what went wrong only after the code that led to it.
func (o *output) firstError() int {
	const linesBefore = 4
	top := strings.Index(o.text, "\nE  ") + 1
	for range linesBefore {
		top = o.lineBefore(top)
	}
	return top
}

// lineAt returns the line that starts at an offset, and where the next one does.
func (o *output) lineAt(start int) (line string, next int) {
	end := min(len(o.text), start+longestLine)
	i := strings.IndexByte(o.text[start:end], '\n')
	if i >= 0 {
		return o.text[start : start+i], start + i + 1
	}
	end = o.runeStart(end)
	return o.text[start:end], end
}

// lineBefore returns where the line that holds the byte before an offset starts.
func (o *output) lineBefore(offset int) int {
	if offset <= 0 {
		return 0
	}
	from := max(0, offset-longestLine)
	i := strings.LastIndexByte(o.text[from:offset-1], '\n')
	if i >= 0 {
		return from + i + 1
	}
	return o.runeStart(from)
}

// runeStart moves an offset back to the start of its character.
func (o *output) runeStart(offset int) int {
	for i := offset; i > max(0, offset-utf8.UTFMax) && i < len(o.text); i-- {
		if utf8.RuneStart(o.text[i]) {
			return i
		}
	}
	return offset
}

// wrap turns a line into rows of plain text. Colours are dropped, and other control characters spelled out.
func wrap(line string, width int) []string {
	plain := theme.Safe(strings.ReplaceAll(colours.ReplaceAllString(strings.TrimSuffix(line, "\r"), ""), "\t", "    "))
	return strings.Split(ansi.Hardwrap(plain, max(1, width), true), "\n")
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// rows returns how many rows the text takes at a width, or most if that is fewer.
func (o *output) rows(width, most int) (rows int) {
	for offset := 0; offset < len(o.text) && rows < most; {
		var line string
		line, offset = o.lineAt(offset)
		rows += len(wrap(line, width))
	}
	return min(rows, most)
}

// lastTop returns the top from which the end of the text is just in sight.
func (o *output) lastTop() int {
	top, rows := len(o.text), 0
	for top > 0 {
		start := o.lineBefore(top)
		rows += len(wrap(strings.TrimSuffix(o.text[start:top], "\n"), o.width))
		if rows > o.height && top < len(o.text) {
			break
		}
		top = start
	}
	return top
}

func (o *output) clamp() {
	last := o.lastTop()
	if o.follows || o.top > last {
		o.top = last
	}
}

func (o *output) scroll(lines int) view.Command {
	last := o.lastTop()
	switch {
	case lines > 2*o.height+wheelLines:
		o.top = last
	case lines < -2*o.height-wheelLines:
		o.top = 0
	default:
		for ; lines > 0 && o.top < last; lines-- {
			_, o.top = o.lineAt(o.top)
		}
		for ; lines < 0; lines++ {
			o.top = o.lineBefore(o.top)
		}
	}
	o.top = min(o.top, last)
	o.follows = o.subject.id == "" && o.top == last
	return nil
}

const wheelLines = 3

// fromPlace returns some of the text from where the reader is: the present match, or the top.
func (o *output) fromPlace() string {
	const enough = 16 << 10
	start := o.top
	if o.match >= 0 && o.match < len(o.text) {
		start = o.lineBefore(o.match + 1)
	}
	return o.text[start:min(len(o.text), start+enough)]
}

func (o *output) pane(s view.State, r view.Rect, selected *row) view.Pane {
	pane := view.Pane{
		Name: "output", Rect: r, Title: "Output",
		About: "What the failure printed. A click on a file's line opens it in $EDITOR.",
		Keys: append([]view.Binding{
			{Keys: "tab esc", Label: "tab", Hint: "tests", Help: "back to the tests", Do: view.Send(view.Focus("tests"))},
		}, widget.MoveKeys(max(1, o.height-1), o.scroll)...),
		Resize: func(width, height int) {
			o.width, o.height = width, height
			o.clamp()
		},
		Draw: func(a view.Area) []string { return o.draw(s, a, selected) },
	}
	switch {
	case o.showsLog:
		pane.Title = "Log of " + runnerCommand(s)
	case o.text != "" && selected != nil:
		pane.Title = shorten(selected.name, max(20, r.W-28))
		pane.Note = view.If(selected.outputPhase != "", "in the "+string(selected.outputPhase))
	}
	if o.query != "" && o.match >= 0 {
		pane.Note = fmt.Sprintf("match %s of %s", theme.Count(o.ordinal), theme.Count(o.matches))
	}
	return pane
}

func (o *output) draw(s view.State, a view.Area, selected *row) (rows []string) {
	if o.text == "" {
		return widget.Prose(theme.Faint, "A failure's output shows here. l shows all that the full pass prints.", a.W)
	}
	a.OnWheel(func(step int) view.Command { return o.scroll(wheelLines * step) })
	offset := o.top
	for offset < len(o.text) && len(rows) < a.H {
		line, next := o.lineAt(offset)
		wrapped := wrap(line, a.W)
		if placePattern.MatchString(line) {
			a.Part(0, len(rows), a.W, len(wrapped)).OnClick(func(int, int, tea.MouseButton) view.Command {
				return edit(s, selected, line)
			})
		}
		for _, row := range wrapped {
			rows = append(rows, o.paint(row, lineStyle(line)))
		}
		offset = next
	}
	shown := offset - o.top
	if shown < len(o.text) && shown > 0 {
		a.ScrollBar(o.top*a.H/shown, max(a.H+1, len(o.text)*a.H/shown))
	}
	return rows
}

// lineStyle picks out the lines in which Go and pytest say what went wrong.
func lineStyle(line string) theme.Style {
	for _, start := range []string{"E ", "--- ", "FAIL", "panic:", "ERROR"} {
		if strings.HasPrefix(line, start) {
			return theme.Red
		}
	}
	if strings.HasPrefix(line, ">") {
		return theme.Bold
	}
	return theme.Plain
}

// paint marks a row's matches or, if it has none, the places in files that it names.
func (o *output) paint(row string, style theme.Style) string {
	mark, spans := theme.Cyan, placePattern.FindAllStringIndex(row, -1)
	matches := findAll(foldCase(row), foldCase(o.query))
	if matches != nil {
		mark, spans = theme.Yellow.With(theme.Cursor), matches
	}
	var painted strings.Builder
	done := 0
	for _, span := range spans {
		painted.WriteString(style.Paint(row[done:span[0]]) + mark.Paint(row[span[0]:span[1]]))
		done = span[1]
	}
	return painted.String() + style.Paint(row[done:])
}
