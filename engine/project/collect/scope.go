package collect

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"frontload/engine/project"
	"frontload/model"
)

// A scope is what one collect looks at, and what it stores for later ones and for run.
type scope struct {
	// targets and flags are this collect's. The targets are relative to the project's root.
	targets, flags []string
	// stored has the runner, targets and flags of the suite file to come.
	stored *model.Project
	// previous is the suite whose measurements can be kept, if there is one.
	previous *model.Suite
	// isPartial says that the suite has tests which the targets may not name.
	isPartial bool
	// filtersTests says that even a unit which the targets name may be listed only in part.
	filtersTests bool
	notes        []string
}

func newScope(p *project.Project, old *model.Suite, opt Options) *scope {
	named := rootedTargets(p, opt.Targets)
	s := &scope{targets: named, flags: opt.Flags}
	if len(named) == 0 && p.Dir != p.Root {
		s.targets = rootedTargets(p, []string{everythingBelow(p.Kind)})
	}
	s.stored = &model.Project{Runner: p.Kind.Name, Targets: named, Flags: opt.Flags}
	if old == nil || old.Project == nil || old.Project.Runner != p.Kind.Name {
		return s
	}

	was := old.Project
	s.stored.Targets = widen(p.Kind, was.Targets, s.targets)
	s.isPartial = !includesAll(p.Kind, s.targets, s.stored.Targets)
	hasOtherFlags := opt.Flags != nil && !slices.Equal(opt.Flags, was.Flags)
	if hasOtherFlags && !s.isPartial {
		s.note("measuring every test, since the flags have changed; before, they were: " + describeFlags(was.Flags))
		return s
	}
	s.flags, s.stored.Flags = was.Flags, was.Flags
	if hasOtherFlags {
		s.flags = p.Kind.JoinFlags(was.Flags, opt.Flags)
		s.note("flags given with a part of the suite are not stored; the stored ones stay: " + describeFlags(was.Flags))
	}
	if len(was.Units) == 0 {
		s.targets, s.isPartial = s.stored.Targets, false
		s.note("measuring every test, to bring the suite file from version 1 to version 2")
		return s
	}
	s.previous, s.stored.RootOnPath = old, was.RootOnPath
	namesTests := slices.ContainsFunc(s.targets, func(target string) bool { return strings.Contains(target, "::") })
	s.filtersTests = s.isPartial && (hasOtherFlags || namesTests)
	return s
}

func (s *scope) note(text string) { s.notes = append(s.notes, text) }

func describeFlags(flags []string) string {
	if len(flags) == 0 {
		return "none"
	}
	return strings.Join(flags, " ")
}

func everythingBelow(kind *project.Kind) string {
	if kind.Name == project.Go {
		return "./..."
	}
	return "."
}

// rootedTargets makes the targets that are paths relative to the project's root.
func rootedTargets(p *project.Project, targets []string) (rooted []string) {
	for _, target := range targets {
		file, test, namesTest := strings.Cut(target, "::")
		isPath := filepath.IsAbs(file) || strings.HasPrefix(file, ".") || p.Kind.Name == project.Pytest && exists(p.Dir, file)
		if !filepath.IsAbs(file) {
			file = filepath.Join(p.Dir, file)
		}
		if relative, err := filepath.Rel(p.Root, file); err == nil && isPath {
			target = filepath.ToSlash(relative)
			if p.Kind.Name == project.Go && target != "." && !strings.HasPrefix(target, "../") {
				target = "./" + target
			}
			if namesTest {
				target += "::" + test
			}
		}
		rooted = append(rooted, target)
	}
	return rooted
}

// widen returns targets that name all that either list does. An empty list names everything.
func widen(kind *project.Kind, stored, given []string) []string {
	switch {
	case includesAll(kind, stored, given):
		return stored
	case includesAll(kind, given, stored):
		return given
	}
	isGiven := func(target string) bool { return includesAll(kind, given, []string{target}) }
	wider := slices.DeleteFunc(slices.Clone(stored), isGiven)
	for _, target := range given {
		if !includesAll(kind, stored, []string{target}) {
			wider = append(wider, target)
		}
	}
	return wider
}

// includesAll reports whether some targets are known to name all that others do.
func includesAll(kind *project.Kind, wide, narrow []string) bool {
	if len(wide) == 0 {
		return true
	}
	if len(narrow) == 0 {
		narrow = []string{everythingBelow(kind)}
	}
	for _, target := range narrow {
		includes := func(other string) bool {
			if kind.Name == project.Go {
				top, isTree := strings.CutSuffix(other, "/...")
				return other == target || isTree && (target == top || strings.HasPrefix(target, top+"/"))
			}
			return isWithin(target, other) || strings.HasPrefix(target, other+"::")
		}
		if !slices.ContainsFunc(wide, includes) {
			return false
		}
	}
	return true
}

// isWithin reports whether a path is another, or is below it.
func isWithin(name, top string) bool {
	top = path.Clean(top)
	return top == "." || name == top || strings.HasPrefix(name, top+"/")
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, filepath.FromSlash(name)))
	return err == nil
}
