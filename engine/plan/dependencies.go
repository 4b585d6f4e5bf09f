package plan

import (
	"slices"

	"frontload/model"
)

// dependencies returns the pairs of tests that must keep their order for all to pass, as collect found them.
func dependencies(s *model.Suite) (pairs [][2]string) {
	if s.Project == nil || len(s.Project.Needs)+len(s.Project.BrokenBy) == 0 {
		return nil
	}
	for _, test := range s.Tests {
		for _, needed := range s.Project.Needs[test.ID] {
			pairs = append(pairs, [2]string{needed, test.ID})
		}
		for _, breaker := range s.Project.BrokenBy[test.ID] {
			pairs = append(pairs, [2]string{test.ID, breaker})
		}
	}
	return pairs
}

// addDependencies adds to a person's pins, which hold no patterns and do not clash, as many of the pairs as
// they allow. It returns nil constraints if it could add none, and the pairs that it left out.
func addDependencies(
	s *model.Suite, pins model.Pins, pairs [][2]string,
) (all *model.Constraints, overridden [][2]string) {
	// Pairs rarely clash, so all are tried at once, and a set that fails is halved.
	var add func(pairs [][2]string)
	add = func(pairs [][2]string) {
		more := pins
		more.Before = slices.Concat(pins.Before, pairs)
		constraints, ok := more.Satisfiable(s)
		switch {
		case ok:
			pins, all = more, constraints
		case len(pairs) == 1:
			overridden = append(overridden, pairs[0])
		default:
			add(pairs[:len(pairs)/2])
			add(pairs[len(pairs)/2:])
		}
	}
	if len(pairs) > 0 {
		add(pairs)
	}
	return all, overridden
}
