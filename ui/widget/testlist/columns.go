package testlist

import (
	"slices"
	"strconv"
	"strings"

	"frontload/engine/live"
	"frontload/model"
	"frontload/ui/chart"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A column is one fact about a test in an order.
type column struct {
	name  string
	width int
	cell  func(s view.State, l *live.Listing, t int32) string
	// sorted returns the tests in the column's order. The caller does not change it.
	sorted func(s view.State, l *live.Listing) model.Order
}

// The name takes the width that the others leave.
var columns = []column{
	{"#", 0, func(_ view.State, l *live.Listing, t int32) string { return strconv.Itoa(int(l.Position[t]) + 1) }, inOrder},
	{"test", 0, nil, func(s view.State, _ *live.Listing) model.Order { return s.ByName }},
	{"time", 7, func(s view.State, _ *live.Listing, t int32) string { return seconds(s, s.Plan.Seconds(t)) },
		func(s view.State, _ *live.Listing) model.Order { return s.ByTime }},
	{"new", 5, func(_ view.State, l *live.Listing, t int32) string { return count(l.Gain(l.Position[t])) }, byGain},
	{"cum", 6, func(_ view.State, l *live.Listing, t int32) string { return theme.Percent(reached(l, t)) }, inOrder},
	{"only", 6, func(s view.State, _ *live.Listing, t int32) string { return count(s.Only[t]) },
		func(s view.State, _ *live.Listing) model.Order { return s.ByOnly }},
	{"covers", 8, func(s view.State, _ *live.Listing, t int32) string { return count(int32(len(s.Suite.Tests[t].Covers))) },
		func(s view.State, _ *live.Listing) model.Order { return s.ByCovers }},
	{"ends", 7, func(s view.State, l *live.Listing, t int32) string { return seconds(s, l.Ends[l.Position[t]]) }, inOrder},
}

const (
	nameColumn   = 1
	gridColumns  = 3
	briefColumns = 5
	// marksWidth is the room for the cursor, a pin and a likely failure.
	marksWidth = 3
)

func inOrder(_ view.State, l *live.Listing) model.Order { return l.Order }

func reached(l *live.Listing, t int32) float64 { return l.Share(int(l.Position[t]) + 1) }

func count(n int32) string {
	if n == 0 {
		return "·"
	}
	return theme.Count(n)
}

func seconds(s view.State, length float64) string {
	if !s.Timed {
		return "·"
	}
	return theme.Seconds(length)
}

// byGain sorts only the tests that add something, which are few, and as numbers, which is quick.
func byGain(_ view.State, l *live.Listing) model.Order {
	var adding []int64 // the gain, negated, above the position
	rest := make(model.Order, 0, len(l.Order))
	for i, t := range l.Order {
		gain := l.Gain(int32(i))
		if gain > 0 {
			adding = append(adding, -int64(gain)<<32|int64(i))
		} else {
			rest = append(rest, t)
		}
	}
	slices.Sort(adding)
	order := make(model.Order, 0, len(l.Order))
	for _, key := range adding {
		order = append(order, l.Order[uint32(key)])
	}
	return append(order, rest...)
}

// A table is the list's columns at one width.
type table struct {
	*List
	s      view.State
	widths []int
	// Room that the names do not need goes to a grid of requirements, or to a bar of the share reached.
	grid *grid
	bar  int
}

func (l *List) newTable(s view.State, width int) table {
	const leastName, mostName, leastBar = 17, 56, 12
	t := table{List: l, s: s, widths: []int{len(strconv.Itoa(len(s.Suite.Tests))), 0}}
	room := width - marksWidth - t.widths[0]
	shown := columns
	switch {
	case l.Grid:
		shown = columns[:gridColumns]
	case l.Brief:
		shown = columns[:briefColumns]
	}
	for i, c := range shown[2:] {
		if room-c.width < leastName && i+2 >= briefColumns {
			break
		}
		if c.name == "new" || c.name == "only" {
			c.width = max(c.width, len(theme.Count(len(s.Suite.Tests[s.ByCovers[0]].Covers)))+1)
		}
		t.widths = append(t.widths, c.width)
		room -= c.width
	}
	name := max(s.LongestName, len("test")) + 2
	switch {
	case l.Grid:
		t.grid = newGrid(s.Suite, l.order.Order, room-min(name, leastName))
		room = min(name, room-t.grid.width())
	case room >= min(name, mostName)+leastBar:
		t.bar = room - min(name, mostName)
		room -= t.bar
	}
	t.widths[nameColumn] = max(room, 0)
	return t
}

// join lays cells out in columns: names to the left and numbers to the right.
func (t table) join(cell func(column int) string) string {
	var line strings.Builder
	for i, width := range t.widths {
		if i == nameColumn {
			line.WriteString(theme.Fit(" "+cell(i), width))
		} else {
			line.WriteString(theme.Right(cell(i), width))
		}
	}
	return line.String()
}

func (t table) heading() string {
	heading := t.join(func(i int) string {
		switch {
		case i != t.sort.column || t.sort == sorting{}:
			return columns[i].name
		case t.sort.reversed:
			return "▴" + columns[i].name
		}
		return "▾" + columns[i].name
	})
	if t.grid != nil {
		heading += t.grid.heading()
	}
	return theme.Faint.Paint(strings.Repeat(" ", marksWidth) + heading)
}

func (t table) line(test int32, underCursor bool) string {
	s, order := t.s, t.order
	text := t.join(func(i int) string {
		if i == nameColumn {
			return theme.Name(s.Suite.Tests[test].ID, t.widths[i]-1)
		}
		return columns[i].cell(s, order.Listing, test)
	})
	cut, chosen := order.Cut != nil && order.Cut[test], t.all || t.marked[test]
	pointer, style, barStyle := " ", theme.Plain, theme.Best
	switch {
	case chosen:
		pointer, style = "●", theme.Greedy
	case cut:
		pointer, style, barStyle = "┆", theme.Faint, theme.Style{Colour: "8"}
	case order.Cut == nil && reached(order.Listing, test) == order.Share(int(order.Position[test])):
		style = theme.Faint // it adds nothing
	}
	if underCursor {
		pointer, style = "▸", theme.Cursor
		if chosen {
			style = style.With(theme.Greedy)
		}
	}
	line := theme.Greedy.Paint(pointer) + t.pinMark(s, test) + riskMark(s, test) + style.Paint(text)
	switch {
	case t.grid != nil:
		line += t.grid.row(test)
	case t.bar > 0:
		line += "  " + chart.Meter(barStyle, reached(order.Listing, test), t.bar-2)
	}
	return line
}

func (t table) columnAt(x int) int {
	x -= marksWidth
	for i, width := range t.widths {
		x -= width
		if x < 0 {
			return i
		}
	}
	return len(t.widths) - 1
}

// riskMark marks a test that a change or its past makes likely to fail.
func riskMark(s view.State, test int32) string {
	if s.Plan.Reasons()[test] == 0 {
		return " "
	}
	return theme.Alert.Paint("!")
}
