package changes

import (
	"maps"
	"math"
	"slices"

	"frontload/model"
)

// A Drift is how a project has moved on from its suite. It says which measurements still hold,
// and where their lines are now.
type Drift struct {
	// Touched holds the ids of the tests whose coverage may have changed.
	Touched map[string]bool
	// Redefined holds those of them whose own source, helpers or data have changed,
	// so that their subtests and their time may have too.
	Redefined map[string]bool

	// files is by collected name.
	files map[string]movedFile
}

type movedFile struct {
	// path is empty if the file is gone.
	path  string
	hunks []hunk
}

// Drift compares a collected suite with the tree.
func (t *Tree) Drift(s *model.Suite) *Drift {
	t.read(slices.Collect(maps.Keys(s.Project.Files)))
	differences := t.differences(collectedVersion(t, s.Project))
	d := &Drift{Touched: map[string]bool{}, Redefined: map[string]bool{}, files: map[string]movedFile{}}
	tracer := newTracer(newIndex(t, s, differences), math.MaxInt)
	var touched, redefined reach
	for _, name := range slices.Sorted(maps.Keys(differences)) {
		f, change := t.files[name], differences[name]
		d.files[change.was] = movedFile{name, change.hunks}
		if !f.exists() {
			d.files[change.was] = movedFile{}
		}
		m := tracer.trace(f, tracer.editsOf(f, []map[string]difference{differences}))
		// A program that a test launches is not measured, so changes to it leave the coverage as it is.
		touched.add(reach{requirements: m.covered})
		touched.add(m.direct.reach)
		touched.add(m.indirect.reach)
		redefined.add(reach{tests: m.edited})
		// The others keep their times, and so their entries in the suite file, which another branch may edit.
		if tracer.isTestCode(f) || !t.isBuildInput(name) {
			redefined.add(reach{tests: m.direct.tests})
		}
	}
	touched.add(redefined)
	tests := tracer.resolve([]reach{touched, redefined})
	for _, id := range s.IDs(tests[0]) {
		d.Touched[id] = true
	}
	for _, id := range s.IDs(tests[1]) {
		d.Redefined[id] = true
	}
	return d
}

// Move returns a requirement with the file and lines that it has now, unless its file is gone.
func (d *Drift) Move(r model.Requirement) (moved model.Requirement, ok bool) {
	f, changed := d.files[r.File]
	if !changed {
		return r, true
	}
	r.File, r.Line, r.EndLine = f.path, lineAfter(r.Line, f.hunks), lineAfter(r.EndLine, f.hunks)
	return r, f.path != ""
}
