package tests

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// pins is the pane that lists the weights and pins, says what the pins cost, and edits them.
type pins struct {
	list widget.List
	rows []pinRow
	// plan is the one that the rows are for.
	plan *plan.Plan
}

// A pinRow is one weight or pin.
type pinRow struct {
	// kind is a few cells, such as "top" or "×10". subject is the place, pattern or test.
	kind, subject string
	// without returns the pins without this one.
	without func(model.Pins) model.Pins
	// edit, if set, asks for a new value.
	edit func(view.State) view.Command
}

func (p *pins) refresh(s view.State) {
	if p.plan == s.Plan {
		return
	}
	p.plan, p.rows = s.Plan, p.rows[:0]
	all := s.Plan.Pins
	for _, place := range all.Weights.Places() {
		weight := strconv.FormatFloat(all.Weights[place], 'g', 4, 64)
		p.rows = append(p.rows, pinRow{"×" + weight, place.String(),
			func(q model.Pins) model.Pins { return q.WithoutWeight(place) },
			func(s view.State) view.Command { return askWeight(s, place.String()+"="+weight, &place) }})
	}
	for _, pattern := range all.Patterns {
		p.rows = append(p.rows, pinRow{ends[pattern.Last], "/" + pattern.Match + "/ " + pattern.Why,
			func(q model.Pins) model.Pins { return q.WithoutPattern(pattern.Match) },
			func(s view.State) view.Command { return askPattern(s, pattern) }})
	}
	fixed := func(kind, id string) {
		p.rows = append(p.rows, pinRow{kind, id,
			func(q model.Pins) model.Pins { return q.Loosened([]string{id}) },
			func(s view.State) view.Command { return askPosition(s, id) }})
	}
	for _, id := range all.First {
		fixed("top", id)
	}
	for _, position := range slices.Sorted(maps.Keys(all.At)) {
		fixed("at "+strconv.Itoa(position), all.At[position])
	}
	for _, id := range all.Last {
		fixed("end", id)
	}
	for _, pair := range all.Before {
		p.rows = append(p.rows, pinRow{kind: "pair", subject: pair[0] + " → " + pair[1],
			without: func(q model.Pins) model.Pins {
				q = q.Clone()
				q.Before = slices.DeleteFunc(q.Before, func(other [2]string) bool { return other == pair })
				return q
			}})
	}
}

// ends names where a pattern pins its tests, by whether that is last.
var ends = map[bool]string{false: "top", true: "end"}

// askWeight asks for a place and its weight, to add or to put in the place of another.
func askWeight(s view.State, text string, replaces *model.Place) view.Command {
	return view.Ask{Label: "PATH=WEIGHT", Text: text, Done: func(text string) view.Command {
		at := strings.LastIndex(text, "=")
		weight, err := strconv.ParseFloat(strings.TrimSpace(text[at+1:]), 64)
		if at < 0 || err != nil {
			return view.Warn("a weight is a folder, a file or lines, then = and a number, such as billing=10")
		}
		place, err := model.ParsePlace(text[:at])
		err = cmp.Or(err, model.CheckWeight(weight))
		if err != nil {
			return view.Fail(err)
		}
		_, unmatched := (model.Weights{place: weight}).Apply(s.Suite.Requirements)
		if len(unmatched) > 0 {
			return view.Warn("no test covers anything in " + place.String())
		}
		pins := s.Plan.Pins
		if replaces != nil {
			pins = pins.WithoutWeight(*replaces)
		}
		return view.Repin{Pins: pins.WithWeight(place, weight), Note: fmt.Sprintf("%s weighs %g", place, weight)}
	}}
}

// askPattern asks for a pattern and then its reason, to add or to put in the place of another.
func askPattern(s view.State, old model.Pattern) view.Command {
	label := "Pin to the " + ends[old.Last] + " all that match"
	return view.Ask{Label: label, Text: old.Match, Done: func(match string) view.Command {
		if match == "" {
			return nil
		}
		return view.Ask{Label: "Why (optional)", Text: old.Why, Done: func(why string) view.Command {
			pins := s.Plan.Pins.WithoutPattern(old.Match).WithPattern(match, strings.TrimSpace(why), old.Last)
			return view.Repin{Pins: pins, Note: "pinned /" + match + "/ to the " + ends[old.Last]}
		}}
	}}
}

func askPosition(s view.State, id string) view.Command {
	return view.Ask{Label: "Position, top or end", Done: func(text string) view.Command {
		text = strings.TrimSpace(text)
		ids := []string{id}
		position, err := strconv.Atoi(text)
		switch {
		case text == "":
			return nil
		case text == "top":
			return view.Repin{Pins: s.Plan.Pins.WithFirst(ids), Note: "pinned " + id + " to the top"}
		case text == "end":
			return view.Repin{Pins: s.Plan.Pins.WithLast(ids), Note: "pinned " + id + " to the end"}
		case err != nil:
			return view.Warn(strconv.Quote(text) + " is not a number, top or end")
		}
		return view.Repin{Pins: s.Plan.Pins.WithAt(ids, []int{position}), Note: "pinned " + id + " at " + text}
	}}
}

func (p *pins) keys(s view.State) []view.Binding {
	var row pinRow
	if len(p.rows) > 0 {
		row = p.rows[min(p.list.Cursor, len(p.rows)-1)]
	}
	return append([]view.Binding{
		{Keys: "enter", Hint: "edit", Help: "edit the weight or pin",
			Refusal: view.If(row.edit == nil, "there is nothing to edit here"),
			Do:      func(int) view.Command { return row.edit(s) }},
		{Keys: "x delete", Label: "x", Hint: "remove", Help: "remove it",
			Refusal: view.If(row.without == nil, "there are no pins"),
			Do: func(int) view.Command {
				return view.Repin{Pins: row.without(s.Plan.Pins), Note: "removed " + row.kind + " " + row.subject}
			}},
		{Keys: "i", Hint: "weight", Help: "add a weight", Do: func(int) view.Command { return askWeight(s, "", nil) }},
		{Keys: "t e", Label: "t/e", Hint: "pattern", Help: "pin a pattern to the top, the end",
			Do: func(key int) view.Command { return askPattern(s, model.Pattern{Last: key == 1}) }},
		{Keys: "esc P", Label: "esc", Hint: "back", Help: "back to the tests", Do: view.Send(view.Focus("order"))},
	}, p.list.Keys()...)
}

// costRows is the room for what the pins cost.
const costRows = 2

// height returns how high the pane would like to be.
func (p *pins) height() int { return len(p.rows) + costRows + 2 }

// cost says what the pins cost, if there are any. Weights change what is measured, and cost nothing.
func cost(s view.State) string {
	loss, known := s.BestLoss()
	switch {
	case s.Plan.Pinned.Empty():
		return ""
	case !known:
		return "Working out what they cost…"
	}
	unpinned := min(loss, s.Report.Unpinned)
	text := fmt.Sprintf("%s %s, unpinned %s.", s.Metric(), theme.Score(loss), theme.Score(unpinned))
	if s.CountsTime() {
		text += fmt.Sprintf(" A %s waits %s longer.", s.Noun(), theme.Seconds((loss-unpinned)*s.Plan.Problem.Total))
	}
	return text
}

func (p *pins) pane(s view.State, r view.Rect) view.Pane {
	weights := len(s.Plan.Pins.Weights)
	title := theme.Plural(len(p.rows)-weights, "pin") + view.If(weights > 0, ", "+theme.Plural(weights, "weight"))
	switch len(p.rows) {
	case 0:
		title = "No pins"
	case weights:
		title = theme.Plural(weights, "weight")
	}
	listHeight := func(height int) int {
		if cost(s) == "" {
			return height
		}
		return max(1, height-costRows)
	}
	return view.Pane{
		Name: "pins", Rect: r, Title: title + view.If(s.Unsaved, ", not saved"), Note: "P", Keys: p.keys(s),
		About:  "A pin says where a test goes, and a weight how much some code matters. w saves them.",
		Resize: func(_, height int) { p.list.Resize(len(p.rows), listHeight(height)) },
		Draw: func(a view.Area) []string {
			if len(p.rows) == 0 {
				const advice = "p pins a test where it is, t to the top, e to the end. P, then i, adds a weight."
				return widget.Prose(theme.Faint, advice, a.W)
			}
			const kindWidth = 7
			list := a.Part(0, 0, a.W, listHeight(a.H))
			lines := p.list.Draw(list, func(i int) string {
				kind := theme.Pin.Paint(theme.Fit(p.rows[i].kind+" ", max(kindWidth, theme.Width(p.rows[i].kind)+1)))
				return widget.Pointer(a.Focused && i == p.list.Cursor) + kind +
					theme.Name(p.rows[i].subject, a.W-2-theme.Width(kind))
			}, nil)
			return append(theme.Block(lines, a.W, list.H), widget.Prose(theme.Faint, cost(s), a.W)...)
		},
	}
}
