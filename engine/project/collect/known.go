package collect

import (
	"frontload/engine/project/changes"
	"frontload/engine/project/collect/measure"
	"frontload/model"
)

// knownUnits takes a suite apart into its units, by path. Their lines are moved to where they are
// now, and each test says how much of it must be measured again.
func knownUnits(s *model.Suite, drift *changes.Drift, blocks *measure.Blocks) map[string]*measure.Unit {
	numbers := make([]int32, len(s.Requirements))
	for i, r := range s.Requirements {
		numbers[i] = -1
		if moved, ok := drift.Move(r); ok {
			numbers[i] = blocks.Number(moved)
		}
	}
	p, tests := s.Project, make(map[string]*measure.Test, len(s.Tests))
	for _, t := range s.Tests {
		test := &measure.Test{ID: t.ID, Seconds: t.Seconds, Setup: p.Setups[t.ID]}
		test.Covers = make([]int32, 0, len(t.Covers))
		test.Verdict = measure.Verdict{Traits: p.Traits[t.ID], Note: t.Note, Needs: p.Needs[t.ID], BrokenBy: p.BrokenBy[t.ID]}
		for _, r := range t.Covers {
			if numbers[r] >= 0 {
				test.Covers = append(test.Covers, numbers[r])
			}
		}
		if drift.Touched[t.ID] {
			test.Traits |= model.Stale // until it is measured
		}
		switch {
		case drift.Redefined[t.ID]:
			test.Need = measure.Everything
		case test.Traits.Has(model.Stale):
			test.Need = measure.Coverage
		case test.Traits.Has(model.Failed) && t.Note != "timed out":
			test.Need = measure.Retry
		}
		tests[t.ID] = test
	}
	for file, sources := range p.Sources {
		for id, lines := range sources {
			if moved, ok := drift.Move(model.Requirement{File: file, Line: lines[0], EndLine: lines[1]}); ok {
				tests[id].File, tests[id].Lines = moved.File, [2]int32{moved.Line, moved.EndLine}
			}
		}
	}
	for file, ids := range p.Opens {
		for _, id := range ids {
			tests[id].Opens = append(tests[id].Opens, file)
		}
	}

	units := map[string]*measure.Unit{}
	for _, u := range p.Units {
		unit := &measure.Unit{Path: u.Path, Prefix: u.Prefix, Startup: u.Startup}
		for _, id := range u.Tests {
			unit.Tests = append(unit.Tests, tests[id])
		}
		units[unit.Path] = unit
	}
	return units
}
