package run

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/project/runner"
	"frontload/engine/project/testrun"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// list is the pane of tests: the failures, and then the others in the order that they run.
type list struct {
	widget.List
	rows []*row
	// board and version are what the rows were made from.
	board   *board
	version int
	// moved says that the cursor has been put somewhere. Until then it stays at the top.
	moved bool
	// wanted, if not empty, is the id that the cursor is to go to.
	wanted string
	height int
}

func (l *list) selected() *row {
	if l.Cursor < len(l.rows) {
		return l.rows[l.Cursor]
	}
	return nil
}

// reveal puts the cursor on a failure.
func (l *list) reveal(r *row) { l.wanted, l.moved = r.id, true }

// show brings the rows up to date. The cursor keeps to its test.
func (l *list) show(b *board) {
	if l.board != b || l.version != b.version {
		selected := l.selected()
		if selected != nil && l.moved && l.wanted == "" {
			l.wanted = selected.id
		}
		l.board, l.version, l.rows = b, b.version, b.listed()
		l.Resize(len(l.rows), l.height)
		if !l.moved {
			l.GoTo(0)
		}
	}
	if l.wanted != "" {
		l.GoTo(slices.Index(l.rows, b.byID[l.wanted]))
		l.wanted = ""
	}
}

// follow keeps the test that is running in sight, until the cursor is moved.
func (l *list) follow(r *session) {
	switch {
	case l.moved || r == nil:
	case r.report != nil:
		l.GoTo(0)
	case r.current != nil && r.phase != testrun.FullPass && l.selected() != r.current:
		l.GoTo(slices.Index(l.rows, r.current))
		l.Top = max(l.Top, l.Cursor-l.height*2/3)
	}
}

func (l *list) pane(r view.Rect, b *board, run *session) view.Pane {
	pane := view.Pane{
		Name: "tests", Rect: r, Title: "Tests, in the order that they run",
		About: "! marks a test that is likely to fail. A pin reorders those that are waiting.",
		Keys: widget.MoveKeys(l.height, func(rows int) view.Command {
			l.GoTo(l.Cursor + rows)
			l.moved = true
			return nil
		}),
		Resize: func(_, height int) {
			l.height = height
			l.Resize(len(l.rows), height)
		},
	}
	if b != nil && len(b.notable) > 0 {
		pane.Title = "Tests, failures first"
	}
	if b != nil && b.fullPass && b.chosen > 0 {
		pane.Note = "│ early pass"
	}
	pane.Draw = func(a view.Area) []string {
		if len(l.rows) == 0 {
			return widget.Prose(theme.Faint, "Working out the order…", a.W)
		}
		return l.Draw(a, func(i int) string { return l.draw(l.rows[i], i == l.Cursor, run, a.W) },
			func(int, tea.MouseButton) view.Command {
				l.moved = true
				return nil
			})
	}
	return pane
}

// draw returns a row as its sign, its name, a remark and its time.
func (l *list) draw(r *row, selected bool, run *session, width int) string {
	sign, style := signOf(r, run)
	early := " "
	if r.chosen && l.board.fullPass {
		early = theme.Cyan.Paint("│")
	}
	var seconds string
	switch {
	case r.seconds > 0:
		seconds = theme.Seconds(r.seconds)
	case r.test >= 0: // it has not run, or was too quick for the runner's clock
		seconds = theme.Faint.Paint(theme.Seconds(l.board.plan.Seconds(r.test)))
	}
	if selected {
		style = style.With(theme.Bold)
	}
	// The name comes first. A remark with too little room beside it becomes a mark.
	room := width - len("> |x  123456")
	remark, remarkStyle := l.remark(r)
	remark = theme.Safe(remark)
	name := shorten(r.name, room-len(view.If(remark != "", " !")))
	const leastRemark = 20
	spare := room - theme.Width(name) - 1
	if theme.Width(remark) > spare && spare >= leastRemark {
		remark = theme.Fit(remark, spare)
	} else if theme.Width(remark) > spare && remark != "" {
		remark = cmp.Or(view.If(remarkStyle == theme.Pin, "◆"), view.If(remarkStyle == theme.Yellow, "!"))
	}
	remark = remarkStyle.Paint(theme.Right(remark, room-theme.Width(name)))
	return widget.Pointer(selected) + early + sign + " " + style.Paint(name) + remark + " " + theme.Right(seconds, 6)
}

// shorten fits a test's name in a width. Its folders go first, and only then its middle.
func shorten(name string, width int) string {
	for theme.Width(name) > width {
		folder, rest, found := strings.Cut(name, "/")
		if !found || strings.Contains(folder, ".Test") || strings.Contains(folder, "::") {
			break
		}
		name = rest
	}
	return theme.Name(name, width)
}

// signOf returns a row's painted sign, and the style of its name.
func signOf(r *row, run *session) (string, theme.Style) {
	switch {
	case r.status.Bad():
		return theme.Alert.Paint("✗"), theme.Red
	case r.running && run != nil:
		return theme.Cyan.Paint(spin(run.seconds)), theme.Cyan
	case r.doubtful:
		return theme.Yellow.Paint("?"), theme.Yellow
	case r.status == runner.Passed && r.inherited:
		return theme.Faint.Paint("✓"), theme.Faint
	case r.status == runner.Passed:
		return theme.Green.Paint("✓"), theme.Plain
	case r.status != "":
		return theme.Yellow.Paint("−"), theme.Faint
	case run == nil && r.chosen:
		return theme.Faint.Paint("·"), theme.Plain
	}
	return theme.Faint.Paint("·"), theme.Faint
}

// remark says what is unusual about a row's result, or else why the test is where it is.
func (l *list) remark(r *row) (string, theme.Style) {
	b := l.board
	switch {
	case r.isUnit:
		return view.If(!strings.Contains(r.id, " "), "outside any test"), theme.Red
	case r.doubtful:
		return "order-dependent or flaky", theme.Yellow
	case r.status == runner.Skipped || r.status == runner.XFailed:
		return cmp.Or(r.reason, string(r.status)), theme.Faint
	case r.status.Bad() && r.status != runner.Failed:
		return string(r.status), theme.Red
	case r.test < 0:
		return "", theme.Plain
	case r.status == "" && !r.chosen && !b.fullPass:
		return "left out", theme.Faint
	case b.plan.Pinned.Binds(r.test):
		return b.plan.Why(r.test), theme.Pin
	}
	return b.plan.Why(r.test), theme.Yellow
}
