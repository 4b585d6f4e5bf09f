package changes

import (
	"maps"
	"slices"

	"frontload/engine/plan"
	"frontload/model"
)

// The ages of a change.
const (
	sinceLastPass = iota
	beforeLastPass
)

// An evidenceBuilder turns the impacts of changes into the plan's evidence.
type evidenceBuilder struct {
	*tracer
	evidence plan.Evidence
	// reaches goes with evidence.Files, whose tests are filled in last.
	reaches []reach
}

// addFiles traces the changed files. counted holds their differences from each version that counts.
// sincePass is nil if no run has passed.
func (b *evidenceBuilder) addFiles(names []string, counted []map[string]difference, sincePass map[string]difference) {
	edits := [2]map[string][]edit{{}, {}}
	for _, name := range names {
		for _, e := range b.editsOf(b.tree.files[name], counted) {
			age := sinceLastPass
			isRecent := func(h hunk) bool { return h.now == e.now || h.now.overlaps(e.now) }
			if sincePass != nil && !slices.ContainsFunc(sincePass[name].hunks, isRecent) {
				age = beforeLastPass
			}
			edits[age][name] = append(edits[age][name], e)
		}
	}
	// The recent ones go first, since the effort allowed may not last for all.
	for age, byFile := range edits {
		for _, name := range slices.Sorted(maps.Keys(byFile)) {
			b.addFile(b.tree.files[name], byFile[name], age)
		}
	}
}

// editsOf returns a file's edits in all the differences, each once.
func (x *index) editsOf(f *file, counted []map[string]difference) (edits []edit) {
	seen := map[edit]bool{}
	for _, differences := range counted {
		for _, h := range differences[f.path].hunks {
			e := edit{now: h.now, collected: x.collectedLines(f, h.now), kind: h.kind}
			if slices.Contains(x.drift[f.path].hunks, h) {
				e.collected = h.then
			}
			if !seen[e] {
				seen[e] = true
				edits = append(edits, e)
			}
		}
	}
	return edits
}

func (b *evidenceBuilder) addFile(f *file, edits []edit, age int) {
	m := b.trace(f, edits)
	slices.Sort(m.covered)
	for _, i := range slices.Compact(m.covered) {
		b.addRequirement(b.suite.Requirements[i], edits, age)
	}
	slices.Sort(m.edited)
	for _, test := range slices.Compact(m.edited) {
		b.evidence.Edited = append(b.evidence.Edited, plan.EditedTest{ID: b.suite.Tests[test].ID, Age: age})
	}
	before := len(b.reaches)
	b.addEffect(plan.ChangedFile{File: f.path, Age: age}, m.direct)
	b.addEffect(plan.ChangedFile{File: f.path, Age: age, Indirect: !m.isProgram}, m.launched)
	b.addEffect(plan.ChangedFile{File: f.path, Age: age, Indirect: true}, m.indirect)

	isReached := len(m.covered)+len(m.edited) > 0 || len(b.reaches) > before
	changesCode := slices.ContainsFunc(edits, func(e edit) bool { return e.kind != comment })
	// What was added to a file of tests is most likely a test, which the runner's listing will show.
	holdsTests := isGoTest(f.path) || isPytestFile(f.path) || len(b.tests[b.collectedName(f)]) > 0
	if !isReached && changesCode && !holdsTests {
		b.evidence.Files = append(b.evidence.Files, plan.ChangedFile{File: f.path, Age: age})
		b.reaches = append(b.reaches, reach{})
	}
}

// addRequirement adds the lines of a requirement that the edits changed, or the nearest of its lines.
// Its other lines may be shared with blocks that have not changed.
func (b *evidenceBuilder) addRequirement(r model.Requirement, edits []edit, age int) {
	lines := linesOf(r.Line, r.EndLine)
	for _, e := range edits {
		changed := e.collected
		if changed.empty() {
			changed = changed.widened()
		}
		if !changed.overlaps(lines) {
			continue
		}
		changed = span{max(changed.from, lines.from), min(changed.to, lines.to)}
		entry := plan.ChangedLines{File: r.File, Line: int32(changed.from + 1), EndLine: int32(changed.to), Age: age}
		n := len(b.evidence.Lines)
		if n == 0 || b.evidence.Lines[n-1] != entry {
			b.evidence.Lines = append(b.evidence.Lines, entry)
		}
	}
}

func (b *evidenceBuilder) addEffect(change plan.ChangedFile, e effect) {
	if !e.empty() {
		change.Why = e.why
		b.evidence.Files = append(b.evidence.Files, change)
		b.reaches = append(b.reaches, e.reach)
	}
}

func (b *evidenceBuilder) finish() plan.Evidence {
	for _, unit := range b.project.Units {
		stale := slices.DeleteFunc(slices.Clone(unit.Tests), func(id string) bool {
			return !b.project.Traits[id].Has(model.Stale)
		})
		change := plan.ChangedFile{File: unit.Path, Age: beforeLastPass, Indirect: true}
		b.addEffect(change, effect{reach{tests: b.testsByID(stale)}, "uses code that changed after it was measured"})
	}
	for i, tests := range b.resolve(b.reaches) {
		if len(tests) > 0 {
			b.evidence.Files[i].Tests = b.suite.IDs(tests)
		}
	}
	return b.evidence
}
