package files

import (
	"fmt"
	"maps"
	"slices"

	"frontload/model"
)

// mergePins combines two edits of the same pins, as a version control system would. Where both changed one thing
// in different ways, preferred wins, and clashes says what that was. The result may allow no order.
func mergePins(base, preferred, other model.Pins) (merged model.Pins, clashes []string) {
	places, clashing := mergeMaps(placesOf(base), placesOf(preferred), placesOf(other))
	for _, s := range clashing {
		clashes = append(clashes, "the place of "+s.name)
	}
	merged.At = map[int]string{}
	for _, position := range slices.Sorted(maps.Keys(union(preferred.At, other.At))) {
		for _, id := range []string{other.At[position], preferred.At[position]} {
			if places[subject{name: id}].position != position {
				continue
			}
			if rival, taken := merged.At[position]; taken && rival != id {
				clashes = append(clashes, fmt.Sprint("position ", position))
			}
			merged.At[position] = id
		}
	}
	for _, last := range []bool{false, true} {
		list, agreed := mergeLists(listOf(base, last), listOf(preferred, last), listOf(other, last), func(s subject) bool {
			p, pinned := places[s]
			return pinned && p.position == 0 && p.last == last
		})
		if !agreed {
			clashes = append(clashes, "the order of the pinned tests")
		}
		for _, s := range list {
			merged.Append(last, s.entry(places[s].why))
		}
	}

	pairs, _ := mergeMaps(setOf(base.Before), setOf(preferred.Before), setOf(other.Before))
	for _, pair := range slices.Concat(preferred.Before, other.Before) {
		if pairs[pair] {
			merged.Before = append(merged.Before, pair)
			delete(pairs, pair)
		}
	}
	weights, weighted := mergeMaps(base.Weights, preferred.Weights, other.Weights)
	merged.Weights = weights
	for _, where := range weighted {
		clashes = append(clashes, "the weight of "+where.String())
	}
	slices.Sort(clashes)
	return merged, slices.Compact(clashes)
}

// A subject is what a pin is about: a test, or the tests that match a pattern.
type subject struct {
	name    string
	pattern bool
}

// A place is where a subject is pinned: at a position if that is not 0, and otherwise first or last.
type place struct {
	position int
	last     bool
	why      string
}

func placesOf(pins model.Pins) map[subject]place {
	places := map[subject]place{}
	for position, id := range pins.At {
		places[subject{name: id}] = place{position: position}
	}
	for _, id := range pins.First {
		places[subject{name: id}] = place{}
	}
	for _, id := range pins.Last {
		places[subject{name: id}] = place{last: true}
	}
	for _, p := range pins.Patterns {
		places[subject{p.Match, true}] = place{last: p.Last, why: p.Why}
	}
	return places
}

// listOf returns the subjects that are pinned first, or those pinned last, in running order.
func listOf(pins model.Pins, last bool) []subject {
	var list []subject
	for _, entry := range pins.Entries(last) {
		if entry.Pattern == nil {
			list = append(list, subject{name: entry.ID})
		} else {
			list = append(list, subject{entry.Pattern.Match, true})
		}
	}
	return list
}

func (s subject) entry(why string) model.Entry {
	if s.pattern {
		return model.Entry{Pattern: &model.Pattern{Match: s.name, Why: why}}
	}
	return model.Entry{ID: s.name}
}

// mergeMaps takes each key's value, or its absence, from the side that changed it.
func mergeMaps[M ~map[K]V, K, V comparable](base, preferred, other M) (merged M, clashes []K) {
	same := func(a, b M, key K) bool {
		inA, okA := a[key]
		inB, okB := b[key]
		return okA == okB && inA == inB
	}
	merged = M{}
	for key := range union(preferred, other) {
		winner := preferred
		if same(base, preferred, key) {
			winner = other
		} else if !same(base, other, key) && !same(preferred, other, key) {
			clashes = append(clashes, key)
		}
		if value, ok := winner[key]; ok {
			merged[key] = value
		}
	}
	return merged, clashes
}

// mergeLists returns the wanted subjects of both lists. Those that both have keep the order of the side that changed it.
// Each of the others follows its neighbour. agreed is false if both changed the order, in different ways.
func mergeLists(base, preferred, other []subject, wanted func(subject) bool) (merged []subject, agreed bool) {
	inPreferred, inOther := setOf(preferred), setOf(other)
	shared := func(list []subject) []subject {
		return filter(list, func(s subject) bool { return inPreferred[s] && inOther[s] })
	}
	if slices.Equal(shared(base), shared(preferred)) {
		preferred, other, inPreferred, inOther = other, preferred, inOther, inPreferred
	}
	agreed = slices.Equal(shared(base), shared(other)) || slices.Equal(shared(preferred), shared(other))

	// followers holds what only other has, by the shared subject before it. The zero subject stands for the start.
	followers, previous := map[subject][]subject{}, subject{}
	for _, s := range other {
		if inPreferred[s] {
			previous = s
		} else {
			followers[previous] = append(followers[previous], s)
		}
	}
	merged = followers[subject{}]
	for _, s := range preferred {
		merged = append(append(merged, s), followers[s]...)
	}
	return filter(merged, wanted), agreed
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

func setOf[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}

func union[M ~map[K]V, K comparable, V any](a, b M) M {
	both := M{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}
