package tests

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// detail is the pane that says why a test is where it is.
type detail struct {
	overlap view.Memo[overlapKey, *overlap]
}

type overlapKey struct {
	listing *live.Listing
	test    int32
}

// An overlap is how a test's coverage compares with that of the others. It takes a pass over the suite.
type overlap struct {
	facts *view.Facts
	test  int32
	// repeated counts its requirements that earlier tests cover, and earlier says which tests got there first.
	repeated int
	earlier  []tally[int32]
	// files counts what it covers by file, and only the part of that which no other test covers.
	files []tally[string]
	only  map[string]int
}

type tally[K any] struct {
	key   K
	count int
}

func ranked[K cmp.Ordered](counts map[K]int) (all []tally[K]) {
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, tally[K]{key, counts[key]})
	}
	slices.SortStableFunc(all, func(a, b tally[K]) int { return b.count - a.count })
	return all
}

func (d *detail) refresh(s view.State, l *live.Listing, test int32) view.Command {
	return d.overlap.Want(overlapKey{l, test}, func(context.Context) *overlap { return findOverlap(s, l, test) })
}

func findOverlap(s view.State, l *live.Listing, test int32) *overlap {
	o := &overlap{facts: s.Facts, test: test}
	unseen, shared := make([]bool, len(s.Shared)), 0
	earlier, files, only := map[int32]int{}, map[string]int{}, map[string]int{}
	for _, r := range s.Suite.Tests[test].Covers {
		files[s.Suite.Requirements[r].File]++
		if s.Shared[r] {
			unseen[r] = true
			shared++
		} else {
			only[s.Suite.Requirements[r].File]++
		}
	}
	for _, t := range l.Order[:l.Position[test]] {
		if o.repeated == shared {
			break
		}
		for _, r := range s.Suite.Tests[t].Covers {
			if unseen[r] {
				unseen[r] = false
				earlier[t]++
				o.repeated++
			}
		}
	}
	delete(files, "")
	o.earlier, o.files, o.only = ranked(earlier), ranked(files), only
	slices.SortStableFunc(o.files, func(a, b tally[string]) int { return only[b.key] - only[a.key] })
	return o
}

func (d *detail) pane(s view.State, r view.Rect, order *view.Known, test int32) view.Pane {
	return view.Pane{
		Name: "test", Rect: r, Title: theme.Name(s.Suite.Tests[test].ID, max(r.Inner().W-2, 20)),
		About: "Why the test under the cursor is where it is.",
		Draw: func(a view.Area) []string {
			lines := describe(s, order, test, a.W)
			o := d.overlap.Value()
			if o != nil && o.facts == s.Facts && o.test == test {
				lines = append(lines, o.draw(s, a.W, a.H-len(lines))...)
			}
			return lines
		},
	}
}

func describe(s view.State, order *view.Known, t int32, width int) (lines []string) {
	test, position := &s.Suite.Tests[t], order.Position[t]
	say := func(style theme.Style, layout string, args ...any) {
		lines = append(lines, widget.Prose(style, fmt.Sprintf(layout, args...), width)...)
	}
	if theme.Width(test.ID) > width-2 {
		say(theme.Bold, "%s", test.ID)
	}
	if s.Timed {
		say(theme.Plain, "#%d: takes %s, ends at %s.", position+1, theme.Seconds(s.Plan.Seconds(t)),
			theme.Seconds(order.Ends[position]))
	}
	if order.Cut != nil && order.Cut[t] {
		say(theme.Greedy, "Left out by the cut.")
	}
	for _, note := range []string{ties(s, t), test.Note} {
		if note != "" {
			say(theme.Pin, "%s", note)
		}
	}
	if s.Plan.Reasons()[t] != 0 {
		say(theme.Red, "Likely to fail: %s.", s.Plan.Explain(t))
	}
	before, after := order.Share(int(position)), order.Share(int(position)+1)
	switch {
	case s.Plan.Metric() == plan.Risk && after > before:
		say(theme.Best, "Clears %s of the risk here, making %s.", theme.Percent(after-before), theme.Percent(after))
	case order.Gain(position) > 0:
		say(theme.Best, "Adds %s here, making %s.", theme.Plural(order.Gain(position), s.Noun()), theme.Percent(after))
	default:
		say(theme.Plain, "Adds nothing here.")
	}
	alone := view.If(s.Only[t] > 0, ", "+theme.Count(s.Only[t])+" that no other test does")
	say(theme.Plain, "Covers %s%s.", theme.Plural(len(test.Covers), s.Suite.Noun()), alone)
	return lines
}

func (o *overlap) draw(s view.State, width, height int) (lines []string) {
	row := func(n int, name, note string) {
		name = theme.Name(name, width-6-len(note))
		lines = append(lines, theme.Right(theme.Count(n), 5)+" "+theme.Faint.Paint(name)+theme.Best.Paint(note))
	}
	roomForFiles := max(height/2, height-1-len(o.earlier), 1)
	for _, file := range o.files[:min(len(o.files), roomForFiles)] {
		only := o.only[file.key]
		row(file.count, file.key, view.If(only > 0, " ("+theme.Count(only)+" alone)"))
	}
	switch {
	case o.repeated == 0:
	case o.repeated == len(s.Suite.Tests[o.test].Covers):
		lines = append(lines, "Made redundant by:")
	default:
		lines = append(lines, theme.Count(o.repeated)+" covered earlier, by:")
	}
	for _, e := range o.earlier[:min(len(o.earlier), max(0, height-len(lines)))] {
		row(e.count, s.Suite.Tests[e.key].ID, "")
	}
	return lines
}

// ties says in words which pins and dependencies hold a test.
func ties(s view.State, t int32) string {
	pinned := s.Plan.Pinned
	if !pinned.Binds(t) {
		parts := pairs(s, s.Plan.Problem.Constraints, t)
		if len(parts) > 0 {
			return "To pass, it runs " + strings.Join(parts, " and ") + "."
		}
		return ""
	}
	var parts []string
	position, fixed := pinned.Position(t)
	switch {
	case pinned.Opens(t):
		parts = append(parts, "to the top")
	case pinned.Closes(t):
		parts = append(parts, "to the end")
	case fixed:
		parts = append(parts, fmt.Sprint("at ", position+1))
	}
	text := "Pinned " + strings.Join(append(parts, pairs(s, pinned, t)...), ", ")
	if _, why, ok := strings.Cut(s.Plan.Why(t), ": "); ok {
		text += ": " + why
	}
	return text + "."
}

// pairs names the tests that a test must run before, and those that it must run after.
func pairs(s view.State, c *model.Constraints, t int32) (parts []string) {
	for side, word := range []string{"before ", "after "} {
		var others model.Order
		for _, pair := range c.Pairs() {
			if pair[side] == t {
				others = append(others, pair[1-side])
			}
		}
		if len(others) > 0 {
			parts = append(parts, word+s.Names(others))
		}
	}
	return parts
}
