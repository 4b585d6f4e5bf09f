package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"frontload/engine/live"
	"frontload/ui/theme"
	"frontload/ui/words"
)

// Below this size there is room only for the status.
const leastWidth, leastHeight = 40, 12

// View implements tea.Model.
func (a *app) View() string {
	if a.width <= 0 || a.height <= 0 { // the size has not come, or the terminal does not know it
		a.width, a.height = 80, 24
	}
	a.regions = a.regions[:0]
	body := rect{0, 1, a.width, a.height - 4}
	var lines []string
	switch {
	case a.snap == nil:
		lines = make([]string, max(0, a.height/2-1))
		lines = append(lines, " "+theme.Bold.Paint("frontload")+"  "+a.loading(), " "+theme.Bar(theme.Best, a.loaded, a.width-2), a.footer(len(lines)+2))
	case a.width < leastWidth || a.height < leastHeight:
		lines = []string{a.status(), a.noticeLine(), a.footer(2), theme.Faint.Paint(" The window is too small.")}
	default:
		lines = slices.Concat([]string{a.header()}, a.body(body), []string{a.noticeLine(), a.status(), a.footer(a.height - 1)})
	}
	return a.look.Finish(theme.Block(lines, a.width, a.height))
}

func (a *app) loading() string {
	if a.subject != nil || a.loaded >= 1 {
		return "loading: preparing the search"
	}
	return "loading the suite " + theme.Percent(a.loaded)
}

func (a *app) body(r rect) []string {
	header := len(a.regions)
	lines := a.views[a.current].render(r)
	if len(lines) != r.h {
		lines = theme.Block(lines, r.w, r.h)
	}
	if a.dialog == nil {
		return lines
	}
	a.regions = a.regions[:header]
	title, text := a.dialog.render(r.w-4, r.h-2)
	width := theme.Width(title) + 2
	for _, line := range text {
		width = max(width, theme.Width(line))
	}
	width, height := min(width+4, r.w), min(len(text)+2, r.h)
	at := rect{(r.w - width) / 2, r.y + (r.h-height)/2, width, height}
	a.mouse(a.dialog.region(at.inner()))
	for i, line := range at.box(title, text) {
		under := &lines[at.y-r.y+i]
		*under = theme.Fit(ansi.Truncate(*under, at.x, ""), at.x) + line + ansi.TruncateLeft(*under, at.x+width, "")
	}
	return lines
}

func (a *app) header() string {
	var tabs []string
	for i, v := range a.views {
		tab := fmt.Sprintf(" %d %s ", i+1, v.title())
		if a.width < 72 && i != a.current {
			tab = fmt.Sprintf(" %d ", i+1)
		}
		switch {
		case i != a.current:
		case a.look.Colour:
			tab = theme.Cursor.Paint(tab)
		default:
			tab = "[" + strings.TrimSpace(tab) + "]"
		}
		tabs = append(tabs, tab)
	}
	room := a.width - theme.Width(strings.Join(tabs, ""))
	for i, x := 0, room; i < len(tabs); i++ {
		a.mouse(region{rect: rect{x, 0, theme.Width(tabs[i]), 1}, click: func(int, int, tea.MouseButton) { a.show(i) }})
		x += theme.Width(tabs[i])
	}
	name := " " + theme.Bold.Paint("frontload") + "  " + theme.Name(a.Suite.Name, max(room-13, 1))
	about := fitting(room-1, name, theme.Plural(len(a.Suite.Tests), "test"), theme.Plural(a.objective.Requirements, a.noun()), a.totalTime())
	return theme.Fit(about, room) + strings.Join(tabs, "")
}

func (a *app) totalTime() string {
	if !a.timed {
		return "no times"
	}
	return theme.Seconds(a.original.Ends[len(a.original.Ends)-1])
}

func (a *app) show(view int) {
	a.current = view
	_, population := a.views[view].(*populationView)
	a.session.Inspect(population)
}

// fitting joins the first part and as many of the others as fit. Empty parts are left out.
func fitting(width int, first string, parts ...string) string {
	for _, part := range parts {
		if longer := first + theme.Faint.Paint(" · ") + part; part != "" && theme.Width(longer) <= width {
			first = longer
		}
	}
	return first
}

func (a *app) status() string {
	s := a.snap
	state, rate := theme.Best.Paint("running"), "unlimited"
	switch speed := speeds[a.speed]; {
	case s.Rate > 0 && !a.paused && s.Stop == "" && (speed == 0 || s.Rate < 0.8*float64(speed)):
		rate = theme.Figure(s.Rate) + "/s"
	case speed > 0:
		rate = theme.Count(speed) + "/s"
	}
	switch {
	case s.Replaying:
		state = theme.Greedy.Paint("replaying")
	case a.paused && !s.Paused && len(a.lower) < live.Large: // a quick generation may still end; a slow one is abandoned
		state = theme.Greedy.Paint("pausing")
	case a.paused:
		state = theme.Greedy.Paint("paused")
	case s.Stop != "":
		state = theme.Cyan.Paint("done") + " (" + string(s.Stop) + ")"
	}
	var cost, sooner string
	if extra, ok := a.pinsCost(); ok {
		cost = theme.Pin.Paint("pins cost " + extra)
	}
	if a.metric == "CE" {
		sooner = words.Sooner(s.Best.Loss, a.original.Loss) + " original"
	}
	return fitting(a.width, " "+state, "gen "+fmt.Sprint(s.Generation), rate, a.metric+" "+theme.Bold.Paint(theme.Score(s.Best.Loss)), cost, sooner)
}

// tell shows messages until the next key.
func (a *app) tell(messages ...string) { a.notice = theme.Safe(strings.Join(messages, "; ")) }

// warn shows an error until the next key: in a dialog, if it does not fit on one line.
func (a *app) warn(err error) {
	text := theme.Safe(err.Error())
	if a.notice = theme.Alert.Paint("✗ " + text); theme.Width(a.notice) >= a.width {
		a.dialog = &reader{app: a, title: "Not done", text: func(width int) []string { return theme.Wrap(text, min(width, 72)) }}
	}
}

func (a *app) noticeLine() string {
	switch {
	case a.prompt != nil:
		return " " + a.prompt.render(a.width-2)
	case a.notice != "":
		return " " + a.notice
	}
	return " " + theme.Faint.Paint(a.knownLine())
}
