package testrun

import (
	"slices"

	"frontload/engine/project/runner"
)

// A listing is the tests that exist now.
type listing struct {
	// original has them in the runner's own order, and position gives each one's index there, by id.
	original []*runner.Test
	position map[string]int
	// inUnit has the tests of each unit, in that order.
	inUnit map[string][]*runner.Test
	broken []*runner.Unit
	// whole says that the runner listed all its units. Otherwise presumed has those that it was not
	// asked for, whose tests are taken from the suite and cannot be run in a batch.
	whole    bool
	presumed map[string]bool
}

func newListing(units []*runner.Unit, whole bool) *listing {
	l := &listing{
		position: map[string]int{}, inUnit: map[string][]*runner.Test{}, whole: whole, presumed: map[string]bool{},
	}
	for _, unit := range units {
		l.add(unit)
	}
	return l
}

func (l *listing) add(unit *runner.Unit) {
	if unit.Broken != nil {
		l.broken = append(l.broken, unit)
	}
	for _, test := range unit.Tests {
		if !l.has(test.ID) {
			l.position[test.ID] = len(l.original)
			l.original = append(l.original, test)
			l.inUnit[unit.Name] = append(l.inUnit[unit.Name], test)
		}
	}
}

// presume adds the units that the runner has not listed.
func (l *listing) presume(units []*runner.Unit) {
	for _, unit := range units {
		if l.inUnit[unit.Name] == nil || l.presumed[unit.Name] {
			l.presumed[unit.Name] = true
			l.add(unit)
		}
	}
}

func (l *listing) has(id string) bool {
	_, listed := l.position[id]
	return listed
}

// precedes reports whether one test comes before another in the original order.
func (l *listing) precedes(a, b *runner.Test) bool { return l.position[a.ID] < l.position[b.ID] }

// inOriginalOrder sorts tests as the runner would run them, and drops repeats.
func (l *listing) inOriginalOrder(tests []*runner.Test) []*runner.Test {
	sorted := slices.Clone(tests)
	slices.SortFunc(sorted, func(a, b *runner.Test) int { return l.position[a.ID] - l.position[b.ID] })
	return slices.Compact(sorted)
}
