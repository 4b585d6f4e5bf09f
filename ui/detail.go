package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"frontload/engine/live"
	"frontload/model"
	"frontload/ui/theme"
)

type detailKey struct {
	listing *live.Listing
	test    int32
}

// A detail is the part of a test's story that takes a pass over the suite.
type detail struct {
	test int32
	// repeated counts its requirements that earlier tests cover, and earlier says which tests got there first.
	repeated int
	earlier  []tally[int32]
	// only counts what no other test covers, by file.
	only []tally[string]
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

func (s *subject) explain(l *live.Listing, test int32) *detail {
	d, open := &detail{test: test}, make([]bool, len(s.coverers))
	earlier, only, left := map[int32]int{}, map[string]int{}, 0
	for _, r := range s.Suite.Tests[test].Covers {
		if s.coverers[r] == 1 {
			only[s.Suite.Requirements[r].File]++
		} else {
			open[r] = true
			left++
		}
	}
	for _, t := range l.Order[:l.Position[test]] {
		for _, r := range s.Suite.Tests[t].Covers {
			if open[r] {
				open[r] = false
				earlier[t]++
				d.repeated++
			}
		}
		if d.repeated == left {
			break
		}
	}
	delete(only, "")
	d.earlier, d.only = ranked(earlier), ranked(only)
	return d
}

// about says why the test under the cursor is where it is.
func (v *testsView) about(r rect, l *live.Listing) []string {
	a, in := v.app, r.inner()
	t, s := a.cursor, a.subject
	test, position, noun := &a.Suite.Tests[t], l.Position[t], a.Suite.Noun()
	var lines []string
	say := func(style theme.Style, layout string, args ...any) {
		for _, line := range theme.Wrap(theme.Safe(fmt.Sprintf(layout, args...)), in.w) {
			lines = append(lines, style.Paint(line))
		}
	}
	if theme.Width(test.ID) > in.w {
		say(theme.Bold, "%s", test.ID)
	}
	if a.timed {
		say(theme.Plain, "#%d: takes %s, ends at %s.", position+1, theme.Seconds(test.Seconds), theme.Seconds(l.Ends[position]))
	}
	for _, note := range []string{a.pinsOn(t), a.urgency(t), test.Note} {
		if note != "" {
			say(theme.Pin, "%s", note)
		}
	}
	if gain := l.Gain(position); gain > 0 {
		say(theme.Best, "Adds %s here, making %s.", theme.Plural(gain, a.noun()), theme.Percent(l.Share(int(position)+1)))
	} else {
		say(theme.Plain, "Adds nothing here.")
	}
	say(theme.Plain, "Covers %s; %s that no other test does.", theme.Plural(len(test.Covers), noun), cmp.Or(strings.Trim(count(a.only[t]), "·"), "none"))

	if d, _ := v.detail.get(a, detailKey{l, t}, func() *detail { return s.explain(l, t) }); d != nil && d.test == t {
		row := func(n int, name string) {
			lines = append(lines, theme.Right(theme.Count(n), 5)+" "+theme.Faint.Paint(theme.Name(name, in.w-6)))
		}
		for _, file := range d.only[:min(len(d.only), max(1, (in.h-len(lines)-2)/2))] {
			row(file.count, file.key)
		}
		if d.repeated > 0 && d.repeated == len(test.Covers) {
			say(theme.Plain, "Made redundant by:")
		} else if d.repeated > 0 {
			say(theme.Plain, "%s covered earlier, by:", theme.Count(d.repeated))
		}
		for _, e := range d.earlier[:min(len(d.earlier), max(0, in.h-len(lines)))] {
			row(e.count, a.Suite.Tests[e.key].ID)
		}
	}
	return r.box(theme.Name(test.ID, in.w), lines)
}

// pinsOn says in words which pins name a test.
func (a *app) pinsOn(t int32) string {
	if !a.problem.Layout.Binds(t) {
		return ""
	}
	id := a.Suite.Tests[t].ID
	var parts []string
	switch position, fixed := a.problem.Layout.Position(t); {
	case slices.Contains(a.setup.Pins.First, id):
		parts = append(parts, "to the top")
	case slices.Contains(a.setup.Pins.Last, id):
		parts = append(parts, "to the end")
	case fixed:
		parts = append(parts, fmt.Sprint("at ", position+1))
	}
	for side, word := range []string{"before ", "after "} {
		var others model.Order
		for _, pair := range a.problem.Layout.Pairs() {
			if pair[side] == t {
				others = append(others, pair[1-side])
			}
		}
		if len(others) > 0 {
			parts = append(parts, word+a.names(others))
		}
	}
	return "Pinned " + strings.Join(parts, ", ") + "."
}
