package project

import (
	"context"
	"path"
	"slices"
	"strings"

	"frontload/engine/project/changes"
	"frontload/model"
)

// A Reason is why a test goes early. A test may have several; the zero value is none.
type Reason uint8

// The reasons, the weakest first.
const (
	// Near is for changes that no test covers, such as to a constant, a helper or test
	// data. It marks the tests that use the file.
	Near Reason = 1 << iota
	CoversChange
	Edited
	FailedLastTime
	New
)

// String gives the strongest reason in a few words.
func (r Reason) String() string {
	switch {
	case r >= New:
		return "new"
	case r >= FailedLastTime:
		return "failed last time"
	case r >= Edited:
		return "test changed"
	case r >= CoversChange:
		return "covers changed lines"
	case r >= Near:
		return "uses a changed file"
	}
	return ""
}

// Urgency returns the reason of each test of a suite that was collected in dir. Changes
// count from the git revision base or, if that is empty, from the collected commit.
// It builds nothing, and so cannot know of new tests.
func Urgency(ctx context.Context, dir string, s *model.Suite, base string) ([]Reason, error) {
	reasons := make([]Reason, len(s.Tests))
	if s.Project == nil {
		return reasons, nil
	}
	edits, err := changes.Since(ctx, dir, s.Project, base)
	if err != nil {
		return nil, err
	}
	past, err := recall(dir)
	if err != nil {
		return nil, err
	}
	// Requirements and the tests' own sources are both places that edits may touch.
	byRequirement, index := make([]Reason, len(s.Requirements)), s.Index()
	places := map[string][]place{}
	for i, r := range s.Requirements {
		if edits[r.File] != nil {
			places[r.File] = append(places[r.File], place{r.Line, max(r.Line, r.EndLine), CoversChange, &byRequirement[i]})
		}
	}
	shared := sharedFolders(edits)
	for file, tests := range s.Project.Sources {
		near := slices.ContainsFunc(shared, func(uses func(string) bool) bool { return uses(path.Dir(file)) })
		for id, lines := range tests {
			if t, ok := index[id]; ok {
				places[file] = append(places[file], place{lines[0], lines[1], Edited, &reasons[t]})
				if near {
					reasons[t] |= Near
				}
			}
		}
	}
	for file, edits := range edits {
		mark(places[file], edits)
	}
	for t, test := range s.Tests {
		for _, r := range test.Covers {
			reasons[t] |= byRequirement[r]
		}
	}
	for _, id := range past.Failed {
		if t, ok := index[id]; ok {
			reasons[t] |= FailedLastTime
		}
	}
	return reasons, nil
}

// A place is some lines of a file, and where to record that they changed.
type place struct {
	first, last int32
	reason      Reason
	marks       *Reason
}

// mark marks the places of one file that its edits touch.
func mark(places []place, edits []changes.Edit) {
	touch := func(from, to int32) (touched bool) {
		for _, p := range places {
			if p.first <= to && p.last > from {
				*p.marks |= p.reason
				touched = true
			}
		}
		return touched
	}
	near := false
	for _, e := range edits {
		switch {
		case touch(e.From, e.To) || e.Kind == changes.Comment:
		case e.From < e.To:
			near = true
		case e.Kind == changes.Nested: // put in between two places, it belongs with its neighbours
			near = !touch(e.From-1, e.To+1) || near
		}
	}
	if near {
		for _, p := range places {
			*p.marks |= Near
		}
	}
}

// sharedFolders returns, for changed test data and pytest fixtures, whether the tests of a folder use them.
func sharedFolders(edits map[string][]changes.Edit) (uses []func(dir string) bool) {
	seen := map[string]bool{}
	for file := range edits {
		if owner, _, ok := strings.Cut("./"+file, "/testdata/"); ok && !seen[owner] {
			seen[owner] = true
			uses = append(uses, func(dir string) bool { return dir == path.Clean(owner) })
		} else if owner, name := path.Split(file); name == "conftest.py" {
			uses = append(uses, func(dir string) bool { return strings.HasPrefix(dir+"/", owner) })
		}
	}
	return uses
}
